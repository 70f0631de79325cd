"""A linear policy learns from the reward alone to repair a small flow.

It is trained by REINFORCE on training seeds of `challenge/repair-1`, and measured on test seeds,
which share no labels with them. It chooses among all `set_style` and `connect` actions.
"""

import json
import sys

import gymnasium
import numpy as np

TASK, FIRST_TEST_SEED = "challenge/repair-1", 1_000_000
EPISODES, STAGES, TESTS = 400, 8, 40
FEATURES, RATE = 9, 1.5


def options(observation):
    """Each action that it could take, with a few yes-or-no features. Nothing says which matter."""
    board = json.loads(observation)["board"]
    legend = [step for step in board["steps"] if "frame" in step]
    flow = [step for step in board["steps"] if "frame" not in step]
    sources, targets = ({arrow[end] for arrow in board["arrows"]} for end in ("from", "to"))
    for step in flow:
        for key in legend:
            named, same = step["label"].startswith(key["label"]), step.get("fill") == key["fill"]
            yield {"name": "set_style", "params": {"id": step["id"], "fill": key["fill"]}}, [1, named, same, 0, 0, 0, 0, 0, 0]
        for other in (other for other in flow if other is not step):
            facts = [step["id"] in sources, other["id"] in targets, step["shape"] == "rectangle", other["id"] in sources and other["shape"] == "ellipse", other["x"] > step["x"]]
            yield {"name": "connect", "params": {"from": step["id"], "to": other["id"]}}, [0, 0, 0, 1, *facts]


def episode(env, seed, weights, chance):
    """Whether it passed, and the gradient of its return."""
    observation, _ = env.reset(seed=seed)
    scores, rewards = [], []
    for _ in range(2):
        actions, features = zip(*options(observation), strict=True)
        features = np.array(features, float)
        odds = np.exp(features @ weights - (features @ weights).max())
        choice = chance.choice(len(actions), p=odds / odds.sum())
        observation, reward, *_ = env.step(actions[choice])
        scores.append(features[choice] - odds @ features / odds.sum())
        rewards.append(reward)
    passed = env.step({"name": "finish"})[4]["passed"]
    return passed, np.cumsum(rewards[::-1])[::-1] @ np.array(scores)


def main(episodes=EPISODES):
    chance, weights = np.random.default_rng(0), np.zeros(FEATURES)
    with gymnasium.make("practonaut.gym:Practonaut-v0", task=TASK, dense=True) as env:
        for stage in range(STAGES + 1):
            passes = [episode(env, FIRST_TEST_SEED + n, weights, chance)[0] for n in range(TESTS)]
            print(stage * episodes // STAGES, np.mean(passes), flush=True)
            for _ in range(episodes // STAGES * (stage < STAGES)):
                weights += RATE * episode(env, int(chance.integers(40)), weights, chance)[1]


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
