"""Bugs to plant in the node, and the evenings in which the simulation must find each."""

from msgspec.structs import replace

from tablee_node._core.game.ledger import Ledger
from tablee_node._core.game.remote_players import RemotePlayers
from tablee_node._core.game.sync import LedgerSync
from tablee_node._core.table import branches, following
from tablee_node._core.table.following import Following
from tablee_node._core.table.place import Place
from tablee_node._core.table.repairs import Repairs
from tablee_node._core.table.signing import Signing
from tablee_node._storage.seat_folder import SeatFolder
from tablee_protocol import Referee
from tablee_protocol._dealing.dealer import SecretDealer

from .cheat import LIES


def send_an_entry_before_storing_it(patch):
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
    patch.setattr(Ledger, "save", lambda s, **k: [e for e in save(s, **k) if e not in s.evidence])
    patch.setattr(Ledger, "lacked_at", lambda s, p: ([], False) if s.evidence else lacked_at(s, p))


def blame_the_next_seat(patch):
    convict = Referee._convict

    def misplace(self, seat, *finding):
        return convict(self, (seat + 1) % len(self.players), *finding)

    patch.setattr(Referee, "_convict", misplace)


def release_the_holders_share(patch):
    deal = SecretDealer.deal
    patch.setattr(SecretDealer, "deal", lambda s, readers: deal(s, [(r[0], None) for r in readers]))


def never_send_again(patch):
    patch.setattr(LedgerSync, "_answer", lambda *arguments: None)


def send_a_consent_before_storing_the_pledge(patch):
    update = Place.update

    def in_memory(self, **changes):
        if "pledge" in changes and changes["pledge"].proposal:
            self.record = replace(self.record, **changes)
        update(self, **changes)

    patch.setattr(Place, "update", in_memory)


def keep_the_old_pledge_as_an_onlooker(patch):
    update = Place.update

    def without_the_pledge(self, **changes):
        if changes.get("seated") is False:
            del changes["pledge"]
        update(self, **changes)

    patch.setattr(Place, "update", without_the_pledge)


def follow_one_peers_log(patch):
    patch.setattr(
        Following, "must_follow", lambda s, other, _: following.keeps_scores(other, s._own)
    )


def sign_what_differs_from_the_draft(patch):
    patch.setattr(Signing, "_is_wanted", lambda *arguments: True)


def skip_the_scores_rule(patch):
    for module in (branches, following):
        patch.setattr(module, "keeps_scores", lambda other, own: True)


def never_repair_a_held_node(patch):
    patch.setattr(Repairs, "is_due", lambda *arguments: False)


def _any(evening):
    return True


def _cheat_with(*kinds):
    return lambda evening: evening.cheat and set(kinds) & set(evening.cheat.kinds)


def _two_people(evening):
    return len(evening.machines) == 2 and evening.plot is None


def _last_guest_quits(evening):
    return evening.plot == "quitter" and evening.villain is evening.machines[-1]


# Each bug, the evenings that can expose it, the seed to start from, and the finding. That seed
# exposes it at once; after a change to the node or the scenario, a later one may have to.
PLANTED = [
    (send_an_entry_before_storing_it, _any, 1, "had not stored"),
    (sign_without_catching_up, lambda evening: evening.plot == "backup", 26, "signed twice"),
    (keep_the_torn_tail, _any, 2, "diverged|damaged"),
    (keep_the_evidence, _cheat_with(*LIES), 132, "kept its evidence"),
    (blame_the_next_seat, _cheat_with(*LIES), 11, "honest seat is blamed"),
    (release_the_holders_share, lambda evening: evening.game == "huit", 100, "released early"),
    (never_send_again, _any, 4, "is stuck"),
    (send_a_consent_before_storing_the_pledge, _any, 3, "consent before its pledge"),
    (keep_the_old_pledge_as_an_onlooker, _any, 1, "revived an old agreement"),
    (follow_one_peers_log, _cheat_with("evict"), 94, "without signatures"),
    (sign_what_differs_from_the_draft, _cheat_with("rival"), 61, "had not agreed"),
    (skip_the_scores_rule, _two_people, 314, "scored round undone"),
    (never_repair_a_held_node, _last_guest_quits, 129, "is stuck.* signed"),
]
