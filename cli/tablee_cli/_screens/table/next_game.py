"""The table's next game, as the last score sheet offers it."""

from functools import partial

from msgspec.structs import replace

from tablee_node.commands import AddCharacter, SetReady
from tablee_node.snapshots import Lobby

from ..._ui.focus import Spot
from ..._ui.page import Action, Text
from ..._ui.screen import command
from ..._wording.rules import variants
from ...games._plugin import plugin_of
from ..lobby.outlook import is_ready, outlook, seats_lacking
from ..sitting import Sitting
from .own_seat import wish_button
from .viewpoint import Viewpoint


class NextGame:
    """What "again" means now, who is ready for it, and the buttons that lead there."""

    def __init__(self, sitting: Sitting, at: Viewpoint, lobby: Lobby) -> None:
        self._sitting, self._at, self._lobby, self._t = sitting, at, lobby, sitting.shell.t
        self._title = plugin_of(lobby.game).title(self._t)

    @property
    def is_the_same(self) -> bool:
        lobby, table = self._lobby, self._at.table
        before = [(player.name, player.runner is None) for player in self._at.players]
        now = [(seat.name, seat.character is None) for seat in lobby.seats]
        return (lobby.game.name, lobby.rules, now) == (table.game.name, table.charter.rules, before)

    @property
    def awaits_player(self) -> bool:
        lobby = self._lobby
        others_are_ready = any(seat.ready and not seat.character for seat in lobby.seats)
        return lobby.me is not None and not is_ready(lobby) and others_are_ready

    def terms(self) -> str:
        """The game, its people and its variants; nothing if they are those of the last."""
        t, lobby = self._t, self._lobby
        if self.is_the_same:
            return ""
        names = t.join([seat.name for seat in lobby.seats])
        told = t("table.again.terms", game=self._title, names=names)
        if changed := variants(t, lobby.game, lobby.rules):
            return f"{told} {t('table.again.variants', variants=' · '.join(changed))}"
        return f"{told} {t('table.again.usual_rules')}"

    def lines(self) -> list[Text]:
        lobby, lines = self._lobby, [Text(self.terms(), "accent")]
        is_begun = is_ready(lobby) or self.awaits_player or lobby.me is None
        if is_begun and not self._sitting.solo:
            lines.append(Text(outlook(self._t, lobby, self._sitting.wish)))
        return [line for line in lines if line.text]

    def buttons(self) -> list[Action]:
        t, sitting, lobby = self._t, self._sitting, self._lobby
        if not sitting.can_sit:
            return []
        kind = "change" if lobby.hosting else "look"
        about = t(f"table.again.{kind}_about", name=lobby.seats[lobby.host].name)
        opening = Action(
            t(f"table.again.{kind}"), partial(sitting.turn_to, "lobby"), "lobby", about
        )
        if lobby.me is None:
            return [replace(wish_button(sitting), about=""), opening]
        return [self._again(), opening]

    def _again(self) -> Action:
        """It stays once pressed, so that a second Enter takes nothing back."""
        t, lobby = self._t, self._lobby
        again = command(t, "rematch", self._agree)
        label = again.label if self.is_the_same else t("table.again.play", game=self._title)
        about = t("table.again.same" if self.is_the_same else "table.again.changed")
        if is_ready(lobby):
            label, about = f"{label} ✓", t("table.again.ready")
        elif lobby.hosting and (lacking := seats_lacking(lobby)):
            about = t("table.again.stand_in", n=lacking)
        return replace(again, label=label, about=about, place=Spot.MAIN_BUTTON)

    def _agree(self) -> None:
        """A host with too few players left gets characters."""
        if self._lobby.hosting:
            for _ in range(seats_lacking(self._lobby)):
                self._sitting.send(AddCharacter(self._at.spare_character()))
        self._sitting.starting = True
        self._sitting.send(SetReady(True, self._lobby.id))
