"""One seeded evening: people come and go in a storm of faults, then all must finish one game."""

from collections import Counter
from io import BytesIO
from random import Random

from msgspec.structs import replace

from tablee_node import games
from tablee_node._core.timings import STALL
from tablee_node._storage.table_file import TableFile
from tablee_node.commands import SetWish, StepAway
from tablee_node.intents import Host, Join, Options, Watch
from tablee_node.snapshots import Searching
from tablee_protocol import verify

from .cheat import LIES, TRICKS, Cheat
from .guest import Guest
from .network import Network
from .shortcuts import shortcuts
from .watchdog import Watchdog

_LONGEST_CALM = 480


class Scenario:
    """``plot`` is None, ``cheat``, ``quitter`` (someone never comes back) or ``backup``.

    One seed in 50 starts with Le Huit or Rami, and the others with a tiny game. In one evening of
    three, one or two machines have a second person at their keyboard.
    """

    def __init__(self, seed):
        self.network = network = Network(seed)
        self.rng = rng = network.rng
        self.seen = Counter()
        self.plot = rng.choice([None] * 4 + ["cheat"] * 5 + ["quitter", "quitter", "backup"])
        self.game = {0: "huit", 50: "rami"}.get(
            seed % 100, rng.choice(["race", "race", "knockout"])
        )
        self._pace = 2.0 if self.game in ("race", "knockout") else 0.2
        has_villain = self.plot in ("cheat", "quitter")
        count = rng.choice([3, 3, 3, 4] if has_villain else [2, 3, 3, 3, 4])
        self.machines = [network.machine(f"P{n}") for n in range(count)]
        self.guests = {m: Guest(m, Random(rng.random()), self._pace) for m in self.machines}
        self._companions = _companions(self.machines, Random(f"keyboards {seed}"))
        self.villain = rng.choice(self.machines) if has_villain else None
        self.honest = [machine for machine in self.machines if machine is not self.villain]
        self.watchdog = Watchdog(
            self.guests.values(), [self.guests[m] for m in self.honest], self.seen
        )
        self.cheat = None
        if self.plot == "cheat":
            victims = rng.sample(self.honest, rng.randint(1, len(self.honest)))
            kinds = rng.sample(TRICKS, rng.randint(0, 3))
            kinds += rng.sample(LIES, not kinds or rng.random() < 0.2)
            self.cheat = Cheat(self.villain, kinds, victims, Random(rng.random()), self.seen)
        self.spectator = network.machine("S") if rng.random() < 0.1 else None
        self._away = set()  # Those who do not start their node again by themselves.
        self._is_calm = self._are_people_idle = False
        self._gone, self._lost_since = None, {}

    def run(self):
        with shortcuts():
            self._sit_down()
            self._storm() if self.plot != "backup" else self._restore_a_backup()
            self._calm()
        return +self.seen

    # Coming and going

    def _sit_down(self):
        network, rng, (host, *guests) = self.network, self.rng, self.machines
        network.multicast = rng.random() < 0.5
        if len(guests) > 1 and rng.random() < 0.3:
            network.separate(guests, guests)
        self._always_apart = set(network.apart)
        if len(guests) > 1 and self.plot != "backup" and rng.random() < 0.6:
            self._away.add(guests[-1])
        game = games.find(self.game).game
        rules = {option.key: rng.choice(option.values) for option in game.options}
        rules["target"] = {"race": rng.choice([2, 3]), "knockout": rng.choice([1, 2])}.get(
            self.game, 1
        )
        cast = ("random",) * (rng.random() < 0.3)
        seats = sum(1 + len(self._companions[m]) for m in self.machines if m not in self._away)
        self._opening = Host(
            host.name, self.game, "T", cast, rules, seats + len(cast), None, self._companions[host]
        )
        self.seen["shared keyboards"] += sum(map(len, self._companions.values()))
        for machine in self.machines:
            machine.options = Options(pace=self._pace)
            if machine is not self.honest[0] and self.plot != "backup" and rng.random() < 0.2:
                admit, stay = rng.random() < 0.7, rng.choice([1, 2, 99])
                machine.options = Options("random", self._pace, games=stay, admit=admit, patience=3)
                self.seen["unattended"] += 1
            machine.redraws_after = self._pace
            machine.on_stop = lambda machine=machine: self._stopped(machine)
            if rng.random() < 0.15:
                machine.disk.writes_left = rng.randint(0, 24)
            self._start(machine)
            self._look_up(machine)
        if self.spectator:
            self.spectator.start(Watch(host.address), Options())
        if self.plot != "backup":
            self.watchdog.on_agreement = self._strike_an_agreement

    def _start(self, machine, *, told_by=None):
        """As a person would: by `resume`, or by `join` at someone who is at the table."""
        if machine.core or machine in self._away or machine is self._gone:
            return
        machine.disk.full, self.guests[machine].has_just_come = False, True
        self.guests[machine].has_stand_in = False
        near = [m for m in self.machines if _follows_a_game(m) and self.network.reaches(m, machine)]
        there = next((m for m in near if m is not self.villain), near[0] if near else None)
        there = told_by if told_by and _follows_a_game(told_by) else there
        is_host, has_seat = machine is self.machines[0], machine.disk.folders()
        can_join = there or not (is_host or has_seat)
        can_resume = machine.disk.tables() and (is_host or has_seat or _was_ready(machine))
        if can_resume and not (can_join and (told_by or self.rng.random() < 0.4)):
            self.seen["resumes"] += 1
            machine.resume(there.address if there else None)
        elif can_join:
            watches = not self._is_calm and there is not None and self.rng.random() < 0.2
            address = (there or self.machines[0]).address
            self.seen["joins during play"] += there is not None
            join = Join(machine.name, address, only_watches=watches, wait=True)
            machine.start(replace(join, companions=self._companions[machine]))
        else:
            machine.start(self._opening)

    def _stopped(self, machine):
        reason = machine.error and machine.error.reason
        assert reason in (None, "disk-full", "table-closed"), f"{machine.name} stopped: {reason}"
        self.network.after(self.network.timing.uniform(0.1, 6), lambda: self._start(machine))

    def _look_up(self, machine):
        self.network.after(self.network.timing.uniform(0.3, 1.5), lambda: self._look_up(machine))
        machine.redraw()
        guest, table = self.guests[machine], machine.table
        if table and table.wish == "go" and table.lobby and machine.options.auto:
            machine.options = Options("random", self._pace, games=99, admit=True, patience=3)
            machine.quit()
        elif not self._are_people_idle:
            guest.consider()
        if self.cheat and machine is self.villain:
            self.cheat.consider()
        if self._is_calm and machine.core:
            guest.expects = self.watchdog.keys_of(self.honest)
            self._find_the_others(machine)

    def _find_the_others(self, machine):
        """People in one house can tell each other aloud where the game is."""
        now, guest = self.network.now, self.guests[machine]
        seated = [m for m in self.honest if _follows_a_game(m) and m.core.stage.place.is_seated]
        seated = seated or [m for m in self.honest if _follows_a_game(m)]
        leader = seated[int(now / 60) % len(seated)] if seated else None
        is_there = _follows_a_game(machine)
        if is_there and guest.ask_for_seats():
            return
        if not self._is_lost(machine, leader):
            self._lost_since.pop(machine, None)
        elif now > self._lost_since.setdefault(machine, now) + (10 if is_there else 30):
            del self._lost_since[machine]
            is_in_touch = is_there and leader.key in machine.core.context.gossip.present()
            self.seen["called back" if is_in_touch else "told the address"] += 1
            if is_in_touch:
                guest.send(SetWish("seat"))
            else:
                machine.quit()
                self._start(machine, told_by=leader or self.machines[0])

    def _is_lost(self, machine, leader):
        if _follows_a_game(machine) and leader:
            ours, theirs = (m.core.stage.place.ledger.referee for m in (machine, leader))
            return ours.id != theirs.id
        return isinstance(machine.stage, Searching)

    # The storm

    def _storm(self):
        network, rng = self.network, self.rng
        network.latency = (0.001, rng.choice([0.01, 0.05, 0.3]))
        network.loss, network.repeats = rng.choice([0, 0, 0.02, 0.1]), rng.choice([0, 0.05])
        events = [self._cut_power_in_a_write, self._partition, self._heal, self._arrive] * 3
        events += [self._leave, self._vanish, self._offer_at_once, self._mute_at_an_opening] * 2
        events += [self._crash_everyone, self._fill_disk, self._move_house, self._step_away]
        for _ in range(rng.randint(4, 12)):
            network.wait(rng.expovariate(1 / 3))
            if self.seen["convictions"] and not self.seen["pauses for evidence"]:
                self.seen["pauses for evidence"] = 1
                self._let_evidence_spread()
            event = rng.choice(events)
            self.seen[event.__name__.strip("_")] += 1
            event()
        network.wait(rng.uniform(0, 10))

    def _strike_an_agreement(self):
        timing = self.network.timing
        if self.plot == "quitter" and all(m.table for m in self.honest) and timing.random() < 0.3:
            self.network.after(self.network.delay(), self._lose_the_villain)
        if not self._is_calm and timing.random() < 0.25:
            faults = [self._cut_power_in_a_write] * 4 + [self._partition] * 2 + [self._fill_disk]
            faults += [self._mute] * 3
            self.seen["faults in an agreement"] += 1
            self.network.after(timing.choice([0, self.network.delay()]), timing.choice(faults))

    def _cut_power_in_a_write(self):
        self.rng.choice(self.machines).disk.writes_left = self.rng.randint(0, 20)

    def _mute(self):
        machine = self.rng.choice(self.machines)
        machine.mute_until = self.network.now + self.rng.choice([0.5, 3, 15])

    def _mute_at_an_opening(self):
        """Its own secret reaches nobody, so it alone scores the round."""
        machine = self.rng.choice(self.honest)
        send = machine.on_send

        def on_send(peer, data):
            if machine.table and machine.core.stage.game.referee.step_kind == "open":
                machine.on_send, machine.mute_until = (
                    send,
                    self.network.now + 15 * (not self._is_calm),
                )
            return send(peer, data)

        machine.on_send = on_send

    def _crash_everyone(self):
        for machine in self.machines:
            machine.crash()

    def _fill_disk(self):
        self.rng.choice(self.machines).disk.full = True

    def _partition(self):
        group = self.rng.sample(self.machines, self.rng.randint(1, len(self.machines) - 1))
        self.network.separate(group, [m for m in self.network.machines if m not in group])

    def _heal(self):
        self.network.apart = set(self._always_apart)

    def _move_house(self):
        # With no multicast, nodes find each other only by the addresses that they have stored.
        if self.network.multicast and (machine := self._someone()):
            machine.host = self.network.new_host()
            for wire in list(machine.wires.values()):
                wire.cut()

    def _someone(self):
        at_table = [machine for machine in self.machines if machine.table]
        return self.rng.choice(at_table) if at_table else None

    def _arrive(self):
        self._away.clear()
        for machine in self.machines:
            if machine.table and machine.table.wish == "watch":
                self.guests[machine].send(SetWish("seat"))
            self._start(machine)

    def _leave(self):
        if machine := self._someone():
            self.guests[machine].leave()

    def _vanish(self):
        if machine := self._someone():
            self._away.add(machine)
            self.rng.choice([machine.crash, machine.quit])()

    def _step_away(self):
        if machine := self._someone():
            self.guests[machine].step_away()

    def _offer_at_once(self):
        for machine, guest in self.guests.items():
            machine.redraw()
            if machine.table and (offer := guest.an_offer(machine.table)):
                guest.send(offer)

    def _restore_a_backup(self):
        """The copy is made as its player is about to choose, which is when it is most dangerous."""
        network = self.network

        def choosers():
            return [m for m in self.machines if m.table and m.table.view and m.table.view.moves]

        network.until(choosers, 120)
        self._are_people_idle = True
        machine = self.rng.choice(choosers())
        copy = {name: machine.disk.read(name) for name in machine.disk.durable}
        network.wait(self.rng.uniform(1, 4))
        machine.crash()
        machine.disk.durable = copy
        self.watchdog.forget_what_nobody_holds(machine)
        network.separate([machine], self.machines)  # Alone, it has every chance to move again.
        network.wait(12)
        network.apart = set()
        network.wait(10)
        self._are_people_idle = False
        self.seen["backups"] += 1

    def _let_evidence_spread(self):
        """At a conviction the storm pauses, and every honest seat there must learn of it."""
        network = self.network
        self._are_people_idle, self.cheat.is_active = True, False
        self._stop_faults()
        network.wait(15)
        self._are_people_idle, self.cheat.is_active = False, True
        statuses = [m.core.stage.status() for m in self.honest if m.table]
        free = [s.position for s in statuses if s.seated and not (s.signed or s.position.won)]
        stopped = {position.seating for position in free if position.stopped}
        assert all(at.stopped for at in free if at.seating in stopped), "a node kept its evidence"

    def _stop_faults(self):
        self.network.apart, self.network.loss = set(), 0
        for machine in self.machines:
            machine.disk.writes_left, machine.disk.full, machine.mute_until = None, False, 0

    # The calm

    def _calm(self):
        network = self.network
        network.latency, network.repeats = (0.001, 0.01), 0
        self._stop_faults()
        # Whoever knew of the others only through someone who has gone needs multicast now.
        network.multicast = self._is_calm = True
        for machine, guest in self.guests.items():
            guest.is_calm = True
            machine.send_command(StepAway(None))
        self._arrive()
        if self.villain:
            self._outlast_the_villain()
        before = set(self.watchdog.endings)
        self._play_until(lambda: self._common_ending(before) or self._nobody_can_go_on())
        if logs := self._common_ending(before):
            self._check_logs(logs)

    def _outlast_the_villain(self):
        """A cheat may go on to the end of a game. Nobody can make it open a table, or host one."""
        if not any(machine.table for machine in self.honest):
            if self.cheat:
                self.cheat.is_active = False
            self._play_until(lambda: any(machine.table for machine in self.honest))
        for machine in self.honest:
            self.guests[machine].shuns = self.watchdog.keys_of([self.villain])
        if self.cheat and self.rng.random() < 0.4:
            self.seen["cheats that stay"] += 1
            self._play_until(
                lambda: any(self.guests[m].lobby for m in self.honest) or self._nobody_can_go_on()
            )
        self._lose_the_villain()

    def _lose_the_villain(self):
        self._gone = self.villain
        self.villain.crash()

    def _play_until(self, is_done):
        """The table must never stand still for long: only a cheat can stall it."""
        network, heads, moved_at = self.network, set(), self.network.now
        end, patience = network.now + _LONGEST_CALM, STALL + (60 if self.cheat else -20)
        while not is_done():
            network.wait(0.5)
            now_at = {machine.table.progress.head for machine in self.honest if machine.table}
            heads, moved_at = heads | now_at, moved_at if now_at <= heads else network.now
            assert network.now < moved_at + patience, f"the table is stuck: {self._report()}"
            assert network.now < end, f"the table never comes together: {self._report()}"

    def _common_ending(self, before):
        """The logs of a game that has ended since, if every honest node has seen it end."""
        endings = (logs for head, logs in self.watchdog.endings.items() if head not in before)
        return next((logs for logs in endings if len(logs) == len(self.honest)), None)

    def _nobody_can_go_on(self):
        """Whether every honest person is out of an unfinished game, or has no seat in it."""
        tables = [machine.table for machine in self.honest]
        is_so = self.villain and all(
            table
            and not table.lobby
            and not any(map(table.shown.state.standing, table.local_seats))
            for table in tables
        )
        self.seen["nobody left to go on"] = int(bool(is_so))
        return is_so

    def _check_logs(self, logs):
        (log, *others) = set(logs.values())
        assert not others, "logs diverged"
        known = [games.find(name).game for name in {"race", "knockout", self.game}]
        assert verify(BytesIO(log), known).kind == "finished"
        self.network.wait(0.1)
        for machine in self.honest:
            for folder in machine.disk.folders():
                if stored := machine.disk.read(f"games/{folder}/game.tablee"):
                    self._check_stored(machine, verify(BytesIO(stored), known))
        self.seen["finished"] += 1

    def _check_stored(self, machine, verdict):
        assert verdict.kind in ("finished", "unfinished", "cheated"), (
            f"{machine.name}: {verdict.kind}"
        )

    def _report(self):
        lines = []
        for machine in self.machines:
            status = machine.core and machine.core.stage.status()
            at = status and status.position
            lines.append(
                f"{machine.name}{'!' * (machine is self.villain)} {type(machine.stage).__name__}"
                + (f" {at.game[:2].hex()}/{at.seating[:2].hex()}@{at.step}" if at else "")
                + "".join(f" {flag}" for flag in ("won", "stopped") if at and getattr(at, flag))
                + "".join(f" {flag}" for flag in _FLAGS if status and getattr(status, flag))
            )
        return "; ".join(lines)


def _companions(machines, rng):
    """The names of those who share each machine's keyboard. Six people fill a tiny game."""
    sharing = rng.sample(machines, min(rng.choice([0, 0, 0, 0, 1, 2]), 5 - len(machines)))
    return {machine: (f"{machine.name}b",) * (machine in sharing) for machine in machines}


def _follows_a_game(machine):
    """Whoever comes after a game has ended is shown only the next lobby."""
    place = getattr(machine.core and machine.core.stage, "place", None)
    return place is not None and place.ledger is not None


def _was_ready(machine):
    return TableFile(machine.disk, machine.disk.tables()[-1]).read().in_lobby


_FLAGS = ("seated", "draft", "agrees", "refuses", "frozen", "signed", "rejects")
