"""Running a node, and showing the screen that fits each of its snapshots."""

import asyncio
from typing import Any

from msgspec.structs import replace

from tablee_node.commands import Pick
from tablee_node.errors import NodeError
from tablee_node.intents import Intent, Join, Resume, Solo, Watch
from tablee_node.names import fingerprint
from tablee_node.runner import Node
from tablee_node.snapshots import Listing, Lobby, Searching, Stage, Table

from .._errors import explain
from .._ui.dialogs import LineQuestion, Question
from .._ui.feed import Feed
from .._ui.page import Action, Text
from .._ui.shell import Shell
from ..games._narration import game_result
from .lobby.lobby_screen import LobbyScreen
from .lobby.search_screen import SearchScreen
from .news import News
from .node_screen import NodeScreen
from .sitting import Sitting
from .table.proposal_screen import ProposalScreen
from .table.round_screen import RoundScreen
from .table.score_screen import ScoreScreen
from .table.viewpoint import Viewpoint

_LINGER = 10.0  # How long `--auto` waits for its neighbours to hold the final head.
_LAST_LOOK = 1.5  # How long the last card stays in sight before the score sheet, at most.


def _screen_for(stage: Stage) -> type[NodeScreen[Any]]:
    match stage:
        case Searching():
            return SearchScreen
        case Lobby():
            return LobbyScreen
    proposal = stage.sequel.proposal
    if proposal and stage.seat in (*proposal.agreed, *proposal.awaiting):
        return ProposalScreen
    return ScoreScreen if stage.shown.is_over or stage.progress.is_over else RoundScreen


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
        if not (shell.can_ask and isinstance(intent, Join)):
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
        if not (wanted and shell.can_ask and isinstance(intent, Join | Watch)):
            raise error
        wrong = error.reason == "wrong-password"
        why = explain(shell.t, error) if wrong else shell.t("lobby.password.needed")
        await shell.visit(
            LineQuestion(shell, shell.t("lobby.password.name"), why, typed.append, secret=True)
        )
        if not (typed and typed[0].strip()):
            return False
        self._intent = replace(intent, password=typed[0])
        return True

    async def _sit(self) -> None:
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
        sitting = Sitting(shell, Feed(shell.frontend.print), node.send, lambda: node.log, solo)

        news = News(shell)

        async def follow() -> None:
            async with node:
                if self._listing:
                    node.send(Pick(self._listing))
                async for snapshot in node:
                    for line in news.of(snapshot):
                        sitting.feed.add(line)
                    self._take(sitting, snapshot.stage)

        try:
            await shell.visit(SearchScreen(sitting, None), follow())
        finally:
            if self._timer:
                self._timer.cancel()
            self._log = node.log

    def _take(self, sitting: Sitting, stage: Stage) -> None:
        shell = self._shell
        before, base = sitting.stage, shell.base
        same_game = isinstance(stage, Table) and isinstance(before, Table) and stage.id == before.id
        sitting.stage = stage
        if isinstance(stage, Table):
            self.table = stage
        if self._timer and not same_game:
            self._timer.cancel()
            self._timer, self._held_back = None, False
        if shell.session.unattended:
            self._leave_when_over(stage)
        elif same_game and self._last_look(sitting, stage):
            shell.refresh()
            return
        self._show(sitting, fresh=isinstance(base, RoundScreen | ScoreScreen) and not same_game)

    def _last_look(self, sitting: Sitting, stage: Stage) -> bool:
        """Whether the table should stay in sight a moment longer, although the round is scored."""
        shell, pause = self._shell, min(self._options.pace, _LAST_LOOK)
        ended = isinstance(shell.base, RoundScreen) and _screen_for(stage) is ScoreScreen
        if ended and pause and shell.erases and not (self._held_back or sitting.hurried):
            self._held_back = True
            self._timer = asyncio.get_running_loop().call_later(pause, self._show, sitting)
        return self._held_back

    def _show(self, sitting: Sitting, fresh: bool = False) -> None:
        shell, stage, self._held_back = self._shell, sitting.stage, False
        assert stage
        base, kind = shell.base, _screen_for(stage)
        if fresh or type(base) is not kind:
            shell.replace_base(base := kind(sitting, stage))
        assert isinstance(base, NodeScreen)
        base.show(stage)
        shell.refresh()

    def _leave_when_over(self, stage: Stage) -> None:
        if isinstance(stage, Table) and stage.progress.is_over:
            # After a conviction the others may propose a sequel, which `--auto` joins.
            if stage.company.settled and not stage.progress.conviction:
                asyncio.get_running_loop().call_soon(self._shell.leave)
            elif self._timer is None:
                self._timer = asyncio.get_running_loop().call_later(_LINGER, self._shell.leave)

    def parting_words(self) -> list[str]:
        """What is left in the terminal."""
        table, t = self.table, self._shell.t
        if table is None or table.progress.conviction:
            return []
        if (winners := table.progress.winners) is None:
            return [] if table.seat is None else [t("table.saved")]
        at, head, lines = Viewpoint.of(self._shell, table), table.progress.head, []
        if self._shell.erases:
            lines.append(game_result(at.words, winners))
            lines.append(t("table.head", head=head.hex(), short=fingerprint(head)))
        if missing := table.company.lacking_end:
            lines.append(t("table.lacking_end.later", names=at.names(missing)))
        return lines
