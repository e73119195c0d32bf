"""What a node checks of the game that it has stored, and how that reading is given up."""

import pytest
from msgspec.structs import replace

from tablee_node.intents import Resume
from tablee_protocol import Conviction, wire
from tablee_protocol._log.entry import sign
from tests.node.support import game
from tests.protocol.support import body_of, records_of
from tests.protocol.test_sparing import checks, falsified

GUEST_SHUFFLE = 4


@pytest.fixture(autouse=True)
def checks_made_once():
    """Here no check is remembered, so that each one shows."""


@pytest.fixture
def stopped():
    """A host that was stopped once the cards were dealt, and its guest's key."""
    _, host, guest = game()
    key = guest.core.context.identity
    guest.quit()
    host.quit()
    return host, key


def rewrite(machine, file, change):
    name = f"games/{machine.disk.folders()[-1]}/{file}"
    charter, *entries = records_of(stored := machine.disk.read(name))
    start = stored[: stored.index(charter)] + charter
    machine.disk.replace(name, start + b"".join(wire.record(change(entry)) for entry in entries))


def shuffles_checked_on_resuming(machine):
    with checks() as seen:
        machine.resume()
    return sorted(step for step, _ in seen if step in (GUEST_SHUFFLE - 1, GUEST_SHUFFLE))


def test_a_sound_game_has_no_old_shuffle_checked(stopped):
    assert shuffles_checked_on_resuming(stopped[0]) == []


@pytest.mark.parametrize("place", [-70, -2], ids=["in a proof", "in a signature"])
@pytest.mark.parametrize("file", ["journal", "game.tablee"])
def test_a_changed_byte_in_either_file_has_all_checked_and_is_repaired(stopped, file, place):
    host, _ = stopped
    log = host.disk.read(f"games/{host.disk.folders()[-1]}/game.tablee")

    def change(entry):
        is_it = body_of(entry).step == GUEST_SHUFFLE
        return entry[:place] + bytes([entry[place] ^ 1]) + entry[place + 1 :] if is_it else entry

    rewrite(host, file, change)
    assert shuffles_checked_on_resuming(host) == [3, 4]
    assert host.core.stage.log() == log
    stored = host.disk.read(f"games/{host.disk.folders()[-1]}/{file}")
    assert sorted(records_of(stored)) == sorted(records_of(log))


def test_a_false_proof_that_its_author_puts_in_the_stored_game_convicts_it(stopped):
    host, key = stopped

    def change(entry):
        if (body := body_of(entry)).step != GUEST_SHUFFLE:
            return entry
        return sign(key, replace(body, payload=falsified(body.payload)))

    for file in ("journal", "game.tablee"):
        rewrite(host, file, change)
    assert host.resume().table.progress.conviction == Conviction(1, GUEST_SHUFFLE, "false-shuffle")


def test_reading_tells_how_far_it_is_and_changes_nothing_if_given_up(stopped):
    host, _ = stopped
    before, shares = {name: host.disk.read(name) for name in host.disk.durable}, []

    def give_up_half_way(share):
        if share > 0.5:
            raise KeyboardInterrupt

    host.note_reading = give_up_half_way
    with pytest.raises(KeyboardInterrupt):
        host.start(Resume(host.disk.folders()[-1]))
    assert {name: host.disk.read(name) for name in host.disk.durable} == before
    host.note_reading = shares.append
    host.resume()
    assert shares == [(n + 1) / len(shares) for n in range(len(shares))] != []
