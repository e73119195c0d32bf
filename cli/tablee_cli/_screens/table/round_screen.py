"""The table during a round."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from tablee_node.snapshots import Table

from ..._ui import typed_line
from ..._ui.focus import OnControl, OnMove, Spot
from ..._ui.page import Action, HandCard, Page, Scene, Text
from ..._ui.screen import command
from ...games._move_input import Control
from ..leaving import leave_button
from ..node_screen import NodeScreen
from ..sitting import Sitting
from .move_picker import MovePicker
from .offers import is_awaited
from .own_seat import OwnSeatPanel
from .pause_panel import PausePanel
from .scene import public_scene, table_lines
from .seats_screen import seats_button, tell_onlookers
from .viewpoint import Viewpoint

_COLUMNS = 3
_FUNCTION_KEYS = {"!": "f2", "*": "f3"}


class RoundScreen(NodeScreen[Table]):
    """The players, the piles and the hand, with the buttons of a move or of a pause."""

    def __init__(self, sitting: Sitting, table: Table) -> None:
        super().__init__(sitting, table)
        self._at = Viewpoint.of(self.shell, table)
        self._picker = MovePicker(sitting, self.cursor, self._at)
        self._hand, self._input = self._picker.hand, self._at.plugin.move_input

    def show(self, stage: Table) -> None:
        self.stage, self._at = stage, Viewpoint.of(self.shell, stage)
        self._picker.follow(self._at)

    @property
    def _pause(self) -> PausePanel:
        return PausePanel(self.sitting, self._at)

    @property
    def _own(self) -> OwnSeatPanel:
        return OwnSeatPanel(self.sitting, self._at)

    @property
    def busy(self) -> bool:
        idle = not (self._at.moves or self._at.stand_in or self._pause.onlooker_button())
        return self.sitting.solo and (self._picker.has_answered or idle)

    @property
    def calling(self) -> str:
        return self.t("table.calling") if self._at.moves else ""

    def describe(self) -> Page:
        table, t = self.stage, self._at.t
        idle = self._idle_buttons()
        offered = [] if idle else self._offered_buttons()
        buttons = offered or idle or self._move_buttons()
        scene = self._scene(offered=bool(offered))
        corner = [t("table.round", n=table.progress.rounds + 1), scene.board.corner]
        if table.seat is None:
            is_waiting = table.wish == "seat" and self.sitting.can_sit
            corner.append(t("table.waiting" if is_waiting else "table.watching"))
        elif onlookers := table.company.onlookers:
            waiting = len(self._at.waiting)
            key = "seats.corner.waiting" if waiting else "seats.corner.watching"
            corner.append(t(key, n=waiting or len(onlookers)))
        page = Page(
            name=f"round {table.id.hex()} {table.progress.rounds}",
            title=self._at.title,
            corner=" · ".join(filter(None, corner)),
            scene=scene,
            feed=self.sitting.feed.lines,
            buttons=buttons,
            columns=bool(self._hand.order) and not (offered or idle),
            keys=self._keys(idle=bool(idle)),
            ticks=bool(table.company.absent),
        )
        return replace(page, status=self._status(page))

    def _keys(self, *, idle: bool) -> str:
        t, hand = self._at.t, self._hand
        if hand.choices or (self._at.moves and not hand.order):
            return t("console.keys.buttons")
        if idle:
            return t("console.keys.sheet")
        if not hand.order:
            return t("console.keys.watching")
        return t.get("game.tablee.keys") or t(
            f"game.tablee.keys_{'raising' if self._picker.raises_cards else 'pointing'}"
        )

    # Buttons

    def _idle_buttons(self) -> Sequence[Action]:
        """For a player who has no move because the table is paused, or they are not playing."""
        if self._at.moves:
            return []
        sitting, paused = self.sitting, self._pause.buttons()
        if take_back := self._own.take_back():
            return [take_back, *(paused[1:] or [leave_button(sitting)])]
        if paused:
            return paused
        if onlooker := self._pause.onlooker_button():
            return [onlooker, leave_button(sitting)]
        if self.stage.seat is None and sitting.can_sit:
            return [seats_button(sitting, self._at), *self._own.actions(), leave_button(sitting)]
        return []

    def _offered_buttons(self) -> Sequence[Action]:
        """The moves that some cards or words could mean."""
        picker = self._picker
        if choices := self._hand.choices:
            return [*map(picker.offer, choices), Action(self.t("console.cancel"), self.back)]
        meaning = picker.selection() if picker.raises_cards else None
        return [*map(picker.offer, meaning.moves)] if meaning else []

    def _move_buttons(self) -> Sequence[Action | None]:
        """The moves that need no card, and the hint."""
        view, at = self.stage.view, self._at
        if not view or not (self._hand.order or at.moves):
            return ()
        buttons: list[Action | None] = []
        if controls := self._input.controls(view):
            by_column = {control.column: self._control(control) for control in controls}
            buttons += map(by_column.get, range(_COLUMNS))
        else:
            cardless = (self._picker.offer(move) for move in at.moves if not move.shown())
            buttons += (replace(button, urgent=self._picker.in_window) for button in cardless)
        if at.plugin.policy:
            hint = command(self.t, "hint", self._picker.ask_hint)
            buttons.append(hint if at.moves else replace(hint, run=None))
        return buttons

    def _control(self, control: Control) -> Action | None:
        """The first column always shows; the others appear when they can be used."""
        view, picker = self.stage.view, self._picker
        assert view
        meaning = self._input.judge(view, control.move)
        if meaning.refusal and control.column:
            return None
        action = picker.offer(control.move)
        action = replace(action, place=OnControl(control.column), keys=(control.key,))
        if meaning.early:
            label = f"{action.label} ✓" if self._hand.early else action.label
            return replace(action, label=label, run=partial(picker.act, meaning))
        return replace(
            action,
            run=action.run if meaning.moves else None,
            urgent=picker.in_window and bool(meaning.moves),
        )

    # The focus, and what Enter will do

    @property
    def _reaching(self) -> bool:
        """Whoever moves to another card means to raise it, not to discard the first."""
        hand, in_hand = self._hand, self.cursor.focus is Spot.HAND
        return in_hand and bool(self._at.moves) and hand.pointer not in hand.raised

    def focused(self, page: Page) -> Action | None:
        """None while Enter is for the pointed card."""
        chosen = next((a for a in page.actions if a.focus == self.cursor.focus), None)
        if chosen or page.columns or not page.actions or self._reaching:
            return chosen
        return page.actions[0]

    def _status(self, page: Page) -> str:
        t, picker, hand, words = self.t, self._picker, self._hand, self._at.words
        if focused := self.focused(page):
            return focused.about
        if call := next((a for a in page.actions if a.urgent and a.keys), None):
            return t("table.press", key=call.keys[0], what=call.label)
        if not self._asks_for_card or hand.pointer is None:
            return ""
        meaning = picker.selection()
        if meaning is None:
            return words.text("tablee.raise")
        if meaning.refusal:
            return picker.why_refused(meaning)
        card = words.the(hand.faces[hand.pointer])
        if self._reaching:
            return t("table.raise_too", card=card)
        if len(meaning.moves) == 1:
            return picker.offer(meaning.moves[0]).about
        return t("console.enter", what=words.text("tablee.then_choose", card=card))

    @property
    def _asks_for_card(self) -> bool:
        """Whether Enter on a card should act. In a window for calls, only if one takes a card."""
        moves = self._at.moves
        return any(move.shown() for move in moves) if self._picker.in_window else bool(moves)

    # The scene

    def _scene(self, *, offered: bool) -> Scene:
        table, at, hand, picker = self.stage, self._at, self._hand, self._picker
        shown = table.shown
        events = shown.history[shown.round_start :]
        absent, away = table.company.absent, table.company.stepped_away
        scene = public_scene(at.players, at.presenter, at.words, shown.state, events, absent, away)
        onlooker = table.seat is None or self._pause.onlooker_button() is not None
        scene = replace(scene, banner=self._banner(scene), onlooker=onlooker and not hand.order)
        if table.view is None:
            return scene
        paused = not at.moves and bool(table.company.holding_up)
        note = at.plugin.extras.hand_note(at.words, table.view.hand) if hand.order else ""
        meaning = picker.selection() if offered else None
        touched = map(self._input.spread_of, hand.choices or (meaning.moves if meaning else ()))
        return replace(
            scene,
            my_turn=bool(at.moves),
            hand=self._cards(paused=paused),
            note=(self._pause.own_address() if paused else self._reminder()) or note,
            marked=frozenset(spread for spread in touched if spread is not None),
            spellings=picker.spellings,
            pile_clicks={
                control.pile: partial(self._click_pile, control)
                for control in self._input.controls(table.view)
                if control.pile
            },
        )

    def _reminder(self) -> str:
        """What is pending about the seats. It takes no key, since the player may be choosing."""
        table, t = self.stage, self.t
        if is_awaited(table):
            return t("seats.note.answer")
        if table.wish == "go":
            return t("seats.note.going")
        offer = table.seats.offer
        return t("seats.note.offer") if offer and not offer.refused else ""

    def _cards(self, *, paused: bool) -> list[HandCard]:
        hand, picker, focus = self._hand, self._picker, self.cursor.focus
        playable = {card for move in hand.choices or self._at.moves for card in move.shown()}
        raises = picker.raises_cards and not hand.choices
        on_button = isinstance(focus, OnControl) or (
            isinstance(focus, OnMove) and not focus.move.shown()
        )
        calling = picker.in_window and not playable
        pointing = not (hand.choices or paused or calling or on_button)
        return [
            HandCard(
                card=hand.faces[slot],
                raised=slot in hand.raised if raises else hand.faces[slot] in playable,
                fresh=slot in hand.fresh,
                faded=not raises and bool(playable) and hand.faces[slot] not in playable,
                pointed=pointing and slot == hand.pointer,
                click=partial(picker.click_card, slot),
            )
            for slot in hand.order
        ]

    def _click_pile(self, control: Control) -> None:
        if not self.cursor.too_soon():
            self._picker.attempt(control.move)

    def _banner(self, scene: Scene) -> str:
        table, at, t = self.stage, self._at, self.t
        if table.view and at.moves:
            if choices := self._hand.choices:
                return t("table.your_turn", question=self._input.choice_question(at.words, choices))
            return t("table.your_turn", question=at.presenter.question(at.words, table.view))
        if table.company.holding_up:
            return t("table.pause.banner")
        if table.own and table.own.catching_up:
            return t("table.catching_up")
        activity = table.progress.activity
        if activity == "opening":
            return t("table.checking")
        if activity == "shuffling" or (activity == "dealing" and not any(table.shown.state.hands)):
            return t("table.shuffling")
        to_play = scene.board.to_play
        if len(to_play) > 1:
            to_play = tuple(seat for seat in to_play if seat in table.progress.awaiting)
        others = [at.words.names[seat] for seat in to_play if seat != table.seat]
        return t("table.their_turn", name=t.join(others)) if others else ""

    # Typing

    def commands(self) -> Sequence[Action]:
        view, t = self.stage.view, self.t
        controls = [
            Action(
                control.key,
                partial(self._picker.attempt, control.move),
                keys=(control.key, _FUNCTION_KEYS.get(control.key, "")),
            )
            for control in (self._input.controls(view) if view else ())
        ]
        return [
            *super().commands(),
            *controls,
            *self._pause.buttons(),
            command(t, "hint", self._picker.ask_hint),
            command(t, "hand", self._tell_hand),
            command(t, "table", self._tell_table),
            command(t, "sort", self._sort, "tab"),
        ]

    def interpret(self, text: str) -> Action | str | None:
        picker = self._picker
        # A command comes before a loose reading, or "pace" would be "p ace", and play one.
        if action := picker.spelt_exactly(text) or typed_line.named_in_full(
            self.t, text, self.commands()
        ):
            return action
        meaning = picker.read(text)
        if meaning is None:
            return None if text.strip().isdigit() else super().interpret(text)
        if meaning.refusal == "which-card":  # A sentence that happens to start with a verb.
            return self.refusal_of(picker.why_refused(meaning))
        return (
            picker.why_refused(meaning) if meaning.refusal else picker.typed_action(text, meaning)
        )

    def words(self) -> list[str]:
        view, known = self.stage.view, (*self.page().actions, *self.commands())
        verbs = self._input.verbs(self._at.words, view) if view else ()
        words = [self.t.word(f"console.word.{action.word}") for action in known if action.word]
        return [*self._picker.spellings(), *verbs, *words]

    def _tell_hand(self) -> None:
        cards = self._at.words.cards(self._hand.cards()) or self.t("cards.none")
        self.sitting.feed.add(Text(self.t("table.your_hand", cards=cards)))

    def _tell_table(self) -> None:
        onlookers = tell_onlookers(self.t, self.stage.company.onlookers)
        for line in filter(None, [*table_lines(self._scene(offered=False)), onlookers]):
            self.sitting.feed.add(Text(line))

    def _sort(self) -> None:
        self.sitting.by_rank = not self.sitting.by_rank
        self.show(self.stage)

    # Keys

    def back(self) -> None:
        self._picker.undo()

    def press(self, key: str) -> None:
        page, hand, picker = self.page(), self._hand, self._picker
        focused = self.focused(page)
        if key in ("left", "right"):
            self._sideways(page, focused, -1 if key == "left" else 1)
        elif key in ("home", "end") and hand.order:
            hand.pointer = hand.order[0 if key == "home" else -1]
            picker.focus_hand()
        elif key in ("up", "down") and page.columns:
            cards = Action("", place=Spot.DEFAULT)  # The hand is one more stop among the buttons.
            self.move_focus([cards, *page.actions], focused or cards, -1 if key == "up" else 1)
        elif key == " " and picker.raises_cards and not hand.choices:
            picker.use_pointed()
        elif key == "enter" and focused is None:
            if self._asks_for_card and not self.cursor.too_soon():
                picker.use_pointed()
            elif turn := picker.out_of_turn():
                self.shell.refuse(turn)
        elif key not in ("+", "-") or not self._at.moves or not self.cursor.too_soon():
            super().press(key)

    def _sideways(self, page: Page, focused: Action | None, by: int) -> None:
        moves = self._at.moves
        needs_no_card = moves and not any(move.shown() for move in moves)
        idle = not moves and not page.columns
        if focused and (self._hand.choices or needs_no_card or idle):
            self.move_focus(page.actions, focused, by)
        else:
            self._hand.step(by)
            self._picker.focus_hand()
