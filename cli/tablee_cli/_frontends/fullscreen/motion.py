"""Things that move: a card on its way, a deal going round, a call that bursts out.

The table is always drawn as it now is, and these pass over it, so nothing waits for them. They are
made from a scene's gestures, which everyone sees alike: a card from the stock travels face down.
"""

import time
from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeAlias

from tablee_protocol import Card

from ..._text.typography import width
from ..._ui.page import Scene
from ...games._gestures import Gesture
from .canvas import Box, Canvas
from .cards import SMALL, TINY, Brush, draw_card, draw_place
from .theme import FELT, FOCUS, LIT, URGENT, Theme

SECONDS = 0.25
_MOST_STEPS = 4  # More at once is a table that is catching up.
_MOST_DRAWN = 4
_RAYS = {"\\": (-1, -1), "|": (0, -1), "/": (1, -1), "─": (1, 0)}

_Place: TypeAlias = tuple[str, int]


class _Flight(NamedTuple):
    """A card between two places, from one share of `SECONDS` to another."""

    card: Card | None
    source: _Place
    target: _Place
    leaves: float = 0
    lands: float = 1


class Motion:
    """What is moving now. It compares each scene with the one before."""

    def __init__(self) -> None:
        self.is_wanted = True
        self.clock = time.monotonic
        self._seen: tuple[str, int] | None = None
        self._moving: list[tuple[float, _Flight | Gesture]] = []  # Each with when it began.

    @property
    def is_moving(self) -> bool:
        return bool(self._moving)

    def stop(self) -> None:
        self._moving = []

    def draw(self, canvas: Canvas, theme: Theme, table: Box, name: str, scene: Scene) -> None:
        now, new = self.clock(), self._news(name, scene)
        # A burst outlives the draw that follows it at once, but only one card goes to the pile.
        is_covered = any(map(_goes_to_pile, new))
        self._moving = [
            (since, thing)
            for since, thing in self._moving
            if now - since < SECONDS and not (is_covered and _goes_to_pile(thing))
        ] + [(now, thing) for thing in new if self.is_wanted]
        brush = Brush(canvas, theme, scene.words)
        places = dict(canvas.places)
        if hand := places.get(("hand", 0)):
            places["seat", scene.seats[0].number] = hand
        for since, thing in self._moving:
            if isinstance(thing, Gesture):
                _draw_burst(canvas, table, thing, (now - since) / SECONDS)
            else:
                _draw_flight(brush, table, places, thing, (now - since) / SECONDS)

    def _news(self, name: str, scene: Scene) -> list[_Flight | Gesture]:
        """What starts to move with this scene: cards, and the gestures that are shouted."""
        if not any(seat.cards for seat in scene.seats):
            return []  # The cards are still being shuffled.
        before, self._seen = self._seen, (name, len(scene.gestures))
        if before and before[0] == name:
            new = scene.gestures[before[1] :]
            if len(new) > _MOST_STEPS or len(scene.gestures) < before[1]:
                self.stop()
                return []
            flights = [flight for gesture in new for flight in _flights(gesture)]
            return [*flights, *(gesture for gesture in new if gesture.shout)]
        self.stop()
        seats = [seat.number for seat in (*scene.seats[1:], scene.seats[0]) if seat.cards]
        return [] if scene.gestures else [*_dealt([*seats, *seats])]


def _goes_to_pile(thing: _Flight | Gesture) -> bool:
    return isinstance(thing, _Flight) and thing.target[0] == "top"


def _flights(gesture: Gesture) -> Iterator[_Flight]:
    seat = ("seat", gesture.seat)
    if gesture.card:
        yield _Flight(gesture.card, seat, ("top", 0))
    if gesture.taken:
        yield _Flight(gesture.taken, ("top", 0), seat)
    if gesture.spread is not None:
        yield from (_Flight(card, seat, ("spread", gesture.spread)) for card in gesture.added[:1])
    yield from _dealt([gesture.seat] * min(gesture.drawn, _MOST_DRAWN))


def _dealt(seats: list[int]) -> Iterator[_Flight]:
    """One card from the stock to each, one after another."""
    lasts = 1 if len(seats) == 1 else 0.5
    for place, seat in enumerate(seats):
        leaves = (1 - lasts) * place / max(1, len(seats) - 1)
        yield _Flight(None, ("stock", 0), ("seat", seat), leaves, leaves + lasts)


def _within(table: Box, box: Box) -> Box:
    x = max(table.x, min(box.x, table.right - box.columns))
    return box._replace(x=x, y=max(table.y, min(box.y, table.bottom - 1 - box.rows)))


def _draw_flight(
    brush: Brush, table: Box, places: Mapping[_Place, Box], flight: _Flight, share: float
) -> None:
    # In a game with no such pile, cards come from the middle of the table and go there.
    source, target = (places.get(end, table) for end in (flight.source, flight.target))
    if not flight.leaves <= share < flight.lands:
        return
    size: tuple[int, int] = SMALL if flight.card or flight.lands - flight.leaves == 1 else TINY
    if flight.target[0] == "top" and flight.target in places:
        size = target.columns, target.rows
        brush.canvas.fill(target, FELT)
        draw_place(brush.canvas, target)
    way = 1 - (1 - (share - flight.leaves) / (flight.lands - flight.leaves)) ** 2  # It slows down.
    start, end = source.centred(*size), target.centred(*size)
    x, y = (round(a + (b - a) * way) for a, b in ((start.x, end.x), (start.y, end.y)))
    draw_card(brush, _within(table, Box(x, y, *size)), flight.card)


def _draw_burst(canvas: Canvas, table: Box, gesture: Gesture, share: float) -> None:
    reach = 1 + int(share * 3)
    seat = canvas.places.get(("seat", gesture.seat), table)
    box = _within(table, seat.centred(width(gesture.shout) + 2 + 2 * reach, 3))
    centre = box.centred(1, 1)
    for ray, (across, down) in _RAYS.items():
        for side in (1, -1):
            x = centre.x + side * across * (box.columns // 2 + reach)
            y = centre.y + side * down * (1 + (reach + 1) // 2)
            if table.holds(Box(x, y, 1, 2)):
                canvas.put(x, y, ray, LIT)
    canvas.fill(box, URGENT if gesture.is_suffered else FOCUS)
    canvas.put_centred(box, centre.y, gesture.shout)
