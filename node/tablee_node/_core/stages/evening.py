"""The stage of a node at a table, through all its lobbies and games, with a seat or without."""

from collections.abc import Collection
from typing import Literal, Protocol

from msgspec import Struct
from msgspec.structs import replace

from ... import characters, commands, snapshots
from ..._storage.records import TableRecord
from ..._storage.seat_folder import SeatFolder, folder_name
from ...errors import NodeError
from ...intents import Address, Wish
from ...names import clean, distinct
from ...snapshots import Searching, Table
from ..context import NodeContext
from ..environment import Advert
from ..game.ledger import Ledger
from ..game.live_game import LiveGame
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
from ..links.own_people import OwnPerson
from ..table import unattended
from ..table.branches import Branches
from ..table.changes import Changes
from ..table.fetching import Fetcher
from ..table.lobby import OpenLobby
from ..table.place import Place
from ..table.readiness import Readiness
from ..table.serving import LogServer
from ..table.signing import Signing
from ..table.tally import TallyKeeper
from ..timings import BEAT, SEAT_SILENCE
from .arriving import record_of_seat
from .door import Door
from .showing import onlookers_at, seat_choices, with_the_pause
from .stage import NodeStage


class Search(Protocol):
    """The stage that found this table, to which a guest goes back if its first host is lost."""

    def search_again(self, record: TableRecord) -> NodeStage: ...


class Arrival(Struct, frozen=True):
    """How a node came to its table. ``address`` is where it was reached, or is said to be."""

    wish: Wish
    readiness: Readiness
    address: Address | None = None
    search: Search | None = None
    can_sit: bool = True


class Evening(NodeStage):
    """A node at a table. At each poll it follows the table, asks its people, signs, then plays.

    ``game`` is the one being played, or the last. ``lobby`` is open while none is being played.
    """

    def __init__(self, context: NodeContext, place: Place, arrival: Arrival) -> None:
        self._context, self.place, self._arrival = context, place, arrival
        self._people, self._readiness = context.people, arrival.readiness
        for person in self._people.values():
            person.wish = arrival.wish
        self._door = Door(context, place, arrival.address)
        self._fetcher, self._logs = Fetcher(context), LogServer(context, place)
        self._signing = Signing(context, place, self._fetcher)
        self._branches = Branches(context, place, self._fetcher, self._signing.certificates)
        self._tally = TallyKeeper(context)
        self.game: LiveGame | None = None
        self.lobby: OpenLobby | None = None
        self._changes: Changes | None = None
        self._since = self._linked_at = context.environment.now()
        self._is_back = True  # It has seen no game being played since it started.
        self._is_left_out = False
        # The games that this node has seen played, and those of them that it has seen won. To
        # resume a finished game is to look at it; to join its table is to come for the next.
        self._seen: set[bytes] = set()
        self._won: set[bytes] = set()
        if place.ledger and not (arrival.search or place.record.in_lobby):
            self._seen.add(place.ledger.id)
        record, ledger = place.record, place.ledger
        if record.in_lobby and record.setup:
            self._readiness.restore(Setup(ledger.referee.id if ledger else b"", record.setup))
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
        """What that person is called here. An onlooker never has a seated player's name."""
        setup, game = self.lobby and self.lobby.setup, self.game
        players = setup.players if setup else game.referee.players if game else ()
        names, said = {p.key: p.name for p in players}, self._context.said_name(key)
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
                self._signing.certificates.receive(consents)
            case Fetch():
                self._logs.serve(link, message, has_had_a_seat=self.knows(link.key))
            case LogPart():
                self._fetcher.receive(link, message)
            case _ if self.game:
                self.game.receive(link, message)

    def _table_name(self) -> str:
        setup = self.lobby and self.lobby.setup
        return clean(setup.charter.table) if setup else str(self._arrival.address or "")

    def command(self, command: commands.Command) -> None:
        match command:
            case commands.SetWish(wish, person) if self._arrival.can_sit:
                self._set_wish(wish, self._people.meant_by(person))
            case commands.StepAway(spec, person):
                if spec:
                    characters.check(spec)
                for each in self._people.meant_by(person):
                    each.stand_in = spec
            case commands.OfferSeats() if self._changes:
                self._changes.agree(self._changes.draft_for(command))
            case commands.AnswerOffer(offer, agree) if self._changes:
                self._changes.answer(offer, agree)
            case _ if self.lobby:
                self.lobby.command(command)
                self.lobby.poll()
            case _ if self.game:
                self.game.command(command)
        self._follow_place()

    def _set_wish(self, wish: Wish, people: list[OwnPerson]) -> None:
        # Taking back "I must go", or seating one more person here, must not give up this game.
        is_everyone = len(people) == len(self._people)
        if wish == "seat" and is_everyone and all(person.wish != "go" for person in people):
            self._branches.join_the_others()
        if wish == "go" and self._changes:
            self._changes.withdraw()
        for person in people:
            person.wish = wish

    def _follow_place(self) -> None:
        """Make the game and the lobby those of the place, if it has moved."""
        place, game, ledger = self.place, self.game, self.place.ledger
        if ledger:
            self._tally.follow(ledger)
        now_at = ledger and (ledger, ledger.referee.id, place.is_seated)
        if ledger and now_at != (game and (game.ledger, game.seating, game.seats is not None)):
            self._open_game(ledger)
        if ledger and ledger.referee.winners is None:
            self._seen.add(ledger.id)
        elif self.lobby is None:
            self._open_lobby(ledger)

    def _open_game(self, ledger: Ledger) -> None:
        context, place, before = self._context, self.place, self.game
        keys = place.keys_among(ledger.referee.players) if place.is_seated else {}
        self.game = LiveGame(ledger, context, place.secrets, keys)
        earlier, self._changes = self._changes, Changes(context, place, self.game, self._signing)
        if earlier:
            self._changes.take_over(earlier)
        if not (before and before.seating == ledger.referee.id):
            self.lobby = None
        if place.is_seated or (before and before.referee.winners is not None):
            self._is_left_out = False
        elif before and before.seats:
            was_playing = any(before.referee.standings[seat] for seat in before.own_seats)
            self._is_left_out = was_playing and self._people.wish != "go"
        for key in self._people.wishing("go").keys() - place.seats:
            self._people[key].wish = "watch"

    def _open_lobby(self, won: Ledger | None) -> None:
        options, was_seen = self._context.options, won is not None and won.id in self._seen
        if won and was_seen:
            self._won.add(won.id)
            self._readiness = Readiness(on_sight=False)
        for person in self._people.values():
            person.stand_in = None
            if options.unattended and len(self._won) >= options.games:
                person.wish = "go"
            elif was_seen and person.wish == "go":
                person.wish = "seat"  # They may yet stay.
        self.lobby = OpenLobby(
            self._context,
            self.place,
            self._readiness,
            comes_from_a_game=was_seen,
            was_away=self._is_back,
        )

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
            game.paused = self._must_pause(game)
            if self._is_back and game.referee.winners is None:
                self._is_back = not game.others.may_sign()
            deadlines.append(game.poll(self.neighbours))
            if game.referee.winners is not None and self.lobby is None:
                self._follow_place()
                self._draft_to_sign(now)
                deadlines.append(now)
        self._search_again_if_lost(now)
        return min(*deadlines, self._fetcher.poll(), self._door.poll(self.game))

    def _must_pause(self, game: LiveGame) -> bool:
        """Whether its seats sign no entry: in an agreement, or at a deal if one must go."""
        is_held = self.place.held is not None and self.place.is_seated
        is_going = not game.ledger.needed().isdisjoint(self._people.wishing("go"))
        is_signing = is_held or self._signing.since is not None
        return is_signing or (is_going and game.ledger.rounds.sheet is not None)

    def _take_stored_seat(self) -> None:
        """Take a seat that this home stores in the game that was joined, with no table's file."""
        context, place, ledger = self._context, self.place, self.place.ledger
        is_new = not (self.game or place.record.game or place.record.pledge.signed)
        if ledger and is_new and self._arrival.can_sit:
            folder = SeatFolder(context.environment.disk, folder_name(ledger.id, context.key))
            is_open = not (folder.carried_to() or folder.status().left_out)
            record = record_of_seat(context.environment, folder) if is_open else None
            if record and record.secrets.room == self.room:
                place.go_back_to(record)

    def _draft_to_sign(self, now: float) -> Draft | None:
        if self.lobby:
            setup = self.lobby.poll()
            if self.lobby.unplayable and not (self.game and self.game.ledger.id in self._seen):
                raise self.lobby.unplayable
            return setup
        assert self.game
        assert self._changes
        if self._context.is_unattended and self._people.wish != "watch":
            unattended.decide(self._changes, self.game, self._context.options, self._people, now)
        return self._changes.poll()

    def _search_again_if_lost(self, now: float) -> None:
        """Go back to the search when a first lobby has no link left.

        A guest that has signed its charter first waits a while for another of its players.
        """
        if self.game or any(self._context.links):
            self._linked_at = now
        elif (search := self._arrival.search) and (
            not self.place.held or now > self._linked_at + 10 * BEAT
        ):
            self.place.close()
            self.successor = search.search_again(self.place.record)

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
        status = PeerStatus(
            position=game.ledger.position() if game else None,
            in_touch=game.others.in_touch() if game else (),
            draft=draft,
            agrees=lobby.agrees if lobby else draft is not None,
            refuses=changes.refuses if changes else b"",
            frozen=signing.is_ready,
            nonce=self.place.record.pledge.nonce if self._arrival.can_sit else b"",
            signed=signing.signature(),
            rejects=signing.rejects,
            gives_way=lobby.hosting.gives_way if lobby else self._is_back,
        )
        return self._context.gossip.with_people(status, self.place.seats)

    @property
    def looking(self) -> bool:
        game, unlinked = self.game, self._door.unlinked()
        if game is None or not any(self._context.links):
            return bool(unlinked)
        wanted = game.lacking_end if game.ledger.ended else game.others.needed() - {*game.own_seats}
        return any(seat not in game.others.statuses() for seat in wanted)

    @property
    def gathering(self) -> bool:
        return self.game is not None and self.game.gathering

    def log(self) -> bytes:
        return self.game.ledger.log if self.game else b""

    def snapshot(self) -> snapshots.Stage:
        game, lobby = self.game, self.lobby.snapshot() if self.lobby else None
        lobby = lobby and replace(lobby, tally=self._tally.tally)
        if game and game.ledger.id in self._seen:
            return self._table(game, lobby)
        is_linked, can_sit = any(self._context.links), self._arrival.can_sit
        if lobby and can_sit and (is_linked or lobby.hosting):
            return lobby
        status: snapshots.SearchStatus = "waiting" if lobby and is_linked else "dialling"
        return Searching(status if is_linked else "host-lost", self._arrival.address, self._since)

    def _table(self, game: LiveGame, lobby: snapshots.Lobby | None) -> Table:
        assert self._changes
        table = game.snapshot(self._door.book)
        onlookers = onlookers_at(game, self._changes.attendance, self._context, self.name_of)
        apart = tuple(sorted(map(self.name_of, self._branches.gone_on)))
        return replace(
            table,
            progress=with_the_pause(table.progress, game, self._signing),
            company=replace(table.company, onlookers=onlookers, apart=apart),
            seats=seat_choices(game, self._changes, self._people),
            wish=self._people.wish,
            lobby=lobby,
            tally=self._tally.tally,
            unplayable=self.lobby.unplayable if self.lobby else None,
            left_out=self._is_left_out,
        )
