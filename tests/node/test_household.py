"""The people of a home, and those that release 1's identities become."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tablee_node._storage.disk import RealDisk
from tablee_node._storage.identities import claim_identity, identity_named, identity_of
from tablee_node.home import Home, Household
from tablee_protocol import SigningKey

SAMPLE = Path(__file__).parents[1] / "samples" / "home"


@pytest.fixture
def data(tmp_path):
    return Path(shutil.copytree(SAMPLE, tmp_path / "sample"))


def names(data):
    return [person.name for person in Household(data).people()]


def test_the_identities_of_release_1_become_people_with_their_keys_and_games(data):
    games, people = Home(data, data).games(), Household(data).people()
    assert [person.name for person in people] == ["Léa", "Max"]
    assert [sum(map(person.owns, games)) for person in people] == [3, 1]
    for game in games:
        (owner,) = [person for person in people if person.owns(game)]
        assert owner.key == game.players[game.seat].key
    for number in "12":
        file = Path("identity", number)
        assert (data / file).read_bytes() == (SAMPLE / file).read_bytes()


def test_a_name_outlasts_the_games_that_it_was_found_in(data):
    names(data)
    shutil.rmtree(data / "games")
    assert names(data) == ["Léa", "Max"]


def test_a_damaged_name_is_found_again_and_a_damaged_key_loses_nobody(data):
    names(data)
    (data / "identity" / "names").write_bytes(b"oops")
    assert names(data) == ["Léa", "Max"]
    (data / "identity" / "2").write_bytes(b"oops")
    assert names(data) == ["Léa", "Max"]
    assert (data / "identity" / "2").read_bytes() == b"oops"


def test_a_new_name_is_a_new_key_and_a_known_one_is_found_however_it_is_typed(data):
    household = Household(data)
    zoe = household.add("Zoé")
    assert household.add("ZOE\N{COMBINING ACUTE ACCENT}") == household.named("zoe") == zoe
    assert len({person.key for person in household.people()}) == 3


def test_renaming_keeps_the_key_and_takes_nobody_elses_name(data):
    household = Household(data)
    lea = household.present()
    assert household.rename(lea, "MAX") is None
    assert household.rename(lea, "Léonie").key == lea.key
    assert names(data) == ["Léonie", "Max"]


def test_a_person_keeps_their_games_when_their_key_is_replaced(data):
    before = Household(data).present()
    identity_of(RealDisk(data), 1, os.urandom, renew=True)
    after = Household(data).present()
    assert (after.name, after.former_keys) == ("Léa", (before.key,))
    assert after.key != before.key
    assert sum(map(after.owns, Home(data, data).games())) == 3


def test_terminals_that_start_together_make_each_person_once(tmp_path):
    with ThreadPoolExecutor(6) as pool:
        made = list(pool.map(lambda name: Household(tmp_path).add(name), ["Léa", "Max"] * 3))
    assert sorted(names(tmp_path)) == ["Léa", "Max"]
    assert len({person.key for person in made}) == 2


def test_a_person_sits_in_one_terminal_at_a_time(data):
    here, there, disk = Household(data), Household(data), RealDisk(data)
    lea, max_ = here.people()
    assert here.claim(lea)
    assert (here.is_elsewhere(lea), there.is_elsewhere(lea)) == (False, True)
    assert not there.claim(lea)
    assert SigningKey(claim_identity(disk, None)).public == max_.key
    here.release()
    disk.release_all()
    assert not there.is_elsewhere(lea)


def test_a_node_finds_its_people_by_their_names(data):
    max_, disk = Household(data).named("max"), RealDisk(data)
    assert SigningKey(claim_identity(disk, None, name="Max")).public == max_.key
    zoe = SigningKey(identity_named(disk, os.urandom, "Zoé")).public
    assert [(p.name, p.key) for p in Household(data).people()[2:]] == [("Zoé", zoe)]
