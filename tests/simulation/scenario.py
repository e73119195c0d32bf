"""One seeded game: a random table, a storm of faults, then calm, in which the game must end."""

from collections import Counter
from io import BytesIO

from tablee_node import games
from tablee_node._core.limits import STALL
from tablee_node.intents import Host, Join, Options, Watch
from tablee_protocol import verify

from .network import Network
from .people import Cheat, Person
from .watchdog import Watchdog


class Scenario:
    """``plot`` is None, ``cheat``, ``quitter`` (someone never comes back) or ``backup``."""

    def __init__(self, seed):
        self.network = network = Network(seed)
        self.rng = rng = network.rng
        self.seen = Counter()
        self.plot = rng.choice([None, None, "cheat", "cheat", "quitter", "backup"])
        self.players = [network.machine(f"P{n}") for n in range(rng.choice([2, 2, 3, 3, 3, 4]))]
        self.villain = rng.choice(self.players) if self.plot in ("cheat", "quitter") else None
        self.honest = [machine for machine in self.players if machine is not self.villain]
        self.people = [Person(machine) for machine in self.players]
        self.cheat = None
        if self.plot == "cheat":
            victims = rng.sample(self.honest, rng.randint(1, len(self.honest)))
            self.cheat = Cheat(self.villain, rng.choice(Cheat.KINDS), rng.randint(0, 25), victims)
        self.watchdog = Watchdog(self.honest)
        self.spectator = network.machine("S") if rng.random() < 0.2 else None
        self.gone = False
        self._backup = None

    def run(self):
        self._sit_down()
        self._storm()
        self._calm()
        self._check_logs()
        return self.seen

    def _sit_down(self):
        network, rng, (host, *guests) = self.network, self.rng, self.players
        game = games.find(rng.choice(["huit", "huit", "huit", "rami"])).game
        rules = {option.key: rng.choice(option.values) for option in game.options}
        rules |= {"target": rng.choice([1, 1, 1, 15])} | (
            {"buybacks": rng.choice([0, 0, 1])} if game.name == "rami" else {}
        )
        cast = ("random",) * (rng.random() < 0.3)
        network.multicast = rng.random() < 0.5
        if len(guests) > 1 and rng.random() < 0.4:
            network.separate(guests, guests)
        self._always_apart = set(network.apart)
        options = Options(pace=0.2)
        host.start(
            Host(host.name, game.name, "T", cast, rules, len(self.players) + len(cast)), options
        )
        for guest in guests:
            guest.start(Join(guest.name, "t" if network.multicast else host.address), options)
        if self.spectator:
            self.spectator.start(Watch(host.address))
        seated = [*self.players, *filter(None, [self.spectator])]
        network.until(lambda: all(machine.table for machine in seated))
        network.wait(0.1)
        for machine in self.players:
            machine.on_stop = lambda machine=machine: self._come_back(machine)

    def _come_back(self, machine):
        def restart():
            machine.disk.full = False
            if not machine.core and not (self.gone and machine is self.villain):
                machine.resume()

        assert machine.error is None or machine.error.reason == "disk-full", machine.error
        self.seen["restarts"] += 1
        self.network.after(self.network.timing.uniform(0.1, 8), restart)

    def _storm(self):
        network, rng = self.network, self.rng
        network.latency = (0.001, rng.choice([0.01, 0.1, 0.5]))
        network.loss, network.repeats = rng.choice([0, 0.02, 0.1]), rng.choice([0, 0.05])
        faults = [self._cut_power_in_a_write] * 4 + [self._partition, self._heal] * 2
        faults += [self._crash_everyone, self._fill_disk, self._move_house]
        moments = rng.randint(3, 12)
        copied, restored = sorted(rng.sample(range(moments), 2))
        for moment in range(moments):
            network.wait(rng.expovariate(1 / 4))
            fault = rng.choice(faults)
            if self.plot == "backup" and moment in (copied, restored):
                fault = self._copy_home if moment == copied else self._restore_home
            self.seen[fault.__name__.strip("_")] += 1
            fault()

    def _cut_power_in_a_write(self):
        self.rng.choice(self.players).disk.writes_left = self.rng.randint(0, 12)

    def _crash_everyone(self):
        for machine in self.players:
            machine.crash()

    def _fill_disk(self):
        self.rng.choice(self.players).disk.full = True

    def _partition(self):
        group = self.rng.sample(self.players, self.rng.randint(1, len(self.players) - 1))
        self.network.separate(group, [m for m in self.network.machines if m not in group])

    def _heal(self):
        self.network.apart = set(self._always_apart)

    def _move_house(self):
        # With no multicast, nodes find each other only if at most one has a new address.
        if self.network.multicast or (self.seen["move_house"] == 1 and not self.plot):
            machine = self.rng.choice(self.players)
            machine.host = self.network.new_host()
            for wire in list(machine.wires.values()):
                wire.cut()

    def _copy_home(self):
        """If possible as its player is about to choose, which is when a copy is most dangerous."""
        network, end = self.network, self.network.now + 20

        def choosers():
            return [m for m in self.players if m.table and len(m.table.view.moves) > 1]

        network.until(lambda: choosers() or network.now > end)
        machine = self.rng.choice(choosers() or self.players)
        self._backup = machine, {name: machine.disk.read(name) for name in machine.disk.durable}
        network.wait(1)

    def _restore_home(self):
        machine, copy = self._backup
        machine.crash()
        machine.disk.durable = copy
        self.watchdog.forget_what_nobody_holds(machine)
        # Alone for a while, it has every chance to move again.
        self.network.separate([machine], self.players)
        self.network.wait(12)

    def _calm(self):
        network = self.network
        network.latency, network.loss, network.repeats = (0.001, 0.01), 0, 0
        network.apart = set() if self.villain else set(self._always_apart)
        for machine in self.players:
            machine.disk.writes_left, machine.disk.full = None, False
        if self.cheat:
            self._play_until(lambda: self._has_ended() or self._is_stalled())
            network.wait(20)
            self._check_convictions()
        if self.villain:
            self.gone = True
            self.villain.crash()
            # Whoever learnt of the others only through it needs multicast now.
            network.multicast = True
            network.wait(25)
            self._agree_in_a_storm()
            for person in self.people:
                person.may_go_on = lambda table: table.progress.winners is None
                person.look()
        self._play_until(self._has_finished if self.villain else self._has_ended)
        network.wait(10)

    def _agree_in_a_storm(self):
        """People go on without the villain, and nobody else, while more faults strike."""
        network, rng = self.network, self.rng

        def only_the_villain_leaves(table):
            people = [table.charter.players[seat] for seat in table.sequel.leavers]
            names = {player.name for player in people if player.runner is None}
            return table.progress.winners is None and names == {self.villain.name}

        for person in self.people:
            person.may_go_on = only_the_villain_leaves
            person.look()
        network.latency = (0.001, rng.choice([0.01, 0.2]))
        for _ in range(rng.randint(0, 3)):
            fault = rng.choice([self._cut_power_in_a_write, self._partition, self._crash_everyone])
            self.seen["faults in an agreement"] += 1
            fault()
            network.wait(rng.expovariate(2))
        network.wait(rng.uniform(0, 20))
        network.latency, network.apart = (0.001, 0.01), set()
        for machine in self.players:
            machine.disk.writes_left = None
        network.wait(30)

    def _play_until(self, done):
        """However long the game, it must never stand still for much longer than a stall."""

        def progress():
            return [machine.table and machine.table.progress.head for machine in self.honest]

        while not done():
            before = progress()
            self.network.until(lambda: done() or progress() != before, STALL + 40)  # noqa: B023

    def _has_ended(self):
        return all(machine.table and machine.table.progress.is_over for machine in self.honest)

    def _is_stalled(self):
        """A cheat may simply stop playing; the others must then be able to go on without it."""
        tables = [machine.table for machine in self.honest]
        return all(table and table.sequel.leavers and not table.company.absent for table in tables)

    def _has_finished(self):
        """A person who is out of the game, and alone, has nobody to go on with."""
        tables = [machine.table for machine in self.honest]
        if not all(tables):
            return False
        all_out = not any(t.seat is not None and t.shown.state.standing(t.seat) for t in tables)
        if all_out and all(table.sequel.leavers or table.progress.conviction for table in tables):
            self.seen["nobody left to go on"] = 1
            return True
        return all(table.progress.winners is not None for table in tables)

    def _check_convictions(self):
        found = [machine.table.progress.conviction for machine in self.honest]
        assert all(found) or not any(found), f"only some honest nodes have convicted: {found}"
        self.seen["convictions"] += all(found)
        if all(found):
            for machine in self.honest:
                verdict = self._verdict(machine)
                assert (verdict.kind, verdict.culprit) == (
                    "cheated",
                    machine.table.progress.conviction.seat,
                )
        else:
            assert len({machine.table.progress.head for machine in self.honest}) == 1, (
                "logs diverged"
            )

    def _log(self, machine):
        if machine.table.seat is None:
            return machine.core.stage.log()
        return machine.disk.read(f"games/{machine.disk.folders()[-1]}/game.tablee")

    def _verdict(self, machine):
        return verify(BytesIO(self._log(machine)), [machine.table.game])

    def _check_logs(self):
        first = self.honest[0]
        if first.table.progress.conviction or first.table.progress.winners is None:
            return
        assert len({self._log(machine) for machine in self.honest}) == 1, "logs diverged"
        assert self._verdict(first).kind == "finished"
        log, game = self._log(first), first.table.id
        for place, (entry, author) in self.watchdog.sent.items():
            assert place[0] != game or entry in log, f"{author.name} sent what no step called for"
        if self.spectator and not self.villain and not self.seen["move_house"]:
            assert self._log(self.spectator) == log, "the spectator was left behind"
        self.seen["finished"] += 1
        self.seen["sequels"] += first.table.charter.continues is not None
