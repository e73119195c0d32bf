"""The drawing of the table, over sizes and states: all is there to be read, and nothing hidden is.

The painter is called directly, which costs far less than a terminal for each size.
"""

import asyncio
import re
from itertools import combinations
from random import Random

import pytest
from msgspec.structs import replace

from tablee_cli._frontends.fullscreen import art, motion
from tablee_cli._frontends.fullscreen.canvas import Box
from tablee_cli._frontends.fullscreen.theme import FELT, PAINTS
from tablee_cli._text.translator import Translator
from tablee_node.characters import CAST
from tablee_node.snapshots import ChatLine
from tablee_protocol import PACK, Card
from tablee_protocol.huit import HUIT, Catch, Play, Silence
from tablee_protocol.rami import RAMI

from ..driver import positions
from ..driver.terminal import Reader, huit, in_a_loop

# Windows Glyph List 4, and the blocks, rounded corners and small triangle of both systems' fonts.
SAFE_SIGNS = set("♠♥♦♣☺●■▲▼◄►▸←↑→↓‹›«»“”’–—…•·×─│╭╮╰╯█▀▄▌▏░")
WIDE_NAMES = ["Léa", "王" * 12, "Marie-Antoinette de la Tour", "é", *positions.NAMES[1:5]]
POSITIONS = {
    "a hand of 40": lambda: (HUIT, positions.large_hand(8)),
    "a table full of melds": lambda: (RAMI, positions.many_melds(8)),
    **{
        f"{game.name} for {seats}": lambda game=game, seats=seats: (
            game,
            positions.played(game, seats, seats, positions.my_turn(seats * 7)),
        )
        for game in (HUIT, RAMI)
        for seats in (2, 3, 4, 6, 8)
    },
}


class Frame(Reader):
    """What the console would draw in a window of that size."""

    def __init__(self, term, columns, rows):
        self.lines = term.console.paint(columns, rows - 2)
        self.canvas = term.console._painter.canvas
        self.places = self.canvas.places

    def within(self, box):
        return ["".join(row[box.x : box.right]) for row in self.canvas._chars[box.y : box.bottom]]


def sizes(seed):
    dice = Random(seed)
    odd = [(dice.randint(80, 200), dice.randint(24, 60)) for _ in range(7)]
    return [(80, 24), (120, 36), (200, 60), (200, 24), (80, 60), *odd]


def check_nothing_overlaps(frame):
    """Places lie apart on the felt, and nothing is drawn there outside them."""
    canvas, places = frame.canvas, {k: box for k, box in frame.places.items() if k[0] != "card"}
    assert [(a, b) for a, b in combinations(places, 2) if places[a].meets(places[b])] == []
    for (kind, _), box in frame.places.items():
        assert kind != "card" or frame.places["hand", 0].holds(box)
    felt = {
        (x, y)
        for y in range(canvas.rows)
        for x in range(canvas.columns)
        if canvas._grounds[y][x] == FELT
    }
    for box in places.values():
        felt -= {(x, y) for x in range(box.x, box.right) for y in range(box.y, box.bottom)}
    assert {canvas._chars[y][x] for x, y in felt} <= set(" ›▸│")
    table = Box(0, 1, canvas.columns, canvas.rows - 4)
    assert [kind for kind, box in places.items() if not table.holds(box)] == []


def check_all_can_be_read(frame, scene):
    words = scene.words
    for seat in scene.seats:
        shown = frame.at("seat", seat.number)
        assert seat.name[:3] in shown
        assert re.search(rf"[▌░] ?{seat.cards}\b", shown)
        assert f"{seat.total} p" in shown
    assert [name for name, _ in frame.cards()] == [words.card(held.card) for held in scene.hand]
    for held, (_, box) in zip(scene.hand, frame.cards(), strict=True):
        assert frame.canvas.click_at(box.x + 1, box.y) is held.click
    for held, (_, box) in zip(scene.hand, frame.cards(), strict=True):
        if box.rows > 1:  # Its marks are read on the felt, and not on a neighbour.
            assert frame.canvas._grounds[box.bottom if held.raised else box.y - 1][box.x] == FELT
    assert frame.raised() == [words.card(held.card) for held in scene.hand if held.raised]
    for number, spread in enumerate(scene.board.spreads or ()):
        shown = frame.at("spread", number)
        assert spread.label in shown
        assert spread.text in shown or frame.cards_at("spread", number) == [
            *map(words.card, spread.cards)
        ]
    assert words.rank(scene.board.top) in frame.at("top")
    assert str(scene.board.stock) in frame.at("stock caption")
    for pile, click in scene.pile_clicks.items():
        assert frame.canvas.click_at(*frame.places[pile, 0][:2]) is click
    if scene.demand:
        assert scene.demand.detail in frame.at("demand")


@pytest.mark.parametrize("name", POSITIONS)
@in_a_loop
async def test_nothing_overlaps_or_is_out_of_reach_at_any_size(seated, session, name):
    dice = Random(name)
    session.t = Translator(dice.choice(["en", "fr"]))
    stage = positions.stage_of(*POSITIONS[name](), dice.choice([positions.NAMES, WIDE_NAMES]))
    async with seated(stage) as term:
        speaker = dice.choice(stage.charter.players).name
        stage.report([ChatLine(0, speaker, "Well, well. " * dice.randint(1, 9))])
        await term.until("Well, well.")
        for size in sizes(name):
            colours = dice.choice(["auto", "auto", "none"])
            session.settings = replace(session.settings, colours=colours)
            frame = Frame(term, *size)
            check_nothing_overlaps(frame)
            check_all_can_be_read(frame, term.console._page.scene)
            drawn = {char for line in frame.lines for _, text in line for char in text}
            assert {
                c for c in drawn if not (c.isascii() or c.isalpha() or c.isspace())
            } <= SAFE_SIGNS
        stage.report(own=None)
        await term.until(lambda: term.console._page.scene.onlooker)
        for size in sizes(name)[::2]:
            check_nothing_overlaps(Frame(term, *size))


def stopped_clock(term):
    """A list of one number, which is the time for all that moves from now on."""
    moving, now = term.console._painter.table.motion, [0]
    moving.stop()
    moving.clock = lambda: now[0]
    return now


async def film(seated, game, disguise):
    """Every frame of a round's first moves, for a console that is told each hidden card too."""
    table, dice, frames = positions.played(game, 3, 7, lambda _: True), Random(7), []
    stage = positions.stage_of(game, table)
    async with seated(stage) as term:
        now = stopped_clock(term)
        for _ in range(12):
            positions.play_once(game, table, dice)
            known = table.view(0).faces
            hidden = {slot: disguise(card) for slot, card in table._deck.items()}
            stage.step += 1
            stage.report(faces=hidden | dict(known))
            await term.until(lambda: term.stage.progress.step == stage.step)
            await term.drawn()
            frames.append([])
            for _ in range(4):
                frames[-1].append(Frame(term, 120, 36).lines)
                now[0] += motion.SECONDS / 2.5
    return frames


@pytest.mark.parametrize("game", [HUIT, RAMI], ids=["huit", "rami"])
@in_a_loop
async def test_no_frame_of_any_animation_depends_on_a_hidden_card(seated, session, game):
    session.settings = replace(session.settings, motion=True)
    true = await film(seated, game, lambda card: card)
    assert true == await film(seated, game, lambda card: PACK[0])
    assert sum(frames[1] != frames[-1] for frames in true) >= 8


@pytest.mark.parametrize("is_wanted", [True, False])
@in_a_loop
async def test_motion_ends_by_itself_and_a_table_at_rest_draws_nothing(seated, session, is_wanted):
    session.settings = replace(session.settings, motion=is_wanted)
    stage = positions.stage_of(HUIT, positions.played(HUIT, 3, 1, lambda _: True))
    async with seated(stage) as term:
        moving, now = term.console._painter.table.motion, stopped_clock(term)
        positions.play_once(HUIT, stage.position, Random(1))
        stage.report()
        await term.until(lambda: len(term.stage.shown.history) > 1)
        await term.drawn()
        assert moving.is_moving == is_wanted
        await term.press("sco")
        assert "> sco" in term.text  # The clock stands still, and a key does not wait for it.
        now[0] = 0.29
        await term.until(lambda: not moving.is_moving)
        await asyncio.sleep(0.1)
        frames = term.console._app.render_counter
        await asyncio.sleep(0.6)
        assert term.console._app.render_counter == frames


@in_a_loop
async def test_a_catch_bursts_out_over_the_draw_that_follows_it(seated, session):
    session.settings = replace(session.settings, motion=True)
    stage = huit("3S 4S 5S", "9H 4C", turn=1)
    async with seated(stage) as term:
        now = stopped_clock(term)
        stage.move({1: Play(Card("9H"))})
        await term.until("did not say")
        stage.position.play({0: Catch(), 1: Silence()})
        stage.report(history=stage.position.history[:2])
        await term.until(lambda: "Pas dit carte!" in "".join(term.lines[1:6]))
        now[0] = 0.1
        stage.report()
        await term.until("Max draws 2 cards.")
        assert "Pas dit carte!" in "".join(term.lines[1:6])
        now[0] = 0.29
        await term.until(lambda: "Pas dit carte!" not in "".join(term.lines[1:6]))


def test_every_character_has_a_face_and_every_drawing_is_whole():
    faces = art.sheet("faces")
    assert set(faces) == {*CAST, "custom"}
    assert len({face["pixels"] for face in faces.values()}) == len(faces)
    for file in ("faces", "cards", "signs"):
        for name in set(art.sheet(file)) - {"pips"}:
            picture = art.drawing(file, name)
            assert {len(row) for row in picture.pixels} == {picture.columns}
            assert set("".join(picture.pixels)) <= {*PAINTS, *".i"}
            assert "".join(picture.lines).isascii()
            assert 0 < len(picture.lines) <= picture.rows
            assert max(map(len, picture.lines)) <= picture.columns
    for layouts in art.sheet("cards")["pips"].values():
        assert [pips.count("x") for pips in layouts.values()] == [*map(int, layouts)]
