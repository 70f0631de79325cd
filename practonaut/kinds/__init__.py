"""The table of the kinds of app. Code outside a `kinds` folder reaches a kind only through it."""

from practonaut.base.errors import BadInput
from practonaut.base.suggestions import did_you_mean
from practonaut.kinds.contract import Kind
from practonaut.kinds.diagram.kind import Diagram
from practonaut.kinds.web.kind import Web

# By name, for the commands that only one kind has.
DIAGRAM = Diagram()
WEB = Web()
KINDS: tuple[Kind, ...] = (DIAGRAM, WEB)
# The apps whose pages are part of Practonaut.
APPS = DIAGRAM.apps


def kind_of(app: str) -> Kind:
    """Users name their own web apps, and a session or a bench can outlive its app.

    So any name that is no diagram editor's is a web app's. `require_app` checks a name.
    """
    return DIAGRAM if app in DIAGRAM.apps else WEB


def app_names() -> list[str]:
    """The apps that this home can open now."""
    return [*DIAGRAM.apps, *WEB.apps]


def require_app(app: str) -> None:
    if app not in DIAGRAM.apps and app not in WEB.apps:
        names = app_names()
        hint = did_you_mean(app, names) or " `practonaut apps add` adds a web app."
        raise BadInput(f'There is no app "{app}".{hint} The apps are: {", ".join(names)}.')
