"""Following who holds a shared keyboard, and keeping what they read to themself."""

from msgspec.structs import replace

from tablee_node.commands import Command, SetWish, StepAway
from tablee_node.snapshots import LocalPerson, Stage, Table
from tablee_protocol import Slot

from ..._ui.feed import Feed
from ..._ui.page import Text
from ..._ui.shell import Shell
from ..table.viewpoint import Viewpoint


def people_in_play(table: Table) -> list[LocalPerson]:
    """Those at this computer's shared keyboard who have a seat and are not out of the game."""
    people, state = table.keyboard.people if table.keyboard else (), table.shown.state
    return [p for p in people if p.seat is not None and state.standing(p.seat) is not None]


def is_shared(table: Table) -> bool:
    """Whether there is anyone here to hide a hand from."""
    return bool(table.keyboard and table.local_seats) and (
        table.own is None or len(people_in_play(table)) > 1
    )


def holder_of(stage: Stage | None) -> LocalPerson | None:
    """Whoever's hand shows, among the people of a shared keyboard."""
    if not (isinstance(stage, Table) and stage.keyboard and stage.own):
        return None
    return next(person for person in stage.keyboard.people if person.seat == stage.seat)


def for_everyone(stage: Stage) -> Stage:
    """A shared keyboard's history is read by all of its people, so it is nobody's own."""
    return replace(stage, own=None) if isinstance(stage, Table) and stage.keyboard else stage


def for_the_holder(stage: Stage | None, command: Command) -> Command:
    """Whoever steps away or leaves with their hand showing does so alone."""
    holder = holder_of(stage)
    if holder and isinstance(command, SetWish | StepAway) and command.person is None:
        return replace(command, person=holder.key)
    return command


class Privacy:
    """The keeper of what one person is shown: it lasts only for as long as their hand does."""

    def __init__(self, shell: Shell, feed: Feed) -> None:
        self._shell, self._feed = shell, feed
        self._reader: bytes | None = None
        self._round: object = None
        self._seen: dict[bytes, set[Slot]] = {}
        self._has_warned = False

    def _reader_of(self, stage: Stage | None) -> bytes | None:
        holder = holder_of(stage)
        is_secret = isinstance(stage, Table) and is_shared(stage) and not stage.shown.is_over
        return holder.key if holder and is_secret else None

    def close(self, stage: Stage | None = None) -> None:
        """Take away what the last person read, unless their hand still shows at this stage."""
        if self._reader and self._reader != self._reader_of(stage):
            self._reader, self._shell.notice = None, None
            self._feed.end_private(repeat=self._shell.frontend.set_private(False))

    def open(self, stage: Stage) -> None:
        """From now on, all that is told is for whoever's hand shows."""
        if not isinstance(stage, Table) or self._shell.session.unattended:
            return
        if is_shared(stage) and not self._has_warned:
            self._has_warned = True
            self._feed.announce(Text(self._shell.t("keyboard.trust"), "accent"))
        if (reader := self._reader_of(stage)) and not self._reader:
            self._reader = reader
            self._feed.begin_private()
            self._shell.frontend.set_private(True)
        if holder := holder_of(stage):
            self._tell_new_cards(stage, holder)

    def _tell_new_cards(self, table: Table, holder: LocalPerson) -> None:
        """The history names no card that was drawn, and some come while their hand is hidden."""
        view = table.view
        assert view
        if (this_round := (table.id, table.players, table.shown.round_start)) != self._round:
            self._round, self._seen = this_round, {}
        held = [slot for slot in view.state.hands[view.seat] if slot in view.faces]
        seen, self._seen[holder.key] = self._seen.get(holder.key), set(held)
        if seen and (new := [view.faces[slot] for slot in held if slot not in seen]):
            cards = Viewpoint.of(self._shell, table).words.cards(new)
            self._feed.add(Text(self._shell.t("keyboard.new_cards", cards=cards)))
