"""The lobby: who plays, with which variants."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from tablee_node.commands import (
    AddCharacter,
    MoveSeat,
    Remove,
    SetGame,
    SetPassword,
    SetReady,
    SetRules,
    Start,
)
from tablee_node.intents import Options
from tablee_node.names import clean, fingerprint, fold
from tablee_node.snapshots import Lobby, LobbySeat, Table
from tablee_protocol import Game, Rules

from ..._parsing.values import read_whole
from ..._text.cast_names import seat_name
from ..._ui.dialogs import Question, field
from ..._ui.focus import OnRow, Spot
from ..._ui.page import Action, Face, Gathering, Guest, Heading, Item, Only, Page, Tab, Text, only
from ..._ui.screen import command
from ..._wording.cast import portrait
from ..._wording.lists import tally_line
from ...games._plugin import plugin_of
from ..game_row import GameRow
from ..leaving import ask_to_leave, leave_button
from ..node_screen import NodeScreen
from ..option_rows import add_character_row, remember, rule_rows
from ..sitting import Sitting
from ..table.own_seat import wish_button
from ..table.seats_screen import tell_onlookers
from .naming import name_button
from .outlook import is_full, is_ready, outlook, seats_lacking


def is_cut_off(lobby: Lobby, options: Options) -> bool:
    """Whether this computer hosts with no network, other than by choosing loopback."""
    if not (lobby.hosting and lobby.table):
        return False
    return not lobby.addresses or (lobby.addresses[0].is_local and not options.interface)


class LobbyScreen(NodeScreen[Lobby]):
    """The game, the seats and the variants that are to be played. The host can change them."""

    def __init__(self, sitting: Sitting, lobby: Lobby) -> None:
        super().__init__(sitting, lobby)
        self._games = GameRow(self.shell, self._choose)
        self._focus_main_button()

    def _focus_main_button(self) -> None:
        self.cursor.focus = Spot.MAIN_BUTTON
        self.cursor.settle()

    def show(self, stage: Lobby) -> None:
        before, self.stage = self.stage, stage
        if (stage.seats, stage.game, stage.rules) != (before.seats, before.game, before.rules):
            self.shell.notice = None
            if is_ready(stage) != is_ready(before) and not stage.hosting:
                self.cursor.focus = Spot.MAIN_BUTTON
        if all(action.focus != self.cursor.focus for action in self.page().actions):
            self._focus_main_button()  # Its row has gone, and the first one removes a player.

    @property
    def _follows_game(self) -> bool:
        """Whether the last game's score sheet lies behind this screen."""
        return isinstance(self.sitting.stage, Table)

    @property
    def busy(self) -> bool:
        return self.sitting.solo and self.sitting.starting

    def back(self) -> None:
        if self._follows_game:
            self.sitting.turn_to("scores")
        else:
            ask_to_leave(self.sitting)

    def describe(self) -> Page:
        lobby, t = self.stage, self.t
        body: list[Item | Only[Item]] = [self._gathering()]
        invites = lobby.hosting and not self.sitting.solo
        invitation = [*map(Text, self._invitation())] if invites else []
        players = Heading(t("lobby.players"))
        terms = Heading(t("lobby.terms_host" if lobby.hosting else "lobby.terms"))
        body += [*invitation, players]
        for seat in lobby.seats:
            body += self._seat(seat)
        body += self._seating()
        if onlookers := tell_onlookers(t, lobby.onlookers):
            body.append(Text(onlookers, "dim"))
        if tally := tally_line(t, lobby.tally):
            body.append(Text(tally, "dim"))
        body += [terms, self._game_row()]
        body += rule_rows(
            self.shell, lobby.game, lobby.rules, self._change if lobby.hosting else None
        )
        buttons = [self._go(), leave_button(self.sitting)]
        if self._follows_game:
            buttons.insert(1, self.back_button())
        if lobby.me is not None and not (lobby.is_first or self.sitting.solo):
            buttons.insert(1, wish_button(self.sitting))
        if lobby.hosting and lobby.is_first:
            lock = self._password()
            label = t("plain.pair", key=lock.label, value=lock.detail)
            buttons.insert(1, replace(lock, label=label, detail="", place=OnRow("password")))
        if self.sitting.can_sit and not self.shell.session.unattended:
            buttons.append(name_button(self.sitting, lobby))
        if not self.sitting.solo:
            buttons.append(self._details())
        return Page(
            name="lobby",
            title=clean(lobby.table) or t("menu.solo"),
            corner=plugin_of(lobby.game).title(t),
            body=body,
            spare=[players, terms, *(invitation[::-1] if is_full(lobby) else ())],
            feed=self.sitting.feed.lines,
            buttons=buttons,
            keys=t("console.keys.lobby" if lobby.hosting else "console.keys.guest"),
            summary=self._outlook(),
        )

    def _gathering(self) -> Gathering:
        lobby = self.stage
        guests = [Guest(self._name(s), Face(s.key, s.character), lit=s.ready) for s in lobby.seats]
        return Gathering(guests, free=seats_lacking(lobby))

    def _name(self, seat: LobbySeat) -> str:
        return seat_name(self.t, seat.character, clean(seat.name))

    def _details(self) -> Action:
        t = self.t
        people = [(seat.name, seat.key) for seat in self.stage.seats if not seat.character]
        people += [(person.name, person.key) for person in self.stage.onlookers]
        keys = [Text(t("plain.pair", key=clean(n), value=fingerprint(key))) for n, key in people]
        tab = Tab(t("console.command.details"), [Text(), Text(t("people.keys")), Text(), *keys])
        details = command(t, "details", partial(self.shell.read, tab))
        return replace(details, about=t("lobby.details_about"))

    def _game_row(self) -> Action:
        row = self._games.showing(self.stage.game)
        if self.stage.hosting:
            return row
        return replace(row, run=partial(self.shell.inform, row.about), step=None, enter=None)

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
        seated = [seat.character or "" for seat in lobby.seats]
        add = add_character_row(shell, lobby.game, seated, self._add)
        printed = only("printed", add, self._removal(), self._moving())
        return printed if is_full(lobby) else [*only("drawn", add), *printed]

    def _moving(self) -> Action:
        return replace(
            command(self.t, "move", partial(self._move_named, "")), enter=self._move_named
        )

    def _removal(self) -> Action:
        remove = command(self.t, "remove", partial(self._remove_named, ""))
        return replace(remove, enter=self._remove_named)

    def _password(self) -> Action:
        t = self.t
        state = t("lobby.password.set" if self.stage.locked else "lobby.password.none")
        name, about = t("lobby.password.name"), t("lobby.password.about")
        return field(self.shell, name, state, about, self._lock, word="password", secret=True)

    def _seat(self, seat: LobbySeat) -> Sequence[Action | Only[Action]]:
        """The host can choose a drawn row, to move or remove it. A printed one takes no number."""
        lobby, name = self.stage, self._name(seat)
        t = plugin_of(lobby.game).translator(self.t)
        place = lobby.seats.index(seat)
        mine, state = place == lobby.me, "ready" if seat.ready else "not_ready"
        is_here = lobby.keyboard is not None and place in lobby.keyboard.seats
        if place == lobby.host:
            state = "host" if lobby.is_first else f"host_{state}"
        detail = t(f"lobby.state.{state}")
        label = t("lobby.character", name=name) if seat.character else name
        row = Action(
            t("lobby.here" if is_here else "lobby.you", name=name) if mine or is_here else label,
            detail=portrait(t, seat.character) if seat.character else detail,
            place=OnRow(seat.key),
            face=Face(seat.key, seat.character),
        )
        if not lobby.hosting:
            return [row]
        about = t("lobby.remove" if seat.character else "lobby.turn_away", name=name)
        moving = t("lobby.move_about")
        drawn = replace(
            row,
            run=partial(self.shell.inform, moving) if mine else partial(self._remove, seat),
            about=moving if mine else f"{t('console.enter', what=about)} · {moving}",
            value=str(place + 1),
            step=lambda by: self.sitting.send(MoveSeat(seat.key, (place + by) % len(lobby.seats))),
        )
        return [Only("drawn", drawn), Only("printed", row)]

    def _outlook(self) -> str:
        return outlook(self.t, self.stage, self.stage.wish)

    def _go(self) -> Action:
        lobby, t = self.stage, self.t
        if lobby.me is None:
            action = wish_button(self.sitting)
        elif lobby.hosting and (lobby.is_first or self.sitting.solo):
            action = command(t, "start", self._start)
        elif is_ready(lobby):
            action = command(t, "unready", partial(self.sitting.send, SetReady(False)))
        else:
            action = self._ready()
        return replace(action, place=Spot.MAIN_BUTTON, about=self._outlook())

    def _ready(self) -> Action:
        return command(self.t, "ready", partial(self.sitting.send, SetReady(True, self.stage.id)))

    def commands(self) -> Sequence[Action]:
        lobby, found = self.stage, [*super().commands()]
        if lobby.hosting:
            found += [self._removal(), self._moving()]
        if lobby.hosting and lobby.is_first:
            return [*found, self._password()]
        return [*found, self._ready(), wish_button(self.sitting)]

    def _start(self) -> None:
        if self.stage.can_start:
            self.sitting.starting = True
            self.sitting.send(Start(self.stage.id))
        else:
            self.shell.refuse(self._outlook())

    def _add(self, spec: str) -> None:
        if is_full(self.stage):
            self.shell.refuse(self.t("lobby.full"))
        else:
            self.sitting.send(AddCharacter(spec))

    def _choose(self, game: Game) -> None:
        """With the variants that it was last played with."""
        if game.name != self.stage.game.name:
            rules = self.shell.session.settings.rules.get(game.name, {})
            self.sitting.send(SetGame(game.name))
            self.sitting.send(SetRules(rules))
            remember(self.shell, game, rules)

    def _change(self, rules: Rules) -> None:
        self.sitting.send(SetRules(rules))
        remember(self.shell, self.stage.game, rules)

    def _lock(self, password: str) -> None:
        self.sitting.send(SetPassword(password if password.strip() else None))

    def _named(self, name: str) -> list[LobbySeat]:
        return [s for s in self.stage.seats if fold(name) in (fold(s.name), fold(self._name(s)))]

    def _move_named(self, text: str) -> None:
        name, _, number = text.rpartition(" ")
        if named := self._named(name):
            places = range(1, len(self.stage.seats) + 1)
            place = read_whole(self.t, number, self.t("lobby.place"), places)
            self.sitting.send(MoveSeat(named[0].key, place - 1))
        else:
            self.shell.refuse(self.t("lobby.move_whom"))

    def _remove_named(self, name: str) -> None:
        host = self.stage.seats[self.stage.host]
        if named := [seat for seat in self._named(name) if seat != host]:
            self._remove(named[0])
        else:
            self.shell.refuse(self.t("lobby.remove_whom"))

    def _remove(self, seat: LobbySeat) -> None:
        t, remove = self.t, partial(self.sitting.send, Remove(seat.key))
        self.cursor.focus = Spot.ADD_CHARACTER if seat.character else Spot.MAIN_BUTTON
        if seat.character:
            remove()
            return
        key = "lobby.turn_away_warning" if self.stage.is_first else "lobby.unseat_warning"
        warning = t(key, name=clean(seat.name))
        answers = [
            Action(t("console.cancel"), None, "no"),
            Action(t("lobby.refuse"), remove, "yes"),
        ]
        self.shell.push(Question(self.shell, t("lobby.refuse"), [Text(warning)], answers))
