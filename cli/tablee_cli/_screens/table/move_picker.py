"""Making a move, by keys, by mouse or by typing. The round's screen draws what this holds."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from random import Random

from tablee_node.commands import Play
from tablee_node.names import fold
from tablee_protocol import Choose, Move, Slot, State, View

from ..._ui.focus import Cursor, OnControl, OnMove, Spot
from ..._ui.page import Action, Text
from ..._wording.narration import refusal_text
from ...games._move_input import Meaning
from ..sitting import Sitting
from .arrangement import Arrangement
from .hand import Hand
from .viewpoint import Viewpoint


def move_button(at: Viewpoint, move: Move, run: Callable[[], object], as_made: Move) -> Action:
    """A legal move as a button. ``as_made`` is the move with any call that will go with it."""
    view, words = at.table.view, at.words
    assert view
    return Action(
        label=at.presenter.label(words, view, move),
        run=run,
        about=at.t("console.enter", what=at.presenter.describe(words, view, as_made)),
        typed=at.plugin.move_input.spelling(words, view, move),
        place=OnMove(move),
    )


class MovePicker:
    """A player's way from their hand to one move, which it sends to the node."""

    def __init__(self, sitting: Sitting, cursor: Cursor, at: Viewpoint) -> None:
        self.hand = Hand()
        self._sitting, self._shell, self._cursor = sitting, sitting.shell, cursor
        self._at, self._input = at, at.plugin.move_input
        self._asked_at: int | None = None
        self._answered_at: int | None = None
        # A shared keyboard has rung already, when it asked for this player.
        self._has_waited = len(at.table.local_seats) < 2

    @property
    def has_answered(self) -> bool:
        return self._answered_at == self._at.table.progress.step

    @property
    def in_window(self) -> bool:
        """Whether this is a short window for calls."""
        need = self._at.table.shown.state.need
        return isinstance(need, Choose) and need.silence is not None

    @property
    def _player(self) -> tuple[bytes, bytes]:
        table = self._at.table
        return table.id, b"" if table.seat is None else table.players[table.seat].key

    @property
    def is_first_turn(self) -> bool:
        """Whether the player is asked for their first move since they sat down to this game."""
        is_asked = bool(self._at.moves) and not self.in_window
        return is_asked and self._player not in self._sitting.have_played

    @property
    def raises_cards(self) -> bool:
        view = self._at.table.view
        return view is not None and self._input.raises_cards(view)

    def follow(self, at: Viewpoint) -> None:
        """Take a new snapshot."""
        # A refusal that names whose turn it is must not outlast that turn.
        named = self.out_of_turn() if self._shell.notice else ""
        self._at, hand = at, self.hand
        if named and self._shell.notice == Text(named, "bad") and named != self.out_of_turn():
            self._shell.notice = None
        table = at.table
        if (view := table.view) is None:
            return
        mine = self._sitting.arrangements.setdefault(table.players[view.seat].key, Arrangement())
        hand.hold(view, mine, deal=(table.id, table.shown.round_start))
        if hand.early and self._input.judge(view, hand.early).refusal:
            hand.early = None
        if not view.moves:
            hand.choices = ()
            self._has_waited |= view.seat not in at.board.to_play
        elif self._asked_at != at.table.progress.step:
            self._ask(view)

    def _ask(self, view: View[State]) -> None:
        """Take a new question."""
        hand, self._asked_at = self.hand, self._at.table.progress.step
        hand.choices, self._cursor.focus, self._shell.notice = (), Spot.DEFAULT, None
        self._cursor.settle()
        # The player called just after sending their card, so the call now answers the window.
        if hand.early and hand.early in view.moves:
            self.play(hand.early)
            return
        self.rest()
        if self._has_waited and not self.in_window:
            self._has_waited = False
            self._sitting.ring()

    def rest(self) -> None:
        """Put the pointer or the focus on what is most likely wanted."""
        view = self._at.table.view
        assert view
        if cards := [card for move in view.moves for card in move.shown()]:
            self.hand.point_at(cards)
        elif not self.in_window:
            self._cursor.focus = (
                OnControl(0) if self._input.controls(view) else OnMove(view.moves[0])
            )

    # Acting

    def play(self, move: Move) -> None:
        if not self.has_answered:
            self._answered_at = self._at.table.progress.step
            self._sitting.have_played.add(self._player)
            self._sitting.send(Play(self._as_made(move), self._answered_at))
        self.hand.choices = ()
        if cards := move.shown():
            self.hand.give_up(cards)

    def _as_made(self, move: Move) -> Move:
        view = self._at.table.view
        return self._input.with_call(view, move) if view and self.hand.early else move

    def act(self, meaning: Meaning) -> None:
        view = self._at.table.view
        if meaning.early:
            self.hand.early = meaning.early
            self._shell.inform(self._input.early_call_note(self._at.words))
        elif len(meaning.moves) == 1:
            self.play(meaning.moves[0])
        elif meaning.moves and view:
            self.hand.choices = meaning.moves
            self._cursor.focus = OnMove(self._input.likeliest(view, meaning.moves))
            self._cursor.settle()
        else:
            self._shell.refuse(self.why_refused(meaning))

    def why_refused(self, meaning: Meaning) -> str:
        if meaning.refusal == "not-your-turn" and (turn := self.out_of_turn()):
            return turn
        return refusal_text(self._at.t, meaning.refusal)

    def out_of_turn(self) -> str:
        """Whose turn it is, if this player has cards and must wait for another's move."""
        at = self._at
        if at.moves or not self.hand.order:
            return ""
        to_play = at.board.to_play
        if len(to_play) != 1 or at.table.seat in to_play:
            return ""
        return at.t("table.not_yet", name=at.words.names[to_play[0]])

    def attempt(self, move: Move) -> None:
        if view := self._at.table.view:
            self.act(self._input.judge(view, move))

    def offer(self, move: Move) -> Action:
        return move_button(self._at, move, partial(self.play, move), self._as_made(move))

    def selection(self) -> Meaning | None:
        """What can be done with the raised cards or, in a game without, the pointed one."""
        view, hand = self._at.table.view, self.hand
        slots = hand.raised if self.raises_cards else {hand.pointer or 0} & hand.faces.keys()
        if view is None or not slots:
            return None
        return self._input.with_cards(view, hand.cards(slots))

    def use_pointed(self) -> None:
        if self.raises_cards:
            self.hand.toggle()
            self._cursor.focus = Spot.DEFAULT
        elif not self._cursor.too_soon() and (meaning := self.selection()):
            self.act(meaning)

    def click_card(self, slot: Slot) -> None:
        hand, cursor = self.hand, self._cursor
        again = hand.pointer == slot and not hand.choices and cursor.focus is Spot.DEFAULT
        hand.pointer, hand.choices, cursor.focus = slot, (), Spot.DEFAULT
        if again or self.raises_cards:
            self.use_pointed()

    def focus_hand(self) -> None:
        reaches = self.raises_cards and not self.hand.choices
        self._cursor.focus = Spot.HAND if reaches else Spot.DEFAULT

    def undo(self) -> None:
        """Drop a choice that was begun, or else lower the cards."""
        hand = self.hand
        if hand.choices:
            hand.choices = ()
        else:
            hand.raised, hand.early = set(), None
        self._cursor.focus = Spot.DEFAULT

    # Typing

    def spellings(self) -> Sequence[str]:
        """How each legal move is typed."""
        view, words = self._at.table.view, self._at.words
        if view is None or self.has_answered:
            return []
        if choices := self.hand.choices:
            return [f"{n} ({self.offer(move).typed})" for n, move in enumerate(choices, 1)]
        return [self._input.spelling(words, view, move) for move in view.moves]

    def spelt_exactly(self, text: str) -> Action | None:
        """A choice by its number, or a move by its very spelling: no command may hide these."""
        typed, view, choices = text.strip().lower(), self._at.table.view, self.hand.choices
        if typed in (numbers := [str(n) for n in range(1, len(choices) + 1)]):
            return self.offer(choices[numbers.index(typed)])
        meaning = self.read(text)
        if view and meaning and len(meaning.moves) == 1:
            action = self.offer(meaning.moves[0])
            return action if action.typed == typed else None
        return None

    def read(self, text: str) -> Meaning | None:
        at, view = self._at, self._at.table.view
        if view is None:
            return None
        meaning = self._input.read(at.words, view, text, self.hand.choices)
        if meaning and meaning.refusal == "not-offered":  # A presenter words buttons as it likes.
            labels = ((move, at.presenter.label(at.words, view, move)) for move in view.moves)
            if moves := tuple(move for move, label in labels if fold(label) == fold(text)):
                return Meaning(moves)
        return meaning

    def typed_action(self, text: str, meaning: Meaning) -> Action:
        """What Enter will do with a line that is not refused."""
        t = self._at.t
        if len(meaning.moves) == 1:
            return self.offer(meaning.moves[0])
        if meaning.moves:
            among = t.join([self.offer(move).label for move in meaning.moves], "or")
            about = t("console.enter", what=t("table.choose", among=among))
        else:
            about = self._input.early_call_note(self._at.words)
        return Action(text, partial(self.act, meaning), about=about, typed=text)

    # The hint

    def ask_hint(self) -> None:
        table = self._at.table
        if self._at.plugin.policy is None:
            self._shell.refuse(self._at.t("table.no_hints"))
        elif table.view and table.view.moves:
            self._shell.spawn(self._hint(table.view, table.progress.step))
        else:
            self._shell.refuse(self._at.t("table.no_hint"))

    async def _hint(self, view: View[State], step: int) -> None:
        policy = self._at.plugin.policy
        assert policy
        move = await asyncio.to_thread(policy.best, view, Random())
        at = self._at
        if at.table.progress.step != step or not at.moves:
            return
        what = at.presenter.describe(at.words, view, move)
        why = at.t.get(f"game.hint.{policy.reason(view, move)}")
        self._sitting.feed.add(Text(at.t("table.hint", move=what, reason=why).strip(), "accent"))
        self.suggest(view, move)

    def suggest(self, view: View[State], move: Move) -> None:
        """Leave the move one Enter away."""
        hand = self.hand
        if cards := move.shown():
            hand.point_at(cards)
            self._cursor.focus = Spot.DEFAULT
            if self.raises_cards:
                hand.raised, self._cursor.focus = hand.slots_of(cards), OnMove(move)
        else:
            own = (OnControl(c.column) for c in self._input.controls(view) if c.move == move)
            self._cursor.focus = next(own, OnMove(move))
        self._cursor.settle()
