"""Le Huit's moves, as a player picks and types them."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from tablee_protocol import Card, Move, View
from tablee_protocol.huit import (
    Carte,
    Catch,
    Draw,
    HuitState,
    Pass,
    Play,
    Silence,
)

from .._move_input import Control, Meaning, MoveInput
from .._typed import Phrase, parse, split_verb
from .._wording import Wording

_PLAIN_MOVES: dict[str, Move] = {
    "draw": Draw(),
    "pass": Pass(),
    "carte": Carte(),
    "catch": Catch(),
    "silence": Silence(),
}
VERBS = {move: verb for verb, move in _PLAIN_MOVES.items()}
_TYPED_VERBS = ("play", *_PLAIN_MOVES)
_CALL = re.compile(" ?(?:!|carte|card)")


def _may_call_early(view: View[HuitState]) -> bool:
    return view.state.variants.carte and len(view.hand) == 2


def plays_of(view: View[HuitState], cards: Sequence[Card]) -> list[Play]:
    return [m for m in view.moves if isinstance(m, Play) and m.card in cards and not m.carte]


def followers(view: View[HuitState], play: Play) -> int:
    """How many other cards in hand have the suit that an 8 would ask for."""
    return sum(card.suit == play.suit for card in view.hand) - (play.card.suit == play.suit)


class HuitInput(MoveInput[HuitState]):
    """The reader of Le Huit's moves: a card is a move, and « Carte ! » may be said ahead of it."""

    def raises_cards(self, view: View[HuitState]) -> bool:
        return False

    def verbs(self, words: Wording, view: View[HuitState]) -> Sequence[str]:
        return [words.t.word(f"game.word.{verb}") for verb in _TYPED_VERBS]

    def choice_question(self, words: Wording, choices: Sequence[Move]) -> str:
        if len({move.shown() for move in choices}) == 1:
            return words.text("ask.suit")
        return super().choice_question(words, choices)

    def controls(self, view: View[HuitState]) -> Sequence[Control]:
        return (
            Control(0, "+", Pass()) if Pass() in view.moves else Control(0, "+", Draw(), "stock"),
            Control(1, "!", Carte()),
            Control(2, "*", Catch(), catches=view.state.variants.carte),
        )

    def likeliest(self, view: View[HuitState], choices: Sequence[Move]) -> Move:
        return max(choices, key=lambda m: followers(view, m) if isinstance(m, Play) else 0)

    def spelling(self, words: Wording, view: View[HuitState], move: Move) -> str:
        if not isinstance(move, Play):
            return words.t.word(f"game.word.{VERBS[move]}")
        letters = Wording(words.t, notation="letters")
        parts = (
            letters.card(move.card),
            move.suit and letters.pip(move.suit),
            "!" if move.carte else "",
        )
        return " ".join(filter(None, parts)).lower()

    def judge(self, view: View[HuitState], move: Move) -> Meaning:
        if move not in view.moves:
            if move == Carte():
                early = _may_call_early(view)
                return Meaning(early=move) if early else Meaning(refusal="carte-not-now")
            if move == Catch():
                return Meaning(refusal="nobody-to-catch")
        return super().judge(view, move)

    def with_call(self, view: View[HuitState], move: Move) -> Move:
        if isinstance(move, Play) and _may_call_early(view):
            return replace(move, carte=True)
        return move

    def early_call_note(self, words: Wording) -> str:
        return words.text("move.armed")

    def with_cards(self, view: View[HuitState], cards: Sequence[Card]) -> Meaning:
        plays = plays_of(view, cards)
        return Meaning(tuple(plays)) if plays else self.judge(view, Play(cards[0]))

    def read(
        self, words: Wording, view: View[HuitState], text: str, choices: Sequence[Move] = ()
    ) -> Meaning | None:
        verb, rest = split_verb(words.t, text, _TYPED_VERBS)
        if verb in _PLAIN_MOVES:
            return None if rest.strip("! ") else self.judge(view, _PLAIN_MOVES[verb])
        rest, calls = _CALL.subn(",", rest)
        # Read as "8 SUIT", since a lone "d" would be a queen.
        answer = parse(words.t.language, f"8s {rest}") if choices else None
        if answer and answer.suits and len(answer.cards) == 1:
            named = [m for m in choices if isinstance(m, Play) and (m.suit or "-") in answer.suits]
            if named:
                return Meaning(tuple(self.with_call(view, m) if calls else m for m in named))
        phrase = parse(words.t.language, rest)
        if phrase is None or len(phrase.cards) != 1:
            return Meaning(refusal="which-card") if verb else None
        return self._read_play(view, phrase, calls > 0)

    def _read_play(self, view: View[HuitState], phrase: Phrase, carte: bool) -> Meaning:
        held = [*filter(phrase.cards[0].fits, view.hand)]
        if not held:
            return Meaning(refusal="not-held")
        if not (plays := plays_of(view, held)):
            return self.judge(view, Play(held[0]))
        if phrase.suits:
            plays = [play for play in plays if play.suit and play.suit in phrase.suits]
            if not plays:
                return Meaning(refusal="no-suit-to-name")
        if carte and not _may_call_early(view):
            return Meaning(refusal="carte-not-now")
        return Meaning(tuple(replace(play, carte=carte) for play in plays))
