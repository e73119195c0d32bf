"""The lobby: who plays, with which variants."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from tablee_node.commands import AddCharacter, Remove, SetPassword, SetReady, SetRules, Start
from tablee_node.intents import Options
from tablee_node.names import clean, fingerprint, fold
from tablee_node.snapshots import Lobby, LobbySeat
from tablee_protocol import Rules

from ..._ui.dialogs import Question, field
from ..._ui.focus import OnRow, Spot
from ..._ui.page import Action, Heading, Item, Only, Page, Text, only
from ..._ui.screen import command
from ..._wording.cast import portrait
from ...games._plugin import plugin_of
from ..leaving import ask_to_leave, leave_button
from ..node_screen import NodeScreen
from ..option_rows import add_character_row, remember, rule_rows
from ..sitting import Sitting


def is_cut_off(lobby: Lobby, options: Options) -> bool:
    """Whether this computer hosts with no network, other than by choosing loopback."""
    if not lobby.hosting:
        return False
    return not lobby.addresses or (lobby.addresses[0].is_local and not options.interface)


class LobbyScreen(NodeScreen[Lobby]):
    """The seats and the variants of a table that has not started. The host can change them."""

    def __init__(self, sitting: Sitting, lobby: Lobby) -> None:
        super().__init__(sitting, lobby)
        self._focus_main_button()

    def _focus_main_button(self) -> None:
        self.cursor.focus = Spot.MAIN_BUTTON
        self.cursor.settle()

    def show(self, stage: Lobby) -> None:
        before, self.stage = self.stage, stage
        if (stage.seats, stage.rules) != (before.seats, before.rules):
            self.shell.notice = None
            if stage.seats[stage.me].ready != before.seats[before.me].ready:
                self.cursor.focus = Spot.MAIN_BUTTON
        if all(action.focus != self.cursor.focus for action in self.page().actions):
            self._focus_main_button()  # Its row has gone, and the first one removes a player.

    def back(self) -> None:
        ask_to_leave(self.sitting)

    def describe(self) -> Page:
        lobby, t = self.stage, self.t
        body: list[Item | Only[Item]] = []
        if lobby.hosting:
            body += map(Text, self._invitation())
        body.append(Heading(t("lobby.players")))
        for seat in lobby.seats:
            body += self._seat(seat)
        body += self._seating()
        body.append(Heading(t("lobby.variants_host" if lobby.hosting else "lobby.variants")))
        body += rule_rows(
            self.shell, lobby.game, lobby.rules, self._change if lobby.hosting else None
        )
        buttons = [self._go(), leave_button(self.sitting)]
        if lobby.hosting:
            lock = self._password()
            label = t("plain.pair", key=lock.label, value=lock.detail)
            buttons.insert(1, replace(lock, label=label, detail="", place=OnRow("password")))
        return Page(
            name="lobby",
            title=clean(lobby.table),
            corner=plugin_of(lobby.game).title(t),
            body=body,
            feed=self.sitting.feed.lines,
            buttons=buttons,
            keys=t("console.keys.lobby" if lobby.hosting else "console.keys.guest"),
            summary=self._outlook(),
        )

    def _invitation(self) -> list[str]:
        """How guests can come, with no address that they could not reach."""
        t, addresses = self.t, self.stage.addresses
        if is_cut_off(self.stage, self.shell.session.options):
            return [t("lobby.invite.offline" if addresses else "lobby.invite.unplugged")]
        best, *others = addresses
        kind = "local" if best.is_local else "unlisted" if self.stage.unlisted else "usual"
        lines = [t(f"lobby.invite.{kind}", address=best)]
        if others:
            lines.append(t("lobby.invite.others", addresses=t.join([*map(str, others)], "or")))
        return lines

    def _seating(self) -> list[Only[Action]]:
        """Line by line these rows always stand, so that no choice ever changes its number."""
        lobby, shell = self.stage, self.shell
        if not lobby.hosting or shell.session.unattended:
            return []
        add = add_character_row(shell, [seat.character or "" for seat in lobby.seats], self._add)
        printed = only("printed", add, self._removal())
        return printed if self._full else [*only("drawn", add), *printed]

    @property
    def _full(self) -> bool:
        return len(self.stage.seats) >= (self.stage.starts_at or self.stage.game.seats[-1])

    def _removal(self) -> Action:
        remove = command(self.t, "remove", partial(self._remove_named, ""))
        return replace(remove, enter=self._remove_named)

    def _password(self) -> Action:
        t = self.t
        state = t("lobby.password.set" if self.stage.locked else "lobby.password.none")
        name, about = t("lobby.password.name"), t("lobby.password.about")
        return field(self.shell, name, state, about, self._lock, word="password", secret=True)

    def _seat(self, seat: LobbySeat) -> Sequence[Action | Only[Action]]:
        """The host can choose a drawn row, to remove its player. A printed one takes no number."""
        lobby, t, name = self.stage, self.t, clean(seat.name)
        mine = seat == lobby.seats[lobby.me]
        state = "host" if seat == lobby.seats[0] else "ready" if seat.ready else "not_ready"
        detail = t("lobby.person", state=t(f"lobby.state.{state}"), key=fingerprint(seat.key))
        label = t("lobby.character", name=name) if seat.character else name
        row = Action(
            t("lobby.you", name=name) if mine else label,
            detail=portrait(t, seat.character) if seat.character else detail,
            place=OnRow(seat.key),
        )
        if mine or not lobby.hosting:
            return [row]
        about = t("lobby.remove" if seat.character else "lobby.turn_away", name=name)
        removing = replace(
            row, run=partial(self._remove, seat), about=t("console.enter", what=about)
        )
        return [Only("drawn", removing), Only("printed", row)]

    def _outlook(self) -> str:
        """What the table is waiting for."""
        lobby, t = self.stage, self.t
        sizes = (size for size in lobby.game.seats if size >= len(lobby.seats))
        missing = (lobby.starts_at or next(sizes, 0)) - len(lobby.seats)
        if not lobby.seats[lobby.me].ready:
            return t("lobby.outlook.agree")
        if unready := [clean(seat.name) for seat in lobby.seats if not seat.ready]:
            return t("table.awaiting", names=t.join(unready))
        if missing > 0:
            return t("lobby.outlook.fills" if lobby.starts_at else "lobby.outlook.alone", n=missing)
        if lobby.hosting:
            return t("lobby.outlook.go")
        return t("lobby.outlook.host", name=clean(lobby.seats[0].name))

    def _go(self) -> Action:
        lobby, send = self.stage, self.sitting.send
        if lobby.hosting:
            action = command(self.t, "start", self._start)
        elif lobby.seats[lobby.me].ready:
            action = command(self.t, "unready", partial(send, SetReady(False)))
        else:
            action = command(self.t, "ready", partial(send, SetReady(True)))
        return replace(action, place=Spot.MAIN_BUTTON, about=self._outlook())

    def commands(self) -> Sequence[Action]:
        found = [*super().commands()]
        if self.stage.hosting:
            return [*found, self._removal(), self._password()]
        return [*found, command(self.t, "ready", partial(self.sitting.send, SetReady(True)))]

    def _start(self) -> None:
        if self.stage.can_start:
            self.sitting.send(Start())
        else:
            self.shell.refuse(self._outlook())

    def _add(self, spec: str) -> None:
        if self._full:
            self.shell.refuse(self.t("lobby.full"))
        else:
            self.sitting.send(AddCharacter(spec))

    def _change(self, rules: Rules) -> None:
        self.sitting.send(SetRules(rules))
        remember(self.shell, self.stage.game, rules)

    def _lock(self, password: str) -> None:
        self.sitting.send(SetPassword(password if password.strip() else None))

    def _remove_named(self, name: str) -> None:
        named = [seat for seat in self.stage.seats[1:] if fold(seat.name) == fold(name)]
        if named:
            self._remove(named[0])
        else:
            self.shell.refuse(self.t("lobby.remove_whom"))

    def _remove(self, seat: LobbySeat) -> None:
        t, remove = self.t, partial(self.sitting.send, Remove(seat.key))
        self.cursor.focus = Spot.ADD_CHARACTER if seat.character else Spot.MAIN_BUTTON
        if seat.character:
            remove()
            return
        warning = t("lobby.turn_away_warning", name=clean(seat.name), key=fingerprint(seat.key))
        answers = [
            Action(t("console.cancel"), None, "no"),
            Action(t("lobby.refuse"), remove, "yes"),
        ]
        self.shell.push(Question(self.shell, t("lobby.refuse"), [Text(warning)], answers))
