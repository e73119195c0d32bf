"""The stage of a node at a table, through all its lobbies and games, with a seat or without."""

from collections.abc import Collection
from typing import Literal, Protocol

from msgspec import Struct
from msgspec.structs import replace

from ... import characters, commands, snapshots
from ..._storage.seat_folder import SeatFolder, folder_name
from ...errors import NodeError
from ...intents import Address, Wish
from ...names import clean, distinct
from ...snapshots import Onlooker, Searching, Table
from ..context import NodeContext
from ..environment import Advert
from ..game.live_game import LiveGame
from ..limits import RateLimits
from ..links.messages import (
    Certificate,
    Denial,
    Denied,
    Draft,
    Fetch,
    Knock,
    LogPart,
    Message,
    PeerStatus,
    Setup,
)
from ..links.open_links import Link
from ..table import unattended
from ..table.branches import Branches
from ..table.changes import Changes
from ..table.consent import Consent
from ..table.fetching import Fetcher, log_part
from ..table.lobby import OpenLobby
from ..table.place import Place
from ..table.reseating import former_seat, round_leavers
from ..table.signing import Signing
from ..timings import BEAT, SEAT_SILENCE
from .arriving import record_of_seat
from .door import Door
from .stage import NodeStage


class Search(Protocol):
    """The stage that found this table, to which a guest goes back if its first host is lost."""

    def search_again(self) -> NodeStage: ...


class Arrival(Struct, frozen=True):
    """How a node came to its table. ``address`` is where it was reached, or is said to be."""

    wish: Wish
    consent: Consent
    address: Address | None = None
    search: Search | None = None
    can_sit: bool = True


class Evening(NodeStage):
    """A node at a table. At each poll it follows the table, asks its person, signs, then plays.

    ``game`` is the one being played, or the last. ``lobby`` is open while none is being played.
    """

    def __init__(self, context: NodeContext, place: Place, arrival: Arrival) -> None:
        self._context, self.place, self._arrival = context, place, arrival
        self._wish, self._consent = arrival.wish, arrival.consent
        self._door = Door(context, place, arrival.address)
        self._fetcher = Fetcher(context)
        self._requests = RateLimits(burst=40, rate=10)
        self._signing = Signing(context, place, self._fetcher)
        self._branches = Branches(context, place, self._fetcher, self._signing)
        self.game: LiveGame | None = None
        self.lobby: OpenLobby | None = None
        self._changes: Changes | None = None
        self._stand_in: str | None = None
        self._since = self._linked_at = context.environment.now()
        # The games that this node has seen played, and those of them that it has seen won. To
        # resume a finished game is to look at it; to join its table is to come for the next.
        self._seen: set[bytes] = set()
        self._won: set[bytes] = set()
        if place.ledger and not (arrival.search or place.record.in_lobby):
            self._seen.add(place.ledger.id)
        record, ledger = place.record, place.ledger
        if record.in_lobby and record.setup:
            self._consent.restore(Setup(ledger.referee.id if ledger else b"", record.setup))
        self._follow_place()

    @property
    def room(self) -> bytes:
        return self.place.secrets.room

    def password(self, room: bytes) -> bytes | None:
        return self.place.secrets.password

    def knows(self, key: bytes) -> bool:
        return self._door.knows(key)

    def knock(self, key: bytes, port: int) -> Knock:
        return self._door.knock(key, port)

    def objection(self, key: bytes, knock: Knock) -> Denial | None:
        return self._door.objection(key, knock, self.lobby) if self._arrival.can_sit else "not-here"

    def denied(self, reason: Denial | Literal["password-unproved"]) -> None:
        self._door.denied(reason, self.game)

    def incompatible(self, address: Address) -> None:
        self._door.incompatible(address)

    def advert(self) -> Advert | None:
        return self._door.advert(self.game, self.lobby)

    def joined(self, link: Link, room: bytes) -> None:
        if self.game:
            self.game.sync.greet(link)

    def name_of(self, key: bytes) -> str:
        """An onlooker cannot go by the name of someone who has a seat."""
        setup, game = self.lobby and self.lobby.setup, self.game
        players = setup.players if setup else game.referee.players if game else ()
        names, heard = {p.key: p.name for p in players}, self._context.gossip.heard.get(key)
        said = heard.presence.status.name if heard else self.place.record.name
        return names.get(key) or distinct(clean(said) or "?", names.values())

    def neighbours(self, key: bytes) -> Collection[bytes]:
        heard, now = self._context.gossip.heard.get(key), self._context.environment.now()
        return heard.presence.status.in_touch if heard and now < heard.at + SEAT_SILENCE else ()

    def receive(self, link: Link, message: Message) -> None:
        match message:
            case Denied("turned-away" | "table-closed" as reason) if (
                not self.game and link.key == self.place.record.host
            ):
                self.place.close()
                raise NodeError(reason, self._table_name())
            case Certificate(consents):
                self._signing.receive(consents)
            case Fetch():
                self._serve(link, message)
            case LogPart():
                self._fetcher.receive(link, message)
            case _ if self.game:
                self.game.receive(link, message)

    def _table_name(self) -> str:
        setup = self.lobby and self.lobby.setup
        return clean(setup.charter.table) if setup else str(self._arrival.address or "")

    def _serve(self, link: Link, request: Fetch) -> None:
        """Give the log of the present game, or of an earlier one at this table."""
        context, ledger = self._context, self.place.ledger
        if not self._requests[link.key].spend(context.environment.now()):
            return
        if ledger and ledger.id == request.game:
            ledger.sync()
            part = log_part(ledger.log, request)
        else:
            folder = SeatFolder(context.environment.disk, folder_name(request.game, context.key))
            part = log_part(folder.log_at(self.room), request)
        size, now = sum(map(len, part.records)), context.environment.now()
        if self.knows(link.key) or context.for_spectators.spend(now, size):
            context.links.send(link, part)

    def command(self, command: commands.Command) -> None:
        match command:
            case commands.SetWish(wish) if self._arrival.can_sit:
                if wish == "seat" and self._wish != "go":
                    self._branches.join_the_others()
                if wish == "go" and self._changes:
                    self._changes.agreed = None
                self._wish = wish
            case commands.StepAway(spec):
                if spec:
                    characters.check(spec)
                self._stand_in = spec
            case commands.OfferSeats() if self._changes:
                self._changes.agree(self._changes.draft_for(command))
            case commands.AnswerOffer(offer, agree) if self._changes:
                self._changes.answer(offer, agree)
            case _ if self.lobby:
                self.lobby.command(command)
                self.lobby.poll(self._wish)
            case _ if self.game:
                self.game.command(command)
        self._follow_place()

    def _follow_place(self) -> None:
        """Make the game and the lobby those of the place, if it has moved."""
        context, place, game = self._context, self.place, self.game
        ledger = place.ledger
        now_at = ledger and (ledger, ledger.referee.id, place.is_seated)
        if ledger and now_at != (game and (game.ledger, game.seating, game.seats is not None)):
            self.game = LiveGame(ledger, context, place.secrets if place.is_seated else None)
            self._changes = Changes(context, place, self.game, self._signing)
            is_same_lobby = game and game.seating == ledger.referee.id
            self.lobby = self.lobby if is_same_lobby else None
            if self._wish == "go" and not place.is_seated:
                self._wish = "watch"
        if ledger and ledger.referee.winners is None:
            self._seen.add(ledger.id)
        elif self.lobby is None:
            if ledger and ledger.id in self._seen:
                self._won.add(ledger.id)
                self._consent, self._stand_in = Consent(on_sight=False), None
                self._wish = "seat" if self._wish == "go" else self._wish  # They may yet stay.
            if context.options.auto and len(self._won) >= context.options.games:
                self._wish = "go"
            self.lobby = OpenLobby(context, place, self._consent)

    def poll(self) -> float:
        now = self._context.environment.now()
        self._branches.poll()
        self._take_stored_seat()
        self._follow_place()
        seats = self.game and self.game.seats
        draft = self._draft_to_sign(now)
        deadlines = [self._signing.poll(draft, has_read=not (seats and seats.asks_next))]
        self._follow_place()
        if game := self.game:
            game.others.gone_on = self._branches.gone_on
            is_going = self._wish == "go" and game.ledger.rounds.sheet is not None
            is_held = self.place.held is not None and self.place.is_seated
            game.paused = (
                is_held or self._signing.since is not None or (is_going and self._is_in_play(game))
            )
            if game.seats:
                game.seats.let_play(self._context.options.auto or self._stand_in)
            deadlines.append(game.poll(self.neighbours))
            if game.referee.winners is not None and self.lobby is None:
                self._follow_place()
                self._draft_to_sign(now)
                deadlines.append(now)
        self._search_again_if_lost(now)
        return min(*deadlines, self._fetcher.poll(), self._door.poll(self.game))

    def _take_stored_seat(self) -> None:
        """`join` may find a game whose seat is stored here with no record of its table."""
        context, place, ledger = self._context, self.place, self.place.ledger
        is_new = not (self.game or place.record.game or place.record.pledge.signed)
        if ledger and is_new and self._arrival.can_sit:
            folder = SeatFolder(context.environment.disk, folder_name(ledger.id, context.key))
            is_open = not (folder.sequel() or folder.status().left_out)
            record = record_of_seat(context.environment, folder) if is_open else None
            if record and record.secrets.room == self.room:
                place.go_back_to(record)

    def _is_in_play(self, game: LiveGame) -> bool:
        return self._context.key in game.ledger.needed()

    def _draft_to_sign(self, now: float) -> Draft | None:
        context = self._context
        if self.lobby:
            setup = self.lobby.poll(self._wish)
            if self.lobby.unplayable and not (self.game and self.game.ledger.id in self._seen):
                raise self.lobby.unplayable
            return setup
        assert self.game
        assert self._changes
        if (context.options.auto or self._stand_in) and self._wish == "seat":
            unattended.decide(self._changes, self.game, context.options, context.key, now)
        return self._changes.poll()

    def _search_again_if_lost(self, now: float) -> None:
        """A guest that has signed the first charter waits a while for another of its players."""
        if self.game or any(self._context.links):
            self._linked_at = now
        elif (search := self._arrival.search) and (
            not self.place.held or now > self._linked_at + 10 * BEAT
        ):
            self.place.close()
            self.successor = search.search_again()

    def leave(self) -> None:
        if self.lobby and self.lobby.is_first and self.lobby.editor:
            for link in self._context.links:
                self._context.links.drop(link, "table-closed")
        self.place.close()

    def status(self) -> PeerStatus:
        game, lobby, changes, signing = self.game, self.lobby, self._changes, self._signing
        draft: Draft | None = changes.agreed if changes else None
        if lobby:
            draft = lobby.setup if lobby.editor or lobby.agrees else None
        return PeerStatus(
            name=self.place.record.name,
            wish=self._wish,
            seated=self.place.is_seated,
            stepped_away=self._stand_in is not None,
            position=game.ledger.position() if game else None,
            in_touch=game.others.in_touch() if game else (),
            draft=draft,
            agrees=lobby.agrees if lobby else draft is not None,
            refuses=changes.refuses if changes else b"",
            frozen=signing.is_ready,
            nonce=self.place.record.pledge.nonce if self._arrival.can_sit else b"",
            held=signing.signature(),
            rejects=signing.rejects,
        )

    @property
    def looking(self) -> bool:
        game, unlinked = self.game, self._door.unlinked()
        if game is None or not any(self._context.links):
            return bool(unlinked)
        wanted = game.lacking_end if game.ledger.ended else game.others.needed() - {game.me}
        return any(seat not in game.others.statuses() for seat in wanted)

    @property
    def gathering(self) -> bool:
        return self.game is not None and self.game.gathering

    def log(self) -> bytes:
        return self.game.ledger.log if self.game else b""

    def snapshot(self) -> snapshots.Stage:
        game, lobby = self.game, self.lobby.snapshot() if self.lobby else None
        if game and game.ledger.id in self._seen:
            return self._table(game, lobby)
        is_linked, can_sit = any(self._context.links), self._arrival.can_sit
        if lobby and can_sit and (is_linked or lobby.hosting):
            return lobby
        status: snapshots.SearchStatus = "waiting" if lobby and is_linked else "dialling"
        return Searching(status if is_linked else "host-lost", self._arrival.address, self._since)

    def _table(self, game: LiveGame, lobby: snapshots.Lobby | None) -> Table:
        assert self._changes
        table, waiting = game.snapshot(self._door.book), self._changes.waiting()
        keys, progress = [player.key for player in table.players], table.progress
        left = {player.key for player in round_leavers(game.referee)}
        onlookers = tuple(
            Onlooker(
                self.name_of(key), key, key in waiting, former_seat(key, game.referee), key in left
            )
            for key, status in self._context.gossip.present().items()
            if key not in keys and status.wish != "go"
        )
        if game.paused and not progress.is_over:
            awaited = self._signing.unready() if self._signing.since is not None else set()
            progress = replace(
                progress,
                activity="reading-scores" if game.ledger.rounds.sheet else "shuffling",
                awaiting=tuple(seat for seat, key in enumerate(keys) if key in awaited),
            )
        return replace(
            table,
            progress=progress,
            own=table.own and replace(table.own, stand_in=self._stand_in),
            company=replace(table.company, onlookers=onlookers),
            seats=self._changes.snapshot(),
            wish=self._wish,
            lobby=lobby,
            unplayable=self.lobby.unplayable if self.lobby else None,
        )
