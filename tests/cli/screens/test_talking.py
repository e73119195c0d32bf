"""Chat, reactions, nudges, and the reminder to a slow player."""

import asyncio

import pytest

from tablee_cli._screens import chat
from tablee_cli._text.translator import Translator
from tablee_node._core.timings import STALL
from tablee_node.commands import Say
from tablee_node.snapshots import ChatLine, SeatOffer
from tablee_protocol import Card
from tablee_protocol.huit import Play

from ..driver.players import hosting, joining
from ..driver.terminal import ENTER, ESCAPE, absent, huit, in_a_loop


def history(term):
    return [line.text for line in term.console.shell.base.sitting.feed.lines]


def rings(term):
    """A list that gets an item each time that the bell rings from now on."""
    rung = []
    term.console.ring = lambda: rung.append(True)
    return rung


@in_a_loop
async def test_a_slash_opens_chat_in_which_moves_and_signs_are_only_text(seated):
    stage = huit("7S 9H KD", "3C 4C")
    async with seated(stage) as term:
        await term.press("/")
        assert "Chat >" in term.text
        await term.press("7s")
        assert "Enter: say “7s” to the table" in term.text
        await term.press(ENTER, "/+ :) @ !", ENTER, "/never", ESCAPE, "/", ENTER)
        assert stage.sent == [Say("7s"), Say("+ :) @ !")]


@pytest.mark.parametrize("line", ["good game", "play nicely"])
@in_a_loop
async def test_a_line_that_is_no_move_is_sent_only_if_its_offer_is_taken(seated, line):
    stage = huit("7S 9H KD", "3C 4C")
    async with seated(stage) as term:
        await term.type(line)
        await term.press("/")
        assert f"say “{line}” to the table" in term.text
        await term.press(ENTER, "/", ENTER)
        assert stage.sent == [Say(line)]
        await term.type("7ss")
        await term.press(ENTER)
        assert (stage.sent[0], len(stage.sent), stage.moves) == (Say(line), 2, [Play(Card("7S"))])


@in_a_loop
async def test_reactions_and_chat_are_read_by_each_in_their_own_language(tmp_path):
    async with hosting(tmp_path) as lea, joining(tmp_path, lea, language="fr") as max_:
        await max_.until("Max (vous)")
        await lea.press("(", "/hello", ENTER)
        await max_.type("hihi")
        await max_.until(lambda: len([line for line in history(max_) if "«" in line]) == 3)
        assert {"Léa : « Aïe ! »", "Léa : « hello »", "Max : « Hi hi ! »"} <= {*history(max_)}
        await lea.until(lambda: {"Léa: “Ouch!”", "Max: “Ha ha!”"} <= {*history(lea)})


@in_a_loop
async def test_a_nudge_goes_to_whoever_is_awaited_and_to_nobody_on_ones_own_turn(seated):
    stage = huit("7S 9H KD", "3H 4C 5C", turn=1)
    async with seated(stage) as term:
        assert "@ nudge" in term.text
        await term.press("@")
        stage.move({1: Play(Card("3H"))})
        await term.until("YOUR TURN")
        await term.press("@")
        assert "not waiting for anyone" in term.prose
        assert stage.sent == [Say(":nudge:Max")]


@in_a_loop
async def test_nudges_ring_once_for_the_slow_player_and_never_for_another(seated, session):
    session.t = Translator("fr")
    stage = huit("7S 9H KD", "3C 4C", "5C 6C")
    async with seated(stage) as term:
        rung = rings(term)
        stage.report(chat=[ChatLine(1, "Max", ":nudge:Inès")])
        await term.until(lambda: "Max : « Inès, la table vous attend ! »" in history(term))
        assert rung == []
        stage.report(chat=[ChatLine(n, "Max", ":nudge:Léa") for n in (2, 3)])
        await term.until(lambda: "Max : « Léa, la table vous attend ! »" in history(term))
        assert rung == [True]


@in_a_loop
async def test_a_slow_player_is_reminded_before_the_seat_can_be_offered(seated, monkeypatch):
    assert chat.REMIND_AFTER < STALL / 2
    stage = huit("7S 9H KD", "3H 4C 5C", turn=1)
    monkeypatch.setattr(chat, "REMIND_AFTER", 0.01)
    async with seated(stage) as term:
        await asyncio.sleep(0.05)
        assert not any("waiting for you" in line for line in history(term))
        stage.move({1: Play(Card("3H"))})
        await term.until("The table is waiting for you.")


@in_a_loop
async def test_nobody_is_reminded_on_a_sheet_that_all_still_read(seated, monkeypatch):
    stage = huit("7S 9H KD", "3H 4C 5C", turn=1)
    monkeypatch.setattr(chat, "REMIND_AFTER", 0.01)
    async with seated(stage) as term:
        stage.report(activity="reading-scores", awaiting=(0, 1))
        await term.until(lambda: term.stage.progress.awaiting == (0, 1))
        await asyncio.sleep(0.05)
        assert not any("waiting for you" in line for line in history(term))
        stage.report(activity="reading-scores", awaiting=(0,))
        await term.until("The table is waiting for you.")


@in_a_loop
async def test_an_unanswered_offer_to_go_on_brings_the_reminder(seated, monkeypatch):
    stage = huit("7S 9H KD", "3H 4C 5C", "6C", turn=1)
    monkeypatch.setattr(chat, "REMIND_AFTER", 0.01)
    staying = stage.charter.players[::2]
    offer = SeatOffer(b"on", staying, (0, 2), (0, 0), True, 0, (1,), (0,), ())
    async with seated(stage) as term:
        stage.report(absent=absent(1), missing=(1,), offer=offer)
        await term.until(lambda: any("waiting for you" in line for line in history(term)))
