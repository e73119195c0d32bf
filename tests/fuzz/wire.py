"""Fuzzes the wire decoder, and the node behind it, with atheris from the `fuzz` extra:

    python -m tests.fuzz.wire CORPUS_FOLDER -max_total_time=600

An input's first byte picks one of the `TARGETS`. The first ones only decode. The others hand the
bytes to a fresh simulated node: as a peer's next message, as a note that the peer has signed, or as
the status that the peer gives from then on, in a first lobby, a game or a later lobby. Nothing may
raise, and a seat may not be lost.
"""

import sys
from contextlib import nullcontext, suppress
from io import BytesIO
from pathlib import Path
from random import Random

from msgspec import MsgspecError, msgpack
from msgspec.structs import replace

if __name__ == "__main__":
    import atheris

    watched = atheris.instrument_imports(include=["tablee_protocol", "tablee_node"])
else:
    watched = nullcontext()

with watched:
    from tablee_node._core.links.messages import (
        Certificate,
        Challenge,
        Change,
        Chat,
        Denied,
        Fetch,
        Knock,
        LogPart,
        Note,
        PeerStatus,
        Presence,
        Proof,
        Signature,
        read_message,
        read_note,
    )
    from tablee_node._core.stages.listings import listings
    from tablee_node._core.table import drafts
    from tablee_node._core.timings import BEAT, SEAT_SILENCE
    from tablee_node._net.channel import Hello
    from tablee_node._net.txt import from_txt, to_txt
    from tablee_node._storage.seat_folder import read_charter
    from tablee_node.commands import AnswerOffer, SetReady
    from tablee_node.intents import Address, Host, Join, Watch
    from tablee_node.names import clean
    from tablee_protocol import Player, SigningKey
    from tablee_protocol.wire import (
        DecodeError,
        decode,
        encode,
        read_records,
        read_seating,
    )
    from tests.simulation.network import Network
    from tests.simulation.people import Person
    from tests.simulation.shortcuts import shortcuts

STRANGER = SigningKey(bytes(32)).public


def any_frame(data):
    for read in (read_message, read_note, read_charter, lambda data: decode(data, Hello)):
        with suppress(DecodeError):
            assert encode(read(data)) == data
    if seating := read_seating(data):
        assert encode(seating[0]) in data


def any_txt(data):
    pairs = dict(entry.partition(b"=")[::2] for entry in data.split(b"\n"))
    advert = from_txt(pairs, (Address("192.0.2.1", 7878),))
    for table in listings([advert] if advert else []):
        assert all(text == clean(text) for text in (table.name, table.host, table.game))


class Pair:
    """A host and a guest, stopped as soon as a condition holds. They are the same every time."""

    def __init__(self, ready, players=None, game="rami", companions=()):
        self.network, self.said = Network(multicast=False), []
        self.host, self.guest = self.network.machine("Léa"), self.network.machine("Max")
        for machine in self.network.machines:
            machine.on_send = lambda peer, data: self.said.append(data) or data
        self.host.start(Host("Léa", game, "T", players=players, companions=companions))
        self.guest.start(Join("Max", self.host.address, companions=companions))
        self.network.until(lambda: ready(self))

    def deliver(self, to, data):
        link = min(to.wires)
        to.tell(lambda core: core.received(link, data))
        assert_unharmed(to)

    def pretend(self, liar, data, to):
        """The liar gives that status from now on, and the other's person says yes to everything."""
        with suppress(DecodeError):
            status = decode(data, PeerStatus)
            liar.core.stage.status = lambda: status
        liar.tell(lambda core: None)
        self.network.wait(0.1)
        to.send_command(SetReady(True))
        if offer := to.table and to.table.seats.offer:
            to.send_command(AnswerOffer(offer.id, True))
        self.network.wait(2 * BEAT)
        assert_unharmed(to)


def assert_unharmed(machine):
    if (table := machine.table) and table.own and table.progress.conviction:
        assert table.progress.conviction.seat != table.own.view.seat


def at_the_door():
    return Pair(lambda pair: pair.said)


def in_the_lobby():
    return Pair(lambda pair: getattr(pair.guest.stage, "me", None))


def in_a_game():
    """Nobody deals, which keeps each input cheap."""
    pair = Pair(lambda pair: pair.host.table and pair.guest.table, players=2)
    pair.guest.core.stage.game.others.may_sign = lambda: False
    return pair


def in_a_later_lobby():
    """Two shared keyboards have played a tiny game, of one move. It needs `shortcuts`."""
    pair = Pair(lambda pair: pair.host.table and pair.guest.table, 4, "race", ("Zoé",))
    for machine in pair.network.machines:
        Person(machine, think=(0, 0)).look()
    pair.network.until(lambda: pair.host.table.lobby and pair.guest.table.lobby)
    return pair


def assert_still_seated(machine):
    assert machine.error is None
    assert machine.table.own


def to_a_listener(data):
    pair = at_the_door()
    place = pair.host.core.stage.place
    place.update(secrets=replace(place.secrets, password=bytes(32) if len(data) % 2 else None))
    pair.deliver(pair.host, data)
    assert pair.host.error is None


def to_a_dialler(data):
    pair = at_the_door()
    pair.deliver(pair.guest, data)


def to_a_host(data):
    pair = in_the_lobby()
    pair.deliver(pair.host, data)
    assert pair.host.error is None


def to_a_guest(data):
    pair = in_the_lobby()
    pair.deliver(pair.guest, data)


def to_a_seat(data):
    pair = in_a_game()
    pair.deliver(pair.host, data)
    assert_still_seated(pair.host)


def as_a_signed_note(data):
    pair = in_a_game()
    context, room = pair.guest.core.context, pair.guest.core.stage.room
    note = Note(context.key, data, context.identity.sign("note", room, data))
    pair.deliver(pair.host, encode(note))
    assert_still_seated(pair.host)


def as_a_guests_status(data):
    pair = in_the_lobby()
    pair.pretend(pair.guest, data, pair.host)
    assert pair.host.error is None


def as_a_hosts_status(data):
    pair = in_the_lobby()
    pair.pretend(pair.host, data, pair.guest)


def as_a_seats_status(data):
    pair = in_a_game()
    pair.pretend(pair.guest, data, pair.host)
    assert_still_seated(pair.host)


def as_a_later_guests_status(data):
    with shortcuts():
        pair = in_a_later_lobby()
        pair.pretend(pair.guest, data, pair.host)
    assert pair.host.error is None


def as_a_later_hosts_status(data):
    """The liar then goes, so that the other takes over whatever it has set up."""
    with shortcuts():
        pair = in_a_later_lobby()
        pair.pretend(pair.host, data, pair.guest)
        pair.host.crash()
        pair.network.wait(SEAT_SILENCE + BEAT)
    assert pair.guest.error is None


def as_a_fetched_log(data):
    """The records of a log, as the answer to whatever a spectator fetches."""
    try:
        records = decode(data, tuple[bytes, ...])
    except DecodeError:
        return

    def forged(peer, frame):
        part = read_message(frame)
        return encode(replace(part, records=records)) if isinstance(part, LogPart) else frame

    pair = in_a_game()
    pair.host.on_send = forged
    spectator = pair.network.machine("Zoé").start(Watch(pair.host.address))
    pair.network.wait(0.5)
    assert spectator.error is None


MESSAGE_TARGETS = (to_a_listener, to_a_dialler, to_a_host, to_a_guest, to_a_seat)
TARGETS = (
    any_frame,
    any_txt,
    *MESSAGE_TARGETS,
    as_a_signed_note,
    as_a_guests_status,
    as_a_hosts_status,
    as_a_seats_status,
    as_a_fetched_log,
    as_a_later_guests_status,
    as_a_later_hosts_status,
)


def try_input(data):
    if data and data[0] < len(TARGETS):
        TARGETS[data[0]](data[1:])


def aimed(target, data):
    return bytes([TARGETS.index(target)]) + data


def reshaped(data, rng):
    """The same msgpack with one value changed, at any depth. Changed bytes seldom decode."""

    def change(value):
        if isinstance(value, bytes) and len(value) > 64:
            with suppress(MsgspecError, ValueError):
                return msgpack.encode(change(msgpack.decode(value)))
        if isinstance(value, dict) and value:
            key = rng.choice(list(value))
            return value | {key: change(value[key])}
        if isinstance(value, list) and value:
            at = rng.randrange(len(value))
            items = rng.choices([[change(value[at])], [], [value[at]] * 2], [10, 1, 1])[0]
            return [*value[:at], *items, *value[at + 1 :]]
        return rng.choice(others_like(value))

    def others_like(value):
        match value:
            case bool():
                return [not value]
            case int() | None:
                return [None, -1, 0, 1, 2, 3, 16, 255, 2**63 - 1, "lowest"]
            case str():
                return ["", "Léa", "huit", "go", "seat", "\x1b[2J", "é" * 41, 0, None]
            case bytes():
                at = rng.randrange(len(data))
                return [b"", bytes(32), STRANGER, value[:-1], data[at : at + 32]]
        return [[0], [b""], [STRANGER], None]

    with suppress(MsgspecError, ValueError, TypeError, RecursionError):
        return data[:1] + msgpack.encode(change(msgpack.decode(data[1:])))
    return data


def _signing(machine, draft, nonces):
    """The machine's status as it agrees to the draft, and again once it has signed for it."""
    stage = machine.core.stage
    place, status = stage.place, replace(stage.status(), draft=draft, agrees=True, frozen=True)
    proposal = drafts.propose(draft, place.ledger, nonces)
    pledge = place._agreement(proposal).agree(proposal, place._keys(proposal.players))
    held = Signature(proposal.id, pledge.proposal, pledge.consents)
    return [status, replace(status, nonce=pledge.nonce, signed=held)]


def _nonces(pair):
    machines = pair.network.machines
    return {key: machine.core.stage.status().nonce for machine in machines for key in machine.keys}


def _statuses_in(lobby, of_the_host, of_the_guest):
    for target, machine in ((of_the_host, lobby.host), (of_the_guest, lobby.guest)):
        statuses = _signing(machine, machine.core.stage.lobby.setup, _nonces(lobby))
        yield from (aimed(target, encode(status)) for status in statuses)


def _statuses_in_a_game():
    pair = in_a_game()
    stage, nonces = pair.guest.core.stage, _nonces(pair)
    referee, key = stage.game.referee, stage.place.secrets.character_key("Gaston").public
    kept = (replace(player, nonce=drafts.BLANK) for player in referee.players)
    players = (*kept, Player("Gaston", key, bytes(32), 1, "gaston"))
    change = Change(referee.id, players, (0, 1, "highest"))
    for draft in (None, change, replace(change, carries=True)):
        yield from _signing(pair.guest, draft, nonces)


def _records_with_a_seating():
    pair = in_a_game()
    held = next(status for status in _statuses_in_a_game() if status.signed)
    place = pair.host.core.stage.place
    place.sign(drafts.propose(None, place.ledger, _nonces(pair)), [place.ledger])
    assert place.enter(held.signed.consents, [place.ledger])
    return list(read_records(BytesIO(place.ledger.log)))


def first_inputs():
    """Honest data for each target, to mutate from."""
    pair, records, pake = in_a_game(), _records_with_a_seating(), b"B" + STRANGER
    stage = pair.guest.core.stage
    others = [
        Knock(b"", 1, 1, True),
        Challenge(stage.room, pake),
        Proof(pake, bytes(32)),
        Denied("table-full"),
        Fetch(0, stage.game.ledger.id, 1),
        LogPart(0, 0, tuple(records), True),
        Certificate(tuple(records[1:3])),
    ]
    frames = {type(read_message(data)): data for data in [*pair.said, *map(encode, others)]}
    for data in frames.values():
        yield from (aimed(target, data) for target in (any_frame, *MESSAGE_TARGETS))
    yield from (aimed(any_frame, data) for data in records)
    yield aimed(as_a_fetched_log, encode(records))

    statuses = list(_statuses_in_a_game())
    yield from (aimed(as_a_seats_status, encode(status)) for status in statuses)
    presence = Presence(bytes(8), 99, (), (("192.0.2.9", 1),), statuses[-1])
    for note in (presence, Chat(bytes(8), 99, "salut")):
        yield from (aimed(target, encode(note)) for target in (any_frame, as_a_signed_note))

    yield from _statuses_in(in_the_lobby(), as_a_hosts_status, as_a_guests_status)
    with shortcuts():
        later = [
            *_statuses_in(in_a_later_lobby(), as_a_later_hosts_status, as_a_later_guests_status)
        ]
    yield from later
    txt = "\n".join(f"{key}={value}" for key, value in to_txt(stage.advert(), 1).items())
    yield aimed(any_txt, txt.encode())


def mutate(data, max_size, seed):
    rng = Random(seed)
    changed = reshaped(data, rng) if rng.random() < 0.7 else data
    return changed[:max_size] if changed != data else atheris.Mutate(data, max_size)


if __name__ == "__main__":
    corpus = Path(sys.argv[1])
    corpus.mkdir(exist_ok=True)
    for number, data in enumerate(first_inputs()):
        (corpus / f"first-{number}").write_bytes(data)
    options = ["-max_len=4000", "-entropic_scale_per_exec_time=1", "-print_final_stats=1"]
    atheris.Setup([sys.argv[0], *options, *sys.argv[1:]], try_input, custom_mutator=mutate)
    atheris.Fuzz()
