"""Making a move, by keys, by mouse or by typing. `playing` draws what this holds."""

import asyncio
from collections.abc import Sequence
from functools import partial
from random import Random

from tablee_node import characters
from tablee_node.commands import Play
from tablee_node.snapshots import Stage, Table
from tablee_protocol import Choose, Move, Slot, State, View

from .._cast import hint_reason
from .._games import refusal
from .._games.presenter import Reading
from .hand import Hand
from .page import Action, Text
from .seated import AtTable, Sitting


class Moving(AtTable):
    def __init__(self, sitting: Sitting) -> None:
        super().__init__(sitting)
        self.hand = Hand()
        self._asked_at: int | None = None
        self._answered_at: int | None = None
        self._waited = True

    @property
    def moves(self) -> Sequence[Move]:
        return self.table.view.moves if self.table.view else ()

    @property
    def in_window(self) -> bool:
        need = self.table.state.need
        return isinstance(need, Choose) and need.silence is not None

    @property
    def busy(self) -> bool:
        if self._answered_at == self.table.step:
            return self.sitting.solo
        return not self.moves and self.sitting.solo and not self.onlooker_buttons()

    def show(self, stage: Stage) -> None:
        assert isinstance(stage, Table)
        # A refusal that names whose turn it is must not outlast that turn.
        named = self.out_of_turn() if self.shell.notice and self.hand.order else ""
        self.table, hand = stage, self.hand
        if named and self.shell.notice == Text(named, "bad") and named != self.out_of_turn():
            self.shell.notice = None
        if (view := stage.view) is None:
            return
        hand.hold(view, self.sitting.by_rank)
        if hand.early and self.presenter.judge(view, hand.early).refusal:
            hand.early = None
        if not view.moves:
            hand.choices = ()
            self._waited |= self.presenter.board(self.voice, view.state).turn != view.seat
        elif self._asked_at != stage.step:
            self._ask(view)

    def _ask(self, view: View[State]) -> None:
        """A new question: rest on what is most likely wanted."""
        hand, self._asked_at = self.hand, self.table.step
        hand.choices, self.focus, self.shell.notice = (), "", None
        self.settle()
        if hand.early in view.moves and hand.early:  # The call crossed its card on the way.
            self.play(hand.early)
            return
        if cards := [card for move in view.moves for card in move.shown()]:
            hand.point_at(cards)
        elif not self.in_window:
            self.focus = "control 0"
        if self._waited and not self.in_window:
            self._waited = False
            self.ring()

    # Acting

    def play(self, move: Move) -> None:
        if self._answered_at != self.table.step:
            self._answered_at = self.table.step
            self.sitting.send(Play(self._called(move), self.table.step))
        self.hand.choices = ()
        if move.shown():
            self.hand.raised = set()

    def _called(self, move: Move) -> Move:
        view = self.table.view
        return self.presenter.with_call(view, move) if view and self.hand.early else move

    def act(self, reading: Reading) -> None:
        if reading.early:
            self.hand.early = reading.early
            self.shell.inform(self.t(f"{self.presenter.area}.move.armed"))
        elif len(reading.moves) == 1:
            self.play(reading.moves[0])
        elif reading.moves:
            self.hand.choices = reading.moves
            self.focus = self.offer(self._likeliest(reading.moves)).identity
            self.settle()
        else:
            self.shell.refuse(self.why(reading))

    def _likeliest(self, moves: Sequence[Move]) -> Move:
        assert self.table.view
        return self.presenter.likeliest(self.table.view, moves)

    def why(self, reading: Reading) -> str:
        if reading.refusal == "not-your-turn" and (turn := self.out_of_turn()):
            return turn
        return refusal(self.t, reading.refusal) or reading.refusal

    def out_of_turn(self) -> str:
        """Whose turn it is, if this player has cards and must wait for another's move."""
        table, voice = self.table, self.voice
        turn = self.presenter.board(voice, table.state).turn
        if self.moves or not self.hand.order or turn == table.seat:
            return ""
        return self.t("table.not_yet", name=voice.names[turn])

    def attempt(self, move: Move) -> None:
        if self.table.view:
            self.act(self.presenter.judge(self.table.view, move))

    def offer(self, move: Move) -> Action:
        """A legal move, as a button."""
        view, voice, presenter = self.table.view, self.voice, self.presenter
        assert view
        spelling = presenter.spelling(voice, view, move)
        return Action(
            label=presenter.label(voice, view, move),
            run=partial(self.play, move),
            about=self.t("console.enter", what=presenter.describe(voice, view, self._called(move))),
            typed=spelling,
            id=repr(move),
        )

    def selection(self) -> Reading | None:
        """What can be done with the raised cards or, in a game without, the pointed one."""
        view, hand = self.table.view, self.hand
        slots = hand.raised if self.presenter.selects else {hand.pointer or 0} & hand.faces.keys()
        if view is None or not slots:
            return None
        return self.presenter.with_cards(view, hand.cards(slots))

    def use_pointed(self) -> None:
        if self.presenter.selects:
            self.hand.toggle()
            self.focus = ""
        elif not self.too_soon() and (reading := self.selection()):
            self.act(reading)

    def click_card(self, slot: Slot) -> None:
        hand = self.hand
        again = hand.pointer == slot and not hand.choices and not self.focus
        hand.pointer, hand.choices, self.focus = slot, (), ""
        if again or self.presenter.selects:
            self.use_pointed()

    def back(self) -> None:
        hand = self.hand
        if hand.choices:
            hand.choices = ()
        else:
            hand.raised, hand.early = set(), None
        self.focus = ""

    # Typing

    def interpret(self, text: str) -> Action | str | None:
        view, choices = self.table.view, self.hand.choices
        if text.strip() in (numbers := [str(n) for n in range(1, len(choices) + 1)]):
            return self.offer(choices[numbers.index(text.strip())])
        if command := self.named_command(text):  # Else "pace" would read as "p ace", and play one.
            return command
        reading = self.presenter.read(self.t, view, text, choices) if view else None
        if reading is None:
            return None if text.strip().isdigit() else super().interpret(text)
        if reading.refusal == "which-card":  # A sentence that happens to start with a verb.
            return self.or_chat(self.why(reading))
        if reading.refusal:
            return self.why(reading)
        if len(reading.moves) == 1:
            return self.offer(reading.moves[0])
        if reading.moves:
            among = self.t.join([self.offer(move).label for move in reading.moves], "or")
            about = self.t("console.enter", what=self.t("table.choose", among=among))
        else:
            about = self.t(f"{self.presenter.area}.move.armed")
        return Action(text, partial(self.act, reading), about=about, typed=text)

    # The hint

    def ask_hint(self) -> None:
        if self.table.view and self.moves:
            self.shell.spawn(self._hint(self.table.view, self.table.step))
        else:
            self.shell.refuse(self.t("table.no_hint"))

    async def _hint(self, view: View[State], step: int) -> None:
        hint = await asyncio.to_thread(characters.hint, view, Random())
        if self.table.step != step or not self.moves:
            return
        move, hand = hint.move, self.hand
        what, why = self.presenter.describe(self.voice, view, move), hint_reason(self.t, hint)
        self.sitting.chronicle.add(Text(self.t("table.hint", move=what, reason=why), "accent"))
        if cards := move.shown():
            hand.point_at(cards)
            self.focus = ""
            if self.presenter.selects:
                slots = {card: slot for slot, card in hand.faces.items()}
                hand.raised, self.focus = {slots[card] for card in cards}, repr(move)
        for control in self.presenter.controls(view):
            if control.move == move:
                self.focus = f"control {control.column}"
        self.settle()
