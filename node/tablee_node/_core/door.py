"""The door: a new link says what it comes for and, if it must, proves the table's password."""

from weakref import WeakKeyDictionary

from .limits import BEAT, HANDSHAKE_TIME, MAX_SPECTATORS, Budget, Budgets
from .links import Link
from .messages import Challenge, Denial, Denied, Knock, Message, Proof, Role, Welcome
from .password import Exchange
from .site import Site, Stage


class Door:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._exchanges: WeakKeyDictionary[Link, Exchange] = WeakKeyDictionary()
        self._knocks: WeakKeyDictionary[Link, Knock] = WeakKeyDictionary()
        self._host_attempts = Budgets(burst=5, rate=1 / 30)
        self._attempts = Budget(burst=20, rate=1 / 6)

    def knock(self, link: Link, stage: Stage) -> None:
        """Open the talk on a link that this node dialled."""
        site, pake = self._site, b""
        role = stage.comes_to(link.key)
        if role is None:
            site.links.drop(link)
            return
        if site.password is not None and not stage.is_known:
            exchange = Exchange("dialler", site.password, site.key, link.key, site.world.entropy)
            self._exchanges[link], pake = exchange, exchange.message
        port = next((address.port for address in site.world.addresses()), 0)
        site.links.send(link, Knock(role, site.room, port, pake))

    def receive(self, link: Link, message: Message, stage: Stage) -> None:
        links, exchange = self._site.links, self._exchanges.get(link)
        match message, link.dialled:
            case Knock() as knock, False if link not in self._knocks:
                self._knocks[link], link.port = knock, knock.port
                self._answer(link, knock, stage)
            case Proof(confirmation), False if exchange:
                self._check_proof(link, exchange, confirmation, stage)
            case Challenge(pake), True if exchange and exchange.finish(pake):
                links.send(link, Proof(exchange.confirmation("dialler")))
            case Welcome(room, confirmation), True if self._site.room in (b"", room):
                if exchange and not exchange.confirms("listener", confirmation):
                    self._denied(link, "wrong-password", stage)
                else:
                    self._site.room = room
                    self._let_in(link, "seat", stage)
            case Denied(reason), True:
                self._denied(link, reason, stage)
            case _:
                links.drop(link)

    def expire(self) -> None:
        site = self._site
        for link in list(site.links.open.values()):
            if not link.role and site.world.now() > link.opened + HANDSHAKE_TIME:
                site.links.drop(link)

    def _denied(self, link: Link, reason: Denial, stage: Stage) -> None:
        self._site.links.drop(link)
        stage.denied(reason)

    def _answer(self, link: Link, knock: Knock, stage: Stage) -> None:
        site, now = self._site, self._site.world.now()
        if reason := self._objection(link, knock, stage):
            site.links.drop(link, reason)
        elif not knock.pake:
            if site.password is None or stage.knows(link.key):
                self._welcome(link, b"", stage)
            else:
                site.links.drop(link, "password-needed")
        elif site.password is None:
            site.links.drop(link, "no-password-here")
        elif self._host_attempts[link.host].spend(now) and self._attempts.spend(now):
            exchange = Exchange("listener", site.password, link.key, site.key, site.world.entropy)
            if exchange.finish(knock.pake):
                self._exchanges[link] = exchange
                site.links.send(link, Challenge(exchange.message))
            else:
                site.links.drop(link)
        else:
            site.links.drop(link, "too-many-attempts")

    def _check_proof(self, link: Link, exchange: Exchange, proof: bytes, stage: Stage) -> None:
        if not exchange.confirms("dialler", proof):
            self._site.links.drop(link, "wrong-password")
            return
        self._host_attempts[link.host].refund()
        self._attempts.refund()
        # The table may have filled or started since the knock.
        if reason := self._objection(link, self._knocks[link], stage):
            self._site.links.drop(link, reason)
        else:
            self._welcome(link, exchange.confirmation("listener"), stage)

    def _objection(self, link: Link, knock: Knock, stage: Stage) -> Denial | None:
        if knock.room not in (b"", self._site.room):
            return "not-here"
        if link.key == self._site.key:
            # A node that has no table has merely dialled itself.
            return "same-identity" if stage.advert() else "not-here"
        watching = sum(other.role == "watch" for other in self._site.links)
        if knock.role == "watch" and watching >= MAX_SPECTATORS and not stage.knows(link.key):
            return "too-many-spectators"
        if not knock.room and (holders := self._site.links.to(link.key)):
            return self._rivalry(holders[-1])
        return stage.objection(link.key, knock.role)

    def _rivalry(self, holder: Link) -> Denial:
        """A newcomer has the key of someone who is here: is it a copy, or that node restarted?

        It must try again until the older link has either died or shown that it lives.
        """
        if holder.rival_since is None:
            holder.rival_since = self._site.world.now()
        return "same-identity" if holder.last_heard > holder.rival_since + BEAT / 4 else "not-here"

    def _welcome(self, link: Link, confirmation: bytes, stage: Stage) -> None:
        self._site.links.send(link, Welcome(self._site.room, confirmation))
        self._let_in(link, self._knocks[link].role, stage)

    def _let_in(self, link: Link, role: Role, stage: Stage) -> None:
        # Two nodes may dial each other at once, so each direction keeps one link: the newest.
        for older in self._site.links.to(link.key):
            if older.dialled == link.dialled:
                self._site.links.drop(older)
        link.role = role
        self._site.gossip.hurry()
        stage.joined(link)
