"""Reads the lines that `report --sft` writes."""

import json
import re

# The parameters that name something in the app, in diagrams and on pages.
NAMING = ("id", "ids", "from", "to", "target", "frame", "flow", "attached_to", "ref")


def unseen_refs(line):
    """The ids, labels and refs that a conversation's actions use before any message shows them."""
    seen = ""
    unseen = []
    for message in json.loads(line)["messages"]:
        for call in message.get("tool_calls", ()):
            params = call["function"]["arguments"].get("params", {})
            values = (params[key] for key in NAMING if params.get(key))
            names = [n for value in values for n in (value if isinstance(value, list) else [value])]
            unseen += [name for name in names if not _is_in(seen, name)]
        is_reply = message["role"] == "tool"
        seen += " ".join(_texts(json.loads(message["content"]) if is_reply else message["content"]))
    return unseen


def _is_in(seen, name):
    return isinstance(name, str) and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", seen)


def _texts(value):
    if isinstance(value, str):
        yield f" {value} "
    elif isinstance(value, dict | list):
        for one in value.values() if isinstance(value, dict) else value:
            yield from _texts(one)
