"""Who comes and who goes during a game: asking, offering, answering, stepping away."""

import pytest
from msgspec.structs import replace

from tablee_cli._screens.table.offers import worst_total
from tablee_cli._screens.table.viewpoint import Viewpoint
from tablee_cli.games import Presenter
from tablee_node.characters import CAST
from tablee_node.commands import AnswerOffer, NextRound, OfferSeats, Play, SetWish, StepAway
from tablee_node.snapshots import Onlooker, SeatOffer
from tablee_protocol import Card, Player, Scored, SigningKey

from ..driver.terminal import ENTER, RIGHT, absent, huit, in_a_loop

NOE = Player("Noé", SigningKey(bytes(range(32))).public, bytes(32))
WAITS = (Onlooker("Noé", NOE.key, True),)


def with_characters(stage, *seats):
    players = enumerate(stage.charter.players)
    cast = (replace(p, runner=0, character="random") if s in seats else p for s, p in players)
    stage.charter = replace(stage.charter, players=tuple(cast))
    return stage


def offer_to_noe(stage, **changes):
    """A new seat beside Léa and Max, which Max and Noé have agreed to."""
    players = (*stage.charter.players, NOE)
    offer = SeatOffer(b"offer", players, (0, 1, None), (0, 9, 9), False, 0, (1, 2), (0,), ())
    return replace(offer, **changes)


@in_a_loop
async def test_someone_who_waits_is_offered_their_former_seat_first_or_a_new_one(seated):
    stage = with_characters(huit("3H 4S", "3C 4C", "5C 6C", totals=(5, 30, 12)), 1, 2)
    back = (replace(WAITS[0], former_seat=2),)
    async with seated(stage) as term:
        stage.report(onlookers=back, can_offer=True)
        await term.until("Noé asks for a seat. Let them in when the round ends, or now: press $.")
        assert "1 waiting: press $" in term.lines[0]
        await term.press("$")
        assert "▸ Give Inès's seat to Noé, with 12 points" in term.text
        await term.click("Add a seat for Noé, with 30 points")
        assert stage.sent == [
            OfferSeats(newcomers=((NOE.key, None),), worst="highest", among=stage.charter.players)
        ]
        assert "YOUR TURN" in term.text


@in_a_loop
async def test_a_full_table_says_so_to_whoever_waits(seated):
    stage = huit("3H 4S", "3C", "4C", "5C", "6C", "7C", "8C", "9C", turn=1, names=[*"ABCDEFGH"])
    async with seated(stage) as term:
        stage.report(own=None)
        await term.until("The table is full. You watch, and wait")
        await term.click("[Only watch]")
        assert stage.sent == [SetWish("watch")]


@in_a_loop
async def test_an_offer_takes_no_key_during_a_round_and_is_put_on_the_score_sheet(seated):
    stage = huit("3H 4S 5S", "3C 4C")
    offer = offer_to_noe(stage)
    async with seated(stage) as term:
        stage.report(offer=offer)
        await term.until("On offer for the next deal: Noé sits down, with 9 points.")
        assert "YOUR TURN" in term.text
        await term.press(ENTER)
        assert stage.sent == [Play(stage.moves[0], 1)]
        stage.report(offer=offer, asks_next=True, is_over=True)
        await term.until("Change the seats?")
        assert "Agreed: Max and Noé." in term.text
        await term.press(ENTER)
        assert stage.sent[-1] == AnswerOffer(b"offer", True)
        stage.report(
            offer=replace(offer, agreed=(0, 1, 2), awaiting=()), asks_next=True, is_over=True
        )
        await term.until("the seats change at the next deal")
        await term.press(ENTER)
        assert stage.sent[-1] == NextRound()


@in_a_loop
async def test_an_offer_can_be_refused_at_any_time_and_a_refusal_is_named(seated):
    stage = huit("3H 4S", "3C 4C")
    async with seated(stage) as term:
        stage.report(offer=offer_to_noe(stage))
        await term.until("An offer: type “seats”")
        await term.type("seats")
        await term.type("no")
        assert stage.sent == [AnswerOffer(b"offer", False)]
        stage.report(offer=offer_to_noe(stage, agreed=(1,), refused=(2,)))
        await term.until("Noé turns the offer down.")


@in_a_loop
async def test_a_player_leaves_after_the_round_and_is_told_when_they_can_go(seated):
    stage = huit("3H 4S", "3C 4C", turn=1)
    async with seated(stage) as term:
        await term.type("quit")
        assert "[Leave now]" in term.text
        await term.press(RIGHT, ENTER)
        assert stage.sent == [SetWish("go")]
        stage.report(wish="go", is_over=True)
        await term.until("you can go now")
        await term.click("[Stay after all]")
        assert stage.sent[-1] == SetWish("seat")
        await term.click("[Leave now]")
        await term.until(term.task.done)


@in_a_loop
async def test_the_seat_of_someone_who_is_going_can_be_given_to_someone_who_waits(seated):
    stage = huit("3H 4S", "3C 4C", "5C 6C", turn=1)
    async with seated(stage) as term:
        stage.report(going=(1,), is_over=True, can_offer=True, onlookers=WAITS)
        await term.until("Max will play no more rounds")
        assert "[Wait]  [Let Noé in]  [Replace Max]  [Go on without Max]" in term.text
        await term.press(RIGHT, ENTER, ENTER)
        assert stage.sent == [OfferSeats((1,), None, ((NOE.key, 1),), among=stage.charter.players)]


@in_a_loop
async def test_a_character_plays_for_a_player_until_one_key_takes_the_hand_back(seated):
    stage = huit("3H 4S", "3C 4C")
    async with seated(stage) as term:
        await term.type("away")
        assert stage.sent[0].stand_in in CAST
        stage.report(stand_in="odile", stepped_away=(1,))
        await term.until("Odile is playing for you.")
        assert "Max steps away" in term.text
        await term.type("3h")
        await term.press(ENTER)
        assert stage.sent[1:] == [StepAway(None)]


@in_a_loop
async def test_whoever_is_left_out_is_told_by_whom_and_can_ask_again(seated):
    stage = huit("3H 4S", "3C 4C", "5C 6C", turn=1)
    async with seated(stage) as term:
        gaston = replace(NOE, name="Gaston", runner=1, character="gaston")
        stage.reseat(
            (gaston, *stage.charter.players[1:]), (0, 1, 2), own=None, left_out=True, wish="watch"
        )
        await term.until("gone on without you, as agreed by Max and Inès.")
        await term.click("[Ask for a seat]")
        assert stage.sent == [SetWish("seat")]


@in_a_loop
async def test_joining_those_who_went_on_elsewhere_takes_a_question(seated):
    stage = huit("3H 4S", "3C 4C", turn=1)
    async with seated(stage) as term:
        stage.report(absent=absent(1, "gone-on"))
        await term.until("[Join their game]")
        await term.click("[Join their game]")
        assert stage.sent == []
        await term.type("yes")
        assert stage.sent == [SetWish("seat")]


@pytest.mark.parametrize(("points", "worst"), [((9, 0), "lowest"), ((0, 9), "highest")])
@in_a_loop
async def test_a_game_that_names_no_best_total_is_judged_by_who_went_out(seated, points, worst):
    async with seated(huit("3H 4S", "3C 4C")) as term:
        at = Viewpoint.of(term.console.shell, term.stage)
        scored = Scored(points=points, totals=points, hands=((), (Card("3C"),)))
        table = replace(at.table, shown=replace(at.table.shown, history=(scored,)))
        plugin = replace(at.plugin, presenter=Presenter())
        assert worst_total(replace(at, table=table, plugin=plugin)) == worst


@in_a_loop
async def test_people_who_went_on_apart_are_told_of_after_the_game_too(seated):
    stage = huit("3H", "3C 4C")
    async with seated(stage) as term:
        stage.report(winners=(0,), is_over=True)
        await term.until("Game over")
        stage.report(winners=(0,), is_over=True, apart=("Zoé",))
        await term.until("Zoé went on in another game. Asking for a seat would take you")
