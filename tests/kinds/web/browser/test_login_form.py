from types import SimpleNamespace

import pytest

from practonaut.kinds.web.apps.manifest import Login
from practonaut.kinds.web.browser.finding import Finder
from practonaut.kinds.web.live.login import shows_login_form

FIELDS = "User", "Password"


@pytest.mark.parametrize("shown", [(), FIELDS[:1], FIELDS])
def test_the_fields_of_a_login_form_are_looked_for_only_once(visitor, monkeypatch, shown):
    refs = [{"role": "textbox", "name": name} for name in FIELDS]
    login = Login(actions=[{"name": "fill", "params": {"ref": ref, "text": "a"}} for ref in refs])
    app = SimpleNamespace(manifest=SimpleNamespace(login=login))
    visitor.show("".join(f"<input aria-label={name}>" for name in shown))
    sought = []
    find = Finder.find

    def counting(self, ref, action):
        sought.append(ref.name)
        return find(self, ref, action)

    monkeypatch.setattr(Finder, "find", counting)

    assert visitor.run(shows_login_form(app, visitor.page)) == (shown == FIELDS)
    assert len(sought) == len(set(sought))
