"""A guest that follows the network's part of the specification, and imports nothing of Tablée.

`python -m tests.protocol.specification.stranger_node ADDRESS` sits down at a lobby, agrees to the
charter and waits for the host's first entry of the game. It prints the game's id.
"""

import os
import socket
import ssl
import sys
from itertools import count

import msgpack
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from .stranger import frame, sha

pack, unpack = msgpack.packb, msgpack.unpackb

STATUS = {"name": "Zoé", "wish": "seat", "seated": False, "stepped_away": False, "position": None}
STATUS |= {"in_touch": [], "draft": None, "agrees": False, "refuses": b"", "frozen": False}
STATUS |= {"nonce": b"", "signed": None, "rejects": b"", "gives_way": False, "companions": []}
STATUS |= {"leaving": False}


class Guest:
    def __init__(self, address):
        self.secret, self.boot, self.numbers = Ed25519PrivateKey.generate(), os.urandom(8), count(1)
        self.key, self.status, self.heard = self.secret.public_key().public_bytes_raw(), STATUS, []
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        self.link = context.wrap_socket(socket.create_connection((address, 7878), timeout=60))
        self.frames, cert = self.link.makefile("rb"), self.link.getpeercert(True)

        assert self.read() == b"tablee\x00\x02"
        host, challenge, signature = unpack(self.read())
        self.host = Ed25519PublicKey.from_public_bytes(host)
        self.host.verify(signature, frame("link/listener", cert, challenge))
        self.send(self.key, challenge, self.sign("link/dialler", cert, challenge, host))
        self.send("knock", b"", 0, 1, False)
        self.room, _ = self.next("welcome")

    def sign(self, tag, *parts):
        return self.secret.sign(frame(tag, *parts))

    def send(self, *items):
        self.link.sendall(len(data := pack(items)).to_bytes(4) + data)

    def read(self):
        length = self.frames.read(4)
        assert length, "the host hung up"
        return self.frames.read(int.from_bytes(length)) or self.read()

    def next(self, name):
        while (message := unpack(self.read()))[0] != name:
            self.say()
        return message[1:]

    def say(self, **changes):
        self.status |= changes
        said = ["presence", self.boot, next(self.numbers), self.heard, [], [*self.status.values()]]
        self.send("note", self.key, pack(said), self.sign("note", self.room, pack(said)))

    def hosts_status(self, holds):
        while True:
            _, body, signature = self.next("note")
            self.host.verify(signature, frame("note", self.room, body))
            _, boot, _, _, _, fields = unpack(body)
            self.heard = [boot]
            if holds(status := dict(zip(STATUS, fields, strict=True))):
                return status
            self.say()


def sit(guest):
    """The steps from a draft to a certificate, then those that keep logs alike."""
    nonce = os.urandom(32)
    guest.say(nonce=nonce)
    setup = guest.hosts_status(lambda it: it["draft"] and len(it["draft"][2][5]) == 2)["draft"]
    guest.say(draft=setup, agrees=True, frozen=True)

    game, proposal, (theirs,) = guest.hosts_status(lambda it: it["signed"])["signed"]
    charter = unpack(proposal)
    assert (game, charter[5][1][:3]) == (sha("charter", proposal), ["Zoé", guest.key, nonce])
    for player in charter[5]:
        player[2] = bytes(32)
    assert charter == setup[2]
    body = pack([game, 0, game, 1, b""])
    ours = body + guest.sign("entry", body)
    guest.say(signed=[game, proposal, [ours]], nonce=os.urandom(32))
    assert guest.next("certificate") == [[theirs, ours]]

    head = sha("step", game, *(sha("entry-id", entry[:-64]) for entry in (theirs, ours)))
    position = [game, game, 1, head, [], False, False]
    guest.say(position=position, seated=True, signed=None, draft=None, agrees=False, frozen=False)
    while not any(unpack(e[:-64])[:4] == [game, 1, head, 0] for e in guest.next("entries")[1]):
        guest.send("have", position)
    guest.send("fetch", 7, game, 0)
    assert guest.next("log") == [7, 0, [proposal, theirs, ours], False]
    return game


if __name__ == "__main__":
    print(sit(Guest(sys.argv[1])).hex())
