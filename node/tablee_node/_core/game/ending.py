"""Seeing to it that every player gets a game's last entries."""

from collections.abc import Iterable

from ..._storage.seat_folder import SeatFolder
from ..links.messages import Position
from .ledger import Ledger
from .remote_players import RemotePlayers


class Ending:
    """Who may still lack the end of the game, kept on disk so that `resume` can serve it to them.

    Only those count who were needed up to the end: anyone else was free to go.
    """

    def __init__(self, ledger: Ledger, others: RemotePlayers, folder: SeatFolder) -> None:
        self._referee, self._others, self._folder = ledger.referee, others, folder
        self._stored = folder.lacking_end()
        over = self._referee.winners is not None
        self._unaware = set(self._stored) if over else self._needed()

    def _needed(self) -> set[bytes]:
        return {key for seat, key in self._others.keys.items() if seat in self._others.needed()}

    @property
    def lacking(self) -> tuple[int, ...]:
        """The seats of those who may lack the end."""
        return tuple(seat for seat, key in self._others.keys.items() if key in self._stored)

    def hear(self, keys: Iterable[bytes], position: Position) -> None:
        """Note how far those people say that their log goes."""
        if self._referee.winners is not None and position.head == self._referee.head:
            self._unaware.difference_update(keys)

    def poll(self) -> None:
        """Store who lacks the end. Call it before the end is stored, in case of a crash between."""
        if self._referee.winners is None:
            self._unaware = self._needed()
            return
        for seat, status in self._others.statuses().items():
            if status.position:
                self.hear([self._others.keys[seat]], status.position)
        if self._unaware != self._stored:
            self._stored = set(self._unaware)
            self._folder.set_lacking_end(self._stored)
