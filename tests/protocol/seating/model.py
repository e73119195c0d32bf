"""A model of the agreement, which explores every delivery and every crash within bounds.

    python -m tests.protocol.seating.model AB ABD ao 2 1 [RULE...]

The arguments are the honest seats, the first seats (- for a lobby), a round's steps, the most
proposals, the rounds that end the game, and any rules to remove.

A log is a string. {A0B0D} is a charter, which voids an unscored round, and [A1B0D] a seating; a
digit is that seat's nonce. Step a is the first seat's move; d is D's move, and e its second story;
o is the opening, owed by all, which scores the round. A proposal's id is the log that ends with it.
A seating among the same seats changes nothing, and its round goes on. Any other starts it afresh,
yet a seat that stays is taken to keep its hand, so that the rules are safe even where it does.

D stands for all the dishonest seats. It has signed everything, so only honest signatures are kept,
and it sits in every proposal, which only gives it more power. A seat acts on any signatures that
exist, at any time or never: that is delay, loss, partition and selective delivery. A seat that has
convicted D is one that closes no more steps. People consent to anything.

It leaves out standings, seats that are out of the game, and `leaving`.
"""

import re
import sys
from collections import deque
from functools import cache, reduce
from itertools import combinations
from typing import NamedTuple

RULES = {
    "certificate": "a seat enters a proposal only with all of its signatures",
    "nonce": "it agrees only if the proposal holds its present nonce, which then changes",
    "last": "it enters only the last proposal that it signed",
    "mute": "held, it signs no entry",
    "still": "held, its referee does not move",
    "head": "the proposal's log holds its head, unless the proposal deals it a new hand",
    "narrow": "a seat that stays is not dealt such a new hand, whoever else comes or goes",
    "scored": "the proposal's log holds all of its scored rounds",
    "ahead": "held, it may agree to a log that goes further than its own",
    "return": "for a charter, or as a newcomer, it may drop its unscored steps",
    "new-id": "entries after a seating are under the seating's id",
    "ending": "held by a seating, it may take a finished log that goes on from its head",
    "ending-head": "it takes no finished log that lacks its head",
    "store-agreement": "an agreement is stored before it is sent",
    "store-score": "a score is stored before it is shown",
}


class Seat(NamedTuple):
    """An honest seat. ``held`` is the last proposal signed, and ``disk`` what a crash restores.

    The last two only serve the checks: the scores shown, and the seats that it went on without.
    """

    head: str
    held: str
    nonce: int
    disk: tuple
    shown: str = ""
    left: str = ""


@cache
def prefixes(log):
    """The log as it stood at each of its heads, from the empty one on."""
    return ["", *(log[: token.end()] for token in re.finditer(r"[a-z]|[\[{].*?[\]}]", log))]


def before(proposal):
    return prefixes(proposal)[-2]


def present_id(log):
    return log.rstrip("adeo")


@cache
def seats(log):
    proposal = present_id(log)
    return re.findall("[A-Z]", proposal[len(before(proposal)) :]) if log else []


def scored(log):
    return log[: log.rfind("o") + 1]


def common(one, other):
    return max((p for p in prefixes(one) if other.startswith(p)), key=len)


@cache
def proposals(log):
    return [p for p in prefixes(log) if p and p == present_id(p)]


def renews(log):
    """Whether the log's last item makes the next step the first of a round."""
    return log[-1] in "o}" or (log[-1] == "]" and seats(log) != seats(before(log)))


@cache
def turn(log):
    """How many steps the round has had."""
    start = max(len(p) for p in prefixes(log)[1:] if renews(p))
    return len(re.sub("[^a-z]", "", log[start:]))


@cache
def dealt(s, log):
    """The log up to the point where this seat last got a new hand."""
    return max(
        (p for p in prefixes(log)[1:] if p[-1] in "o}" or s not in seats(before(p))), key=len
    )


def groups(of):
    return [group for size in range(len(of)) for group in combinations(of, size + 1)]


class Model:
    def __init__(self, honest, first, steps, most, rounds, *without):
        self.honest, self.steps, self.most, self.rounds = honest, steps, int(most), int(rounds)
        self.root = "" if first == "-" else f"{{{first}}}"
        self.rules = RULES.keys() - set(without)
        for name in ("logs", "open_step", "may_agree", "offers", "two_stories", "split"):
            setattr(self, name, cache(getattr(self, name)))

    # What exists, given the honest signatures

    def is_over(self, log):
        return log.count("o") >= self.rounds

    def open_step(self, log):
        """Its possible outcomes, and the honest seats that owe it."""
        if not log or self.is_over(log):
            return "", ()
        kind = self.steps[turn(log)]
        owing = {"a": seats(log)[:1], "d": [], "o": seats(log)}[kind]
        return "de" if kind == "d" else kind, [s for s in owing if s != "D"]

    def is_certified(self, proposal, signed):
        return all((s, "agree", proposal) in signed for s in seats(proposal) if s != "D")

    def logs(self, signed):
        """Every log that verifies."""
        agreed = {p for _, kind, p in signed if kind == "agree" and self.is_certified(p, signed)}
        found = [self.root, *sorted(agreed)]
        for log in found:
            outcomes, owing = self.open_step(log)
            if all((s, "entry", log) in signed for s in owing):
                found += [log + outcome for outcome in outcomes]
        return tuple(found)

    def offers(self, nonces, signed):
        """The proposals that someone has signed, and those that anyone could make now."""
        found = sorted({p for _, kind, p in signed if kind == "agree"})
        for group in groups(nonces) if len(found) < self.most else ():
            body = "".join(group) + "D"
            for log in self.logs(signed):
                found.append(f"{log}{{{body}}}")
                if log and not self.is_over(log):
                    # In the second, D replaces everyone and then invites them back.
                    found += [f"{log}[{body}]", f"{log}[D][{body}]"]
        return found

    # What an honest seat does

    def may_agree(self, s, head, is_held, proposal):
        """The rules on logs of `Agreement.check`."""
        if "scored" in self.rules and not proposal.startswith(scored(head)):
            return False
        if "ahead" not in self.rules and is_held and not head.startswith(before(proposal)):
            return False
        if "head" not in self.rules or proposal.startswith(head):
            return True
        if "narrow" not in self.rules and renews(proposal):
            return True
        return "return" in self.rules and (proposal[-1] == "}" or s not in seats(before(proposal)))

    def may_take(self, seat, log):
        """`Agreement.take_ending`, for a log that is over."""
        is_free = not seat.held or (seat.held[-1] == "]" and "ending" in self.rules)
        if "ending-head" not in self.rules:
            return is_free and log != seat.head and log.startswith(scored(seat.head))
        same_seating = present_id(log) == present_id(seat.head)
        return is_free and same_seating and log != seat.head and log.startswith(seat.head)

    def acts(self, s, seat, nonces, signed):
        """Each thing that the seat may do: its name, the seat after it, whether that is stored, and
        the signature that it sends.
        """
        logs, rules = self.logs(signed), self.rules
        outcomes, owing = self.open_step(seat.head)
        entry = (s, "entry", seat.head)
        if s in owing and entry not in signed and not (seat.held and "mute" in rules):
            head = seat.head + "a" * (outcomes == "a" and not seat.held)
            yield f"signs after {seat.head}", seat._replace(head=head), True, entry
        for outcome in "" if seat.held and "still" in rules else outcomes:
            if (head := seat.head + outcome) in logs:
                yield f"closes {head}", seat._replace(head=head), False, None
        for log in logs:
            if log[-1:] == "o" and self.is_over(log) and self.may_take(seat, log):
                yield f"takes {log}", seat._replace(head=log, held=""), False, None
        for p in self.offers(nonces, signed):
            fits = self.may_agree(s, seat.head, bool(seat.held), p)
            if (s, "agree", p) not in signed:
                if fits and f"{s}{seat.nonce if 'nonce' in rules else ''}" in p[len(before(p)) :]:
                    held = seat._replace(held=p, nonce=seat.nonce + 1)
                    yield f"agrees to {p}", held, "store-agreement" in rules, (s, "agree", p)
                continue
            is_awaited = seat.held == p or (seat.held and fits and "last" not in rules)
            if is_awaited and (p in logs or "certificate" not in rules):
                left = "".join(t for t in self.honest if t in seat.left or t not in seats(p))
                yield f"enters {p}", seat._replace(head=p, held="", left=left), False, None
        if seat[:3] != seat.disk:
            yield "crashes", Seat(*seat.disk, *seat[3:]), False, None

    def successors(self, table, signed):
        nonces = tuple(f"{s}{seat.nonce}" for s, seat in zip(self.honest, table, strict=True))
        for place, s in enumerate(self.honest):
            for name, seat, is_stored, signature in self.acts(s, table[place], nonces, signed):
                shown = scored(seat.head) if seat.head.startswith(seat.shown) else seat.shown
                stores = is_stored or (shown != seat.shown and "store-score" in self.rules)
                now = Seat(*seat[:3], seat[:3] if stores else seat.disk, shown, seat.left)
                after = (*table[:place], now, *table[place + 1 :])
                yield f"{s} {name}", (after, signed | {signature} if signature else signed)

    # The promises

    def two_stories(self, signed):
        entries = sorted((s, log) for s, kind, log in signed if kind == "entry")
        for (s, x), (t, y) in combinations(entries, 2):
            # A seating takes the number of the open step, and so does a charter here.
            same_step = len(prefixes(x)) == len(prefixes(y))
            same_id = present_id(x) == present_id(y) or "new-id" not in self.rules
            if s == t and same_step and same_id:
                return f"honest {s} can be convicted"
            u, v = (log + "a" * (self.open_step(log)[0] == "a") for log in (x, y))
            if s == t and dealt(s, x) == dealt(s, y) and common(u, v) not in (u, v):
                return f"{s} plays one hand in two branches"
        return None

    def split(self, views, logs):
        """Whether some group has no proposal that all of it would sign, with no help from D."""
        for group in groups(views):
            body, heads = "".join(view[0] for view in group), [view[1] for view in group]

            def meet(end, group=group, heads=heads):
                leads = [log for log in (*logs, *heads) if end[0] == "{" or not self.is_over(log)]
                return any(all(self.may_agree(*v[:3], log + end) for v in group) for log in leads)

            has_parted = any(t in view[3] for view in group for t in body)
            furthest = max(map(scored, heads), key=len)
            if not all(furthest.startswith(scored(head)) for head in heads):
                if not has_parted:
                    return f"{body} have scored apart"
            elif not meet(f"{{{body}}}"):
                return f"{body} cannot meet again, even by a charter"
            elif has_parted or any(map(self.is_over, heads)) or not all(heads):
                continue
            elif not meet(f"[{body}D]") and not self.needs_new_hands(heads):
                return f"{body} cannot go on with their round, and nobody is convicted"
        return None

    def needs_new_hands(self, heads):
        """Whether, since these heads parted, D told two stories or the round was started afresh."""
        fork = len(reduce(common, heads))
        later = [p for head in heads for p in proposals(head) if len(p) > fork]
        stories = {one[len(common(one, other)) :][:1] for one in heads for other in heads}
        return any(map(renews, later)) or {"d", "e"} <= stories

    def fault(self, table, signed):
        logs = self.logs(signed)
        for s, seat in zip(self.honest, table, strict=True):
            if not seat.head.startswith(seat.shown):
                return f"{s} loses a scored round"
            if seat.head and seat.head not in logs:
                return f"{s} is in a game that one of its seats did not sign"
            ends = [log for log in logs if log == seat.head + "o" and self.is_over(log)]
            if seat.held[-1:] == "]" and not all(self.may_take(seat, log) for log in ends):
                return f"{s} is held, and cannot learn who won"
        views = tuple(
            (s, seat.head, bool(seat.held), seat.left)
            for s, seat in zip(self.honest, table, strict=True)
        )
        return self.two_stories(signed) or self.split(views, logs)

    def start(self):
        heads = [self.root if s in self.root else "" for s in self.honest]
        return tuple(Seat(head, "", 0, (head, "", 0)) for head in heads), frozenset()

    def explore(self):
        """The first broken promise or None, the shortest way to it, and how many states it saw."""
        came_from, queue = {self.start(): None}, deque([self.start()])
        while queue:
            state = queue.popleft()
            for name, new in self.successors(*state):
                if new in came_from:
                    continue
                came_from[new] = name, state
                queue.append(new)
                if fault := self.fault(*new):
                    trace = []
                    while came_from[new]:
                        name, new = came_from[new]
                        trace.insert(0, name)
                    return fault, trace, len(came_from)
        return None, [], len(came_from)


if __name__ == "__main__":
    print(*Model(*sys.argv[1:]).explore(), sep="\n")
