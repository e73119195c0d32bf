"""Checking a whole log, with no key and no network."""

from collections.abc import Callable, Iterable, Iterator
from io import BytesIO
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from ._log.charter import Charter
from ._log.codec import DecodeError, decode
from ._log.entry import Entry
from ._log.file import FileFlaw, LogError, Readable, read_records
from ._referee.referee import Referee, progress_of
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
    records = read_records(BytesIO(log) if isinstance(log, bytes | bytearray | memoryview) else log)
    try:
        charter = decode(next(records), Charter)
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
    flaw, step = _judge_entries(referee, records)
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


def _unjudged(kind: _VerdictKind, flaw: Flaw, charter: Charter | None = None) -> Verdict:
    """The verdict on a log whose entries were never reached."""
    return Verdict(kind=kind, charter=charter, reason=flaw)


def _names_another_game(records: Iterator[bytes], charter: Charter) -> bool:
    """Whether the first entry names another id, which shows that the charter was altered."""
    try:
        return Entry.read(next(records)).body.game != charter.id
    except (StopIteration, LogError, DecodeError):
        return False


def _judge_entries(referee: Referee, records: Iterator[bytes]) -> tuple[Flaw | None, int]:
    """Give the referee every entry, up to a conviction. Returns the log's flaw, and its step."""
    last = (-1, -1)
    try:
        for data in records:
            open_step = referee.step
            ruling = referee.add(data)
            # Only views need the history. Dropping it lets a long log be checked in little memory.
            progress_of(referee).match.history.clear()
            if referee.conviction:
                break
            if ruling.step is None or ruling.seat is None:
                return "bad-entry", open_step
            if ruling.status != "accepted" or (ruling.step, ruling.seat) < last:
                return "broken-chain", open_step
            last = (ruling.step, ruling.seat)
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
    if found := referee.conviction:
        return replace(
            sound, kind="cheated", culprit=found.seat, step=found.step, reason=found.reason
        )
    if flaw == "too-large":
        return replace(sound, kind="unreadable")
    if flaw not in (None, "torn"):
        return replace(sound, kind="damaged", step=step)
    return (
        replace(sound, kind="unfinished", awaiting=referee.awaiting) if referee.awaiting else sound
    )
