"""The menu, and the screens that it leads to."""

import tomllib
from pathlib import Path

import pytest
from msgspec.structs import replace

from tablee_cli._commands.menu import menu
from tablee_cli._files.logs import check_log
from tablee_cli._screens.menu.menu_screen import MenuScreen
from tablee_cli._screens.table.replay_screen import ReplayScreen
from tablee_cli.games._wording import Wording, in_order
from tablee_node.intents import Address, Join
from tablee_node.snapshots import Listing

from ..driver.players import hosting, table
from ..driver.terminal import (
    DOWN,
    END,
    ENTER,
    ESCAPE,
    LEFT,
    RIGHT,
    UP,
    console,
    in_a_loop,
    session_in,
)

LOGS = Path(__file__).parents[2] / "samples" / "logs"

SALON = Listing(
    room=b"r",
    name="Salon",
    game="huit",
    host="Luc",
    players=1,
    capacity=6,
    open=True,
    started=False,
    locked=False,
    compatible=True,
    key=b"k",
    addresses=(Address("127.0.0.1", 1),),
)


def stored(session):
    return tomllib.loads(session.settings_path.read_text(encoding="utf-8"))


@in_a_loop
async def test_the_very_first_frame_holds_the_menu(session):
    async with console(session, menu) as term:
        await term.until("Play now")
        assert term.written.index("Play now") < term.written.index("? help")


@in_a_loop
async def test_one_key_deals_a_game_which_is_left_and_resumed_with_its_hand(session):
    async with console(session, menu) as term:
        await term.press(ENTER)
        await term.until("YOUR TURN")
        hand, names = list(term.hand()), [p.name for p in table(term).charter.players]
        assert len(names) == 4
        await term.type("quit")
        await term.click("[Leave]")
        await term.until("Le Huit · Round 1 ·")
        assert f"· {names[1]}" in term.text
        await term.type("resume")
        await term.until("YOUR TURN")
        assert list(term.hand()) == hand


@in_a_loop
async def test_solo_choices_are_explained_played_and_remembered(session):
    async with console(session, menu) as term:
        await term.press(DOWN, ENTER)
        assert "▸[Start]" in term.text
        await term.press(DOWN, DOWN, RIGHT)
        assert "Lay runs and sets" in term.text
        await term.type("add expert")
        await term.type("jokers 2")
        await term.type("target lots")
        assert "1000" in term.text
        await term.click("[Start]")
        await term.until("YOUR TURN")
        assert table(term).charter.rules["jokers"] == 2
        assert len(table(term).charter.players) == 5
    kept = stored(session)
    assert (kept["game"], kept["rami"]["jokers"], kept["characters"][-1]) == ("rami", 2, "expert")


@in_a_loop
async def test_settings_act_at_once_and_are_stored(session):
    async with console(session, menu) as term:
        await term.click("Settings")
        await term.press(ENTER)
        await term.type("Zoé")
        await term.press(DOWN, RIGHT)
        assert "Réglages" in term.lines[0]
        await term.type("sonnerie non")
        await term.type("vitesse lente")
        assert session.settings.pace == 2
        await term.type("vitesse 0,5")
        await term.press(ESCAPE)
        assert "Vous êtes Zoé" in term.text
    wanted = {"name": "Zoé", "language": "fr", "bell": False, "pace": 0.5}
    assert stored(session).items() >= wanted.items()


@in_a_loop
async def test_a_table_is_joined_by_its_address_and_a_bad_one_is_explained(tmp_path):
    guest = session_in(tmp_path / "max", name="Max")
    async with hosting(tmp_path) as lea, console(guest, menu) as term:
        await term.type("join 127.0.0.1:99999")
        assert term.console.shell.notice.tone == "bad"
        assert "Play now" in term.text
        await term.type(f"join {lea.address}")
        await term.until("Max (you)")


@in_a_loop
async def test_listed_tables_stay_text_and_the_focus_stays_put(session):
    def listing(number, name, compatible=True):
        key, place = bytes([number]) * 32, (Address("127.0.0.1", number),)
        return replace(SALON, room=key, name=name, compatible=compatible, key=key, addresses=place)

    async with console(session, menu) as term:
        screen, old = term.console.shell.top, listing(1, "Chez Luc", compatible=False)
        screen.list_tables([old])
        await term.press(DOWN * 4)
        screen.list_tables(
            [
                listing(2, "\x1b[2J<b>{x}"),
                listing(3, "Salon"),
                listing(4, "salon"),
                old,
            ]
        )
        await term.press(ENTER)
        assert "Luc has another version of Tablée." in term.text
        for shown in ("<b>{x}", "127.0.0.1:3", "127.0.0.1:4", "Play now"):
            assert shown in term.text


@pytest.mark.parametrize(("word", "only_watches"), [("sit", False), ("watch", True)])
@in_a_loop
async def test_a_table_that_is_playing_asks_whether_to_sit_or_to_watch(session, word, only_watches):
    playing = replace(SALON, players=3, capacity=3, open=False, started=True)
    screens = []

    async def choose(shell):
        screens.append(MenuScreen(shell, None))
        await shell.visit(screens[0])

    async with console(session, choose) as term:
        screens[0].list_tables([playing])
        await term.until("3 players · playing")
        await term.type("salon")
        await term.type(word)
    assert screens[0].intent == Join("Léa", "Salon", only_watches=only_watches)
    assert screens[0].table == playing


@pytest.mark.parametrize("game", ["huit", "rami"])
@in_a_loop
async def test_a_replay_steps_both_ways_with_every_hand_open(session, game):
    checked = check_log(session.t, LOGS / f"{game}.tablee")
    first = checked.rounds[0]

    async def replay(shell):
        await shell.visit(ReplayScreen(shell, checked.verdict.charter, checked.rounds))

    async with console(session, replay) as term:
        start = term.text
        for seat, hand in enumerate(first.frames[0].state.hands):
            assert term.cards_at("open hand", seat) == [
                *map(Wording(session.t).card, in_order(first.faces[slot] for slot in hand))
            ]
        await term.press(RIGHT, RIGHT)
        assert "Move 3 of" in term.text
        await term.press(LEFT, LEFT)
        assert term.text == start
        await term.press(END)
        assert f"Move {len(first.frames)} of {len(first.frames)}" in term.text
        await term.press(DOWN)
        assert f"round {min(2, len(checked.rounds))} of" in term.lines[0]
        await term.press(UP, UP)
        assert "This is the start of the game." in term.text
        await term.press(ESCAPE)
        await term.until(term.task.done)


@in_a_loop
async def test_the_start_of_several_labels_is_answered_with_them(session):
    async with console(session, menu) as term:
        await term.press("x", "\x1a")  # Ctrl-Z clears the line.
        await term.type("pla")
        assert "Type a little more: Play now or Play alone?" in term.text


@in_a_loop
async def test_enter_is_not_offered_to_confirm_on_the_row_that_chooses_the_game(session):
    async with console(session, menu) as term:
        await term.type("open a table")
        assert "Enter confirm" in term.text
        await term.press(DOWN * 2)
        assert "change the game" in term.text
        assert "Enter confirm" not in term.text
