"""A game as one HTML page, with no script and nothing to fetch."""

from pathlib import Path

from .._files.logs import Checked
from .._files.outputs import write_output
from .._text.translator import Translator
from .page import page

__all__ = ["write_report"]


def write_report(t: Translator, checked: Checked, path: Path) -> None:
    """Raises CommandError."""
    write_output(t, path, page(t, checked).encode())
