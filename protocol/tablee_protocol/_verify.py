"""Checking a whole log, with no key and no network."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from io import BytesIO
from itertools import islice
from typing import Literal, TypeAlias

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from ._dealing.proofs import FoldedProofs
from ._dealing.steps import ShuffleStep
from ._dealing.transcript import Context
from ._log.charter import CHARTERS, Charter, Charter2, Player
from ._log.codec import DecodeError, decode
from ._log.entry import Entry
from ._log.file import FileFlaw, LogError, Readable, read_header, records_after_header
from ._referee.referee import Referee, progress_of
from ._referee.seating import Reseated, is_seating
from ._referee.start import UnknownGameError, find_game
from ._rules.game import Game
from ._rules.view import Round

_VerdictKind: TypeAlias = Literal["finished", "cheated", "damaged", "unreadable", "unfinished"]

Flaw: TypeAlias = Literal[
    FileFlaw, "unknown-game", "bad-charter", "bad-entry", "broken-chain", "unexpected-head"
]
"""Every reason of a verdict that convicts nobody."""


class Verdict(Struct, frozen=True, kw_only=True):
    """What a log proves, with None for what is unknown.

    ``head``, ``rounds``, ``totals`` and ``winners`` hold for the part that is sound. ``step`` is
    where the culprit cheated, or where the damage begins; ``reason`` names what went wrong.
    Seats are numbered as in `players`, and ``culprit`` is None if `culprit_key` has lost its seat.
    """

    kind: _VerdictKind
    charter: Charter | None = None
    head: bytes | None = None
    rounds: int | None = None
    totals: tuple[int, ...] | None = None
    winners: tuple[int, ...] | None = None
    awaiting: tuple[int, ...] = ()
    culprit: int | None = None
    step: int | None = None
    reason: str | None = None
    # Unset for format 1, whose verdicts stay the same values and the same plain data as ever.
    _seatings: tuple[Reseated, ...] | UnsetType = UNSET
    _culprit_key: bytes | UnsetType | None = UNSET

    @property
    def seatings(self) -> tuple[Reseated, ...]:
        """Every change of seats in the part that is sound."""
        return () if self._seatings is UNSET else self._seatings

    @property
    def players(self) -> tuple[Player, ...]:
        """Who holds each seat after the last of `seatings`; nobody, if there is no charter."""
        if self.seatings:
            return self.seatings[-1].players
        return self.charter.players if self.charter else ()

    @property
    def culprit_key(self) -> bytes | None:
        """The key that signed the entry at fault, if the verdict is ``cheated``."""
        if self.kind != "cheated":
            return None
        if self._culprit_key is not UNSET:
            return self._culprit_key
        return None if self.culprit is None else self.players[self.culprit].key


def verify(
    log: Readable | bytes | bytearray | memoryview,
    games: Iterable[Game],
    *,
    expect: bytes | None = None,
    on_round: Callable[[Round], None] | None = None,
) -> Verdict:
    """Judge a log, in a binary file or as bytes, as one of ``games``. No content makes it raise.

    Its game is the first of ``games`` with the charter's name and revision; no later one is read.
    With ``expect``, a head that does not begin with those bytes is damage. ``on_round`` is called
    with each round that was opened and found sound.
    """
    try:
        charter, records = _read_start(log)
    except StopIteration:
        return _unjudged("unreadable", "torn")
    except LogError as error:
        kind: _VerdictKind = "damaged" if error.reason == "bad-record" else "unreadable"
        return _unjudged(kind, error.reason)
    except DecodeError:
        return _unjudged("damaged", "bad-charter")
    try:
        game = find_game(charter, games)
    except UnknownGameError:
        if _names_another_game(records, charter):
            return _unjudged("damaged", "bad-charter")
        return _unjudged("unreadable", "unknown-game", charter)
    try:
        referee = Referee(charter, [game], on_round=on_round)
    except ValueError:
        return _unjudged("damaged", "bad-charter")
    flaw, step = _judge_records(referee, records)
    progress_of(referee).match.report_round()  # The log may stop before a round's buy-backs.
    verdict = _verdict(referee, flaw, step)
    if (
        expect
        and verdict.kind not in ("damaged", "unreadable")
        and not referee.head.startswith(expect)
    ):
        flaw = "unexpected-head"
        return replace(verdict, kind="damaged", awaiting=(), culprit=None, step=None, reason=flaw)
    return verdict


def _read_start(log: Readable | bytes | bytearray | memoryview) -> tuple[Charter, Iterator[bytes]]:
    """The charter and the records after it. Raises LogError, DecodeError or StopIteration."""
    file = BytesIO(log) if isinstance(log, bytes | bytearray | memoryview) else log
    kind = CHARTERS[read_header(file)]
    records = records_after_header(file)
    return decode(next(records), kind), records


def _unjudged(kind: _VerdictKind, flaw: Flaw, charter: Charter | None = None) -> Verdict:
    """The verdict on a log whose entries were never reached."""
    return Verdict(kind=kind, charter=charter, reason=flaw)


def _names_another_game(records: Iterator[bytes], charter: Charter) -> bool:
    """Whether the first entry names another id, which shows that the charter was altered."""
    try:
        return Entry.read(next(records)).body.game != charter.id
    except (StopIteration, LogError, DecodeError):
        return False


def _folding_shuffles(referee: Referee, records: Iterator[bytes]) -> Iterator[bytes]:
    """The same records. At a deck's first shuffle it reads on, to check all of them in one sum.

    If that sum fails, the referee checks each as it comes to it, and so names the culprit.
    """
    progress = progress_of(referee)
    progress.proofs = proofs = FoldedProofs()
    for data in records:
        step, batch = progress.step, [data]
        if not (isinstance(step, ShuffleStep) and step.seats == progress.dealer.seats[:1]):
            yield data
            continue
        try:
            for later in islice(records, len(progress.dealer.seats) - 1):
                batch.append(later)
        except LogError:
            yield from batch  # What comes before a flaw is judged before it.
            raise
        with suppress(DecodeError):  # A seating may come between two shuffles.
            bodies, game = [Entry.read(each).body for each in batch], referee.charter.id
            payloads = {Context(game, b.step, b.parent, b.seat): b.payload for b in bodies}
            proofs.fold(step.key, step.deck, payloads)
        yield from batch


def _judge_records(referee: Referee, records: Iterator[bytes]) -> tuple[Flaw | None, int]:
    """Give the referee every record, up to a conviction. Returns the log's flaw, and its step."""
    progress, last_seat = progress_of(referee), -1
    try:
        for data in _folding_shuffles(referee, records):
            open_step, is_begun = referee.step, bool(progress.chain.open)
            if is_begun and progress.has_seatings and is_seating(data):
                return "broken-chain", open_step  # The entries that it drops are not kept.
            ruling = referee.follow(data)
            if referee.conviction:
                break
            if ruling.step is None:
                return "bad-entry", open_step
            seat = ruling.seat or 0
            if ruling.status != "accepted" or (is_begun and seat < last_seat):
                return "broken-chain", open_step
            last_seat = seat
            # Only views need the history. Dropping it lets a long log be checked in little memory.
            progress.match.history.clear()
    except LogError as error:
        past_the_end = error.reason == "torn" and not referee.awaiting
        return "bad-record" if past_the_end else error.reason, referee.step
    return None, referee.step


def _verdict(referee: Referee, flaw: Flaw | None, step: int) -> Verdict:
    sound = Verdict(
        kind="finished",
        charter=referee.charter,
        head=referee.head,
        rounds=referee.rounds,
        totals=referee.state.totals,
        winners=referee.winners,
        reason=flaw,
    )
    if isinstance(referee.charter, Charter2):
        sound = replace(sound, _seatings=referee.seatings, _culprit_key=referee.culprit_key)
    if found := referee.conviction:
        seats = {player.key: seat for seat, player in enumerate(referee.players)}
        culprit = seats.get(referee.culprit_key or b"")
        return replace(sound, kind="cheated", culprit=culprit, step=found.step, reason=found.reason)
    if flaw == "too-large":
        return replace(sound, kind="unreadable")
    if flaw not in (None, "torn"):
        return replace(sound, kind="damaged", step=step)
    return (
        replace(sound, kind="unfinished", awaiting=referee.awaiting) if referee.awaiting else sound
    )
