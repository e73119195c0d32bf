"""What the two stages of a game in progress share: `seated.Seated` and `watching.Watching`."""

from abc import abstractmethod
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import cache
from typing import Literal

from tablee_protocol import Charter

from ..._storage.records import Secrets
from ..._storage.seat_folder import SeatFolder, folder_name
from ...errors import NodeError
from ...intents import Address
from ...snapshots import Company, Table
from ..context import NodeContext
from ..game.ledger import Ledger, is_playable
from ..game.remote_players import RemotePlayers
from ..game.summary import absences, holding_up, progress_in, way_back
from ..game.sync import LedgerSync
from ..links.addresses import AddressBook
from ..links.messages import Entries, Founded, Have, Message
from ..links.open_links import Link
from .stage import NodeStage


def _new_address_book(context: NodeContext) -> AddressBook:
    return AddressBook(
        context.environment, context.key, context.links, context.gossip, lambda: context.adverts
    )


class InGame(NodeStage):
    """A stage that follows a game's entries, which it gets from the nodes of the game's people.

    ``before`` is the stage of the previous game, if the node has gone straight on to its sequel.
    ``onlookers`` have no seat in this game, but may pass its entries on.
    """

    def __init__(
        self,
        context: NodeContext,
        secrets: Secrets,
        charter: Charter,
        folder: SeatFolder | None,
        before: "InGame | None",
        onlookers: Collection[bytes] = (),
    ) -> None:
        self.context, self.secrets, self.charter = context, secrets, charter
        self.ledger = Ledger(charter, folder)
        self.referee = self.ledger.referee
        self.others = RemotePlayers(self.ledger, context)
        self.address_book: AddressBook = (
            before.address_book if before else _new_address_book(context)
        )
        kept = before.ledger if before else None
        self.sync = LedgerSync(self.ledger, context, cache(lambda: kept or self._stored_previous()))
        self._members = {p.key: p.name for p in charter.players if p.runner is None}
        self._carriers = {*self._members, *onlookers}
        for link in context.links:
            self.joined(link)

    def _stored_previous(self) -> Ledger | None:
        """This node's copy of the game that this one continues, read without changing it."""
        assert self.charter.continues is not None
        name = folder_name(self.charter.continues.id, self.context.key)
        folder = SeatFolder(self.context.environment.disk, name)
        with suppress(NodeError):
            if record := folder.record():
                ledger = Ledger(record.charter, None)
                folder.read_entries(ledger.takes)
                return ledger
        return None

    @property
    def members(self) -> Mapping[bytes, str]:
        return self._members

    def joined(self, link: Link) -> None:
        link.role = "seat" if link.key in self._carriers else "watch"
        self.sync.greet(link)

    def receive(self, link: Link, message: Message) -> None:
        match message:
            case Have(position):
                self.sync.receive_have(link, position)
            case Entries() if link.role == "seat":
                self.sync.receive_entries(link, message)
            # A peer greets with its charter before it gives its position. That greeting is
            # ignored, since the peer may still have the end of this game to send.
            case Founded(charter) if link.role == "seat" and link.position:
                if charter.continues and charter != self.charter and is_playable(charter):
                    self.hear_of(charter, link)

    @abstractmethod
    def hear_of(self, sequel: Charter, link: Link) -> None:
        """A neighbour says that it is in that other game."""

    def incompatible(self, address: Address) -> None:
        self.address_book.note_other_version(address)

    def neighbours(self, key: bytes) -> Collection[bytes]:
        return self.others.neighbours(key)

    def flush(self) -> float:
        return self.sync.flush(self.context.environment.now(), self.neighbours)

    @property
    def gathering(self) -> bool:
        return self.referee.step_kind not in ("move", None) and self.sync.mid_step

    def log(self) -> bytes:
        return self.ledger.log

    def snapshot(self) -> Table:
        referee, ended = self.referee, self.ledger.ended
        shown = self.ledger.rounds.shown()
        absent = absences(self.ledger, self.others, self.address_book, self.context.environment)
        company = Company(
            absent=absent,
            holding_up=() if ended else holding_up(absent, self.others, shown.state),
            way_back=way_back(self.others, self.address_book, self.context.environment),
            needed_for=None if ended else self._needed_for(),
            settled=ended and self.sync.settled(),
        )
        progress = progress_in(self.ledger)
        return Table(self.charter, referee.game, referee.id, progress, shown, company=company)

    def _needed_for(self) -> Literal["playing", "characters", "relay"] | None:
        return "relay" if self.is_known and self.others.is_bridge() else None
