"""The arena, its command, and characters that people write themselves."""

import json
import os
import signal
import subprocess
import sys
import time
from multiprocessing import active_children
from pathlib import Path

import pytest

from tablee_node import arena, characters
from tablee_node.arena import Contest, Outcome
from tablee_node.errors import NodeError
from tests.cli.support import COMMAND, LOGS, spawn

ROOT = Path(__file__).parents[2]
SHORT = ("--rule", "target=20", "--seed", 5)


@pytest.fixture
def write_character(tmp_path, monkeypatch):
    """Writes a module in the current folder, and returns the spec of its function."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def write(body, top=""):
        source = f"import os, time\n{top}\ndef bot(view, rng):\n    {body}\n"
        (tmp_path / "home_made.py").write_text(source, encoding="utf-8")
        return "home_made:bot"

    yield write
    sys.modules.pop("home_made", None)


def events_in(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize("game", ["huit", "rami"])
def test_a_seed_gives_the_same_games_in_any_number_of_processes(game):
    rules = {"target": 10} | ({"buybacks": 0} if game == "rami" else {})
    contest = Contest(game, rules, ("expert", "odile", "random"), seed=1, export=True)
    alone = list(arena.outcomes(contest, 9, workers=1))
    assert list(arena.outcomes(contest, 9, workers=2)) == alone
    assert len({outcome.events for outcome in alone}) == 9
    assert arena.play(Contest(game, rules, contest.bots, seed=2, export=True), 0) != alone[0]


def test_a_shared_win_counts_as_its_fraction():
    results = [Outcome(winners, "") for winners in [(0,), (0, 1), (0, 1, 2), (2,)]]
    scores = arena.scores(3, results)
    assert [score.wins for score in scores] == pytest.approx([11 / 6, 5 / 6, 4 / 3])
    assert sum(score.win_rate for score in scores) == pytest.approx(1)


@pytest.mark.parametrize(
    ("wins", "games", "interval"),
    [(50, 100, (0.4038, 0.5962)), (0, 10, (0, 0.2775)), (10, 10, (0.7225, 1))],
)
def test_the_interval_is_wilsons(wins, games, interval):
    results = [Outcome((int(number >= wins),), "") for number in range(games)]
    assert arena.scores(2, results)[0].interval == pytest.approx(interval, abs=1e-4)


def test_seats_rotate_and_the_results_are_those_of_the_exported_games(tablee, tmp_path):
    bots, path = ["gaston", "odile", "random"], tmp_path / "games.jsonl"
    result = tablee(
        "arena", "--bots", ",".join(bots), "--games", 6, *SHORT, "--json", "--export", path
    )
    events = events_in(path)
    seatings = [event["seats"] for event in events if event["event"] == "game"]
    ends = [event["winners"] for event in events if event["event"] == "end"]
    assert sorted(seats.index("odile") for seats in seatings) == [0, 0, 1, 1, 2, 2]
    wins = dict.fromkeys(bots, 0)
    for seats, winners in zip(seatings, ends, strict=True):
        for seat in winners:
            wins[seats[seat]] += 1 / len(winners)
    assert (result.code, result.json["games"]) == (0, 6)
    assert [bot["name"] for bot in result.json["bots"]] == bots
    for bot in result.json["bots"]:
        assert bot["wins"] == pytest.approx(wins[bot["name"]]) == 6 * bot["win_rate"]
        assert bot["interval"][0] <= bot["win_rate"] <= bot["interval"][1]


@pytest.mark.parametrize("game", ["huit", "rami"])
def test_the_export_has_the_events_of_a_logs_export(tablee, tmp_path, game):
    def shapes(events):
        return {event["event"]: list(event) for event in events}

    logged = [
        json.loads(line) for line in tablee("export", LOGS / f"{game}.tablee").out.splitlines()
    ]
    rules = [f"--rule={key}={value}" for key, value in logged[0]["rules"].items()]
    path = tmp_path / "games.jsonl"
    tablee(
        "arena",
        game,
        "--bots=gaston,zephyr,random",
        "--games=7",
        "--seed=1",
        *rules,
        "--export",
        path,
    )
    ours, theirs = shapes(events_in(path)), shapes(logged)
    assert events_in(path)[0]["rules"] == logged[0]["rules"]
    common = ours.keys() & theirs.keys()
    assert common >= {"game", "round", "draw", "score", "end", "play" if game == "huit" else "lay"}
    assert [ours[kind] for kind in common] == [theirs[kind] for kind in common]


@pytest.mark.parametrize(
    ("language", "words"),
    [("en", ["2 games", "seed 5", "95% interval"]), ("fr", ["2 parties", "graine 5", ",0 %"])],
)
def test_the_table_of_results_is_in_the_players_language(tablee, language, words):
    result = tablee("arena", "--bots", "Bérénice,random", "--games", 2, *SHORT, "--lang", language)
    assert result.code == 0
    assert [word for word in [*words, "Bérénice"] if word not in result.said] == []


@pytest.mark.parametrize("bots", ["gaston,gaston", 4])
def test_a_seed_that_was_drawn_is_shown_and_gives_the_same_games_again(tablee, tmp_path, bots):
    command = ["arena", "--bots", bots, "--games", 2, "--rule=target=20", "--json", "--export"]
    first = tablee(*command, tmp_path / "first").json
    assert tablee(*command, tmp_path / "again", "--seed", first["seed"]).json == first
    assert events_in(tmp_path / "first") == events_in(tmp_path / "again")


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("--bots gaston --games 1", "not 1"),
        ("rami --bots 9 --games 1", "not 9"),
        ("--bots gaston,odil --games 1", "odile"),
        ("--bots gaston,odile --games 0", "--games"),
        ("--bots gaston,odile", "--games"),
        ("--bots gaston,odile --games 1 --seed x", "--seed"),
        ("--bots gaston,odile --games 1 --rule jokers=2", "jokers"),
        ("--bots gaston,odile --games 1 --export nowhere/games", "nowhere"),
        ("--bots gaston,no_such_module:bot --games 1", "no_such_module"),
        ("--bots gaston,test.py:bot --games 1", "There is no file"),
        ("--bots gaston,bot.py --games 1", "FILE.py:FUNCTION"),
        ("--bots gaston,json:nothing --games 1", "nothing"),
        ("--bots gaston,math:pi --games 1", "not a function"),
    ],
)
def test_bad_input_is_named(tablee, line, named):
    result = tablee("arena", *line.split())
    assert (result.code, result.out) == (2, "")
    assert named in result.said


def test_the_manuals_character_is_twenty_lines_and_beats_random(tablee, monkeypatch):
    source = (ROOT / "examples" / "thrifty.py").read_text(encoding="utf-8")
    assert source in (ROOT / "docs" / "characters.md").read_text(encoding="utf-8")
    assert len(source.splitlines()) <= 20
    monkeypatch.chdir(ROOT)
    bots = "examples.thrifty:thrifty,random"
    result = tablee("arena", "--bots", bots, "--games", 60, "--seed", 1, "--json")
    assert result.json["bots"][0]["interval"][0] > 0.5


@pytest.mark.parametrize(
    ("typed", "spec"),
    [
        (" a.b:c", "a.b:c"),
        ("./a/b.py:c", "a/b.py:c"),
        (".\\a\\b.py:c", "a/b.py:c"),
        ('"C:\\Mes jeux\\b.py":c', "C:/Mes jeux/b.py:c"),
    ],
)
def test_a_character_is_typed_as_its_module_or_its_file(typed, spec):
    assert characters.resolve(typed) == characters.resolve(spec) == spec


@pytest.mark.parametrize(
    ("file", "typed"),
    [
        ("test.py", "test.py:bot"),
        ("random.py", "random:bot"),
        ("json/mine.py", "json/mine.py:bot"),
        ("Mes jeux/Léa v1.2.py", "{folder}/Mes jeux/Léa v1.2.py:bot"),
        ("Mes jeux/bot.py", "Mes jeux/bot.py:bot"),
        ("my-bot.py", "~/my-bot.py:bot"),
        ("up.py", "../{folder.name}/up.py:bot"),
    ],
)
def test_a_characters_file_is_that_file(
    tablee, write_character, tmp_path, monkeypatch, file, typed
):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    path = tmp_path / file
    path.parent.mkdir(exist_ok=True)
    path.with_name("beside.py").write_text("WORDS = 'that file'")
    path.write_text("from beside import WORDS\ndef bot(view, rng):\n    raise OSError(WORDS)")
    result = tablee("arena", "--bots", f"random, {typed.format(folder=tmp_path)}", "--games", 1)
    del sys.modules["beside"]
    assert f"OSError: that file ({path.name}:3)" in result.said
    assert hasattr(sys.modules["random"], "Random")


def test_a_file_named_like_a_standard_module_does_not_break_the_workers(write_character, tmp_path):
    write_character("return view.moves[0]")
    (tmp_path / "home_made.py").rename(tmp_path / "struct.py")
    contest = Contest("huit", {"target": 1}, ("struct.py:bot", "random"), seed=1)
    assert len(list(arena.outcomes(contest, 8, workers=2))) == 8


def test_a_home_made_character_plays_your_seat(tablee, write_character):
    spec = write_character("return view.moves[0]")
    assert (
        tablee("play", "--auto", spec, "--bots", "gaston", "--pace=0", "--rule=target=1").code == 0
    )
    assert tablee("verify", "--json").json["verdict"] == "finished"


def test_what_a_character_prints_stays_out_of_the_json(write_character):
    spec = write_character("print('thinking'); return view.moves[0]", top="print('loading')")
    done = spawn("arena", "--bots", f"{spec},random", "--games", 8, *SHORT, "--json")
    assert json.loads(done.stdout)["games"] == 8
    assert b"thinking" in done.stderr


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ("return 1 / 0", "ZeroDivisionError: division by zero (home_made.py:4)"),
        ("return 'cheat'", "'cheat' is not in view.moves"),
        ("raise SystemExit", "SystemExit"),
    ],
)
def test_a_failing_character_is_named_and_the_old_export_is_kept(
    tablee, write_character, tmp_path, body, named
):
    path = tmp_path / "games.jsonl"
    path.write_text("old")
    bots = f"{write_character(body)},random"
    result = tablee("arena", "--bots", bots, "--games", 1, "--export", path)
    assert result.code != 0
    assert named in result.said
    assert path.read_text() == "old"


@pytest.mark.parametrize(
    ("body", "named"), [("1 / 0", "ZeroDivision"), ("os._exit(1)", "abruptly")]
)
def test_a_failure_in_a_worker_ends_the_arena_and_its_workers(write_character, body, named):
    contest = Contest("huit", {}, (write_character(body), "random"), seed=1)
    with pytest.raises(NodeError, match=named):
        list(arena.outcomes(contest, 1000, workers=2))
    assert active_children() == []


if sys.platform != "win32":  # Windows has no process group to send these to.

    @pytest.mark.parametrize(
        ("send", "number", "code"),
        [(os.killpg, signal.SIGINT, 130), (os.kill, signal.SIGINT, 130), (os.kill, 9, -9)],
        ids=["ctrl-c", "the arena alone is interrupted", "killed"],
    )
    def test_no_worker_outlives_the_arena_even_in_mid_thought(
        english, write_character, tmp_path, send, number, code
    ):
        spec = write_character("open('thinking', 'w').close(); time.sleep(600)")
        process = subprocess.Popen(
            [*COMMAND, "arena", "--bots", f"{spec},random", "--games", "100"],
            stderr=subprocess.PIPE,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        while not (tmp_path / "thinking").exists():
            assert process.poll() is None
            time.sleep(0.02)
        send(process.pid, number)
        # The pipe only closes once every worker has let go of it.
        _, said = process.communicate(timeout=60)
        assert process.returncode == code
        assert len(said.strip().splitlines()) == (code == 130)
