"""When someone is silent, cheats, is out, or wants to leave."""

import asyncio

import pytest
from msgspec.structs import replace

from tablee_cli._text.translator import Translator
from tablee_node.characters import CAST
from tablee_node.commands import OfferSeats, SetPace
from tablee_node.intents import Address
from tablee_protocol import Card, Conviction, Player, SigningKey
from tablee_protocol.rami import Discard

from ..driver.terminal import (
    CTRL_C,
    ENTER,
    RIGHT,
    absent,
    huit,
    in_a_loop,
    rami,
)


@in_a_loop
async def test_a_silent_player_is_named_with_what_to_do(seated):
    stage = huit("3H 4S", "3C 4C", "5C 6C", turn=1)
    async with seated(stage) as term:
        stage.report(absent=absent(1, seconds=60), missing=(1,), can_offer=True)
        await term.until("PAUSED")
        assert "not heard for 1:" in term.text
        assert "Max's computer has stopped answering" in term.text
        assert term.buttons == ["Wait", "& Replace Max", "Go on without Max", "Finish later"]
        await term.press(ENTER, RIGHT, RIGHT, ENTER)
        assert stage.sent == [OfferSeats((1,), among=stage.charter.players)]
        stage.report()
        await term.until("Max is back.")
        stage.report(absent=absent(2, "quit"))
        await term.until("Inès has left the table.")
        assert "left 0:0" in term.text


@in_a_loop
async def test_a_pause_button_is_typed_by_its_start_and_a_stand_in_is_announced(seated):
    stage = huit("3H 4S", "3C 4C", "5C 6C", turn=1)
    async with seated(stage) as term:
        stage.report(absent=absent(1), missing=(1,), can_offer=True)
        await term.until("PAUSED")
        await term.type("go on")
        assert stage.sent == [OfferSeats((1,), among=stage.charter.players)]
        lea, _, ines = stage.charter.players
        gaston = Player("Gaston", SigningKey(bytes(range(32))).public, bytes(32), 0, "gaston")
        stage.reseat((lea, gaston, ines), (0, 1, 2))
        await term.until("Gaston takes Max's seat.")
        assert "is back" not in term.text


@pytest.mark.parametrize("name", ["Camille", "Véronique", "Jean-François"])
@in_a_loop
async def test_a_pause_shows_the_name_every_button_and_the_present_address(seated, session, name):
    session.t = Translator("fr")
    stage = huit("3H 4S", "3C 4C", "5C 6C", turn=1, names=["Léa", name, "Max"])
    pause = {"absent": absent(1), "missing": (1,), "can_offer": True}
    async with seated(stage) as term:
        stage.report(**pause, way_back=Address("192.0.2.1", 7878))
        await term.until("tablee resume --at 192.0.2.1:7878")
        assert term.buttons[2:] == [f"Continuer sans {name}", "Finir plus tard"]
        stage.report(**pause, way_back=Address("198.51.100.200", 50000))
        await term.until("Votre adresse : 198.51.100.200:50000")


@in_a_loop
async def test_a_player_who_keeps_the_table_waiting_can_be_replaced(seated):
    stage = huit("3H 4S", "3C 4C", turn=1)
    async with seated(stage) as term:
        stage.report(missing=(1,), can_offer=True)
        await term.until("The table has waited for Max for over two minutes.")
        assert term.buttons == ["Wait", "& Replace Max", "Finish later"]
        await term.click("[& Replace Max]")
        (proposal,) = stage.sent
        assert proposal.stand_in in CAST


@in_a_loop
async def test_a_cheat_is_named_with_the_rule(seated):
    stage = huit("3H 4S", "3C 4C", "5C 6C")
    async with seated(stage) as term:
        stage.report(conviction=Conviction(2, 9, "must-play"), missing=(2,), can_offer=True)
        await term.until("Cheating is proven: Inès.")
        assert "Whoever holds a playable card" in term.prose
        assert "[Go on without Inès]" in term.text


@in_a_loop
async def test_a_game_stopped_by_a_cheat_who_is_out_can_be_dealt_again(seated):
    stage = huit("3H 4S", "3C 4C", "5C 6C")
    async with seated(stage) as term:
        stage.report(conviction=Conviction(2, 9, "two-stories"), can_offer=True)
        await term.until("Cheating is proven")
        await term.click("[& Deal again]")
        (offer,) = stage.sent
        assert (offer.without, offer.newcomers) == ((), ())


@in_a_loop
async def test_ctrl_c_asks_and_a_second_one_leaves(seated):
    async with seated(huit("3H 4S 5S", "3C 4C")) as term:
        await term.press(CTRL_C)
        assert "Leave the table?" in term.text
        await term.press(ENTER)
        assert "YOUR TURN" in term.text
        await term.press(CTRL_C, CTRL_C)
        await asyncio.wait_for(term.task, 60)


@in_a_loop
async def test_a_player_who_has_gone_on_to_another_game_is_not_waited_for(seated):
    stage = huit("3H 4S", "3C 4C", "5C 6C", turn=1)
    async with seated(stage) as term:
        stage.report(absent=absent(1, "gone-on"), missing=(1,), can_offer=True)
        await term.until("Max has gone on to another game")
        assert "There is no use waiting for Max" in term.text
        assert "stopped answering" not in term.prose


@pytest.mark.parametrize(
    ("changes", "warning"),
    [
        ({"needed_for": None}, "the others can finish without you"),
        ({"needed_for": "characters"}, "Your computer runs characters"),
        ({"needed_for": "relay"}, "is the link between the others"),
        ({"needed_for": "relay", "own": None}, "is the link between the others"),
    ],
)
@in_a_loop
async def test_whoever_is_still_needed_is_warned_before_leaving(seated, changes, warning):
    stage = huit("3H 4S", "3C 4C", turn=1)
    async with seated(stage) as term:
        term.console.shell.top.sitting.solo = False
        stage.report(**changes)
        await term.until(lambda: term.stage.company.needed_for != "playing")
        await term.type("quit")
        assert warning in term.prose
        await term.type("yes")
        await term.until(term.task.done)


@in_a_loop
async def test_the_last_person_at_a_table_is_not_told_that_others_will_wait(seated):
    stage = huit("3H 4S", "3C 4C")
    lea, other = stage.charter.players
    cast = replace(other, runner=0, character="random")
    async with seated(stage) as term:
        await term.type("quit")
        await term.until("the others will have to wait")
        await term.click("[Stay]")
        stage.report(players=(lea, cast))
        await term.type("quit")
        await term.until("The game is saved: you can take it up again whenever you like.")


@in_a_loop
async def test_a_player_who_drops_out_among_characters_can_finish_at_once(seated):
    stage = rami("KS QS", "3C", "4C", turn=1, totals=(90, 40, 10))
    lea, *others = stage.charter.players
    cast = [replace(player, runner=0, character="random") for player in others]
    stage.charter = replace(stage.charter, players=(lea, *cast))
    async with seated(stage) as term:
        stage.move({1: Discard(Card("3C"))})
        await term.until("[Drop out]")
        await term.click("[Drop out]")
        await term.type("yes")
        await term.until("You are out of the game")
        await term.click("[Finish the game at once]")
        assert stage.sent[-1] == SetPace(0)


@in_a_loop
async def test_a_pause_for_lack_of_a_network_blames_this_computer(seated):
    stage = huit("3H 4S 5S", "3C 4C")
    async with seated(stage) as term:
        stage.report(absent=absent(1, "offline"))
        await term.until("This computer has lost its network")
        assert "stopped answering" not in term.prose
