"""Keeping a hand that was printed out of the terminal's scrollback."""

import os
import shutil
import sys
from contextlib import suppress

from ..._session import Session
from ..._terminal.output import is_terminal, write

# A terminal's other screen has no scrollback, and leaving it brings back what was there before.
_TO_THE_OTHER_SCREEN = "\x1b[?1049h\x1b[H\x1b[2J"
_BACK_FROM_IT = "\x1b[H\x1b[2J\x1b[?1049l"


def _has_another_screen() -> bool:
    # The older console of Windows prints these codes rather than obey them.
    if sys.platform == "win32":
        return "WT_SESSION" in os.environ
    return os.environ.get("TERM", "dumb") not in ("dumb", "unknown")


class PrivateScreen:
    """Where lines are printed while one person's hand shows, at a keyboard that others share."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._is_private = False

    def set(self, private: bool) -> bool:
        """True if what was printed since it became private has just been erased."""
        was_private, self._is_private = self._is_private, private
        if private == was_private or not is_terminal(sys.stdout):
            return False
        with suppress(OSError):  # The terminal may have gone.
            if _has_another_screen():
                write(_TO_THE_OTHER_SCREEN if private else _BACK_FROM_IT)
                return not private
            if not private:
                write("\n" * shutil.get_terminal_size().lines)
                self._session.say(self._session.t("keyboard.scrollback"))
        return False
