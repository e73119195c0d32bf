"""The table during a round."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from .._games.presenter import Control
from .._games.typed import word
from .chronicle import holding_up
from .moving import Moving
from .page import Action, HandCard, Page, Scene, Text
from .scene import public_scene, table_lines

_COLUMNS = 3
_IN_HAND = "in hand"  # The focus, while a player who raises cards moves along them.
_FUNCTION_KEYS = {"!": "f2", "*": "f3"}


class Playing(Moving):
    def page(self) -> Page:
        table, t = self.table, self.t
        buttons, offered = self._buttons()
        scene = self._scene(offered)
        corner = [t("table.round", n=max(1, table.rounds + 1)), scene.board.corner]
        if table.seat is None:
            corner.append(t("table.watching"))
        keys = f"{table.game.name}.keys" if self.hand.order else "console.keys.watching"
        if self.hand.choices:
            keys = "console.keys.buttons"
        elif not self.moves and (self.pause_buttons() or self.onlooker_buttons()):
            keys = self.buttons_keys
        page = Page(
            name=f"round {table.id.hex()} {table.rounds}",
            title=self.title,
            corner=" · ".join(filter(None, corner)),
            scene=scene,
            feed=self.sitting.chronicle.lines,
            buttons=buttons,
            columns=any(button and button.id == "control 0" for button in buttons),
            keys=t(keys),
            ticks=bool(table.silent),
        )
        return replace(page, status=self._status(page))

    @property
    def calling(self) -> str:
        return self.t("table.calling") if self.moves else ""

    def _buttons(self) -> tuple[Sequence[Action | None], bool]:
        """The buttons, and whether they are moves offered for some cards."""
        if self.hand.choices:
            return [
                *map(self.offer, self.hand.choices),
                Action(self.t("console.cancel"), self.back),
            ], True
        if not self.moves and (others := self.pause_buttons() or self.onlooker_buttons()):
            return others, False
        if not self.table.view or not self.hand.order:
            return (), False
        if self.presenter.selects and (reading := self.selection()) and reading.moves:
            return [*map(self.offer, reading.moves)], True
        columns: list[Action | None] = [None] * _COLUMNS
        for control in self.presenter.controls(self.table.view):
            columns[control.column] = self._control(control)
        hint = self.command("hint", self.ask_hint)
        return [*columns, hint if self.moves else replace(hint, run=None)], False

    def _control(self, control: Control) -> Action | None:
        """The first column always shows; the others appear when they can be used."""
        view, move = self.table.view, control.move
        assert view
        reading = self.presenter.judge(view, move)
        if reading.refusal and control.column:
            return None
        action = replace(self.offer(move), id=f"control {control.column}", keys=(control.key,))
        if reading.early:
            label = f"{action.label} ✓" if self.hand.early else action.label
            return replace(action, label=label, run=partial(self.act, reading))
        return replace(
            action,
            run=action.run if reading.moves else None,
            urgent=self.in_window and bool(reading.moves),
        )

    @property
    def _reaching(self) -> bool:
        """Whoever moves to another card means to raise it, not to discard the first."""
        hand = self.hand
        return self.focus == _IN_HAND and bool(self.moves) and hand.pointer not in hand.raised

    def focused(self, page: Page) -> Action | None:
        """None while Enter is for the pointed card."""
        chosen = next((a for a in page.actions if a.identity == self.focus), None)
        if chosen or page.columns or not page.actions or self._reaching:
            return chosen
        return page.actions[0]

    def _status(self, page: Page) -> str:
        t, focused = self.t, self.focused(page)
        if focused:
            return focused.about
        if call := next((a for a in page.actions if a.urgent), None):
            return t("table.press", key=call.keys[0], what=call.label)
        if not self.moves or self.in_window or self.hand.pointer is None:
            return ""
        reading = self.selection()
        if reading is None:
            return t(f"{self.presenter.area}.raise")
        if reading.refusal:
            return self.why(reading)
        card = self.voice.the(self.hand.faces[self.hand.pointer])
        if self._reaching:
            return t("table.raise_too", card=card)
        if len(reading.moves) == 1:
            return self.offer(reading.moves[0]).about
        return t("console.enter", what=t(f"{self.presenter.area}.then_choose", card=card))

    def _scene(self, offered: bool) -> Scene:
        table, voice, hand, presenter = self.table, self.voice, self.hand, self.presenter
        scene = public_scene(
            table.charter, voice, table.state, table.history, table.silent, table.quitters
        )
        onlooker = table.seat is None or bool(self.onlooker_buttons())
        scene = replace(scene, banner=self._banner(scene), onlooker=onlooker and not hand.order)
        if table.view is None:
            return scene
        playable = {card for move in hand.choices or self.moves for card in move.shown()}
        raises = presenter.selects and not hand.choices
        paused = not self.moves and holding_up(table)
        address = self.own_address() if paused else ""
        pointing = not (hand.choices or paused or self.in_window or "control" in self.focus)
        cards = [
            HandCard(
                card=hand.faces[slot],
                raised=slot in hand.raised if raises else hand.faces[slot] in playable,
                fresh=slot in hand.fresh,
                faded=not raises and bool(playable) and hand.faces[slot] not in playable,
                pointed=pointing and slot == hand.pointer,
                click=partial(self.click_card, slot),
            )
            for slot in hand.order
        ]
        reading = self.selection() if offered else None
        targets = map(presenter.target, hand.choices or (reading.moves if reading else ()))
        return replace(
            scene,
            my_turn=bool(self.moves),
            hand=cards,
            tally=address or (presenter.tally(voice, table.view.hand) if cards else ""),
            marked=frozenset(target for target in targets if target is not None),
            moves=() if self.shell.front.full_screen else self._spellings(),
            pile_clicks={
                control.pile: partial(self._click_pile, control)
                for control in presenter.controls(table.view)
                if control.pile
            },
        )

    def _click_pile(self, control: Control) -> None:
        if not self.too_soon():
            self.attempt(control.move)

    def _banner(self, scene: Scene) -> str:
        table, t = self.table, self.t
        if table.view and self.moves:
            question = self.presenter.question(self.voice, table.view, self.hand.choices)
            return t("table.your_turn", question=question)
        if holding_up(table):
            return t("table.pause.banner")
        if table.catching_up:
            return t("table.catching_up")
        if table.step_kind == "open":
            return t("table.checking")
        if table.step_kind == "shuffle" or not any(table.state.hands):
            return t("table.shuffling")
        if scene.board.turn == table.seat:
            return ""
        return t("table.their_turn", name=self.voice.names[scene.board.turn])

    def _spellings(self) -> list[str]:
        view = self.table.view
        if view is None or self._answered_at == self.table.step:
            return []
        if choices := self.hand.choices:
            return [f"{n} ({self.offer(move).typed})" for n, move in enumerate(choices, 1)]
        return [self.presenter.spelling(self.voice, view, move) for move in view.moves]

    # Keys

    def commands(self) -> Sequence[Action]:
        view = self.table.view
        controls = [
            Action(
                c.key, partial(self.attempt, c.move), keys=(c.key, _FUNCTION_KEYS.get(c.key, ""))
            )
            for c in (self.presenter.controls(view) if view else ())
        ]
        return [
            *super().commands(),
            *controls,
            *self.pause_buttons(),
            self.command("hint", self.ask_hint),
            self.command("hand", self._tell_hand),
            self.command("table", self._tell_table),
            self.command("sort", self._sort, "tab"),
        ]

    def words(self) -> list[str]:
        verbs = [word(self.t, f"{self.presenter.area}.word.{v}") for v in self.presenter.verbs]
        known = (*self.page().actions, *self.commands())
        words = [word(self.t, f"console.word.{action.word}") for action in known if action.word]
        return [*self._spellings(), *verbs, *words]

    def _tell_hand(self) -> None:
        cards = self.voice.cards(self.hand.cards()) or self.t("cards.none")
        self.sitting.chronicle.add(Text(self.t("table.your_hand", cards=cards)))

    def _tell_table(self) -> None:
        for line in filter(None, table_lines(self._scene(False))):
            self.sitting.chronicle.add(Text(line))

    def _sort(self) -> None:
        self.sitting.by_rank = not self.sitting.by_rank
        self.show(self.table)

    def press(self, key: str) -> None:
        page, hand = self.page(), self.hand
        focused = self.focused(page)
        if key in ("left", "right"):
            self._sideways(page, focused, -1 if key == "left" else 1)
        elif key in ("home", "end") and hand.order:
            hand.pointer = hand.order[0 if key == "home" else -1]
            self._focus_hand()
        elif key in ("up", "down") and page.columns:
            # The hand is one more stop among the buttons.
            cards = Action("")
            self.move_focus([cards, *page.actions], focused or cards, -1 if key == "up" else 1)
        elif key == " " and self.presenter.selects and not hand.choices:
            self.use_pointed()
        elif key == "enter" and focused is None:
            if self.moves and not self.in_window and not self.too_soon():
                self.use_pointed()
            elif turn := self.out_of_turn():
                self.shell.refuse(turn)
        elif key not in ("+", "-") or not self.moves or not self.too_soon():
            super().press(key)

    def _sideways(self, page: Page, focused: Action | None, by: int) -> None:
        needs_no_card = self.moves and not any(move.shown() for move in self.moves)
        aside = not self.moves and not page.columns
        if focused and (self.hand.choices or needs_no_card or aside):
            self.move_focus(page.actions, focused, by)
        else:
            self.hand.step(by)
            self._focus_hand()

    def _focus_hand(self) -> None:
        self.focus = _IN_HAND if self.presenter.selects and not self.hand.choices else ""
