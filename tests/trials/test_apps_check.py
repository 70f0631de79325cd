"""Sessions reuse the shipped apps' tabs without a check of the user's own, so it is run here."""

import pytest

from practonaut.kinds.web.apps.registry import shipped_names
from tests.commands import run_json


@pytest.mark.slow
@pytest.mark.timeout(1200)
@pytest.mark.parametrize("app", shipped_names())
def test_a_shipped_app_leaks_nothing_and_is_not_changed_by_browsing(app):
    remarks = run_json("apps", "check", app)["remarks"]
    passed = {remark["topic"] for remark in remarks if remark["level"] == "ok"}
    assert passed >= {"browsing", "sessions_apart", "reset", "tab_reuse"}
