"""This node's place at one table: the game that it is in, and what it has signed.

Each method stores what it changes before it returns, in an order that a crash cannot upset: a
pledge before its consents are sent, and a log before the record that lets a seat sign in it.
"""

from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from itertools import islice

from msgspec.structs import replace

from tablee_protocol import Charter2, Game, Player, Seating, SigningKey
from tablee_protocol.wire import Agreement, Pledge, Proposal, decode, predecessor_at, read_records

from ... import games
from ..._storage.records import Companion, SeatRecord2, Secrets, TableRecord
from ..._storage.seat_folder import SeatFolder, folder_name
from ..._storage.table_file import TableFile
from ...errors import NodeError
from ...names import clean
from ..context import NodeContext
from ..game.ledger import Ledger
from ..limits import MAX_COMPANIONS, MAX_KNOWN
from .lineage import starting_point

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
        context.people.follow(record)
        self._open_game()

    def go_back_to(self, record: TableRecord) -> None:
        """Take a stored seat, in place of a first record that has signed nothing."""
        self.update(secrets=record.secrets, game=record.game, seated=True, known=record.known)
        self.add_companions(record.companions)
        self._open_game()

    def add_companions(self, companions: Iterable[Companion]) -> None:
        """Those who were at this keyboard before stay, since they may hold seats."""
        by_secret = {each.identity: each for each in (*self.record.companions, *companions)}
        self.update(companions=tuple(by_secret.values())[:MAX_COMPANIONS])

    def rename(self, name: str, person: bytes | None) -> None:
        if person in (None, self._context.key):
            self.update(name=name)
        for key, companion in zip(self.record.keys[1:], self.record.companions, strict=True):
            if key == person:
                self.add_companions([replace(companion, name=name)])

    def _open_game(self) -> None:
        if self.record.game:
            folder = self._claim(self.record.game)
            if (seat := folder.record()) is None:
                raise NodeError("missing-save", f"games/{folder.name}")
            games.find(seat.charter.game, seat.charter.revision)  # It raises before any change.
            folder.update(forgotten=False)
            ledger, keys = Ledger(seat.charter), [p.identity for p in self._context.people.values()]
            ledger.resume(folder, keys, self._context.environment.note_reading)
            self.ledger = ledger
            if not self.secrets.room:
                self._recall_pledge(self.ledger)
        self.held = self._agreement().held

    def _recall_pledge(self, solo: Ledger) -> None:
        """A solo game stores no pledge, and nobody else holds a certificate that it has lost."""
        referee, seed = solo.referee, self.secrets.seed
        nonces = set(self._own_nonces(referee.players))
        spent = [n for n in range(_FORGOTTEN) if Pledge(seed, n).nonce in nonces]
        if spent and isinstance(referee.charter, Charter2):
            self.update(pledge=Pledge(seed, spent[-1] + 1))
            if referee.step == 0:
                agreement = Agreement(Pledge(seed, spent[-1]), [referee.game])
                for entry in agreement.agree(referee.charter, self._keys(referee.players)).consents:
                    solo.add(entry)

    @property
    def secrets(self) -> Secrets:
        return self.record.secrets

    @property
    def seats(self) -> dict[bytes, int]:
        """By key, the seats of its ledger for which this node's people sign."""
        players = self.ledger.referee.players if self.ledger and self.record.seated else ()
        return self._context.people.seats_in(players)

    @property
    def is_seated(self) -> bool:
        return bool(self.seats)

    def update(self, **changes: object) -> None:
        if (record := replace(self.record, **changes)) != self.record:
            if self._file:
                self._file.write(record)
            if (record.name, record.companions) != (self.record.name, self.record.companions):
                self._context.people.follow(record)
            self.record = record

    def close(self) -> None:
        """The node leaves this table. If it has signed nothing there, it leaves no trace."""
        if self._file and not (self.record.game or self.record.pledge.signed):
            self._file.remove()
        else:
            self.update(in_lobby=self.record.in_lobby and self.held is not None)
        if self._file:
            self._file.release()

    def seat_character(self, name: str, spec: str, runner: bytes) -> bytes:
        """Note what is to play a character that ``runner`` may run here, and give its key."""
        characters = self.secrets.characters | {name: spec}
        self.update(secrets=replace(self.secrets, characters=characters))
        return self._character_key(name, runner).public

    def _character_key(self, name: str, runner: bytes) -> SigningKey:
        return self.secrets.character_key(name, None if runner == self._context.key else runner)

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
        proposal = self.held
        log = self._agreement(proposal).enter(signed, [each.referee for each in lead])
        if proposal is None or log is None:
            return False
        if isinstance(proposal, Seating):
            ledger = lead[-1]
            ledger.note_seating(decode(log, bytes))
        else:
            ledger = Ledger(proposal)
            for entry in islice(read_records(BytesIO(log)), 1, None):
                ledger.add(entry)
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
        seat = folder.record()
        if seat is None or seat.keys != tuple(self._context.people):
            created = seat.created if seat else self._context.environment.date()
            companions = self.record.companions
            folder.create(SeatRecord2(charter, self.secrets, created, companions=companions))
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
            before.folder.update(carried_to=name)
        pledge, known = pledge or self.record.pledge, self.known()
        self.update(pledge=pledge, game=name, seated=True, in_lobby=False, setup=None, known=known)
        self._move_to(ledger)

    def has_played(self, ledger: Ledger) -> bool:
        """Whether this home stores a seat in that game."""
        disk = self._context.environment.disk
        return bool(SeatFolder(disk, folder_name(ledger.id, self._context.key)).log())

    def has_signed_charter(self, ledger: Ledger) -> bool:
        """Whether this node signed that game's charter at this table."""
        return self._holds_a_nonce(ledger.referee.charter.players, range(self.record.pledge.signed))

    def has_forgotten(self, ledger: Ledger) -> bool:
        """Whether this node signed for its seat there after its record was written.

        That is so when its home has been restored from an old copy.
        """
        signed = self.record.pledge.signed
        return self._holds_a_nonce(ledger.referee.players, range(signed, signed + _FORGOTTEN))

    def _holds_a_nonce(self, players: Sequence[Player], numbers: range) -> bool:
        """Whether one of this node's people sits there under one of the nonces so numbered."""
        nonces, seed = set(self._own_nonces(players)), self.record.pledge.seed
        return bool(nonces) and any(Pledge(seed, number).nonce in nonces for number in numbers)

    def _own_nonces(self, players: Sequence[Player]) -> Iterator[bytes]:
        return (player.nonce for player in players if player.key in self._context.people)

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
            raise already_running(folder)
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
        return list(self.keys_among(players).values())

    def keys_among(self, players: Sequence[Player]) -> dict[int, SigningKey]:
        """By seat, the keys of this node's people, then of the characters that they would run."""
        people = self._context.people
        keys = {seat: people[key].identity for key, seat in people.seats_in(players).items()}
        return keys | {
            seat: self._character_key(player.name, players[player.runner].key)
            for seat, player in enumerate(players)
            if player.runner is not None and player.runner in keys
        }


def already_running(folder: SeatFolder | None) -> NodeError:
    """The refusal of a seat that another terminal has. It names the table, if it can."""
    seat = folder and folder.record()
    return NodeError("already-running", clean(seat.charter.table) if seat else "")


def keeps_scores(other: Ledger, own: Ledger) -> bool:
    """Whether the other ledger stands on every round that was scored in one's own."""
    scored = predecessor_at(own.referee).scored
    if other.id == own.id:
        return own.referee.rounds == 0 or (scored is not None and other.holds(scored))
    follows = starting_point(other.referee.charter)
    return follows is not None and (follows.id, follows.scored) == (own.id, scored)
