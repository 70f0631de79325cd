import pytest

from practonaut.base.errors import BadInput
from practonaut.kinds.web.apps.manifest import Manifest
from practonaut.kinds.web.goals.language import RowGoal
from practonaut.kinds.web.tasks.url_interface import require_fit_for_url


def require_fit(table, api):
    manifest = Manifest(
        name="shop",
        start="serve {port}",
        env={"API": api},
        processes=[{"name": "api", "start": "api", "port": 8000}],
        stores=[{"files": "orders"}, {"browser": True}],
    )
    require_fit_for_url(manifest, RowGoal.from_fields([{"added": table}]))


@pytest.mark.parametrize(
    ("table", "api", "cause"),
    [
        ("localStorage.cart", "", "keeps its data in the browser"),
        ("files", "{url.api}", "call {url.api}"),
        ("files", "", "may call localhost:8000"),
    ],
)
def test_a_task_that_an_agents_own_browser_cannot_do_is_refused(table, api, cause):
    require_fit("files", "http://127.0.0.1:{port.api}")
    with pytest.raises(BadInput, match=cause):
        require_fit(table, api)
