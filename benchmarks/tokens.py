"""Counts the characters that a model is sent in a reference episode.

`python benchmarks/tokens.py` prints them as JSON. It uses only what version 0.1.0 has too, whose
output is `yardsticks/characters-0.1.0.json`.
"""

import json

from practonaut import open_session
from practonaut.worlds.instances import instance_of
from practonaut.worlds.library import select

FAMILIES = ("challenge/pack-5", "challenge/repair-5", "challenge/untangle-5")


def characters(task):
    """The tools once, and the replies to `observe`, the reference as a batch, a check, `finish`."""
    reference = instance_of(task).oracle.reference
    actions = [{"name": move.name, "params": move.params} for move in reference]
    with open_session(task) as session:
        tools = [[tool.name, tool.description, tool.schema] for tool in session.tools.values()]
        pages = [session.call("observe").data]
        for page in range(2, pages[0].get("pages", 1) + 1):
            pages.append(session.call("observe", {"page": page}).data)
        counts = {"tools": _length(tools), "observe": sum(map(_length, pages))}
        counts["act_batch"] = _length(session.call("act_batch", {"actions": actions}).data)
        counts["check_result"] = _length(session.call("check_result").data)
        verdict = session.call("finish").data
    assert verdict["passed"], task
    return counts | {"finish": _length(verdict)}


def all_characters():
    return {task: characters(task) for task in (*select("all"), *FAMILIES)}


def _length(value):
    return len(json.dumps(value, separators=(",", ":"), ensure_ascii=False))


if __name__ == "__main__":
    lines = (f"{json.dumps(task)}: {json.dumps(own)}" for task, own in all_characters().items())
    print("{\n  " + ",\n  ".join(lines) + "\n}")
