"""Changes of seat, in players' words."""

from collections.abc import Iterable, Iterator

from tablee_protocol import Reseated

from ..games._wording import Wording
from .lineup import Lineup


def tell_seating(words: Wording, before: Lineup, seating: Reseated) -> str:
    """Who leaves, who sits down and what becomes of the round, in one paragraph."""
    after = before.after([seating])
    old, new = before.worded(words), after.worded(words)
    dropped = [seat for seat in range(len(before.players)) if seat not in seating.continues]
    told = [old.says("tablee.seating.leaves", seat) for seat in dropped]
    for seat in seating.newcomers:
        is_dealt_in = seating.cut is not None and bool(seating.cut.hands[seat])
        takes = "tablee.seating.takes_over" if is_dealt_in else "tablee.seating.takes"
        taken, runner = seating.continues[seat], seating.players[seat].runner
        is_same = taken is not None and before.columns[taken] == after.columns[seat]
        if taken is None:
            told.append(new.says("tablee.seating.sits", seat, n=seating.totals[seat]))
        elif taken == old.seat:
            told.append(new.text(f"{takes}_yours", name=new.names[seat]))
        elif not is_same:
            told.append(new.says(takes, seat, leaver=old.names[taken]))
        if runner is not None:
            key = "tablee.seating.moved" if is_same else "tablee.seating.character"
            told.append(new.says(key, runner, character=new.names[seat]))
        if is_same and is_dealt_in:
            told.append(new.says("tablee.seating.new_cards", seat))
    kept = [seat for seat in seating.continues if seat is not None]
    if kept != sorted(kept):
        told.append(new.text("tablee.seating.order", names=new.t.join(new.names)))
    if seating.redealt:
        told.append(new.text("tablee.seating.redealt"))
    elif seating.cut:
        told.append(new.text("tablee.seating.goes_on"))
    return " ".join(told)


def dated_seatings(words: Wording, lineup: Lineup, seatings: Iterable[Reseated]) -> Iterator[str]:
    """A paragraph for each seating from that lineup on, which starts with its round."""
    for seating in seatings:
        is_mid_round = seating.redealt or seating.cut is not None
        key = "tablee.seating.during" if is_mid_round else "tablee.seating.before"
        yield words.text(key, n=seating.round, what=tell_seating(words, lineup, seating))
        lineup = lineup.after([seating])
