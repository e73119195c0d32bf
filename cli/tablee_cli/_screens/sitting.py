"""What the screens of one running node share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from tablee_node.commands import Command, SetWish
from tablee_node.intents import Wish
from tablee_node.snapshots import Stage

from .._ui.feed import Feed
from .._ui.screen import Navigator
from .table.arrangement import Arrangement


@dataclass
class Sitting:
    """A player's link to their node, and what outlasts each of its screens.

    Attributes:
        show_again: has the screen chosen anew, though the node has said nothing.
        can_sit: the player came with the means to take a seat, unlike one who ran `watch`.
        is_lesson: a practice table stands in for the node, and nothing is lost by leaving it.
        wish: what they last said that they want.
        after_game: what they look at once a game is won.
        stage: the node's latest, or None before its first snapshot.
        arrangements: how each person here holds their cards, by their key.
        have_played: the game and the key of each person here who has made a move in it.
        starting: they have asked for the next game, which has not begun.
        hurried: the player is out, and has let the characters finish with no pause.
    """

    shell: Navigator
    feed: Feed
    send: Callable[[Command], None]
    log: Callable[[], bytes]
    show_again: Callable[[], None]
    solo: bool
    can_sit: bool = True
    is_lesson: bool = False
    wish: Wish = "seat"
    after_game: Literal["scores", "lobby"] = "scores"
    stage: Stage | None = None
    arrangements: dict[bytes, Arrangement] = field(default_factory=dict)
    have_played: set[tuple[bytes, bytes]] = field(default_factory=set)
    starting: bool = False
    hurried: bool = False

    def wish_for(self, wish: Wish) -> None:
        self.wish = wish
        self.send(SetWish(wish))

    def turn_to(self, page: Literal["scores", "lobby"]) -> None:
        self.after_game = page
        self.show_again()

    def ring(self) -> None:
        if self.shell.session.settings.bell:
            self.shell.ring()
