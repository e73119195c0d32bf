"""The second verifier's seatings, from "Format 2" in docs/specification.md."""

import re

import msgpack
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from .stranger import UNREADABLE, frame, sha, unpack
from .stranger_rounds import CutError


class AfreshError(Exception):
    """The round under way is void, and the game starts again from its standings."""


def is_text(value):
    return type(value) is str and len(value) <= 40 and not re.search("[\0-\x1f\x7f-\x9f]", value)


def is_hash(value):
    return type(value) is bytes and len(value) == 32


def check_players(players):
    assert 1 <= len({player[1] for player in players}) == len(players) <= 16
    people = [seat for seat, player in enumerate(players) if player[3] is None]
    for name, key, nonce, runner, character in players:
        assert all([is_text(name), is_hash(key), is_hash(nonce), runner in (None, *people)])
        assert character is None or is_text(character)


def read_seating(record):
    seating, certificate = unpack(record)
    game, head, players, sources = seating
    check_players(players)
    assert all([is_hash(game), is_hash(head), len(sources) == len(players)])
    for total, counts in (source for source in sources if type(source) is not int):
        assert {type(number) for number in [total, *counts]} == {int}
    assert all(type(entry) is bytes for entry in certificate)
    return seating, certificate


def check_holders(game, players, sources):
    before = game.log.players
    old = [source for source in sources if type(source) is int]
    assert len(set(old)) == len(old)
    assert all(0 <= seat < len(before) for seat in old)
    for player, source in zip(players, sources, strict=True):
        if type(source) is int and before[source][1] == player[1]:
            assert described(before[source], before) == described(player, players)
        else:
            assert player[1] not in [before[seat][1] for seat in game.in_play()]
            if type(source) is int and source not in game.in_play():
                assert runner_of(before[source], before) not in [None, *(p[1] for p in players)]
                assert player[3] is not None


def check_successors(game, players, signers):
    before = game.log.players
    for old, new in zip(before, players, strict=True):
        if old[1] != new[1]:
            assert new[1] not in game.round.leavers
            assert new[3] is None or runner_of(old, before) not in [players[s][1] for s in signers]


def runner_of(player, among):
    return None if player[3] is None else among[player[3]][1]


def described(player, among):
    return player[0], player[4], runner_of(player, among)


def check_certificate(seating_id, players, signers, certificate):
    for seat, entry in zip(signers, certificate, strict=True):
        assert entry[:-64] == msgpack.packb([seating_id, 0, seating_id, seat, b""])
        key = Ed25519PublicKey.from_public_bytes(players[seat][1])
        key.verify(entry[-64:], frame("entry", entry[:-64]))


def judge(game, players, sources):
    """The seats that must sign, the standings to start afresh from or None, and whether it cuts."""
    check_holders(game, players, sources)
    before, seats = game.log.players, range(len(players))
    same_keys = [player[1] for player in players] == [player[1] for player in before]
    if sources == list(range(len(before))):
        signers = [s for s in seats if s in game.in_play() or players[s] != before[s]]
        if same_keys or game.asked:
            return signers, None, False
        if game.round and game.round.can_be_cut():
            check_successors(game, players, signers)
            return signers, None, True
    assert not game.asked
    assert all(source in game.in_play() for source in sources if type(source) is int)
    standings = [[game.totals[s], game.counts[s]] if type(s) is int else s for s in sources]
    assert game.can_start(*zip(*standings, strict=True))
    return list(seats), standings, False


def follow(game, record):
    """Take the game into a seating that comes when its open step has no entry."""
    log = game.log
    try:
        seating, certificate = read_seating(record)
    except UNREADABLE:
        raise log.damage("bad-entry") from None
    named, head, players, sources = seating
    if [named, head] != [log.id, log.head] or log.number == 0 or game.winners is not None:
        raise log.damage("broken-chain")
    seating_id = sha("seating", msgpack.packb(seating))
    try:
        assert len(msgpack.packb(seating)) <= 16_384
        signers, standings, cuts = judge(game, players, sources)
        assert {players[seat][1] for seat in signers} & {player[1] for player in log.players}
        check_certificate(seating_id, players, signers, certificate)
    except (*UNREADABLE, InvalidSignature):
        raise log.damage("bad-entry") from None
    before = log.players
    kept = [
        player[1]
        for player, source in zip(players, sources, strict=True)
        if type(source) is int and before[source][1] == player[1]
    ]
    left, joined = ([p[1] for p in group if p[1] not in kept] for group in (before, players))
    if standings or joined:
        game.seatings.append({"round": game.rounds + 1, "left": left, "joined": joined})
    log.heads.append(seating_id)
    log.seat(seating_id, players, signers)
    if standings:
        game.start(*zip(*standings, strict=True))
        raise AfreshError
    if cuts:
        raise CutError({seat: old[1] for seat, old in enumerate(before) if old[1] in left})
