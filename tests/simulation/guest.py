"""A person at an evening, who answers offers and lobbies from what the console would show."""

from msgspec.structs import replace

from tablee_node.commands import (
    AddCharacter,
    AnswerOffer,
    MoveSeat,
    OfferSeats,
    Remove,
    SetGame,
    SetReady,
    SetRules,
    SetWish,
    StepAway,
)
from tablee_node.snapshots import Lobby

from .people import Person


class Guest(Person):
    """Until ``is_calm``, they refuse and change their mind. Then they only want everyone seated.

    Attributes:
        seatings: the keys, in order, of each offer that they said yes to.
        offers: the people of each offer that they made, with the most seats that it could have.
        lobbies: the game, rules and people of each lobby that they were ready for.
        shuns: the keys to whom they offer no seat.
        expects: the keys without whom they are not ready for a later game.
        asked_at: when they last asked for a seat, which may take them out of their own game.
    """

    def __init__(self, machine, rng, pace):
        super().__init__(machine, think=(0.1, pace))
        self.rng, self.is_calm, self.shuns = rng, False, set()
        self.seatings, self.offers, self.lobbies = set(), set(), []
        self.expects, self.asked_at = set(), None
        self.has_just_come, self.has_stand_in = True, False

    @property
    def lobby(self):
        stage = self.machine.stage
        return stage if isinstance(stage, Lobby) else getattr(stage, "lobby", None)

    def send(self, command):
        table = self.machine.table
        match command:
            case AnswerOffer(agree=True):
                self.seatings.add(tuple(player.key for player in table.seats.offer.players))
            case OfferSeats(without, _, newcomers):
                state, seats = table.shown.state, enumerate(table.players)
                stay = [p for seat, p in seats if state.standing(seat) and seat not in without]
                people = {p.key for p in stay if p.runner is None} | {key for key, _ in newcomers}
                self.offers.add((frozenset(people), len(table.players) + len(newcomers)))
                command = replace(command, among=table.players)
            case SetReady(True):
                self.note_lobby(self.lobby)
                command = SetReady(True, self.lobby.id)
            case SetWish("seat"):
                self.asked_at = self.machine.now()
        self.machine.send_command(command)

    def note_lobby(self, lobby):
        people = {seat.key for seat in lobby.seats if seat.character is None}
        self.lobbies.append((lobby.game.name, lobby.rules, people))

    def consider(self):
        """Look up from the cards, as a person does every second or so."""
        table, lobby = self.machine.table, self.lobby
        if self.machine.core and self.machine.options.auto:
            return
        if command := self._in_lobby(lobby) if lobby else table and self._in_game(table):
            self.send(command)

    def _in_lobby(self, lobby):
        if lobby.me is None:
            return None
        if lobby.hosting and not lobby.is_first:
            cast = [seat.key for seat in lobby.seats if seat.character]
            if len(lobby.seats) < 2:
                return AddCharacter("random")
            if cast and len(lobby.seats) + sum(o.waits for o in lobby.onlookers) > 3:
                return Remove(cast[0])
            if self.is_calm and (lobby.game.name, lobby.rules["target"]) != ("race", 1):
                return SetRules({"target": 1}) if lobby.game.name == "race" else SetGame("race")
            if not self.is_calm and self.rng.random() < 0.5:
                return self._change_the_game(lobby)
        is_complete = lobby.is_first or self.expects <= {seat.key for seat in lobby.seats}
        if is_complete and not lobby.seats[lobby.me].ready:
            return SetReady(True)
        return SetReady(False) if not self.is_calm and self.rng.random() < 0.1 else None

    def _change_the_game(self, lobby):
        rng = self.rng
        changes = [
            SetGame(rng.choice(["race", "knockout"])),
            SetRules({"target": rng.choice([1, 2, 2])}),
            MoveSeat(rng.choice(lobby.seats).key, 0),
        ]
        return rng.choice(changes)

    def _in_game(self, table):
        seats, offer, luck = table.seats, table.seats.offer, self.rng.random()
        if offer and offer.me in offer.awaiting:
            is_welcome = not self.shuns & {p.key for p in offer.players if p not in table.players}
            return AnswerOffer(offer.id, is_welcome if self.is_calm else luck > 0.15)
        if offer and offer.me in offer.agreed and not self.is_calm and luck < 0.08:
            return AnswerOffer(offer.id, False)
        if offer and offer.me in offer.refused and self.is_calm and luck < 0.3:
            return AnswerOffer(offer.id, True)
        is_answered = offer and offer.me is not None and (offer.at_once or not seats.missing)
        is_keen = self.is_calm or luck < (0.1 if table.progress.conviction else 0.5)
        if seats.can_offer and is_keen and not is_answered:
            return self.an_offer(table)
        return None

    def an_offer(self, table):
        """One for those who go, or else for someone who waits; None if there is nobody."""
        rng, state = self.rng, table.shown.state
        staying = () if table.keyboard else table.local_seats
        without = tuple(s for s in table.seats.missing + table.seats.going if s not in staying)
        waiting = [o.key for o in table.company.onlookers if o.waits and o.key not in self.shuns]
        cast = [s for s, p in enumerate(table.players) if p.character and state.standing(s)]
        newcomers = ()
        if waiting and (not without or rng.random() < 0.5):
            newcomers = ((rng.choice(waiting), rng.choice([None, *cast, *without])),)
        if without or newcomers or table.progress.conviction:
            return OfferSeats(without, rng.choice(["random", None]), newcomers)
        return None

    def leave(self):
        """At a shared keyboard, it is most often one of its people who must go."""
        keyboard = self.machine.table.keyboard
        keys = [None, *(person.key for person in keyboard.people)] if keyboard else [None]
        self.send(SetWish("go", self.rng.choice(keys)))

    def ask_for_seats(self):
        """Says whether anyone here had not asked for one yet."""
        people = self.machine.core.context.people
        others = [key for key, person in people.items() if person.wish != "seat"]
        if others:
            self.send(SetWish("seat", None if len(others) == len(people) else others[0]))
        return bool(others)

    def step_away(self):
        table = self.machine.table
        if table and table.keyboard:
            person = self.rng.choice(table.keyboard.people)
            self.has_stand_in = True
            self.send(StepAway(None if person.stand_in else "random", person.key))
        elif table and table.own:
            self.has_stand_in = True
            self.send(StepAway(None if table.own.stand_in else "random"))
            self.has_stand_in = not table.own.stand_in
