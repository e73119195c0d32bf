"""What the screens of a running node share: chat, help, leaving, and going on without someone."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Any

from msgspec.structs import replace

from tablee_node import characters
from tablee_node.commands import Command, ProposeSequel, Say, SetPace
from tablee_node.snapshots import Lobby, Stage, Table
from tablee_protocol import Game

from .._games import PRESENTERS, Voice
from .._games.presenter import Presenter
from .._inputs import read_pace
from .chronicle import Chronicle, holding_up, is_over, voice_at, way_back
from .dialogs import Question, Reading
from .help import basics_tab, rules_tab
from .page import Action, Tab, Text
from .scores import all_rounds
from .screen import Screen
from .shell import Shell

# The longest name that fits on two buttons of a pause in 80 columns, and on one.
_NAME_TWICE, _NAME_ONCE = 7, 14


@dataclass
class Sitting:
    """A player's link to a node. ``stage`` is None until the node's first snapshot."""

    shell: Shell
    chronicle: Chronicle
    send: Callable[[Command], None]
    log: Callable[[], bytes]
    solo: bool
    stage: Stage | None = None
    by_rank: bool = False
    hurried: bool = False


class Leaving(Question):
    def interrupt(self) -> None:
        self.shell.quit()


class Seated(Screen):
    def __init__(self, sitting: Sitting) -> None:
        super().__init__(sitting.shell)
        self.sitting = sitting

    @abstractmethod
    def show(self, stage: Stage) -> None:
        """Take a new snapshot's stage, of the kind that this screen is for."""

    def ring(self) -> None:
        if self.shell.session.settings.bell:
            self.shell.front.ring()

    def commands(self) -> Sequence[Action]:
        stage = self.sitting.stage
        found = [self.command("quit", self.ask_to_leave), *super().commands()]
        if isinstance(stage, Lobby | Table):
            say = self.command("say", partial(self.shell.refuse, self.t("table.say_what")))
            found += [
                replace(say, enter=self._say),
                self.command("rules", partial(self._show_rules, stage.game)),
            ]
        return found

    def _show_rules(self, game: Game) -> None:
        self.shell.push(Reading(self.shell, rules_tab(self.t, game)))

    @property
    def _can_talk(self) -> bool:
        stage = self.sitting.stage
        return isinstance(stage, Lobby) or (isinstance(stage, Table) and stage.seat is not None)

    def _say(self, text: str) -> None:
        if self._can_talk:
            self.sitting.send(Say(text))
        else:
            self.shell.refuse(self.t("table.spectators_listen"))

    def or_chat(self, refusal: str) -> str:
        return self.t("console.or_chat", refusal=refusal) if self._can_talk else refusal

    def help_tabs(self) -> list[Tab]:
        stage, t = self.sitting.stage, self.t
        if not isinstance(stage, Lobby | Table):
            return super().help_tabs()
        playing = isinstance(stage, Table)
        rules = stage.rules if isinstance(stage, Lobby) else stage.charter.rules
        tabs = [
            basics_tab(t, stage.game, rules),
            self.keys_tab(stage.game if playing else None),
        ]
        return [*tabs, rules_tab(t, stage.game)] if self.shell.front.full_screen else tabs

    # Leaving

    def _warning(self) -> str | None:
        """What a player should know before leaving; None if nothing is at stake."""
        match self.sitting.stage:
            case Lobby(hosting=True, seats=seats) if any(not s.character for s in seats[1:]):
                return "lobby"
            case Table(winners=None, conviction=None) as table if (
                table.seat is not None or table.needed_for
            ):
                alone = sum(player.runner is None for player in table.charter.players) == 1
                return "solo" if alone and table.seat is not None else table.needed_for or "out"
        return None

    def ask_to_leave(self) -> None:
        t, shell, warning = self.t, self.shell, self._warning()
        # Line by line, the word is typed on purpose: only stopping others is worth a question.
        harmless = warning in ("solo", "out") and not shell.front.full_screen
        if warning is None or harmless or not shell.front.can_ask:
            shell.leave()
            return
        stay = Action(t("table.leave.stay"), None, "no")
        go = Action(t("table.leave.go"), shell.leave, "yes")
        body = [Text(t(f"table.leave.{warning}")), Text(), Text(t("table.leave.again"), "dim")]
        shell.push(Leaving(shell, t("table.leave.title"), body, [stay, go]))

    def interrupt(self) -> None:
        if self._warning():
            self.ask_to_leave()
        else:
            self.shell.quit()


class AtTable(Seated):
    table: Table

    @property
    def voice(self) -> Voice:
        return voice_at(self.shell, self.table)

    @property
    def presenter(self) -> Presenter[Any]:
        return PRESENTERS[self.table.game.name]

    @property
    def title(self) -> str:
        game = self.t(f"words.game.{self.table.game.name}")
        return " · ".join(filter(None, (self.table.charter.table, game)))

    @property
    def buttons_keys(self) -> str:
        """A spectator cannot talk."""
        return "console.keys.spectator" if self.table.seat is None else "console.keys.sheet"

    def commands(self) -> Sequence[Action]:
        pace = self.command("pace", partial(self.shell.inform, self.t("table.pace_how")))
        scores = self.command("scores", self.show_scores)
        return [*super().commands(), scores, replace(pace, enter=self._set_pace)]

    def _set_pace(self, text: str) -> None:
        self.sitting.send(SetPace(read_pace(self.t, text)))
        self.shell.inform(self.t("table.pace_set"))

    def help_tabs(self) -> list[Tab]:
        tabs = super().help_tabs()
        return [*tabs, all_rounds(self.voice, self.table)] if self.shell.front.full_screen else tabs

    def show_scores(self) -> None:
        self.shell.push(Reading(self.shell, all_rounds(self.voice, self.table)))

    def names(self, seats: Sequence[int]) -> str:
        """For the middle of a sentence, the reader last."""
        others = [self.voice.names[seat] for seat in seats if seat != self.table.seat]
        return self.t.join(others + [self.t("table.you")] * (self.table.seat in seats))

    def people(self, seats: Sequence[int]) -> list[int]:
        """Those of the seats that are not characters."""
        return [seat for seat in seats if self.table.charter.players[seat].runner is None]

    def waiting_for(self, seats: Sequence[int]) -> str:
        if [*seats] == [self.table.seat]:
            return self.t("table.awaiting_you")
        return self.t("table.awaiting", names=self.names(seats))

    def leave_button(self, key: str = "console.command.quit") -> Action:
        return Action(self.t(key), self.ask_to_leave, "quit")

    def stand_in(self) -> str:
        """A character who is not at the table."""
        seated = [player.character for player in self.table.charter.players]
        cast = characters.pick(len(seated), Random(self.table.id))
        return next(name for name in cast if name not in seated)

    def sequel_buttons(self) -> list[Action]:
        """Ways to go on without those who have left or cheated."""
        table, t, send = self.table, self.t, self.sitting.send
        if not table.can_propose or not table.leavers:
            return []
        names = self.names(table.leavers)
        short = self.names(self.people(table.leavers) or table.leavers)
        short = short if len(short) <= _NAME_ONCE else short[: _NAME_ONCE - 1] + "…"
        again = short if table.needs_stand_in or len(short) <= _NAME_TWICE else ""
        without = Action(
            t("table.sequel.without", name=short),
            partial(send, ProposeSequel()),
            "without",
            t("table.sequel.without_about", names=names),
        )
        replaced = Action(
            t("table.sequel.replace", name=again).strip(),
            partial(send, ProposeSequel(self.stand_in())),
            "replace",
            t("table.sequel.replace_about", names=names),
        )
        return [replaced] if table.needs_stand_in else [without, replaced]

    def own_address(self) -> str:
        """For a returning player who cannot find the table. It may change during the pause."""
        address = way_back(self.table)
        return self.t("table.pause.address", address=address) if address else ""

    def _pause_advice(self) -> str:
        table, gone = self.table, holding_up(self.table)
        if lost := [seat for seat in gone if seat in table.gone_on]:
            return self.t("table.pause.for_good", names=self.names(lost))
        if updated := [seat for seat in gone if seat in table.other_version]:
            return self.t("table.pause.other_version", names=self.names(updated))
        if gone:
            return self.t("table.pause.advice", names=self.names(gone))
        waiting = not is_over(table) and table.seat not in table.awaiting
        if waiting and table.can_propose and table.leavers:
            slow = self.people(table.leavers) or table.leavers
            return self.t("table.pause.slow", names=self.names(slow))
        return ""

    def pause_buttons(self) -> list[Action]:
        """While someone holds up the game; waiting comes first, so a stray Enter does no harm."""
        if not (advice := self._pause_advice()):
            return []
        wait = Action(
            self.t("table.pause.wait"), partial(self.shell.inform, advice), "wait", advice
        )
        if self.table.seat is None:
            return [wait, self.leave_button()]
        return [wait, *self.sequel_buttons(), self.leave_button("table.pause.later")]

    def onlooker_buttons(self) -> list[Action]:
        """For a player who is out of the game."""
        table = self.table
        if table.seat is None or table.state.standing(table.seat) is not None:
            return []
        players = enumerate(table.charter.players)
        alone = all(player.runner == table.seat for seat, player in players if seat != table.seat)
        hurry = Action(
            self.t("table.out.finish"), self._hurry, "finish", self.t("table.out.finish_about")
        )
        about = self.t("table.out.about")
        watch = Action(self.t("table.out.watch"), partial(self.shell.inform, about), "wait", about)
        return [hurry if alone and not self.sitting.hurried else watch, self.leave_button()]

    def _hurry(self) -> None:
        self.sitting.hurried = True
        self.sitting.send(SetPace(0))
