"""The steps of a route. A route is a list of steps, or of lists of them, at any depth."""

from typing import NamedTuple

CANNOT = "cannot be done"


class Step(NamedTuple):
    name: str
    params: dict


def target(role, name, **place):
    return {"role": role, "name": name, **place}


def goto(path):
    return Step("goto", {"path": path})


def click(ref):
    return Step("click", {"ref": ref})


def link(name, **place):
    return click(target("link", name, **place))


def button(name, **place):
    return click(target("button", name, **place))


def hover(role, name):
    return Step("hover", {"ref": target(role, name)})


def fill(name, text, role="textbox", **place):
    return Step("fill", {"ref": target(role, name, **place), "text": str(text)})


def type_in(name, text):
    return Step("type", {"ref": target("textbox", name), "text": text})


def select(name, option):
    return Step("select", {"ref": target("combobox", name), "option": option})


def check(name, role="checkbox", on=True, **place):
    return Step("check", {"ref": target(role, name, **place), "on": on})


def press(keys):
    return Step("press", {"keys": keys})


def answer(value):
    return Step("finish", {"answer": value})


def flattened(route):
    if isinstance(route, Step):
        return [route]
    return [step for part in route for step in flattened(part)]


def play(session, route):
    """Takes the route, and gives its verdict. An action that is refused raises."""
    for step in flattened(route):
        if step.name == "finish":
            return session.finish(**step.params)
        session.act(step.name, step.params)
    return session.finish()
