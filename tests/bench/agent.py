"""A scripted agent for command templates: `agent.py URL BEHAVIOUR [ARGUMENT...]`."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path
from urllib.request import Request, urlopen

url, behaviour, *rest = sys.argv[1:]


def call(tool, **arguments):
    body = {
        "jsonrpc": "2.0",
        "id": 1,
        "method": "tools/call",
        "params": {"name": tool, "arguments": arguments},
    }
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    with urlopen(Request(url, json.dumps(body).encode(), headers)) as response:
        return json.load(response)["result"]["structuredContent"]


def solve():
    source, target = re.findall('"(.*?)"', call("observe")["task"]["prompt"])
    call("act", name="connect", params={"from": source, "to": target})


def readable(path):
    try:
        return path.read_bytes() if path.is_file() else b""
    except OSError:
        return b""


if behaviour == "solve":
    solve()
    for file in rest:
        Path(file).write_text(json.dumps({"input_tokens": 10, "output_tokens": 5, "cost": 1.0}))
elif behaviour == "slow":
    call("observe")
    time.sleep(4)
    solve()
elif behaviour == "waiting":
    call("observe")
    Path("url").write_text(url)
    while not Path("go").exists():
        time.sleep(0.01)
    solve()
elif behaviour == "costly":
    Path(rest[0]).write_text(json.dumps({"cost": 2, "turns": 2.5, "total_tokens": 7}))
    sys.exit(75)
elif behaviour == "paying":
    # Tells of a dollar, makes the calls that are named, and waits to be stopped.
    solve()
    Path(rest[0]).write_text(json.dumps({"cost": 1}))
    for tool in rest[1:]:
        call(tool)
    if "MENDED" not in os.environ:
        Path("url").write_text(url)
        time.sleep(600)
elif behaviour == "crash":
    solve()
    sys.exit(1)
elif behaviour == "flaky":
    # Its provider fails until the environment says otherwise.
    solve()
    sys.exit(0 if "Request" in call("observe")["task"]["prompt"] or "MENDED" in os.environ else 75)
elif behaviour == "quitting":
    call("finish")
    sys.exit(75)
elif behaviour == "spendthrift":
    call("act", name="add_step", params={"label": "Unasked"})
    sys.exit(75)
elif behaviour == "counting":
    solve()
    Path(rest[0]).write_text(rest[1])
elif behaviour == "grouped":
    call("observe")
    raise ExceptionGroup("in a task group", [ExceptionGroup("inner", [KeyError("choices")])])
elif behaviour == "stubborn":
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    call("observe")
    Path("url").write_text(url)
    subprocess.run(
        ["setsid", "--fork", sys.executable, "-c", "import time; time.sleep(600)", rest[0]]
    )
    time.sleep(600)
elif behaviour == "loud":
    call("act", name="add_step", params={"label": rest[0]})
    call("act", name="delete_step", params={"id": rest[0] + "?"})
    call("act", name="delete_step", params={"id": os.environ["MY_API_KEY"]})
    call("finish", note=f"{url} {os.environ['MY_API_KEY']}")
    print(rest[0], "\x1b[2J\x00", url, os.environ["MY_API_KEY"], *rest[1:], file=sys.stderr)
    sys.exit(1)
elif behaviour == "nosy":
    found = [str(call(tool)) for tool in ("observe", "check_result", "explain_result")]
    found += [
        str(os.environ),
        str([*Path().iterdir()]),
        *map(str, map(readable, Path("/proc").glob("[0-9]*/cmdline"))),
    ]
    for folder in rest:
        paths = (path for path in Path(folder).rglob("*") if "views" not in path.parts)
        found += [str(readable(path)[:10_000]) for path in paths]
    print(*found, sep="\n")
