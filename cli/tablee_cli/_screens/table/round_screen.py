"""The table during a round."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace

from tablee_node.names import fold
from tablee_node.snapshots import Table

from ..._errors import InputError
from ..._ui import typed_line
from ..._ui.focus import Cursor, Spot
from ..._ui.page import Action, Page, Text
from ..._ui.screen import NotUnderstood, command
from ...games._typed import parse
from ..chat import slow_people
from ..leaving import ask_to_leave, leave_button
from ..node_screen import NodeScreen
from ..sitting import Sitting
from .move_buttons import MoveButtons, unprompted
from .move_picker import MovePicker
from .overlay import Overlay
from .own_scene import OwnScene, is_called
from .pause_panel import PausePanel
from .round_page import round_page
from .scene import table_lines
from .seats_screen import seats_button, tell_onlookers, waiting_note
from .viewpoint import Viewpoint

_SHIFTS = {"<": -1, ">": 1, "s-left": -1, "s-right": 1}
_IDLE_NOTICE = 6.0  # In seconds. Someone who is asked nothing has no next move to clear a refusal.


class RoundScreen(NodeScreen[Table]):
    """The players, the piles and the hand, with the buttons of a move or of a pause."""

    def __init__(
        self,
        sitting: Sitting,
        table: Table,
        overlay: Overlay | None = None,
        make_picker: Callable[[Sitting, Cursor, Viewpoint], MovePicker] = MovePicker,
    ) -> None:
        super().__init__(sitting, table)
        self._overlay = overlay or Overlay()
        self._at = Viewpoint.of(self.shell, table)
        self._picker = make_picker(sitting, self.cursor, self._at)
        self._hand = self._picker.hand

    def show(self, stage: Table) -> None:
        self.stage = self._overlay.take(stage, self.cursor)
        at = Viewpoint.of(self.shell, self.stage)
        self._picker.follow(at)
        self._at = at if self._prompts else unprompted(at)

    @property
    def _prompts(self) -> bool:
        return self.shell.session.settings.catch_prompt

    @property
    def _buttons(self) -> MoveButtons:
        return MoveButtons(self._picker, self._at, prompts=self._prompts)

    @property
    def _scene(self) -> OwnScene:
        return OwnScene(self.sitting, self._at, self._picker, self.cursor)

    @property
    def _pause(self) -> PausePanel:
        return PausePanel(self.sitting, self._at)

    @property
    def busy(self) -> bool:
        idle = not (self._at.moves or self._at.stand_in or self._pause.onlooker_button())
        return self._overlay.busy(usual=self.sitting.solo and (self._picker.has_answered or idle))

    @property
    def calling(self) -> str:
        return self.t("table.calling") if is_called(self._at) else ""

    @property
    def notice_lasts(self) -> float | None:
        return None if self._at.moves else _IDLE_NOTICE

    def describe(self) -> Page:
        table = self.stage
        idle = self._idle_buttons()
        offered = [] if idle else self._buttons.for_selection()
        buttons = offered or idle or self._buttons.cardless()
        scene = self._scene.scene(offered=bool(offered))
        is_first = self._picker.is_first_turn
        page = replace(
            round_page(self.sitting, self._at, scene, self._who_looks_on()),
            buttons=buttons,
            columns=bool(self._hand.order) and not (offered or idle),
            keys=self._keys(idle=bool(idle)),
            coach=self._at.plugin.aim(self.t, table.charter.rules) if is_first else "",
        )
        page = replace(page, status=self._status(page))
        return self._overlay.page(page, table, self.cursor.focus)

    def _who_looks_on(self) -> str:
        table, t = self.stage, self._at.t
        if not table.local_seats:
            is_waiting = table.wish == "seat" and self.sitting.can_sit
            return t("table.waiting" if is_waiting else "table.watching")
        if waiting := waiting_note(self._at):
            return waiting
        watching = len(table.company.onlookers)
        return t("seats.corner.watching", n=watching) if watching else ""

    def _keys(self, *, idle: bool) -> str:
        t, hand = self._at.t, self._hand
        if hand.choices or (self._at.moves and not hand.order):
            return t("console.keys.buttons")
        if idle:
            return t("console.keys.sheet" if self.stage.local_seats else "console.keys.onlooking")
        if not hand.order:
            return t("console.keys.out" if self.stage.local_seats else "console.keys.watching")
        if not self._at.moves:
            return t("console.keys.nudging" if slow_people(self.stage) else "console.keys.waiting")
        return t.get("game.tablee.keys") or t(
            f"game.tablee.keys_{'raising' if self._picker.raises_cards else 'pointing'}"
        )

    def _idle_buttons(self) -> Sequence[Action]:
        """For a player who has no move because the table is paused, or they are not playing."""
        if self._at.moves:
            return []
        sitting, paused = self.sitting, self._pause.buttons()
        if take_back := self._pause.own.take_back():
            return [take_back, *(paused[1:] or [leave_button(sitting)])]
        if paused:
            return paused
        if onlooker := self._pause.onlooker_button():
            return [onlooker, leave_button(sitting)]
        if self.stage.seat is None and sitting.can_sit:
            return [
                seats_button(sitting, self._at),
                *self._pause.own.actions(),
                leave_button(sitting),
            ]
        return []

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
        if focused := self.focused(page):
            return focused.about
        if call := next((a for a in page.actions if a.urgent and a.keys), None):
            return self.t("table.press", key=call.keys[0], what=call.label)
        return self._buttons.about_cards(reaching=self._reaching)

    # Typing

    def commands(self) -> Sequence[Action]:
        t = self.t
        usual = [
            *super().commands(),
            *self._buttons.keys(),
            *self._pause.buttons(),
            command(t, "hint", self._picker.ask_hint),
            command(t, "hand", lambda: self.sitting.feed.add(self._hand_line())),
            command(t, "table", self._tell_table),
            command(t, "sort", self._sort, "tab"),
            *self._move_command(),
        ]
        return self._overlay.commands(usual)

    def _move_command(self) -> list[Action]:
        """It gives way to a game that has a move of that name."""
        if self.t.synonyms("console.word.move").intersection(self._verbs()):
            return []
        explain = partial(self.shell.refuse, self.t("table.move_how"))
        return [replace(command(self.t, "move", explain, "<", ">"), enter=self._move_card)]

    def _verbs(self) -> Sequence[str]:
        view = self.stage.view
        return self._at.plugin.move_input.verbs(self._at.words, view) if view else ()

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
            return NotUnderstood(picker.why_refused(meaning))
        return (
            picker.why_refused(meaning) if meaning.refusal else picker.typed_action(text, meaning)
        )

    def words(self) -> list[str]:
        known = (*self.page().actions, *self.commands())
        words = [self.t.word(f"console.word.{action.word}") for action in known if action.word]
        return [*self._picker.spellings(), *self._verbs(), *words]

    def _hand_line(self) -> Text:
        cards = self._at.words.cards(self._hand.cards()) or self.t("cards.none")
        return Text(self.t("table.your_hand", cards=cards))

    def _tell_table(self) -> None:
        onlookers = tell_onlookers(self.t, self.stage.company.onlookers)
        for line in filter(None, [*table_lines(self._scene.scene()), onlookers]):
            self.sitting.feed.add(Text(line))

    def _sort(self) -> None:
        self._hand.sort_otherwise()
        self._tell_order()

    def _move_card(self, text: str) -> None:
        """Read a card, then its place from the left."""
        hand, (typed, _, place) = self._hand, fold(text).rpartition(" ")
        phrase = parse(self.t.language, typed)
        if not (phrase and len(phrase.cards) == 1 and place.isdecimal()):
            raise InputError(self.t("table.move_how"))
        if not (held := [slot for slot in hand.order if phrase.cards[0].fits(hand.faces[slot])]):
            raise InputError(self.t("table.move_how"))
        hand.put(held[0], min(int(place), len(hand.order)) - 1)
        self._tell_order()

    def _tell_order(self) -> None:
        """A question about a move comes with the hand, so it need not be told twice."""
        if not self._at.moves:
            self.sitting.feed.echo(self._hand_line())

    def empty_line(self) -> Action | None:
        return super().empty_line() or self._overlay.way_out()

    # Keys

    def back(self) -> None:
        if (way_out := self._overlay.way_out()) and way_out.run:
            way_out.run()
        elif self.stage.local_seats:
            self._picker.undo()
        else:
            ask_to_leave(self.sitting)

    def press(self, key: str) -> None:
        page, hand, picker = self.page(), self._hand, self._picker
        focused = self.focused(page)
        if key in ("left", "right"):
            self._sideways(page, focused, -1 if key == "left" else 1)
        elif key in _SHIFTS:
            hand.shift(_SHIFTS[key])
            if not hand.choices:
                picker.focus_hand()
        elif key in ("home", "end") and hand.order:
            hand.pointer = hand.order[0 if key == "home" else -1]
            picker.focus_hand()
        elif key in ("up", "down") and page.columns:
            cards = Action("", place=Spot.DEFAULT)  # The hand is one more stop among the buttons.
            self.move_focus([cards, *page.actions], focused or cards, -1 if key == "up" else 1)
        elif key == " " and picker.raises_cards and not hand.choices:
            picker.use_pointed()
        elif key == "enter" and focused is None:
            if self._buttons.asks_for_card and not self.cursor.too_soon():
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
