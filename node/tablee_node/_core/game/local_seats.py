"""The seats that this node holds: its people's and its characters', and when each one acts."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from random import Random

from tablee_protocol import Character, IllegalMoveError, Move, Seat, SigningKey, State, View
from tablee_protocol.wire import digest

from ... import characters
from ..._storage.records import Secrets
from ...errors import NodeError
from ...snapshots import ShownRound, WindowCall
from ..context import NodeContext
from ..timings import CALL_WINDOW, LEAST_WINDOW
from .keyboard import KeyboardHolder, window_silence
from .ledger import Ledger
from .rounds import AFTER_SHEET

# The bounds of a character's pauses, as multiples of the pace.
# None depends on a hand: a quick pass would give one away.
_MOVE = (0.8, 1.3)
_SAME_TURN = (0.5, 0.8)
_CALL = (1.5, 2.4)
_FIRST_MOVE = (1.8, 2.3)
_SCORE_SHEET = 5.0


class LocalSeats:
    """The seats that this node signs for: its people's, and those of the characters that it runs.

    ``keys`` has each of them by number, the people's in the order of their keyboard. ``failed`` is
    told the name of a home-made character that fails, before the node stops.
    """

    def __init__(
        self,
        ledger: Ledger,
        context: NodeContext,
        secrets: Secrets,
        keys: Mapping[int, SigningKey],
        failed: Callable[[str], None],
    ) -> None:
        self._ledger, self._context, self._failed = ledger, context, failed
        self._seed = secrets.seed
        self._referee = referee = ledger.referee
        self._seats = {number: Seat(referee, key, secrets.seed) for number, key in keys.items()}
        self.people = tuple(number for number in keys if referee.players[number].runner is None)
        self.keyboard = KeyboardHolder(referee, self.people)
        self._specs = {
            number: secrets.characters.get(player.name) or characters.from_label(player.character)
            for number, player in enumerate(referee.players)
            if number in keys and number not in self.people
        }
        self._characters: dict[int, Character] = {}
        self.deadline: float | None = None
        self._step, self._since = -1, 0.0
        self._ready_for = -1
        self._offered: tuple[int, ShownRound | None] = (-1, None)
        self._plans: dict[int, Move] = {}
        self._turn: tuple[int, tuple[int, ...]] | None = None
        self._same_turn = self._just_dealt = False

    def let_play(self, number: int, spec: str | None) -> None:
        """Have that character play a person's hand, or with None the person."""
        if spec != self._specs.get(number):
            for mapping in (self._specs, self._characters, self._plans):
                mapping.pop(number, None)
            self._specs |= {number: spec} if spec else {}

    @property
    def attended(self) -> list[int]:
        """The seats whose people play them."""
        return [number for number in self.people if number not in self._specs]

    @property
    def sheet(self) -> ShownRound | None:
        """The score sheet that the people look at, if any."""
        return self._ledger.rounds.sheet or self._unread_sheet()

    def _unread_sheet(self) -> ShownRound | None:
        """The sheet that the people were asked to leave, and have not left yet.

        It outlasts the ledger's when the next round needs no share of theirs before its first move.
        """
        rounds, sheet = self._offered
        is_current = rounds == self._referee.rounds and not self._ledger.ended
        is_read = self._ready_for == rounds or not self.attended
        return sheet if is_current and not is_read else None

    @property
    def asks_next(self) -> bool:
        referee, attended = self._referee, self.attended
        if not self.sheet or not attended or self._ready_for == referee.rounds:
            return False
        if self._unread_sheet():
            return True
        if referee.step_kind in AFTER_SHEET:
            return any(number in referee.awaiting for number in attended)
        return self._is_any_in_play(attended)

    def _is_any_in_play(self, numbers: Iterable[int]) -> bool:
        return any(self._referee.state.standing(number) is not None for number in numbers)

    def view(self, number: int) -> View[State]:
        """A person's view, which stays on the score sheet for as long as that shows."""
        if (sheet := self.sheet) is None:
            return self._seats[number].view()
        hand = tuple(sheet.faces[slot] for slot in sheet.state.hands[number] if slot in sheet.faces)
        return View(number, sheet.state, hand, (), sheet.history, sheet.faces)

    def window_ends(self, number: int) -> float | None:
        asked = self._step == self._referee.step and number in self._referee.awaiting
        return self._since + CALL_WINDOW if asked and self._silence() else None

    def calls(self) -> tuple[WindowCall, ...]:
        """What can be said in a window with every hand hidden, and by whom first."""
        silence, calls = self._silence(), list[WindowCall]()
        for number in self.attended if silence and self.keyboard.is_passed else ():
            for move in self.view(number).moves:
                if move != silence and not move.shown() and all(c.move != move for c in calls):
                    calls.append(WindowCall(number, move))
        return tuple(calls)

    def follow_keyboard(self) -> None:
        self.keyboard.follow(self.attended, is_on_sheet=self.sheet is not None)

    def next_round(self) -> None:
        if self.asks_next:
            self._ready_for = self._referee.rounds

    def play(self, move: Move, step: int) -> list[bytes]:
        """The entries for a move that was made at the keyboard, if it still stands."""
        if (holder := self.keyboard.seat) is not None:
            numbers = [holder]
        elif move == self._silence():
            numbers = self.attended
        else:
            numbers = [call.seat for call in self.calls() if call.move == move]
        entries = []
        for number in numbers if step == self._referee.step else ():
            with suppress(IllegalMoveError):
                entries.append(self._seats[number].play(move))
                self.keyboard.note_move()
        return entries

    def act(self, now: float) -> list[bytes]:
        """Sign what is due now, and set ``deadline`` to when more will be."""
        referee = self._referee
        self.deadline = None
        owing = [number for number in referee.awaiting if number in self._seats]
        if any(number in owing for number in self.attended) and self.asks_next:
            self._offered = (referee.rounds, self.sheet)
        if referee.step_kind == "move" and self.sheet:
            return []  # No character moves, and no window for calls opens, behind the sheet.
        if self._step != referee.step:
            self._step, self._since, self._plans = referee.step, now, {}
            if referee.step_kind == "move":
                self._note_turn()
            if any(map(self._takes_long, owing)):
                self.deadline = now  # First let the last step be stored, sent and shown.
                return []
        if referee.step_kind == "move":
            entries = [self._move(number, now) for number in owing]
            if any(entries):
                self.deadline = now  # So that this node's other seats answer a call at once.
        else:
            entries = [self._seats[n].owed() for n in owing if not self._holds_back(n, now)]
        return [entry for entry in entries if entry]

    def _takes_long(self, number: int) -> bool:
        """Whether the seat is about to make a long proof, or is a character about to think."""
        kind = self._referee.step_kind
        return kind in ("shuffle", "blind", "untag") or (kind == "move" and number in self._specs)

    def _note_turn(self) -> None:
        turn = (self._referee.rounds, self._referee.awaiting)
        self._just_dealt = self._turn is None or self._turn[0] != turn[0]
        self._same_turn, self._turn = turn == self._turn, turn

    def _holds_back(self, number: int, now: float) -> bool:
        """Whether the seat's entry would move the next round on before the scores are read."""
        if not self.sheet or self._referee.step_kind not in AFTER_SHEET:
            return False
        if number in self.people:
            return self.asks_next
        read_by = self._since + _SCORE_SHEET * self._context.pace
        return not self._is_any_in_play(self.people) and not self._is_time(read_by, now)

    def _move(self, number: int, now: float) -> bytes | None:
        seat, silence = self._seats[number], self._silence()
        if silence and self._has_someone_spoken(silence, now):
            return seat.play(silence)
        if number not in self._specs:
            over = silence and self._is_time(self._since + CALL_WINDOW, now)
            return seat.play(silence) if silence and over else None
        try:
            if number not in self._characters:
                self._characters[number] = characters.load(self._specs[number], self._referee.game)
            if number not in self._plans:
                character = self._characters[number]
                self._plans[number] = character(seat.view(), self._random("move", number))
            if not self._is_time(self._since + self._pause(number), now):
                return None
            return seat.play(self._plans[number])
        except Exception as error:  # A character may be anyone's code.
            raise self._failure(number, error) from error

    def _has_someone_spoken(self, silence: Move, now: float) -> bool:
        """Another node's word closes a window for calls, but never before a person could speak."""
        spoken = {seat for seat, move in self._referee.moves_made.items() if move != silence}
        if not spoken or spoken & self._seats.keys():
            return bool(spoken)
        return self._is_time(self._since + LEAST_WINDOW, now)

    def _failure(self, number: int, error: Exception) -> NodeError:
        if isinstance(error, NodeError) and error.reason == "broken-game":
            return error
        spec = self._specs[number]
        detail = error.detail if isinstance(error, NodeError) else f"{spec}: {error!r}"
        if number in self.people or spec in characters.CAST:
            return NodeError("character-failed", detail)
        self._failed(self._referee.players[number].name)
        return NodeError("home-made-failed", detail)

    def _pause(self, number: int) -> float:
        if self._silence():
            span = _CALL
        else:
            span = _FIRST_MOVE if self._just_dealt else _SAME_TURN if self._same_turn else _MOVE
        return self._random("pause", number).uniform(*span) * self._context.pace

    def _is_time(self, due: float, now: float) -> bool:
        if now < due:
            self.deadline = min(due, self.deadline or due)
        return now >= due

    def _silence(self) -> Move | None:
        return window_silence(self._referee)

    def _random(self, purpose: str, number: int) -> Random:
        """A generator that is the same after a crash, so that a character repeats its move."""
        parts = self._seed, self._referee.head, number.to_bytes(1)
        return Random(digest(f"secret/{purpose}", *parts))
