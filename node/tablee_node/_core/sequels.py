"""Agreeing on a sequel or a rematch, with no leader.

Each node shows the whole table the one draft that it agrees to, with its nonce for it. Whoever
sees every nonce of a draft can write the charter, and they all write the same one.
"""

from itertools import cycle, islice

from msgspec import Struct

from tablee_protocol import Charter, Player, Referee

from .. import characters
from .._storage.records import Secrets
from ..snapshots import Proposal
from . import drafts
from .context import NodeContext
from .game.remote_players import RemotePlayers
from .links.messages import Wish

_GRACE = 10.0  # How long a withdrawn agreement still counts: the others may have acted on it.


class _Agreement(Struct, frozen=True):
    """This node's wish, who was absent when it was made, and the stand-in that it asked for."""

    wish: Wish
    absent: frozenset[int]
    stand_in: str | None


class Sequels:
    """This node's part in agreeing on the next game.

    ``specs`` says, by seat name, what would play each stand-in that this node has proposed.
    """

    def __init__(
        self,
        referee: Referee,
        context: NodeContext,
        secrets: Secrets,
        others: RemotePlayers,
        me: int,
    ) -> None:
        self._referee, self._context, self._others, self._me = referee, context, others, me
        self._secrets = secrets
        self.specs: dict[str, str] = {}
        self._seats = {player.key: seat for seat, player in enumerate(referee.charter.players)}
        self._agreement: _Agreement | None = None
        self._last_agreed: dict[bytes, float] = {}
        self.refuses = b""

    @property
    def wish(self) -> Wish | None:
        return self._agreement.wish if self._agreement else None

    @property
    def _is_rematch(self) -> bool:
        return self._referee.winners is not None

    def _absent(self) -> set[int]:
        absent = {*self._others.silent(), *self._others.stalling()}
        if conviction := self._referee.conviction:
            absent.add(self._others.runner(conviction.seat))
        if self._is_rematch:
            absent.update(
                seat for seat, status in self._others.statuses().items() if status.refuses
            )
        return absent

    def _has_cause(self) -> bool:
        others, ended = self._others, self._referee.step_kind is None
        return ended or bool(others.needed() & others.silent().keys() or others.stalling())

    def leavers(self) -> tuple[int, ...]:
        return drafts.leavers(self._referee, self._absent()) if self._has_cause() else ()

    def can_propose(self) -> bool:
        return self._has_cause() and self._me in drafts.seats_left(self._referee, self.leavers())

    def needs_stand_in(self) -> bool:
        return len(drafts.seats_left(self._referee, self.leavers())) not in self._referee.game.seats

    def propose(self, spec: str | None) -> None:
        if not self.can_propose() or (spec is None and self.needs_stand_in()):
            return
        context, specs = self._context, self._stand_ins(spec) if spec else []
        stand_ins = [
            Player(
                characters.display_name(s), context.key, bytes(32), self._me, characters.label(s)
            )
            for s in specs
        ]
        draft = drafts.draft(
            self._referee,
            self.leavers(),
            stand_ins,
            lambda name: self._secrets.character_key(name).public,
        )
        new = [player.name for player in draft.players if player.key not in self._seats]
        self.specs |= dict(zip(new, specs, strict=False))
        self._agree(draft, spec)

    def _stand_ins(self, first: str) -> list[str]:
        """The one that was asked for, then others of the cast who are not at the table."""
        characters.check(first)
        taken = {first, *(player.character for player in self._referee.charter.players)}
        others = cycle(sorted(characters.ORDINARY, key=taken.__contains__))
        return [first, *islice(others, len(self._seats))]

    def answer(self, agree: bool) -> None:
        if proposal := self.proposal():
            if agree:
                self._agree(proposal.charter, None)
            else:
                self._agreement, self.refuses = None, proposal.charter.id

    def _agree(self, draft: Charter, stand_in: str | None) -> None:
        wish = Wish(draft, self._secrets.nonce(draft.id))
        absent = frozenset(self._absent() - set(self._people(draft)))
        self._agreement, self.refuses = _Agreement(wish, absent, stand_in), b""

    def _people(self, draft: Charter) -> list[int]:
        return [self._seats[player.key] for player in draft.players if player.runner is None]

    def _wishes(self) -> dict[int, Wish]:
        wishes = {seat: s.wish for seat, s in self._others.statuses().items() if s.wish}
        return wishes | ({self._me: self.wish} if self.wish else {})

    def _seats_me(self, sequel: Charter) -> bool:
        """Whether it follows this game and gives this node only seats that it has keys for."""
        if not drafts.follows(self._referee, sequel) or self._me not in self._people(sequel):
            return False
        return all(
            player.key == self._secrets.character_key(player.name).public
            for player in sequel.players
            if player.runner is not None and sequel.players[player.runner].key == self._context.key
        )

    def _is_current(self, sequel: Charter) -> bool:
        """After a conviction, honest nodes may have stopped at different heads."""
        head = sequel.continues and sequel.continues.head
        return head == self._referee.head or self._referee.conviction is not None

    def _stands(self, draft: Charter) -> bool:
        if not (self._is_current(draft) and self._seats_me(draft)):
            return False
        blank = draft == drafts.with_nonces(draft, {})
        return blank and not self._absent() & set(self._people(draft))

    def proposal(self) -> Proposal | None:
        """Of rival drafts, every node shows the same one, so that the table converges."""
        wishes = self._wishes()
        offered = {
            wish.draft.id: wish.draft
            for seat, wish in wishes.items()
            if self._stands(wish.draft) and seat in self._people(wish.draft)
        }
        if not offered:
            return None
        refusals = {seat: status.refuses for seat, status in self._others.statuses().items()}
        refusals[self._me] = self.refuses
        chosen = min(offered, key=lambda draft_id: (draft_id in refusals.values(), draft_id))
        draft, people = offered[chosen], self._people(offered[chosen])
        agreed = tuple(seat for seat in people if seat in wishes and wishes[seat].draft == draft)
        refused = tuple(seat for seat in people if refusals.get(seat) == chosen)
        return Proposal(
            charter=draft,
            rematch=self._is_rematch,
            agreed=agreed,
            awaiting=tuple(seat for seat in people if seat not in agreed + refused),
            refused=refused,
            matches=drafts.carries_our_totals(self._referee, draft),
        )

    def poll(self) -> Charter | None:
        """The sequel's charter, once all of its people agree."""
        if agreement := self._agreement:
            someone_is_back = not agreement.absent <= self._absent()
            if someone_is_back or not self._stands(agreement.wish.draft):
                self._agreement = None
                if self._is_rematch:
                    self.propose(agreement.stand_in)
        if self._context.auto and (proposal := self.proposal()) and self._is_plainly_fair(proposal):
            self._agree(proposal.charter, None)
        if self.wish is None:
            return None
        draft = self.wish.draft
        self._last_agreed[draft.id] = self._context.environment.now()
        players = self._referee.charter.players
        nonces = {
            players[seat].key: w.nonce for seat, w in self._wishes().items() if w.draft == draft
        }
        everyone = all(players[seat].key in nonces for seat in self._people(draft))
        return drafts.with_nonces(draft, nonces) if everyone else None

    def _is_plainly_fair(self, proposal: Proposal) -> bool:
        left = self._left_out_by(proposal.charter)
        return proposal.matches and self.can_propose() and left == set(self.leavers())

    def was_agreed(self, sequel: Charter) -> bool:
        """Whether to follow a peer into this sequel.

        Only this node could have given out its nonce for the draft, so the nonce is proof of its
        agreement, even after a crash. But an old agreement must not roll back later play, unless
        that play scored nothing and the leavers are still away.
        """
        if not self._seats_me(sequel):
            return False
        draft_id = drafts.with_nonces(sequel, {}).id
        nonce = next(player.nonce for player in sequel.players if player.key == self._context.key)
        agreed_at = self._last_agreed.get(draft_id)
        just_now = agreed_at is not None and self._context.environment.now() < agreed_at + _GRACE
        stands = just_now or self._is_current(sequel) or self._costs_nothing(sequel)
        return nonce == self._secrets.nonce(draft_id) and stands

    def _costs_nothing(self, sequel: Charter) -> bool:
        left = self._left_out_by(sequel)
        still_away = bool(left) and left <= set(self.leavers())
        return still_away and drafts.carries_our_totals(self._referee, sequel)

    def _left_out_by(self, sequel: Charter) -> set[int | None]:
        assert sequel.continues is not None
        return {self._seats.get(leaver.key) for leaver in sequel.continues.left}
