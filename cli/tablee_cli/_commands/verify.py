"""`tablee verify`: the verdict on a log.

Its flags are declared in options.py.
"""

from collections.abc import Iterable
from functools import partial

from tablee_protocol import Leaver, Player, Verdict

from .._errors import InputError, printable
from .._files.logs import NoLogError, find_log, judge_log
from .._parsing.values import read_head
from .._session import Session
from .._terminal.output import page_width, print_json, warn
from .._wording.lists import SHORT_ID
from .._wording.verdict import verdict_lines
from ._arguments import Arguments

_EXIT_CODES = {"finished": 0, "cheated": 1, "damaged": 1, "unreadable": 2, "unfinished": 3}


def run(session: Session, arguments: Arguments) -> int:
    t, arguments = session.t, arguments.with_spare_word(partial(_is_id, session))
    expect = arguments.read("expect", lambda text: read_head(t, text))
    try:
        log = find_log(session.t, session.home, arguments.argument)
        verdict = judge_log(t, log, expect=expect)
    except NoLogError as error:
        if arguments.has("json"):
            print_json(_as_json(Verdict(kind="unreadable", reason=error.reason)))
        raise
    if verdict.reason == "unexpected-head" and arguments.argument is None:
        _refuse_id_in_head(session, arguments.all("expect")[-1])
    if arguments.has("json"):
        print_json(_as_json(verdict))
    else:
        session.say(*verdict_lines(t, verdict, page_width()))
    flawed = verdict.kind in ("damaged", "unreadable") and verdict.reason != "unexpected-head"
    if flawed and log.is_relative_to(session.home.data):
        for game in session.home.waiting():
            if game.log == log and not game.damage:
                warn(t("lists.resume-mends", id=game.id[:SHORT_ID]))
    return _EXIT_CODES[verdict.kind]


def _is_id(session: Session, typed: str) -> bool:
    return any(game.id.startswith(typed.lower()) for game in session.home.games())


def _refuse_id_in_head(session: Session, typed: str) -> None:
    """A head that lacks a group, followed by a game's id, looks like a whole head."""
    head, _, last = typed.rpartition(" ")
    if head and _is_id(session, last):
        raise InputError(session.t("errors.head", text=printable(head)))


def _as_json(verdict: Verdict) -> dict[str, object]:
    charter = verdict.charter
    sequel = charter and charter.continues
    return {
        "verdict": verdict.kind,
        "id": charter and charter.id.hex(),
        "head": verdict.head and verdict.head.hex(),
        "game": charter and charter.game,
        "seats": charter and _seats(verdict.players),
        "rounds": verdict.rounds,
        "totals": verdict.totals,
        "winners": verdict.winners,
        "continues": sequel
        and {
            "id": sequel.id.hex(),
            "head": sequel.head.hex(),
            "totals": sequel.totals,
            "left": _seats(sequel.left),
        },
        "awaiting": verdict.awaiting,
        "culprit": verdict.culprit,
        "step": verdict.step,
        "reason": verdict.reason,
        "seatings": [
            {"round": each.round, "left": _seats(each.left), "joined": _seats(each.joined)}
            for each in verdict.seatings
        ],
        "culprit_key": verdict.culprit_key and verdict.culprit_key.hex(),
    }


def _seats(seats: Iterable[Player | Leaver]) -> list[dict[str, str]]:
    return [{"name": seat.name, "key": seat.key.hex()} for seat in seats]
