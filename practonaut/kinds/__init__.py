"""The table of the kinds of app. Code outside a `kinds` folder reaches a kind only through it."""

from practonaut.base.errors import BadInput
from practonaut.kinds.contract import Kind
from practonaut.kinds.diagram.kind import Diagram

# By name, for the commands that only diagrams have.
DIAGRAM = Diagram()
KINDS: tuple[Kind, ...] = (DIAGRAM,)
APPS = tuple(app for kind in KINDS for app in kind.apps)


def kind_of(app: str) -> Kind:
    for kind in KINDS:
        if app in kind.apps:
            return kind
    raise BadInput(f'There is no app "{app}". The apps are: {", ".join(APPS)}.')
