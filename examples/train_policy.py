"""Trains a policy by self-play with PPO, in NumPy alone, and then lets it play as a bot.

    python examples/train_policy.py
    cardwright simulate snakes --bot examples/train_policy.py:Trained --bot greedy

It writes `policy.npz` in the current folder, where `Trained` looks for it. Nothing here knows a
game: try `classic --deck mage --deck mage`. Self-play suits two players; more need `--opponent`.
"""

import argparse
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import cardwright
from cardwright.envs import BatchEnv, Encoding, Step

Floats = NDArray[np.float32]
Halves = NDArray[np.int16]
Whole = NDArray[np.intp]

WEIGHTS = Path("policy.npz")
GAMES, STEPS = 256, 32
HIDDEN, MINIBATCH, EPOCHS = 128, 1024, 2
LEARNING_RATE, CLIP, ENTROPY, SMOOTHING = 2e-3, 0.2, 0.01, 0.95
#: The blocks that hold amounts. Which card is in a slot counts through the actions that name it.
BLOCKS = ("general", "decision", "players", "game", "sizes", "details")


def legal(masks: NDArray[np.bool_]) -> tuple[Whole, Whole]:
    """The row and column of each legal action. `np.nonzero` is far slower in two dimensions."""
    return np.divmod(np.flatnonzero(masks), masks.shape[1])


@dataclass
class Pass:
    """One run of the network, with what its gradient needs."""

    hidden: Floats
    chances: Floats
    values: Floats


class Policy:
    """One hidden layer scores each action, and the card in the slot that the action names."""

    def __init__(self, encoding: Encoding, arrays: dict[str, Floats]) -> None:
        self.encoding, self.arrays = encoding, arrays
        self.columns = arrays["columns"].astype(np.intp)

    @classmethod
    def untrained(
        cls, encoding: Encoding, seen: Floats, generator: np.random.Generator
    ) -> "Policy":
        """It reads the features that varied in the observations `seen`, scaled by how much."""
        blocks = encoding.split(np.arange(len(encoding.features)))
        columns = np.concatenate([blocks[name].ravel() for name in BLOCKS])
        columns = columns[seen[:, columns].std(axis=0) > 0.03]
        outputs = len(encoding.actions) + len(encoding.vocabulary["card"]) + 1
        arrays = {
            "columns": columns,
            "mean": seen[:, columns].mean(axis=0),
            "scale": 1 / (seen[:, columns].std(axis=0) + 0.3),
            "first": generator.normal(0, len(columns) ** -0.5, (len(columns), HIDDEN)),
            "first_bias": np.zeros(HIDDEN),
            "second": np.zeros((HIDDEN, outputs)),
            "second_bias": np.zeros(outputs),
        }
        return cls(encoding, {name: it.astype(np.float32) for name, it in arrays.items()})

    def read(self, observations: Halves) -> tuple[Floats, Halves]:
        """The network's inputs, and the card that each action names, or 0."""
        inputs = (observations[:, self.columns] - self.arrays["mean"]) * self.arrays["scale"]
        slots = self.encoding.action_slots
        cards = self.encoding.split(observations)["cards"][:, slots - 1] * (slots > 0)
        return inputs.clip(-6, 6), cards

    def run(self, inputs: Floats, cards: Halves, masks: NDArray[np.bool_]) -> Pass:
        hidden = np.maximum(inputs @ self.arrays["first"] + self.arrays["first_bias"], 0)
        outputs = hidden @ self.arrays["second"] + self.arrays["second_bias"]
        rows, actions = legal(masks)
        scores = outputs[rows, actions] + outputs[rows, masks.shape[1] + cards[rows, actions]]
        chances = np.zeros(masks.shape, np.float32)
        chances[rows, actions] = np.exp(scores.clip(-30, 30))
        return Pass(hidden, chances / chances.sum(axis=1, keepdims=True), outputs[:, -1])

    def best_action(self, observation: Halves, mask: NDArray[np.bool_]) -> int:
        return int(self.run(*self.read(observation[None]), mask[None]).chances.argmax())


@dataclass
class Experience:
    inputs: Floats
    cards: Halves
    masks: NDArray[np.bool_]
    actions: Whole
    chances: Floats
    returns: Floats
    advantages: Floats


def sample(chances: Floats, generator: np.random.Generator) -> Whole:
    totals = chances.cumsum(axis=1)
    actions: Whole = (totals > generator.random((len(totals), 1)) * totals[:, -1:]).argmax(axis=1)
    return actions


def play(
    policy: Policy, env: BatchEnv, step: Step, generator: np.random.Generator
) -> tuple[Experience, Step]:
    """Some steps of every game, and where they left off."""
    taken, outcomes = [], []
    for _ in range(STEPS):
        inputs, cards = policy.read(step.observations)
        run = policy.run(inputs, cards, step.masks)
        actions = sample(run.chances, generator)
        taken.append((inputs, cards, step.masks, actions, run.chances[range(env.size), actions]))
        actors, step = step.seats, env.step(actions)
        # What comes next counts for nothing in a new game, and in reverse for a rival.
        bearing = np.where(step.seats == actors, 1, -1) * ~(step.terminated | step.truncated)
        outcomes.append((run.values, step.reward, bearing.astype(np.float32)))
    later_value = policy.run(*policy.read(step.observations), step.masks).values
    advantage, judged = np.zeros(env.size, np.float32), []
    for value, reward, bearing in reversed(outcomes):
        advantage = reward - value + bearing * (later_value + SMOOTHING * advantage)
        judged.append((value + advantage, advantage))
        later_value = value
    rows = (one + other for one, other in zip(taken, reversed(judged), strict=True))
    return Experience(*map(np.concatenate, zip(*rows, strict=True))), step


def gradients(policy: Policy, seen: Experience) -> dict[str, Floats]:
    """Of PPO's clipped loss, with a bonus for entropy and a squared error for the values."""
    run, count = policy.run(seen.inputs, seen.cards, seen.masks), len(seen.actions)
    advantages = (seen.advantages - seen.advantages.mean()) / (seen.advantages.std() + 1e-6)
    ratios = run.chances[range(count), seen.actions] / seen.chances
    push = advantages * ratios * (np.sign(advantages) * (ratios - 1) < CLIP)
    rows, actions = legal(seen.masks)
    chances = run.chances[rows, actions]
    surprise = -np.log(chances + 1e-12)
    entropy = np.bincount(rows, chances * surprise)
    by_score = push[rows] * (chances - (actions == seen.actions[rows]))
    by_score -= ENTROPY * chances * (surprise - entropy[rows])
    by_output = np.zeros((count, policy.arrays["second"].shape[1]), np.float32)
    by_output[rows, actions] = by_score
    np.add.at(by_output, (rows, seen.masks.shape[1] + seen.cards[rows, actions]), by_score)
    by_output[:, -1] = run.values - seen.returns
    by_hidden = by_output @ policy.arrays["second"].T * (run.hidden > 0)
    return {
        "first": seen.inputs.T @ by_hidden,
        "first_bias": by_hidden.sum(axis=0),
        "second": run.hidden.T @ by_output,
        "second_bias": by_output.sum(axis=0),
    }


class Adam:
    def __init__(self, arrays: dict[str, Floats]) -> None:
        self.arrays, self.steps = arrays, 0
        self.means = {name: np.zeros_like(it) for name, it in arrays.items()}
        self.squares = {name: np.zeros_like(it) for name, it in arrays.items()}

    def step(self, gradients: dict[str, Floats], rate: float) -> None:
        self.steps += 1
        rate *= (1 - 0.999**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        for name, gradient in gradients.items():
            self.means[name] += 0.1 * (gradient - self.means[name])
            self.squares[name] += 0.001 * (gradient**2 - self.squares[name])
            self.arrays[name] -= rate * self.means[name] / (np.sqrt(self.squares[name]) + 1e-3)


def train(env: BatchEnv, rounds: int, seed: int) -> Policy:
    generator, started = np.random.default_rng(seed), time.perf_counter()
    step, seen = env.reset(seed), []
    for number in range(200):
        step = env.step(sample(step.masks.astype(np.float32), generator))
        seen += [step.observations.astype(np.float32)] * (number % 5 == 0)
    policy = Policy.untrained(env.encoding, np.concatenate(seen), generator)
    adam = Adam(policy.arrays)
    for done in range(1, rounds + 1):
        experience, step = play(policy, env, step, generator)
        for _ in range(EPOCHS):
            for rows in generator.permutation(GAMES * STEPS).reshape(-1, MINIBATCH):
                part = Experience(*(it[rows] for it in vars(experience).values()))
                adam.step(gradients(policy, part), LEARNING_RATE * (1 - (done - 1) / rounds))
        if done % 50 == 0 or done == rounds:
            seconds = time.perf_counter() - started
            print(f"{done * GAMES * STEPS:,} steps in {seconds:.0f} s", flush=True)
    return policy


@cache
def saved_policy(rules: cardwright.Rules, players: int) -> Policy:
    encoding, arrays = Encoding(rules, players=players), dict(np.load(WEIGHTS))
    if (trained_for := str(arrays.pop("id"))) != encoding.id:
        raise ValueError(f"{WEIGHTS} was trained for {trained_for}, not for {encoding.id}")
    return Policy(encoding, arrays)


class Trained:
    """The saved policy, as a bot."""

    def choose(self, view: cardwright.View) -> cardwright.Option:
        policy = saved_policy(view.rules, len(view.players))
        return policy.encoding.choose(view, policy.best_action)


def main() -> None:
    parser = argparse.ArgumentParser(description="Train a policy, and see how well it plays.")
    parser.add_argument("game", nargs="?", default="snakes")
    parser.add_argument("--deck", action="append", default=[], help="one for each seat")
    parser.add_argument("--opponent", help="a bot to train against, in place of itself")
    parser.add_argument("--rounds", type=int, default=400, help=f"of {GAMES * STEPS:,} steps each")
    parser.add_argument("--games", type=int, default=1000, help="against each bot, at the end")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    env = BatchEnv(arguments.game, GAMES, arguments.deck, opponent=arguments.opponent)
    policy = train(env, arguments.rounds, arguments.seed)
    np.savez(WEIGHTS, allow_pickle=False, id=env.encoding.id, **policy.arrays)
    for rival in ("random", "greedy"):
        bots: list[cardwright.Bot | str] = [Trained(), *[rival] * (env.encoding.players - 1)]
        # Another seed, so that it has met none of these games.
        results = cardwright.simulate(
            env.encoding.rules, arguments.games, arguments.deck, bots=bots, seed=arguments.seed + 1
        )
        low, high = results.intervals[0]
        won = results.wins[0] / results.games
        print(
            f"against {rival}: won {won:.1%} of {results.games:,} games ({low:.1%} to {high:.1%})"
        )


if __name__ == "__main__":
    try:
        main()
    except cardwright.CardwrightError as error:
        raise SystemExit(str(error)) from None
