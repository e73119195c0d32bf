"""What was just said, beside whoever said it. A bubble covers nothing: the history has it too."""

from collections.abc import Iterator, Sequence

from ..._text.typography import fit, width, wrap
from ..._ui.page import Scene, Text
from .canvas import Box
from .cards import Brush
from .theme import BLACK

_LASTS = 4  # Lines of the history for which a bubble stays. A clock would redraw a table at rest.
_MOST_LINES = 3


def speeches(scene: Scene, feed: Sequence[Text]) -> dict[int, str]:
    """The latest words of each seat that has just spoken, the most recent first."""
    said: dict[int, str] = {}
    for line in reversed(feed[-_LASTS:]):
        if line.speech and line.speech.name in scene.words.names:
            said.setdefault(scene.words.names.index(line.speech.name), line.speech.text)
    return said


def draw_bubble(brush: Brush, felt: Box, seat: int, text: str) -> None:
    canvas, colour = brush.canvas, brush.theme.seat_colour(seat)
    if (speaker := canvas.places.get(("seat", seat))) is None:
        return
    others = [box for (kind, n), box in canvas.places.items() if kind == "seat" and n != seat]

    def is_ambiguous(offer: tuple[list[str], Box, str]) -> bool:
        _, whole, tail = offer
        return tail in "◄►" and any(map(whole.inset(-1, -1).meets, others))

    for lines, whole, tail in sorted(_offers(felt, speaker, text), key=is_ambiguous):
        if felt.holds(whole) and not any(map(whole.meets, canvas.places.values())):
            bubble = whole._replace(x=whole.x + (tail != "►"), columns=whole.columns - 1)
            canvas.fill(bubble, f"bg:{colour} fg:{BLACK}")
            for y, line in enumerate(lines, bubble.y):
                canvas.put(bubble.x + 1, y, line, "italic")
            x = bubble.right if tail == "►" else whole.x
            canvas.put(x, whole.bottom - 1 if tail == "▼" else whole.y, tail, f"fg:{colour}")
            canvas.places["bubble", seat] = whole
            return


def _offers(felt: Box, speaker: Box, text: str) -> Iterator[tuple[list[str], Box, str]]:
    """Each shape and place that a bubble could have, with its tail; the best first."""
    shapes = [wrap(text, room, cut_words=True) for room in (28, 18, 44)]
    for lines in (*shapes, [fit(text, felt.columns - 4)]):
        if len(lines) > _MOST_LINES:
            continue
        columns, rows = max(map(width, lines)) + 3, len(lines)
        x = max(felt.x, min(speaker.x + 2, felt.right - columns))
        yield lines, Box(speaker.right, speaker.y + 1, columns, rows), "◄"
        yield lines, Box(speaker.x - columns - 1, speaker.y + 1, columns, rows), "►"
        # Pushed back from the edge, it must still start under its own seat.
        tail = "▲" if x >= speaker.x else "►"
        x = x if x >= speaker.x else max(felt.x, speaker.x + speaker.columns // 2 - columns)
        yield lines, Box(x, speaker.bottom, columns, rows), tail
        yield lines, Box(x, speaker.y - rows, columns, rows), "▼" if tail == "▲" else tail
