"""What a game must define: its options, its state and its moves."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self, TypeAlias

from msgspec import Struct

from .cards import Card, Slot
from .events import Emit
from .needs import Answer, Move, Need

Rules: TypeAlias = Mapping[str, int | str]


class Refusal(Struct, frozen=True):
    """Why a move is illegal: the name of the rule that it breaks."""

    rule: str


class Standing(Struct, frozen=True, array_like=True):
    """What a seat carries into a sequel: its total, and any other counts that its game keeps."""

    total: int = 0
    counts: tuple[int, ...] = ()


class Option(Struct, frozen=True):
    """A variant of a game, with the values that it can take."""

    key: str
    default: int | str
    values: Sequence[int] | Sequence[str]


class State(Struct, frozen=True, kw_only=True):
    """Base of a game's state, which is public and immutable. ``need`` is what comes next."""

    need: Need
    hands: tuple[tuple[Slot, ...], ...]
    totals: tuple[int, ...]

    def after(self, answer: Answer, emit: Emit) -> Self:
        """The state once its need is answered. What happened is passed to ``emit``."""
        raise NotImplementedError

    def moves(self, seat: int, hand: Sequence[Card]) -> Sequence[Move]:
        """Every legal move of a seat that is asked for one."""
        raise NotImplementedError

    def check(self, seat: int, move: Move, hand: Sequence[Card | None]) -> Refusal | None:
        """Judge a move by a seat that is asked for one and holds the cards that it shows.

        ``hand`` follows ``hands[seat]``, with None for each face that is still hidden. Refuse
        only what the known faces prove: the move is judged again when the round is opened.
        """
        raise NotImplementedError

    def standing(self, seat: int) -> Standing | None:
        """What the seat would carry into a sequel, or None if it is out of the game."""
        return Standing(self.totals[seat])


class Game(Struct, frozen=True, kw_only=True):
    """A game's definition. Raise ``revision`` whenever a rule changes.

    ``start`` takes the settled rules and each seat's standing. It raises ValueError for
    standings that the game could not go on from.

    ``can_be_cut`` lets a round go on when a seat changes hands, with new cards under that seat's
    hidden slots and under the stock. Set it only if nothing that a player says about a hidden
    card, as in a bid or a knock, binds a later move or the score. It is one of the rules.
    """

    name: str
    revision: int
    seats: range
    moves: tuple[type[Move], ...]
    start: Callable[[Rules, Sequence[Standing]], State]
    options: tuple[Option, ...] = ()
    can_be_cut: bool = False

    def settle(self, chosen: Rules | None = None) -> dict[str, int | str]:
        """Every option with its value, defaults filled in. Raises ValueError for a wrong one."""
        chosen = chosen or {}
        rules = {option.key: chosen.get(option.key, option.default) for option in self.options}
        for key in chosen:
            if key not in rules:
                raise ValueError(f"{self.name} has no option {key!r}")
        for option in self.options:
            value = rules[option.key]
            if type(value) is not type(option.default) or value not in option.values:
                raise ValueError(f"{option.key} cannot be {value!r}")
        return rules

    def opening(self, rules: Rules | None, standings: Sequence[Standing]) -> State:
        """The state before the first round. Raises ValueError if the game cannot be set so."""
        if len(standings) not in self.seats:
            raise ValueError(f"{self.name} takes {self.seats[0]} to {self.seats[-1]} seats")
        return self.start(self.settle(rules), standings)

    def exported(self, rules: Rules, names: Sequence[str], totals: Sequence[int]) -> dict[str, Any]:
        """The ``game`` event that opens an export."""
        return {
            "event": "game",
            "game": self.name,
            "rules": self.settle(rules),
            "seats": list(names),
            "totals": list(totals),
        }
