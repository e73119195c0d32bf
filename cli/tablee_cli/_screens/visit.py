"""Running a node, and showing the screen that fits each of its snapshots."""

import asyncio
from collections.abc import Callable
from typing import Any, TypeAlias

from msgspec.structs import replace

from tablee_node.commands import SetPace
from tablee_node.errors import NodeError
from tablee_node.intents import Intent, Join, Resume, Solo, Watch
from tablee_node.runner import Node
from tablee_node.snapshots import Listing, Lobby, Searching, Stage, Table

from .._ui.feed import Feed
from .._ui.shell import Shell
from .keyboard.held_screens import held_round, shared_scores
from .keyboard.hidden_screen import HiddenHands
from .keyboard.holder import Privacy, for_everyone, for_the_holder, is_shared
from .lobby.lobby_screen import LobbyScreen
from .lobby.search_screen import SearchScreen
from .news import News
from .node_screen import NodeScreen
from .refusals import way_round
from .sitting import Sitting
from .table.offer_screen import OfferScreen, is_time_to_answer
from .table.round_screen import RoundScreen
from .table.score_screen import ScoreScreen

_Maker: TypeAlias = Callable[[Sitting, Any], NodeScreen[Any]]


def _screen_for(sitting: Sitting, stage: Stage) -> tuple[_Maker, Stage]:
    """What makes the screen, and what that is to show."""
    match stage:
        case Searching():
            return SearchScreen, stage
        case Lobby():
            return LobbyScreen, stage
    if stage.lobby and sitting.after_game == "lobby":
        return LobbyScreen, stage.lobby
    if is_time_to_answer(stage) and not sitting.shell.session.unattended:
        return OfferScreen, stage
    if stage.shown.is_over or stage.progress.is_over:
        return shared_scores if stage.keyboard else ScoreScreen, stage
    if is_shared(stage) and not sitting.shell.session.unattended:
        return held_round if stage.own else HiddenHands, stage
    return RoundScreen, stage


def _as_asked(stage: Stage) -> Stage:
    """While a character plays the hand, the moves are not put to its owner."""
    if not (isinstance(stage, Table) and stage.own and stage.own.stand_in):
        return stage
    return replace(stage, own=replace(stage.own, view=replace(stage.own.view, moves=())))


def _seating(stage: Stage | None) -> object:
    return (stage.players, stage.seat) if isinstance(stage, Table) else None


class Visit:
    """One run of a node. ``table`` is the last state of its game, if one started.

    ``listing`` is the very table that the player picked, among any that have its name.
    """

    def __init__(self, shell: Shell, intent: Intent, listing: Listing | None = None) -> None:
        self.shell, self._intent, self._listing = shell, intent, listing
        self._options = replace(shell.session.options, scripted=shell.session.unattended)
        self.table: Table | None = None
        self._node: Node | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._held_back = False
        self._made_by: _Maker = SearchScreen

    @property
    def left_out(self) -> bool:
        """Whether the others went on without an unattended player, who has had no seat since."""
        return self._node is not None and self._node.left_out

    async def run(self) -> None:
        """Until the player leaves. A refusal with a way round is put to them. Raises NodeError."""
        try:
            while True:
                try:
                    return await self._sit()
                except NodeError as error:
                    if (intent := await way_round(self.shell, self._intent, error)) is None:
                        return None
                    self._intent = intent
        finally:
            self.shell.session.write_log(self._node.log if self._node else b"")

    async def _sit(self) -> None:
        shell, intent = self.shell, self._intent
        node = self._node = Node(shell.session.home, intent, self._options, self._listing)
        if isinstance(intent, Join):  # Once is enough, should the table then want a password.
            self._intent = replace(intent, new_key=False)
        solo = isinstance(intent, Solo) or (
            isinstance(intent, Resume) and shell.session.home.is_solo(intent.folder)
        )
        sitting: Sitting = Sitting(
            shell,
            Feed(shell.frontend.print),
            lambda command: node.send(for_the_holder(sitting.stage, command)),
            lambda: node.log,
            lambda: self._show(sitting),
            solo,
            can_sit=not isinstance(intent, Watch),
            wish="watch" if isinstance(intent, Join) and intent.only_watches else "seat",
        )
        news, privacy = News(sitting), Privacy(shell, sitting.feed)
        waiting, self._made_by = SearchScreen(sitting, None), SearchScreen
        node.on_reading = waiting.show_reading

        async def follow() -> None:
            async with node:
                async for snapshot in node:
                    privacy.close(snapshot.stage)
                    for line in news.of(replace(snapshot, stage=for_everyone(snapshot.stage))):
                        sitting.feed.announce(line)
                    privacy.open(snapshot.stage)
                    self._take(sitting, _as_asked(snapshot.stage))
            shell.leave()

        try:
            await shell.visit(waiting, follow())
        finally:
            privacy.close()
            if self._timer:
                self._timer.cancel()

    def _take(self, sitting: Sitting, stage: Stage) -> None:
        shell = self.shell
        before, base = sitting.stage, shell.base
        same_game = isinstance(stage, Table) and isinstance(before, Table) and stage.id == before.id
        sitting.stage = stage
        if isinstance(stage, Table):
            self.table = stage
        if isinstance(stage, Lobby | Table):
            sitting.wish = stage.wish
        if not same_game:
            self._forget_game(sitting)
        # A screen holds on to seat numbers and to cards, which a change of seats makes void.
        is_reseated = _seating(stage) != _seating(before)
        if same_game and not is_reseated and self._last_look(sitting, stage):
            shell.refresh()
            return
        is_void = is_reseated or not same_game
        self._show(sitting, fresh=isinstance(base, RoundScreen | ScoreScreen) and is_void)

    def _forget_game(self, sitting: Sitting) -> None:
        if self._timer:
            self._timer.cancel()
        if sitting.hurried:
            sitting.send(SetPace(self._options.pace))
        self._timer, self._held_back = None, False
        sitting.after_game, sitting.starting, sitting.hurried = "scores", False, False

    def _last_look(self, sitting: Sitting, stage: Stage) -> bool:
        """Whether the table should stay in sight a moment longer, although the round is scored."""
        shell = self.shell
        pause = min(self._options.pace, shell.frontend.last_look)
        is_over = isinstance(stage, Table) and (stage.shown.is_over or stage.progress.is_over)
        ended = isinstance(shell.base, RoundScreen | HiddenHands) and is_over
        if ended and pause and not (self._held_back or sitting.hurried):
            self._held_back = True
            self._timer = asyncio.get_running_loop().call_later(pause, self._show, sitting)
        return self._held_back

    def _show(self, sitting: Sitting, fresh: bool = False) -> None:
        shell, self._held_back = self.shell, False
        assert sitting.stage
        base, (make, stage) = shell.base, _screen_for(sitting, sitting.stage)
        assert isinstance(base, NodeScreen)
        if fresh or make is not self._made_by:
            if self._made_by is held_round:  # A hint still being worked out must come to nothing.
                base.show(replace(base.stage, own=None))
            base, self._made_by = make(sitting, stage), make
            shell.replace_base(base)
        base.show(stage)
        shell.refresh()
