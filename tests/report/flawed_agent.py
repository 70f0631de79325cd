"""Makes the calls in a JSON file, whatever comes of them: `flawed_agent.py URL FILE`."""

import json
import sys
from pathlib import Path
from urllib.request import Request, urlopen

url, calls = sys.argv[1:]
headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
for tool, arguments in json.loads(Path(calls).read_text()):
    params = {"name": tool, "arguments": arguments}
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    urlopen(Request(url, json.dumps(body).encode(), headers)).close()
