"""From a log to a referee that stands at its end."""

from collections.abc import Callable, Iterable
from io import BytesIO

from ._log.charter import CHARTERS
from ._log.codec import decode
from ._log.file import LogError, read_header, records_after_header
from ._referee.referee import Referee
from ._rules.game import Game
from ._rules.view import Round


def read_log(
    log: bytes, games: Iterable[Game], *, on_round: Callable[[Round], None] | None = None
) -> Referee:
    """A new referee that has judged every record of a log, of either format, up to a conviction.

    It serves as the lead of a proposal, to watch a game, or to resume one: the entries of the open
    step may follow, each as a `record`. Raises ValueError for bytes that are not such a log, or
    whose game is not one of ``games``. `verify` says more about what is wrong with a log.
    """
    file = BytesIO(log)
    kind = CHARTERS[read_header(file)]
    records = records_after_header(file)
    if (charter := next(records, None)) is None:
        raise LogError("torn")
    referee = Referee(decode(charter, kind), games, on_round=on_round)
    for number, data in enumerate(records, 1):
        status = referee.follow(data).status
        if referee.conviction:
            break
        if status not in ("accepted", "known"):
            raise ValueError(f"record {number} of the log is {status}")
    return referee
