"""From a node's snapshots to the updates that a program reads."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tablee_protocol import Conviction, Event, Game, Move, Player, Reseated, Scored, View

from ..snapshots import Table


class Update(Struct, frozen=True, kw_only=True):
    """What has happened since the last update, and how the game stands after it.

    Every seat number in it, those of its events too, is a place in its own ``players``. Numbers
    change with the seats: a `Reseated` event is always the first of its update.

    Attributes:
        view: all that the program's seat may know. It is None for someone with no seat, and in an
            update that only catches up on what came before a change of seats.
        absent: the seats whose computers are not heard.
        winners: empty until the game is won.
        conviction: a cheat has stopped the game, unless the others go on without them.
    """

    game: Game
    players: tuple[Player, ...]
    totals: tuple[int, ...]
    events: tuple[Event, ...] = ()
    view: View[Any] | None = None
    absent: tuple[int, ...] = ()
    winners: tuple[int, ...] = ()
    conviction: Conviction | None = None

    @property
    def names(self) -> tuple[str, ...]:
        """The name of each seat's player."""
        return tuple(player.name for player in self.players)

    @property
    def moves(self) -> tuple[Move, ...]:
        """The legal moves if the table is waiting for one from the program, and otherwise none."""
        return self.view.moves if self.view else ()

    def __repr__(self) -> str:
        """Without the game's definition and its whole history, which would fill a screen."""
        shown = ("names", "totals", "events", "moves", "absent", "winners", "conviction")
        fields = (f"{name}={value!r}" for name in shown if (value := getattr(self, name)))
        return f"<Update {', '.join(fields)}>"


class Chronicle:
    """Tells each event of a node's games once, however far apart its snapshots are."""

    def __init__(self) -> None:
        self._game = b""
        self._told: tuple[Event, ...] = ()
        self._standing: Update | None = None

    def news(self, table: Table, *, asks: bool) -> Iterator[Update]:
        """The updates that lead to this snapshot, if it shows anything new or ``asks`` anew."""
        history = table.shown.history
        start = _shared_length(self._told, history) if table.id == self._game else 0
        self._game, self._told = table.id, history
        for index, event in enumerate(history[start:], start):
            if isinstance(event, Reseated) and index > start:
                yield Update(
                    game=table.game,
                    players=event.before,
                    totals=_totals_after(table, history[:index]),
                    events=history[start:index],
                )
                start = index
        standing = Update(
            game=table.game,
            players=table.players,
            totals=table.shown.state.totals,
            view=table.view,
            absent=tuple(sorted(table.company.absent)),
            winners=table.progress.winners or (),
            conviction=table.progress.conviction,
        )
        if history[start:] or standing != self._standing or asks:
            self._standing = standing
            yield replace(standing, events=history[start:])


def _shared_length(told: tuple[Event, ...], history: tuple[Event, ...]) -> int:
    """A node that was left out may have seen a few events that the others' log does not have."""
    if history[: len(told)] == told:
        return len(told)
    pairs = enumerate(zip(told, history, strict=False))
    return next((index for index, (old, new) in pairs if old != new), len(history))


def _totals_after(table: Table, events: Sequence[Event]) -> tuple[int, ...]:
    """The node keeps no earlier state, so past totals come from the events that announce them."""
    charter = table.charter
    totals = charter.continues.totals if charter.continues else (0,) * len(charter.players)
    for event in events:
        if isinstance(event, Reseated):
            totals = event.totals
        elif isinstance(event, Scored):
            pairs = zip(totals, event.totals, strict=True)
            totals = tuple(old if new is None else new for old, new in pairs)
    return totals
