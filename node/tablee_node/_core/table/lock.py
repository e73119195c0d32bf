"""The password of a table, which its host may change until the first game starts."""

from collections.abc import Collection

from msgspec.structs import replace

from ..context import NodeContext
from ..links.password import salt_password, stretch_password
from .place import Place


class TableLock:
    """The password that this node asks of latecomers.

    A host gives each password a ``number``, with 0 for none, and shows it in the setup. So a guest
    can tell whether the one that it proved is still the table's.
    """

    def __init__(self, context: NodeContext, place: Place) -> None:
        self._context, self._place = context, place
        self.number = int(place.secrets.password is not None)
        self._changes = 1
        self._proved = place.secrets.password
        self._proved_number: int | None = None

    def change(self, typed: str | None, seated: Collection[bytes]) -> None:
        """Set the host's new password, and drop whoever came under the old one and has no seat."""
        links = self._context.links
        password = salt_password(stretch_password(typed), self._place.secrets.room)
        self._store(password)
        self._changes += 1
        self.number = self._changes if password else 0
        for link in list(links.open.values()):
            if not (link.admitted and any(key in seated for key in links.people_on(link.key))):
                links.drop(link)

    def follow(self, number: int) -> None:
        """Follow the host's password. A guest that never proved it stores one that nobody has."""
        self._proved_number = number if self._proved_number is None else self._proved_number
        proved = self._proved if number == self._proved_number else None
        self._store((proved or self._context.environment.entropy(32)) if number else None)

    def _store(self, password: bytes | None) -> None:
        self._place.update(secrets=replace(self._place.secrets, password=password))
