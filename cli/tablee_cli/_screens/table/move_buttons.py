"""The buttons under the hand, and the line that says what Enter will do with it."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from ..._ui.focus import OnControl
from ..._ui.page import Action
from ..._ui.screen import command
from ...games._move_input import Control
from .move_picker import MovePicker
from .viewpoint import Viewpoint

_COLUMNS = 3
FUNCTION_KEYS = {"!": "f2", "*": "f3"}


def unprompted(at: Viewpoint) -> Viewpoint:
    """The table as if the player were asked nothing, when all that they can do is catch someone."""
    table = at.table
    if not (table.own and at.moves):
        return at
    view = table.own.view
    if not any(c.catches and c.move in view.moves for c in at.plugin.move_input.controls(view)):
        return at
    own = replace(table.own, view=replace(view, moves=()))
    return replace(at, table=replace(table, own=own))


class MoveButtons:
    """The moves that a picker offers, as buttons. Without ``prompts``, none points out a slip."""

    def __init__(self, picker: MovePicker, at: Viewpoint, *, prompts: bool) -> None:
        self._picker, self._at, self._prompts = picker, at, prompts
        self._hand, self._input, self._view = picker.hand, at.plugin.move_input, at.table.view

    def for_selection(self) -> Sequence[Action]:
        """The moves that some cards or words could mean."""
        picker = self._picker
        if choices := self._hand.choices:
            return [*map(picker.offer, choices), Action(self._at.t("console.cancel"), picker.undo)]
        meaning = picker.selection() if picker.raises_cards else None
        return [*map(picker.offer, meaning.moves)] if meaning else []

    def cardless(self) -> Sequence[Action | None]:
        """The moves that need no card, and the hint."""
        view, at, picker = self._view, self._at, self._picker
        if not view or not (self._hand.order or at.moves):
            return ()
        buttons: list[Action | None] = []
        if controls := self._input.controls(view):
            by_column = {control.column: self._control(control) for control in controls}
            buttons += map(by_column.get, range(_COLUMNS))
        else:
            cardless = (picker.offer(move) for move in at.moves if not move.shown())
            buttons += (replace(button, urgent=picker.in_window) for button in cardless)
        if at.plugin.policy:
            hint = command(at.t, "hint", picker.ask_hint)
            buttons.append(hint if at.moves else replace(hint, run=None))
        return buttons

    def _control(self, control: Control) -> Action | None:
        """The first column always shows; the others appear when they can be used.

        So does a catch that is not prompted for, or its button would give the slip away.
        """
        view, picker = self._view, self._picker
        assert view
        meaning = self._input.judge(view, control.move)
        is_watchful = control.catches and not self._prompts
        if meaning.refusal and control.column and not is_watchful:
            return None
        action = picker.offer(control.move)
        action = replace(action, place=OnControl(control.column), keys=(control.key,))
        if is_watchful:
            return replace(action, run=partial(picker.attempt, control.move))
        if meaning.early:
            label = f"{action.label} ✓" if self._hand.early else action.label
            return replace(action, label=label, run=partial(picker.act, meaning))
        return replace(
            action,
            run=action.run if meaning.moves else None,
            urgent=picker.in_window and bool(meaning.moves),
        )

    def keys(self) -> list[Action]:
        """The controls' keys, which answer with the rule even while their buttons are hidden."""
        return [
            Action(
                control.key,
                partial(self._picker.attempt, control.move),
                keys=(control.key, FUNCTION_KEYS.get(control.key, "")),
            )
            for control in (self._input.controls(self._view) if self._view else ())
        ]

    @property
    def asks_for_card(self) -> bool:
        """Whether Enter on a card should act. In a window for calls, only if one takes a card."""
        moves = self._at.moves
        return any(move.shown() for move in moves) if self._picker.in_window else bool(moves)

    def about_cards(self, *, reaching: bool) -> str:
        """What Enter will do while no button has the focus."""
        t, picker, hand, words = self._at.t, self._picker, self._hand, self._at.words
        if not (self._view and self.asks_for_card) or hand.pointer is None:
            return ""
        meaning = picker.selection()
        if meaning is None:
            return self._input.how_to_raise(words, self._view)
        if meaning.refusal:
            return picker.why_refused(meaning)
        card = words.the(hand.faces[hand.pointer])
        if reaching:
            return t("table.raise_too", card=card)
        if len(meaning.moves) == 1:
            return picker.offer(meaning.moves[0]).about
        return t("console.enter", what=words.text("tablee.then_choose", card=card))
