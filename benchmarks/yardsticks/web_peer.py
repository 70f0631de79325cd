"""BrowserGym on a web app, with its sleeps off: web_peer.py BROWSER URL CONTEXT_OPTIONS.

Each line of stdin is a step as JSON, or null for a reset. It prints the size of the page's text.
"""

import json
import logging
import sys
from functools import partialmethod

import browsergym.core  # noqa: F401
import gymnasium
from browsergym.utils.obs import flatten_axtree_to_str
from playwright.sync_api import BrowserType, Locator, Page

executable, url, context_options = sys.argv[1:]
FUNCTIONS = {"click": "click", "fill": "fill", "select": "select_option"}


def code_of(step, observation):
    if step["action"] == "goto":
        return f"goto({step['value']!r})"
    bid = next(
        node["browsergym_id"]
        for node in observation["axtree_object"]["nodes"]
        if "browsergym_id" in node
        and node["role"]["value"] == step["role"]
        and step["name"] in ("", node.get("name", {}).get("value", "").strip(" *"))
    )
    arguments = [bid, step["value"]] if step["value"] else [bid]
    return f"{FUNCTIONS[step['action']]}({', '.join(map(repr, arguments))})"


def patient(method):
    """BrowserGym gives an action 500 ms, which is too little for a real app on a busy machine."""
    return lambda *arguments, timeout=None, **options: method(*arguments, **options)


for name in FUNCTIONS.values():
    setattr(Locator, name, patient(getattr(Locator, name)))
Page.goto = patient(Page.goto)
logging.disable(logging.WARNING)
# It starts a second browser for its chat, which takes no options.
offline = ["--no-proxy-server", "--host-resolver-rules=MAP app.localhost 127.0.0.1,MAP * ~NOTFOUND"]
launch = BrowserType.launch
BrowserType.launch = partialmethod(
    lambda self, args=(), **options: launch(self, args=[*args, *offline], **options),
    executable_path=executable,
)
env = gymnasium.make(
    "browsergym/openended",
    task_kwargs={"start_url": url, "goal": "Do the steps."},
    slow_mo=0,
    pre_observation_delay=0,
    timeout=30_000,
    pw_context_kwargs=json.loads(context_options),
)
observation = None
for line in sys.stdin:
    if step := json.loads(line):
        observation, *_ = env.step(code_of(step, observation))
        assert not observation["last_action_error"], observation["last_action_error"]
    else:
        observation, _ = env.reset()
    print(len(flatten_axtree_to_str(observation["axtree_object"])), flush=True)
env.close()
