"""The stage of a game that this node follows with no seat."""

from tablee_protocol import Charter

from ... import commands
from ..._storage.records import Secrets
from ..context import NodeContext
from ..links.messages import Denial, Role
from ..links.open_links import Link
from .in_game import InGame


class Watching(InGame):
    """The stage of a spectator, who stores nothing and is never waited for.

    It keeps one link, unless it was eliminated from an earlier game and the players know its key:
    then it keeps them all, since it may be the only way from one player to another.
    """

    def __init__(
        self, context: NodeContext, secrets: Secrets, charter: Charter, before: InGame | None = None
    ) -> None:
        super().__init__(context, secrets, charter, None, before)
        self.is_known = before is not None and before.is_known
        self._past: set[bytes] = before._past if isinstance(before, Watching) else set()
        self._past.add(charter.continues.id if charter.continues else charter.id)
        if before:
            self._past.add(before.referee.id)

    def role_towards(self, key: bytes) -> Role | None:
        return "watch" if key in self.members else None

    def objection(self, key: bytes, role: Role) -> Denial:
        return "not-here"

    def hear_of(self, sequel: Charter, link: Link) -> None:
        if sequel.id not in self._past:
            self.successor = Watching(self.context, self.secrets, sequel, self)

    def command(self, command: commands.Command) -> None:
        """A spectator has nothing to ask."""

    def _to_dial(self) -> list[bytes]:
        return self.others.unlinked() if self.is_known or not self.others.linked() else []

    @property
    def looking(self) -> bool:
        return bool(self._to_dial())

    def poll(self) -> float:
        self.address_book.learn(self.members)
        return min(self.others.poll(), self.address_book.dial(self._to_dial()), self.flush())
