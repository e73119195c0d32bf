"""A lesson's table. It stands in for a node, with the real rules, and stores nothing."""

import asyncio
import secrets
from collections import deque
from collections.abc import AsyncIterator

from tablee_node import characters
from tablee_node.commands import MAX_CHAT, Command, Play, Say, SetPace
from tablee_node.names import clean, distinct
from tablee_node.snapshots import ChatLine, OwnSeat, Progress, ShownRound, Snapshot, Table
from tablee_protocol import Charter, Game, Move, Player, Round, SigningKey, State, View

from ..._files.logs import events_in
from ...games._lesson import PUPIL, TEACHER, Exercise, Lesson


def _player(name: str, runner: int | None = None, character: str | None = None) -> Player:
    """Nothing is signed here, so the key is a throwaway."""
    return Player(name, SigningKey(secrets.token_bytes(32)).public, bytes(32), runner, character)


class PracticeTable:
    """A lesson being played: `send` it commands, and iterate over it for each new `Snapshot`.

    It takes only the moves that the lesson asks for, so the round cannot be lost or jammed.
    """

    def __init__(self, game: Game, lesson: Lesson, title: str, pupil: str, pace: float) -> None:
        self.lesson, self._game, self._pace = lesson, game, pace
        name = distinct(characters.display_name(lesson.teacher), [pupil])
        players = (_player(pupil), _player(name, PUPIL, lesson.teacher))
        self._charter = Charter(
            game=game.name,
            revision=game.revision,
            rules=game.settle(),
            players=players,
            table=title,
        )
        self._opened: Round | None = None
        self._table = lesson.deal(game, self._keep)
        self._replies = deque[Move]()
        self._step = 0
        self._chat: list[ChatLine] = []
        self._news: asyncio.Queue[Snapshot] = asyncio.Queue()

    def _keep(self, opened: Round) -> None:
        self._opened = opened

    def exercise(self, table: Table) -> Exercise:
        """The one that a snapshot asks for or, while the teacher plays, the one just done."""
        done = 0
        for exercise in self.lesson.exercises:
            done += 1 + len(exercise.replies)
            if table.progress.step < done:
                break
        return exercise

    def wanted(self, table: Table) -> list[Move]:
        """The moves that will do, of those that a snapshot offers."""
        legal = table.view.moves if table.view else ()
        return [move for move in self.exercise(table).moves if move in legal]

    def send(self, command: Command) -> None:
        match command:
            case Play(move, step) if step == self._step and move in self.wanted(self.stage()):
                self._replies += self.exercise(self.stage()).replies
                self._play(PUPIL, move)
            case Say(text):
                pupil = self._charter.players[PUPIL].name
                self._chat.append(ChatLine(len(self._chat), pupil, clean(text, MAX_CHAT)))
                self._report()
            case SetPace(pace):
                self._pace = pace

    def _play(self, seat: int, move: Move) -> None:
        self._table.play({seat: move})
        self._step += 1
        self._report()
        if self._replies:
            loop = asyncio.get_running_loop()
            loop.call_later(self._pace, self._play, TEACHER, self._replies.popleft())

    def stage(self) -> Table:
        view = self._table.view(PUPIL)
        if self._opened:  # The open dealer has gone straight on to the next deal.
            state, faces = self._opened.frames[-1].state, self._opened.faces
            history = events_in(self._opened.frames)
            hand = tuple(faces[slot] for slot in state.hands[PUPIL])
            view = View[State](PUPIL, state, hand, (), history, faces)
        is_over = self._opened is not None
        progress = Progress(
            head=bytes(32),
            step=self._step,
            rounds=int(is_over),
            activity="reading-scores" if is_over else "moving",
            awaiting=() if is_over else self._table.awaiting,
        )
        shown = ShownRound(view.state, view.history, view.faces, is_over=is_over)
        charter = self._charter
        return Table(
            charter, self._game, charter.id, charter.players, progress, shown, OwnSeat(view)
        )

    def _report(self) -> None:
        self._news.put_nowait(Snapshot(self.stage(), tuple(self._chat)))

    async def __aiter__(self) -> AsyncIterator[Snapshot]:
        while True:
            yield await self._news.get()
