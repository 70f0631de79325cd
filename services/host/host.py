"""The long-lived objects of a running host."""

from practonaut.runtime.home import Home
from practonaut.services.host.checker_client import CheckerClient
from practonaut.services.host.engines import Engines
from practonaut.services.host.origins import Origins
from practonaut.services.host.sessions import Sessions
from practonaut.services.host.store.queries import Store
from practonaut.services.host.tokens import Tokens
from practonaut.services.host.verdicts import Verdicts


class Host:
    """What the handlers of all RPCs share. A process has one."""

    def __init__(self, home: Home) -> None:
        checker = CheckerClient(home)
        self.store = Store(home.database)
        self.engines = Engines(home)
        self.tokens = Tokens(home.token)
        self.verdicts = Verdicts(self.store, checker)
        origins = Origins(self.store, self.engines, checker)
        self.sessions = Sessions(self.store, origins, self.engines)
