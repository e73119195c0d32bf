"""Who is absent from a game, and how its seats may change."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from tablee_protocol import Player, Reseated

from ..intents import Address
from ._people import Onlooker


class Absence(Struct, frozen=True):
    """Since when a seat, or the node that runs it, has not been heard, and what is known of why.

    It may have ``quit``, have signed to go on without this node (``gone-on``), or have an
    ``other-version`` answering at its address. When several hold, the cause is the first of
    gone-on, other-version and quit. Failing those, it is ``offline`` if this computer has lost its
    own network.
    """

    since: float
    cause: Literal["silent", "quit", "gone-on", "other-version", "offline"] = "silent"


class Company(Struct, frozen=True):
    """Who is there, and who needs whom.

    Attributes:
        absent: the seats that are not heard.
        holding_up: the people among them whose silence stops the game.
        hears_elsewhere: while a seat is absent, this node still hears some other computer.
        way_back: where those people could reach this node.
        needed_for: why the others would be stopped if this node left now.
        lacking_end: the people who have not said that they hold the end of the game.
        onlookers: the others who watch, or wait for a seat.
        stepped_away: the people for whom a character is playing.
        settled: the game has ended, and the other players and every linked neighbour know.
        apart: the names of people of this table who have gone on in another game or lobby. Asking
            for a seat with `SetWish` leaves this one for theirs.
    """

    absent: Mapping[int, Absence] = {}
    holding_up: tuple[int, ...] = ()
    hears_elsewhere: bool = False
    way_back: Address | None = None
    needed_for: Literal["playing", "characters", "relay"] | None = None
    lacking_end: tuple[int, ...] = ()
    onlookers: tuple[Onlooker, ...] = ()
    stepped_away: tuple[int, ...] = ()
    settled: bool = False
    apart: tuple[str, ...] = ()


class SeatOffer(Struct, frozen=True):
    """A change of seats on offer. Every seat number but ``sources`` is a place in ``players``.

    Attributes:
        id: it tells this offer from any other.
        sources: the present seat that each one continues, or None for a new seat.
        totals: what each would have if the change were made now.
        at_once: the change does not wait for the next deal.
        me: this player's place, or None if the offer does not seat them. A shared keyboard gives
            one answer, so it is the place of the first of its people.
        outcome: the event that a seating made ``at_once`` would be. It says what becomes of the
            round. Without one, a change made at once deals the round again.
    """

    id: bytes
    players: tuple[Player, ...]
    sources: tuple[int | None, ...]
    totals: tuple[int, ...]
    at_once: bool
    me: int | None
    agreed: tuple[int, ...]
    awaiting: tuple[int, ...]
    refused: tuple[int, ...]
    outcome: Reseated | None = None


class SeatChoices(Struct, frozen=True):
    """The ways to change who sits.

    Attributes:
        missing: the people whom the table may go on without at once: they are silent, have
            cheated, or have kept it waiting for two minutes.
        going: the people who have said that they leave at the end of the round.
        can_offer: this player may send `OfferSeats`.
        offer: the change on offer.
        keeps_round: the round would go on if each of the ``missing`` had a successor.
        stand_ins: the characters that sit in a person's place, whose seats the table may drop.
    """

    missing: tuple[int, ...] = ()
    going: tuple[int, ...] = ()
    can_offer: bool = False
    offer: SeatOffer | None = None
    keeps_round: bool = False
    stand_ins: tuple[int, ...] = ()
