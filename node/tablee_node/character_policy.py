"""How characters play one game, and the traits that make their styles."""

from random import Random
from typing import Generic, TypeVar

from msgspec import Struct

from tablee_protocol import Move, State, View

S = TypeVar("S", bound=State)


class Traits(Struct, frozen=True, kw_only=True):
    """A character's style of play. Each game's policy reads those that mean something in it.

    Attributes:
        attacks: plays the cards that hurt at once, rather than hold them for a threat.
        keeps_eights: keeps wild cards to go out, or gets rid of them.
        remembers: asks for the suits that the next player has shown that they lack.
        forgetful: often forgets a call.
        vigilant: catches every forgotten call.
        vengeful: pays back whoever made it draw.
        lays_at_once: lays melds as they come, or holds them back until the end is near.
        sheds_high: discards costly cards, even from a promising pair.
        watches: does not discard what the next player seems to collect.
        hoards_joker: keeps the joker for the end of the round.
    """

    attacks: bool = False
    keeps_eights: bool = False
    remembers: bool = False
    forgetful: bool = False
    vigilant: bool = False
    vengeful: bool = False
    lays_at_once: bool = False
    sheds_high: bool = False
    watches: bool = False
    hoards_joker: bool = False


class Policy(Generic[S]):
    """How characters play one game. Take all chance from ``rng``; keep nothing between calls."""

    def choose(self, traits: Traits, view: View[S], rng: Random) -> Move:
        """The move of a character that has these traits: one of ``view.moves``."""
        return rng.choice(view.moves)

    def best(self, view: View[S], rng: Random) -> Move:
        """The expert's move, which is also the hint."""
        return self.choose(Traits(), view, rng)

    def reason(self, view: View[S], move: Move) -> str:
        """Why the hint is worth following: a key of the game's texts, under ``hint``."""
        return ""
