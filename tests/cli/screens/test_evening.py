"""Arriving late and going on to another game, between real nodes on loopback."""

from contextlib import AsyncExitStack

from tablee_node.intents import Solo
from tablee_node.snapshots import Lobby

from ..driver.players import hosting, joining, table
from ..driver.terminal import ENTER, ESCAPE, console, in_a_loop


async def let_characters_finish(*terms):
    for term in terms:
        await term.until(lambda: table(term) and table(term).own)  # noqa: B023
        await term.drawn()
        await term.type("away")
    for term in terms:
        await term.until("[Rematch]")


@in_a_loop
async def test_a_latecomer_asks_and_is_offered_a_characters_seat(tmp_path):
    async with hosting(tmp_path, characters=("gaston",), players=3) as lea:
        await lea.type("add odile")
        await lea.until("YOUR TURN")
        async with joining(tmp_path, lea, "Noé", "fr") as noe:
            await noe.until("Vous avez demandé une place")
            await lea.until("Noé asks for a seat.")
            await lea.type("seats")
            await lea.press(ENTER)
            await noe.until("Vous prenez la place de Gaston.")
            await noe.press(ENTER)
            await lea.until("the seats change at the next deal")


@in_a_loop
async def test_a_latecomer_is_told_who_refused_their_seat(tmp_path):
    async with hosting(tmp_path, players=2) as lea, joining(tmp_path, lea) as max_:
        await max_.until(lambda: table(max_) and table(max_).own)
        async with joining(tmp_path, lea, "Noé") as noe:
            await lea.until("1 waiting: press $")
            await lea.press("$", ENTER)
            await noe.until("Change the seats?")
            await noe.press(ENTER)
            await max_.until("An offer")
            await max_.press("$")
            await max_.type("no")
            await noe.until("Max turns the offer down.")


@in_a_loop
async def test_a_full_lobby_offers_the_wait_and_then_the_seat_that_comes_free(tmp_path):
    async with hosting(tmp_path, characters=("random",) * 7) as lea, joining(tmp_path, lea) as max_:
        await max_.until("Every seat at that table is taken.")
        await max_.press(ENTER)
        await max_.until("you are waiting for a seat to come free")
        await lea.until("Waiting for a seat: Max.")
        await lea.type(f"remove {lea.stage.seats[1].name}")
        await max_.until("Max (you)")
        await lea.type("move max 1")
        await max_.until(lambda: (max_.stage.me, max_.stage.host) == (0, 1))


@in_a_loop
async def test_after_a_game_the_host_picks_another_and_the_guest_is_told_what_again_means(tmp_path):
    async with (
        hosting(tmp_path, players=2, rules={"target": 1}) as lea,
        joining(tmp_path, lea) as max_,
    ):
        await let_characters_finish(lea, max_)
        await lea.click("[Change]")
        assert "Password" not in lea.text
        await lea.type("game rami")
        await max_.until("Next game: Rami, with Léa and Max. The usual rules.")
        await max_.click("[Play Rami]")
        await max_.until("Waiting for Léa.")
        await lea.press(ESCAPE)
        await lea.until("Only you are left to answer.")
        await lea.press(ENTER)
        await max_.until("On to Rami!")


@in_a_loop
async def test_a_host_whose_only_opponent_has_gone_plays_again_with_a_character(tmp_path):
    async with hosting(tmp_path, players=2, rules={"target": 1}) as lea:
        async with joining(tmp_path, lea) as max_:
            await let_characters_finish(lea, max_)
        await lea.until("a character to make up the number")
        await lea.press(ENTER)
        await lea.until(lambda: table(lea).players[1].character)


@in_a_loop
async def test_a_solo_game_leads_to_a_lobby_with_no_word_of_a_network(session):
    async with console(session, Solo("Léa", "huit", ("gaston",), {"target": 1})) as term:
        await let_characters_finish(term)
        await term.type("change")
        assert isinstance(term.console.shell.base.stage, Lobby)
        assert "join" not in term.text
        await term.type("add odile")
        await term.until("Odile (bot)")
        await term.type("start")
        await term.until(lambda: len(table(term).players) == 3)


@in_a_loop
async def test_characters_are_described_by_their_habits_at_the_chosen_game(tmp_path):
    async with hosting(tmp_path, characters=("gaston",)) as lea:
        await lea.until("A moose who charges first and forgets “Carte!”")
        await lea.type("game rami")
        await lea.until("A moose who lays every meld")
        await lea.type("add")
        await lea.until("A groundhog who dozes off on her joker")


@in_a_loop
async def test_an_onlooker_at_the_same_computer_says_nothing_of_the_network(tmp_path):
    async with hosting(tmp_path, players=2) as lea, AsyncExitStack() as later:
        async with joining(tmp_path, lea) as max_:
            await max_.until(lambda: table(max_) and table(max_).own)
            await later.enter_async_context(joining(tmp_path, lea, "Noé"))
            await lea.until("Noé asks for a seat.")
        await lea.until(lambda: table(lea).company.absent)
        assert table(lea).company.onlookers
        assert not table(lea).company.hears_elsewhere
