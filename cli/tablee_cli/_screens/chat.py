"""Talking to the table: chat, reactions, nudges, and the reminder to a player who is slow.

A reaction or a nudge travels as a line of chat that holds a code, such as ``:bravo:``. Each
console puts it into its own player's language.
"""

import asyncio
from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from tablee_node.commands import Say
from tablee_node.names import clean
from tablee_node.snapshots import Lobby, Stage, Table

from .._ui.dialogs import LineQuestion
from .._ui.page import Action, Text
from .._ui.screen import CHAT, command
from .sitting import Sitting
from .table.offers import is_awaited

REMIND_AFTER = 45.0
"""Seconds. It is well short of the two minutes after which the others may give a seat away."""

_REACTIONS = {"bravo": "=", "laugh": ")", "ouch": "("}
_NUDGE, _NUDGE_KEY = ":nudge:", "@"


def _awaited(stage: Stage | None) -> dict[str, bool]:
    """The name of each person whom the table waits for, and whether they are at this computer."""
    lobby = stage.lobby if isinstance(stage, Table) else stage
    if isinstance(lobby, Lobby):
        here = lobby.keyboard.seats if lobby.keyboard else (lobby.me,)
        return {
            seat.name: place in here
            for place, seat in enumerate(lobby.seats)
            if not (seat.ready or seat.character)
        }
    if not isinstance(stage, Table) or stage.progress.activity not in ("moving", "reading-scores"):
        return {}
    unheeding = (*stage.company.absent, *stage.company.stepped_away)
    return {
        clean(stage.players[seat].name): seat in stage.local_seats
        for seat in stage.progress.awaiting
        if stage.players[seat].runner is None and seat not in unheeding
    }


def slow_people(stage: Stage | None) -> list[str]:
    """Those at other computers whom a nudge would go to."""
    return [name for name, is_here in _awaited(stage).items() if not is_here]


def _keeps_others_waiting(table: Table) -> bool:
    """Whether someone at another computer can do nothing until a person here has answered."""
    elsewhere = {seat for seat, player in enumerate(table.players) if player.runner is None}
    elsewhere -= {*table.local_seats, *table.company.absent}
    if table.seats.offer and table.seats.offer.at_once and is_awaited(table):
        return bool(elsewhere)
    if table.progress.activity == "reading-scores":
        elsewhere -= {*table.progress.awaiting}  # They are still reading, too.
    return bool(elsewhere) and any(_awaited(table).values()) and not table.company.holding_up


class TableTalk:
    """What anyone in a lobby or at a game can say, seated or not."""

    def __init__(self, sitting: Sitting) -> None:
        self._sitting, self._shell = sitting, sitting.shell
        self._offered = ""

    def commands(self) -> Sequence[Action]:
        t, shell = self._shell.t, self._shell
        say = command(t, "say", partial(shell.refuse, t("chat.say_what")))
        reactions = [
            Action(t(f"chat.reaction.{name}"), partial(self._say, f":{name}:"), name, keys=(key,))
            for name, key in _REACTIONS.items()
        ]
        return [
            replace(say, enter=self._say),
            Action(CHAT, self._open, keys=(CHAT,)),
            *reactions,
            command(t, "nudge", self._nudge, _NUDGE_KEY),
        ]

    def reading(self, message: str) -> Action | str:
        t = self._shell.t
        if text := message or self._offered:
            return Action(t("chat.send", text=text), partial(self._say, text))
        return t("chat.write")

    def offer(self, text: str, complaint: str) -> str:
        """It is never sent by Enter alone: a mistyped move would tell the table of a card."""
        self._offered = text.strip()
        return self._shell.t("chat.offer", refusal=complaint)

    def drop_offer(self) -> None:
        self._offered = ""

    def _open(self) -> None:
        """The sign, as a whole line."""
        t, shell = self._shell.t, self._shell
        if self._offered:
            self._say(self._offered)
        else:
            shell.push(LineQuestion(shell, t("chat.prompt"), t("chat.write"), self._say))

    def _say(self, text: str) -> None:
        self.drop_offer()
        self._sitting.send(Say(text))

    def _nudge(self) -> None:
        if not (names := slow_people(self._sitting.stage)):
            self._shell.inform(self._shell.t("chat.nobody_slow"))
        for name in names:
            self._say(_NUDGE + name)


class Listener:
    """The reader of what others say, who also tells the player when the table waits for them."""

    def __init__(self, sitting: Sitting) -> None:
        self._sitting, self._shell = sitting, sitting.shell
        self._stage: Stage | None = None
        self._wait: object = None
        self._reminder: asyncio.Task[None] | None = None
        self._has_rung = False

    def follow(self, stage: Stage) -> None:
        """Take each snapshot's stage, before its chat."""
        self._stage, is_due = stage, any(_awaited(stage).values())
        game = stage if isinstance(stage, Table) and not stage.progress.is_over else None
        is_slow = game is not None and _keeps_others_waiting(game)
        wait = (is_due, is_slow, game and (game.id, game.progress.step, game.company.holding_up))
        if wait == self._wait:
            return
        self._wait, self._has_rung = wait, False
        if self._reminder:
            self._reminder.cancel()
        if is_slow and not self._shell.session.unattended:
            self._reminder = self._shell.spawn(self._remind())

    async def _remind(self) -> None:
        await asyncio.sleep(REMIND_AFTER)
        self._sitting.feed.add(Text(self._shell.t("chat.reminder"), "accent"))
        self._sitting.ring()

    def words_of(self, text: str) -> str:
        """A line of chat as this player reads it. A nudge for them rings, once in each wait."""
        t = self._shell.t
        if reaction := next((name for name in _REACTIONS if text == f":{name}:"), None):
            return t(f"chat.reaction.{reaction}")
        if not text.startswith(_NUDGE):
            return text
        name = text.removeprefix(_NUDGE)
        if _awaited(self._stage).get(name) and not self._has_rung:
            self._has_rung = True
            self._sitting.ring()
        return t("chat.nudge", name=name)
