"""A quick batch of simulated games, and proof that the simulation finds planted bugs."""

import pytest

from tablee_node._core.game.ledger import Ledger
from tablee_node._core.game.remote_players import RemotePlayers
from tablee_node._core.game.sync import LedgerSync
from tablee_node._storage.seat_folder import SeatFolder
from tablee_protocol import Referee
from tablee_protocol._dealing.dealer import SecretDealer

from .scenario import Scenario


@pytest.mark.parametrize("seed", range(4, 12))
def test_a_game_ends_soundly_after_a_storm_of_faults(seed):
    assert Scenario(seed).run()["finished"] == 1


def test_a_seed_replays_the_same_game():
    first, second = Scenario(2), Scenario(2)
    assert first.run() == second.run()
    assert first.players[0].disk.durable == second.players[0].disk.durable


def send_before_storing(patch):
    patch.setattr(SeatFolder, "sync", lambda self: None)


def sign_without_catching_up(patch):
    patch.setattr(RemotePlayers, "may_sign", lambda self: True)


def keep_the_torn_tail(patch):
    rewrite = SeatFolder.rewrite

    def only_at_first(self, start, entries, log):
        self._journalling = True
        if self._disk.read(self._log) is None:
            rewrite(self, start, entries, log)

    patch.setattr(SeatFolder, "rewrite", only_at_first)


def keep_the_evidence(patch):
    save, lacked_at = Ledger.save, Ledger.lacked_at
    patch.setattr(Ledger, "save", lambda s, **k: [e for e in save(s, **k) if e not in s._evidence])
    patch.setattr(Ledger, "lacked_at", lambda s, p: ([], False) if s._evidence else lacked_at(s, p))


def blame_the_next_seat(patch):
    convict = Referee._convict

    def misplace(self, seat, *finding):
        return convict(self, (seat + 1) % len(self.charter.players), *finding)

    patch.setattr(Referee, "_convict", misplace)


def release_the_holders_share(patch):
    deal = SecretDealer.deal
    patch.setattr(SecretDealer, "deal", lambda s, readers: deal(s, [(r[0], None) for r in readers]))


def never_send_again(patch):
    patch.setattr(LedgerSync, "_answer", lambda *arguments: None)


# Each bug, a seed that exposes it, and the finding. A change to the scenario may need new seeds.
PLANTED = [
    (send_before_storing, 1, "had not stored"),
    (sign_without_catching_up, 42, "signed twice|honest seat is blamed"),
    (keep_the_torn_tail, 1, "diverged|damaged"),
    (keep_the_evidence, 13, "only some honest nodes"),
    (blame_the_next_seat, 25, "honest seat is blamed"),
    (release_the_holders_share, 1, "released early"),
    (never_send_again, 1, "still waiting"),
]


@pytest.mark.parametrize(
    ("bug", "seed", "finding"), PLANTED, ids=lambda x: getattr(x, "__name__", "")
)
def test_the_simulation_finds_a_planted_bug(bug, seed, finding, monkeypatch):
    bug(monkeypatch)
    with pytest.raises(AssertionError, match=finding):
        Scenario(seed).run()
