"""`tablee export`: a game as JSON Lines, cards face up."""

import tempfile

from tablee_node import games
from tablee_protocol import Reseated, Round

from .._files.logs import find_log, judge_log, seatings_in
from .._session import Session
from .._terminal.output import json_line, print_json, print_json_lines
from ._arguments import Arguments
from ._verdicts import conclude, sound_charter


def run(session: Session, arguments: Arguments) -> int:
    # Nothing is printed before the verdict, and a long game does not wait for it in memory.
    with tempfile.SpooledTemporaryFile(2**22, "w+", encoding="utf-8", newline="\n") as events:
        seatings: list[Reseated] = []

        def keep(opened: Round) -> None:
            seatings.extend(seatings_in(opened))
            for event in opened.exported():
                events.write(json_line(event))

        verdict = judge_log(
            session.t, find_log(session.t, session.home, arguments.argument), on_round=keep
        )
        charter = sound_charter(session.t, verdict)
        names = [player.name for player in charter.players]
        totals = charter.continues.totals if charter.continues else [0] * len(names)
        print_json(
            games.find(charter.game, charter.revision).game.exported(charter.rules, names, totals)
        )
        for seating in verdict.seatings[len(seatings) :]:  # No opened round follows these.
            events.write(json_line(seating.exported({})))
        events.seek(0)
        print_json_lines(events)
    return conclude(session, verdict)
