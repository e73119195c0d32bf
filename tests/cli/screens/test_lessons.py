"""The guided first rounds: on the full screen, line by line, and whatever the pupil does."""

import io
import os
from pathlib import Path
from random import Random

import pytest

from tablee_cli._screens.lesson.practice_table import PracticeTable
from tablee_cli._screens.lesson.visit import LessonVisit
from tablee_cli._text.translator import LANGUAGES, Translator
from tablee_cli.games._lesson import PUPIL
from tablee_cli.games._plugin import games_with_lessons, plugin_of
from tablee_node import games
from tablee_node.commands import Play
from tablee_protocol import Card, Scored, huit
from tests.cli.support import GAMES
from tests.plugins import install_examples

from ..driver.players import by_keys, by_mouse, by_typing
from ..driver.terminal import CTRL_C, DOWN, ENTER, console, in_a_loop

EACH_GAME = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)


def lesson_in(session, game):
    """A console that teaches the game, and a list that gets its visit."""
    visits = []

    async def script(shell):
        visits.append(LessonVisit(shell, game))
        await visits[0].run()
        return 0

    return console(session, script), visits


def page(term):
    return term.console.shell.top.page()


async def asked(term, exercise):
    """The exercise's first legal move, once the pupil is asked for it."""
    await term.until(lambda: term.stage and term.stage.view.moves)
    await term.drawn()
    return next(move for move in exercise.moves if move in term.stage.view.moves)


@pytest.mark.parametrize("way", [by_keys, by_mouse, by_typing])
@EACH_GAME
@in_a_loop
async def test_a_lesson_is_won_and_leads_to_a_real_game(session, tmp_path, game, way):
    screen, visits = lesson_in(session, game)
    ideas = []
    async with screen as term:
        for exercise in plugin_of(game).lesson.exercises:
            move, step = await asked(term, exercise), term.stage.progress.step
            ideas.append(page(term).coach_title.partition(" · ")[2])
            if getattr(move, "carte", False) and way is not by_typing:
                await way(term, huit.Carte())
            await way(term, move)
            await term.until(lambda: term.stage.progress.step > step)  # noqa: B023
        await term.until("Play a real game")
        assert page(term).coach_title == "7/7 · The count"
        assert "verified" not in term.text
        await term.press(ENTER)
        await term.task
    wanted = {
        "huit": ["A match", "Drawing", "The 2", "The jack", "The 8", "« Carte ! »"],
        "rami": ["A turn", "A run", "The discard", "A set", "An addition", "The joker"],
    }
    assert [*dict.fromkeys(ideas)] == wanted[game.name]
    assert (visits[0].intent.game, len(visits[0].intent.characters)) == (game.name, 3)
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []


@in_a_loop
async def test_a_wrong_move_is_put_right_and_the_lesson_waits(session):
    async with lesson_in(session, GAMES["rami"])[0] as term:
        await term.until("YOUR TURN")
        await term.press("-")
        assert "Draw from the stock instead." in term.prose
        await term.press(ENTER)
        await term.until(lambda: "A run" in page(term).coach_title)
        await term.type("meld 4h 5h 9s")
        assert "A meld is one rank" in term.prose
        await term.press(" ", ENTER)
        assert "raise all three" in term.prose
        assert (term.raised(), term.stage.progress.step) == ([], 1)
        await term.type("hint")
        await term.press(ENTER)
        await term.until(lambda: term.stage.shown.state.melds)


@in_a_loop
async def test_the_game_is_asked_for_and_a_lesson_is_left_without_a_question(session):
    screen, visits = lesson_in(session, None)
    async with screen as term:
        await term.until("Which game")
        await term.press(DOWN, ENTER)
        await term.until("Lesson · Rami")
        await term.press(CTRL_C)
        await term.task
        assert (visits[0].intent, visits[0].wants_company) == (None, False)


@EACH_GAME
@pytest.mark.parametrize("seed", range(10))
@in_a_loop
async def test_a_pupil_who_tries_any_legal_move_still_wins(game, seed):
    rng, practice = Random(seed), PracticeTable(game, plugin_of(game).lesson, "", "Bérénice", 0)
    table, news = practice.stage(), aiter(practice)
    while not table.shown.is_over:
        assert bool(practice.wanted(table)) == bool(table.view.moves)
        for move in rng.sample(table.view.moves, len(table.view.moves)):
            practice.send(Play(move, table.progress.step))
        table = (await anext(news)).stage
    (scored,) = (event for event in table.shown.history if isinstance(event, Scored))
    assert scored.hands[PUPIL] == ()
    assert scored.points == {"huit": (0, 66), "rami": (0, 19)}[game.name]


def test_a_lesson_deals_the_cards_that_it_names():
    for plugin in games_with_lessons():
        table = plugin.lesson.deal(plugin.game, print)
        assert [table.view(seat).hand for seat in (0, 1)] == [*map(tuple, plugin.lesson.hands)]
        assert table.state.pile == (Card(plugin.lesson.upcard),)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_piece_of_advice_fits_three_lines_of_the_smallest_window(language):
    for plugin in games_with_lessons():
        t = plugin.translator(Translator(language))
        values = {"name": "Bérénice", "card": "the 10♠", "cards": "9♠ 9♦ 9♣", "top": "the K♥"}
        for idea in ("count", *(exercise.idea for exercise in plugin.lesson.exercises)):
            parts = [t.get(f"game.lesson.{idea}.{p}", n=66, **values) for p in ("text", "keys")]
            assert 40 < len(" ".join(parts)) <= 215, idea
            assert len(t.get(f"game.lesson.{idea}.slip", **values)) <= 78, idea


TYPED = {
    ("huit", "en"): "9h|kc|draw|pass|7d|2c|jc|js|10s|8d h|8d c|4c|6c|!|6c|ac",
    ("huit", "fr"): "9co|rt|pige|passe|7ca|2t|vt|vp|10p|8ca t|4t|6t|6t !|at",
    ("rami", "en"): "take|draw|4 5 6|kd|take|9 9 9|2d|draw|swap qs|add jk #3|jc",
    ("rami", "fr"): "retourne|pige|4co 5co 6co|rca|retourne|9 9 9|2ca|pige|échange dp|jk #3|vt",
}


@pytest.mark.parametrize(("game", "language"), TYPED)
def test_a_lesson_is_played_line_by_line_with_a_slip_or_two(tablee, monkeypatch, game, language):
    lines = TYPED[game, language].replace("|", "\n") + "\n4\n"
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(lines.encode()), "utf-8"))
    command = {"en": "learn", "fr": "apprendre"}[language]
    result = tablee(command, game, "--plain", "--pace", 0, "--lang", language)
    assert (result.code, result.err) == (0, "")
    assert {"en": "1. Play a real game", "fr": "1. Une vraie partie"}[language] in result.out
    assert all(f"{n}/7 · " in result.out for n in range(1, 8))
    assert not set(result.out) & set("♠♥♦♣←→")
    assert not Path(os.environ["TABLEE_HOME"], "games").exists()


def test_a_game_with_no_lesson_says_how_else_to_learn_it(tablee, tmp_path, monkeypatch, request):
    for folder in install_examples(tmp_path / "site").split(os.pathsep):
        monkeypatch.syspath_prepend(folder)
    games._entries.cache_clear()
    request.addfinalizer(games._entries.cache_clear)
    result = tablee("learn", "tricks")
    assert result.code == 2
    assert "no lesson; Le Huit and Rami do" in result.said
    assert "tablee rules tricks" in result.said


@in_a_loop
async def test_playing_with_others_goes_to_a_menu_that_offers_the_game_just_learnt(session):
    screen, visits = lesson_in(session, GAMES["rami"])
    async with screen as term:
        for line in TYPED["rami", "en"].split("|"):
            await term.until(lambda: not term.console.shell.top.busy)
            await term.type(line)
        await term.until("Play with others")
        await term.click("Play with others")
        await term.task
    assert (visits[0].wants_company, visits[0].intent) == (True, None)
    assert session.settings.game == "rami"
