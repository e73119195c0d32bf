"""A round in progress: players, piles, melds, the banner and the hand."""

from collections.abc import Sequence

from ..._screens.table.scene import owner_of
from ..._text.typography import fit, width
from ..._ui.page import Scene, SeatRow
from .canvas import Canvas
from .cards import LARGE, SMALL, Size, draw_face, draw_hand, draw_pile
from .theme import FOCUS, HEADING, RULE, TONES, URGENT, Theme

_TALL = 29  # Rows from which cards are large.
_PILES = 27  # Columns kept for the piles, and the suit asked under them.
_MARKS = {"": " ", "turn": "▸", "silent": "?", "out": " "}
_MOST_BACKS = 12
_FEWEST_SEAT_ROWS = 7
_UNDER_SEATS = 5  # Rows that a crowd of players must leave to the board and the history.
_LABEL = 12  # Columns for the name of a pile.


def rule(canvas: Canvas, y: int, title: str = "", style: str = HEADING) -> None:
    canvas.put(0, y, "─" * canvas.columns, RULE)
    if title:
        canvas.put(2, y, f" {fit(title, canvas.columns - 5)} ", style)


def draw_scene(canvas: Canvas, theme: Theme, scene: Scene, bottom: int) -> range:
    """Draw from row 1 down to ``bottom``, and return the rows that are left for the history."""
    size = LARGE if bottom >= _TALL else SMALL
    top = 1 + (size == LARGE)
    air = size == LARGE
    hand_rows = len(scene.seats) + 1 if scene.open_hands else size.rows + 2 + air
    banner = bottom - 1 - (0 if scene.onlooker else hand_rows)
    seat_rows = min(len(scene.seats), max(_FEWEST_SEAT_ROWS, banner - top - 1 - _UNDER_SEATS))
    _draw_seats(canvas, theme, scene, top, seat_rows)
    _draw_piles(canvas, theme, scene, top, size)
    board = scene.board
    has_piles = (
        board.stock is not None or board.top or board.top_label or board.demand or board.alert
    )
    y = top + max(seat_rows + 1, size.rows + 2 + bool(board.demand) if has_piles else 0)
    if scene.board.spreads is not None:
        rule(canvas, y, scene.words.t("table.on_the_table"))
        y = _draw_spreads(canvas, theme, scene, range(y + 1, banner - 1))
    if scene.board.spreads is None or banner - y > 3:
        rule(canvas, y)
        y += 1
    rule(canvas, banner, scene.banner, URGENT if scene.my_turn else HEADING)
    if scene.note and width(scene.banner + scene.note) + 9 <= canvas.columns:
        canvas.put_right(canvas.columns - 2, banner, f" {scene.note} ")
    draw_hand(canvas, theme, scene.words, scene.hand, banner + 1 + air, size)
    _draw_open_hands(canvas, theme, scene, banner + 1)
    return range(y, banner)


def _seats_in_view(seats: Sequence[SeatRow], rows: int) -> Sequence[SeatRow]:
    """If not all fit: the reader and those around the turn, with a row left to say so."""
    if len(seats) <= rows:
        return seats
    others, room = seats[1:], rows - 2
    turn = next((n for n, seat in enumerate(others) if seat.status in ("turn", "silent")), 0)
    first = max(0, min(turn - room // 2, len(others) - room))
    return [seats[0], *others[first : first + room]]


def _draw_seats(canvas: Canvas, theme: Theme, scene: Scene, top: int, rows: int) -> None:
    t, dim = scene.words.t, TONES["dim"]
    tag = f" {t('table.character')}"
    wanted = max(width(seat.name) + width(tag) * seat.is_character for seat in scene.seats)
    names = max(10, min(wanted, 15 + (canvas.columns - 80) // 3))
    backs = _MOST_BACKS + 1 if canvas.columns >= 100 else 0
    cards_end = 3 + names + 4
    total_end = cards_end + backs + 6
    note_room = canvas.columns - _PILES + 3 - total_end - 2
    canvas.put(1, top, {0: "", 1: "↓", -1: "↑"}[scene.board.direction], TONES["accent"])
    canvas.put(3, top, t("table.column.player"), dim)
    canvas.put_right(cards_end + 1, top, t("table.column.cards"), dim)
    canvas.put_right(total_end, top, t("table.column.points"), dim)
    canvas.put(total_end + 2, top, t("table.column.last"), dim)
    seats = _seats_in_view(scene.seats, rows)
    if hidden := len(scene.seats) - len(seats):
        canvas.put(3, top + rows, t("console.more_seats", n=hidden), dim)
    for y, seat in enumerate(seats, top + 1):
        style = _seat_style(seat)
        canvas.put(1, y, _MARKS[seat.status], style)
        x = canvas.put(3, y, fit(seat.name, names - width(tag) * seat.is_character), style)
        canvas.put(x, y, tag if seat.is_character else "", dim)
        if seat.status != "out":
            alarming = seat.cards == scene.board.alarming_hand
            canvas.put_right(cards_end, y, str(seat.cards), TONES["bad"] if alarming else "")
            canvas.put(cards_end + 1, y, "▮" * min(seat.cards, max(0, backs - 1)), "fg:#5f87af")
        canvas.put_right(total_end, y, str(seat.total), dim if seat.status == "out" else "")
        note = seat.note
        while width(note) > note_room and ", " in note:
            note = note.partition(", ")[2]
        plain = seat.status in ("", "turn")
        theme.write(canvas, total_end + 2, y, fit(note, note_room), "" if plain else style)


def _seat_style(seat: SeatRow) -> str:
    styles = {"turn": TONES["accent"], "silent": TONES["bad"], "out": TONES["dim"]}
    return styles.get(seat.status, "bold" if seat.mine else "")


def _draw_piles(canvas: Canvas, theme: Theme, scene: Scene, top: int, size: Size) -> None:
    """The stock and the face-up pile, if the game has them."""
    board, words, edge = scene.board, scene.words, canvas.columns - 1
    stock, pile = edge - 16, edge - 5
    half, under = size.columns // 2, top + size.rows + 1
    stock_label = "" if board.stock is None else words.t("table.stock")
    for centre, label in ((stock, stock_label), (pile, fit(board.top_label, _LABEL))):
        canvas.put(centre - width(label) // 2, top, label, TONES["dim"])
    if board.stock is not None:
        draw_pile(canvas, (stock - half, top + 1), size, not board.stock)
    if board.top:
        draw_face(canvas, theme, words, (pile - half, top + 1), size, board.top)
    elif board.top_label:
        draw_pile(canvas, (pile - half, top + 1), size, True)
    for name, click in scene.pile_clicks.items():
        left = (stock if name == "stock" else pile) - half
        for y in range(top + 1, under):
            canvas.answer(range(left, left + size.columns), y, click)
    count = "" if board.stock is None else str(board.stock)
    if board.alert:
        start = canvas.put_right(edge + 1, under, board.alert, TONES["bad"])
        canvas.put_right(start - 1, under, count and f"{count} ·")
    else:
        canvas.put(stock - len(count) // 2, under, count)
    demand = fit(board.demand, edge)
    theme.write(canvas, edge - width(demand), under + 1, demand, "bold")


def _draw_spreads(canvas: Canvas, theme: Theme, scene: Scene, rows: range) -> int:
    """Every spread, with as much of its owner's name as there is room for. Returns the next row."""
    spreads, roomy = scene.board.spreads or (), max(2, len(rows) - 2)
    for owner_room, gap, most in ((14, 4, roomy), (6, 3, len(rows) - 1), (0, 2, len(rows))):
        heads = [
            f"{spread.label} {fit(owner_of(scene, spread), owner_room)}".strip()
            for spread in spreads
        ]
        sizes = [width(h) + 1 + width(s.text) for h, s in zip(heads, spreads, strict=True)]
        places = _flow(sizes, gap, canvas.columns - 1)
        if not places or places[-1][1] < most:
            break
    places = [(x, row) for x, row in places if row < len(rows)]
    if hidden := len(spreads) - len(places):
        more = scene.words.t("console.more_spreads", n=hidden)
        canvas.put_right(canvas.columns - 2, rows.start - 1, f" {more} ", TONES["dim"])
    for number, (x, row) in enumerate(places):
        marked, y = number in scene.marked, rows.start + row
        canvas.put(x - 1, y, "▸" if marked else "", TONES["accent"])
        x = canvas.put(x, y, heads[number], FOCUS if marked else TONES["dim"])
        theme.write(canvas, x + 1, y, spreads[number].text, "bold")
    if not spreads:
        canvas.put(1, rows.start, scene.words.t("table.nothing_laid"), TONES["dim"])
    return rows.start + max(places[-1][1] + 1 if places else 1, 1 if len(rows) < 8 else 3)


def _flow(sizes: Sequence[int], gap: int, room: int) -> list[tuple[int, int]]:
    places, x, row = [], 1, 0
    for size in sizes:
        if x > 1 and x + size > room:
            x, row = 1, row + 1
        places.append((x, row))
        x += size + gap
    return places


def _draw_open_hands(canvas: Canvas, theme: Theme, scene: Scene, top: int) -> None:
    names = min(12, max((width(name) for name, _ in scene.open_hands), default=0))
    for y, (name, cards) in enumerate(scene.open_hands, top):
        text = scene.words.cards(cards)
        if width(text) > canvas.columns - names - 3:
            text = text.replace(" ", "")
        canvas.put(1, y, fit(name, names), "bold")
        theme.write(canvas, names + 3, y, text)
