"""A linear policy learns from the reward alone to repair a small flow: a colour, then an arrow.

REINFORCE trains it on training seeds of `challenge/repair-1`. It is measured on test seeds, which
share no labels with those. It prints the episodes so far, and the share of test instances passed.
"""

import json
from itertools import permutations, product

import gymnasium
import numpy as np

TASK = "challenge/repair-1"
FIRST_TEST_SEED = 1_000_000
STAGES = 5
EPISODES_PER_STAGE = 80
TRAINING_SEEDS = 40
TEST_SEEDS = 24
RATE = 1.5


def recolourings(legend, flow, arrows):
    """Each action with a few yes-or-no features. Nothing says which of them matter, or how."""
    for step, key in product(flow, legend):
        facts = [
            step["label"].startswith(key["label"]),
            step.get("fill") == key["fill"],
            "fill" in step,
        ]
        yield {"name": "set_style", "params": {"id": step["id"], "fill": key["fill"]}}, facts


def connections(legend, flow, arrows):
    left, entered = ({arrow[end] for arrow in arrows} for end in ("from", "to"))
    for one, other in permutations(flow, 2):
        facts = [
            one["id"] in left,
            one["shape"] == "ellipse",
            other["id"] in entered,
            other["x"] > one["x"],
        ]
        yield {"name": "connect", "params": {"from": one["id"], "to": other["id"]}}, facts


def episode(env, seed, weights, chance, rate):
    """Plays one, moves each choice's weights towards what was rewarded, and says if it passed."""
    observation, _ = env.reset(seed=seed)
    for options, own in weights.items():
        board = json.loads(observation)["board"]
        legend = [step for step in board["steps"] if "frame" in step]
        flow = [step for step in board["steps"] if "frame" not in step]
        actions, facts = zip(*options(legend, flow, board["arrows"]), strict=True)
        features = np.array(facts, float)
        odds = np.exp(features @ own)
        odds /= odds.sum()
        choice = chance.choice(len(actions), p=odds)
        observation, reward, *_ = env.step(actions[choice])
        own += rate * reward * (features[choice] - odds @ features)
    *_, info = env.step({"name": "finish"})
    return info["passed"]


def main():
    chance = np.random.default_rng(0)
    weights = {recolourings: np.zeros(3), connections: np.zeros(4)}
    with gymnasium.make("practonaut.gym:Practonaut-v0", task=TASK, dense=True) as env:
        for stage in range(STAGES + 1):
            for _ in range(EPISODES_PER_STAGE if stage else 0):
                episode(env, int(chance.integers(TRAINING_SEEDS)), weights, chance, RATE)
            passes = [
                episode(env, FIRST_TEST_SEED + n, weights, chance, 0) for n in range(TEST_SEEDS)
            ]
            print(stage * EPISODES_PER_STAGE, round(np.mean(passes), 2), flush=True)


if __name__ == "__main__":
    main()
