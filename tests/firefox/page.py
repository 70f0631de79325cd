"""A Firefox tab over WebDriver BiDi, with those methods of Playwright's page that tests share.

Playwright cannot drive Debian's Firefox: it sends commands that only newer versions know.
"""

import json
from itertools import count
from types import SimpleNamespace

_KEYS = {"Enter": "\ue006", "Control": "\ue009", "Escape": "\ue00c", "Delete": "\ue017"}


class Page:
    def __init__(self, connection):
        self.faults = []
        self.mouse = _Mouse(self._perform)
        self.keyboard = _Keyboard(self._perform)
        self._connection = connection
        self._ids = count()
        self._on_dialog = lambda dialog: dialog.accept()
        prompts = {"unhandledPromptBehavior": {"default": "ignore", "beforeUnload": "ignore"}}
        self._ask("session.new", capabilities={"alwaysMatch": prompts})
        events = ["browsingContext.userPromptOpened", "log.entryAdded"]
        self._ask("session.subscribe", events=events)
        self._tab = self._ask("browsingContext.create", type="tab")["context"]

    def set_viewport_size(self, size):
        self._ask("browsingContext.setViewport", context=self._tab, viewport=size)

    def goto(self, url):
        self._ask("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def reload(self):
        self._ask("browsingContext.reload", context=self._tab, wait="complete")

    def go_back(self):
        self._ask("browsingContext.traverseHistory", context=self._tab, delta=-1)

    def go_forward(self):
        self._ask("browsingContext.traverseHistory", context=self._tab, delta=1)

    def on(self, event, handler):
        assert event == "dialog"
        self._on_dialog = handler

    def evaluate(self, function, argument=None):
        """`function` is the source of one. Its argument and its result are JSON."""
        source = (
            f"(async () => JSON.stringify(await ({function})({json.dumps(argument)}) ?? null))()"
        )
        target = {"context": self._tab}
        answer = self._ask("script.evaluate", expression=source, target=target, awaitPromise=True)
        assert answer["type"] == "success", answer["exceptionDetails"]["text"]
        return json.loads(answer["result"]["value"])

    def set_input_files(self, selector, file):
        locator = {"type": "css", "value": selector}
        found = self._ask("browsingContext.locateNodes", context=self._tab, locator=locator)
        element = {"sharedId": found["nodes"][0]["sharedId"]}
        self._ask("input.setFiles", context=self._tab, element=element, files=[str(file)])

    def _perform(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self._ask("input.performActions", context=self._tab, actions=[source])

    def _send(self, method, **params):
        id = next(self._ids)
        self._connection.send(json.dumps({"id": id, "method": method, "params": params}))
        return id

    def _ask(self, method, **params):
        id = self._send(method, **params)
        while (message := json.loads(self._connection.recv())).get("id") != id:
            if message["type"] == "event":
                self._notice(message["method"], message["params"])
        assert message["type"] == "success", f"{method}: {message['message']}"
        return message["result"]

    def _notice(self, event, details):
        def answer(accept):
            self._send("browsingContext.handleUserPrompt", context=self._tab, accept=accept)

        if event == "browsingContext.userPromptOpened":
            dialog = SimpleNamespace(accept=lambda: answer(True), dismiss=lambda: answer(False))
            self._on_dialog(dialog)
        elif details["type"] == "javascript" and details["level"] == "error":
            self.faults.append(details["text"])


class _Mouse:
    _DOWN = {"type": "pointerDown", "button": 0}
    _UP = {"type": "pointerUp", "button": 0}

    def __init__(self, perform):
        self._perform = perform
        self._place = (0, 0)

    def move(self, x, y, steps=1):
        left, top = self._place
        shares = [step / steps for step in range(1, steps + 1)]
        way = [(left + (x - left) * share, top + (y - top) * share) for share in shares]
        moves = [{"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in way]
        self._perform("pointer", moves)
        self._place = (x, y)

    def down(self):
        self._perform("pointer", [self._DOWN])

    def up(self):
        self._perform("pointer", [self._UP])

    def click(self, x, y):
        self.move(x, y)
        self._perform("pointer", [self._DOWN, self._UP])

    def dblclick(self, x, y):
        self.move(x, y)
        self._perform("pointer", [self._DOWN, self._UP] * 2)


class _Keyboard:
    def __init__(self, perform):
        self._perform = perform

    def press(self, chord):
        self._perform("key", _strokes([_KEYS.get(key, key) for key in chord.split("+")]))

    def type(self, text):
        self._perform("key", [stroke for letter in text for stroke in _strokes([letter])])


def _strokes(keys):
    downs = [{"type": "keyDown", "value": key} for key in keys]
    return downs + [{"type": "keyUp", "value": key} for key in reversed(keys)]
