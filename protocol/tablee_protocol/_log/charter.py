"""The charter: who plays what. Its hash is the game's id, and every seat signs it."""

import re
from collections.abc import Mapping
from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

from .._hashing import digest
from .codec import encode
from .keys import Bytes32, is_sound_key

FORMAT = 1
SUITE = "secp256k1-bg12-ed25519-sha256"
MAX_NAME = 40
MAX_SEATS = 16

Name: TypeAlias = Annotated[str, Meta(max_length=MAX_NAME)]
# Surrogates are refused along with the controls, because UTF-8 cannot encode them.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def _check_name(name: str) -> None:
    if len(name) > MAX_NAME or _CONTROLS.search(name):
        raise ValueError(f"a name has at most {MAX_NAME} characters, and no control character")


class Player(Struct, frozen=True, array_like=True):
    """A seat: its name, its public key and 32 fresh random bytes of its own.

    A computer character has the seat that runs it as ``runner``, and a label for display as
    ``character``.
    """

    name: Name
    key: Bytes32
    nonce: Bytes32
    runner: int | None = None
    character: Name | None = None

    def __post_init__(self) -> None:
        _check_name(self.name)
        _check_name(self.character or "")
        if not is_sound_key(self.key):
            raise ValueError("not a sound Ed25519 key")


class Leaver(Struct, frozen=True, array_like=True):
    """A seat of the earlier game that its sequel goes on without."""

    name: Name
    key: Bytes32

    def __post_init__(self) -> None:
        _check_name(self.name)


class Sequel(Struct, frozen=True, array_like=True):
    """The game that this one continues, and what each of this one's seats carries from it."""

    id: Bytes32
    head: Bytes32
    totals: tuple[int, ...]
    counts: tuple[tuple[int, ...], ...]
    left: tuple[Leaver, ...] = ()


class Charter(Struct, frozen=True, kw_only=True, array_like=True):
    """The agreement that starts a game: who plays what, by which rules.

    ``rules`` gives every option, as `Game.settle` returns them; ``table`` is only a label.
    """

    format: int = FORMAT
    suite: Name = SUITE
    game: Name
    revision: int
    rules: Mapping[Name, int | Name]
    players: tuple[Player, ...]
    table: Name = ""
    continues: Sequel | None = None

    def __post_init__(self) -> None:
        for text in (self.table, self.suite, self.game, *self.rules, *self.rules.values()):
            _check_name(str(text))
        seats = len(self.players)
        if not 1 <= seats <= MAX_SEATS or len({player.key for player in self.players}) != seats:
            raise ValueError(f"a charter has at most {MAX_SEATS} seats, each with a key of its own")
        people = [seat for seat, player in enumerate(self.players) if player.runner is None]
        if any(player.runner not in (None, *people) for player in self.players):
            raise ValueError("a character must be run by a seat that is not one")
        if self.continues and not seats == len(self.continues.totals) == len(self.continues.counts):
            raise ValueError("a sequel carries one standing for each seat")

    @property
    def id(self) -> bytes:
        """The game's id."""
        return digest("charter", encode(self))
