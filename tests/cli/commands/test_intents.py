"""What play, host, join and watch hand to the console, and what they refuse first."""

import getpass
import os

import pytest

from tablee_node.characters import CAST
from tablee_node.intents import Address, Host, Join, Options, Solo, Watch

pytestmark = pytest.mark.usefixtures("started")


def test_play_is_le_huit_against_three_whatever_the_menu_remembers(tablee, started, settings_file):
    settings_file.write_text(
        'game = "rami"\ncharacters = ["expert"]\n[huit]\nstack = "on"', encoding="utf-8"
    )
    assert tablee("play") == (0, "", "")
    [(intent, options, _)] = started
    assert (intent.name, intent.game, intent.rules) == (getpass.getuser(), "huit", {})
    assert len(set(intent.characters) & set(CAST)) == 3
    assert options == Options()


def test_play_takes_every_option(tablee, started, tmp_path):
    line = "play Rami --bots Bérénice, random,random --rule rachats=1 --rule target = 50 --pace 0,5"
    tablee(*line.split(), "--name", " Léa ", "--auto=EXPERT", "--log", tmp_path / "log", "--plain")
    [(intent, options, session)] = started
    bots = ("berenice", "random", "random")
    assert intent == Solo("Léa", "rami", bots, {"buybacks": 1, "target": 50})
    assert options == Options(auto="expert", pace=0.5)
    assert (session.log_file, session.plain) == (tmp_path / "log", True)
    assert not session.log_file.exists()


def test_host_takes_every_option(tablee, started, monkeypatch):
    monkeypatch.setenv("TABLEE_PASSWORD", "clé secrète")
    line = "host --players 4 --bots odile --name Papa --password --interface 127.0.0.1 --port 4000"
    tablee(*line.split(), "--table", "Labo 204, rangée B", "--rule", "stack=on,draw=until")
    [(intent, options, _)] = started
    rules = {"stack": "on", "draw": "until"}
    assert intent == Host("Papa", "huit", "Labo 204, rangée B", ("odile",), rules, 4, "clé secrète")
    assert options == Options(interface="127.0.0.1", port=4000)


def test_the_name_is_remembered_and_names_the_table(tablee, started):
    tablee("join", "--name", "Zoé")
    tablee("host", "--lang", "fr")
    assert [call[0] for call in started] == [Join("Zoé"), Host("Zoé", "huit", "Chez Zoé")]


def test_a_table_is_given_by_name_or_by_address(tablee, started):
    tablee("watch", "la", "cuisine")
    tablee("watch", "192.0.2.1:4000")
    assert [call[0] for call in started] == [
        Watch(target, name=getpass.getuser())
        for target in ("la cuisine", Address("192.0.2.1", 4000))
    ]


def test_a_piped_password_leaves_the_following_lines_unread(tablee, started, monkeypatch):
    reading, writing = os.pipe()
    os.write(writing, "sésame\r\ndraw\n".encode())
    os.close(writing)
    with os.fdopen(reading, encoding="utf-8") as pipe:
        monkeypatch.setattr("sys.stdin", pipe)
        tablee("watch", "--password")
        assert pipe.read() == "draw\n"
        assert "TABLEE_PASSWORD" in tablee("watch", "--password").err
    assert [call[0] for call in started] == [Watch(None, "sésame", getpass.getuser())]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("play --bots 0", "1 to 7 characters, not 0"),
        ("play --bots 8", "Le Huit takes 2 to 8 players"),
        ("play rami --bots 8", "1 to 7 characters, not 8"),
        ("play --bots -1", "not -1"),
        ("play --bots odil", "Did you mean “odile”?"),
        ("play --auto exprt", "Did you mean “expert”?"),
        ("play --auto no_such_module:bot", "no_such_module"),
        ("play --rule stak=on", "Did you mean “stack”?"),
        ("play --rule jokers=2", "belongs to the game “rami”"),
        ("play --rule draw=untill", "Did you mean “until”?"),
        ("play --rule stack", "write stack=VALUE, with off or on"),
        ("play --rule target=0", "from 1 to 1000"),
        ("play --pace -1", "--pace must be"),
        ("play --pace nan", "--pace must be"),
        ("play --name " + "x" * 41, "shorten it to 40"),
        ("play --log .", "Give the name of a file"),
        ("play --log no/such/folder/log", "does not exist"),
        ("host --players 9", "from 2 to 8"),
        ("host --players 2 --bots 2", "already take 3 seats"),
        ("host --table \u200b", "one visible character"),
        ("host --port 65536", "--port must be"),
        ("host --interface 203.0.113.9", "has no interface or IPv4 address"),
        ("join 192.0.2.300:7878", "is not an address"),
        ("join 192.0.2.1:0", "from 1 to 65535"),
        ("join kitchen --password secret", "TABLEE_PASSWORD"),
        ("resume --at nowhere:port", "from 1 to 65535"),
        ("resume 1234", "No stored game matches"),
    ],
)
def test_a_mistake_is_named_before_anything_starts(tablee, started, settings_file, line, words):
    result = tablee(*line.split())
    assert (result.code, started) == (2, [])
    assert words in result.err
    assert not settings_file.exists()


@pytest.mark.parametrize("stored", ["games/any/game.tablee", "identity/1", "settings.toml"])
def test_log_never_overwrites_a_stored_file(tablee, started, settings_file, stored):
    path = settings_file.parent / stored
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    result = tablee("play", "--log", path)
    assert (result.code, started) == (2, [])
    assert "Tablée's own files" in result.err


def test_resume_says_when_there_is_nothing(tablee):
    result = tablee("resume")
    assert result.code == 1
    assert "no unfinished game" in result.err


def test_an_emoji_in_a_password_survives_the_windows_console(tablee, started, monkeypatch):
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("getpass.getpass", lambda prompt: "a\ud83d\udc9bb")
    tablee("host", "--password")
    assert started[0][0].password == "a💛b"


@pytest.mark.parametrize(
    "options", ["--admit --patience 2,5 --games 3", "--admettre --pat 2.5 --parties 3"]
)
@pytest.mark.parametrize("command", ["host", "join"])
def test_an_unattended_seat_is_told_how_to_spend_the_evening(tablee, started, command, options):
    tablee(command, "--au", "expert", "--pac", "0", *options.split())
    assert started[0][1] == Options("expert", 0, games=3, admit=True, patience=2.5)


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("join --admit", "add --auto"),
        ("host --games 2", "add --auto"),
        ("resume --patience 5", "add --auto"),
        ("host --auto expert --games 0", "--games must be"),
        ("join --auto expert --patience soon", "--patience must be"),
        ("play --auto expert --games 2", "does not apply here"),
    ],
)
def test_the_evenings_options_are_checked_first(tablee, started, line, complaint):
    result = tablee(*line.split())
    assert (result.code, started) == (2, [])
    assert complaint in result.said
