"""A tab that is used again keeps nothing of the session before, and takes up a saved state."""

import pytest

from practonaut.base.errors import Refusal
from tests.kinds.web.browser.site import replying, title_when_set

LEAVE_TRACES = """<input aria-label=Field value=copied><script>
document.cookie = "trace=1; max-age=999"; localStorage.trace = sessionStorage.trace = name = "1";
addEventListener("pagehide", () => { localStorage.late = 1; navigator.sendBeacon("/late") });
indexedDB.open("trace"); caches.open("trace"); navigator.serviceWorker.register("/worker.js")
  .then(() => navigator.serviceWorker.ready).then(() => document.title = "Ready")</script>"""
FIND_TRACES = """<input aria-label=Field><script>(async () => { document.title = JSON.stringify([
document.cookie, name, localStorage.length, sessionStorage.length, await indexedDB.databases(),
await caches.keys(), await navigator.serviceWorker.getRegistrations(),
await navigator.clipboard.readText(), history.length]) })()</script>"""
FILL_STORAGE = """<script>localStorage.theme = "dark";
document.cookie = "__Host-user=ada; Secure; Path=/";
indexedDB.open("db", 3).onupgradeneeded = ({target}) => {
  const store = target.result.createObjectStore("notes", {keyPath: "id", autoIncrement: true});
  store.createIndex("day", "day");
  store.add({day: new Date(0), bytes: new Uint8Array([1])});
  target.transaction.oncomplete = () => { document.title = "Stored" };
}</script>"""


def test_a_wiped_tab_keeps_nothing_of_the_session_before(visitor):
    visitor.show(LEAVE_TRACES, **{"worker.js": replying("", content_type="text/javascript")})
    assert title_when_set(visitor) == "Ready"
    visitor.act("press", ref="Field", keys="Control+a Control+c")
    assert '"copiedcopied"' in visitor.act("press", keys="End Control+v").page
    visitor.site.pages["/"] = FIND_TRACES
    tab = visitor.page.window.tab
    visitor.wipe()
    assert visitor.page.window.tab is tab
    assert title_when_set(visitor).startswith('["","",0,0,[],[],[],"",')
    visitor.act("press", ref="Field", keys="Control+v Shift+Insert")
    visitor.act("click", ref="Field", button="middle")
    assert visitor.text.endswith('textbox "Field"')
    assert "POST /late" not in visitor.site.requests
    with pytest.raises(Refusal, match="no page before"):
        visitor.act("back")


def test_a_wiped_tab_keeps_the_apps_scripts_cached_but_none_that_a_session_made(visitor):
    def script(text):
        headers = {"Cache-Control": "max-age=999"}
        return replying(f"document.write('{text}')", headers=headers)

    html = "<script src=/own.js></script><script src=/made.js></script>"
    visitor.show(html, **{"own.js": script("app "), "made.js": script("app")})
    visitor.wipe()
    visitor.site.requests.clear()
    visitor.show(html)
    assert "GET /own.js" not in visitor.site.requests

    html = "<script src=/upload.js></script>"
    assert visitor.show(html, **{"upload.js": script("first")}) == "first"
    visitor.site.pages["/upload.js"] = script("fresh")
    visitor.wipe()
    assert visitor.show(html) == "fresh"


def test_saved_cookies_and_storage_come_back_exactly(visitor):
    visitor.show(FILL_STORAGE)
    assert title_when_set(visitor) == "Stored"
    saved = visitor.run(visitor.page.saved_state())
    visitor.wipe(saved)
    assert visitor.run(visitor.page.saved_state()) == saved
    assert [cookie["value"] for cookie in saved["cookies"]] == ["ada"]
    note = {"id": 1, "day": "1970-01-01T00:00:00.000Z", "bytes": "AQ=="}
    assert visitor.run(visitor.page.storage()) == {
        "localStorage": {"theme": "dark"},
        "indexedDB": {"db": {"notes": [[1, note]]}},
    }


@pytest.mark.parametrize("is_restored", [False, True])
def test_a_wiped_tab_keeps_nothing_that_a_second_origin_stored(visitor, is_restored):
    frame = "<iframe src=http://other.app.localhost/count></iframe>"
    count = "<script>document.write(localStorage.visits = +(localStorage.visits ?? 0) + 1)</script>"
    first = visitor.show(frame, count=count)
    assert visitor.show(frame) == first.replace(" 1", " 2") != first
    if is_restored:
        visitor.wipe(visitor.run(visitor.page.saved_state()))
    visitor.wipe()
    assert visitor.show(frame) == first
