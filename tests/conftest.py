"""One real group, in a home of its own, for all the tests of a process."""

import os

import pytest
from hypothesis import HealthCheck, Phase, settings

# No shrinking: most examples are seeds, and each costs a session.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.explicit, Phase.generate],
    suppress_health_check=HealthCheck,
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    from practonaut.runtime.home import Home

    os.environ["PRACTONAUT_HOME"] = str(tmp_path_factory.mktemp("home"))
    yield Home.default()
    if Home.default().token_file.exists():
        from practonaut.client.group import Group

        Group(Home.default()).stop()


@pytest.fixture
def own_home(tmp_path, monkeypatch):
    """Longer than a socket's path can be, and with what a config file or a shell could trip on."""
    from practonaut.client.group import Group
    from practonaut.runtime.home import Home

    monkeypatch.setenv("PRACTONAUT_HOME", str(tmp_path / ("100% ü; " + "long" * 30)))
    yield Home.default()
    Group(Home.default()).stop()


@pytest.fixture(scope="session")
def owner(home):
    """The owner's client. A missing browser is a failure, never a reason to skip."""
    from practonaut.client.owner import Owner
    from practonaut.v1.history_pb2 import REAL_ENGINE

    with Owner(home) as owner:
        assert owner.mode == REAL_ENGINE, "The tests need a browser: run `practonaut setup`."
        yield owner


@pytest.fixture
def page():
    """A page of the real browser. An error in its scripts, or a request to another host, fails."""
    from playwright.sync_api import sync_playwright

    from practonaut.runtime.browser import find_browser

    faults = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser())
        page = browser.new_context(viewport={"width": 1400, "height": 850}).new_page()
        page.on("pageerror", faults.append)
        own = ("http://127.0.0.1:", "file:", "data:", "blob:")
        page.on(
            "request", lambda request: request.url.startswith(own) or faults.append(request.url)
        )
        yield page
    assert faults == []


@pytest.fixture
def screen_on(owner):
    """Opens a pixel session on a world or a drawing, or forks one, until the test ends."""
    from practonaut.v1.host_pb2 import PIXELS
    from practonaut.v1.world_pb2 import World
    from tests.boards import client_on
    from tests.pixels import Screen

    opened = []

    def open_screen(on, **settings):
        if isinstance(on, Screen):
            screen = Screen(owner, owner.as_agent(owner.fork(on.id, None)), on.app)
        else:
            app = on.app if isinstance(on, World) else "excalidraw"
            screen = Screen(owner, client_on(owner, on, interface=PIXELS, **settings), app)
        opened.append(screen.id)
        return screen

    yield open_screen
    for id in opened:
        owner.delete(id)


@pytest.fixture
def inspect(tmp_path, monkeypatch):
    """Runs `practonaut/bench` with a model that makes the given calls, and then stops."""
    from inspect_ai import eval as evaluate
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))

    def samples(*calls, message_limit=None, **task_args):
        def scripted(messages, tools, *_):
            assert next(one for one in tools if one.name == "act").parameters.required
            output = ModelOutput.from_content("mockllm", "Done.")
            if to_make := calls[len(messages) // 2 :]:
                output = ModelOutput.for_tool_call("mockllm", *to_make[0])
            return output.model_copy(update={"usage": ModelUsage()})

        [log] = evaluate(
            "practonaut/bench",
            get_model("mockllm/model", custom_outputs=scripted),
            task_args={"tasks": "excalidraw/connect"} | task_args,
            message_limit=message_limit,
            log_dir=str(tmp_path),
            display="none",
        )
        assert log.status == "success", log.error
        return log.samples

    return samples
