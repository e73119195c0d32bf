"""A program's place at a table: the updates that it reads, and the moves that it makes."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Self

from msgspec.structs import replace

from tablee_protocol import IllegalMoveError, Move, Refusal

from ..commands import NextRound, Play
from ..errors import NodeError
from ..intents import Address
from ..names import clean
from ..runner import Node
from ..snapshots import Searching, Stage, Table
from .updates import Chronicle, Update


class _Turn:
    """One time that the seat is asked for a move. It ends once that is made, or comes too late."""

    def __init__(self, table: Table) -> None:
        self.game, self.step = table.id, table.progress.step
        self.is_played = False


class LiveTable:
    """One game at a table, as `host`, `join`, `watch` and `resume` give it.

    Iterate over it for each `Update`. The iteration ends when the game is won, and raises NodeError
    if it cannot be. Updates wait for as long as they are not read.
    """

    def __init__(self, _node: Node) -> None:
        self._node, self._chronicle = _node, Chronicle()
        self._updates: asyncio.Queue[tuple[Update, _Turn | None] | Exception] = asyncio.Queue()
        self._arrival: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._turn: _Turn | None = None  # The one that the node is in.
        self._read: tuple[Update, _Turn] | None = None  # The one that the program was last shown.
        self._is_won = self._has_ended = self._is_left = False

    @property
    def addresses(self) -> tuple[Address, ...]:
        """Where others can reach this node, the likeliest first. A spectator has none."""
        return self._node.addresses

    @property
    def log(self) -> bytes:
        """The game's public log so far, for `tablee_protocol.verify`. It outlasts the block."""
        return self._node.log

    def play(self, move: Move) -> None:
        """Make one of the ``moves`` of the last update that was read.

        Raises IllegalMoveError, and changes nothing, for any other move or for a second one. If the
        table has meanwhile stopped waiting, as it soon does for a call, the move is dropped.
        """
        if self._is_left:
            raise RuntimeError("the program has left this table")
        if self._read is None or self._read[1].is_played:
            raise IllegalMoveError(Refusal("not-your-turn"))
        update, turn = self._read
        if move not in update.moves:
            raise IllegalMoveError(_refusal(update, move))
        turn.is_played = True
        if turn is self._turn:
            # An equal move may have a field of another type, such as 1 for True.
            self._node.send(Play(update.moves[update.moves.index(move)], turn.step))

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Update:
        news = await self._updates.get()
        if isinstance(news, Exception):
            self._updates.put_nowait(news)  # Whoever asks again gets the same answer.
            raise news
        update, turn = news
        self._read = (update, turn) if turn and turn is self._turn and not turn.is_played else None
        if update.view and update.moves and not self._read:
            return replace(update, view=replace(update.view, moves=()))
        return update

    async def _follow(self, timeout: float | None) -> None:
        """Read the node for as long as it stays, whether or not the program reads."""
        loop, stage = asyncio.get_running_loop(), None
        try:
            async with asyncio.timeout(None) as limit:
                async for snapshot in self._node:
                    self._take(stage := snapshot.stage)
                    if timeout is None or not _is_cut_off(stage):
                        limit.reschedule(None)
                    elif limit.when() is None:
                        limit.reschedule(loop.time() + timeout)
        except TimeoutError:
            pass
        except Exception as error:
            self._end(error)
        if not self._is_won:
            self._end(self._why_unfinished(stage))

    def _take(self, stage: Stage) -> None:
        if not self._arrival.done():
            if not isinstance(stage, Searching) or stage.status == "waiting":
                self._arrival.set_result(None)
            elif stage.choices:
                raise NodeError("several-tables", ", ".join(table.name for table in stage.choices))
        if self._is_won or not isinstance(stage, Table):
            self._turn = None
            return
        if stage.asks_next:
            self._node.send(NextRound())
        before = self._turn
        if not (stage.view and stage.view.moves):
            self._turn = None
        elif before is None or (before.game, before.step) != (stage.id, stage.progress.step):
            self._turn = _Turn(stage)
        for update in self._chronicle.news(stage, asks=self._turn not in (None, before)):
            self._updates.put_nowait((update, self._turn if update.moves else None))
        if stage.progress.winners is not None:
            self._is_won = True
            self._end(StopAsyncIteration())

    def _why_unfinished(self, stage: Stage | None) -> NodeError:
        if not self._arrival.done():
            target = stage.target if isinstance(stage, Searching) else None
            return NodeError("no-table", str(target or ""))
        if not isinstance(stage, Table):
            return NodeError("table-lost")
        if conviction := stage.progress.conviction:
            return NodeError("cheated", conviction.reason)
        return NodeError("table-lost", clean(stage.charter.table))

    def _end(self, ending: Exception) -> None:
        """Only the first ending counts."""
        self._turn = None
        if not self._arrival.done():
            self._arrival.set_exception(ending)
        if not self._has_ended:
            self._has_ended = True
            self._updates.put_nowait(ending)


@asynccontextmanager
async def at_table(node: Node, timeout: float | None) -> AsyncIterator[LiveTable]:
    """Run the node, and give its table once it has been let in."""
    async with node:
        table = LiveTable(node)
        following = asyncio.create_task(table._follow(timeout))
        try:
            await table._arrival
            yield table
            if table._is_won:  # The others may still need the game's last entries.
                await following
        finally:
            table._is_left = True
            table._end(RuntimeError("the program has left this table"))
            following.cancel()
            await asyncio.wait([following])


def _is_cut_off(stage: Stage) -> bool:
    """Whether the node has no table, or hears none of the computers that its game needs."""
    if not isinstance(stage, Table):
        return isinstance(stage, Searching) and stage.status != "waiting"
    in_play = (seat for seat in range(len(stage.players)) if stage.shown.state.standing(seat))
    runners = {seat if (r := stage.players[seat].runner) is None else r for seat in in_play}
    others = runners.difference(stage.local_seats)
    return bool(stage.company.holding_up) and others.issubset(stage.company.holding_up)


def _refusal(update: Update, move: Move) -> Refusal:
    """Why a move that is not on offer is illegal, as a `Seat` would say."""
    view = update.view
    assert view
    if type(move) not in update.game.moves:
        return Refusal("unknown-move")
    if not Counter(move.shown()) <= Counter(view.hand):
        return Refusal("not-held")
    return view.state.check(view.seat, move, view.hand) or Refusal("malformed")
