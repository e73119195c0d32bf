"""A second verifier, which follows docs/specification.md and imports nothing of the library.

It checks encodings, hashes, signatures, the chain and the proofs, each equation on its own.
`stranger_rounds` deals, cuts and opens the cards, `stranger_games` adds just enough of the rules to
know which step comes next, `stranger_seatings` changes the seats, and `stranger_files` reads the
file and gives the verdict.
"""

import hashlib
from itertools import count
from math import prod

import msgpack
from btclib_secp256k1 import keys
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

Q = 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEBAAEDCE6AF48A03BBFD25E8CD0364141
G = bytes.fromhex("0279BE667EF9DCBBAC55A06295CE870B07029BFCDB2DCE28D959F2815B16F81798")
IDENTITY = bytes(33)
UNREADABLE = (AssertionError, AttributeError, LookupError, TypeError, ValueError)


def frame(tag, *parts):
    return b"".join(len(p).to_bytes(4) + p for p in (f"tablee/1/{tag}".encode(), *parts))


def sha(tag, *parts):
    return hashlib.sha256(frame(tag, *parts)).digest()


def shake(size, tag, *parts):
    return hashlib.shake_256(frame(tag, *parts)).digest(size)


def cut(data, size):
    return [data[i : i + size] for i in range(0, len(data), size)]


def scalars(number, tag, *parts):
    return [1 + int.from_bytes(m) % (Q - 1) for m in cut(shake(48 * number, tag, *parts), 48)]


def point(tag, label):
    tries = (b"\x02" + sha(tag, label, j.to_bytes(4)) for j in count())
    return next(candidate for candidate in tries if keys.pubkey_verify(candidate))


def total(*terms):
    """Σ k·P over pairs (k, P)."""
    terms = [(k % Q, p) for k, p in terms if k % Q and p != IDENTITY]
    found = terms and keys.pubkey_tweak_mul_sum([p for _, p in terms], [k for k, _ in terms])
    return found or IDENTITY


def added(points):
    return total(*((1, p) for p in points))


def less(start, points):
    return total((1, start), *((-1, p) for p in points))


def read(data, points, numbers):
    assert len(data) == 33 * points + 32 * numbers
    found = cut(data[: 33 * points], 33), [*map(int.from_bytes, cut(data[33 * points :], 32))]
    assert all(map(keys.pubkey_verify, found[0]))
    assert all(number < Q for number in found[1])
    return found


def unpack(data):
    value = msgpack.unpackb(data)
    assert msgpack.packb(value) == data
    return value


def read_body(entry):
    """An entry's five fields, or None if it has no such body."""
    try:
        body = unpack(entry[:-64])
    except (AssertionError, ValueError):
        return None
    if type(body) is not list or [*map(type, body)] != [bytes, int, bytes, int, bytes]:
        return None
    return body if len(body[0]) == len(body[2]) == 32 and min(body[1], body[3]) >= 0 else None


def check_key(start, payload):
    (key,), (_, e, s) = read(payload, 1, 3)
    assert [e] == scalars(1, "key/e", *start, payload[:65], total((s, G), (-e, key)))
    return key, payload[33:65]


def check_shares(start, key, masks, payload):
    shares, (e, s) = read(payload, len(masks), 2)
    transcript = [*start, key, b"".join(masks), b"".join(shares)]
    stream = shake(16 * (len(masks) - 1), "shares/weights", *transcript)
    weights = [1, *map(int.from_bytes, cut(stream, 16))]
    m, d = (total(*zip(weights, points, strict=True)) for points in (masks, shares))
    message = total((s, G), (-e, key)) + total((s, m), (-e, d))
    assert [e] == scalars(1, "shares/e", *transcript, message)
    return shares


def check_blinding(start, points, payload):
    """The seat's T, then each point times its factor."""
    (factor,), _ = read(payload[:33], 1, 0)
    return [factor, *check_shares(start, factor, points, payload[33:])]


def check_shuffle(start, key, deck, payload):
    """Decks are flat lists: mask, body, mask, body…"""
    n = len(deck) // 2
    points, numbers = read(payload, 2 * n + 8, 3 * n + 2)
    out, (A, B, C_d, C_δ, C_Δ, C_f, *E) = points[: 2 * n], points[2 * n :]
    transcript = [*start, key, b"".join(deck), b"".join(out), A]
    (x,) = scalars(1, "shuffle/x", *transcript)
    (y,), (z,) = (scalars(1, tag, *transcript, B) for tag in ("shuffle/y", "shuffle/z"))
    (e,) = scalars(1, "shuffle/e", *transcript, B, b"".join([C_d, C_δ, C_Δ, C_f, *E]))
    v, b, (r_v, r_p, r_b, ρ) = numbers[:n], numbers[2 * n - 2 : -4], numbers[-4:]
    powers = [pow(x, i, Q) for i in range(1, n + 1)]
    product = prod(y * i + power - z for i, power in enumerate(powers, 1))
    p = [v[0], *numbers[n : 2 * n - 2], e * product]
    generators = [point("generator", i.to_bytes(4)) for i in range(n + 1)]

    def com(values, r):
        return total(*zip([r, *values], generators, strict=False))

    assert total((e * y, A), (e, B), (-e, com([z] * n, 0)), (1, C_d)) == com(v, r_v)
    links = [e * p[i + 1] - p[i] * v[i + 1] for i in range(n - 1)]
    assert total((e, C_Δ), (1, C_δ)) == com(links, r_p)
    assert total((e, B), (1, C_f)) == com(b, r_b)
    for half, base in enumerate((G, key)):
        left = total((e, total(*zip(powers, deck[half::2], strict=True))), (1, E[half]))
        assert left == total(*zip(b, out[half::2], strict=True), (-ρ, base))
    return out


def face_up(faces, version=1):
    copies = [faces[:i].count(face) if version == 2 else 0 for i, face in enumerate(faces)]
    labels = [f"{face}/{n}" if n else face for face, n in zip(faces, copies, strict=True)]
    return [p for label in labels for p in (IDENTITY, point("card", label.encode()))]


class VerdictError(Exception):
    """The reading stops here, with these fields of the verdict."""

    def __init__(self, kind, reason=None, **fields):
        self.fields = {"kind": kind, "reason": reason, **fields}


class Log:
    """Reads a log's steps as a game asks for them.

    In format 2, ``on_seating`` is given each seating's record.
    """

    def __init__(self, version, game_id, players, records):
        self.version, self.id, self.records, self.slots = version, game_id, records, count()
        self.heads, self.identities, self.misordered = [game_id], {}, None
        self.on_seating, self.authors = None, {}
        self.seat(game_id, players, range(len(players)))

    def seat(self, present_id, players, signers):
        """From the open step on, these seats sign under that id."""
        self.present_id, self.players, self.first_step = present_id, players, self.number
        self.authors[self.number] = [player[1] for player in players]
        self.signers = {s: Ed25519PublicKey.from_public_bytes(players[s][1]) for s in signers}

    @property
    def head(self):
        return self.heads[-1]

    @property
    def number(self):
        """That of the open step."""
        return len(self.heads) - 1

    def damage(self, reason):
        return VerdictError("damaged", reason, step=self.number)

    def conviction(self, reason, seat, step=None):
        """Of whoever had that seat at that step, which by default is the open one."""
        step = self.number if step is None else step
        key = self.authors[max(first for first in self.authors if first <= step)][seat]
        culprit = seat if self.players[seat][1] == key else None
        named = {"culprit_key": key} if self.version == 2 else {}
        return VerdictError("cheated", reason, culprit=culprit, step=step, **named)

    def next_entry(self, awaited):
        """The seat and payload of the next entry, by the table of evidence. None at the end."""
        if self.misordered:
            raise self.misordered
        entry = next(self.records, None)
        if awaited and entry in (None, "torn"):
            raise VerdictError("unfinished", entry, awaiting=awaited)
        if entry is None:
            return None
        if isinstance(entry, str):
            raise self.damage("bad-record")
        if self.version == 2 and entry[:1] == b"\x92":
            if any((self.number, seat) in self.identities for seat in self.signers):
                raise self.damage("broken-chain")
            self.on_seating(entry)
            return self.next_entry(awaited)
        body = read_body(entry)
        if not body or body[0] != self.present_id:
            raise self.damage("bad-entry")
        if body[3] not in self.signers or body[1] < self.first_step:
            raise self.damage("bad-entry")
        _, step, parent, seat, payload = body
        identity, held = sha("entry-id", entry[:-64]), self.identities.get((step, seat))
        if identity == held:
            raise self.damage("broken-chain")
        try:
            self.signers[seat].verify(entry[-64:], frame("entry", entry[:-64]))
        except InvalidSignature:
            raise self.damage("bad-entry") from None
        if held:
            raise self.conviction("two-stories", seat, step)
        if step > self.number or parent != self.heads[step]:
            raise self.damage("broken-chain")
        if step < self.number or seat not in awaited:
            raise self.conviction("out-of-turn", seat, step)
        self.identities[step, seat] = identity
        return seat, payload

    def step(self, seats, reason, read_payload):
        """What ``read_payload(seat, start of its transcripts, payload)`` finds, for each seat.

        If that fails, the seat is convicted for this reason.
        """
        found = {}
        while awaited := [seat for seat in seats if seat not in found]:
            seat, payload = self.next_entry(awaited)
            if seat < max(found, default=0):
                self.misordered = self.damage("broken-chain")  # Raised once the entry has counted.
            try:
                found[seat] = read_payload(seat, [self.id, self.head, bytes([seat])], payload)
            except UNREADABLE:
                raise self.conviction(reason, seat) from None
        self.close(seats)
        return dict(sorted(found.items()))

    def close(self, seats):
        self.heads.append(sha("step", self.head, *(self.identities[self.number, s] for s in seats)))
