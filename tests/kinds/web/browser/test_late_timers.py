import pytest

from practonaut.kinds.web.browser import late_timers


@pytest.mark.parametrize(
    "script",
    [
        "",
        "setInterval(() => {}, 9000)",
        "setTimeout(() => {}, 600_000)",
        "onclick = () => clearTimeout(setTimeout(() => {}, 9000))",
    ],
)
def test_a_page_with_no_timer_to_wait_for_holds_no_verdict_up(visitor, monkeypatch, script):
    visitor.show(f"<button>Go</button><script>{script}</script>")
    visitor.act("click", ref="Go")
    # Any pause would fail on this.
    monkeypatch.setattr(late_timers, "POLL_SECONDS", None)

    assert visitor.run(visitor.page.run_late_timers()) == script.startswith("setInterval")
