"""Arranging the hand, and what the round's screen tells a player who is not simply playing."""

import pytest
from msgspec.structs import replace

from tablee_cli._screens.table.arrangement import Arrangement
from tablee_cli._text.translator import Translator
from tablee_cli._ui import focus
from tablee_cli._ui.page import CardRow
from tablee_cli.games._wording import in_order
from tablee_node.intents import Solo
from tablee_protocol import Card, Player, SigningKey
from tablee_protocol.huit import Catch, Play

from ..driver.terminal import (
    END,
    ENTER,
    ESCAPE,
    F1,
    HOME,
    LEFT,
    RIGHT,
    TAB,
    absent,
    console,
    huit,
    in_a_loop,
    rami,
)

SHIFT_LEFT = "\x1b[1;2D"


def page(term):
    return term.console.shell.top.page()


def held(term):
    return " ".join(card.card for card in page(term).scene.hand)


def faces(**by_slot):
    return {int(slot[1:]): Card(name) for slot, name in by_slot.items()}


@in_a_loop
async def test_moved_cards_stay_put_through_a_draw_a_sort_and_a_change_of_seats(seated):
    stage = rami("3S 9S 5H 2C", "3C 4C", phase="take")
    async with seated(stage) as term:
        await term.press(HOME, ">", ">", END, SHIFT_LEFT)
        assert list(term.hand()) == ["9♠", "5♥", "2♣", "3♠"]
        await term.type("move 5h 1")
        await term.press("-")
        await term.until(lambda: held(term) == "5H 9S 2C 3S QD")
        await term.press(TAB)
        assert held(term) == "3S 9S 5H 2C QD"
        await term.press(TAB, TAB)
        screen, (lea, _) = term.console.shell.base, stage.charter.players
        stage.reseat((lea, Player("Zoé", SigningKey(bytes(range(32))).public, bytes(32))), (0, 1))
        await term.until(lambda: term.console.shell.base is not screen)
        assert held(term) == "5H 9S 2C 3S QD"


@in_a_loop
async def test_two_people_at_one_keyboard_each_find_their_own_order(session):
    async def take_the_keyboard():
        await term.until("show my hand")
        await term.press(ENTER)
        await term.until(lambda: term.stage.view and page(term).scene.hand)
        return held(term).split()

    async def draw_and_discard_it():
        await term.press("+")
        await term.until(lambda: len(term.stage.view.hand) == 8)
        await term.type(f"discard {term.stage.view.hand[-1]}")

    async with console(session, Solo("Léa", "rami", (), {}, ("Max",))) as term:
        first = await take_the_keyboard()
        await term.press(END, ">")
        await draw_and_discard_it()
        second = await take_the_keyboard()
        assert second == in_order(term.stage.view.hand)
        await draw_and_discard_it()
        assert await take_the_keyboard() == [first[-1], *first[:-1]]


@pytest.mark.parametrize("line", ["move", "move 5h", "move kd 1", "move 5h first"])
@in_a_loop
async def test_a_card_that_cannot_be_moved_so_is_answered_with_how(seated, line):
    async with seated(rami("3S 9S 5H 2C", "3C 4C")) as term:
        await term.type(line)
        assert held(term) == "3S 9S 5H 2C"
        assert "move 7h 1" in term.prose


def test_an_order_survives_new_slots_and_ends_with_its_deal():
    arrangement = Arrangement()
    arrangement.follow(1, faces(s1="2S", s2="5S", s3="9S"))
    arrangement.put(3, 0)
    arrangement.follow(1, faces(s11="2S", s12="9S", s13="5S", s14="AS"))
    assert (arrangement.order, arrangement.fresh) == ([12, 11, 13, 14], {14})
    arrangement.follow(2, faces(s21="9S", s22="2S"))
    assert (arrangement.order, arrangement.fresh) == ([22, 21], set())


@pytest.mark.parametrize("taken", [1, 3])
def test_of_two_twins_the_chosen_ones_place_closes_whichever_the_seat_plays(taken):
    arrangement, hand = Arrangement(), faces(s1="7H", s2="2S", s3="7H")
    arrangement.follow(1, hand)
    arrangement.put(1, 0)
    arrangement.give_up({3})
    arrangement.follow(1, {slot: card for slot, card in hand.items() if slot != taken})
    assert [hand[slot] for slot in arrangement.order] == ["7H", "2S"]


@in_a_loop
async def test_a_key_that_comes_too_soon_says_so_for_a_moment(seated, monkeypatch):
    monkeypatch.setattr(focus, "SETTLE", 600)
    monkeypatch.setattr("tablee_cli._ui.shell._FLASH", 0.2)
    stage = huit("7S 9H KD", "3C 4C")
    async with seated(stage) as term:
        for key in (ENTER, "+"):
            term.written = ""
            await term.press(key)
            await term.until(lambda: "soon:" in term.written)
            await term.until("Enter: play")
        assert stage.sent == []


@in_a_loop
async def test_without_its_prompt_a_catch_shows_no_sign_and_still_works(seated, session):
    session.settings = replace(session.settings, catch_prompt=False)
    stage = huit("7S 9D KD", "3H 4C", turn=1)
    async with seated(stage) as term:
        before = page(term)
        await term.press("*")
        assert "Nobody has forgotten" in term.prose
        stage.move({1: Play(Card("3H"))})
        await term.until(lambda: term.stage.view.moves)
        during = page(term)
        for look in (
            lambda p: (p.scene.banner, p.scene.my_turn, p.scene.spellings(), p.status, p.keys),
            lambda p: [button and (button.label, button.urgent) for button in p.buttons],
        ):
            assert look(during) == look(before)
        assert term.console.shell.calling == ""
        await term.press("*")
        assert stage.moves == [Catch()]


@in_a_loop
async def test_the_first_turn_states_the_goal_and_no_later_one_does(seated):
    stage = huit("JH 9H KD 3D", "3C 4C")
    async with seated(stage) as term:
        assert page(term).coach.startswith("Goal: be the first to empty your hand")
        await term.type("jh")
        await term.until(lambda: len(term.stage.view.hand) == 3 and term.stage.view.moves)
        assert page(term).coach == ""


@in_a_loop
async def test_after_a_deposit_the_line_under_the_hand_offers_only_the_discard(seated):
    async with seated(rami("KS QS JS 2D 5C", "3C 4C")) as term:
        assert "3 or more to lay, 1 or 2 to add, one to discard." in term.text
        await term.type("js qs ks")
        await term.until("Raise cards with Space: one to discard.")


@in_a_loop
async def test_a_watcher_sees_a_refusal_fade_and_leaves_with_esc(seated, monkeypatch):
    monkeypatch.setattr("tablee_cli._screens.table.round_screen._IDLE_NOTICE", 0.2)
    stage, asked = huit("7S 9H KD", "3C 4C"), []
    monkeypatch.setattr("tablee_cli._screens.table.round_screen.ask_to_leave", asked.append)
    async with seated(stage) as term:
        await term.press(ESCAPE)
        assert asked == []
        stage.report(own=None, wish="watch")
        await term.until("Esc leave")
        await term.type("zzz")
        await term.until(lambda: "understood" in term.written and "understood" not in term.text)
        await term.press(ESCAPE)
        assert len(asked) == 1


@pytest.mark.parametrize("cause", ["silent", "offline"])
@in_a_loop
async def test_a_computer_that_hears_nobody_blames_nobody_and_calls_no_turn(seated, cause):
    stage = huit("7S 9H KD", "3C 4C", "5C 6C")
    async with seated(stage) as term:
        stage.report(absent=absent(1, cause) | absent(2, cause))
        await term.until("this computer may be cut off")
        told = " ".join(line.text for line in page(term).feed)
        assert "This computer" in told
        assert "stopped answering" not in told
        assert "YOUR TURN" not in term.text
        assert term.console.shell.calling == ""
        stage.report(absent=absent(1))
        await term.until("YOUR TURN")


@in_a_loop
async def test_enter_on_a_tab_of_the_help_opens_it_and_on_back_closes_it(seated):
    async with seated(rami("KS QS JS 2D", "3C 4C")) as term:
        await term.press(F1, ENTER)
        (melds,) = (item for item in page(term).items if isinstance(item, CardRow))
        assert melds.lines()[0] == "a run (ace low): 4♥ 5♥ 6♥"
        await term.press(RIGHT, ENTER)
        assert page(term).title == "Keys"
        await term.press(LEFT, LEFT, ENTER)
        assert page(term).scene


@in_a_loop
async def test_the_random_character_has_a_french_name(seated, session):
    session.t = Translator("fr")
    stage = huit("7S 9H KD", "3C 4C", "5C 6C", names=["Léa", "Max", "Random"])
    async with seated(stage) as term:
        lea, max_, person = stage.charter.players
        stage.reseat(
            (lea, replace(max_, name="Random 2", runner=0, character="random"), person), (0, 1, 2)
        )
        await term.until("Hasard 2")
        assert [seat.name for seat in page(term).scene.seats[1:]] == ["Hasard 2", "Random"]


@in_a_loop
async def test_two_cards_are_not_offered_a_meld_of_three(seated):
    async with seated(rami("KS 2D", "3C 4C")) as term:
        await term.until("one to discard")
        assert "to lay" not in term.text


@in_a_loop
async def test_a_computer_that_hears_an_onlooker_does_not_doubt_its_own_network(seated):
    stage = huit("7S 9H KD", "3C 4C", "5C 6C")
    async with seated(stage) as term:
        stage.report(absent=absent(1) | absent(2), hears_elsewhere=True)
        await term.until(lambda: "stopped answering" in term.history)
        assert "Wi-Fi" not in term.history + term.text
