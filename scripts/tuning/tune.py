"""Tune the expert for one game, from nothing, by policy gradient (PPO) on simulated games.

    pip install -e ".[tune]"
    python -m scripts.tuning.tune huit

It replaces the game's weights.json, in node/tablee_node/characters/, unless given --output.
"""

import argparse
import importlib
import json
import os
import time
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path

# The matrices are small: more threads only cost time.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np

from tablee_node.characters import _bits
from tablee_node.characters.huit import _features as huit_features
from tablee_node.characters.rami import _features as rami_features
from tablee_node.characters.rami import _melding

from . import huit_simulator, rami_simulator
from . import tape as recording
from .compiling import allow_calls_to, compiled, compiled_inexactly
from .tape import Tape, Weights, blank_tape

allow_calls_to(_bits, huit_features, rami_features, _melding, huit_simulator, rami_simulator)
allow_calls_to(recording, inexact=(recording.score_of, recording.decide))

SIMULATORS = {"huit": huit_simulator, "rami": rami_simulator}
BATCHES = {"huit": 2000, "rami": 1400}
BATCH_SIZE = 32_000
MINIBATCH_SIZE = 2_000
POLICY_LAYERS = (48, 16)
CRITIC_LAYERS = (64, 32)
LEARNING_RATE = 2e-3
GAE_LAMBDA = 0.8
PPO_CLIP = 0.2
ENTROPY_BONUS = 0.03


class TrainableNetwork:
    """A network of rectified layers and one output. ``sample`` sets the scale of its inputs."""

    def __init__(self, sample: np.ndarray, hidden: Sequence[int], rng: np.random.Generator) -> None:
        self.centre, self.scale = sample.mean(0), 1 / (sample.std(0) + 0.15)
        self.parameters = []
        for inputs, outputs in pairwise((sample.shape[1], *hidden, 1)):
            spread = (2 / inputs) ** 0.5 if outputs > 1 else 0.01
            weights = rng.normal(0, spread, (outputs, inputs)).astype(np.float32)
            self.parameters += [weights, np.zeros(outputs, np.float32)]
        self.moments = [(np.zeros_like(p), np.zeros_like(p)) for p in self.parameters]
        self.seen: list[np.ndarray] = []
        self.steps = 0

    def unscaled(self) -> Weights:
        """The parameters, for inputs as they come."""
        weights = self.parameters[0] * self.scale
        return (weights, self.parameters[1] - weights @ self.centre, *self.parameters[2:])

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        parameters, self.seen = self.unscaled(), []
        for weights, biases in zip(parameters[::2], parameters[1::2], strict=True):
            if self.seen:
                np.maximum(inputs, 0, out=inputs)
            self.seen.append(inputs)
            inputs = inputs @ weights.T
            inputs += biases
        return inputs[:, 0]

    def adam_step(self, slope: np.ndarray, rate: float) -> None:
        """One step up an objective, given its slope at each output of the last call."""
        slope = slope.astype(np.float32)[:, None]
        slopes: list[np.ndarray] = []
        for layer in reversed(range(len(self.seen))):
            slopes[:0] = [slope.T @ self.seen[layer], np.ones(len(slope), np.float32) @ slope]
            if layer:
                slope = np.dot(slope, self.parameters[2 * layer])
                slope *= self.seen[layer] > 0
        slopes[0] = (slopes[0] - np.outer(slopes[1], self.centre)) * self.scale
        self.steps += 1
        rate *= (1 - 0.999**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        for parameter, (mean, square), g in zip(self.parameters, self.moments, slopes, strict=True):
            mean += 0.1 * (g - mean)
            square += 0.001 * (g * g - square)
            parameter += rate * mean / (np.sqrt(square) + 1e-6)

    def save(self, path: Path) -> None:
        rounded = [p.astype(float).round(4).tolist() for p in self.unscaled()]
        layers = [
            json.dumps({"weights": weights, "biases": biases}, separators=(",", ":"))
            for weights, biases in zip(rounded[::2], rounded[1::2], strict=True)
        ]
        path.write_text("[\n" + ",\n".join(layers) + "\n]\n", encoding="utf-8")


@compiled
def seed_simulators(value: int) -> None:
    """Compiled code has a generator of its own, which only compiled code can seed."""
    np.random.seed(value)


@compiled
def advantages(follows: np.ndarray, rewards: np.ndarray, values: np.ndarray) -> np.ndarray:
    """How much better each decision turned out than the critic expected."""
    result = np.zeros_like(values)
    for now in range(len(values) - 1, -1, -1):
        then = follows[now]
        outcome = rewards[now] if then < 0 else values[then] + GAE_LAMBDA * result[then]
        result[now] = outcome - values[now]
    return result


@compiled_inexactly
def policy_slope(
    scores: np.ndarray,
    starts: np.ndarray,
    chosen: np.ndarray,
    before: np.ndarray,
    gains: np.ndarray,
    entropy_bonus: float,
) -> np.ndarray:
    """The slope of PPO's clipped objective, with a bonus for entropy, at each option's score."""
    slope = np.zeros_like(scores)
    for now in range(len(chosen)):
        first, last = starts[now], starts[now + 1]
        best, total, entropy = scores[first:last].max(), 0.0, 0.0
        for option in range(first, last):
            slope[option] = np.exp(max(scores[option] - best, -30))
            total += slope[option]
            entropy -= slope[option] * (scores[option] - best)
        ratio = slope[first + chosen[now]] / total / before[now]
        clipped = ratio > 1 + PPO_CLIP if gains[now] > 0 else ratio < 1 - PPO_CLIP
        push = 0 if clipped else min(ratio, 3) * gains[now]
        for option in range(first, last):
            surprise = best - scores[option] - entropy / total
            slope[option] *= (entropy_bonus * surprise - push) / total
        slope[first + chosen[now]] += push
    return slope


def record(play: Callable[[Tape, Weights], float], tape: Tape, parameters: Weights) -> list[float]:
    """Fill the tape with games, and return the simulator's measures of progress."""
    tape.size[0], measures = 0, []
    while tape.size[0] < BATCH_SIZE:
        measures.append(play(tape, parameters))
    return measures


def learn(policy: TrainableNetwork, critic: TrainableNetwork, tape: Tape, left: float) -> None:
    """One pass over the tape. ``left`` falls from 1 to 0 during the tuning."""
    size = tape.size[0]
    values = critic(tape.summaries[:size])
    gains = advantages(tape.follows, tape.rewards, values)
    targets, gains = values + gains, (gains - gains.mean()) / gains.std()
    for first, last in pairwise(np.linspace(0, size, size // MINIBATCH_SIZE + 1).astype(int)):
        part, starts = slice(first, last), tape.starts[first : last + 1]
        scores = policy(tape.options[starts[0] : starts[-1]])
        recorded = (starts - starts[0], tape.chosen[part], tape.chances[part], gains[part])
        policy.adam_step(
            policy_slope(scores, *recorded, ENTROPY_BONUS * left), LEARNING_RATE * left
        )
        critic.adam_step(
            targets[part] - critic(tape.summaries[part]), LEARNING_RATE * max(left, 0.2)
        )


def tune(game: str, batches: int, number: int, output: Path) -> None:
    simulator, rng = SIMULATORS[game], np.random.default_rng(number)
    play = compiled(simulator.play)
    seed_simulators(number)
    tape = blank_tape(2 * BATCH_SIZE, simulator.FEATURES)
    record(play, tape, TrainableNetwork(tape.options[:1], POLICY_LAYERS, rng).unscaled())
    policy = TrainableNetwork(tape.options[:BATCH_SIZE], POLICY_LAYERS, rng)
    critic = TrainableNetwork(tape.summaries[:BATCH_SIZE], CRITIC_LAYERS, rng)
    measures = []
    for batch in range(1, batches + 1):
        measures += record(play, tape, policy.unscaled())
        learn(policy, critic, tape, 1 - (batch - 1) / batches)
        if batch % 50 == 0 or batch == batches:
            progress = f"{simulator.MEASURE} {np.nanmean(measures):.3f}"
            print(f"{batch}/{batches}  {time.process_time():.0f} s  {progress}", flush=True)
            measures = []
    policy.save(output)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("game", choices=BATCHES)
    parser.add_argument("--batches", type=int, help=f"of {BATCH_SIZE} decisions each")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--output", type=Path)
    options = parser.parse_args()
    expert = importlib.import_module(f"tablee_node.characters.{options.game}._expert")
    path = options.output or expert.NETWORK.path
    tune(options.game, options.batches or BATCHES[options.game], options.seed, path)
