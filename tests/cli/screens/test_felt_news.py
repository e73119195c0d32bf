"""What the felt tells: the last turns, the demand, bubbles, the history, and the endings."""

import os
import time

import pytest

from tablee_cli._files.logs import check_log
from tablee_cli._screens.table.replay_screen import ReplayScreen
from tablee_node.snapshots import ChatLine, Onlooker, Tally
from tablee_protocol import Card, Reseated
from tablee_protocol.huit import Catch, Draw, Play
from tablee_protocol.rami import Add, Discard, Lay, Take
from tablee_protocol.rami import Draw as RamiDraw
from tests.protocol.support import cards

from ..driver.terminal import ENTER, ESCAPE, PAGE_UP, console, huit, in_a_loop, rami
from ..support import LOGS


def trail(term):
    """The names and captions under the cards of the last turns."""
    kinds = ("gesture", "top caption")
    boxes = sorted(box for (kind, _), box in term.places.items() if kind in kinds)
    return [" ".join(" ".join(term.within(box)[-2:]).split()) for box in boxes]


@in_a_loop
async def test_the_turns_since_mine_stay_on_the_felt_with_what_each_did(seated):
    stage = huit("3H 4S 5S 6S", "AH 4C 5C 9H", "JH 2H 9C 9D", rules={"reverse": "ace"})
    async with seated(stage, columns=110) as term:
        for seat, card in ((0, "3H"), (1, "AH")):
            stage.move({seat: Play(Card(card))})
        await term.until("reverses")
        assert trail(term) == ["You", "Max reverses"]
    stage = huit("3S 4S 5S", "AH 4C 5C 9H", "JH 2H 9C 9D", turn=2, rules={"reverse": "ace"})
    async with seated(stage, columns=110) as term:
        stage.move({2: Play(Card("JH"))})
        stage.move({1: Play(Card("AH"))})  # The jack was played before the order turned round.
        await term.until("reverses")
        assert trail(term) == ["Inès skips", "You skipped", "Max reverses"]
        assert "skipped" in term.at("seat", 0)
        await term.type("table")
        assert "You: 3 cards, 0 points (skipped)" in term.history


@in_a_loop
async def test_a_jack_skips_nobody_while_the_table_waits_for_carte(seated):
    stage = huit("3S 4S 5S", "JH 4C", turn=1)
    async with seated(stage) as term:
        stage.move({1: Play(Card("JH"))})
        await term.until("did not say")
        assert "skipped" not in term.text
        stage.move({0: Catch()})
        await term.until("skipped")


@in_a_loop
async def test_a_penalty_to_counter_asks_for_a_2_and_for_no_suit(seated):
    stage = huit("3S 4D 2C", "2S 4C 5C", pile="7S", rules={"stack": "on"}, turn=1)
    async with seated(stage) as term:
        stage.move({1: Play(Card("2S"))})
        await term.until("or draw 4")
        assert "Play a 2" in term.at("demand")
        assert "pades" not in term.text
        await term.type("table")
        assert "Asked: a 2. 4 cards to draw!" in term.history
        stage.move({0: Draw()})
        await term.until("Spades")
        assert "drew 4" in term.text


@in_a_loop
async def test_a_card_added_to_a_meld_is_named_and_marked_and_a_raised_card_shows_where_it_fits(
    seated,
):
    stage = rami("8H 2D 3C", "9H 10H JH QH 4C 5D 6S 7C", turn=1)
    async with seated(stage, columns=120, rows=36) as term:
        for move in (Lay(cards("9H 10H JH")), Discard(Card("4C"))):
            stage.move({1: move})
        for seat, move in (
            (0, RamiDraw()),
            (0, Discard(Card("2D"))),
            (1, RamiDraw()),
            (1, Add(0, cards("QH"))),
        ):
            stage.move({seat: move})
        await term.until(lambda: "added Q♥ to #1" in term.at("seat", 1))
        assert term.cards_at("spread") == ["9♥", "10♥", "J♥", "Q♥"]
        assert term.at("spread").count("+") == 1
    async with seated(rami("8H 2D 3C", "4C", melds=["9H 10H JH", "4S 5S 6S"])) as term:
        await term.click(term.hand()["8♥"])
        assert ["fits" in term.at("spread", meld) for meld in (0, 1)] == [True, False]


@in_a_loop
async def test_a_bubble_lasts_a_few_lines_and_a_wide_window_has_a_panel(seated):
    stage = huit("3S 4S 5S", "9H 4C 5C")
    async with seated(stage) as term:
        stage.report([ChatLine(0, "Max", "Your go")], onlookers=(Onlooker("Papi", b"p", True),))
        await term.until(lambda: ("bubble", 1) in term.places)
        assert "Your go" in term.at("bubble", 1)
        stage.report([ChatLine(n, "Papi", "Hm") for n in range(1, 5)])
        await term.until(lambda: ("bubble", 1) not in term.places)
        tally = Tally(2, (("Max", None, 2),))
        stage.report(onlookers=(Onlooker("Papi", b"p", True),), tally=tally)
        term.resize(140, 40)
        await term.until("wants a seat")
        assert "Max 2 wins" in term.prose
        await term.type("table")
        assert "Tonight: Max 2 wins" in term.history
        assert term.find("Max: “Your go”")[0] > 100


@in_a_loop
async def test_the_history_opens_over_the_felt_and_leaves_the_hand(seated):
    stage = huit("3H 4S 5S", "9H 4C 5C", "9C 6C 7C")
    async with seated(stage) as term:
        await term.type("table")
        assert "Max: 3 cards" in term.text
        assert list(term.hand()) == ["4♠", "5♠", "3♥"]
        await term.press(ESCAPE)
        assert "Stock 4" in term.text
        await term.press(PAGE_UP)
        assert "Stock 4" not in term.text
        await term.press(ENTER)
        await term.until("Stock 4")


@in_a_loop
async def test_the_windows_title_calls_the_player_whose_turn_it_is(seated):
    stage = huit("3H 4S 5S", "9H 4C 5C")
    async with seated(stage) as term:
        assert "YOUR TURN" in term.screen.title
        await term.press(ENTER)
        await term.until(lambda: term.screen.title == "Tablée")
    assert term.screen.title == ""


@in_a_loop
async def test_a_game_ends_with_the_last_card_a_podium_and_highlights_and_no_hexadecimal(seated):
    stage = huit("3H", "8S 8D 4C", "9C", "KD", totals=(20, 10, 5, 90))
    async with seated(stage, columns=120, rows=36) as term:
        stage.move({0: Play(Card("3H"))})
        tally = Tally(3, (("Inès", None, 2), ("Léa", None, 1)))
        stage.report(winners=(2,), rounds=1, tally=tally)
        await term.until("Inès wins the game!")
        assert term.find("2 You") < term.find("1 Inès") < term.find("3 Théo")
        for told in ("Last card: You", "Max +104", "Worst 8: Max, left with 8♠ 8♦ for 100 points"):
            assert told in term.prose
        assert "Inès 2, Léa 1" in term.prose
        assert "0000" not in term.text
        await term.type("details")
        assert "0" * 64 in term.text


@in_a_loop
async def test_a_replay_shows_a_card_that_nobody_saw_face_down(session):
    checked = check_log(session.t, LOGS / "cuts.tablee")
    number, frame, unseen = next(
        (number, index, unseen)
        for number, played in enumerate(checked.rounds)
        if any(isinstance(e, Reseated) and e.cut for f in played.frames for e in f.events)
        for index, frame in enumerate(played.frames)
        if (unseen := sum(s not in played.faces_at(index) for h in frame.state.hands for s in h))
    )

    async def replay(shell):
        await shell.visit(ReplayScreen(shell, checked.verdict.charter, checked.rounds, number))

    async with console(session, replay) as term:
        await term.press(*["+" * frame] * bool(frame))
        hands = checked.rounds[number].frames[frame].state.hands
        shown = [term.cards_at("open hand", seat) for seat in range(len(hands))]
        assert sum(map(len, shown)) == sum(map(len, hands)) - unseen
        assert "░" in "".join(term.at("open hand", seat) for seat in range(len(hands)))


@pytest.mark.parametrize(("name", "unseen"), [("cuts", True), ("rami", False)])
def test_the_report_opens_with_the_winner_and_the_date(tablee, tmp_path, name, unseen):
    log, page = tmp_path / "log", tmp_path / "page.html"
    log.write_bytes((LOGS / f"{name}.tablee").read_bytes())
    os.utime(log, (0, time.mktime((2025, 3, 14, 12, 0, 0, 0, 0, -1))))
    verdict = tablee("verify", log, "--json").json
    assert tablee("report", log, "-o", page).code == 0
    text = page.read_text(encoding="utf-8")
    header = text[text.index("<header>") : text.index("</header>")]
    assert f"<h1>{verdict['seats'][verdict['winners'][0]]['name']} wins the game!" in header
    assert "14 Mar" in header
    assert ('class="card unseen"' in text) == unseen


@in_a_loop
async def test_nothing_to_play_greys_the_whole_hand(seated):
    async with seated(huit("3S 4S", "9H 4C")) as term:
        assert [held.faded for held in term.console._page.scene.hand] == [True, True]


@in_a_loop
async def test_the_upcard_keeps_its_name_and_my_own_meld_stops_being_new(seated):
    stage = rami("9H 10H JH 2D 3C 7S", "QH 4C 5D 6S")
    async with seated(stage) as term:
        stage.move({0: Lay(cards("9H 10H JH"))})
        await term.until(lambda: ("spread", 0) in term.places)
        assert term.at("spread").count("+") == 3
        for seat, move in ((0, Discard(Card("2D"))), (1, Take()), (1, Discard(Card("4C")))):
            stage.move({seat: move})
        await term.until("Max discards the 4♣")
        assert term.at("top caption") == "Upcard"
        assert "+" not in term.at("spread")


@in_a_loop
async def test_a_bubble_touches_its_speaker(seated):
    stage = huit("3S 4S 5S", "9H 4C 5C")
    async with seated(stage) as term:
        stage.report([ChatLine(0, "Max", "Your go")])
        await term.until("◄ Your go")
        assert term.find("◄")[0] == term.find("0 points")[0] + len("0 points")


@in_a_loop
async def test_the_news_never_starts_in_the_middle_of_a_sentence(seated):
    stage = huit("3S 4S 5S", "9H 4C 5C", turn=1)
    async with seated(stage) as term:
        stage.report([ChatLine(0, "Papi", "Well, " * 14 + "at last"), ChatLine(1, "Papi", "Hm")])
        await term.until("Papi: “Hm”")
        assert "at last" not in term.text
