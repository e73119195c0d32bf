"""The unit M, and how a figure is printed."""

import time
from collections import Counter
from random import Random
from statistics import median, quantiles

from btclib_secp256k1 import keys

_SCALARS = [Random(number).getrandbits(255) for number in range(500)]
_BETWEEN = 20
_POINT = keys.pubkey_from_prvkey(2**200 + 7, compressed=False)


def cpu(work):
    """The CPU seconds that the work takes, leaving out other threads'."""
    start = time.thread_time()
    work()
    return time.thread_time() - start


def multiplication(samples=500):
    """M: the seconds of one variable-time multiplication, the quickest kind, of any point."""

    def multiply(count):
        for scalar in _SCALARS[:count]:
            keys.pubkey_tweak_mul(_POINT, scalar, compressed=False)

    multiply(10)  # Just after a sleep, the first few are slower.
    return cpu(lambda: multiply(samples)) / samples


def in_m(work):
    """The work's CPU time in seconds, and in M as measured just before and just after."""
    before, seconds, after = multiplication(), cpu(work), multiplication()
    return seconds, 2 * seconds / (before + after)


class Meter:
    """What each of several nodes spends, in seconds and in M.

    A shared machine's speed changes within a second, so M is sampled after each piece of work.
    """

    def __init__(self):
        self.seconds, self.units, self._m = Counter(), Counter(), multiplication(_BETWEEN)

    def __call__(self, node, work, *arguments):
        start = time.thread_time()
        result = work(*arguments)
        seconds = time.thread_time() - start
        before, self._m = self._m, multiplication(_BETWEEN)
        self.seconds[node] += seconds
        self.units[node] += 2 * seconds / (before + self._m)
        return result


def show(what, figure, target="", holds=None):
    verdict = "" if holds is None else f"  [{target}: {'met' if holds else 'MISSED'}]"
    print(f"  {what:<46}{figure}{verdict}", flush=True)


def show_ratio(what, pairs, against, target):
    """Each pair is our CPU time and the other's just after. Their median ratio is judged."""
    ratio = median(ours / theirs for ours, theirs in pairs)
    ours, theirs = (median(column) * 1000 for column in zip(*pairs, strict=True))
    figure = f"{ratio:.0%} of {against}: {ours:,.0f} ms against {theirs:,.0f} ms"
    show(what, figure, f"at most {target:.0%}", ratio <= target)


def show_m(samples):
    """Times in seconds mean little without it: a shared machine's speed changes by the second."""
    tenths = [f"{seconds * 1e6:.0f}" for seconds in quantiles(samples, n=10)]
    show("M meanwhile", f"median {tenths[4]} µs, 80% from {tenths[0]} to {tenths[8]}")
