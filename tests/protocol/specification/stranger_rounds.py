"""The second verifier's cards, from "The steps" and "The cut" in docs/specification.md."""

from dataclasses import dataclass, field
from functools import partial, wraps

from . import stranger
from .stranger import IDENTITY, G, added, cut, face_up, less, read, sha, total, unpack


class CutError(Exception):
    """A seating cuts the round. Its argument maps each leaver's seat to their key."""


class VoidError(Exception):
    """A proof must have been flawed, and the round is played again."""


@dataclass
class Sealed:
    """A slot's ciphertext. ``shares`` has the step and the share of each seat that gave one."""

    key: int
    mask: bytes
    body: bytes
    shares: dict = field(default_factory=dict)

    def rest(self):
        """C while the slot is held, and its card's point once it is public."""
        return less(self.body, (share for _, share in self.shares.values()))


@dataclass
class Shuffling:
    """The points that went in under a key, then the seat, step and deck of each turn."""

    key: int
    points: list
    turns: list


def asked_again_after_a_cut(need):
    @wraps(need)
    def ask(self, *arguments):
        interrupted = False
        while True:
            try:
                if interrupted:
                    self.cut()
                return need(self, *arguments)
            except CutError as seating:
                self.lose(*seating.args)
                interrupted = True

    return ask


class Round:
    """One round's keys and slots. Keys are numbered from 0, and each maps a seat to its X."""

    def __init__(self, log, seats):
        self.log, self.seats, self.keys, self.first_key = log, seats, [], dict.fromkeys(seats, 0)
        self.shuffles, self.shufflings, self.sealed, self.names = {}, {}, {}, {}
        self.points, self.faces, self.given, self.held = {}, {}, {}, set()
        self.moves, self.departures, self.leavers, self.cut_keys = [], [], set(), set()
        self.opened = False

    # The steps

    def make_key(self):
        """Commit and reveal. Returns the lot."""
        log, origin = self.log, self.log.head

        def read_commitment(seat, start, payload):
            assert len(payload) == 32
            return payload

        def read_reveal(seat, start, payload):
            opening = stranger.check_key(start, payload)
            assert commitments[seat] == sha("commitment", log.id, origin, bytes([seat]), *opening)
            return opening

        commitments = log.step(self.seats, "malformed", read_commitment)
        reveals = log.step(self.seats, "false-reveal", read_reveal)
        self.keys.append({seat: share for seat, (share, _) in reveals.items()})
        if added(self.keys[-1].values()) == IDENTITY:
            raise log.conviction("false-reveal", self.seats[-1], log.number - 1)
        return int.from_bytes(sha("lot", origin, b"".join(nonce for _, nonce in reveals.values())))

    @property
    def last(self):
        return len(self.keys) - 1

    def mix(self, points):
        """The deck that every seat has shuffled under the last key, and how it came to be."""
        key, deck = added(self.keys[-1].values()), [p for card in points for p in (IDENTITY, card)]
        shuffling = Shuffling(self.last, points, [])

        def read_deck(seat, start, payload):
            return stranger.check_shuffle(start, key, deck, payload)

        for seat in self.seats if len(points) > 1 else []:
            deck = self.log.step([seat], "false-shuffle", read_deck)[seat]
            shuffling.turns.append((seat, self.log.number - 1, cut(deck, 2)))
        return cut(deck, 2), shuffling

    def lay(self, slots, deck):
        for slot, (mask, body) in zip(slots, deck, strict=True):
            self.sealed[slot] = Sealed(self.last, mask, body)
            if mask == IDENTITY:
                self.publish(slot, body)

    def publish(self, slot, point):
        self.points[slot], self.faces[slot] = point, self.names[point]
        self.held.discard(slot)

    @asked_again_after_a_cut
    def shuffle(self, faces):
        points = face_up(faces, self.log.version)[1::2]
        self.names |= zip(points, faces, strict=True)
        deck, shuffling = self.mix(points)
        slots = tuple(next(self.log.slots) for _ in faces)
        self.shuffles[slots], self.shufflings[slots] = points, shuffling
        self.lay(slots, deck)
        return list(slots)

    def read_shares(self, owed, seat, start, payload):
        """``owed[seat]`` maps each item to its key and its mask. Returns each item's share."""
        found = {}
        for key in sorted({key for key, _ in owed[seat].values()}):
            masks = {item: mask for item, (under, mask) in owed[seat].items() if under == key}
            size = 33 * len(masks) + 64
            part, payload = payload[:size], payload[size:]
            shares = stranger.check_shares(start, self.keys[key][seat], [*masks.values()], part)
            found |= zip(masks, shares, strict=True)
        assert payload == b""
        return found

    def masks(self, slots):
        hidden = {slot: self.sealed[slot] for slot in slots if slot not in self.faces}
        return {slot: (sealed.key, sealed.mask) for slot, sealed in hidden.items()}

    def keep_shares(self, seat, shares):
        for slot, share in shares.items():
            sealed = self.sealed[slot]
            sealed.shares[seat] = self.log.number - 1, share
            if len(sealed.shares) == len(self.seats):
                self.publish(slot, sealed.rest())

    def give(self, readers):
        """``readers`` maps each slot to the seat that it is given to, or to None."""
        owed = {s: self.masks(slot for slot in readers if readers[slot] != s) for s in self.seats}
        if seats := [seat for seat in owed if owed[seat]]:
            found = self.log.step(seats, "false-share", partial(self.read_shares, owed))
            for seat, shares in found.items():
                self.keep_shares(seat, shares)
        self.given |= readers
        self.held |= readers.keys() - self.faces.keys()

    deal = asked_again_after_a_cut(give)

    @asked_again_after_a_cut
    def choose(self, seats, refusal=lambda move, slots, faces: None):
        """Each seat's move, and the slots that it shows. ``refusal`` names the rule broken."""

        def read_move(seat, start, payload):
            move, slots, proof = unpack(payload)
            hidden = [slot for slot in slots if slot not in self.faces]
            if any(slot not in self.held or self.given[slot] != seat for slot in hidden):
                raise self.log.conviction("not-held", seat)
            assert hidden or proof == b""
            try:
                shares = self.read_shares({seat: self.masks(hidden)}, seat, start, proof)
            except AssertionError:
                raise self.log.conviction("false-share", seat) from None
            shown = {s: self.names[less(self.sealed[s].rest(), [shares[s]])] for s in shares}
            if rule := refusal(move, slots, self.faces | shown):
                raise self.log.conviction(rule, seat)
            return move, slots, shares

        found = self.log.step(seats, "malformed", read_move)
        for seat, (move, slots, shares) in found.items():
            self.keep_shares(seat, shares)
            self.moves.append((seat, self.log.number - 1, partial(refusal, move, slots)))
        return [(move, slots) for move, slots, _ in found.values()]

    # The cut

    def can_be_cut(self):
        return self.moves and not self.opened and len(self.cut_keys) < 2

    def lose(self, leavers):
        self.leavers |= set(leavers.values())
        self.departures.append((self.log.number, leavers, dict(self.faces)))
        self.first_key |= dict.fromkeys(leavers, len(self.keys))
        self.held = {slot for slot in self.held if self.given[slot] not in leavers}

    def cut(self):
        self.make_key()
        for slots, points in self.shuffles.items():
            held = [slot for slot in slots if slot in self.held]
            unread = [slot for slot in slots if slot not in self.held and slot not in self.faces]
            if not unread:
                continue
            public = [self.points.get(slot) for slot in slots]
            deck, shuffling = self.mix([point for point in points if point not in public])
            if held:
                deck = self.strike_out(deck, held)
            if len(deck) != len(unread):
                raise VoidError
            self.lay(unread, deck)
            self.shufflings[slots] = shuffling
            self.cut_keys.add(self.last)
            self.give({slot: self.given[slot] for slot in unread if slot in self.given})

    def blind(self, items):
        points = [point for item in items for point in item]

        def read_blinding(seat, start, payload):
            return stranger.check_blinding(start, points, payload)

        blindings = self.log.step(self.seats, "false-blinding", read_blinding)
        factor, *blinded = map(added, zip(*blindings.values(), strict=True))
        if factor == IDENTITY:
            raise self.log.conviction("false-blinding", self.seats[-1], self.log.number - 1)
        return cut(blinded, 2)

    def tags(self, deck, held):
        """The tag of each ciphertext of the deck, then of each held slot."""
        items = self.blind(deck + [(self.sealed[s].mask, self.sealed[s].rest()) for s in held])
        owed = {s: {i: (self.last, items[i][0]) for i in range(len(deck))} for s in self.seats}
        for i, slot in enumerate(held, len(deck)):
            owed[self.given[slot]][i] = self.sealed[slot].key, items[i][0]
        found = self.log.step(self.seats, "false-share", partial(self.read_shares, owed))
        return [
            less(body, (shares[i] for shares in found.values() if i in shares))
            for i, (_, body) in enumerate(items)
        ]

    def strike_out(self, deck, held):
        tags = self.tags(deck, held)
        return [item for item, tag in zip(deck, tags, strict=False) if tag not in tags[len(deck) :]]

    # The opening

    def read_secrets(self, seat, start, payload):
        keys = range(self.first_key[seat], len(self.keys))
        secrets = dict(zip(keys, read(payload, 0, len(keys))[1], strict=True))
        assert all(total((secrets[key], G)) == self.keys[key][seat] for key in keys)
        return secrets

    @asked_again_after_a_cut
    def open(self):
        secrets = self.log.step(self.seats, "false-secret", self.read_secrets)
        self.opened, joint = True, sum(own[self.last] for own in secrets.values())
        points = dict(self.points)
        for slot, sealed in self.sealed.items():
            if sealed.key == self.last:
                points[slot] = total((1, sealed.body), (-joint, sealed.mask))
            elif slot in self.held:
                secret = secrets[self.given[slot]][sealed.key]
                points[slot] = total((1, sealed.rest()), (-secret, sealed.mask))
        for slots, cards in self.shuffles.items():
            if sorted(points[slot] for slot in slots) != sorted(cards):
                self.blame_a_shuffler(self.shufflings[slots], joint)
            for slot in slots:
                if self.points.get(slot, points[slot]) != points[slot]:
                    self.blame_a_sharer(self.sealed[slot], secrets)
        for slot, point in points.items():
            self.publish(slot, point)
        for seat, step, refusal in self.moves:
            left = (then for at, leavers, then in self.departures if at > step and seat in leavers)
            if rule := refusal(next(left, self.faces)):
                raise self.log.conviction(rule, seat, step)

    def blame_a_shuffler(self, shuffling, joint):
        for seat, step, deck in shuffling.turns if shuffling.key == self.last else []:
            cards = [total((1, body), (-joint, mask)) for mask, body in deck]
            if sorted(cards) != sorted(shuffling.points):
                raise self.log.conviction("false-shuffle", seat, step)
        raise VoidError

    def blame_a_sharer(self, sealed, secrets):
        for seat, (step, share) in sealed.shares.items():
            if share != total((secrets[seat][self.last], sealed.mask)):
                raise self.log.conviction("false-share", seat, step)
