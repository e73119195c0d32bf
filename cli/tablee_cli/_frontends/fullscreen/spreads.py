"""What lies on the table, such as melds: as cards near their owner, or smaller if they are many."""

from collections.abc import Mapping, Sequence
from itertools import dropwhile
from typing import NamedTuple

from ..._screens.table.scene import owner_of
from ..._text.typography import fit, width
from ..._ui.page import Scene
from ...games import Spread
from .canvas import Box
from .cards import MEDIUM, SLIVER, SMALL, Brush, Size, draw_fan, draw_slip, fan_width
from .theme import CHALK, CREAM, FOCUS, LIT, PAPER


class Manner(NamedTuple):
    """A way to draw every spread: as cards of a ``size`` or else in one row, and how far apart."""

    size: Size | None
    pitch: int = 0
    gap: int = 2
    gap_rows: int = 0
    owner_room: int = 0

    @property
    def rows(self) -> int:
        return self.size.rows + 1 if self.size else 1


_MANNERS = (
    Manner(MEDIUM, MEDIUM.columns, 4, 1),
    Manner(MEDIUM, 4, 4, 1),
    Manner(SMALL, 4, 3, 1),
    Manner(SMALL, SLIVER),
    Manner(Size(SLIVER, 2), SLIVER),
    Manner(None, gap=3, gap_rows=1, owner_room=14),
    Manner(None, gap=3, owner_room=14),
    Manner(None, owner_room=6),
    Manner(None, gap=1),
)


class Spreading(NamedTuple):
    """Where each spread lies, by its number. One that is missing has found no room."""

    manner: Manner
    places: Mapping[int, Box]


def arrange(scene: Scene, box: Box, largest: Size, owners: Mapping[int, int]) -> Spreading:
    """The largest manner in which all fit. ``owners`` has the column of each seat."""
    spreads = scene.board.spreads or ()
    has_cards = any(spread.cards for spread in spreads)
    for manner in _MANNERS:
        if manner.size and (not has_cards or manner.size.rows > max(SMALL.rows, largest.rows - 2)):
            continue
        sizes = {n: _width(scene, spread, manner) for n, spread in enumerate(spreads)}
        if manner.size and max(sizes.values()) >= box.columns:
            continue
        middle = box.x + box.columns // 2
        near = {
            n: owners.get(s.owner, middle) if s.owner is not None else middle
            for n, s in enumerate(spreads)
        }
        for wishes in (near, {}) if manner.rows > SMALL.rows else ({},):
            if len(places := _shelve(sizes, box, manner, wishes)) == len(spreads):
                return Spreading(manner, places)
    # The last row will say how many are missing. Those that the raised cards fit never are.
    wanted = sorted(sizes, key=lambda number: number not in scene.marked)
    box = box._replace(rows=box.rows - 1)
    return Spreading(manner, _shelve({n: sizes[n] for n in wanted}, box, manner, {}))


def _shelve(
    sizes: Mapping[int, int], box: Box, manner: Manner, wishes: Mapping[int, int]
) -> dict[int, Box]:
    """Each in turn takes the free place that is nearest to its wish, or else the first."""
    pitch = manner.rows + manner.gap_rows
    left = box.x + 1  # The column before a spread is for its mark.
    shelves = [[(left, box.right)] for _ in range((box.rows + manner.gap_rows) // pitch)]
    places = {}
    for number, size in sizes.items():
        size = min(size, box.right - left)
        wish = wishes[number] - size // 2 if wishes else left
        offers = [
            (abs(x - wish) + 4 * pitch * row if wishes else row, row, x, start, end)
            for row, gaps in enumerate(shelves)
            for start, end in gaps
            if end - start >= size
            for x in [max(start, min(wish, end - size))]
        ]
        if offers:
            _, row, x, start, end = min(offers)
            shelves[row].remove((start, end))
            shelves[row] += [(start, x - manner.gap), (x + size + manner.gap, end)]
            places[number] = Box(x, box.y + row * pitch, size, manner.rows)
    if places and not wishes:
        shift = (box.right - max(place.right for place in places.values())) // 2
        places = {number: place._replace(x=place.x + shift) for number, place in places.items()}
    return places


def _head(scene: Scene, spread: Spread, owner_room: int) -> str:
    return f"{spread.label} {fit(owner_of(scene, spread), owner_room)}".strip()


def _width(scene: Scene, spread: Spread, manner: Manner) -> int:
    if manner.size and spread.cards:
        cards = fan_width(len(spread.cards), manner.size, manner.pitch)
        return max(cards, width(f"{spread.label} {spread.note}".strip()))
    return width(_head(scene, spread, manner.owner_room)) + 1 + width(spread.text)


def draw_spreads(brush: Brush, box: Box, scene: Scene, arrangement: Spreading) -> None:
    canvas, theme, words = brush
    spreads, (manner, places) = scene.board.spreads or (), arrangement
    # The reader's own last turn is no news, once another has followed it.
    news = [*dropwhile(lambda gesture: gesture.seat == words.seat, scene.recent)] or scene.recent
    for number, place in places.items():
        spread, is_marked = spreads[number], number in scene.marked
        fresh = {card for gesture in news if gesture.spread == number for card in gesture.added}
        papers = [CREAM if card in fresh else PAPER for card in spread.cards]
        style = FOCUS if is_marked else CHALK if spread.owner is None else theme.seat(spread.owner)
        canvas.places["spread", number] = place
        if manner.size and spread.cards:
            draw_fan(brush, place.x, place.y, spread.cards, manner.size, manner.pitch, papers)
            _mark_fresh(brush, place, manner, papers)
            last = words.t("felt.fits") if is_marked else owner_of(scene, spread)
            label = f"{spread.label} {spread.note}".strip()
            if width(label) + min(width(last), SLIVER + 1) < place.columns:
                label = f"{label} {last}".strip()
            y = place.bottom - 1
            canvas.put(place.x, y, fit(label, place.columns), style)
        else:
            y, head = place.y, fit(_head(scene, spread, manner.owner_room), place.columns - 2)
            x = canvas.put(place.x, y, head, style) + 1
            _draw_in_a_row(brush, Box(x, y, place.right - x, 1), spread, papers)
        canvas.put(place.x - 1, y, "▸" if is_marked else "", LIT)
    if not spreads:
        _say(brush, box.centred(box.columns, 1), words.t("table.nothing_laid"))
    elif hidden := len(spreads) - len(places):
        _say(brush, box.cut_top(box.rows - 1)[1], words.t("console.more_spreads", n=hidden))


def _say(brush: Brush, row: Box, text: str) -> None:
    brush.canvas.put_centred(row, row.y, text, CHALK)
    brush.canvas.places["spreads caption", 0] = row.centred(min(row.columns, width(text)), 1)


def _mark_fresh(brush: Brush, place: Box, manner: Manner, papers: Sequence[str]) -> None:
    """As in the hand, a new card has a sign as well as a colour."""
    for position, paper in enumerate(papers):
        if paper == CREAM:
            across = 1 if manner.rows > SMALL.rows else 2
            brush.canvas.put(place.x + position * manner.pitch + across, place.bottom - 2, "+")


def _draw_in_a_row(brush: Brush, box: Box, spread: Spread, papers: Sequence[str]) -> None:
    names, x = spread.text.split(" "), box.x
    if len(names) != len(spread.cards) or width(spread.text) > box.columns:
        brush.theme.write_on_paper(brush.canvas, x, box.y, fit(spread.text, box.columns), "bold")
        return
    brush.canvas.fill(box, f"bg:{PAPER}")
    for name, card, paper in zip(names, spread.cards, papers, strict=True):
        x = draw_slip(brush, x, box.y, card, name, paper) + 1
