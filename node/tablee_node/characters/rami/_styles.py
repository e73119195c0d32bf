"""How an ordinary character plays Rami: towards the fewest loose cards, as its traits allow."""

from collections.abc import Iterable
from random import Random

from tablee_protocol import JOKER, Card, Move, View
from tablee_protocol.rami import (
    Add,
    BuyBack,
    Discard,
    Draw,
    Lay,
    Meld,
    RamiState,
    Swap,
    Take,
    points,
)

from ...character_policy import Traits
from .._bits import BIT, Bag, all_pips, bag, count, mask, remainder, size
from ._melding import Openings, completing, fitting, near, plan, with_meld

_BARE_TABLE = Openings(0, 0, 0, 0, 0)
_PATIENCE = 5  # Turns for which a meld may be held back.


def choose(traits: Traits, view: View[RamiState], rng: Random) -> Move:
    """The move of a character with these traits."""
    if view.state.phase == "buyback":
        return BuyBack()
    if view.state.phase == "take":
        return Take() if _wants_upcard(traits, view) else Draw()
    swaps = (move for move in view.moves if isinstance(move, Swap))
    return (
        going_out(view)
        or next(swaps, None)
        or _deposit(traits, view)
        or _discard(traits, view, rng)
    )


def going_out(view: View[RamiState]) -> Move | None:
    """A deposit that leaves at most the card to discard."""
    deposits = (move for move in view.moves if isinstance(move, Lay | Add))
    return next((move for move in deposits if len(view.hand) - len(move.cards) <= 1), None)


def openings(melds: Iterable[Meld]) -> Openings:
    """What these melds can take."""
    table = _BARE_TABLE
    for meld in melds:
        card = meld.joker_for
        table = with_meld(table, mask(meld.cards), BIT[card] if card else 0)
    return table


def melds_after(view: View[RamiState], move: Lay | Add | Swap) -> list[Meld]:
    """The table once the move is made."""
    melds = list(view.state.melds)
    if isinstance(move, Lay):
        return [*melds, Meld(view.seat, move.cards)]
    meld = melds[move.meld]
    if isinstance(move, Add):
        cards = meld.extended(move.cards, move.below)
    else:
        cards = tuple(move.card if card == JOKER else card for card in meld.cards)
    melds[move.meld] = Meld(meld.owner, cards)
    return melds


def without(hand: Iterable[Card], cards: Iterable[Card]) -> Bag:
    """The hand, less these cards."""
    rest = list(hand)
    for card in cards:
        rest.remove(card)
    return bag(rest)


def picked_up(view: View[RamiState], seat: int) -> int:
    """The cards that everyone saw go into the seat's hand, and that are still there."""
    return mask(view.faces[slot] for slot in view.state.hands[seat] if slot in view.faces)


def face_up(view: View[RamiState]) -> list[Card]:
    """The cards of the pile and of the melds."""
    return [*view.state.pile, *(card for meld in view.state.melds for card in meld.cards)]


def _usable_table(view: View[RamiState]) -> Openings:
    """Additions are only worth planning for once a first meld is laid or in hand."""
    ready = view.seat in view.state.melded or plan(bag(view.hand), _BARE_TABLE).melds
    return openings(view.state.melds) if ready else _BARE_TABLE


def _end_is_near(view: View[RamiState], cards: int) -> bool:
    """Whether an opponent is down to so many cards, or the stock is running out."""
    state = view.state
    fewest = min(len(state.hands[seat]) for seat in state.playing if seat != view.seat)
    return fewest <= cards or len(state.stock) <= 3 * len(state.playing)


def _wants_upcard(traits: Traits, view: View[RamiState]) -> bool:
    upcard, table = view.state.pile[-1], _usable_table(view)
    loose = plan(bag(view.hand), table).loose
    if size(plan(bag((*view.hand, upcard)), table).loose) <= size(loose):
        return True
    costly = any(BIT[card] & loose.faces and points(card) >= 9 for card in view.hand)
    return traits.sheds_high and costly and points(upcard) <= 2 and _end_is_near(view, 2)


def _deposit(traits: Traits, view: View[RamiState]) -> Move | None:
    deposits = [move for move in view.moves if isinstance(move, Lay | Add)]
    if not deposits:
        return None
    state = view.state
    loose = size(plan(bag(view.hand), openings(state.melds)).loose)
    patient = loose > 2 and state.turns < _PATIENCE * len(state.playing)
    if not traits.lays_at_once and patient and not _end_is_near(view, 3):
        return None

    def cost(move: Lay | Add) -> tuple[int, int, int]:
        rest = without(view.hand, move.cards)
        after = plan(rest, openings(melds_after(view, move)))
        return size(after.loose), after.melds + after.additions, all_pips(rest)

    if not _end_is_near(view, 2):
        if traits.hoards_joker and loose > 1:
            deposits = [move for move in deposits if JOKER not in move.cards]
        # Do not break up a meld, or waste a joker on a mere addition.
        deposits = [m for m in deposits if cost(m)[0] <= loose and m.cards != (JOKER,)]
    return min(deposits, key=cost, default=None)


def _discard(traits: Traits, view: View[RamiState], rng: Random) -> Move:
    state, table = view.state, _usable_table(view)
    live = remainder(state.packs, bag((*face_up(view), *view.hand)))
    per_point = 0.6 if traits.sheds_high else 0.3 if _end_is_near(view, 2) else 0.05
    follower = state.seat_after(view.seat)
    collected = picked_up(view, follower) if traits.watches else 0
    gifts = completing(collected)
    if traits.watches and follower in state.melded:
        gifts |= fitting(openings(state.melds))

    def cost(move: Discard) -> float:
        card = BIT[move.card]
        loose = plan(without(view.hand, (move.card,)), table).loose
        hopes = count(live, completing(loose.faces)) / state.packs
        risk = 6 * bool(card & gifts) + 2.5 * bool(card & near(collected))
        burden = 12 * size(loose) + per_point * all_pips(loose) + 100 * (move.card == JOKER)
        return burden - hopes + risk + rng.random() / 10

    return min((move for move in view.moves if isinstance(move, Discard)), key=cost)
