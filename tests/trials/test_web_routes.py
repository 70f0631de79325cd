"""Routes that the library's authors did not take: the right ones pass, and the wrong ones fail."""

import pytest

import practonaut
from tests.trials.web_routes import tiddlywiki, trac, wagtail
from tests.trials.web_routes.steps import play

pytestmark = pytest.mark.slow

APPS = {"trac": trac, "wagtail": wagtail, "tiddlywiki": tiddlywiki}


def cases(routes_by_app):
    return [
        pytest.param(f"{app}/{task}", route, id=f"{app}/{task}: {name}")
        for app, tasks in routes_by_app.items()
        for task, routes in tasks.items()
        for name, route in routes.items()
    ]


def verdict_of(task, route):
    with practonaut.open_session(task, lang="en") as session:
        return play(session, route)


@pytest.mark.parametrize(("task", "route"), cases({app: APPS[app].RIGHT for app in APPS}))
def test_another_right_route_passes(task, route):
    verdict = verdict_of(task, route)
    assert verdict.passed, verdict


@pytest.mark.parametrize(("task", "route"), cases({app: APPS[app].WRONG for app in APPS}))
def test_a_plausible_wrong_route_fails(task, route):
    assert not verdict_of(task, route).passed
