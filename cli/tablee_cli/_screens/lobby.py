"""The lobby: who plays, with which variants."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from tablee_node.commands import AddCharacter, Remove, SetPassword, SetReady, SetRules, Start
from tablee_node.names import clean, fingerprint, fold
from tablee_node.snapshots import Lobby, LobbySeat, Stage
from tablee_protocol import Rules

from .._cast import portrait
from .dialogs import Question, field
from .options import add_character_row, remember, rule_rows
from .page import Action, Heading, Item, Page, Text
from .seated import Seated


class InLobby(Seated):
    lobby: Lobby

    def show(self, stage: Stage) -> None:
        assert isinstance(stage, Lobby)
        if not self.focus:
            self.focus = "go"
            self.settle()
        elif (stage.seats, stage.rules) != (self.lobby.seats, self.lobby.rules):
            self.shell.notice = None
            if stage.seats[stage.me].ready != self.lobby.seats[self.lobby.me].ready:
                self.focus = "go"
        self.lobby = stage
        if all(action.identity != self.focus for action in self.page().actions):
            # Its row has gone. The first one would put Enter on removing a player.
            self.focus = "go"
            self.settle()

    def back(self) -> None:
        self.ask_to_leave()

    def page(self) -> Page:
        lobby, t = self.lobby, self.t
        body: list[Item] = []
        if lobby.hosting:
            body += map(Text, self._invitation())
        body += [Heading(t("lobby.players")), *map(self._seat, lobby.seats), *self._seating()]
        body.append(Heading(t("lobby.variants_host" if lobby.hosting else "lobby.variants")))
        body += rule_rows(
            self.shell, lobby.game, lobby.rules, self._change if lobby.hosting else None
        )
        buttons = [self._go(), Action(t("console.command.quit"), self.ask_to_leave, "quit")]
        if lobby.hosting:
            lock = self._password()
            label = t("plain.pair", key=lock.label, value=lock.detail)
            buttons.insert(1, replace(lock, label=label, detail="", id="password"))
        page = Page(
            name="lobby",
            title=clean(lobby.table),
            corner=t(f"words.game.{lobby.game.name}"),
            body=body,
            feed=self.sitting.chronicle.lines,
            buttons=buttons,
            keys=t("console.keys.lobby" if lobby.hosting else "console.keys.guest"),
        )
        return page if self.shell.front.full_screen else replace(page, status=self._outlook())

    def _invitation(self) -> list[str]:
        """How guests can come, with no address that they could not reach."""
        t, addresses = self.t, self.lobby.addresses
        if not addresses or (addresses[0].is_local and not self.shell.session.options.interface):
            return [t("lobby.invite.offline")]
        best, *others = addresses
        kind = "local" if best.is_local else "unlisted" if self.lobby.unlisted else "usual"
        lines = [t(f"lobby.invite.{kind}", address=best)]
        if others:
            lines.append(t("lobby.invite.others", addresses=t.join([*map(str, others)], "or")))
        return lines

    def _seating(self) -> list[Action]:
        """Line by line these rows always stand, so that no choice ever changes its number."""
        lobby, shell = self.lobby, self.shell
        if not lobby.hosting or shell.session.options.auto:
            return []
        add = add_character_row(shell, [seat.character or "" for seat in lobby.seats], self._add)
        if shell.front.full_screen:
            return [] if self._full else [add]
        return [add, self._removal()]

    @property
    def _full(self) -> bool:
        return len(self.lobby.seats) >= (self.lobby.starts_at or self.lobby.game.seats[-1])

    def _removal(self) -> Action:
        remove = self.command("remove", partial(self._remove_named, ""))
        return replace(remove, enter=self._remove_named)

    def _password(self) -> Action:
        t = self.t
        state = t("lobby.password.set" if self.lobby.locked else "lobby.password.none")
        name, about = t("lobby.password.name"), t("lobby.password.about")
        return field(self.shell, name, state, about, self._lock, word="password", secret=True)

    def _seat(self, seat: LobbySeat) -> Action:
        lobby, t, name = self.lobby, self.t, clean(seat.name)
        mine = seat == lobby.seats[lobby.me]
        state = "host" if seat == lobby.seats[0] else "ready" if seat.ready else "not_ready"
        detail = t("lobby.person", state=t(f"lobby.state.{state}"), key=fingerprint(seat.key))
        label = t("lobby.character", name=name) if seat.character else name
        row = Action(
            t("lobby.you", name=name) if mine else label,
            detail=portrait(t, seat.character) if seat.character else detail,
            id=seat.key.hex(),
        )
        if mine or not (lobby.hosting and self.shell.front.full_screen):
            return row
        about = t("lobby.remove" if seat.character else "lobby.turn_away", name=name)
        return replace(row, run=partial(self._remove, seat), about=t("console.enter", what=about))

    def _outlook(self) -> str:
        """What the table is waiting for."""
        lobby, t = self.lobby, self.t
        missing = (lobby.starts_at or lobby.game.seats[0]) - len(lobby.seats)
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
        lobby, send = self.lobby, self.sitting.send
        if lobby.hosting:
            action = self.command("start", self._start)
        elif lobby.seats[lobby.me].ready:
            action = self.command("unready", partial(send, SetReady(False)))
        else:
            action = self.command("ready", partial(send, SetReady(True)))
        return replace(action, id="go", about=self._outlook())

    def commands(self) -> Sequence[Action]:
        found = [*super().commands()]
        if self.lobby.hosting:
            return [*found, self._removal(), self._password()]
        return [*found, self.command("ready", partial(self.sitting.send, SetReady(True)))]

    def _start(self) -> None:
        if self.lobby.can_start:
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
        remember(self.shell, self.lobby.game, rules)

    def _lock(self, password: str) -> None:
        self.sitting.send(SetPassword(password if password.strip() else None))

    def _remove_named(self, name: str) -> None:
        named = [seat for seat in self.lobby.seats[1:] if fold(seat.name) == fold(name)]
        if named:
            self._remove(named[0])
        else:
            self.shell.refuse(self.t("lobby.remove_whom"))

    def _remove(self, seat: LobbySeat) -> None:
        t, remove = self.t, partial(self.sitting.send, Remove(seat.key))
        self.focus = f"+ {t('lobby.add')}" if seat.character else "go"
        if seat.character:
            remove()
            return
        warning = t("lobby.turn_away_warning", name=clean(seat.name), key=fingerprint(seat.key))
        answers = [
            Action(t("console.cancel"), None, "no"),
            Action(t("lobby.refuse"), remove, "yes"),
        ]
        self.shell.push(Question(self.shell, t("lobby.refuse"), [Text(warning)], answers))
