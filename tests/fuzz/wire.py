"""Fuzzes the wire decoder, and the node behind it, with atheris from the `fuzz` extra:

    python -m tests.fuzz.wire CORPUS_FOLDER -max_total_time=600

An input's first byte picks one of the `TARGETS`. The first ones only decode. The others hand the
bytes to a fresh node as a peer's next message, or as a note that the peer has signed.
"""

import sys
from contextlib import nullcontext, suppress
from pathlib import Path

if __name__ == "__main__":
    import atheris

    watched = atheris.instrument_imports(include=["tablee_protocol", "tablee_node"])
else:
    watched = nullcontext()

with watched:
    from msgspec.structs import replace

    from tablee_node._core import drafts
    from tablee_node._core.links.messages import (
        Challenge,
        Chat,
        Denied,
        Founded,
        Knock,
        Note,
        Presence,
        Proof,
        Wish,
        read_message,
        read_note,
    )
    from tablee_node._core.stages.listings import listings
    from tablee_node._net.channel import Hello
    from tablee_node._net.txt import from_txt, to_txt
    from tablee_node.commands import AnswerSequel
    from tablee_node.intents import Address, Host, Join
    from tablee_node.names import clean
    from tablee_protocol import Player, SigningKey
    from tablee_protocol.wire import DecodeError, decode, encode
    from tests.simulation.network import Network

STRANGER = SigningKey(bytes(32)).public


def any_frame(data):
    for read in (read_message, read_note, lambda data: decode(data, Hello)):
        with suppress(DecodeError):
            assert encode(read(data)) == data


def any_txt(data):
    pairs = dict(entry.partition(b"=")[::2] for entry in data.split(b"\n"))
    advert = from_txt(pairs, (Address("192.0.2.1", 7878),))
    for table in listings([advert] if advert else []):
        assert all(text == clean(text) for text in (table.name, table.host, table.game))


class Pair:
    """A host and a guest, stopped as soon as a condition holds. They are the same every time."""

    def __init__(self, ready, players=None):
        network, self.said = Network(), []
        self.host, self.guest = network.machine("Léa"), network.machine("Max")
        for machine in network.machines:
            machine.on_send = lambda peer, data: self.said.append(data) or data
        self.host.start(Host("Léa", "rami", "T", players=players))
        self.guest.start(Join("Max", self.host.address))
        network.until(lambda: ready(self))

    def deliver(self, to, data):
        link = min(to.wires)
        to.tell(lambda core: core.received(link, data))
        to.send_command(AnswerSequel(True))
        assert not (
            to.table
            and to.table.progress.conviction
            and to.table.progress.conviction.seat == to.table.seat
        )


def at_the_door():
    return Pair(lambda pair: pair.said)


def in_the_lobby():
    return Pair(lambda pair: pair.guest.core.stage.members)


def in_a_game():
    return Pair(lambda pair: pair.host.table and pair.host.table.progress.step, players=2)


def to_a_listener(data):
    pair = at_the_door()
    stage = pair.host.core.stage
    stage.secrets = replace(stage.secrets, password=bytes(32) if len(data) > 40 else None)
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
    assert pair.host.error is None or pair.host.error.reason == "left-out"


def as_a_signed_note(data):
    pair = in_a_game()
    context, room = pair.guest.core.context, pair.guest.core.stage.secrets.room
    pair.deliver(
        pair.host,
        encode(Note(context.key, data, context.identity.sign("note", room, data))),
    )
    assert pair.host.error is None


TARGETS = (
    any_frame,
    any_txt,
    to_a_listener,
    to_a_dialler,
    to_a_host,
    to_a_guest,
    to_a_seat,
    as_a_signed_note,
)


def try_input(data):
    if data and data[0] < len(TARGETS):
        TARGETS[data[0]](data[1:])


def first_inputs():
    """Honest data for each target, to mutate from."""
    pair = in_a_game()
    stage, context = pair.guest.core.stage, pair.guest.core.context
    stand_in = Player("Gaston", context.key, bytes(32), 1, "gaston")
    sequels = [
        drafts.draft(stage.referee, left, [stand_in], lambda _: STRANGER) for left in ([], [0])
    ]
    doors = [Knock("watch", b"", 1, b"A" + STRANGER), Challenge(b"B" + STRANGER), Proof(bytes(32))]
    others = [*doors, Denied("table-full"), *map(Founded, sequels)]
    frames = {type(read_message(data)): data for data in pair.said}.values()
    for data in [*frames, *map(encode, others)]:
        for target in (any_frame, *TARGETS[2:7]):
            yield bytes([TARGETS.index(target)]) + data
    statuses = [replace(stage.status(), wish=Wish(draft, bytes(32))) for draft in sequels]
    notes = [Presence(b"boot", 99, (), (("192.0.2.9", 1),), status) for status in statuses]
    for note in [*notes, Chat(b"boot", 99, "salut")]:
        for target in (any_frame, as_a_signed_note):
            yield bytes([TARGETS.index(target)]) + encode(note)
    txt = "\n".join(f"{key}={value}" for key, value in to_txt(stage.advert(), 1).items())
    yield bytes([TARGETS.index(any_txt)]) + txt.encode()


if __name__ == "__main__":
    corpus = Path(sys.argv[1])
    corpus.mkdir(exist_ok=True)
    for number, data in enumerate(first_inputs()):
        (corpus / f"first-{number}").write_bytes(data)
    options = ["-max_len=4000", "-entropic_scale_per_exec_time=1", "-print_final_stats=1"]
    atheris.Setup([sys.argv[0], *options, *sys.argv[1:]], try_input)
    atheris.Fuzz()
