"""Rami's moves, as a player picks and types them."""

import re
from collections.abc import Sequence

from msgspec import Struct

from tablee_protocol import JOKER, SUITS, Card, Move, View
from tablee_protocol.rami import (
    Add,
    BuyBack,
    Decline,
    Discard,
    Draw,
    Lay,
    Meld,
    RamiState,
    Swap,
    Take,
)

from .._move_input import Control, Meaning, MoveInput
from .._typed import Pattern, parse, pick, split_verb
from .._wording import Wording

_PLAIN_MOVES: dict[str, Move] = {
    "draw": Draw(),
    "take": Take(),
    "buyback": BuyBack(),
    "decline": Decline(),
}
# In the order in which they are offered: a discard, which ends the turn, comes last.
_CARD_MOVES: dict[str, type[Move]] = {"swap": Swap, "lay": Lay, "add": Add, "discard": Discard}
VERBS = {type(m): v for v, m in _PLAIN_MOVES.items()} | {m: v for v, m in _CARD_MOVES.items()}
_TYPED_VERBS = (*_PLAIN_MOVES, *_CARD_MOVES)
_MELD_NUMBER = re.compile(" ?(?:#|sur|on|to) ?#?([0-9]{1,3})")


class _TypedCards(Struct, frozen=True):
    """Typed cards, what their joker stands for, and the meld that they go to, counted from 0."""

    cards: list[Pattern]
    joker_for: Pattern | None
    meld: int | None


def _typed_cards(words: Wording, text: str) -> _TypedCards | None:
    """Read ``5h jk=6h 7h`` or ``qs on 2``."""
    numbers = _MELD_NUMBER.findall(text)
    text = _MELD_NUMBER.sub(",", text)
    whole, before = (
        parse(words.t.language, part.rstrip(), several=True)
        for part in (text.replace("=", ","), text.partition("=")[0])
    )
    if whole is None or before is None or whole.suits:
        return None
    joker_for = whole.cards.pop(len(before.cards)) if whole.cards[len(before.cards) :] else None
    return _TypedCards(whole.cards, joker_for, int(numbers[-1]) - 1 if numbers else None)


def meld_text(words: Wording, cards: Sequence[Card], whole: tuple[Card, ...]) -> str:
    """Some of a meld's cards, with what the joker stands for."""
    stands_for = Meld(0, whole).joker_for

    def name(card: Card) -> str:
        if card != JOKER or not stands_for:
            return words.card(card)
        joker, real = words.card(card), words.card(stands_for)
        if words.notation == "words":
            return words.text("board.stands_for", joker=joker, card=real)
        return f"{joker}={real}"

    return words.listed(map(name, cards))


def resulting_meld(state: RamiState, move: Move) -> tuple[Card, ...]:
    """The meld that a deposit makes."""
    if isinstance(move, Add):
        return state.melds[move.meld].extended(move.cards, move.below)
    return move.cards if isinstance(move, Lay) else ()


def meld_of(move: Move) -> int | None:
    """Which meld of the table a move touches."""
    return move.meld if isinstance(move, Add | Swap) else None


class RamiInput(MoveInput[RamiState]):
    """The reader of Rami's moves: cards are raised, and the moves that they allow are offered."""

    def raises_cards(self, view: View[RamiState]) -> bool:
        return True

    def how_to_raise(self, words: Wording, view: View[RamiState]) -> str:
        state = view.state
        if state.phase != "meld":
            return words.text("refusal.take-first")
        # The rules allow a deposit until one is made, whether or not this hand holds one.
        allowed = {
            "lay": not state.deposited and len(view.hand) >= 3,
            "add": not state.deposited and view.seat in state.melded,
            "swap": state.deposited and any(isinstance(move, Swap) for move in view.moves),
            "discard": True,
        }
        uses = [words.text(f"raise.{verb}") for verb, is_allowed in allowed.items() if is_allowed]
        return words.text("raise.how", uses=", ".join(uses))

    def spread_of(self, move: Move) -> int | None:
        return meld_of(move)

    def verbs(self, words: Wording, view: View[RamiState]) -> Sequence[str]:
        return [words.t.word(f"game.word.{verb}") for verb in _TYPED_VERBS]

    def controls(self, view: View[RamiState]) -> Sequence[Control]:
        return (Control(0, "+", Draw(), "stock"), Control(1, "-", Take(), "top"))

    def warning(self, words: Wording, move: Move) -> str:
        return words.text("ask.decline") if move == Decline() else ""

    def spelling(self, words: Wording, view: View[RamiState], move: Move) -> str:
        cards = meld_text(
            Wording(words.t, notation="letters"), move.shown(), resulting_meld(view.state, move)
        )
        meld = "" if (number := meld_of(move)) is None else f"#{number + 1}"
        verb = words.t.word(f"game.word.{VERBS[type(move)]}")
        return " ".join(filter(None, (verb, cards.lower(), meld)))

    def with_cards(self, view: View[RamiState], cards: Sequence[Card]) -> Meaning:
        moves = [move for move in view.moves if sorted(move.shown()) == sorted(cards)]
        if moves:
            return Meaning(_in_offer_order(moves))
        return self._refuse(view, "discard" if len(cards) == 1 else "lay", tuple(cards), None)

    def read(
        self, words: Wording, view: View[RamiState], text: str, choices: Sequence[Move] = ()
    ) -> Meaning | None:
        verb, rest = split_verb(words.t, text, _TYPED_VERBS)
        if verb in _PLAIN_MOVES:
            return None if rest else self.judge(view, _PLAIN_MOVES[verb])
        phrase = _typed_cards(words, rest)
        if phrase is None or not phrase.cards:
            return Meaning(refusal="which-card") if verb else None
        if (cards := pick(phrase.cards, view.hand)) is None:
            return Meaning(refusal="not-held")
        if moves := [move for move in view.moves if self._means(view.state, verb, phrase, move)]:
            return Meaning(_in_offer_order(moves))
        guess = "add" if phrase.meld is not None else "discard" if len(cards) == 1 else "lay"
        return self._refuse(view, verb or guess, cards, phrase.meld)

    def _means(self, state: RamiState, verb: str | None, phrase: _TypedCards, move: Move) -> bool:
        shown = move.shown()
        if len(shown) != len(phrase.cards) or pick(phrase.cards, shown) is None:
            return False
        if verb not in (None, VERBS[type(move)]) or phrase.meld not in (None, meld_of(move)):
            return False
        if phrase.joker_for is None:
            return True
        if not (meld := resulting_meld(state, move)):
            return False
        stands_for = Meld(0, meld).joker_for
        return (
            phrase.joker_for.fits(stands_for)
            if stands_for
            else phrase.joker_for.rank == meld[0].rank
        )

    def _refuse(
        self, view: View[RamiState], verb: str, cards: tuple[Card, ...], meld: int | None
    ) -> Meaning:
        """Why no legal move does that with these cards."""
        melds = view.state.melds
        cards = tuple(sorted(cards, key=lambda c: (c == JOKER, c.rank, (*SUITS, "").index(c.suit))))
        tried: Move
        if verb == "discard":
            if len(cards) > 1:
                return Meaning(refusal="one-discard")
            tried, fallback = Discard(cards[0]), "not-held"
        elif verb == "lay":
            tried, fallback = Lay(cards), "not-a-meld"
        elif verb == "add":
            tried, fallback = Add(meld or 0, cards), "does-not-fit"
        else:
            jokers = [number for number, laid in enumerate(melds) if JOKER in laid.cards]
            number = meld if meld is not None else max(jokers, default=0)
            tried, fallback = Swap(number, cards[0]), "not-the-jokers-card"
        return Meaning(refusal=self.judge(view, tried).refusal or fallback)


def _in_offer_order(moves: Sequence[Move]) -> tuple[Move, ...]:
    kinds = list(_CARD_MOVES.values())
    return tuple(sorted(moves, key=lambda move: kinds.index(type(move))))
