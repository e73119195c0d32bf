"""The charter: who plays what. Its hash is the game's id, and every seat signs it."""

import re
from collections.abc import Mapping, Sequence
from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

from .._hashing import digest
from .codec import encode
from .keys import Bytes32, is_sound_key

FORMAT = 1
"""The format of a plain `Charter`."""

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


def runner_key(player: Player, among: Sequence[Player]) -> bytes | None:
    return None if player.runner is None else among[player.runner].key


def identity_of(player: Player, among: Sequence[Player]) -> tuple[str, str | None, bytes | None]:
    """What a key keeps for as long as it keeps its seat: name, label and its runner's key."""
    return player.name, player.character, runner_key(player, among)


def check_players(players: Sequence[Player]) -> None:
    """Raises ValueError unless these players can sit at one table."""
    seats = len(players)
    if not 1 <= seats <= MAX_SEATS or len({player.key for player in players}) != seats:
        raise ValueError(f"a table has at most {MAX_SEATS} seats, each with a key of its own")
    people = [seat for seat, player in enumerate(players) if player.runner is None]
    if any(player.runner not in (None, *people) for player in players):
        raise ValueError("a character must be run by a seat that is not one")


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
        check_players(self.players)
        seats = len(self.players)
        if self.continues and not seats == len(self.continues.totals) == len(self.continues.counts):
            raise ValueError("a sequel carries one standing for each seat")

    @property
    def id(self) -> bytes:
        """The game's id."""
        return digest("charter", encode(self))


class Predecessor(Struct, frozen=True, array_like=True):
    """The point of a table's evening from which a charter goes on: a game's id, and a head.

    ``scored`` is the hash of the table's last scored opening by then, in that game or an earlier
    one. No later proposal may go back before it.
    """

    id: Bytes32
    head: Bytes32
    scored: Bytes32 | None


class Charter2(Charter, frozen=True, kw_only=True, array_like=True):
    """The charter of a game in format 2, whose seats can change while it is played.

    ``follows`` is None for a table's first game. A charter that also carries totals from the
    game that it follows has them in ``continues``.
    """

    format: int = 2
    follows: Predecessor | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        carried, follows = self.continues, self.follows
        if carried and not (follows and (follows.id, follows.head) == (carried.id, carried.head)):
            raise ValueError("a charter carries totals only from the point that it follows")


CHARTERS: dict[int, type[Charter]] = {FORMAT: Charter, 2: Charter2}
"""The kind of charter that a log of each format starts with."""


def format_of(charter: Charter) -> int:
    """The format whose shape the charter has, whichever one it claims."""
    return 2 if isinstance(charter, Charter2) else FORMAT
