"""What a player can do about their own place: ask for a seat, step away, leave after the round."""

from functools import partial

from tablee_node.commands import StepAway

from ..._text.cast_names import character_name
from ..._ui.dialogs import Question
from ..._ui.focus import OnRow
from ..._ui.page import Action, Text
from ..sitting import Sitting
from .viewpoint import Viewpoint


def wish_button(sitting: Sitting) -> Action:
    """For someone with no seat: ask for one, or stop asking."""
    t, asks = sitting.shell.t, sitting.wish == "seat"
    word, run = "watch" if asks else "sit", partial(sitting.wish_for, "watch" if asks else "seat")
    about = t(f"seats.own.{word}_about")
    return Action(t(f"seats.own.{word}"), run, word, about, place=OnRow("wish"))


class OwnSeatPanel:
    """The buttons and the words about this player's own place in a game."""

    def __init__(self, sitting: Sitting, at: Viewpoint) -> None:
        self._sitting, self._at, self._table, self._t = sitting, at, at.table, at.t

    @property
    def _is_hidden(self) -> bool:
        """Whether people have seats at this keyboard, and none of them holds it."""
        return self._table.seat is None and bool(self._table.local_seats)

    def _action(self, word: str, run: partial[None], **values: str) -> Action:
        t = self._t
        return Action(t(f"seats.own.{word}"), run, word, t(f"seats.own.{word}_about", **values))

    def actions(self) -> list[Action]:
        table = self._table
        if table.progress.is_over or self._is_hidden:
            return []
        if table.seat is None:
            return [wish_button(self._sitting)] if self._sitting.can_sit else []
        if table.seat not in self._at.in_play:
            return []
        found = (
            self.take_back() or self.step_away(),
            self.stay() or self.leave_later(),
            self.follow(),
        )
        return [action for action in found if action]

    def step_away(self) -> Action:
        spec = self._at.spare_character()
        run = partial(self._sitting.send, StepAway(spec))
        return self._action("away", run, name=character_name(self._t, spec))

    def take_back(self) -> Action | None:
        if not (spec := self._at.stand_in):
            return None
        run = partial(self._sitting.send, StepAway(None))
        return self._action("take_back", run, name=character_name(self._t, spec))

    def leave_later(self) -> Action | None:
        """Only where someone would be left to go on."""
        at, table = self._at, self._table
        people = at.people(at.in_play)
        if table.wish == "go" or table.seat not in people or len(people) < 2:
            return None
        return self._action("leave", partial(self._sitting.wish_for, "go"))

    def stay(self) -> Action | None:
        is_going = self._table.wish == "go" and self._table.seat is not None
        return self._action("stay", partial(self._sitting.wish_for, "seat")) if is_going else None

    def follow(self) -> Action | None:
        """When the others went on without this node: join their game, after a question."""
        at, t, shell = self._at, self._t, self._sitting.shell
        absent = self._table.company.absent
        gone = at.people([seat for seat in absent if absent[seat].cause == "gone-on"])
        names = at.names(gone) or t.join(self._table.company.apart)
        if not (names and self._sitting.can_sit):
            return None
        label, join = t("seats.own.follow"), partial(self._sitting.wish_for, "seat")
        answers = [Action(t("console.cancel"), None, "no"), Action(label, join, "yes")]
        warning = Text(t("seats.own.follow_warning", names=names))
        ask = partial(shell.confirm, Question(shell, label, [warning], answers), join, minor=False)
        return Action(label, ask, "join", t("seats.own.follow_about", names=names))

    def situation(self) -> str:
        """Where the player stands, unless they are simply playing."""
        at, table, t = self._at, self._table, self._t
        if table.progress.is_over or self._is_hidden or not at.addresses_reader:
            return ""
        if table.seat is None:
            if not self._sitting.can_sit:
                return ""
            if table.wish != "seat":
                return t("seats.you.watch")
            return t("seats.you.wait" if at.has_room or at.characters_in_play else "seats.you.full")
        if table.wish == "go":
            return t("seats.you.may_go" if table.shown.is_over else "seats.you.going")
        if at.stand_in:
            return t("seats.you.away", name=character_name(t, at.stand_in))
        return ""
