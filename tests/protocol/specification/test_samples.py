"""The record of format 1, read by the library and by a verifier that follows the specification."""

import json
import re
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from tablee_protocol._log.entry import MAX_ENTRY, Body, sign
from tests.protocol.dealing.test_proofs import alterations
from tests.protocol.replay import replay
from tests.protocol.support import Table
from tests.samples import make_logs

from . import stranger, stranger_files

SAMPLES = Path(make_logs.__file__).parent
VECTORS = json.loads((SAMPLES / "vectors.json").read_bytes())
KINDS = {
    "huit": "finished",
    "rami": "finished",
    "unfinished": "unfinished",
    "cheated": "cheated",
    "sequel": "finished",
}


def sample(name):
    """A log, its verdict and its export."""
    path = SAMPLES / "logs" / name
    lines = path.with_suffix(".export.jsonl").read_bytes().splitlines()
    verdict = json.loads(path.with_suffix(".verdict.json").read_bytes())
    return path.with_suffix(".tablee").read_bytes(), verdict, list(map(json.loads, lines))


@pytest.mark.parametrize("name", KINDS)
def test_sample_log_keeps_its_verdict_and_its_export(name):
    log, verdict, events = sample(name)
    assert make_logs.expected(log) == (verdict, events)
    assert (verdict["kind"], verdict["winners"]) == (KINDS[name], replay(events))


def test_seats_still_sign_the_same_bytes():
    """A seat that resumes under a newer version must not contradict itself."""
    assert make_logs.logs() == {name: sample(name)[0] for name in KINDS}
    assert make_logs.vectors() == VECTORS


def test_sequel_names_the_unfinished_game():
    before, sequel = sample("unfinished")[1], sample("sequel")[1]
    carried = sequel["charter"][-1]
    assert carried[:3] == [before["id"], before["head"], before["totals"][:2]]


@pytest.mark.parametrize("name", KINDS)
def test_stranger_reaches_the_same_verdict(name):
    log, verdict, _ = sample(name)
    assert stranger_files.verdict(log) == verdict


def unhex(section, *names):
    return [bytes.fromhex(VECTORS[section][name]) for name in names]


def test_stranger_agrees_with_the_vectors_of_hashes_and_signatures():
    parts = ["example", b"", b"abc"]
    made = [stranger.frame(*parts), stranger.sha(*parts), stranger.shake(48, *parts)]
    assert made == unhex("hashes", "frame", "H", "XOF")
    key, signature = unhex("signature", "key", "signature")
    Ed25519PublicKey.from_public_bytes(key).verify(signature, stranger.frame(*parts))
    for face, point in VECTORS["cards"].items():
        assert stranger.point("card", face.encode()).hex() == point
    for i, point in enumerate(VECTORS["generators"]):
        assert stranger.point("generator", i.to_bytes(4)).hex() == point
    charter, game, head = unhex("chain", "charter", "id", "head")
    bodies = [bytes.fromhex(entry)[:-64] for entry in VECTORS["chain"]["entries"]]
    identities = [stranger.sha("entry-id", body) for body in bodies]
    assert [identity.hex() for identity in identities] == VECTORS["chain"]["identities"]
    assert (stranger.sha("charter", charter), stranger.sha("step", game, *identities)) == (
        game,
        head,
    )


def test_stranger_accepts_the_vectors_of_proofs_and_no_alteration_of_them():
    game, parent, origin, seed, key = unhex("dealing", "id", "parent", "origin", "seed", "key")
    commit, reveal, mixed, share, secret = unhex(
        "dealing", "commit", "reveal", "shuffle", "share", "open"
    )
    start, deck = [game, parent, b"\x01"], stranger.face_up(VECTORS["dealing"]["faces"])
    x, nonce = stranger.scalars(2, "secret/round/key", seed, game, origin, b"\x01")
    assert (x.to_bytes(32), stranger.total((x, stranger.G))) == (secret, key)
    assert commit == stranger.sha("commitment", game, origin, b"\x01", key, nonce.to_bytes(32))
    masks = stranger.cut(mixed, 33)[0:6:2]
    for check, data, points in [
        (lambda data: stranger.check_key(start, data), reveal, 1),
        (lambda data: stranger.check_shuffle(start, key, deck, data), mixed, 14),
        (lambda data: stranger.check_shares(start, key, masks, data), share, 3),
    ]:
        assert check(data)
        for altered in alterations(data, points):
            with pytest.raises(AssertionError):
                check(altered)


def test_largest_shuffle_is_as_specified():
    page = (SAMPLES.parents[1] / "docs" / "specification.md").read_text(encoding="utf-8")
    cards = int(re.search(r"a shuffle of (\d+) cards", page)[1])

    def size(n):
        payload = bytes(33 * (2 * n + 8) + 32 * (3 * n + 2))
        return len(sign(Table().keys[0], Body(bytes(32), 2**31, bytes(32), 15, payload)))

    assert size(cards) <= MAX_ENTRY < size(cards + 1)
