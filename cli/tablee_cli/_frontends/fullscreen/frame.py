"""What any page may have round its content: the title bar, rules, and the coach's advice."""

from collections.abc import Sequence

from ..._text.typography import fit, wrap
from ..._ui.page import Page
from ..._wording.times import clock
from .canvas import Box, Canvas
from .theme import HEADING, NOTE, RULE, WOOD, Theme

_DIRECTIONS = {0: "", 1: "→ → →", -1: "← ← ←"}
_MOST_ADVICE = 4


def draw_title(canvas: Canvas, theme: Theme, page: Page) -> None:
    canvas.fill(Box(0, 0, canvas.columns, 1), WOOD if theme.has_colours else "reverse")
    note = (page.calling or page.corner) if page.since is None else clock(page.since)
    if page.scene and len(page.scene.seats) > 2:
        note = " · ".join(filter(None, (note, _DIRECTIONS[page.scene.board.direction])))
    corner = canvas.put_right(canvas.columns - 1, 0, fit(note, canvas.columns * 3 // 5))
    x = canvas.put(1, 0, "Tablée", "bold")
    title = page.emblem if page.emblem and not theme.ascii else page.title
    canvas.put(x, 0, fit(f" · {title}", corner - x - 2))


def rule(canvas: Canvas, box: Box, title: str = "") -> None:
    """A line along the top of a box."""
    canvas.put(box.x, box.y, "─" * box.columns, RULE)
    if title:
        canvas.put(box.x + 2, box.y, f" {fit(title, box.columns - 5)} ", HEADING)


def coach_lines(page: Page, columns: int) -> list[str]:
    if not page.coach:
        return []
    # The title has a row of its own, unless it can share one for nothing.
    parts = [*filter(None, (page.coach_title, f"{page.coach} {page.coach_keys}".strip()))]
    ways = (wrap(between.join(parts), columns - 2, cut_words=True) for between in ("\n", " · "))
    return min(ways, key=len)[:_MOST_ADVICE]


def draw_coach(canvas: Canvas, box: Box, page: Page, lines: Sequence[str]) -> None:
    canvas.fill(box, NOTE)
    for y, line in enumerate(lines, box.y):
        canvas.put(box.x + 1, y, line)
    if lines:
        canvas.put(box.x + 1, box.y, lines[0][: len(page.coach_title)], "bold")
