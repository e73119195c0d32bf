"""The player's side of the scene: their hand, the banner over it, and the note beside it."""

from functools import partial

from msgspec.structs import replace

from ..._ui.focus import Cursor, OnControl, OnMove
from ..._ui.page import HandCard, Scene
from ...games._move_input import Control
from ..sitting import Sitting
from .banner import cut_off_banner, waiting_banner
from .cut_off import may_be_cut_off
from .move_picker import MovePicker
from .offers import is_awaited
from .pause_panel import PausePanel
from .scene import round_scene
from .viewpoint import Viewpoint


def is_called(at: Viewpoint) -> bool:
    """Whether to say that it is this player's turn: a move that nobody would hear is no news."""
    return bool(at.moves) and not may_be_cut_off(at.table)


class OwnScene:
    """The maker of the scene that one player sees, from the one that everyone does."""

    def __init__(self, sitting: Sitting, at: Viewpoint, picker: MovePicker, cursor: Cursor) -> None:
        self._sitting, self._at, self._picker, self._cursor = sitting, at, picker, cursor
        self._table, self._hand, self._input = at.table, picker.hand, at.plugin.move_input
        self._pause = PausePanel(sitting, at)

    def scene(self, *, offered: bool = False) -> Scene:
        """``offered`` says that the buttons are the moves of the raised cards."""
        table, at, hand, picker = self._table, self._at, self._hand, self._picker
        scene = round_scene(at)
        onlooker = table.seat is None or self._pause.onlooker_button() is not None
        scene = replace(scene, banner=self._banner(), onlooker=onlooker and not hand.order)
        if table.view is None:
            return scene
        paused = not at.moves and bool(table.company.holding_up)
        note = at.plugin.extras.hand_note(at.words, table.view.hand) if hand.order else ""
        meaning = picker.selection() if offered else None
        touched = map(self._input.spread_of, hand.choices or (meaning.moves if meaning else ()))
        return replace(
            scene,
            my_turn=is_called(at),
            hand=self._cards(paused=paused),
            note=(self._pause.own_address() if paused else self._reminder()) or note,
            marked=frozenset(spread for spread in touched if spread is not None),
            spellings=picker.spellings if at.moves else tuple,
            pile_clicks={
                control.pile: partial(self._click_pile, control)
                for control in self._input.controls(table.view)
                if control.pile
            },
        )

    def _reminder(self) -> str:
        """What is pending about the seats. It takes no key, since the player may be choosing."""
        table, t = self._table, self._at.t
        if is_awaited(table):
            return t("seats.note.answer")
        if table.wish == "go":
            return t("seats.note.going")
        offer = table.seats.offer
        return t("seats.note.offer") if offer and not offer.refused else ""

    def _cards(self, *, paused: bool) -> list[HandCard]:
        hand, picker, focus = self._hand, self._picker, self._cursor.focus
        playable = {card for move in hand.choices or self._at.moves for card in move.shown()}
        raises = picker.raises_cards and not hand.choices
        on_button = isinstance(focus, OnControl) or (
            isinstance(focus, OnMove) and not focus.move.shown()
        )
        calling = picker.in_window and not playable
        pointing = not (hand.choices or paused or calling or on_button)
        view = self._table.view
        may_draw = view and any(c.pile and c.move in view.moves for c in self._input.controls(view))
        fades = not raises and bool(playable or may_draw)
        return [
            HandCard(
                card=hand.faces[slot],
                raised=slot in hand.raised if raises else hand.faces[slot] in playable,
                fresh=slot in hand.fresh,
                faded=fades and hand.faces[slot] not in playable,
                pointed=pointing and slot == hand.pointer,
                click=partial(picker.click_card, slot),
            )
            for slot in hand.order
        ]

    def _click_pile(self, control: Control) -> None:
        if not self._cursor.too_soon():
            self._picker.attempt(control.move)

    def _banner(self) -> str:
        table, at, t = self._table, self._at, self._at.t
        if may_be_cut_off(table):
            return cut_off_banner(at)
        if table.view and at.moves:
            if choices := self._hand.choices:
                return t("table.your_turn", question=self._input.choice_question(at.words, choices))
            return t("table.your_turn", question=at.presenter.question(at.words, table.view))
        return waiting_banner(at, catching_up=bool(table.own and table.own.catching_up))
