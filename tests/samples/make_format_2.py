"""Makes the log with two packs, and each verdict and export of format 2.

`python -m tests.samples.make_format_2` writes only the files that are missing. They are records: if
they no longer verify, mend the code, not the samples.
"""

import json

from tests.protocol.seating.support import nodes, play, started
from tests.protocol.support import RAMI, judged

from . import make_logs

NAMES = ("seatings", "cuts", "two_packs")
LOGS = make_logs.FOLDER / "logs"


def two_packs():
    """One round of Rami for six, with two jokers in each pack."""
    rules = {"target": 1, "buybacks": 0, "jokers": 2}
    return play(started(nodes(6, seed=17), RAMI, rules))[0].log


def expected(log):
    """The log's verdict, with each player given as their key, and its export."""
    fields, events = make_logs.expected(log)
    verdict = judged(log)

    def keys(players):
        return [player.key.hex() for player in players]

    fields = {name: value for name, value in fields.items() if not name.startswith("_")}
    fields["players"] = keys(verdict.players)
    fields["culprit_key"] = verdict.culprit_key and verdict.culprit_key.hex()
    fields["seatings"] = [
        {"round": change.round, "left": keys(change.left), "joined": keys(change.joined)}
        for change in verdict.seatings
    ]
    return fields, events


if __name__ == "__main__":
    if not (LOGS / "two_packs.tablee").exists():
        (LOGS / "two_packs.tablee").write_bytes(two_packs())
    for name in NAMES:
        verdict, events = expected((LOGS / f"{name}.tablee").read_bytes())
        for suffix, values in (("verdict.json", [verdict]), ("export.jsonl", events)):
            if not (path := LOGS / f"{name}.{suffix}").exists():
                lines = (json.dumps(value, ensure_ascii=False) + "\n" for value in values)
                path.write_bytes("".join(lines).encode())
