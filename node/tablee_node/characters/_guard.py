"""Running code that may be anyone's, so that whatever goes wrong in it becomes a NodeError."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from traceback import extract_tb
from typing import Any

from tablee_protocol import Character, Move, View

from ..errors import NodeError


def guarded(character: Character, name: str, file: str | None) -> Character:
    """The same character, which raises NodeError if it fails or moves illegally."""

    def checked(view: View[Any], rng: Random) -> Move:
        with blaming(name, file):
            move = character(view, rng)
            if move in view.moves:
                return view.moves[view.moves.index(move)]
            shown = repr(move)
        raise NodeError("character-failed", f"{name}: {shown:.200} is not in view.moves")

    return checked


@contextmanager
def blaming(name: str, file: str | None) -> Iterator[None]:
    """Report any error as that character's, with the last line of ``file`` that it went through."""
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = [
            frame
            for frame in extract_tb(error.__traceback__)
            if frame.filename == file or frame.name == "<module>"
        ]
        where = f" ({Path(frames[-1].filename).name}:{frames[-1].lineno})" if frames else ""
        cause = f"{type(error).__name__}: {error!s:.200}{where}"
        raise NodeError("character-failed", f"{name}: {cause}") from error
