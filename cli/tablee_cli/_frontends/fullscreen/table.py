"""A round in progress: the felt, and all that is on it."""

from collections.abc import Sequence

from ..._text.typography import fit, width
from ..._ui.page import Scene, SeatRow, Text
from .bubbles import draw_bubble, speeches
from .canvas import Box, Canvas
from .cards import MEDIUM, SMALL, Brush, Size
from .faces import FACE_ROWS
from .felt import draw_felt
from .hands import draw_hand, draw_hidden_hand, draw_open_hands, open_hand_rows
from .layout import AIRY_FROM, card_size, lay_out
from .piles import draw_middle, has_piles, least_width
from .seats import draw_seat
from .spreads import Spreading, arrange, draw_spreads
from .theme import CHALK, FOCUS, Theme

LEAST_ROWS = 15  # For the felt and the rail under it.
_OPEN_HANDS = 110  # The most columns that they take.


def draw_table(canvas: Canvas, theme: Theme, box: Box, scene: Scene, feed: Sequence[Text]) -> None:
    """The rail at the bottom says whose turn it is."""
    brush = Brush(canvas, theme, scene.words)
    felt = draw_felt(canvas, theme, box, has_rail=True, is_round=box.rows > AIRY_FROM)
    _draw_rail(canvas, theme, box.cut_top(felt.rows)[1].inset(1), scene)
    if scene.open_hands:
        _draw_open_table(brush, felt, scene)
        return
    said = speeches(scene, feed)
    _draw_round(brush, felt, scene, is_talking=bool(said))
    for seat, text in said.items():
        draw_bubble(brush, felt, seat, text)


def _draw_rail(canvas: Canvas, theme: Theme, rail: Box, scene: Scene) -> None:
    banner = fit(f" {scene.banner} ", rail.columns) if scene.banner else ""
    # With no colours, a lit banner would run into the cards that stand on it.
    style = FOCUS if scene.my_turn and theme.has_colours else "bold"
    x = canvas.put(rail.x, rail.y, banner, style)
    if scene.note and x + width(scene.note) + 2 <= rail.right:
        canvas.put_right(rail.right, rail.y, f" {scene.note} ")


def _draw_round(brush: Brush, felt: Box, scene: Scene, *, is_talking: bool) -> None:
    canvas, theme, words = brush
    board, (own, *others) = scene.board, scene.seats
    layout = lay_out(
        felt,
        len(others),
        has_spreads=board.spreads is not None,
        enlarges=theme.has_pixels,
    )
    shown = _in_view(others, len(layout.others))
    is_crowded, middle = len(shown) < len(others), layout.middle
    for seat, box in zip(shown, layout.others, strict=True):
        if is_talking and box.rows == FACE_ROWS + 1:
            box = box._replace(rows=FACE_ROWS)  # The row under it goes to the bubble.
        draw_seat(brush, box, seat, layout.scale, board.alarming_hand)
    if is_crowded:
        row, middle = middle.cut_top(1)
        canvas.put_centred(
            row, row.y, words.t("console.more_seats", n=len(others) - len(shown)), CHALK
        )
        canvas.places["seats caption", 0] = row
    own_box = layout.own
    if layout.size == SMALL:
        own_box = own_box.cut_top(1)[1].inset(1)
    draw_seat(brush, own_box, own, layout.scale, board.alarming_hand)
    centre = felt.x + felt.columns // 2
    if scene.hand:
        draw_hand(brush, layout.hand, scene.hand, layout.size, centre)
    elif own.cards:
        draw_hidden_hand(brush, layout.hand, own.cards, layout.size, centre)
    _draw_board(brush, middle, layout.below, scene, layout.size)


def _in_view(others: Sequence[SeatRow], room: int) -> Sequence[SeatRow]:
    """If not all fit, those around the turn."""
    turn = next((n for n, seat in enumerate(others) if seat.status in ("turn", "silent")), 0)
    first = max(0, min(turn - room // 2, len(others) - room))
    return others[first : first + room]


def _draw_open_table(brush: Brush, felt: Box, scene: Scene) -> None:
    """A replay: the board, over everyone's cards."""
    inner, count = felt.inset(1, felt.rows >= AIRY_FROM), len(scene.seats)
    has_spreads = scene.board.spreads is not None
    size = min(MEDIUM, card_size(felt, has_spreads))
    room = inner.rows - size.rows - 3 - (SMALL.rows + 1) * (has_spreads and size != SMALL)
    rows = min(count * open_hand_rows(count, room), inner.rows - SMALL.rows - 1)
    middle, hands = inner.cut_top(inner.rows - rows)
    middle = middle.inset(0, middle.rows > size.rows + 3) if middle.rows > size.rows + 1 else middle
    draw_open_hands(brush, hands.centred(min(hands.columns, _OPEN_HANDS), rows), scene.seats)
    _draw_board(
        brush, middle, middle._replace(rows=0), scene, size if middle.rows > size.rows else SMALL
    )


def _draw_board(brush: Brush, middle: Box, below: Box, scene: Scene, size: Size) -> None:
    """The piles go above the spreads or to their left if the spreads gain by it."""
    if middle.rows < size.rows + 1 + bool(scene.board.alert):
        size = SMALL
    if scene.board.spreads is None:
        draw_middle(brush, middle, scene, size)
        return
    seats = {
        n: box.x + box.columns // 2
        for (kind, n), box in brush.canvas.places.items()
        if kind == "seat"
    }
    seats[scene.seats[0].number] = middle.x + middle.columns // 2
    has_cards = any(spread.cards for spread in scene.board.spreads)
    needs_piles = has_piles(scene) or bool(scene.board.alert)
    piles, room = middle.cut_top(size.rows + 2 + (middle.rows > size.rows + 9))
    if not needs_piles and room.rows < 1 and middle.rows > size.rows + 1:
        piles, room = middle.cut_top(middle.rows - 1)  # The last turns do without their captions.
    if not (
        needs_piles or has_cards or any(gesture.card or gesture.drawn for gesture in scene.gestures)
    ):
        rows = min(middle.rows, 2 * len(scene.board.spreads) + 1)  # There is nothing to picture.
        piles, room = middle._replace(columns=0), middle.centred(middle.columns, rows)
    elif below.rows > SMALL.rows:
        room = below.cut_top(max(0, piles.bottom - below.y))[1]
    laid = arrange(scene, room, size, seats) if room.rows > has_cards + needs_piles else None
    if not (laid and _is_ample(laid, scene, has_cards=has_cards)):
        aside = SMALL if middle.columns < 100 else min(size, MEDIUM)
        left, right = middle.cut_left(least_width(scene, aside) if needs_piles else 0)
        beside = arrange(scene, right, aside, seats)
        if not laid or _merit(beside) > _merit(laid):
            piles = left.centred(left.columns, min(left.rows, aside.rows + 2))
            size, room, laid = aside, right, beside
    if piles.columns:
        draw_middle(brush, piles, scene, size)
    draw_spreads(brush, room, scene, laid)


def _is_ample(laid: Spreading, scene: Scene, *, has_cards: bool) -> bool:
    is_whole = len(laid.places) == len(scene.board.spreads or ())
    return is_whole and (laid.manner.rows > SMALL.rows or not has_cards)


def _merit(laid: Spreading) -> tuple[int, int]:
    return len(laid.places), laid.manner.rows
