"""What a person means by "ready": which changes in a lobby need their word again."""

from typing import TypeAlias

from tablee_protocol import Charter

from ..links.messages import Setup

_Seat: TypeAlias = bytes | tuple[str, str | None]
"""A person's key, or a character's name and label."""


class Readiness:
    """A person's yes to a lobby as they saw it. It outlasts a lost link.

    It holds while seats are only added, only taken out, or renamed. It ends if the game or a rule
    changes, or if someone who was there is gone while another has come, who could pass for them.
    ``on_sight`` gives it to the first lobby in which another seats the person, who came to play.
    """

    def __init__(self, *, on_sight: bool) -> None:
        self._on_sight = on_sight
        self._given: Setup | None = None
        self._seen: set[_Seat] = set()
        self._is_restored = False

    def restore(self, setup: Setup) -> None:
        """The person had said yes before their node stopped.

        A host is asked again, or the game might start before all its guests have come back.
        """
        self.give(setup)
        self._is_restored = True

    def give(self, setup: Setup | None) -> None:
        """Say yes to that setup, or with None take one's word back."""
        self._given, self._seen, self._on_sight = setup, set(), False
        self._is_restored = False

    def covers(self, setup: Setup, *, is_host: bool) -> bool:
        """Whether the yes holds for the lobby as it is now. Once it does not, it is gone."""
        if self._on_sight and not is_host:
            self.give(setup)
        if self._is_restored and is_host:
            self.give(None)
        if (given := self._given) is None:
            return False
        seats, at_first = _seats(setup), _seats(given)
        self._seen |= {seat for seat in at_first | seats if isinstance(seat, bytes)}
        is_swapped = bool(self._seen - seats and seats - at_first)
        if is_swapped or terms(setup) != terms(given):
            self._given = None
        return self._given is not None


def _seats(setup: Setup) -> set[_Seat]:
    """Who sits. A character goes by its name, since a new host runs it under another key."""
    return {p.key if p.runner is None else (p.name, p.character) for p in setup.players}


def terms(setup: Setup) -> object:
    """All of a setup that people agree to, but its seats."""
    return setup.after, game_and_rules(setup.charter)


def game_and_rules(charter: Charter) -> object:
    return charter.game, charter.revision, charter.rules
