"""Two people on one keyboard, on a real node: no frame holds a card of whoever is looking away."""

import asyncio
import os
import re
import threading
from functools import partial
from random import Random
from typing import NamedTuple

import pytest
from msgspec.structs import replace

from tablee_node import characters
from tablee_node.commands import TakeKeyboard
from tablee_node.intents import Resume, Solo
from tablee_node.snapshots import ChatLine, Keyboard, LocalPerson, Table, WindowCall
from tablee_protocol import JOKER, Card, huit

from ..driver.players import CARDS, by_typing, table
from ..driver.terminal import ENTER, console, in_a_loop
from ..driver.terminal import huit as staged_huit
from ..frontends.test_process import TABLEE, read_until, running

PEOPLE = ("Léa", "Max")
PASS = "Pass the keyboard to "


def together(game):
    return Solo("Léa", game, (), companions=("Max",))


class Frame(NamedTuple):
    """One drawing. ``looking`` is whoever the test last let look, and owes nothing to the node."""

    table: Table
    looking: str | None
    named: set[str]
    text: str


def cards_named(term):
    """On the screen, in the hand that is drawn, and in the history however far back.

    The card that a laid joker stands for is named whoever holds it, so that does not count.
    """
    feed = term.console.shell.base.sitting.feed.lines
    text = "\n".join([term.text, *(line.text for line in feed)])
    return {*re.findall(r"(?<!JK=)(?:10|[2-9AJQK])[♠♥♦♣]", text), *term.hand()}


class Evening:
    """Léa and Max, who play as the expert would, and a record of every frame."""

    def __init__(self, term):
        self.term, self.frames, self.looking = term, [], None
        self.hints = self.windows = 0
        term.console._app.after_render += self._record

    def _record(self, _):
        if (seen := table(self.term)) and not seen.shown.is_over:
            self.frames.append(Frame(seen, self.looking, cards_named(self.term), self.term.text))

    def due(self):
        seen = table(self.term)
        asks = seen and (seen.keyboard.wanted or seen.keyboard.calls or seen.shown.is_over)
        return seen if asks or (seen and seen.view and seen.view.moves) else None

    async def take(self):
        name = table(self.term).keyboard.wanted.name
        self.looking = None
        await self.term.until(PASS + name)
        await self.term.drawn()
        self.looking = name
        await self.term.press(ENTER)
        await self.term.until(lambda: table(self.term).own)

    async def call(self):
        """The first slip is caught by the other person, and the later ones are mended in time."""
        term, self.looking = self.term, None
        slow, quick = PEOPLE[:: -1 if table(term).shown.state.turn else 1]
        await term.press(ENTER)
        assert not term.hand()
        assert f"Carte! ({slow})" in term.text
        assert f"Pas dit carte! ({quick})" in term.text
        self.windows += 1
        await term.press("*" if self.windows == 1 else "!")
        if self.windows == 1:
            await term.until(lambda: f"{quick} catches {slow}" in term.history)

    async def act(self, choose):
        """Do the next thing that the screen asks for. False once the round is over."""
        term = self.term
        seen = await term.until(self.due)
        await term.drawn()
        if seen.shown.is_over:
            return False
        if seen.keyboard.calls:
            await self.call()
        elif not seen.own:
            await self.take()
            return True
        elif not seen.view.moves:
            await term.until(lambda: "New in your hand" in term.history)
            await term.press(ENTER)
            await term.until(lambda: not table(term).own)
            return True
        else:
            if self.hints < 4:
                self.hints += 1
                await term.type("hand")
                await term.type("hint")
                await term.until(lambda: "Hint:" in term.history)
            await by_typing(term, choose(seen.view))
        await term.until(lambda: table(term).progress.step != seen.progress.step)
        return True


def expert(game):
    """It never says « Carte ! » with its card, so that windows open."""
    adviser, rng = characters.load("expert", game), Random(0)

    def choose(view):
        move = adviser(view, rng)
        return replace(move, carte=False) if isinstance(move, huit.Play) else move

    return choose


def leaks(frames, faces):
    """The cards that a frame names although only someone who is not looking may know them."""
    public, found = set(), []
    for frame in frames:
        shown = frame.table.shown
        public |= {*shown.faces.values(), JOKER}
        for person in frame.table.keyboard.people:
            if person.name != frame.looking:
                secret = {faces[slot] for slot in shown.state.hands[person.seat] if slot in faces}
                found += sorted({*map(CARDS.card, secret - public)} & frame.named)
    return found


@pytest.mark.parametrize("game", ["huit", "rami"])
@in_a_loop
async def test_no_frame_of_a_round_holds_the_other_persons_card(session, monkeypatch, game):
    monkeypatch.setattr("tablee_node._core.game.local_seats.CALL_WINDOW", 600)
    async with console(session, together(game)) as term:
        evening = Evening(term)
        choose = expert((await term.until(evening.due)).game)
        while await evening.act(choose):
            pass
        faces, frames = table(term).shown.faces, evening.frames
    assert leaks(frames, faces) == []
    assert bool(evening.windows) == (game == "huit")
    assert {frame.looking for frame in frames} == {None, *PEOPLE}
    # The same check does see each person's cards, if it is told that the other was looking.
    for name in PEOPLE:
        assert leaks([frame._replace(looking=name) for frame in frames], faces)
    assert not any("Hint:" in frame.text for frame in frames if PASS in frame.text)


@in_a_loop
async def test_a_card_that_ends_the_turn_is_seen_before_the_hand_is_hidden(seated):
    stage = staged_huit("3S 4S", "5C 6C", stock="KC QC")
    people = tuple(LocalPerson(p.name, p.key, n) for n, p in enumerate(stage.charter.players))
    stage.report = partial(stage.report, keyboard=Keyboard(people))
    async with seated(stage) as term:
        stage.report()
        await term.until("Léa · YOUR TURN")
        await term.press("+")
        await term.until("K♣")
        if stage.position.view(0).moves:
            await term.press("+")
        stage.report(keyboard=Keyboard(people, wanted=people[1]))
        await term.until("Léa, hide your hand, then pass the keyboard to Max")
        assert "K♣" in term.hand()
        await term.press(ENTER)
        assert stage.sent[-1] == TakeKeyboard(None)


@in_a_loop
async def test_a_resumed_game_starts_hidden_and_gives_each_their_own_hand(session):
    async def hands(term):
        await term.until(PASS)
        found = {}
        for name in PEOPLE:
            assert not term.hand()
            await term.type(name.lower())
            found[name] = list(await term.until(term.hand))
            await term.type("hide")
            await term.until(PASS)
        return found

    async with console(session, together("rami")) as term:
        await term.until("look away")
        before = await hands(term)
    assert not {*before["Léa"]} & {*before["Max"]} - {"JK"}
    (game,) = session.home.waiting()
    assert all(person.owns(game) for person in session.people.everyone())
    async with console(session, Resume(game.folder)) as term:
        assert await hands(term) == before


@in_a_loop
async def test_a_hint_that_comes_after_the_hand_is_hidden_is_not_told(session, monkeypatch):
    thinking, done = threading.Event(), asyncio.Event()

    async def slowly(work, *arguments):
        if getattr(work, "__name__", "") != "best":
            return await in_a_thread(work, *arguments)
        await in_a_thread(thinking.wait)
        asyncio.get_running_loop().call_soon(done.set)
        return work(*arguments)

    in_a_thread = asyncio.to_thread
    monkeypatch.setattr(asyncio, "to_thread", slowly)
    async with console(session, together("huit")) as term:
        try:
            await term.until(PASS)
            await term.press(ENTER)
            await term.until("YOUR TURN")
            await term.type("hint")
            await term.type("hide")
            await term.until(PASS)
        finally:
            thinking.set()
        await done.wait()
        assert not any("Hint" in line.text for line in term.console.shell.base.sitting.feed.lines)


def test_printed_hands_leave_nothing_in_the_scrollback():
    pytest.importorskip("termios")
    ours, theirs = os.openpty()
    line = [
        "play",
        "rami",
        "--plain",
        "--lang",
        "en",
        "--as",
        "Léa",
        "--with",
        "Max",
        "--bots",
        "0",
    ]
    with running(*TABLEE, *line, stdin=theirs, stdout=theirs, stderr=theirs):
        written = read_until(ours, b"Type: show")
        for typed, wanted in (
            (b"show", b"Type: draw"),
            (b"hint", b"Hint:"),
            (b"hide", b"Pass the keyboard"),
        ):
            os.write(ours, typed + b"\n")
            written += read_until(ours, wanted)
    os.close(ours)
    os.close(theirs)
    before, private, after = re.split(rb"\x1b\[\?1049[hl]", written)
    assert b"Your hand:" in private
    assert b"Hint:" in private
    assert b"look away" in before
    assert not re.search(b"Your hand|Hint", before + after)


@in_a_loop
async def test_whoever_is_asked_for_sits_nearest_and_the_warning_is_read_whole(seated):
    stage = staged_huit("3S 4S 5S", "9H 4C 5C 6C", turn=1)
    players = stage.charter.players
    people = tuple(LocalPerson(p.name, p.key, seat) for seat, p in enumerate(players))
    async with seated(stage) as term:
        keyboard = Keyboard(people, wanted=people[1])
        stage.report([ChatLine(0, "Papi", "Hm")], own=None, keyboard=keyboard)
        stage.report([ChatLine(1, "Papi", "Well")], own=None, keyboard=keyboard)
        await term.until("Papi: “Well”")
        assert "nothing but good manners keeps a hand secret: look away while it is" in term.prose
        assert term.places["seat", 1].y > term.places["seat", 0].y
        assert term.at("hidden hand").count("╭") == 4


@in_a_loop
async def test_whoever_forgot_the_call_is_urged_before_the_other_can_catch(seated):
    stage = staged_huit("3S 4S 5S", "9H 4C", turn=1)
    players = stage.charter.players
    people = tuple(LocalPerson(p.name, p.key, seat) for seat, p in enumerate(players))
    stage.position.play({1: huit.Play(Card("9H"))})
    calls = tuple(WindowCall(seat, stage.position.view(seat).moves[0]) for seat in (0, 1))
    async with seated(stage) as term:
        stage.report(own=None, keyboard=Keyboard(people, calls=calls))
        await term.until("Max, press ! to say “Carte!”")
        assert term.buttons[:2] == ["! Carte! (Max)", "* Pas dit carte! (Léa)"]
