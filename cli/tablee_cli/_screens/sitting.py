"""Running a node, and showing the screen that fits each of its snapshots."""

import asyncio

from msgspec.structs import replace

from tablee_node.commands import Pick
from tablee_node.errors import NodeError
from tablee_node.intents import Intent, Join, Resume, Solo, Watch
from tablee_node.names import fingerprint
from tablee_node.snapshots import Listing, Lobby, Searching, Snapshot, Stage, Table
from tablee_protocol import Ended

from .._errors import explain
from .._games import outcome, round_start
from .chronicle import Chronicle, is_over, voice_at
from .dialogs import Entry, Question
from .lobby import InLobby
from .page import Action, Text
from .playing import Playing
from .proposal import Proposing
from .scores import last_score
from .searching import OnTheWay
from .seated import Leaving, Seated, Sitting
from .sheet import Sheet
from .shell import Shell

_LINGER = 10.0  # How long `--auto` waits for its neighbours to hold the final head.
_LAST_LOOK = 1.5  # How long the last card stays in sight before the score sheet, at most.


def _screen_for(stage: Stage) -> type[Seated]:
    match stage:
        case Searching():
            return OnTheWay
        case Lobby():
            return InLobby
    if stage.proposal and stage.seat in (*stage.proposal.agreed, *stage.proposal.awaiting):
        return Proposing
    scored = last_score(stage.history)
    between_rounds = scored is not None and scored > round_start(stage.history)
    return Sheet if between_rounds or stage.conviction else Playing


class Visit:
    """One run of a node. ``table`` is the last state of its game, if one started.

    ``listing`` is the very table that the player picked, among any that have its name.
    """

    def __init__(self, shell: Shell, intent: Intent, listing: Listing | None = None) -> None:
        self._shell, self._intent, self._options = shell, intent, shell.session.options
        self._listing = listing
        self.table: Table | None = None
        self._log = b""
        self._timer: asyncio.TimerHandle | None = None
        self._held_back = False

    async def run(self) -> None:
        """Until the player leaves. A password or a new key is asked for. Raises NodeError."""
        try:
            while True:
                try:
                    return await self._sit()
                except NodeError as error:
                    ask = self._offer_key if error.reason == "same-identity" else self._ask_password
                    if not await ask(error):
                        return None
        finally:
            self._shell.session.write_log(self._log)

    async def _offer_key(self, error: NodeError) -> bool:
        shell, intent, t = self._shell, self._intent, self._shell.t
        if not (shell.front.can_ask and isinstance(intent, Join)):
            raise error

        def accept() -> None:
            self._intent = replace(intent, new_key=True)

        answers = [
            Action(t("lobby.copy.accept"), accept, "yes"),
            Action(t("console.cancel"), None, "no"),
        ]
        await shell.visit(
            Question(shell, t("lobby.copy.title"), [Text(t("lobby.copy.why"))], answers)
        )
        return self._intent is not intent

    async def _ask_password(self, error: NodeError) -> bool:
        shell, intent, typed = self._shell, self._intent, list[str]()
        wanted = error.reason in ("password-needed", "wrong-password")
        if not (wanted and shell.front.can_ask and isinstance(intent, Join | Watch)):
            raise error
        wrong = error.reason == "wrong-password"
        why = explain(shell.t, error) if wrong else shell.t("lobby.password.needed")
        await shell.visit(
            Entry(shell, shell.t("lobby.password.name"), why, typed.append, secret=True)
        )
        if not (typed and typed[0].strip()):
            return False
        self._intent = replace(intent, password=typed[0])
        return True

    async def _sit(self) -> None:
        from tablee_node.runner import Node

        shell, intent = self._shell, self._intent
        node = Node(shell.session.home, intent, self._options)
        if isinstance(intent, Join):  # Once is enough, should the table then want a password.
            self._intent = replace(intent, new_key=False)
        solo = isinstance(intent, Solo) or (
            isinstance(intent, Resume)
            and any(
                game.solo and game.folder == intent.folder for game in shell.session.home.games()
            )
        )
        sitting = Sitting(shell, Chronicle(shell), node.send, lambda: node.log, solo)

        async def follow() -> None:
            async with node:
                if self._listing:
                    node.send(Pick(self._listing))
                async for snapshot in node:
                    self._take(sitting, snapshot)

        try:
            await shell.visit(OnTheWay(sitting), follow())
        finally:
            if self._timer:
                self._timer.cancel()
            self._log = node.log

    def _take(self, sitting: Sitting, snapshot: Snapshot) -> None:
        shell, stage = self._shell, snapshot.stage
        before, base = sitting.stage, shell.stack[0]
        same_game = isinstance(stage, Table) and isinstance(before, Table) and stage.id == before.id
        sitting.stage = stage
        sitting.chronicle.follow(snapshot)
        if isinstance(stage, Table):
            self.table = stage
        if self._timer and not same_game:
            self._timer.cancel()
            self._timer, self._held_back = None, False
        if self._options.auto:
            self._leave_when_over(stage)
        elif same_game and self._last_look(sitting, stage):
            shell.front.refresh()
            return
        self._show(sitting, fresh=isinstance(base, Playing | Sheet) and not same_game)

    def _last_look(self, sitting: Sitting, stage: Stage) -> bool:
        """Whether the table should stay in sight a moment longer, although the round is scored."""
        shell, pause = self._shell, min(self._options.pace, _LAST_LOOK)
        ended = isinstance(shell.stack[0], Playing) and _screen_for(stage) is Sheet
        if ended and pause and shell.front.full_screen and not (self._held_back or sitting.hurried):
            self._held_back = True
            self._timer = asyncio.get_running_loop().call_later(pause, self._show, sitting)
        return self._held_back

    def _show(self, sitting: Sitting, fresh: bool = False) -> None:
        shell, stage, self._held_back = self._shell, sitting.stage, False
        assert stage
        base, kind = shell.stack[0], _screen_for(stage)
        if fresh or type(base) is not kind:
            # A page that is being read stays; a question about the last screen does not.
            kept = [s for s in shell.stack[1:] if s.aside or isinstance(s, Leaving)]
            base = kind(sitting)
            shell.stack, shell.notice = [base, *kept], None
        assert isinstance(base, Seated)
        base.show(stage)
        shell.front.refresh()

    def _leave_when_over(self, stage: Stage) -> None:
        if isinstance(stage, Table) and is_over(stage):
            # After a conviction the others may propose a sequel, which `--auto` joins.
            if stage.settled and not stage.conviction:
                asyncio.get_running_loop().call_soon(self._shell.leave)
            elif self._timer is None:
                self._timer = asyncio.get_running_loop().call_later(_LINGER, self._shell.leave)

    def parting_words(self) -> list[str]:
        """What is left in the terminal."""
        table, t = self.table, self._shell.t
        if table is None or table.conviction:
            return []
        if table.winners is None:
            return [] if table.seat is None else [t("table.saved")]
        names = voice_at(self._shell, table).names
        missing = t.join([names[seat] for seat in table.lacking_end])
        owed = [t("table.lacking_end.later", names=missing)] if missing else []
        if not self._shell.front.full_screen:
            return owed
        result = outcome(voice_at(self._shell, table), Ended(table.winners))
        head = t("table.head", head=table.head.hex(), short=fingerprint(table.head))
        return [result, head, *owed]
