"""This node's place at one table: the game that it is in, and what it has signed.

Each method stores what it changes before it returns, in an order that a crash cannot upset: a
pledge before its consents are sent, and a log before the record that lets a seat sign in it.
"""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from tablee_protocol import Charter2, Game, Player, Seating, SigningKey
from tablee_protocol.wire import Agreement, Pledge, Proposal, consents, decode, predecessor

from ... import games
from ..._storage.records import SeatRecord2, Secrets, TableRecord
from ..._storage.seat_folder import SeatFolder, folder_name
from ..._storage.table_file import TableFile
from ...errors import NodeError
from ...names import clean
from ..context import NodeContext
from ..game.ledger import Ledger
from ..limits import MAX_KNOWN

_FORGOTTEN = 256  # More proposals than a node signs in an evening.


class Place:
    """A node's `TableRecord`, with the ledger of the game that it plays or watches.

    ``file`` is None for solo play and for a spectator, who have no table to come back to. A
    ``lead`` is the ledgers that lead to a proposal, the last of them standing at its head.

    Attributes:
        ledger: None before the table's first game.
        held: the last proposal that this node signed, until it enters it.
    """

    def __init__(self, context: NodeContext, record: TableRecord, file: TableFile | None) -> None:
        self._context, self._file, self.record = context, file, record
        self.ledger: Ledger | None = None
        self.held: Proposal | None = None
        self._open_game()

    def go_back_to(self, record: TableRecord) -> None:
        """Take a stored seat, in place of a first record that has signed nothing."""
        self.update(secrets=record.secrets, game=record.game, seated=True, known=record.known)
        self._open_game()

    def _open_game(self) -> None:
        if self.record.game:
            folder = self._claim(self.record.game)
            if (seat := folder.record()) is None:
                raise NodeError("missing-save", f"games/{folder.name}")
            games.find(seat.charter.game, seat.charter.revision)  # It raises before any change.
            folder.update(forgotten=False)
            self.ledger = Ledger(seat.charter, folder)
            if not self.secrets.room and self.ledger.referee.step == 0:
                self._sign_again(self.ledger)
        self.held = self._agreement().held

    def _sign_again(self, solo: Ledger) -> None:
        """Nobody else holds a solo game's certificate, so a lost one is made again."""
        charter, keys = solo.referee.charter, self._keys(solo.referee.players)
        for pledge in (Pledge(self.secrets.seed, signed) for signed in range(_FORGOTTEN)):
            if isinstance(charter, Charter2) and pledge.nonce == charter.players[0].nonce:
                for entry in Agreement(pledge, [solo.referee.game]).agree(charter, keys).entries:
                    solo.add(entry)

    @property
    def secrets(self) -> Secrets:
        return self.record.secrets

    @property
    def is_seated(self) -> bool:
        """Whether this node signs for a seat of its ledger."""
        players = self.ledger.referee.players if self.ledger else ()
        return self.record.seated and any(player.key == self._context.key for player in players)

    def update(self, **changes: object) -> None:
        if (record := replace(self.record, **changes)) != self.record:
            if self._file:
                self._file.write(record)
            self.record = record

    def close(self) -> None:
        """The node leaves this table. If it has signed nothing there, it leaves no trace."""
        if self._file and not (self.record.game or self.record.pledge.signed):
            self._file.remove()
        else:
            self.update(in_lobby=self.record.in_lobby and self.held is not None)
        if self._file:
            self._file.release()

    def seat_character(self, name: str, spec: str) -> bytes:
        """Note what is to play a character that this node may run, and give its key."""
        characters = self.secrets.characters | {name: spec}
        self.update(secrets=replace(self.secrets, characters=characters))
        return self.secrets.character_key(name).public

    def sign(self, proposal: Proposal, lead: Sequence[Ledger]) -> None:
        """Raises ProposalError if this node may not."""
        if self.ledger:
            self.ledger.save()
            self.ledger.sync()
        referees = [ledger.referee for ledger in lead]
        pledge = self._agreement(proposal).agree(proposal, self._keys(proposal.players), referees)
        self.update(pledge=pledge, known=self.known())  # An onlooker stores them nowhere else.
        self.held = proposal

    def enter(self, signed: Iterable[bytes], lead: Sequence[Ledger]) -> bool:
        """Enter the held proposal, if its certificate is among these consents."""
        proposal, entries = self.held, [*self.record.pledge.entries, *signed]
        if isinstance(proposal, Seating):
            ledger = lead[-1]
            record = self._agreement().enter(entries, [each.referee for each in lead])
            if record is None:
                return False
            ledger.note_seating(decode(record, bytes))
        elif proposal and len(certificate := consents(proposal, entries)) == len(proposal.players):
            ledger = Ledger(proposal)
            for entry in certificate.values():
                ledger.add(entry)
        else:
            return False
        self._sit_in(ledger)
        return True

    def wait_in(self, ledger: Ledger) -> None:
        """Move, still held, to a later log in which an earlier signature seats this node.

        It signs no entry there until it is released, but its person sees that table's offers.
        """
        own = self.ledger
        assert self.held
        if not (own and self.is_seated):
            self.watch(ledger)
        elif keeps_scores(ledger, own) and (ledger.id != own.id or ledger.holds(own.referee.head)):
            self._sit_in(ledger)

    def _sit_in(self, ledger: Ledger, pledge: Pledge | None = None) -> None:
        charter, before = ledger.referee.charter, self.ledger
        assert isinstance(charter, Charter2)
        name = folder_name(ledger.id, self._context.key)
        folder = before.folder if before and before.id == ledger.id else None
        folder = folder or self._claim(name)
        if folder.record() is None:
            folder.create(SeatRecord2(charter, self.secrets, self._context.environment.date()))
        if ledger.folder:
            ledger.save()
        else:
            stored = folder.log()
            if not (before and before.folder is folder) and not ledger.extends(stored):
                folder.keep_apart(stored)
            ledger.store_in(folder)
        folder.update(left_out="")
        if before and before.folder and before.id != ledger.id and before.referee.winners is None:
            before.folder.sync_log()
            before.folder.update(sequel=name)
        pledge, known = pledge or self.record.pledge, self.known()
        self.update(pledge=pledge, game=name, seated=True, in_lobby=False, setup=None, known=known)
        self._move_to(ledger)

    def has_played(self, ledger: Ledger) -> bool:
        """Whether this home stores a seat in that game."""
        disk = self._context.environment.disk
        return bool(SeatFolder(disk, folder_name(ledger.id, self._context.key)).log())

    def has_signed_charter(self, ledger: Ledger) -> bool:
        """Whether this node signed that game's charter at this table."""
        pledge, me = self.record.pledge, self._context.key
        spent = {Pledge(pledge.seed, number).nonce for number in range(pledge.signed)}
        return any(p.key == me and p.nonce in spent for p in ledger.referee.charter.players)

    def has_forgotten(self, ledger: Ledger) -> bool:
        """Whether this node signed for its seat there after its record was written.

        That is so when its home has been restored from an old copy.
        """
        pledge, me = self.record.pledge, self._context.key
        unspent = (Pledge(pledge.seed, pledge.signed + n).nonce for n in range(_FORGOTTEN))
        return any(p.key == me and p.nonce in unspent for p in ledger.referee.players)

    def recover(self, ledger: Ledger) -> None:
        """Take the seat that this node `has_forgotten`, with nonces that nobody has seen."""
        pledge = self.record.pledge
        self._sit_in(ledger, Pledge(pledge.seed, pledge.signed + _FORGOTTEN))

    def take_ending(self, ended: Ledger) -> None:
        """Go on to the end that the others reached, if this node was stopped just before it."""
        own = self.ledger
        assert own
        for entry in own.evidence:
            ended.add(entry)
        agreement = Agreement(self.record.pledge, [], own.referee) if self.is_seated else None
        if agreement.take_ending(ended.referee) if agreement else ended.holds(own.referee.head):
            if own.folder:
                ended.store_in(own.folder)
            self._move_to(ended)

    def watch(self, ledger: Ledger, informer: str = "") -> None:
        """Follow that ledger with no seat. ``informer`` signed to go on there without this node."""
        before = self.ledger
        if self.record.seated:
            # A new pledge, so that no certificate from before can ever seat this node again.
            pledge = Pledge(self._context.environment.entropy(32))
            self.update(seated=False, pledge=pledge)
        self.update(known=self.known())
        if before and (folder := before.folder):
            before.save()
            if before.referee.winners is None:
                folder.sync_log()
                folder.update(left_out=informer or "?")
            if before.id == ledger.id:
                if not keeps_scores(ledger, before):
                    folder.keep_apart(before.log)
                ledger.store_in(folder)
        self._move_to(ledger)

    def _move_to(self, ledger: Ledger) -> None:
        if self.ledger and self.ledger.folder and self.ledger.id != ledger.id:
            self.ledger.folder.release()
        ledger.save()  # What was fetched is no news to pass on.
        self.ledger = ledger
        self.held = self._agreement().held

    def known(self) -> tuple[bytes, ...]:
        """The people who have had a seat at this table, those of the present game first."""
        people = self.ledger.people if self.ledger else ()
        return tuple(dict.fromkeys([*people, *self.record.known]))[:MAX_KNOWN]

    def _claim(self, name: str) -> SeatFolder:
        folder = SeatFolder(self._context.environment.disk, name)
        if not folder.claim():
            seat = folder.record()
            raise NodeError("already-running", clean(seat.charter.table) if seat else "")
        return folder

    def _agreement(self, proposal: Proposal | None = None) -> Agreement:
        """The library's rules, on what is stored: each use is as if after a crash.

        Making one also holds this node's referee, or frees it, as the pledge says.
        """
        known: list[Game] = []
        if isinstance(proposal, Charter2):
            known = [games.find(proposal.game, proposal.revision).game]
        referee = self.ledger.referee if self.ledger and self.record.seated else None
        return Agreement(self.record.pledge, known, referee)

    def _keys(self, players: Sequence[Player]) -> list[SigningKey]:
        me = self._context.key
        run_here = (p for p in players if p.runner is not None and players[p.runner].key == me)
        return [self._context.identity, *(self.secrets.character_key(p.name) for p in run_here)]


def keeps_scores(other: Ledger, own: Ledger) -> bool:
    """Whether the other ledger stands on every round that was scored in one's own."""
    scored = predecessor(own.referee).scored
    if other.id == own.id:
        return own.referee.rounds == 0 or (scored is not None and other.holds(scored))
    charter = other.referee.charter
    follows = charter.follows if isinstance(charter, Charter2) else None
    return follows is not None and (follows.id, follows.scored) == (own.id, scored)
