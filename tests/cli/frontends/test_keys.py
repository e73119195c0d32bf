"""Keys, mouse reports and replies of the terminal: only those with a meaning act."""

import asyncio
import re
import shutil
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tablee_cli._commands.menu import menu
from tablee_cli._files.logs import check_log
from tablee_cli._screens.lesson.visit import LessonVisit
from tablee_cli._screens.table.replay_screen import ReplayScreen
from tablee_node.commands import Say
from tablee_node.intents import Join
from tablee_protocol import Card
from tablee_protocol.huit import HUIT, Play
from tablee_protocol.rami import RAMI

from ..driver.players import hosting, joining
from ..driver.sequences import OPENERS, click_off_the_screen, meaningless
from ..driver.terminal import ENTER, ESCAPE, F1, LEFT, console, huit, in_a_loop, rami, staged

SAMPLES = Path(__file__).parents[2] / "samples"
CTRL_U, BACKSPACE = "\x15", "\x7f"
SEVEN = Play(Card("7S"))


def hand():
    return huit("7S 9H KD", "3C 4C")


def typed(term):
    return term.console._prompt.text


async def send_slowly(term, *pieces):
    """With pauses longer than the wait that tells Esc from the start of a sequence."""
    for piece in pieces:
        term._keyboard.send_text(piece)
        await asyncio.sleep(0.15)


@pytest.mark.parametrize(
    "key",
    [
        pytest.param("\x1b\r", id="alt-enter"),
        pytest.param("\0", id="ctrl-space"),
        pytest.param("\x1b[M0**", id="old ctrl-click"),
        pytest.param("\x11\x1b[24~", id="ctrl-q f12"),
        pytest.param("\x18(", id="ctrl-x"),
    ],
)
@in_a_loop
async def test_a_stray_key_in_a_line_of_chat_changes_nothing(seated, key):
    stage = hand()
    async with seated(stage) as term:
        await term.press(f"say good{key} luck{ENTER}")
        assert stage.sent == [Say("good( luck" if "(" in key else "good luck")]


@in_a_loop
async def test_an_emoji_in_two_halves_reaches_the_chat_whole(seated):
    stage = hand()
    async with seated(stage) as term:
        await term.press("say ")
        for half in "\ud83d", "\udc9b":  # As the Windows console hands them to the parser.
            term._keyboard.vt100_parser.feed(half)
        await term.press(ENTER)
        assert stage.sent == [Say("💛")]


@in_a_loop
async def test_an_emoji_in_two_halves_opens_a_private_table(tmp_path):
    async with hosting(tmp_path, password="🃏") as lea, joining(tmp_path, lea) as max_:
        await max_.until("This table is private.")
        for half in "\ud83c", "\udccf":
            max_._keyboard.vt100_parser.feed(half)
        await max_.press(ENTER)
        await max_.until(lambda: "Max (you)" in max_.text or "not the table's" in max_.text)
        assert "Max (you)" in max_.text


@in_a_loop
async def test_a_line_is_edited_with_the_usual_keys(seated):
    edits = {
        f"ab{LEFT}c": "acb",
        f"ab{BACKSPACE}": "a",
        "ab\x01\x04\x05c": "bc",
        "ab\x1b[H\x1b[3~": "b",
        "ab cd\x17e\x19": "ab ecd",
        "ab cd\x1b[1;5D\x0b": "ab ",
        "abc\x1b[1;2D\x1b[1;2Dd": "ad",
        "é@€\\[O": "é@€\\[O",
        "\x1b[200~a\r\x1b[31mb\x1b[201~": "a b",
        "\x1bOw\x1bOk": "7+",  # The keypad in its application mode.
        "\x1b[97u\x1b[98;2u\x1b[49:33;2u\x1b[57406u": "aB!7",  # Kitty's protocol.
        "ab\x1b[1;129D\x1b[127u": "b",  # The same, with Num Lock on.
        "a\x1b[117;5u\x1b[27;2;66~": "B",  # Its Ctrl-U, and xterm's modifyOtherKeys.
    }
    async with seated(hand()) as term:
        for keys, line in edits.items():
            await term.press(CTRL_U + keys)
            assert typed(term) == line, repr(keys)


@pytest.mark.parametrize("form", ["\x1b[<0;{x};{y}M", "\x1b[32;{x};{y}M", "\x1b[M {X}{Y}"])
@in_a_loop
async def test_a_click_plays_in_every_form_of_report(seated, form):
    stage = hand()
    async with seated(stage) as term:
        x, y = (place + 1 for place in term.hand()["7♠"])
        await term.press(form.format(x=x, y=y, X=chr(x + 32), Y=chr(y + 32)) * 2)
        assert stage.moves == [SEVEN]


@in_a_loop
async def test_dragging_over_the_prompt_does_not_jam_it(seated):
    async with seated(hand()) as term:
        await term.press("say good")
        await term.press("\x1b[<0;6;23M\x1b[<32;30;23M\x1b[<0;30;23m\x05 luck")
        assert typed(term) == "say good luck"


@in_a_loop
async def test_alt_with_a_sign_that_opens_a_sequence_swallows_nothing(seated):
    async with seated(hand()) as term:
        for sign in OPENERS:
            await send_slowly(term, ESCAPE + sign)
            await term.press("7h")
        assert typed(term) == "7h" * len(OPENERS)


@in_a_loop
async def test_a_sequence_that_comes_slowly_is_still_one(seated):
    async with seated(hand()) as term:
        await send_slowly(term, "a\x1b[", "<35;1", "0;10Mb\x1b]11;rgb:", "00/00/00\x1b", "\\c")
        await term.press("d")
        assert typed(term) == "abcd"


@in_a_loop
async def test_a_window_that_is_too_small_takes_no_stray_key(seated):
    async with seated(hand()) as term:
        term.resize(40, 10)
        await send_slowly(term, "\x1a", ESCAPE, "9")
        await term.press("x")
        assert typed(term) == "9x"


# Every screen


@asynccontextmanager
async def from_the_menu(session, keys, shown):
    async with console(session, menu) as term:
        await term.until("Play now")
        await term.press(*keys)
        await term.until(shown)
        yield term


@asynccontextmanager
async def at_a_table(monkeypatch, session, stage, keys=(), shown="YOUR TURN"):
    async with staged(monkeypatch, session, stage) as term:
        await term.press(*keys)
        await term.until(shown)
        sent = list(stage.sent)
        yield term
        assert stage.sent == sent


@asynccontextmanager
async def open_screen(name, monkeypatch, session, folder):
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        if name in FROM_THE_MENU:
            shutil.copytree(SAMPLES / "home", folder / "lea", dirs_exist_ok=True)
            yield await enter(from_the_menu(session, *FROM_THE_MENU[name]))
        elif name in AT_A_TABLE:
            stage, *way = AT_A_TABLE[name]
            yield await enter(at_a_table(monkeypatch, session, stage(), *way))
        elif name == "replay":
            checked = check_log(session.t, SAMPLES / "logs" / "huit.tablee")
            charter, rounds = checked.verdict.charter, checked.rounds
            yield await enter(console(session, lambda s: s.visit(ReplayScreen(s, charter, rounds))))
        elif name in IN_A_LESSON:
            game, keys, shown = IN_A_LESSON[name]
            term = await enter(console(session, lambda shell: LessonVisit(shell, game).run()))
            for line in keys:
                await term.until(lambda: not term.console.shell.top.busy)
                await term.type(line)
            await term.until(shown)
            yield term
        elif name == "search":
            term = await enter(console(session, Join("Léa", "Nowhere")))
            await term.until("Nowhere")
            yield term
        elif name == "lobby":
            yield await enter(hosting(folder))
        else:
            host = await enter(hosting(folder, password="orge"))
            term = await enter(joining(folder, host))
            await term.until("This table is private.")
            yield term


FROM_THE_MENU = {
    "menu": ([], "Play now"),
    "set-up": (["play alone" + ENTER], "[Start]"),
    "settings": (["settings" + ENTER], "Language"),
    "help": ([F1], "Everything can be typed"),
    "past games": (["past games" + ENTER], "[Back]"),
}
AT_A_TABLE = {
    "le huit": (hand,),
    "rami": (lambda: rami("KS QS JS 2D", "3C 4C"),),
    "suit question": (lambda: huit("8S 9D KD", "3C"), [ENTER], "[♦"),
    "leaving question": (hand, ["quit" + ENTER], "[Leave now]"),
    "score sheet": (lambda: rami("KS", "3C 4C", totals=(0, 99)), ["discard ks\r"], "verified"),
}

RAMI_LESSON = "draw|4 5 6|kd|take|9 9 9|2d|draw|swap qs|add jk #3|jc"
IN_A_LESSON = {
    "choice of lesson": (None, [], "Which game"),
    "lesson": (HUIT, [], "YOUR TURN"),
    "lesson's count": (RAMI, RAMI_LESSON.split("|"), "Play a real game"),
}


def seen(term):
    """The screen and its focus, but for a running clock."""
    shell = term.console.shell
    return (
        re.sub(r"\d+:\d\d", "", term.text),
        shell.base,
        shell.top,
        shell.top.cursor.focus,
        shell.status,
    )


@pytest.mark.parametrize(
    "name",
    [*FROM_THE_MENU, *AT_A_TABLE, *IN_A_LESSON, "replay", "search", "lobby", "password question"],
)
def test_nothing_without_a_meaning_acts_on_any_screen(name, monkeypatch, session, tmp_path):
    # These two screens would change with the time alone.
    monkeypatch.setattr("tablee_cli._screens.lobby.search_screen._PATIENCE", 3600)
    monkeypatch.setattr("tablee_cli._screens.list_rows.ago", lambda *_: "")
    burst = st.lists(meaningless | click_off_the_screen, min_size=6, max_size=12).map("".join)

    async def send(term, keys, cut):
        await term.press(CTRL_U)
        before = seen(term)
        term._keyboard.send_text(keys[:cut])
        await asyncio.sleep(0)
        term._keyboard.send_text(keys[cut:])
        await term.until(lambda: typed(term).endswith("§") or term.task.done())
        assert typed(term) == "xy§"
        await term.press(CTRL_U)
        assert seen(term) == before

    # The screen is shared by the examples, so one that fails cannot be played again to shrink it.
    @settings(max_examples=10, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(burst, burst, st.integers(0, 60))
    def on_an_empty_prompt_and_in_a_line(first, second, cut):
        runner.run(send(term, f"{first}xy{second}§", cut))

    with asyncio.Runner() as runner:
        screen = open_screen(name, monkeypatch, session, tmp_path)
        term = runner.run(screen.__aenter__())
        try:
            on_an_empty_prompt_and_in_a_line()
        finally:
            runner.run(screen.__aexit__(None, None, None))
