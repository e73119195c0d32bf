"""The part of prompt_toolkit's screen that the painter draws."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TypeAlias

from prompt_toolkit.layout import Container, Dimension
from prompt_toolkit.layout.mouse_handlers import MouseHandlers
from prompt_toolkit.layout.screen import Char, Screen, WritePosition
from prompt_toolkit.mouse_events import MouseEvent

from ..._text.typography import cells

Line: TypeAlias = tuple[tuple[str, str], ...]
"""A row of the screen, as runs of one style."""

_char = lru_cache(maxsize=4096)(Char)


@lru_cache(maxsize=256)
def _row(line: Line) -> dict[int, Char]:
    return dict(enumerate(_char(cell, style) for style, text in line for cell in cells(text)))


class Surface(Container):
    """Painted lines, at the top left of the screen.

    A `Window` would wrap and scroll them one character at a time, which costs more than all the
    rest of a large frame.
    """

    def __init__(
        self, paint: Callable[[int, int], Sequence[Line]], on_mouse: Callable[[MouseEvent], None]
    ) -> None:
        self._paint, self._on_mouse = paint, on_mouse

    def write_to_screen(
        self,
        screen: Screen,
        mouse_handlers: MouseHandlers,
        write_position: WritePosition,
        parent_style: str,
        erase_bg: bool,
        z_index: int | None,
    ) -> None:
        columns, rows = write_position.width, write_position.height
        for y, line in enumerate(self._paint(columns, rows)):
            screen.data_buffer[y].update(_row(line))
        screen.height = max(screen.height, rows)
        mouse_handlers.set_mouse_handler_for_range(0, columns, 0, rows, self._on_mouse)

    def preferred_width(self, max_available_width: int) -> Dimension:
        return Dimension()

    def preferred_height(self, width: int, max_available_height: int) -> Dimension:
        return Dimension()

    def get_children(self) -> list[Container]:
        return []

    def reset(self) -> None:
        """It keeps nothing from one frame to the next."""
