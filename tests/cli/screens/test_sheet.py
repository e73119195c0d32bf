"""The score sheet, and the page of every round."""

from tablee_protocol import Card
from tablee_protocol.rami import Decline, Discard

from ..driver.terminal import DOWN, ENTER, RIGHT, in_a_loop, rami


def row(term, first):
    """A row of a grid, less any face."""
    lines = map(str.split, reversed(term.lines))
    return next(words[words.index(first) :] for words in lines if first in words[:2])


@in_a_loop
async def test_a_player_who_was_already_out_keeps_a_row(seated):
    stage = rami("KS", "3C", "", totals=(10, 99, 120), playing=(0, 1))
    async with seated(stage) as term:
        stage.move({0: Discard(Card("KS"))})
        await term.until("Round verified")
        assert " ".join(row(term, "Inès")) == "Inès out of the game 120"


@in_a_loop
async def test_the_columns_of_every_round_add_up_through_a_buy_back(seated):
    stage = rami("KS QS", "3C", turn=1, totals=(90, 40))
    async with seated(stage) as term:
        stage.move({1: Discard(Card("3C"))})
        await term.until("Buy back in at 40?")
        await term.type("rebuy")
        await term.until(lambda: term.stage.shown.state.totals == (40, 40))
        await term.type("scores")
        assert row(term, "Buy-backs") == ["Buy-backs", "-70"]


@in_a_loop
async def test_a_hint_does_not_outlive_its_round(seated):
    async with seated(rami("KS", "3C 4C", totals=(0, 99))) as term:
        await term.type("hint")
        await term.until("Hint: discard")
        await term.type("discard ks")
        await term.until("Round verified")
        assert "Hint" not in term.text


@in_a_loop
async def test_the_shuffle_is_told_only_to_one_who_has_left_the_sheet(seated):
    stage = rami("KS", "3C 4C", totals=(0, 99))
    async with seated(stage) as term:
        stage.move({0: Discard(Card("KS"))})
        stage.report(activity="shuffling", asks_next=True)
        await term.until("[Next round]")
        assert "Shuffling" not in term.text
        stage.report(activity="shuffling")
        await term.until("Shuffling")


@in_a_loop
async def test_dropping_out_takes_more_than_a_slip(seated):
    stage = rami("KS QS", "3C", turn=1, totals=(90, 40))
    async with seated(stage) as term:
        stage.move({1: Discard(Card("3C"))})
        await term.until("Buy back in at 40?")
        await term.press(RIGHT, ENTER, ENTER)
        button = term.find("[Drop out]")
        await term.click(button)
        await term.click(button)
        assert "out of this game for good" in term.prose
        assert stage.moves == []
        await term.press(DOWN, ENTER)
        assert stage.moves == [Decline()]
