"""Card games with no dealer to trust: rules, mental poker, a signed log and its referee.

Bytes and randomness go in, events and bytes come out. The public API is the names below, and
those that the modules `huit`, `rami` and `wire` list. docs/library.md shows how to use them.
"""

from typing import TYPE_CHECKING

from ._dealing.names import StepKind
from ._log.charter import Charter, Charter2, Leaver, Player, Predecessor, Sequel
from ._log.keys import SigningKey
from ._on_use import loaded_on_use
from ._open_table import OpenTable
from ._referee.rulings import Conviction, Ruling
from ._referee.seating import ProposalError, Reseated, Seating
from ._referee.start import UnknownGameError
from ._rules.cards import JOKER, PACK, SUITS, Card, Faces, Slot, Suit
from ._rules.events import Cut, Drew, Emit, Ended, Event, Reshuffled, RoundDealt, Scored
from ._rules.game import Game, Option, Refusal, Rules, Standing, State
from ._rules.hands import add_to_hand, first_deal, lowest_seats, remove_from_hand
from ._rules.match import IllegalMoveError
from ._rules.needs import (
    Answer,
    Begun,
    Choice,
    Choose,
    Chosen,
    Deal,
    Dealt,
    Move,
    Need,
    NewRound,
    Open,
    Opened,
    Over,
    Shuffle,
    Shuffled,
)
from ._rules.view import Character, Frame, Round, View

if TYPE_CHECKING:
    from ._referee.referee import Referee
    from ._seat import Seat
    from ._verify import Verdict, verify
else:
    __getattr__, __dir__ = loaded_on_use(
        __name__,
        {"._referee.referee": ["Referee"], "._seat": ["Seat"], "._verify": ["Verdict", "verify"]},
    )

__all__ = [
    "JOKER",
    "PACK",
    "SUITS",
    "Answer",
    "Begun",
    "Card",
    "Character",
    "Charter",
    "Charter2",
    "Choice",
    "Choose",
    "Chosen",
    "Conviction",
    "Cut",
    "Deal",
    "Dealt",
    "Drew",
    "Emit",
    "Ended",
    "Event",
    "Faces",
    "Frame",
    "Game",
    "IllegalMoveError",
    "Leaver",
    "Move",
    "Need",
    "NewRound",
    "Open",
    "OpenTable",
    "Opened",
    "Option",
    "Over",
    "Player",
    "Predecessor",
    "ProposalError",
    "Referee",
    "Refusal",
    "Reseated",
    "Reshuffled",
    "Round",
    "RoundDealt",
    "Rules",
    "Ruling",
    "Scored",
    "Seat",
    "Seating",
    "Sequel",
    "Shuffle",
    "Shuffled",
    "SigningKey",
    "Slot",
    "Standing",
    "State",
    "StepKind",
    "Suit",
    "UnknownGameError",
    "Verdict",
    "View",
    "add_to_hand",
    "first_deal",
    "lowest_seats",
    "remove_from_hand",
    "verify",
]
