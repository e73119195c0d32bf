"""What must hold at every instant of an evening, on the wires, the disks and the screens."""

from collections import defaultdict
from itertools import chain, compress
from typing import NamedTuple

from tablee_node._core.game.ledger import Ledger
from tablee_node._core.links.messages import Entries, Note, Presence, read_message, read_note
from tablee_node._core.table.drafts import people_in
from tablee_protocol import Drew, Reshuffled, RoundDealt, Scored, Seating
from tablee_protocol._log.entry import Entry
from tablee_protocol.wire import predecessor_at, read_proposal


class Standpoint(NamedTuple):
    """Where a node was last seen."""

    ledger: Ledger
    seating: bytes
    is_seated: bool
    scored: bytes | None


class Watchdog:
    """It follows every machine, and holds those of the ``honest`` guests to the promises.

    Attributes:
        sent: by seating, step and seat, the honest entry that was sent, and by whom.
        endings: by the head at which a game was won, each honest machine's log.
    """

    def __init__(self, guests, honest, seen):
        self.honest, self.seen = {guest.machine: guest for guest in honest}, seen
        self._keys, self.sent, self.endings = {}, {}, defaultdict(dict)
        self.on_agreement = lambda: None
        self._signed = defaultdict(dict)  # Each machine's proposals, by id, oldest first.
        self._entered = defaultdict(set)
        self._parents, self._standpoints, self._last_sent, self._frozen = {}, {}, None, set()
        for guest in guests:
            self._attach(guest.machine)

    def keys_of(self, machines):
        """Those of the people who have been seen at these machines."""
        return {key for machine in machines for key in self._keys.get(machine, ())}

    def _attach(self, machine):
        look = machine.on_stage

        def on_stage(stage):
            if machine.table and machine in self.honest:
                self._check_table(machine, machine.table)
            look(stage)

        machine.on_stage, machine.on_poll = on_stage, lambda: self._check_place(machine)
        machine.on_send = lambda peer, data: self._check_sent(machine, data)

    def _check_sent(self, machine, data):
        if data is not self._last_sent and machine in self.honest:
            self._last_sent = data
            match read_message(data):
                case Entries(entries=entries):
                    for entry in entries:
                        self._check_entry(machine, entry)
                case Note(key, body) if key == machine.key:
                    if isinstance(presence := read_note(body), Presence):
                        self._check_presence(machine, presence.status)
        return data

    def _check_entry(self, machine, entry):
        body, referee = Entry.read(entry).body, machine.core.stage.place.ledger.referee
        if body.game != referee.id:
            return
        runner = referee.players[body.seat].runner
        if referee.players[body.seat if runner is None else runner].key not in machine.keys:
            return
        place = (body.game, body.step, body.seat)
        if place not in self.sent:
            assert _is_stored(machine, entry), (
                f"{machine.name} sent an entry that it had not stored"
            )
            on_its_chain = referee.head_at(body.step) == body.parent
            assert on_its_chain, f"{machine.name} released an entry before its step was open"
        first, _ = self.sent.setdefault(place, (entry, machine))
        assert first == entry, f"{machine.name} signed twice for step {body.step}"

    def _check_presence(self, machine, status):
        for entry in status.signed.consents if status.signed else ():
            assert _is_stored(machine, entry), f"{machine.name} sent a consent before its pledge"
        if status.frozen and (machine, status.nonce) not in self._frozen:
            self._frozen.add((machine, status.nonce))
            self.on_agreement()

    def _check_place(self, machine):
        self._keys[machine] = self._keys.get(machine, set()) | machine.keys
        guest, place = self.honest.get(machine), getattr(machine.core.stage, "place", None)
        if place is None:
            return
        if guest and (lobby := machine.core.stage.lobby):
            self._note_first_sight(guest, lobby)
        self._note_pledge(machine, place.record.pledge.proposal)
        if (ledger := place.ledger) is None:
            return
        self._note_heads(ledger.referee)
        scored = predecessor_at(ledger.referee).scored
        now = Standpoint(ledger, ledger.referee.id, place.is_seated, scored)
        before, self._standpoints[machine] = self._standpoints.get(machine), now
        if before:  # A node that plays alone may end one game and start the next in one poll.
            self._note_heads(before.ledger.referee)
        if guest and now != before:
            self._check_move(guest, before, now)
        if guest and ledger.referee.winners is not None:
            self.endings[ledger.referee.head][machine] = ledger.log

    def _note_first_sight(self, guest, lobby):
        """To come to a lobby is to be ready for it, and so is to open a table."""
        is_opening = lobby.is_first and lobby.editor
        shown = lobby.snapshot() if guest.has_just_come or is_opening else None
        if shown and shown.me is not None:
            guest.has_just_come = False
            guest.note_lobby(shown)

    def _note_pledge(self, machine, encoded):
        signed = self._signed[machine]
        if encoded and encoded not in signed:
            signed[encoded] = proposal = read_proposal(encoded)
            self.seen["proposals signed"] += 1
            if machine in self.honest and not machine.options.auto:
                is_agreed = self._is_agreed(self.honest[machine], proposal)
                assert is_agreed, f"{machine.name} signed what its person had not agreed to"

    def _is_agreed(self, guest, proposal):
        keys = tuple(player.key for player in proposal.players)
        people = frozenset(people_in(proposal.players))
        if not isinstance(proposal, Seating) and not proposal.continues:
            # Being ready outlasts seats that are only added, or only taken out.
            return any(
                (game, rules) == (proposal.game, proposal.rules)
                and (seen <= people or people < seen)
                for game, rules, seen in guest.lobbies
            )
        if keys in guest.seatings:
            return True
        if guest.has_stand_in:
            return True  # They have left the answer to their character.
        *earlier, _ = self._signed[guest.machine].values()
        if any(keys == tuple(player.key for player in each.players) for each in earlier):
            return True  # It changes nothing in a game that they agreed to, entered or not.
        if self._keeps_a_promise(guest, proposal):
            self.seen["promises kept"] += 1
            return True
        referee = self._standpoints[guest.machine].ledger.referee
        in_play = _in_play(referee)
        out = {p.key for p in referee.players if p not in in_play}  # A cut keeps their seats.
        if any(p - out == people - out and len(keys) <= n for p, n in guest.offers):
            return True
        return (people, len(keys)) == (set(people_in(in_play)), len(in_play))

    def _keeps_a_promise(self, guest, proposal):
        """A newcomer's yes outlasts a leaver, and a player's offer keeps that newcomer's seat."""
        people, seats = set(people_in(proposal.players)), len(proposal.players)
        agreed = [(set(keys), len(keys)) for keys in guest.seatings] + list(guest.offers)
        referee = self._standpoints[guest.machine].ledger.referee
        seated = {player.key for player in referee.players}
        in_play = set(people_in(_in_play(referee)))
        costs_nothing = not guest.machine.keys & people & seated or in_play <= people
        return any(
            (costs_nothing and people <= promised and seats <= most)
            or any(own <= people and people - own <= promised - seated for own, _ in guest.offers)
            for promised, most in agreed
            if people & promised - seated
        )

    def _note_heads(self, referee):
        for step in range(referee.step, 0, -1):
            if (head := referee.head_at(step)) in self._parents:
                return
            self._parents[head] = referee.head_at(step - 1)
        follows = referee.charter.follows
        self._parents[referee.charter.id] = follows and follows.head

    def stands_on(self, head, earlier):
        """Whether that head comes after the earlier one, in one log or through several."""
        while head and head != earlier:
            head = self._parents.get(head)
        return earlier is None or head == earlier

    def _check_move(self, guest, before, now):
        machine, name = guest.machine, guest.machine.name
        was_seated = before is not None and before.is_seated
        if now.is_seated and not (was_seated and before.seating == now.seating):
            self._check_entering(machine, now)
        if not was_seated:
            return
        old, head = before.ledger.referee, now.ledger.referee.head
        was_playing = old.winners is None and machine.keys & before.ledger.needed()
        has_chosen = guest.asked_at == machine.now()
        if was_playing and not now.is_seated and not has_chosen:
            self.seen["left out"] += 1
            is_interrupted = now.seating == before.seating  # A crash came as it was leaving.
            needed = before.ledger.needed() - {*machine.keys, old.culprit_key}
            for other in (other for other in self.honest if self.keys_of([other]) & needed):
                has_signed = any(
                    (is_interrupted or self.stands_on(head, proposal.id))
                    and not self.stands_on(old.head, proposal.id)
                    for proposal in self._signed[other].values()
                )
                assert has_signed, f"{name} left its seat without signatures"
        if not self.stands_on(head, before.scored):
            is_another_game = not was_playing and now.ledger.id != before.ledger.id
            may_leave = not now.is_seated and (has_chosen or is_another_game)
            assert may_leave, f"{name} had a scored round undone"
            files = map(machine.disk.read, machine.disk.durable)
            assert before.ledger.log in files, f"{name} lost the log that it left"
            self.seen["games left for another"] += 1

    def _check_entering(self, machine, now):
        *earlier, last = self._signed[machine].values()
        if machine.core.stage.place.held and now.seating in (proposal.id for proposal in earlier):
            return  # It only waits there.
        assert last.id == now.seating, f"{machine.name} sits where it did not last sign"
        assert last.id not in self._entered[machine], f"{machine.name} revived an old agreement"
        if not any(last.id in entered for entered in self._entered.values()):
            is_seating = isinstance(last, Seating)
            self.seen["seatings" if is_seating else "carried" if last.continues else last.game] += 1
            changes = now.ledger.referee.seatings
            self.seen["cuts"] += is_seating and any(
                change.cut and change.players == last.players for change in changes[-1:]
            )
        self._entered[machine].add(last.id)

    def _check_table(self, machine, table):
        referee = machine.core.stage.place.ledger.referee
        if table.progress.conviction:
            key, players = table.progress.culprit, table.players
            key = next(
                (players[p.runner].key for p in players if p.key == key and p.character), key
            )
            is_honest = key in self.keys_of(self.honest)
            assert not is_honest, f"an honest seat is blamed: {table.progress.conviction}"
            self.seen["convictions"] = 1
        if table.keyboard and not table.shown.is_over:
            _check_one_hand_shows(table, referee)
        history = table.shown.history
        if history and table.progress.activity == "moving":
            _check_just_dealt(referee, history)
            this_round = [type(event) for event in history[table.shown.round_start :]]
            if table.game.name in ("huit", "rami"):
                assert this_round.count(RoundDealt) == 1
                assert table.shown.is_over == (Scored in this_round)

    def forget_what_nobody_holds(self, machine):
        """A restored home is promised safety only for entries that a peer still holds."""
        others = [m for m in self.honest if m is not machine]
        self._standpoints.pop(machine, None)
        self._entered[machine].clear()
        for place, (entry, author) in list(self.sent.items()):
            if author is machine and not any(_is_stored(other, entry) for other in others):
                del self.sent[place]


def _in_play(referee):
    return list(compress(referee.players, referee.standings))


def _is_stored(machine, data):
    return any(data in content for content in machine.disk.durable.values())


def _check_one_hand_shows(table, referee):
    """A shared screen has no hidden card, but for the hand of whoever holds the keyboard."""
    assert table.shown.faces == referee.faces, "a shared screen shows a hidden card"
    others = [seat for seat in table.local_seats if table.view and seat != table.seat]
    hidden = {slot for seat in others for slot in referee.state.hands[seat]} - referee.faces.keys()
    assert not (hidden and hidden & table.view.faces.keys()), "a shared screen shows two hands"


def _check_just_dealt(referee, history):
    """Cards that have just been given to a seat, or lie in the stock, are known to no other."""
    match history[-1]:
        case RoundDealt(hands=hands, stock=stock):
            hidden = {slot for hand in hands for slot in hand or ()} | set(stock)
        case Drew(slot=slot) if Reshuffled((slot,)) not in history:
            # The one card that a shuffle has left unshown is no secret, and a cut says so.
            was_cut = any(s.cut and s.round > referee.rounds for s in referee.seatings)
            unshown = {*referee.state.stock, *chain(*referee.state.hands)} - referee.faces.keys()
            hidden = {slot} if unshown or not was_cut else set()
        case _:
            return
    assert not hidden & referee.faces.keys(), "a share was released early: a hidden card is public"
