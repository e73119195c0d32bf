"""Makes the sample log of format 2: `python -m tests.samples.make_seating_logs`.

Like those of format 1, it is a record: if it no longer verifies, mend the code, not the sample.
"""

from tablee_protocol import Standing
from tests.protocol.seating.support import at, nodes, play, reseat, started
from tests.protocol.support import HUIT

from .make_logs import FOLDER

PATH = FOLDER / "logs" / "seatings.tablee"


def evening():
    """Three rounds of Le Huit, with other players in each.

    Zoé takes the seat of the character Gaston. Once the second round has been dealt, Max leaves
    and Noah sits down. Max comes back for the third.
    """
    lea, max_, zoe, noah = nodes(4, seed=15)
    play(started([lea, max_, lea.character("Gaston")], HUIT, {"target": 60}), at("commit", 1))
    play(reseat(lea, [lea, max_, zoe]), at("move", 1))
    play(reseat(lea, [lea, zoe, noah], [0, 2, Standing(42)]), at("commit", 2))
    play(reseat(lea, [lea, max_, zoe, noah], [0, Standing(55), 1, 2]))
    return lea


if __name__ == "__main__":
    PATH.write_bytes(evening().log)
