"""Whose hand the screen may show, when several people sit at one keyboard."""

from collections.abc import Collection, Sequence

from msgspec import Struct
from msgspec.structs import replace

from tablee_protocol import Choose, Move, Referee, Slot


def window_silence(referee: Referee) -> Move | None:
    """The move that lets a window for calls go by, if one is open."""
    need = referee.state.need
    return need.silence if isinstance(need, Choose) and referee.step_kind == "move" else None


class _Hold(Struct, frozen=True):
    """Who took the keyboard and when. ``played_from`` is their hand as they last made a move."""

    seat: int
    rounds: int
    step: int
    played_from: tuple[Slot, ...] | None = None


class KeyboardHolder:
    """Which of this node's ``seats``, those of its people, has the keyboard.

    `snapshots.Keyboard` tells the rules. A lone player always has it.
    """

    def __init__(self, referee: Referee, seats: Sequence[int]) -> None:
        self._referee, self._seats = referee, seats
        self._hold: _Hold | None = None

    @property
    def is_passed(self) -> bool:
        """Whether at least two of the people have a hand to keep from each other."""
        return len(self._playing()) > 1

    @property
    def seat(self) -> int | None:
        """The seat whose hand the screen may show now, if any."""
        if not self.is_passed:
            return next(iter(self._playing()), self._seats[0])
        return self._hold.seat if self._hold else None

    def take(self, seat: int | None) -> None:
        referee = self._referee
        self._hold = None if seat is None else _Hold(seat, referee.rounds, referee.step)

    def note_move(self) -> None:
        if self._hold:
            self._hold = replace(self._hold, played_from=self._referee.state.hands[self._hold.seat])

    def follow(self, attended: Collection[int], *, is_on_sheet: bool) -> None:
        """Hide the hand if its time is up. ``attended`` are the seats that no character plays."""
        if self._hold and (is_on_sheet or not self._lasts(self._hold, attended)):
            self._hold = None

    def wanted(self, attended: Collection[int]) -> int | None:
        """The seat whose person must take the keyboard to make a move."""
        asked = [seat for seat in self._seats if seat in attended and seat in self._asked()]
        is_served = self.seat in asked or window_silence(self._referee)
        return None if is_served else next(iter(asked), None)

    def _lasts(self, hold: _Hold, attended: Collection[int]) -> bool:
        """Whether that hand may still be shown."""
        referee, asked = self._referee, self._asked()
        if referee.rounds != hold.rounds or window_silence(referee):
            return False
        if not asked or hold.seat in asked:
            return True
        if hold.played_from is not None:
            # Whoever drew as their turn ended must see the card, and then hides the hand.
            return not set(referee.state.hands[hold.seat]) <= set(hold.played_from)
        return referee.step == hold.step or not any(seat in attended for seat in asked)

    def _asked(self) -> tuple[int, ...]:
        return self._referee.awaiting if self._referee.step_kind == "move" else ()

    def _playing(self) -> list[int]:
        state, asked = self._referee.state, self._asked()
        return [seat for seat in self._seats if seat in asked or state.standing(seat)]
