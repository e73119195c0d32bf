"""What the two simulators share: choosing with the network, and recording it for `tune`."""

from typing import NamedTuple, TypeAlias

import numpy as np

HIDDEN_FACTS = 12

Weights: TypeAlias = tuple[np.ndarray, ...]


class Tape(NamedTuple):
    """Decisions, in order. Those of decision i are ``options[starts[i]:starts[i + 1]]``.

    ``summaries`` hold the options' mean under the policy, then facts hidden from the seat: only
    the critic reads them. ``follows`` is the seat's next decision in the round, or -1, and then
    ``rewards`` has what the round brought. ``latest`` is by seat, and ``size`` is one number.
    """

    options: np.ndarray
    starts: np.ndarray
    chosen: np.ndarray
    chances: np.ndarray
    summaries: np.ndarray
    follows: np.ndarray
    rewards: np.ndarray
    latest: np.ndarray
    size: np.ndarray


def blank_tape(decisions: int, features: int) -> Tape:
    return Tape(
        options=np.zeros((12 * decisions, features), np.float32),
        starts=np.zeros(decisions + 1, np.int64),
        chosen=np.zeros(decisions, np.int64),
        chances=np.zeros(decisions, np.float32),
        summaries=np.zeros((decisions, features + HIDDEN_FACTS), np.float32),
        follows=np.zeros(decisions, np.int64),
        rewards=np.zeros(decisions, np.float32),
        latest=np.full(6, -1),
        size=np.zeros(1, np.int64),
    )


def cards_of(cards: int) -> list[int]:
    """Each card of a set, alone."""
    found = []
    while cards:
        found.append(cards & -cards)
        cards &= cards - 1
    return found


def shuffled(cards: int) -> np.ndarray:
    order = np.array(cards_of(cards))
    for index in range(len(order)):
        other = np.random.randint(index + 1)
        order[index], order[other] = order[other], order[index]
    return order


def offer(tape: Tape, number: int, features: list[float]) -> None:
    """Write down one option of the coming decision."""
    row = tape.options[tape.starts[tape.size[0]] + number]
    for index, value in enumerate(features):
        row[index] = value


def score_of(network: Weights, row: np.ndarray, first: np.ndarray, second: int) -> np.float32:
    w1, b1, w2, b2, w3, _ = network
    for j in range(len(first)):
        total = b1[j]
        for i in range(len(row)):
            total += w1[j, i] * row[i]
        first[j] = max(total, np.float32(0))
    score = np.float32(0)
    for j in range(second):
        total = b2[j]
        for i in range(len(first)):
            total += w2[j, i] * first[i]
        score += w3[0, j] * max(total, np.float32(0))
    return score


def decide(tape: Tape, network: Weights, seat: int, count: int, hidden_facts: list[float]) -> int:
    """Draw one of the options offered, by the softmax of their scores, and record it."""
    now = tape.size[0]
    options = tape.options[tape.starts[now] : tape.starts[now] + count]
    hidden, chances = np.empty(len(network[1]), np.float32), np.empty(count, np.float32)
    for number in range(count):
        chances[number] = score_of(network, options[number], hidden, len(network[3]))
    best, total = chances.max(), 0.0
    for number in range(count):
        chances[number] = np.exp(chances[number] - best)
        total += chances[number]
    summary, dice, choice = tape.summaries[now], np.random.random(), 0
    summary[:] = 0
    for number in range(count):
        chances[number] /= total
        if dice > 0 and chances[number] > 0:
            choice = number
        dice -= chances[number]
        for index in range(options.shape[1]):
            summary[index] += chances[number] * options[number, index]
    for index, value in enumerate(hidden_facts):
        summary[options.shape[1] + index] = value
    if now + 100 < len(tape.chosen) and tape.starts[now] + 1000 < len(tape.options):
        tape.chosen[now], tape.chances[now], tape.follows[now] = choice, chances[choice], -1
        if tape.latest[seat] >= 0:
            tape.follows[tape.latest[seat]] = now
        tape.latest[seat], tape.starts[now + 1] = now, tape.starts[now] + count
        tape.size[0] += 1
    return choice


def reward(tape: Tape, seat: int, gain: float, points: np.ndarray, seats: int) -> None:
    """End the seat's round, given how much its chance of winning the game has risen.

    Points count a little by themselves, so that it plays well in a game that is all but decided.
    """
    lead = (points.sum() - points[seat]) / (seats - 1) - points[seat]
    if tape.latest[seat] >= 0:
        tape.rewards[tape.latest[seat]] = 5 * gain + lead / 300
    tape.latest[seat] = -1
