"""``--as``, ``--with`` and ``--name``: which of the home's people a command seats."""

import getpass
import shutil

import pytest

from tablee_node.home import Home, Household

from ..support import SAMPLES, spawn

pytestmark = pytest.mark.usefixtures("started")


@pytest.fixture
def household():
    household = Household(Home.default().data)
    yield household
    household.release()


@pytest.fixture
def release_1():
    shutil.copytree(SAMPLES / "home", Home.default().data, dirs_exist_ok=True)
    shutil.copy(SAMPLES / "settings.toml", Home.default().config)


def names(household):
    return [person.name for person in household.people()]


def seated(started):
    return [(intent.name, *intent.companions) for intent, _, _ in started]


def test_a_new_name_is_a_new_person_who_is_then_found_in_any_case(tablee, started, household):
    tablee("play", "--name", "Léa")
    tablee("play", "--as", "Zoé", "--with", "Max")
    tablee("host", "--comme", "ZOE\N{COMBINING ACUTE ACCENT}", "--avec", " max ", "--with=lea")
    tablee("join")
    assert seated(started) == [("Léa",), ("Zoé", "Max"), ("Zoé", "Max", "Léa"), ("Léa",)]
    assert len({person.key for person in household.people()}) == 3


def test_name_renames_the_present_person_who_keeps_their_key(tablee, started, household):
    tablee("play", "--name", "Léa", "--with", "Max")
    keys = [person.key for person in household.people()]
    tablee("play", "--name", "Léonie")
    tablee("play", "--as", "max", "--name", "Maxime")
    tablee("play")
    assert seated(started)[1:] == [("Léonie",), ("Maxime",), ("Léonie",)]
    assert [person.key for person in household.people()] == keys


def test_the_name_of_another_person_makes_them_the_present_one(tablee, started, household):
    tablee("play", "--name", "Léa", "--with", "Max")
    tablee("play", "--name", "Max")
    tablee("play")
    assert (names(household), seated(started)[-1]) == (["Léa", "Max"], ("Max",))


def test_the_settings_name_is_the_first_persons_and_can_be_changed_by_hand(
    tablee, started, household, settings_file
):
    for name, line in (("Léa", "play --as Max"), ("Léo", "play"), ("max", "play")):
        settings_file.write_text(f'name = "{name}"', encoding="utf-8")
        tablee(*line.split())
    assert seated(started) == [("Max",), ("Léo",), ("max",)]
    assert names(household) == ["Léo", "max"]


def test_with_no_name_the_first_person_goes_by_the_accounts(tablee, started, household):
    tablee("play", "--with", "Max")
    tablee("play")
    assert seated(started) == [(getpass.getuser(), "Max"), (getpass.getuser(),)]


def test_a_second_terminal_is_somebody_else_and_renames_nobody(tablee, started, household):
    tablee("host", "--name", "Léa")
    assert household.claim(household.present())
    assert "you play as Léa 2" in tablee("join").err
    tablee("join", "--name", "Max")
    tablee("join", "--name", "Léa")
    tablee("play")
    assert seated(started)[1:] == [("Léa 2",), ("Max",), ("Léa 2",), ("Léa",)]
    assert names(household) == ["Léa", "Léa 2", "Max"]


@pytest.mark.parametrize("line", ["join --as léa", "host --as Max --with Léa"])
def test_one_key_sits_at_one_table_of_the_network(tablee, started, household, line):
    assert household.claim(household.add("Léa"))
    result = tablee(*line.split())
    assert (result.code, started) == (1, [])
    assert "Léa is at a table in another terminal" in result.err


@pytest.mark.usefixtures("release_1")
def test_each_person_of_a_home_of_release_1_resumes_their_own_game(tablee, started):
    tablee("resume")
    tablee("resume", "--as", "max")
    tablee("resume", "chez léa")
    assert [call[0].folder for call in started] == [
        "b40bd9d30984f9db-a9bfe829",
        "33f5e7705de35b88-a2a198b7",
        "33f5e7705de35b88-a9bfe829",
    ]
    for line, said in [
        ("resume b40b --as Max --lang en", "Max has no such unfinished game"),
        ("resume --as Zoé --lang en", "Nobody here is called Zoé"),
    ]:
        result = tablee(*line.split())
        assert (result.code, len(started)) == (1, 3)
        assert said in result.err


@pytest.mark.usefixtures("release_1")
def test_with_no_game_of_ones_own_resume_takes_anyones_and_says_whose(tablee, started, household):
    household.add("Zoé")
    tablee("play", "--name", "Zoé")
    assert "This is Léa's game." in tablee("resume", "--lang", "en").err
    assert started[-1][2].name == "Léa"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (["--as", ""], "one visible character"),
        (["--with", " \u200b"], "one visible character"),
        (["--as", "\N{COMBINING ACUTE ACCENT}"], "one visible character"),
        (["--as", "Lé\x1b[2Ja"], "control character"),
        (["--with", "x" * 41], "shorten it to 40"),
        (["--as", "Léa", "--with", "LEA"], "twice"),
        (["--with", "Zoé", "--with", "Zoe\N{COMBINING ACUTE ACCENT}"], "twice"),
        ([f"--with=P{n}" for n in range(8)], "9 people at this keyboard"),
        (["--with", "Max", "--bots", "7"], "not 7"),
    ],
)
def test_a_bad_name_is_explained_and_makes_nobody(tablee, started, household, line, words):
    result = tablee("play", *line)
    assert (result.code, started, names(household)) == (2, [], [])
    assert words in result.said
    assert "\x1b" not in result.err


def test_nobody_takes_the_name_of_another_or_plays_with_themself(tablee, started, household):
    tablee("play", "--name", "Léa", "--with", "Max")
    assert "Someone else here is called Léa" in tablee("play", "--as", "Max", "--name", "lea").err
    assert "twice" in tablee("play", "--with", "léa").err
    assert (len(started), names(household)) == (1, ["Léa", "Max"])


def test_a_person_may_have_a_characters_name_and_is_told_so_once(tablee, started):
    assert "also the name of a character" in tablee("play", "--with", "odile", "--bots", "0").err
    assert tablee("play", "--with", "odile").err == ""
    assert started[0][0].characters == ()


def test_people_whose_seats_a_character_plays_are_not_said_to_wait_for_one():
    people = ("--as", "Lea", "--with", "Max", "--bots", 0, "--auto", "random")
    done = spawn("play", *people, "--pace", 0, "--rule", "target=1", "--lang", "en")
    assert done.returncode == 0
    assert b"Round 1 ==" in done.stdout
    assert b"waiting for a seat" not in done.stdout
