"""A scripted agent for command templates: `agent.py BEHAVIOUR ADDRESS [ARGUMENT...]`."""

import json
import os
import sys
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import Request, urlopen

MARKUP = "<img src=x onerror=alert(1)></td></table>"
behaviour, address, *rest = sys.argv[1:]


def call(tool, **arguments):
    params = {"name": tool, "arguments": arguments}
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    urlopen(Request(address, json.dumps(body).encode(), headers)).close()


if behaviour == "edit-the-wrong-note":
    call("act", name="goto", params={"path": "/notes/2"})
    call("act", name="click", params={"ref": "No such button"})
    call("act", name="fill", params={"ref": "Body", "text": MARKUP})
    call("act", name="click", params={"ref": "Save"})
elif behaviour == "use-the-url":
    answer_file, prompt = rest
    assert address in prompt
    if "room" in prompt:
        page = urlopen(f"{address}/notes/2").read().decode()
        Path(answer_file).write_text(page.partition("in room ")[2][:3])
    else:
        urlopen(f"{address}/notes/1/delete", urlencode({"sure": 1}).encode()).close()
elif behaviour == "link-the-answer":
    Path(rest[0]).symlink_to(rest[1])
elif behaviour == "look-around":
    call("observe")
    print(json.dumps([path for path in rest[0].split(os.pathsep) if os.path.lexists(path)]))
