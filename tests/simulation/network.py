"""Machines that run the real `Core`, and the wires between them, in simulated time."""

import heapq
from itertools import count
from random import Random

from msgspec.structs import replace

from tablee_node._core.core import Core
from tablee_node._core.timings import BEAT, GATHERING, LINK_SILENCE
from tablee_node.errors import NodeError
from tablee_node.intents import Address, Options, Resume
from tablee_node.snapshots import Table

from .disk import PowerCut, SimDisk

PORT = 7878


class Machine:
    """A node's environment. ``stage`` is what its console would show, ``error`` why it stopped."""

    def __init__(self, network, name):
        self.network, self.name = network, name
        self._entropy = Random(network.rng.random())
        self.disk = SimDisk(Random(network.rng.random()))
        self.host = network.new_host()
        self.core = self.stage = self.error = None
        self.chat = ()
        self.options = Options()
        self.wires = {}
        self.on_stage = lambda stage: None
        self.on_poll = self.on_stop = lambda: None
        self.on_send = lambda peer, data: data
        self.mute_until = 0.0  # Until then it hears the others, but all that it sends is lost.
        self.redraws_after = 0.0  # With a delay, one snapshot serves for many polls.
        self._wake = self._gathers_until = None
        self._will_redraw = False

    @property
    def address(self):
        return Address(self.host, PORT)

    @property
    def key(self):
        return self.core.context.key

    @property
    def keys(self):
        """Those of all the people at its keyboard, once it is at a table."""
        return {self.key, *self.core.context.people}

    @property
    def table(self):
        return self.stage if isinstance(self.stage, Table) else None

    def start(self, intent, options=None):
        self.options, self.error = options or self.options, None
        try:
            self.core = Core(self, intent, self.options)
        except (PowerCut, NodeError) as error:
            self._stop(error)
        self.tell(lambda core: None)
        return self

    def resume(self, at=None):
        return self.start(Resume((self.disk.folders() or self.disk.tables())[-1], at))

    def send_command(self, command):
        self.tell(lambda core: core.command(command))

    def quit(self):
        try:
            self.core.leave()
        except (PowerCut, NodeError) as error:
            self._stop(error)
        else:
            self._stop(None)

    def crash(self):
        self._stop(PowerCut())

    def tell(self, job):
        if self.core is None:
            return
        try:
            job(self.core)
            if self._is_gathering():
                return
            deadline = self.core.poll()
        except (PowerCut, NodeError) as error:
            self._stop(error)
            return
        self.on_poll()
        if self._wake is None or deadline < self._wake:
            self._wake = deadline
            self.network.at(deadline, lambda: self._ring(deadline))
        if not self.redraws_after:
            self.redraw()
        elif not self._will_redraw:
            self._will_redraw = True
            self.network.after(self.redraws_after, self.redraw)

    def redraw(self):
        self._will_redraw = False
        if self.core is None:
            return
        snapshot = self.core.snapshot()
        self.chat = snapshot.chat
        if snapshot.stage != self.stage:
            self.stage = snapshot.stage
            self.on_stage(self.stage)

    def _is_gathering(self):
        """As the engine does, put off the poll while the rest of a step's entries come."""
        if self._gathers_until is None and self.core.stage.gathering:
            self._gathers_until = self.network.now + GATHERING
            self.network.at(self._gathers_until, lambda: self.tell(lambda core: None))
        if not self.core.stage.gathering or self.network.now >= self._gathers_until:
            self._gathers_until = None
        return self._gathers_until is not None

    def _ring(self, deadline):
        if self._wake == deadline:
            self._wake = None
            self.tell(lambda core: None)

    def _stop(self, error):
        self.core = self.stage = self._wake = None
        self.error = error if isinstance(error, NodeError) else None
        powerless = isinstance(error, PowerCut)
        if powerless:
            self.disk.lose_power()
        for link in list(self.wires):
            self.wires[link].cut() if powerless else self.close(link)
        self.wires = {}
        self.on_stop()

    # The Environment protocol

    unlisted = offline = False

    def now(self):
        return self.network.now

    date = now

    def note_reading(self, share):
        pass

    def entropy(self, size):
        return self._entropy.randbytes(size)

    def addresses(self):
        return (self.address,)

    def address_for(self, peer):
        return self.address

    def dial(self, addresses, key):
        core = self.core
        self.network.after(self.network.delay(), lambda: self._connect(core, addresses, key))

    def _connect(self, core, addresses, key):
        for other in self.network.machines:
            answers = other.core and other.address in addresses and key in (None, other.key)
            if self.core is core and answers and self.network.reaches(self, other):
                wire = Wire(self.network, self, other)
                mine, theirs = self.key, other.key
                other.tell(lambda c: c.opened(wire.id, mine, self.host, 0, dialled=False))  # noqa: B023
                self.tell(lambda c: c.opened(wire.id, theirs, other.host, PORT, dialled=True))  # noqa: B023
                return

    def send(self, link, data):
        """``on_send`` may change what is sent, or withhold it by giving None."""
        if (wire := self.wires.get(link)) and (data := self.on_send(wire.other(self), data)):
            wire.carry(self, data)

    def close(self, link):
        if wire := self.wires.pop(link, None):
            wire.carry(self, None)


class Wire:
    """A link. Like TCP it keeps its order; unlike TCP it may lose or repeat a message in a game."""

    def __init__(self, network, *ends):
        self.network, self.ends, self.id = network, ends, next(network.ids)
        self.alive = True
        self._free_at = dict.fromkeys(ends, 0.0)
        for end in ends:
            end.wires[self.id] = self

    def other(self, end):
        return self.ends[1 - self.ends.index(end)]

    def carry(self, sender, data):
        network, receiver, copies = self.network, self.other(sender), 1
        if data and sender.table and receiver.table:
            copies = network.copies()
        for _ in range(copies * (network.now >= sender.mute_until or data is None)):
            self._free_at[sender] = max(self._free_at[sender], network.now + network.delay())
            network.at(self._free_at[sender], lambda: self._deliver(receiver, data))

    def _deliver(self, receiver, data):
        if not self.network.reaches(*self.ends):
            self.cut()
        elif self.alive and data is None:
            self._hang_up(receiver)
        elif self.alive and self.id in receiver.wires:
            receiver.tell(lambda core: core.received(self.id, data))

    def cut(self):
        """Nothing more gets through, and each end finds out when its heartbeats stop."""
        if self.alive:
            self.alive = False
            for end in self.ends:
                self.network.after(LINK_SILENCE, lambda end=end: self._hang_up(end))

    def _hang_up(self, end):
        if end.wires.pop(self.id, None):
            end.tell(lambda core: core.closed(self.id))


class Network:
    """Timing has a generator of its own, so one message more changes no card and no plot."""

    def __init__(self, seed=0, multicast=True):
        self.rng, self.timing = Random(seed), Random(f"timing {seed}")
        self.now = 0.0
        self.ids = count(1)
        self.machines = []
        self.multicast = multicast
        self.apart = set()  # Pairs of machines that cannot hear each other.
        self.latency = (0.001, 0.01)
        self.loss = self.repeats = 0.0
        self._events = []
        self._hosts = count(1)
        self._browse()

    def machine(self, name):
        self.machines.append(Machine(self, name))
        return self.machines[-1]

    def new_host(self):
        return f"192.0.2.{next(self._hosts)}"

    def separate(self, group, others):
        self.apart |= {frozenset((a, b)) for a in group for b in others if a is not b}

    def reaches(self, a, b):
        return frozenset((a, b)) not in self.apart

    def delay(self):
        return self.timing.uniform(*self.latency)

    def copies(self):
        luck = self.timing.random()
        return 0 if luck < self.loss else 2 if luck > 1 - self.repeats else 1

    def at(self, time, action):
        heapq.heappush(self._events, (max(time, self.now), next(self.ids), action))

    def after(self, seconds, action):
        self.at(self.now + seconds, action)

    def wait(self, seconds):
        end = self.now + seconds
        while self._events[0][0] <= end:
            self._next()
        self.now = end

    def until(self, condition, within=60):
        end = self.now + within
        while not condition():
            assert self.now <= end, f"still waiting after {within} s: {self._states()}"
            self._next()

    def _states(self):
        return {m.name: m.error or type(m.stage).__name__ for m in self.machines}

    def _next(self):
        self.now, _, action = heapq.heappop(self._events)
        action()

    def _browse(self):
        self.after(BEAT / 4, self._browse)
        for machine in self.machines if self.multicast else ():
            if machine.core and machine.core.stage.looking:
                near = [m for m in self.machines if m.core and self.reaches(machine, m)]
                adverts = [
                    replace(advert, addresses=(m.address,))
                    for m in near
                    if (advert := m.core.stage.advert())
                ]
                if adverts != list(machine.core.context.adverts):
                    machine.tell(lambda core, adverts=adverts: core.set_adverts(adverts))
