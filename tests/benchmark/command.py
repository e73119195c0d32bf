"""The real command on a terminal, and the CPU time that it takes."""

import os
import re
import select
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from .releases import LAYERS, OURS

_PROGRAM = Path(sys.executable).with_name("tablee")
A_CARD = "(?s)Stock.*[♠♥♦♣]"  # The banner has suits too, but no stock.
_PATIENCE = 120


class Running:
    """A command's process, with the near end of its terminal."""

    def __init__(self, process, terminal):
        self.process, self.terminal, self._before = process, terminal, 0.0

    def release(self):
        """Let the shell become the command. What it took to get there does not count."""
        self.shows("waiting")
        self._before = self.cpu()
        self.type(b"\n")

    def cpu(self):
        """The seconds that all its threads have used, from Linux's clock for that process."""
        return time.clock_gettime(~self.process.pid << 3 | 2) - self._before

    def memory(self):
        pages = Path(f"/proc/{self.process.pid}/statm").read_text().split()[1]
        return int(pages) * os.sysconf("SC_PAGE_SIZE")

    def type(self, keys):
        os.write(self.terminal, keys)

    def shows(self, pattern, beside=()):
        """Read until that is drawn, and read the others' screens too. Returns the CPU time."""
        screen, terminals = b"", [each.terminal for each in (self, *beside)]
        while not re.search(pattern, screen.decode(errors="ignore")):
            if not (ready := select.select(terminals, [], [], _PATIENCE)[0]):
                raise TimeoutError(f"{pattern} never showed")
            drawn = {terminal: os.read(terminal, 65536) for terminal in ready}
            screen += drawn.get(self.terminal, b"")
        return self.cpu()

    def settle(self, quiet):
        """Read until nothing more has been drawn for that long."""
        while select.select([self.terminal], [], [], quiet)[0]:
            os.read(self.terminal, 65536)


def let_draw(seconds, *commands):
    """Read their screens for that long. A command whose screen is not read would stop."""
    end = time.monotonic() + seconds
    while (left := end - time.monotonic()) > 0:
        for terminal in select.select([each.terminal for each in commands], [], [], left)[0]:
            os.read(terminal, 65536)


@contextmanager
def tablee(*arguments, source=OURS, on=None, home=None, size=(24, 80)):
    """Runs a release's command, by default in a new home. ``on`` is a LAN and a host of it.

    Only a solo game and `verify`, which open no socket, may be run without one.
    """
    import pty  # Windows has neither, and runs the other parts.
    import termios

    near, far = pty.openpty()
    termios.tcsetwinsize(near, size)
    command = ["sh", "-c", 'echo waiting; read _; exec "$@"', "sh", _PROGRAM, "--lang", "en"]
    command = [*map(str, (*command, *arguments))]
    with TemporaryDirectory() as new_home:
        env = os.environ | {"TABLEE_HOME": str(home or new_home), "TERM": "xterm-256color"}
        env["PYTHONPATH"] = os.pathsep.join(str(source / layer) for layer in LAYERS)
        env.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed program is compiled once.
        command = on[0].on(on[1], *command) if on else command
        process = subprocess.Popen(command, stdin=far, stdout=far, stderr=far, env=env)
        os.close(far)
        try:
            running = Running(process, near)
            running.release()
            yield running
        finally:
            process.kill()
            process.wait()
            os.close(near)
