"""The real command on a terminal: the time to its menu, and what it costs while nobody plays."""

import os
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tests.private_lan import NoLanError, private_lan

from .measure import multiplication, show, show_m

IDLE = 20


@contextmanager
def tablee(lan, host, *arguments):
    """Runs the command, and gives a function that reads its screen until some text shows."""
    import pty
    import termios

    near, far = pty.openpty()
    termios.tcsetwinsize(near, (24, 80))
    command = (Path(sys.executable).with_name("tablee"), "--lang", "en", *arguments)
    with TemporaryDirectory() as home:
        env = os.environ | {"TABLEE_HOME": home, "TERM": "xterm-256color"}
        env.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed program is compiled once.
        # The shell says when it is inside the LAN, which takes time of its own.
        wrapped = lan.on(host, "sh", "-c", 'echo inside; exec "$@"', "sh", *command)
        process = subprocess.Popen(wrapped, stdin=far, stdout=far, stderr=far, env=env)
        os.close(far)

        def shows(text):
            screen = b""
            while text.encode() not in screen:
                screen += os.read(near, 65536)
            return time.monotonic()

        try:
            yield process, shows
        finally:
            process.kill()
            process.wait()
            os.close(near)


def start_to_menu(lan):
    with tablee(lan, 1) as (_, shows):
        start = shows("inside")
        return shows("Play now") - start


def idle(what, process):
    proc = Path("/proc", str(process.pid))

    def cpu():
        return sum(int(task.read_text().split()[0]) for task in proc.glob("task/*/schedstat")) / 1e9

    time.sleep(5)
    before = cpu()
    time.sleep(IDLE)
    share = (cpu() - before) / IDLE
    memory = int((proc / "statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6
    figure = f"{share:.2%} of a core, {memory:.0f} MB"
    show(what, figure, "under 1% and 100 MB", share < 0.01 and memory < 100)


def run():
    try:
        with private_lan(7) as lan:
            measure(lan)
    except NoLanError as error:
        print(f"  Not measured: {error}")


def measure(lan):
    start_to_menu(lan)  # Compiles the program.
    starts, units = zip(*((start_to_menu(lan), multiplication()) for _ in range(15)), strict=True)
    show_m(units)
    seconds = median(starts)
    show("start to menu", f"{seconds:.2f} s", "under 0.5 s", seconds < 0.5)
    with tablee(lan, 1, "host", "--players", 6) as (host, host_shows):
        with tablee(lan, 7) as (menu, _):
            idle("the menu, with one table in sight", menu)
        with ExitStack() as guests:
            for number in range(2, 7):
                guests.enter_context(tablee(lan, number, "join"))
            host_shows("Stock")
            idle("a table of six, waiting for a move", host)
