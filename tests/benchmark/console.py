"""The real command on a terminal: the time to its menu, and the cost of a frame and of a wait.

To compare frames with those of release 1, set `TABLEE_RELEASE_1` to the path of its `tablee`.
"""

import os
import select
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
FRAMES = 60
OURS = Path(sys.executable).with_name("tablee")


@contextmanager
def tablee(lan, host, *arguments, program=OURS, size=(24, 80)):
    """Runs the command. Gives its process, a function that reads its screen until some text
    shows, and its terminal. A solo game opens no socket, and needs no ``lan``.
    """
    import pty
    import termios

    near, far = pty.openpty()
    termios.tcsetwinsize(near, size)
    command = (program, "--lang", "en", *arguments)
    with TemporaryDirectory() as home:
        env = os.environ | {"TABLEE_HOME": home, "TERM": "xterm-256color"}
        env.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed program is compiled once.
        # The shell says when it is inside the LAN, which takes time of its own.
        wrapped = (
            lan.on(host, "sh", "-c", 'echo inside; exec "$@"', "sh", *command) if lan else command
        )
        process = subprocess.Popen(wrapped, stdin=far, stdout=far, stderr=far, env=env)
        os.close(far)

        def shows(text):
            screen = b""
            while text.encode() not in screen:
                screen += os.read(near, 65536)
            return time.monotonic()

        try:
            yield process, shows, near
        finally:
            process.kill()
            process.wait()
            os.close(near)


def start_to_menu(lan):
    with tablee(lan, 1) as (_, shows, _):
        start = shows("inside")
        return shows("Play now") - start


def cpu_of(process):
    tasks = Path("/proc", str(process.pid)).glob("task/*/schedstat")
    return sum(int(task.read_text().split()[0]) for task in tasks) / 1e9


def settle(terminal, quiet):
    """Read until nothing more has been drawn for that long."""
    while select.select([terminal], [], [], quiet)[0]:
        os.read(terminal, 65536)


def large_table(program, game):
    arguments = ("play", game, "--bots", "odile,gaston,mirabelle", "--pace", "0")
    return tablee(None, None, *arguments, program=program, size=(60, 200))


def frame(program, game):
    """The median CPU time of an arrow key and the frame that answers it, at 200×60."""
    with large_table(program, game) as (process, shows, terminal):
        shows("YOUR TURN")
        settle(terminal, 1)
        costs = []
        for number in range(FRAMES):
            before = cpu_of(process)
            os.write(terminal, b"\x1b[C" if number % 2 else b"\x1b[D")
            select.select([terminal], [], [], 1)
            settle(terminal, 0.1)
            costs.append(cpu_of(process) - before)
        return median(costs)


def frames():
    released = os.environ.get("TABLEE_RELEASE_1")
    for game in ("huit", "rami"):
        what, ours = f"a frame of {game} at 200×60", frame(OURS, game)
        if released:
            theirs = frame(released, game)
            figure = f"{ours * 1e3:.0f} ms, against {theirs * 1e3:.0f} ms"
            show(what, figure, "at most twice release 1", ours <= 2 * theirs)
        else:
            show(what, f"{ours * 1e3:.0f} ms")
    with large_table(OURS, "huit") as (process, shows, terminal):
        shows("YOUR TURN")
        settle(terminal, 1)
        idle("a solo table at 200×60, at rest", process)


def idle(what, process):
    proc = Path("/proc", str(process.pid))
    time.sleep(5)
    before = cpu_of(process)
    time.sleep(IDLE)
    share = (cpu_of(process) - before) / IDLE
    memory = int((proc / "statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6
    figure = f"{share:.2%} of a core, {memory:.0f} MB"
    show(what, figure, "under 1% and 100 MB", share < 0.01 and memory < 100)


def run():
    frames()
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
    with tablee(lan, 1, "host", "--players", 6) as (host, host_shows, _):
        with tablee(lan, 7) as (menu, _, _):
            idle("the menu, with one table in sight", menu)
        with ExitStack() as guests:
            for number in range(2, 7):
                guests.enter_context(tablee(lan, number, "join"))
            host_shows("Stock")
            idle("a table of six, waiting for a move", host)
