"""The values that a seat's folder stores beside its entries."""

from msgspec import Struct

from tablee_protocol import Charter, SigningKey
from tablee_protocol.wire import digest


class Secrets(Struct, frozen=True, array_like=True):
    """What makes this node a member of a table. It outlives a game: sequels keep it.

    ``room`` names the table on the network, and is empty for solo play. ``password`` is stretched.
    ``characters`` says, by seat name, what plays each character that this node runs.
    """

    identity: bytes
    seed: bytes
    room: bytes = b""
    password: bytes | None = None
    characters: dict[str, str] = {}

    def nonce(self, purpose: bytes = b"") -> bytes:
        """This node's share of a charter's randomness."""
        return digest("secret/nonce", self.seed, purpose)

    def character_key(self, name: str) -> SigningKey:
        """The key of the character that this node runs under that name."""
        return SigningKey(digest("secret/character", self.seed, name.encode()))


class SeatRecord(Struct, frozen=True, array_like=True):
    """All that is needed to take a seat again. It is written once, before the seat signs.

    ``earlier_keys`` are the people of the games that this one continues. Among them, ``onlookers``
    were eliminated rather than left out, and may still carry entries between the players.
    """

    charter: Charter
    secrets: Secrets
    created: float
    earlier_keys: tuple[bytes, ...] = ()
    onlookers: tuple[bytes, ...] = ()


class SeatStatus(Struct, frozen=True, array_like=True):
    """A seat's summary, for lists and for reconnecting. Losing it loses nothing of the game."""

    rounds: int = 0
    totals: tuple[int, ...] = ()
    finished: bool = False
    cheated: bool = False
    forgotten: bool = False
    left_out: str = ""  # Who said that the others went on without this seat.
    sequel: str | None = None
    port: int = 0
    peers: tuple[tuple[bytes, tuple[tuple[str, int], ...]], ...] = ()
    failures: tuple[str, ...] = ()  # The seat name of a home-made character, each time it failed.
