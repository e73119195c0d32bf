"""Stored games, and the sample home that records the first format."""

import asyncio
import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

from tablee_node._core.game.ledger import Ledger
from tablee_node._storage.disk import RealDisk
from tablee_node._storage.identities import claim_identity
from tablee_node._storage.records import SeatRecord, Secrets
from tablee_node._storage.seat_folder import SeatFolder, folder_name
from tablee_node.errors import NodeError
from tablee_node.home import Home
from tablee_node.intents import Options, Resume
from tablee_node.runner import Node
from tablee_protocol import Charter, Player, SigningKey, verify
from tablee_protocol.huit import HUIT
from tablee_protocol.wire import digest

SAMPLE = Path(__file__).parents[1] / "samples" / "home"


@pytest.fixture
def home(tmp_path):
    shutil.copytree(SAMPLE, tmp_path / "sample")
    return Home(tmp_path / "sample", tmp_path / "sample")


def test_the_sample_home_lists_its_games_and_keeps_its_identity(home):
    listed = [(g.charter.game, g.solo, g.finished, g.resumable) for g in home.games()]
    assert listed == [
        ("rami", True, False, True),
        ("huit", False, False, True),
        ("huit", False, False, True),
        ("huit", True, True, False),
    ]
    disk, newest = RealDisk(home.data), home.games()[0]
    key = SigningKey(claim_identity(disk, None)).public
    disk.release_all()
    assert key == newest.charter.players[newest.seat].key


@pytest.mark.parametrize("seats", [slice(0, 1), slice(1, 3)], ids=["solo", "two terminals"])
def test_the_sample_homes_unfinished_games_play_to_their_end(home, seats):
    options = Options(auto="random", pace=0, interface="127.0.0.1", zeroconf=False)
    games = home.games()[seats]
    before = games[0].log.read_bytes()

    async def finish(game):
        async with asyncio.timeout(120), Node(home, Resume(game.folder), options) as node:
            async for snapshot in node:
                if snapshot.stage.company.settled:
                    break
            return node.log

    async def finish_all():
        return set(await asyncio.gather(*map(finish, games)))

    (log,) = asyncio.run(finish_all())
    assert log.startswith(before)
    assert len(log) > len(before)


def test_a_game_is_found_by_the_start_of_its_id_or_by_its_table(home):
    game = home.games()[1]
    assert home.find(game.id[:6].upper()) == home.find("chez lea") == home.games()[1:3]
    for wanted in ("zz", "", "../identity", "*"):
        with pytest.raises(NodeError, match="no-such-game"):
            home.find(wanted)


def test_a_forgotten_game_is_not_resumed_and_keeps_its_log(home):
    for game in home.games()[:3]:
        assert home.to_resume() == game
        home.forget(game)
        assert game.log.exists()
    with pytest.raises(NodeError, match="nothing-to-resume"):
        home.to_resume()


def of_format_3(data):
    return b"\x03" + data[1:-32] + digest("stored", b"\x03" + data[1:-32])


@pytest.mark.parametrize(
    ("harm", "reason"),
    [
        (lambda data: data[:-3], "damaged-save"),
        (lambda data: b"\x02" + data[1:], "damaged-save"),
        (of_format_3, "newer-save"),
    ],
)
def test_a_damaged_or_newer_save_is_named_and_hides_no_other(home, harm, reason):
    game = home.games()[0]
    secret = game.log.with_name("secret")
    secret.write_bytes(harm(secret.read_bytes()))
    assert len([other for other in home.games() if not other.damage]) == 3
    with pytest.raises(NodeError, match=reason):
        home.to_resume(game.id)


def test_a_lost_status_still_leads_to_the_sequel(tmp_path):
    home, disk = Home(tmp_path, tmp_path), RealDisk(tmp_path)
    secrets = Secrets(b"a" * 32, bytes(32), b"room")
    keys = [SigningKey(letter * 32).public for letter in (b"a", b"b")]
    players = tuple(Player(name, key, bytes(32)) for name, key in zip("AB", keys, strict=True))
    first = Charter(game="huit", revision=HUIT.revision, rules=HUIT.settle({}), players=players)
    logged = verify((SAMPLE.parent / "logs" / "sequel.tablee").read_bytes(), [HUIT]).charter
    continues = replace(
        logged.continues, id=first.id, totals=(0, 0), counts=logged.continues.counts[:2], left=()
    )
    for charter in (first, replace(first, continues=continues)):
        folder = SeatFolder(disk, folder_name(charter.id, keys[0]))
        folder.create(SeatRecord(charter, secrets, 1.0))
        Ledger(charter).store_in(folder)
    (tmp_path / "games" / folder_name(first.id, keys[0]) / "status").write_bytes(b"")
    assert [game.carried_to for game in home.games()] == [None, folder.name]


def test_a_damaged_identity_is_named_and_left_as_it_is(home):
    (home.data / "identity" / "1").write_bytes(b"oops")
    disk = RealDisk(home.data)
    with pytest.raises(NodeError, match="damaged-identity"):
        claim_identity(disk, None)
    disk.release_all()
    assert (home.data / "identity" / "1").read_bytes() == b"oops"
    assert len(home.games()) == 4
