"""What the screens say when a round goes on without someone."""

from msgspec.structs import replace

from tablee_node.commands import AnswerOffer, OfferSeats
from tablee_node.snapshots import Onlooker, SeatOffer
from tablee_protocol import Card, Cut, Player, Reseated
from tablee_protocol.huit import Play

from ..driver.terminal import ENTER, RIGHT, absent, huit, in_a_loop
from .test_seats import NOE

GASTON = Player("Gaston", NOE.key, bytes(32), 0, "gaston")


def cut_of_max(stage):
    before, state = stage.charter.players, stage.position.state
    cut = Cut(state.hands, state.stock, (*state.hands[1], *state.stock))
    players = (before[0], GASTON, *before[2:])
    return Reseated(1, before, players, tuple(range(len(before))), state.totals, False, cut=cut)


@in_a_loop
async def test_one_key_offers_to_finish_the_round_and_the_table_is_told(seated):
    stage = huit("3H 4S", "3C 4C", "5C 6C", turn=1)
    async with seated(stage) as term:
        stage.report(absent=absent(1), missing=(1,), can_offer=True, keeps_round=True)
        await term.until("PAUSED")
        await term.press(RIGHT)
        assert "Offer to finish the round as it stands" in term.text
        await term.press("&")
        ((without, stand_in),) = [(offer.without, offer.stand_in) for offer in stage.sent]
        assert (without, bool(stand_in)) == ((1,), True)
        hand, stage.seatings = term.hand(), (cut_of_max(stage),)
        stage.report()
        await term.until(lambda: "Gaston takes over from Max, with new cards." in str(term.history))
        assert term.hand() == hand


@in_a_loop
async def test_one_key_agrees_even_on_ones_own_turn(seated):
    stage = huit("3H 4S", "3C 4C", "5C 6C")
    cut = cut_of_max(stage)
    offer = SeatOffer(b"cut", cut.players, (0, 1, 2), cut.totals, True, 0, (2,), (0,), (), cut)
    async with seated(stage) as term:
        stage.report(absent=absent(1), missing=(1,), offer=offer)
        await term.until(lambda: "the others keep their hands. Press &" in str(term.history))
        await term.press("&")
        assert stage.sent == [AnswerOffer(b"cut", True)]


@in_a_loop
async def test_whoever_left_this_round_is_not_offered_the_next_leavers_seat(seated):
    stage = huit("3H 4S", "3C 4C", "5C 6C", turn=1)
    back = Onlooker("Noé", NOE.key, True, left_this_round=True)
    pause = {"absent": absent(1), "missing": (1,), "can_offer": True}
    async with seated(stage) as term:
        stage.report(**pause, onlookers=(replace(back, left_this_round=False),))
        await term.until("[Let Noé in]")
        stage.report(**pause, onlookers=(back,))
        await term.until(lambda: "Let Noé in" not in term.buttons)


@in_a_loop
async def test_the_score_sheet_offers_to_drop_the_seat_that_was_taken_over(seated):
    stage = huit("3H 4S", "3C 4C", "5C 6C", turn=1)
    async with seated(stage) as term:
        stage.seatings = (cut := cut_of_max(stage),)
        stage.report(is_over=True, asks_next=True, can_offer=True, stand_ins=(1,))
        await term.until("[Next round]")
        assert "Gaston stays for the next deal." in str(term.history)
        await term.type("seats")
        await term.until("Drop Gaston's seat from the next deal")
        await term.press(ENTER)
        assert stage.sent == [OfferSeats((1,), among=cut.players)]


@in_a_loop
async def test_someone_who_was_left_out_reads_it_above_an_offer(seated):
    stage = huit("3H 4S", "3C 4C", turn=1)
    players = (*stage.charter.players, NOE)
    offer = SeatOffer(b"back", players, (0, 1, None), (0, 0, 0), False, 2, (0, 1), (2,), ())
    async with seated(stage) as term:
        stage.report(own=None, left_out=True, offer=offer)
        await term.until("Change the seats?")
        assert "The game has gone on without you" in term.text


@in_a_loop
async def test_a_takeover_stays_in_sight_through_the_moves_that_follow_until_mine(seated):
    stage = huit("3H 4S 5S", "9H 4C 5D", "2C 6H 7D", turn=1)
    async with seated(stage) as term:
        history = (*stage.position.history, cut_of_max(stage))
        stage.report(history=history, players=history[-1].players)
        await term.until("Gaston takes over from Max")

        def play(seat, card):
            before = len(stage.position.history)
            stage.position.play({seat: Play(Card(card))})
            return stage.position.history[before:]

        history += (*play(1, "9H"), *play(2, "6H"))
        stage.report(history=history, players=cut_of_max(stage).players)
        await term.until("Inès plays the 6♥.")
        assert "Gaston takes over from Max, with new cards." in term.prose
        stage.report(history=(*history, *play(0, "3H")), players=cut_of_max(stage).players)
        await term.until("You play the 3♥.")
        assert "takes over" not in term.text


@in_a_loop
async def test_with_one_other_computer_the_pause_names_who_is_missing(seated):
    stage = huit("3H 4S", "3C 4C", turn=1)
    async with seated(stage) as term:
        stage.report(absent=absent(1))
        await term.until("PAUSED · no news of Max")
        assert "Max's computer has stopped answering." in term.prose
        assert term.prose.count("Wi-Fi") == 1
