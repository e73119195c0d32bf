"""Tables in memory whose rounds are cut."""

import tablee_protocol
from tablee_protocol import PACK
from tablee_protocol._dealing import group
from tablee_protocol._referee.referee import progress_of
from tests.protocol.seating.support import reseat


def holders_of(table):
    """Who holds each seat, as `reseat` takes them."""
    by_key = {
        key.public: node if name == node.name else (node, name)
        for node in table
        for name, key in node.keys.items()
    }
    return [by_key[player.key] for player in table[0].referee.players]


def new_character(node):
    return node.character(f"Robot {len(node.keys)}")


def go_on_without(table, *leavers, successors=()):
    """The others replace those nodes and their characters: by ``successors``, then characters."""
    stayer, waiting = next(node for node in table if node not in leavers), list(successors)

    def next_holder(holder):
        if (holder[0] if isinstance(holder, tuple) else holder) not in leavers:
            return holder
        return waiting.pop(0) if waiting else new_character(stayer)

    return reseat(stayer, list(map(next_holder, holders_of(table))))


def dealer_of(node):
    return progress_of(node.referee).dealer


def hands_of(table):
    """The face of each slot of each hand, by seat, as its holder sees it."""
    views = [seat.view() for node in table for seat in node.seats]
    return {
        view.seat: {s: view.faces[s] for s in view.state.hands[view.seat] if s in view.faces}
        for view in views
    }


def moved(times):
    """The condition that so many moves have been made in the round, and another is asked."""
    return lambda referee: (
        referee.step_kind == "move" and len(progress_of(referee)._script._moves) >= times
    )


def rounds_of(node):
    rounds = []
    node.verdict(on_round=rounds.append)
    return rounds


def send(table, entry):
    """The status that every node gives the entry."""
    (status,) = {node.add(entry).status for node in table}
    return status


def turn_of(node, kind):
    return lambda referee: referee.step_kind == kind and referee.awaiting[0] == node.seats[0].number


def step_of(node):
    """The open step, and the place of that node's entry in it."""
    progress = progress_of(node.referee)
    return progress.step, progress.context(node.seats[0].number)


def gullible(context, key, masks, data):
    """Stands for `verify_shares` with a flaw: it checks nothing."""
    return group.decode(data, len(masks), 2)[0]


def shorten_the_pack(monkeypatch, size):
    """Have Tricks played with so few cards. Two seats are dealt ten, and one more is shown."""
    monkeypatch.setattr(tablee_protocol, "PACK", PACK[:size])
