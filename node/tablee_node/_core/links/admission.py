"""Letting a new link in: it says what it comes for and, if it must, proves the password."""

from weakref import WeakKeyDictionary

from ..environment import Environment
from ..limits import MAX_SPECTATORS, RateLimit, RateLimits
from ..timings import BEAT, HANDSHAKE_TIME
from .gatekeeper import Gatekeeper
from .gossip import Gossip
from .messages import Challenge, Denial, Denied, Knock, Message, Proof, Welcome
from .open_links import Link, Links
from .password import PasswordExchange


class Admission:
    """Both sides of the talk that opens a link, from the dialler's `Knock` to the `Welcome`."""

    def __init__(self, environment: Environment, key: bytes, links: Links, gossip: Gossip) -> None:
        self._environment, self._key, self._links, self._gossip = environment, key, links, gossip
        self._exchanges: WeakKeyDictionary[Link, PasswordExchange] = WeakKeyDictionary()
        self._knocks: WeakKeyDictionary[Link, Knock] = WeakKeyDictionary()
        self._host_attempts = RateLimits(burst=5, rate=1 / 30)
        self._attempts = RateLimit(burst=20, rate=1 / 6)
        # Each proof that this node gives lets a false table try one password.
        self._own_attempts = RateLimit(burst=3, rate=1 / 600)

    def knock(self, link: Link, stage: Gatekeeper) -> None:
        """Open the talk on a link that this node dialled."""
        port = next((address.port for address in self._environment.addresses()), 0)
        if knock := stage.knock(link.key, port):
            self._knocks[link] = knock
            self._links.send(link, knock)
        else:
            self._links.drop(link)

    def receive(self, link: Link, message: Message, stage: Gatekeeper) -> None:
        exchange = self._exchanges.get(link)
        match message, link.dialled:
            case Knock() as knock, False if link not in self._knocks:
                self._knocks[link], link.port = knock, knock.port
                self._answer(link, knock, stage)
            case Proof() as proof, False if exchange:
                self._check_proof(link, exchange, proof, stage)
            case Challenge(room, pake), True if stage.room in (b"", room) and not exchange:
                self._prove(link, room, pake, stage)
            case Welcome(room, confirmation), True if stage.room in (b"", room):
                self._check_welcome(link, room, confirmation, stage)
            case Denied(reason), True:
                self._denied(link, reason, stage)
            case _:
                self._links.drop(link)

    def _prove(self, link: Link, room: bytes, pake: bytes, stage: Gatekeeper) -> None:
        if not self._own_attempts.spend(self._environment.now()):
            self._links.drop(link)
            stage.denied("password-unproved")
        elif (password := stage.password(room)) is None:
            self._links.drop(link)
        else:
            entropy = self._environment.entropy
            exchange = PasswordExchange("dialler", password, self._key, link.key, entropy)
            if exchange.finish(pake):
                self._exchanges[link] = exchange
                self._links.send(link, Proof(exchange.message, exchange.confirmation("dialler")))
            else:
                self._links.drop(link)

    def _check_welcome(
        self, link: Link, room: bytes, confirmation: bytes, stage: Gatekeeper
    ) -> None:
        if self._knocks[link].has_password:
            exchange = self._exchanges.get(link)
            if not (exchange and exchange.confirms("listener", confirmation)):
                self._denied(link, "wrong-password", stage)
                return
            self._own_attempts.refund()
        self._let_in(link, room, stage)

    def expire(self) -> None:
        for link in list(self._links.open.values()):
            if not link.admitted and self._environment.now() > link.opened + HANDSHAKE_TIME:
                self._links.drop(link)

    def _denied(self, link: Link, reason: Denial, stage: Gatekeeper) -> None:
        self._links.drop(link)
        stage.denied(reason)

    def _answer(self, link: Link, knock: Knock, stage: Gatekeeper) -> None:
        if reason := self._objection(link, knock, stage):
            self._links.drop(link, reason)
            return
        password, now = stage.password(stage.room), self._environment.now()
        if not knock.has_password:
            if password is None or stage.knows(link.key):
                self._welcome(link, b"", stage)
            else:
                self._links.drop(link, "password-needed")
        elif password is None:
            self._links.drop(link, "no-password-here")
        elif self._host_attempts[link.host].spend(now) and self._attempts.spend(now):
            entropy = self._environment.entropy
            exchange = PasswordExchange("listener", password, link.key, self._key, entropy)
            self._exchanges[link] = exchange
            self._links.send(link, Challenge(stage.room, exchange.message))
        else:
            self._links.drop(link, "too-many-attempts")

    def _check_proof(
        self, link: Link, exchange: PasswordExchange, proof: Proof, stage: Gatekeeper
    ) -> None:
        if not (exchange.finish(proof.pake) and exchange.confirms("dialler", proof.confirmation)):
            self._links.drop(link, "wrong-password")
            return
        self._host_attempts[link.host].refund()
        self._attempts.refund()
        # The table may have filled since the knock.
        if reason := self._objection(link, self._knocks[link], stage):
            self._links.drop(link, reason)
        else:
            self._welcome(link, exchange.confirmation("listener"), stage)

    def _objection(self, link: Link, knock: Knock, stage: Gatekeeper) -> Denial | None:
        if knock.room not in (b"", stage.room):
            return "not-here"
        if link.key == self._key:
            # A node that has no table has merely dialled itself.
            return "same-identity" if stage.advert() else "not-here"
        strangers = {other.key for other in self._links if not stage.knows(other.key)}
        if len(strangers - {link.key}) >= MAX_SPECTATORS and not stage.knows(link.key):
            return "too-many-spectators"
        holders = self._links.to(link.key)
        # A member that comes again from where it already is has merely dialled twice, or restarted.
        if holders and not (knock.room and any(holder.host == link.host for holder in holders)):
            return self._answer_to_twin(holders[-1])
        return stage.objection(link.key, knock)

    def _answer_to_twin(self, holder: Link) -> Denial:
        """A newcomer has the key of someone who is here: is it a copy, or that node restarted?

        It must try again until the older link has either died or shown that it lives.
        """
        now = self._environment.now()
        if now < holder.opened + BEAT:
            return "not-here"  # The same node may have dialled several addresses at once.
        if holder.twin_since is None or now > holder.twin_since + 2 * BEAT:
            holder.twin_since = now
        if holder.last_heard <= holder.twin_since + BEAT / 4:
            return "not-here"
        holder.twin_since = None  # It may have died by the next time.
        return "same-identity"

    def _welcome(self, link: Link, confirmation: bytes, stage: Gatekeeper) -> None:
        self._links.send(link, Welcome(stage.room, confirmation))
        self._let_in(link, stage.room, stage)

    def _let_in(self, link: Link, room: bytes, stage: Gatekeeper) -> None:
        # Two nodes may dial each other at once, so each direction keeps one link: the newest.
        for older in self._links.to(link.key):
            if older.dialled == link.dialled:
                self._links.drop(older)
        link.admitted = True
        self._gossip.hurry()
        stage.joined(link, room)
