"""Every task on the shipped web apps, in the real apps."""

from contextlib import suppress

import pytest

import practonaut
from practonaut.kinds.web.apps.registry import app_named, shipped_names
from practonaut.kinds.web.goals.sentences import findings
from practonaut.kinds.web.live.preparing import start_of
from practonaut.runtime.home import Home
from practonaut.worlds.instances import instance_of
from practonaut.worlds.library import select
from tests.commands import run
from tests.kinds.web.library import results_of
from tests.trials.web_routes.copying import route_from
from tests.trials.web_routes.steps import play

pytestmark = [
    pytest.mark.slow,
    pytest.mark.timeout(1800),
    pytest.mark.parametrize("app", shipped_names()),
]

# With the questions, and the jobs that cannot be done.
LOOK_UPS = {
    "trac": [
        "answer-from-comments",
        "assign-on-call",
        "close-duplicate",
        "delete-spam",
        "grant-permission",
    ],
    "wagtail": ["find-extension", "relocate-event", "relocate-large-event", "unpublish-events"],
    "tiddlywiki": ["add-up-donations", "assign-plot", "remove-member", "restore-version"],
}
COPIED = {"trac": "file-ticket", "wagtail": "delete-page", "tiddlywiki": "change-phone"}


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


def copying_passes(task, conditions=None):
    """By default, it copies what `observe` gives, and what a check gives if there is one."""
    with practonaut.open_session(task, budget="task") as session:
        if conditions is None:
            conditions = session.observe().conditions
            with suppress(practonaut.Refusal):
                conditions = conditions or session.check().conditions
        return play(session, route_from(conditions)).passed


def test_a_script_that_copies_conditions_passes_a_plain_task_but_no_look_up(app):
    assert copying_passes(f"{app}/{COPIED[app]}")
    assert [name for name in LOOK_UPS[app] if copying_passes(f"{app}/{name}")] == []


def test_that_script_would_pass_each_look_up_if_it_saw_the_conditions(app):
    for name in LOOK_UPS[app]:
        task = f"{app}/{name}"
        assert copying_passes(task, findings(instance_of(task).world)), task


def test_a_fresh_seed_gives_the_same_start(app, tmp_path):
    assert start_of(app_named(app, Home(tmp_path))) == start_of(app_named(app))
