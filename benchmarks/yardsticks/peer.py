"""BrowserGym on a trivial page, with its sleeps off. It does each line of stdin: reset or step."""

import logging
import sys
from functools import partialmethod
from urllib.parse import quote

import browsergym.core  # noqa: F401
import gymnasium
from playwright.sync_api import BrowserType

PAGE = "<h1>Counter</h1><button onclick='this.textContent++'>0</button>"

logging.disable(logging.WARNING)
# It starts a second browser for its chat, which takes no options.
offline = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"]
launch = BrowserType.launch
BrowserType.launch = partialmethod(
    lambda self, args=(), **options: launch(self, args=[*args, *offline], **options),
    executable_path=sys.argv[1],
)
task = {"start_url": f"data:text/html,{quote(PAGE)}", "goal": "Count."}
env = gymnasium.make("browsergym/openended", task_kwargs=task, slow_mo=0, pre_observation_delay=0)
button = None
for line in sys.stdin:
    if line.strip() == "reset":
        env.reset()
        button = env.unwrapped.page.get_attribute("button", "bid")
    else:
        observation, *_ = env.step(f'click("{button}")')
        assert not observation["last_action_error"]
    print(flush=True)
env.close()
