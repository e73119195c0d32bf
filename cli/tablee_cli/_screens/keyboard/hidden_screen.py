"""The table while every hand is hidden: the keyboard is passed on, and calls are made."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from tablee_node.commands import Play, SetWish, StepAway, TakeKeyboard
from tablee_node.snapshots import Keyboard, LocalPerson, Table
from tablee_protocol import Choose, Move, State, View

from ..._ui.focus import OnMove, OnRow, Spot
from ..._ui.page import Action, Page, Scene, SeatRow, Text
from ..._ui.screen import command
from ..leaving import leave_button
from ..node_screen import NodeScreen
from ..sitting import Sitting
from ..table.banner import cut_off_banner, waiting_banner
from ..table.cut_off import may_be_cut_off
from ..table.move_buttons import FUNCTION_KEYS
from ..table.offers import is_awaited, short_name
from ..table.pause_panel import PausePanel
from ..table.round_page import round_page
from ..table.scene import round_scene, table_lines
from ..table.seats_screen import waiting_note
from ..table.viewpoint import Viewpoint
from .holder import people_in_play


class HiddenHands(NodeScreen[Table]):
    """What everyone at a shared keyboard may look at.

    Enter shows a hand only when its owner has been asked for by name, and never at once: a key that
    the last person pressed twice must not do it.
    """

    def __init__(self, sitting: Sitting, table: Table) -> None:
        super().__init__(sitting, table)
        self._at = Viewpoint.of(self.shell, table)
        self._asked: object = None
        self._has_answered = False
        self._has_waited = False

    def show(self, stage: Table) -> None:
        self.stage, self._at = stage, Viewpoint.of(self.shell, stage)
        keyboard = self._keyboard
        asked = (keyboard.wanted, keyboard.calls, stage.progress.step if keyboard.wanted else None)
        if asked != self._asked:
            self._asked, self._has_answered, self.cursor.focus = asked, False, Spot.DEFAULT
            self.shell.notice = None
            self.cursor.settle()
            if keyboard.wanted and self._has_waited:
                self.sitting.ring()
        self._has_waited = not {*keyboard.seats} & {*self._at.board.to_play}

    @property
    def _keyboard(self) -> Keyboard:
        assert self.stage.keyboard
        return self.stage.keyboard

    @property
    def _pause(self) -> PausePanel:
        return PausePanel(self.sitting, self._at)

    @property
    def busy(self) -> bool:
        keyboard = self._keyboard
        idle = keyboard.wanted or keyboard.calls or self._pause.onlooker_button() or self._returns()
        return self._has_answered or (self.sitting.solo and not idle)

    @property
    def calling(self) -> str:
        wanted = self._keyboard.wanted
        return self.t("keyboard.calling", name=wanted.name) if wanted else ""

    def describe(self) -> Page:
        table, t, wanted = self.stage, self.t, self._keyboard.wanted
        scene, calls = round_scene(self._at), self._calls(self._prompted())
        buttons = calls or self._buttons()
        spellings = [call.typed for call in calls]
        if wanted and not calls:
            spellings = [t.word("console.word.show")]
        scene = replace(
            scene,
            seats=self._from_nearest(scene),
            banner=self._banner(),
            my_turn=bool(wanted or calls),
            onlooker=True,
            note=t("seats.note.answer") if is_awaited(table) else self._pause.own_address(),
            spellings=spellings.copy,
        )
        return replace(
            round_page(self.sitting, self._at, scene, waiting_note(self._at)),
            buttons=buttons,
            status=self._urging() if self.cursor.focus is Spot.DEFAULT else "",
            keys=t("keyboard.keys.passing" if wanted else "keyboard.keys.hidden"),
        )

    def _from_nearest(self, scene: Scene) -> list[SeatRow]:
        """The seats, starting with whoever is asked for, or else last played at this keyboard."""
        keyboard = self._keyboard
        here = [p.seat for p in keyboard.people if p.seat is not None]
        played = [s.seat for s in scene.gestures if s.seat in here and not s.is_suffered]
        seat = keyboard.wanted.seat if keyboard.wanted else next(iter(played[::-1] + here), 0)
        return [*scene.seats[seat:], *scene.seats[:seat]] if seat else [*scene.seats]

    def _banner(self) -> str:
        table, at, t, keyboard = self.stage, self._at, self.t, self._keyboard
        if may_be_cut_off(table):
            return cut_off_banner(at)
        if views := self._prompted():
            return f"{at.words.names[views[0].seat]} · {at.presenter.question(at.words, views[0])}"
        if keyboard.wanted:
            return t("keyboard.pass", name=keyboard.wanted.name)
        return waiting_banner(at, catching_up=keyboard.catching_up)

    # Taking the keyboard

    def _show_button(self, wanted: LocalPerson) -> Action:
        label = self.t("keyboard.show", name=short_name(wanted.name))
        about = self.t("keyboard.show_about", name=wanted.name)
        return Action(label, partial(self._take, wanted), "show", about, place=OnRow("show"))

    def _buttons(self) -> list[Action]:
        wanted, pause = self._keyboard.wanted, self._pause
        if wanted:
            return [self._show_button(wanted), *self._returns()]
        if paused := pause.buttons():
            return paused
        if onlooker := pause.onlooker_button():
            return [onlooker, leave_button(self.sitting)]
        return [*self._returns(), *self._looks()]

    def _looks(self) -> list[Action]:
        """Anyone may look at their hand out of turn."""
        t, is_dealt = self.t, any(self.stage.shown.state.hands)
        return [
            Action(
                t("keyboard.look", name=short_name(person.name)),
                partial(self._look, person),
                about=t("keyboard.show_about", name=person.name),
                place=OnRow(person.key),
            )
            for person in people_in_play(self.stage)
            if is_dealt and not person.stand_in
        ]

    def _returns(self) -> list[Action]:
        """For those who stepped away, or said that they were leaving."""
        t, send, actions = self.t, self.sitting.send, []
        for person in self._keyboard.people:
            label = t("keyboard.is_back", name=short_name(person.name))
            if person.stand_in:
                actions.append(
                    Action(label, partial(send, StepAway(None, person.key)), "take_back")
                )
            elif person.wish != "seat":
                label = t("keyboard.wants_seat", name=short_name(person.name))
                actions.append(Action(label, partial(send, SetWish("seat", person.key))))
        return actions

    def _take(self, person: LocalPerson) -> None:
        self._has_answered = True
        self._look(person)

    def _look(self, person: LocalPerson) -> None:
        self.sitting.send(TakeKeyboard(person.key))

    # A window for calls

    def _views(self) -> list[View[State]]:
        """For each seat that can call, a view with no hand, in which its game words the calls.

        Whoever has just played comes first: their call is the one that cannot wait.
        """
        shown, calls, need = self.stage.shown, self._keyboard.calls, self.stage.shown.state.need
        to_play = self._at.board.to_play
        silence = [need.silence] if isinstance(need, Choose) and need.silence is not None else []
        return [
            View(
                seat,
                shown.state,
                (),
                (*(call.move for call in calls if call.seat == seat), *silence),
                shown.history,
                shown.faces,
            )
            for seat in sorted({c.seat for c in calls}, key=lambda s: (s not in to_play, s))
        ]

    def _prompted(self) -> list[View[State]]:
        """Those that the screen speaks of. A setting leaves catches to whoever notices."""
        controls, views = self._at.plugin.move_input.controls, self._views()
        if self.shell.session.settings.catch_prompt:
            return views
        return [v for v in views if not any(c.catches and c.move in v.moves for c in controls(v))]

    def _urging(self) -> str:
        """Who should press which key."""
        for view in self._prompted():
            for call in (self._call(view, move, named=False) for move in view.moves):
                if call.keys:
                    name = self._at.words.names[view.seat]
                    return self.t("keyboard.press", name=name, key=call.keys[0], what=call.label)
        return ""

    def _calls(self, views: Sequence[View[State]]) -> list[Action]:
        """Each names the person to whom it is credited. The last one lets the window go by."""
        calls = [(view, move) for view in views for move in view.moves]
        silence = getattr(self.stage.shown.state.need, "silence", None)
        buttons = [self._call(view, move, named=True) for view, move in calls if move != silence]
        if views and silence is not None:
            buttons.append(self._call(views[0], silence, named=False))
        return buttons

    def _call(self, view: View[State], move: Move, *, named: bool) -> Action:
        at, move_input = self._at, self._at.plugin.move_input
        label, name = at.presenter.label(at.words, view, move), at.words.names[view.seat]
        keys = [control.key for control in move_input.controls(view) if control.move == move]
        return Action(
            self.t("keyboard.call", call=label, name=short_name(name)) if named else label,
            partial(self._play, move),
            about=self.t("console.enter", what=at.presenter.describe(at.words, view, move)),
            keys=(*keys, *(FUNCTION_KEYS[key] for key in keys if key in FUNCTION_KEYS)),
            typed=move_input.spelling(at.words, view, move),
            place=OnMove(move),
            urgent=named,
        )

    def _play(self, move: Move) -> None:
        if not self._has_answered:
            self._has_answered = True
            self.sitting.send(Play(move, self.stage.progress.step))

    # Keys and typing

    def focused(self, page: Page) -> Action | None:
        """Unless someone is asked for or the table is paused, Enter alone does nothing."""
        chosen = next((a for a in page.actions if a.focus == self.cursor.focus), None)
        waits = self._keyboard.calls or not (self._keyboard.wanted or self._pause.buttons())
        return chosen if waits else super().focused(page)

    def press(self, key: str) -> None:
        page = self.page()
        if key in ("left", "right") and self.focused(page) is None:
            self.move_focus(page.actions, None, -1 if key == "left" else 1)
        else:
            super().press(key)

    def back(self) -> None:
        self.cursor.focus = Spot.DEFAULT

    def empty_line(self) -> Action | None:
        wanted = self._keyboard.wanted
        return replace(self._show_button(wanted), deliberate=True) if wanted else None

    def commands(self) -> Sequence[Action]:
        """A person's name shows their hand."""
        t, people = self.t, () if self._keyboard.calls else people_in_play(self.stage)
        hidden = partial(self.shell.refuse, t("keyboard.hidden"))
        return [
            *super().commands(),
            *self._calls(self._views()),
            *self._pause.buttons(),
            command(t, "table", self._tell_table),
            *(command(t, word, hidden) for word in ("hand", "hint")),
            *(Action(person.name, partial(self._look, person)) for person in people),
        ]

    def interpret(self, text: str) -> Action | str | None:
        at, calls = self._at, self._calls(self._views())
        for view in self._views():
            meaning = at.plugin.move_input.read(at.words, view, text)
            if meaning and len(meaning.moves) == 1:
                return next(call for call in calls if call.place == OnMove(meaning.moves[0]))
        # A number is a card's rank here, and must not choose a button that shows a hand.
        return self.t("keyboard.hidden") if text.strip().isdigit() else super().interpret(text)

    def _tell_table(self) -> None:
        scene = round_scene(self._at)
        for line in filter(None, table_lines(replace(scene, banner=self._banner()))):
            self.sitting.feed.add(Text(line))
