"""The commands that read a log: verify, export, replay and report."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

from tablee_node.games import GAMES
from tablee_protocol import Charter, Leaver, Player, Round, Verdict

from .._arguments import Arguments
from .._errors import CommandError, InputError, shown
from .._files import check_output, typed_path
from .._i18n import Translator
from .._inputs import read_head
from .._lists import SHORT_ID
from .._logs import NoLogError, check_log, find_log, judge_log
from .._output import json_line, page_width, print_json, print_json_lines, warn
from .._session import Session
from .._verdict_text import explanation, headline, verdict_lines

_EXIT_CODES = {"finished": 0, "cheated": 1, "damaged": 1, "unreadable": 2, "unfinished": 3}


def verify(session: Session, arguments: Arguments) -> int:
    t = session.t
    expect = arguments.read("expect", lambda text: read_head(t, text))
    try:
        log = _log(session, arguments)
        verdict = judge_log(t, log, expect=expect)
    except NoLogError as error:
        if arguments.has("json"):
            print_json(_as_json(Verdict(kind="unreadable", reason=error.reason)))
        raise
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


def export(session: Session, arguments: Arguments) -> int:
    # Nothing is printed before the verdict, and a long game does not wait for it in memory.
    with tempfile.SpooledTemporaryFile(2**22, "w+", encoding="utf-8", newline="\n") as events:

        def keep(opened: Round) -> None:
            for event in opened.exported():
                events.write(json_line(event))

        verdict = judge_log(session.t, _log(session, arguments), on_round=keep)
        charter = _sound(session.t, verdict)
        names = [player.name for player in charter.players]
        totals = charter.continues.totals if charter.continues else [0] * len(names)
        print_json(GAMES[charter.game].exported(charter.rules, names, totals))
        events.seek(0)
        print_json_lines(events)
    return _conclude(session, verdict)


def replay(session: Session, arguments: Arguments) -> int:
    checked = check_log(session.t, _log(session, arguments), progress=True)
    charter = _sound(session.t, checked.verdict)
    if not checked.rounds:
        _conclude(session, checked.verdict)
        raise CommandError(session.t("verdict.no-round"))
    from .._interactive import run_replay

    return run_replay(session, charter, checked.rounds) or _conclude(session, checked.verdict)


def report(session: Session, arguments: Arguments) -> int:
    from .._report import write_report

    t, log, page = session.t, _log(session, arguments), typed_path(arguments.all("output")[-1])
    check_output(t, session.home, page)
    checked = check_log(t, log, progress=True)
    if checked.verdict.kind == "unreadable":
        raise InputError(_in_brief(t, checked.verdict))
    write_report(t, checked, page)
    (session.say if page.is_file() else warn)(t("report.written", path=shown(page)))
    return _conclude(session, checked.verdict)


def _log(session: Session, arguments: Arguments) -> Path:
    return find_log(session.t, session.home, arguments.argument)


def _in_brief(t: Translator, verdict: Verdict) -> str:
    return "\n".join([headline(t, verdict), *explanation(t, verdict)])


def _sound(t: Translator, verdict: Verdict) -> Charter:
    """The charter of a log that is as its players signed it. Raises CommandError."""
    if verdict.kind == "unreadable":
        raise InputError(_in_brief(t, verdict))
    if verdict.kind == "damaged" or verdict.charter is None:
        raise CommandError(_in_brief(t, verdict))
    return verdict.charter


def _conclude(session: Session, verdict: Verdict) -> int:
    """Say so if the game was not whole and fair. Only cheating and damage are failures."""
    if verdict.kind != "finished":
        warn(_in_brief(session.t, verdict))
    return CommandError.code if verdict.kind in ("cheated", "damaged") else 0


def _as_json(verdict: Verdict) -> dict[str, object]:
    charter = verdict.charter
    sequel = charter and charter.continues
    return {
        "verdict": verdict.kind,
        "id": charter and charter.id.hex(),
        "head": verdict.head and verdict.head.hex(),
        "game": charter and charter.game,
        "seats": charter and _seats(charter.players),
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
    }


def _seats(seats: Iterable[Player | Leaver]) -> list[dict[str, str]]:
    return [{"name": seat.name, "key": seat.key.hex()} for seat in seats]
