"""Every task on the shipped web apps, in the real apps."""

import pytest

from practonaut.kinds.web.apps.registry import app_named, shipped_names
from practonaut.kinds.web.live.preparing import start_of
from practonaut.runtime.home import Home
from practonaut.worlds.library import select
from tests.commands import run
from tests.kinds.web.library import results_of

pytestmark = [
    pytest.mark.slow,
    pytest.mark.timeout(1800),
    pytest.mark.parametrize("app", shipped_names()),
]


@pytest.mark.parametrize(
    ("interface", "language", "seed"), [("actions", "de", 2), ("pixels", "en", 1)]
)
def test_the_oracle_passes_every_task(app, interface, language, seed, tmp_path):
    options = "--interface", interface, "--lang", language, "--first-seed", seed
    assert results_of("oracle", app, tmp_path, *options) == dict.fromkeys(select(app), True)


def test_doing_nothing_passes_no_task(app, tmp_path):
    assert results_of("nop", app, tmp_path) == dict.fromkeys(select(app), False)


def test_every_variant_is_valid_and_its_near_misses_fail(app):
    run("tasks", "validate", app)


def test_a_fresh_seed_gives_the_same_start(app, tmp_path):
    assert start_of(app_named(app, Home(tmp_path))) == start_of(app_named(app))
