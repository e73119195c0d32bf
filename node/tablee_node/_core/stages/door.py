"""The side of an evening that faces the network: who comes in, whom to dial, what to advertise."""

from collections.abc import Iterable
from typing import Literal

from tablee_protocol import Charter

from ...errors import NodeError
from ...intents import Address
from ..context import NodeContext
from ..environment import Advert
from ..game.live_game import LiveGame
from ..links.addresses import AddressBook, usable
from ..links.messages import VERSION, Denial, Knock
from ..table.drafts import people_in
from ..table.lobby import OpenLobby
from ..table.place import Place
from ..timings import BEAT

_SEARCH_AGAIN = 5 * BEAT


class Door:
    """The links that a node at a table wants and allows. ``hint`` is where the table was given."""

    def __init__(self, context: NodeContext, place: Place, hint: Address | None) -> None:
        self._context, self._place, self._hint = context, place, hint
        self.book = AddressBook(
            context.environment, context.key, context.links, context.gossip, lambda: context.adverts
        )
        self.book.known = {key: usable(addresses) for key, addresses in place.record.peers}
        context.links.nodes = dict(place.record.nodes) | context.links.nodes
        self._called_a_copy: float | None = None
        self._next_search = context.environment.now() + _SEARCH_AGAIN

    def knows(self, key: bytes) -> bool:
        """Whether that person, or anyone on the node with that key, has had a seat here."""
        context = self._context
        people = context.people if key == context.key else context.links.people_on(key)
        return any(map(self._has_had_a_seat, people))

    def _has_had_a_seat(self, key: bytes) -> bool:
        place = self._place
        if key in place.record.known or (place.ledger and key in place.ledger.people):
            return True
        return place.held is not None and key in people_in(place.held.players)

    def knock(self, key: bytes, port: int) -> Knock:
        secrets, are_known = self._place.secrets, self.knows(key) and self.knows(self._context.key)
        return Knock(secrets.room, port, 0, secrets.password is not None and not are_known)

    def objection(self, key: bytes, knock: Knock, lobby: OpenLobby | None) -> Denial | None:
        if self._place.ledger or (self.knows(key) and not (lobby and lobby.editor)):
            return None
        if not (lobby and lobby.editor):
            return "not-here"
        if key in lobby.editor.turned_away:
            return "turned-away"
        is_full = knock.seats and not lobby.editor.has_room_for(key, knock.seats)
        return "table-full" if is_full else None

    def denied(self, reason: Denial | Literal["password-unproved"], game: LiveGame | None) -> None:
        """Stop, if this home is a copy of one that is in the game, before it signs a second story.

        One player's word is not enough, so it first gives any other a beat to let this node in.
        """
        now = self._context.environment.now()
        if reason == "same-identity" and game and not (game.others.may_sign() or self._linked()):
            if self._called_a_copy is None:
                self._called_a_copy = now
            elif now >= self._called_a_copy + BEAT:
                raise NodeError("seat-in-use", game.referee.charter.table)

    def incompatible(self, address: Address) -> None:
        if address == self._hint and not self._linked():
            raise NodeError("incompatible", str(address))
        self.book.note_other_version(address)

    def _linked(self) -> set[bytes]:
        return {link.key for link in self._context.links}

    def _nodes_of(self, people: Iterable[bytes]) -> list[bytes]:
        """The keys of those people's nodes, this one aside."""
        context = self._context
        others = (key for key in people if key and key not in context.people)
        return list(dict.fromkeys(map(context.links.node_of, others)))

    def _fellows(self) -> list[bytes]:
        """The other nodes of the present game, and of the proposal that holds this one."""
        place = self._place
        keys = people_in(place.ledger.referee.players) if place.ledger else [place.record.host]
        return self._nodes_of(keys + people_in(place.held.players if place.held else ()))

    def unlinked(self) -> list[bytes]:
        """Whom to dial. One link is enough for an onlooker; every player links to every other."""
        context, fellows, linked = self._context, self._fellows(), self._linked()
        if not self.knows(context.key) and linked.intersection(fellows):
            return []
        if (ledger := self._place.ledger) and ledger.referee.winners is not None:
            # Those who went on apart may be in a lobby of their own.
            fellows += self._nodes_of(self._place.known())
        if not linked:  # The table may now have none of the people that this node knew.
            room = self._place.secrets.room
            fellows += self._nodes_of(a.key for a in context.adverts if a.room == room)
        return [key for key in dict.fromkeys(fellows) if key not in linked]

    def poll(self, game: LiveGame | None) -> float:
        context, fellows = self._context, self._fellows()
        self.book.learn(fellows)
        # The address that the player gave is dialled until someone answers there.
        is_there = any((link.host, link.port) == self._hint for link in context.links)
        is_settled = bool(self._linked()) and (game is None or game.others.may_sign())
        deadline = self.book.dial(self.unlinked(), None if is_there or is_settled else self._hint)
        if self._place.secrets.room:
            leavers = [key for key in self._nodes_of(self._place.known()) if key not in fellows]
            self._search_for(leavers)
            self._store_addresses(fellows + leavers)
        return deadline

    def _search_for(self, leavers: list[bytes]) -> None:
        """Dial leavers now and then: they may have gone on apart, across a split network."""
        if (now := self._context.environment.now()) >= self._next_search:
            self._next_search, linked = now + _SEARCH_AGAIN, self._linked()
            self.book.dial_once(key for key in leavers if key not in linked)

    def _store_addresses(self, nodes: list[bytes]) -> None:
        """Store where those nodes are, which resuming needs where there is no multicast."""
        context, known = self._context, self.book.known
        port = next((address.port for address in context.environment.addresses()), 0)
        self._place.update(
            port=port or self._place.record.port,
            peers=tuple((k, tuple(map(tuple, known[k]))) for k in sorted(nodes) if k in known),
            nodes=tuple(
                sorted(p for p in context.links.nodes.items() if self._has_had_a_seat(p[0]))
            ),
        )

    def advert(self, game: LiveGame | None, lobby: OpenLobby | None) -> Advert | None:
        charter: Charter
        state: Literal["lobby", "playing", "over"]
        if lobby and lobby.editor and lobby.setup:
            charter, players, state = lobby.setup.charter, lobby.setup.players, "lobby"
            seat, capacity = 0, lobby.editor.capacity
            host = self._context.said_name(lobby.editor.host)
        elif game and game.own_seats:
            charter, players = game.referee.charter, game.referee.players
            seat, capacity = min(game.own_seats), len(players)
            state = "over" if lobby else "playing"
            host = next(player.name for player in players if player.runner is None)
        else:
            return None
        return Advert(
            version=VERSION,
            room=self._place.secrets.room,
            key=self._context.key,
            seat=seat,
            table=charter.table,
            host=host,
            game=charter.game,
            players=len(players),
            capacity=capacity,
            state=state,
            locked=self._place.secrets.password is not None,
        )
