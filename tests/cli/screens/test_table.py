"""The table at exact positions."""

from random import Random

import pytest

from tablee_cli._text.translator import Translator
from tablee_cli._ui import focus
from tablee_node.commands import Say, SetPace
from tablee_node.names import fingerprint
from tablee_node.snapshots import ChatLine
from tablee_protocol import JOKER, PACK, Card, OpenTable
from tablee_protocol.huit import HUIT, Carte, Catch, Draw, Pass, Play
from tablee_protocol.rami import RAMI, Add, BuyBack, Discard, Lay, Swap
from tests.protocol.support import cards

from ..driver.terminal import (
    DOWN,
    END,
    ENTER,
    ESCAPE,
    F1,
    HOME,
    LEFT,
    PAGE_UP,
    RIGHT,
    TAB,
    UP,
    Stage,
    huit,
    in_a_loop,
    rami,
)


@in_a_loop
async def test_the_hand_is_sorted_and_playable_cards_are_raised(seated):
    async with seated(huit("KD 3H 8C 7S AS", "3C 4C")) as term:
        assert list(term.hand()) == ["A♠", "7♠", "3♥", "8♣", "K♦"]
        assert term.raised() == ["7♠", "3♥", "8♣"]
        assert ["Hearts" in term.at("demand"), "or a 7" in term.at("demand")] == [True, True]
        await term.press(TAB)
        assert list(term.hand()) == ["A♠", "3♥", "7♠", "8♣", "K♦"]
        await term.press(END, ENTER)
        assert "A card must match the suit asked or the rank, or be an 8." in term.text


@in_a_loop
async def test_cancelling_the_suit_leaves_the_8_in_hand(seated):
    stage = huit("8C 3D 4D", "3C 4C")
    async with seated(stage) as term:
        await term.press(ENTER)
        assert "▸[♦ diamonds (2)]" in term.text
        await term.press(ESCAPE)
        assert "YOUR TURN" in term.text
        assert term.raised() == ["8♣"]
        assert stage.moves == []
        await term.press(ENTER)
        await term.type("s")
        assert stage.moves == [Play(Card("8C"), "S")]


@in_a_loop
async def test_a_key_pressed_ahead_of_time_plays_nothing(seated, monkeypatch):
    stage = huit("3H 4H 5H", "9H 4C 5C", turn=1)
    async with seated(stage) as term:
        await term.press(ENTER)
        monkeypatch.setattr(focus, "SETTLE", 600)  # Any key is early, however slow the machine.
        stage.move({1: Play(Card("9H"))})
        await term.until("YOUR TURN")
        await term.press(ENTER, ENTER)
        await term.click(term.hand()["3♥"])
        await term.click(term.hand()["3♥"])
        assert stage.moves == []
        await term.type("4h")
        assert stage.moves == [Play(Card("4H"))]


def test_a_key_that_is_held_down_stays_too_soon(monkeypatch):
    clock = iter([0, *(n / 30 for n in range(60)), 3])
    monkeypatch.setattr(focus, "SETTLE", 0.3)
    monkeypatch.setattr(focus, "time", type("Clock", (), {"monotonic": lambda: next(clock)}))
    cursor = focus.Cursor()
    cursor.settle()
    assert [cursor.too_soon() for _ in range(61)] == [True] * 60 + [False]


@in_a_loop
async def test_carte_is_armed_at_two_cards_and_goes_with_the_card(seated):
    stage = huit("3H KS", "3C 4C")
    async with seated(stage) as term:
        assert term.find("[+ Draw]")[0] < term.find("[! Carte!]")[0]
        await term.press("!")
        assert "[! Carte! ✓]" in term.text
        await term.press(ENTER)
        assert stage.moves == [Play(Card("3H"), carte=True)]


@in_a_loop
async def test_carte_said_late_and_a_catch(seated):
    stage = huit("3H KS", "3C 4C")
    async with seated(stage) as term:
        await term.press("*")
        assert "Nobody has forgotten" in term.text
        await term.press(ENTER)
        await term.until("quick, say “Carte!”")
        await term.press("!")
        await term.until("You say “Carte!” just in time.")
        stage.move({1: Play(Card("3C"))})
        await term.until("Max did not say “Carte!”")
        await term.click("[* Pas dit carte!]")
        await term.until("Max draws 2 cards.")
        assert stage.moves == [Play(Card("3H")), Carte(), Catch()]


@in_a_loop
async def test_plus_draws_then_passes_and_the_new_card_is_marked(seated):
    stage = huit("3S 4D", "3C 4C")
    async with seated(stage) as term:
        await term.press("+")
        await term.until("[+ Pass]")
        assert term.find("+", 12) == (term.hand()["K♣"][0] + 1, term.hand()["K♣"][1] - 1)
        await term.press("+")
        assert stage.moves == [Draw(), Pass()]


@in_a_loop
async def test_a_click_on_a_pile_takes_its_card(seated):
    stage = huit("3S 4D", "3C 4C")
    async with seated(stage) as term:
        await term.click("░")
        await term.until("[+ Pass]")
        await term.click("░")
        assert stage.moves == [Draw()]
    stage = rami("3S 4D", "3C 4C", phase="take")
    async with seated(stage) as term:
        await term.click("♦", first_row=2)
        await term.until("You take the upcard, the Q♦.")


@in_a_loop
async def test_a_penalty_a_skip_and_a_reversal_are_shown(seated):
    rules = {"stack": "on", "reverse": "ace"}
    stage = huit("3S 4D 2C", "AH 4C 5C 6C", "JH 2H 9C 9D 9S", rules=rules, turn=2)
    async with seated(stage) as term:
        stage.move({2: Play(Card("JH"))})
        await term.until("You lose your turn.")
        stage.move({1: Play(Card("AH"))})
        await term.until("The direction of play is reversed.")
        assert "← ← ←" in term.lines[0]
    stage = huit("3S 4D 2C", "2H 4C 5C", rules=rules, turn=1)
    async with seated(stage) as term:
        stage.move({1: Play(Card("2H"))})
        await term.until("or draw 2")
        assert "Enter: play the 2♣; 4 cards for Max" in term.text


@pytest.mark.parametrize("count", [13, 26, 32])
@in_a_loop
async def test_a_large_hand_shows_every_card_and_takes_clicks(seated, count):
    stage = huit(" ".join(PACK[:count]), "3C 4C", pile="AC", stock="")
    async with seated(stage) as term:
        names = [card.translate(str.maketrans("SHDC", "♠♥♦♣")) for card in PACK[:count]]
        assert list(term.hand()) == names
        for _ in range(2):
            if not stage.moves:
                await term.click(term.hand()["A♠" if count <= 26 else "A♦"])
        assert stage.moves == [Play(Card("AS" if count <= 26 else "AD"))]


@in_a_loop
async def test_a_card_that_fits_two_melds_asks_which(seated):
    stage = rami("10S 2D 3H", "3C", melds=["10H 10D 10C", "7S 8S 9S", "4H 4D 4C"])
    async with seated(stage) as term:
        await term.click(term.hand()["10♠"])
        assert term.buttons == ["Add to #1", "Add to #2", "Discard the 10♠"]
        assert ["▸#1" in term.text, "▸#2" in term.text, "▸#3" in term.text] == [True, True, False]
        await term.press(ESCAPE)
        await term.type("add 10s")
        assert term.buttons == ["Add to #1", "Add to #2", "Cancel"]
        assert stage.moves == []
        await term.press(RIGHT, ENTER)
        assert stage.moves == [Add(1, cards("10S"))]


@in_a_loop
async def test_raised_cards_are_offered_exactly_their_legal_moves(seated):
    stage = rami("6S 7S 6H 2D", "3C", melds=["4H 5H JOKER"])
    async with seated(stage) as term:
        assert "In hand: 21 points" in term.text
        await term.press(RIGHT, RIGHT, " ", ENTER)
        await term.until(lambda: "JK" in term.hand())
        await term.press(HOME, " ", RIGHT, " ")
        assert "A meld takes at least three cards." in term.text
        await term.press(END, " ")
        assert term.buttons == ["Lay JK=5♠ 6♠ 7♠", "Lay 6♠ 7♠ JK=8♠"]
        await term.press(DOWN, ENTER)
        assert stage.moves == [Swap(0, Card("6H")), Lay((*cards("6S 7S"), JOKER))]


@in_a_loop
async def test_enter_on_another_card_raises_it_and_does_not_discard_the_first(seated):
    stage = rami("5S 6S 7S 2D", "3C")
    async with seated(stage) as term:
        await term.press(HOME, ENTER, RIGHT)
        assert "Enter: raise the 6♠ too" in term.text
        await term.press(ENTER, RIGHT, ENTER, ENTER)
        assert stage.moves == [Lay(cards("5S 6S 7S"))]


@pytest.mark.parametrize("language", ["en", "fr"])
@in_a_loop
async def test_the_points_in_hand_and_every_page_of_help_fit_in_80_columns(
    seated, session, language
):
    session.t = Translator(language)
    async with seated(rami("KS QS JS 10S KH QH JH 10H", "3C")) as term:
        assert "80 points" in term.text
        await term.press(F1)
        assert f"[{session.t('console.back')}]" in term.text


@in_a_loop
async def test_five_players_melds_all_show_at_80_by_24(seated):
    ranks = ("A 2 3", "4 5 6", "7 8 9")
    runs = [" ".join(rank + suit for rank in run.split()) for suit in "SHDC" for run in ranks]
    melds = [*runs[:-1], "7C JOKER 9C", "10S 10H 10D 10C", "JS JH JC"]
    async with seated(rami("KS", "KH", "KC", "QS", "QH", melds=melds)) as term:
        for meld in melds:
            shown = meld.replace("JOKER", "JK=8C").translate(str.maketrans("SHDC", "♠♥♦♣"))
            assert shown in term.text
        assert list(term.hand()) == ["K♠"]


@in_a_loop
async def test_busting_offers_a_buy_back_on_the_score_sheet(seated):
    stage = rami("KS QS", "3C", turn=1, totals=(90, 40))
    async with seated(stage) as term:
        stage.move({1: Discard(Card("3C"))})
        await term.until("Buy back in at 40? You have 3 buy-backs left.")
        assert term.lines[term.find("Q♠ K♠")[1]].split()[1:7] == [
            "You",
            "Q♠",
            "K♠",
            "+20",
            "110",
            "3",
        ]
        assert "Round verified" in term.text
        await term.type("rebuy")
        assert stage.moves == [BuyBack()]


@in_a_loop
async def test_typing_is_spelt_out_completed_and_never_sent_as_chat_by_mistake(seated):
    stage = huit("JH 3S 4S", "3C 4C")
    async with seated(stage) as term:
        await term.press("jh")
        assert "Enter: play the J♥; Max will lose a turn" in term.text
        await term.press("\x15", "sco", TAB)
        assert term.lines[22].strip() == "> scores"
        await term.press(ESCAPE)
        await term.type("hello there")
        assert "Not understood" in term.text
        await term.type("hnit")
        assert "Did you mean “hint”?" in term.text
        await term.type("say Où ça ? 8h")
        assert stage.sent == [Say("Où ça ? 8h")]


@in_a_loop
async def test_the_hint_names_a_move_and_points_at_it_without_playing(seated):
    stage = huit("3S 4S 9H", "3C 4C")
    async with seated(stage) as term:
        await term.press(HOME)
        await term.click("[Hint]")
        await term.until("Hint: play the 9♥.")
        assert "Enter: play the 9♥" in term.text
        assert stage.moves == []


@in_a_loop
async def test_help_opens_on_the_special_cards_and_leaves_the_game_alone(seated):
    stage = huit("3H 4S 5S", "3C 4C")
    async with seated(stage) as term:
        await term.press(F1)
        assert "The basics" in term.lines[0]
        assert "YOUR TURN" in term.lines[0]
        assert "50" in term.text
        await term.press(RIGHT)
        assert "nudge whoever is slow" in term.text
        await term.press(RIGHT, RIGHT)
        assert fingerprint(stage.charter.players[1].key) not in term.text
        await term.press(RIGHT)
        assert f"{fingerprint(stage.charter.players[1].key)}  Max" in term.text
        await term.press(ESCAPE, ESCAPE)
        assert "YOUR TURN" in term.text
        assert stage.sent == []


@in_a_loop
async def test_history_scrolls_and_the_bell_rings_once_a_turn(seated):
    stage = huit("3S 4S 5S", "9H 4C 5C", turn=1)
    async with seated(stage) as term:
        stage.report(chat=[ChatLine(n, "Max", f"line {n}") for n in range(9)])
        await term.until("line 8")
        assert "line 2" not in term.text
        await term.press(PAGE_UP)
        assert "line 2" in term.text
        assert term.bells == 0
        stage.move({1: Play(Card("9H"))})
        await term.until("YOUR TURN")
        await term.press("+")
        await term.until("[+ Pass]")
        assert term.bells == 1


@pytest.mark.parametrize(("game", "language"), [(HUIT, "fr"), (RAMI, "en")])
@in_a_loop
async def test_keys_at_random_only_ever_make_legal_moves(seated, session, game, language):
    session.t.language, rng = language, Random(2)
    keys = [ENTER] * 8 + [LEFT, RIGHT, UP, DOWN, TAB, HOME, PAGE_UP, *" +-!*?", "8\r", "1\r", "d\r"]
    stage = Stage(game, OpenTable(game, 3, rng, {"target": 1000}))
    async with seated(stage) as term:
        for _ in range(30):
            while 0 not in (waiting := stage.position.awaiting):
                stage.move({waiting[0]: rng.choice(stage.position.view(waiting[0]).moves)})
            await term.press("".join(rng.choices(keys, k=8)))  # An illegal move would raise.
            if term.console.shell.top is not term.console.shell.base:
                term.console.shell.close()
        assert not term.task.done()
        assert len({type(move) for move in stage.moves}) >= 2


@pytest.mark.parametrize("key", [ENTER, "+"])
@in_a_loop
async def test_a_key_out_of_turn_says_whose_turn_it_is_while_that_holds(seated, key):
    stage = huit("3H 4H 5H", "9H 4C 5C", "9C 6C 7C", turn=1)
    async with seated(stage) as term:
        await term.press(key)
        assert "It is not your turn: Max is playing." in term.text
        stage.move({1: Play(Card("9H"))})
        await term.until("Inès to play")
        assert "not your turn" not in term.text
        assert stage.sent == []


@pytest.mark.parametrize("line", ["well played", "hnit", "play nicely"])
@in_a_loop
async def test_a_line_that_may_be_chat_is_told_how_to_chat(seated, line):
    stage = huit("JH 3S 4S", "3C 4C")
    async with seated(stage) as term:
        await term.type(line)
        assert "To send it as chat: / then Enter." in term.prose
        assert stage.sent == []


@in_a_loop
async def test_an_onlooker_is_told_how_to_chat(seated):
    stage = huit("JH 3S 4S", "3C 4C")
    async with seated(stage) as term:
        stage.report(own=None, wish="watch")
        await term.until("watching")
        await term.type("well played")
        assert "Not understood" in term.text
        assert "as chat" in term.prose


@in_a_loop
async def test_the_pace_is_set_at_the_table_and_its_word_plays_no_ace(seated):
    stage = huit("AH 4S 5S", "3C 4C")
    async with seated(stage) as term:
        await term.type("pace")
        await term.until("write slow, normal, quick, or a number")
        await term.type("pace soon")
        await term.until("no pause")
        for typed in ("pace fast", "vitesse lente", "pace 0,25"):
            await term.type(typed)
        assert stage.sent == [SetPace(0.5), SetPace(2), SetPace(0.25)]
