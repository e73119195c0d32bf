"""One encrypted link: TLS 1.3, a handshake that binds it to both players' keys, then frames."""

import asyncio
import os
import socket
import ssl
import tempfile
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from msgspec import Struct

from tablee_protocol import SigningKey
from tablee_protocol.wire import DecodeError, decode, encode, is_signed, is_sound_key

from .._core.limits import MAX_FRAME, MAX_UNSENT
from .._core.links.messages import VERSION, Bytes32, Short
from .._core.timings import LINK_SILENCE
from .._storage.disk import disk_errors
from ..intents import Address

_HANDSHAKE_FRAME = 256
_GREETING = b"tablee"


class LinkError(Exception):
    """The other end broke the link's rules."""


class VersionError(LinkError):
    """The other end is a Tablée node of another version."""


BROKEN = (LinkError, DecodeError, OSError, EOFError)
"""All that can end a link; timeouts and TLS errors are kinds of OSError."""


class Hello(Struct, frozen=True, array_like=True):
    """Each side's half of the handshake. Its signature ties the key to this TLS session."""

    key: Bytes32
    challenge: Bytes32
    signature: Short


class TlsCertificate:
    """A throwaway TLS key: `ssl` reads keys only from files, so it is never a player's own."""

    def __init__(self) -> None:
        key, passphrase = Ed25519PrivateKey.generate(), os.urandom(32).hex().encode()
        name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "tablee")])
        start, end = datetime(2000, 1, 1, tzinfo=UTC), datetime(9999, 1, 1, tzinfo=UTC)
        builder = x509.CertificateBuilder(name, name, key.public_key(), 1, start, end)
        certificate = builder.sign(key, None)
        self.der = certificate.public_bytes(serialization.Encoding.DER)
        pem = certificate.public_bytes(serialization.Encoding.PEM) + key.private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.BestAvailableEncryption(passphrase),
        )
        self.context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.context.minimum_version = ssl.TLSVersion.TLSv1_3
        self.context.num_tickets = 0
        with disk_errors(Path("TMPDIR")), tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "link.pem")
            path.write_bytes(pem)
            self.context.load_cert_chain(path, password=passphrase)


def dialling_context() -> ssl.SSLContext:
    """Takes any certificate: the listener's `Hello` then signs it with the player's key."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


class Channel:
    """An encrypted connection that carries frames.

    A frame is a 4-byte length, then that many bytes. An empty frame is a heartbeat.
    """

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer
        self._session: ssl.SSLObject = writer.get_extra_info("ssl_object")
        self.peer = Address(*(writer.get_extra_info("peername") or ("", 0))[:2])
        self._loop = asyncio.get_running_loop()
        self._waiting_since: float | None = None
        self._has_sent = False
        self._timer = self._loop.call_later(LINK_SILENCE, self._watch)

    @classmethod
    async def accept(cls, connection: socket.socket, context: ssl.SSLContext) -> "Channel":
        loop, reader = asyncio.get_running_loop(), asyncio.StreamReader()
        protocol = asyncio.StreamReaderProtocol(reader)
        with suppress(OSError):
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        transport, _ = await loop.connect_accepted_socket(lambda: protocol, connection, ssl=context)
        return cls(reader, asyncio.StreamWriter(transport, protocol, reader, loop))

    @classmethod
    async def dial(cls, to: Address, source: str | None, context: ssl.SSLContext) -> "Channel":
        local = (source, 0) if source else None
        streams = await asyncio.open_connection(
            *to, ssl=context, server_hostname="", family=socket.AF_INET, local_addr=local
        )
        return cls(*streams)

    async def receive(self, limit: int = MAX_FRAME) -> bytes:
        size = int.from_bytes(await self._read(4))
        if size > limit:
            raise LinkError("frame too large")
        data = bytearray()
        while len(data) < size:
            # In pieces, so that a large frame on slow Wi-Fi is not taken for silence.
            data += await self._read(min(size - len(data), 16384))
        return bytes(data)

    async def _read(self, size: int) -> bytes:
        self._waiting_since = self._loop.time()
        try:
            return await self._reader.readexactly(size)
        finally:
            self._waiting_since = None

    def _watch(self) -> None:
        """Fail a read that has waited too long. One timer costs far less than one for each read."""
        now = self._loop.time()
        deadline = (self._waiting_since or now) + LINK_SILENCE
        if now >= deadline:
            self._reader.set_exception(TimeoutError())
        else:
            self._timer = self._loop.call_at(deadline, self._watch)

    def beat(self) -> None:
        """Send a heartbeat, unless something else has been sent since the last call."""
        if not self._has_sent:
            self.send(b"")
        self._has_sent = False

    def send(self, data: bytes) -> None:
        transport, self._has_sent = self._writer.transport, True
        if transport.is_closing():
            return
        if transport.get_write_buffer_size() > MAX_UNSENT:
            transport.abort()
        else:
            transport.write(len(data).to_bytes(4) + data)

    def close(self) -> None:
        """Close once what was sent has left."""
        self._writer.close()

    async def wait_closed(self) -> None:
        with suppress(OSError):
            await self._writer.wait_closed()

    def abort(self) -> None:
        self._timer.cancel()
        self._writer.transport.abort()

    async def greet(self, identity: SigningKey, certificate: bytes) -> bytes:
        """The listener's side of the handshake. Returns the dialler's key."""
        challenge = os.urandom(32)
        self.send(_GREETING + VERSION.to_bytes(2))
        signature = identity.sign("link/listener", certificate, challenge)
        self.send(encode(Hello(identity.public, challenge, signature)))
        hello = decode(await self.receive(_HANDSHAKE_FRAME), Hello)
        _check(hello, "link/dialler", certificate, challenge, identity.public)
        return hello.key

    async def answer(self, identity: SigningKey, expected: bytes | None) -> bytes:
        """The dialler's side of the handshake. Returns the listener's key."""
        greeting = await self.receive(_HANDSHAKE_FRAME)
        if greeting != _GREETING + VERSION.to_bytes(2):
            raise VersionError if greeting.startswith(_GREETING) else LinkError("not a node")
        certificate = self._session.getpeercert(True) or b""
        hello = decode(await self.receive(_HANDSHAKE_FRAME), Hello)
        _check(hello, "link/listener", certificate, hello.challenge)
        if expected not in (None, hello.key):
            raise LinkError("another player answers there")
        signature = identity.sign("link/dialler", certificate, hello.challenge, hello.key)
        self.send(encode(Hello(identity.public, hello.challenge, signature)))
        return hello.key


def _check(hello: Hello, tag: str, *signed: bytes) -> None:
    if not (is_sound_key(hello.key) and is_signed(hello.key, hello.signature, tag, *signed)):
        raise LinkError("false signature")
