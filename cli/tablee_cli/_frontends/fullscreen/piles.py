"""The middle of the table: the stock, the cards played since the reader's turn, and the demand."""

from collections.abc import Sequence

from ..._text.typography import fit, width, wrap
from ..._ui.page import Scene
from ...games._gestures import Demand, Gesture
from . import art
from .canvas import Box
from .cards import MEDIUM, SMALL, Brush, Size, draw_card, draw_place
from .theme import BLACK, CHALK, DULL, LIT, PAINTS, PAPER, SCARLET, URGENT, WHITE

_CAPTION = 10  # The columns that a pile or a gesture would like for its words.
_DEMAND_TEXT = 12


def has_piles(scene: Scene) -> bool:
    board = scene.board
    return bool(board.stock is not None or board.top or board.top_label or scene.demand)


def least_width(scene: Scene, size: Size) -> int:
    """For the stock, the top card and the demand alone."""
    piles = (scene.board.stock is not None) + bool(scene.board.top or scene.board.top_label)
    demand = _demand_width(scene.demand, 1) + 1 if scene.demand else 0
    return max(piles * _slot(size) + demand, min(width(scene.board.alert) + 1, 3 * _CAPTION))


def _slot(size: Size) -> int:
    return max(size.columns + 2, _CAPTION + 1)


def draw_middle(brush: Brush, box: Box, scene: Scene, size: Size) -> None:
    """All in one row, or the gestures in a row of their own where there is height for it."""
    alert = "" if scene.demand and scene.demand.penalty else scene.board.alert
    spare = box.rows - size.rows - 1 - bool(alert)
    has_two_rows = has_piles(scene) and spare >= SMALL.rows + 4
    if has_two_rows:
        gestures_size = MEDIUM if spare >= MEDIUM.rows + 6 else SMALL
        gap = min(2, spare - gestures_size.rows - 3)
        whole = box.centred(box.columns, box.rows - spare + gestures_size.rows + 2 + gap)
        above, rest = whole.cut_top(gestures_size.rows + 2)
        row = rest.cut_top(gap)[1]
        _draw_gestures(brush, above, scene, scene.trail, gestures_size, None)
    else:
        row = box.centred(box.columns, min(box.rows, size.rows + 2 + bool(alert)))
    row, last = row.cut_top(row.rows - bool(alert))
    _draw_row(brush, row, scene, size, None if has_two_rows else scene.trail)
    if alert:
        text = fit(f" {alert} ", last.columns)
        place = last.centred(width(text), 1)
        if stock := brush.canvas.places.get(("stock caption", 0)):
            place = place._replace(x=min(stock.x, last.right - place.columns))
        brush.canvas.places["alert", 0] = place
        brush.canvas.put(place.x, place.y, text, URGENT)


def _draw_row(
    brush: Brush, box: Box, scene: Scene, size: Size, trail: Sequence[Gesture] | None
) -> None:
    board, demand, is_trail = scene.board, scene.demand, trail is not None
    scale = 2 if size.rows > SMALL.rows and box.rows >= 8 else 1
    if demand and _demand_width(demand, scale) + 2 * _slot(size) + 2 > box.columns:
        scale = 1
    plate = _demand_width(demand, scale) if demand else 0
    # Without gestures the piles close ranks. With them they keep to the sides, and never move.
    wanted = 2 * _slot(size) + plate + 6
    if is_trail:
        wanted = max(wanted, _slot(size) + plate + (len(scene.seats) + 1) * (_slot(SMALL) + 3))
    box = box.centred(min(box.columns, wanted), box.rows)
    if board.stock is not None:
        slot, box = box.cut_left(_slot(size))
        _draw_stock(brush, slot, scene, size)
    if demand:
        box, slot = box.cut_left(box.columns - plate)
        _draw_demand(brush, slot._replace(rows=min(slot.rows, size.rows + 1)), demand, scale)
    gestures = [*(trail or ())]
    played = [place for place, gesture in enumerate(gestures) if gesture.card]
    top = played[-1] if played and gestures[played[-1]].card == board.top else None
    if top is None and (board.top or board.top_label):
        top = len(gestures) if played else 0
        gestures.insert(top, Gesture(-1, "", card=board.top))
    _draw_gestures(
        brush, box.inset(box.columns > _slot(size) + 1), scene, gestures, size, top, is_trail
    )


def _draw_stock(brush: Brush, slot: Box, scene: Scene, size: Size) -> None:
    canvas, card = brush.canvas, slot.centred(size.columns, 0)._replace(y=slot.y, rows=size.rows)
    if scene.board.stock:
        draw_card(brush, card, None)
    else:
        draw_place(canvas, card)
    caption = f"{brush.words.t('table.stock')} {scene.board.stock}"
    canvas.put_centred(slot, card.bottom, caption, CHALK)
    canvas.answer(card, scene.pile_clicks.get("stock"))
    canvas.places["stock", 0] = card
    canvas.places["stock caption", 0] = Box(slot.x, card.bottom, slot.columns, 1)


def _draw_gestures(
    brush: Brush,
    box: Box,
    scene: Scene,
    gestures: Sequence[Gesture],
    size: Size,
    top: int | None,
    is_trail: bool = True,
) -> None:
    """Oldest first. ``top`` is the one that is the pile, which is kept when some must go."""
    if not gestures:
        return
    canvas, kept = brush.canvas, [*enumerate(gestures)]
    others = min(size, MEDIUM) if top is None or size > MEDIUM else SMALL
    if len(gestures) * _slot(others) + size.columns - others.columns > box.columns:
        others = SMALL
    if top is None:
        box, size = box.cut_top(size.rows - others.rows)[1], others
    extra = (size.columns - others.columns) * (top is not None)
    # What the seats already say goes first, then the oldest. Names are cut before a card is lost.
    spare = [
        (n, gesture)
        for n, gesture in kept
        if n != top and not (gesture.card or gesture.is_suffered)
    ]
    while spare and len(kept) * (_CAPTION - 1) + extra > box.columns and len(kept) > 1:
        kept.remove(spare.pop(0))
    while len(kept) > 1:
        least = _CAPTION - 1 if len(kept) > len(scene.seats) else others.columns + 1
        if len(kept) * least + extra <= box.columns:
            break
        del kept[kept[0][0] == top]
    # Room is kept for a card from each seat, so that those on the table stay where they are.
    expected = min(len(scene.seats), (box.columns - extra) // _CAPTION) if is_trail else 1
    count = max(len(kept), expected)
    pitch = min(_slot(others) + 3, (box.columns - extra) // count)
    latest = max((place for place, gesture in kept if gesture.card), default=None)
    x = box.centred(pitch * count + extra, 0).x
    for place, gesture in kept:
        card_size = size if place == top else others
        slot = Box(x, box.y, pitch + extra * (place == top), min(box.rows, size.rows + 2))
        card = Box(
            slot.centred(card_size.columns, 0).x, box.y + size.rows - card_size.rows, *card_size
        )
        is_latest = place == top or (top is None and place == latest)
        _draw_gesture(brush, card, gesture, PAPER if is_latest else DULL)
        _draw_caption(brush, slot.cut_top(size.rows)[1], scene, gesture, is_top=place == top)
        if x > box.x and place != kept[0][0] and pitch >= others.columns + 3:
            canvas.put(
                x - 1 + (pitch - others.columns) % 2, card.bottom - others.rows // 2 - 1, "›", CHALK
            )
        if place == top:
            canvas.answer(card, scene.pile_clicks.get("top"))
            canvas.places["top", 0] = card
            canvas.places["top caption", 0] = slot.cut_top(size.rows)[1]
        else:
            canvas.places["gesture", place] = slot
        x = slot.right


def _draw_gesture(brush: Brush, card: Box, gesture: Gesture, paper: str) -> None:
    canvas, middle = brush.canvas, card.y + (card.rows - 1) // 2
    if gesture.card or gesture.drawn:
        draw_card(brush, card, gesture.card, paper)
    else:
        draw_place(canvas, card)
    if gesture.drawn and not gesture.card:
        canvas.put_centred(
            card,
            middle,
            f" +{gesture.drawn} "[: card.columns],
            URGENT if gesture.is_suffered else "bold",
        )
    elif not gesture.card and gesture.seat >= 0:
        canvas.put_centred(
            card,
            middle,
            " × " if gesture.is_suffered else "–",
            URGENT if gesture.is_suffered else CHALK,
        )


def _draw_caption(brush: Brush, box: Box, scene: Scene, gesture: Gesture, *, is_top: bool) -> None:
    """Who played it, and what it did. Among spreads, which have owners, the pile has none."""
    canvas, theme, words = brush
    label = scene.board.top_label
    if gesture.seat < 0 or (is_top and scene.board.spreads is not None):
        canvas.put_centred(box, box.y, label, CHALK)
        return
    name = fit(words.name(gesture.seat), box.columns - 1)  # So that two names never touch.
    canvas.put_centred(box, box.y, name, theme.seat(gesture.seat))
    caption = gesture.caption or (label if is_top and width(label) <= box.columns else "")
    if box.rows > 1:
        canvas.put_centred(box, box.y + 1, caption, LIT if gesture.is_suffered else CHALK)


def _signs(demand: Demand, scale: int) -> list[art.Drawing]:
    if demand.penalty:
        return [art.drawing("signs", name, scale) for name in ("plus", *str(demand.penalty))]
    return [art.drawing("signs", f"{suit}-large" if scale > 1 else suit) for suit in demand.suit]


def _demand_width(demand: Demand, scale: int) -> int:
    signs = sum(sign.columns + 1 for sign in _signs(demand, scale))
    return signs + scale + (_DEMAND_TEXT if signs else 2 * _DEMAND_TEXT)


def _draw_demand(brush: Brush, box: Box, demand: Demand, scale: int) -> None:
    canvas, theme, _ = brush
    ink = WHITE if demand.penalty else theme.ink(demand.suit) if demand.suit else BLACK
    canvas.fill(box, f"bg:{SCARLET if demand.penalty else PAPER} fg:{ink}")
    canvas.places["demand", 0] = box
    x = box.x + scale
    for sign in _signs(demand, scale):
        # A spare row is shared out, half above the sign and half below.
        blank = ("." * sign.columns,) * (box.rows - sign.rows)
        art.draw(canvas, theme, x, box.y, sign._replace(pixels=(*blank, *sign.pixels, *blank)), ink)
        x += sign.columns + 1
    text = Box(x, box.y, box.right - x - 1, box.rows)
    detail = "" if demand.penalty else f"fg:{PAINTS['G']}"
    lines = [
        (line, style)
        for words, style in ((demand.headline, "bold"), (demand.detail, detail))
        for line in wrap(words, text.columns, cut_words=True)
        if line
    ][: box.rows]
    for y, (line, style) in enumerate(lines, text.centred(0, len(lines)).y):
        canvas.put_centred(text, y, line, style)
