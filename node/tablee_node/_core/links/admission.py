"""Letting a new link in: it says what it comes for and, if it must, proves the password."""

from weakref import WeakKeyDictionary

from ..environment import Environment
from ..limits import BEAT, HANDSHAKE_TIME, MAX_SPECTATORS, RateLimit, RateLimits
from .gatekeeper import Gatekeeper
from .gossip import Gossip
from .messages import Challenge, Denial, Denied, Knock, Message, Proof, Role, Welcome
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

    def knock(self, link: Link, stage: Gatekeeper) -> None:
        """Open the talk on a link that this node dialled."""
        password, pake = stage.secrets.password, b""
        role = stage.role_towards(link.key)
        if role is None:
            self._links.drop(link)
            return
        if password is not None and not stage.is_known:
            exchange = PasswordExchange(
                "dialler", password, self._key, link.key, self._environment.entropy
            )
            self._exchanges[link], pake = exchange, exchange.message
        port = next((address.port for address in self._environment.addresses()), 0)
        self._links.send(link, Knock(role, stage.secrets.room, port, pake))

    def receive(self, link: Link, message: Message, stage: Gatekeeper) -> None:
        links, exchange = self._links, self._exchanges.get(link)
        match message, link.dialled:
            case Knock() as knock, False if link not in self._knocks:
                self._knocks[link], link.port = knock, knock.port
                self._answer(link, knock, stage)
            case Proof(confirmation), False if exchange:
                self._check_proof(link, exchange, confirmation, stage)
            case Challenge(pake), True if exchange and exchange.finish(pake):
                links.send(link, Proof(exchange.confirmation("dialler")))
            case Welcome(room, confirmation), True if stage.secrets.room in (b"", room):
                if exchange and not exchange.confirms("listener", confirmation):
                    self._denied(link, "wrong-password", stage)
                else:
                    stage.welcomed(room)
                    self._let_in(link, "seat", stage)
            case Denied(reason), True:
                self._denied(link, reason, stage)
            case _:
                links.drop(link)

    def expire(self) -> None:
        for link in list(self._links.open.values()):
            if not link.role and self._environment.now() > link.opened + HANDSHAKE_TIME:
                self._links.drop(link)

    def _denied(self, link: Link, reason: Denial, stage: Gatekeeper) -> None:
        self._links.drop(link)
        stage.denied(reason)

    def _answer(self, link: Link, knock: Knock, stage: Gatekeeper) -> None:
        password, now = stage.secrets.password, self._environment.now()
        if reason := self._objection(link, knock, stage):
            self._links.drop(link, reason)
        elif not knock.pake:
            if password is None or stage.knows(link.key):
                self._welcome(link, b"", stage)
            else:
                self._links.drop(link, "password-needed")
        elif password is None:
            self._links.drop(link, "no-password-here")
        elif self._host_attempts[link.host].spend(now) and self._attempts.spend(now):
            exchange = PasswordExchange(
                "listener", password, link.key, self._key, self._environment.entropy
            )
            if exchange.finish(knock.pake):
                self._exchanges[link] = exchange
                self._links.send(link, Challenge(exchange.message))
            else:
                self._links.drop(link)
        else:
            self._links.drop(link, "too-many-attempts")

    def _check_proof(
        self, link: Link, exchange: PasswordExchange, proof: bytes, stage: Gatekeeper
    ) -> None:
        if not exchange.confirms("dialler", proof):
            self._links.drop(link, "wrong-password")
            return
        self._host_attempts[link.host].refund()
        self._attempts.refund()
        # The table may have filled or started since the knock.
        if reason := self._objection(link, self._knocks[link], stage):
            self._links.drop(link, reason)
        else:
            self._welcome(link, exchange.confirmation("listener"), stage)

    def _objection(self, link: Link, knock: Knock, stage: Gatekeeper) -> Denial | None:
        if knock.room not in (b"", stage.secrets.room):
            return "not-here"
        if link.key == self._key:
            # A node that has no table has merely dialled itself.
            return "same-identity" if stage.advert() else "not-here"
        watching = sum(other.role == "watch" for other in self._links)
        if knock.role == "watch" and watching >= MAX_SPECTATORS and not stage.knows(link.key):
            return "too-many-spectators"
        holders = self._links.to(link.key)
        # A member that comes again from where it already is has merely dialled twice, or restarted.
        if holders and not (knock.room and any(holder.host == link.host for holder in holders)):
            return self._answer_to_twin(holders[-1])
        return stage.objection(link.key, knock.role)

    def _answer_to_twin(self, holder: Link) -> Denial:
        """A newcomer has the key of someone who is here: is it a copy, or that node restarted?

        It must try again until the older link has either died or shown that it lives.
        """
        if holder.twin_since is None:
            holder.twin_since = self._environment.now()
        if holder.last_heard <= holder.twin_since + BEAT / 4:
            return "not-here"
        holder.twin_since = None  # It may have died by the next time.
        return "same-identity"

    def _welcome(self, link: Link, confirmation: bytes, stage: Gatekeeper) -> None:
        self._links.send(link, Welcome(stage.secrets.room, confirmation))
        self._let_in(link, self._knocks[link].role, stage)

    def _let_in(self, link: Link, role: Role, stage: Gatekeeper) -> None:
        # Two nodes may dial each other at once, so each direction keeps one link: the newest.
        for older in self._links.to(link.key):
            if older.dialled == link.dialled:
                self._links.drop(older)
        link.role = role
        self._gossip.hurry()
        stage.joined(link)
