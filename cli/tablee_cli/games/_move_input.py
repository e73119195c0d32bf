"""How a player's cards, keys and typed words become moves. The defaults suit any game."""

from collections.abc import Sequence
from typing import Generic, Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from tablee_node.names import fold
from tablee_protocol import Card, Move, View

from . import _fields as fields
from ._presenter import S
from ._typed import begins, parse, pick, plain_words
from ._wording import Wording

Pile: TypeAlias = Literal["stock", "top"]


class Control(Struct, frozen=True):
    """A button that keeps its column, for a move that needs no card. A ``pile`` presses it too.

    There are three columns, and the keys are ``+``, ``-``, ``!`` and ``*``. A move that
    ``catches`` another player's slip is one that a player may prefer not to be prompted for.
    """

    column: int
    key: str
    move: Move
    pile: Pile | None = None
    catches: bool = False


class Meaning(Struct, frozen=True):
    """The legal moves that a player may mean or, with none, the rule in the way.

    ``early`` is a call made ahead of time, to go with the next card.
    """

    moves: tuple[Move, ...] = ()
    refusal: str = ""
    early: Move | None = None


class MoveInput(Generic[S]):
    """The reader of one game's moves. By default it knows only ``view.moves`` and their fields."""

    def raises_cards(self, view: View[S]) -> bool:
        """Whether the player raises cards and is then offered moves; otherwise a card is a move."""
        return any(len(move.shown()) > 1 for move in view.moves)

    def controls(self, view: View[S]) -> Sequence[Control]:
        """With none, each legal move that needs no card gets an ordinary button."""
        return ()

    def how_to_raise(self, words: Wording, view: View[S]) -> str:
        """What raised cards can do now, for a player who has raised none."""
        return words.text("tablee.raise")

    def verbs(self, words: Wording, view: View[S]) -> Sequence[str]:
        """The words that a move can start with, for Tab to complete."""
        return [fields.tag_of(move) for move in view.moves]

    def spelling(self, words: Wording, view: View[S], move: Move) -> str:
        """How a move is typed."""
        values = fields.values_of(replace(words, notation="letters"), move)
        return f"{fields.tag_of(move)} {values}".rstrip().lower()

    def read(
        self, words: Wording, view: View[S], text: str, choices: Sequence[Move] = ()
    ) -> Meaning | None:
        """What typed text means, perhaps as an answer among ``choices``; None if it is no move."""
        typed = fold(text)
        if moves := self._spelt(words, view, typed):
            return Meaning(tuple(moves))
        verbs = [fold(verb) for verb in self.verbs(words, view)]
        verb = next((verb for verb in verbs if typed.startswith(f"{verb} ")), "")
        phrase = parse(words.t.language, typed.removeprefix(verb).strip(), several=True)
        if phrase is None or not phrase.cards:
            return Meaning(refusal="not-offered") if verb else None
        if (cards := pick(phrase.cards, view.hand)) is None:
            return Meaning(refusal="not-offered" if verb or typed.isdigit() else "not-held")
        fitting = tuple(
            move
            for move in view.moves
            if len(move.shown()) == len(cards)
            and pick(phrase.cards, move.shown())
            and verb in ("", fold(fields.tag_of(move)))
        )
        return Meaning(fitting) if fitting else Meaning(refusal=self._why_not(view, cards))

    def _spelt(self, words: Wording, view: View[S], text: str) -> list[Move]:
        """The moves that the text spells whole, or else without their tag, or else in part."""
        language, letters = words.t.language, replace(words, notation="letters")
        typed = plain_words(words.t, text)
        whole, untagged, begun = list[Move](), list[Move](), list[Move]()
        is_untagged = False
        for move in view.moves if typed else ():
            spellings = (self.spelling(words, view, move), fields.told(letters, move))
            forms = [plain_words(words.t, spelling) for spelling in spellings]
            if lengths := [len(form) for form in forms if begins(language, form, typed)]:
                (whole if len(typed) in lengths else begun).append(move)
            values = forms[0][len(plain_words(words.t, fields.tag_of(move))) :]
            if begins(language, values, typed):  # A card alone may mean any move made with it.
                is_untagged |= len(values) == len(typed)
                if len(values) == len(typed) or move.shown():
                    untagged.append(move)
        return whole or (untagged if is_untagged else begun)

    def with_cards(self, view: View[S], cards: Sequence[Card]) -> Meaning:
        """What can be done with exactly these cards."""
        moves = tuple(move for move in view.moves if sorted(move.shown()) == sorted(cards))
        return Meaning(moves) if moves else Meaning(refusal=self._why_not(view, cards))

    def _why_not(self, view: View[S], cards: Sequence[Card]) -> str:
        """To learn the rule in the way, put the card in the place of a legal move's."""
        for legal in view.moves if len(cards) == 1 else ():
            for name in legal.__struct_fields__:
                if (getattr(legal, name),) == legal.shown():
                    tried = replace(legal, **{name: cards[0]})
                    if refusal := view.state.check(view.seat, tried, view.hand):
                        return refusal.rule
        return "not-offered" if view.moves else "not-your-turn"

    def judge(self, view: View[S], move: Move) -> Meaning:
        """The move if it is legal, or else the rule that it breaks."""
        if move in view.moves:
            return Meaning((move,))
        if not view.moves:
            return Meaning(refusal="not-your-turn")
        refusal = view.state.check(view.seat, move, view.hand)
        return Meaning(refusal=refusal.rule if refusal else "not-held")

    def with_call(self, view: View[S], move: Move) -> Move:
        """The move, together with the call that was made early."""
        return move

    def early_call_note(self, words: Wording) -> str:
        """What a player is told once they have made a call early."""
        return ""

    def choice_question(self, words: Wording, choices: Sequence[Move]) -> str:
        """What the player is asked when their cards or words fit several moves."""
        return words.text("tablee.which")

    def likeliest(self, view: View[S], choices: Sequence[Move]) -> Move:
        """Where the focus starts when the player must choose."""
        return choices[0]

    def warning(self, words: Wording, move: Move) -> str:
        """What to know before a move of the score sheet that cannot be undone, if it is one."""
        return ""

    def spread_of(self, move: Move) -> int | None:
        """Which of the board's spreads a move touches."""
        return None
