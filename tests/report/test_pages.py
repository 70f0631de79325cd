"""The pages of flawed agents name each mistake, and the call that made it."""

import json
import re
import shlex
import shutil
import sys
from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image, ImageChops

from practonaut.base.errors import BadInput
from practonaut.kinds.diagram.apps import items_of
from practonaut.kinds.diagram.board.items import board_of
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.kinds.diagram.board.schematic import full_size_schematic
from practonaut.report.folder import BenchFolder
from practonaut.report.pages import gallery, report_page, runs
from practonaut.worlds.instances import instance_of
from tests.boards import drawing, frame, step
from tests.commands import run
from tests.pages import violations

AGENT = Path(__file__).with_name("flawed_agent.py")
MARKUP = "</script><img src=x>"
RENAMED = f'"{MARKUP}" (formerly "Archive")'


def act(name, **params):
    return "act", {"name": name, "params": params}


# The task is an arrow from "Request" to "Approve". "Archive" is at (520, 0).
ACTIONS = [
    ("observe", {}),
    act("move_step", id="Archive", x=520, y=200),
    act("disconnect", id="Nothing"),
    ("act", {"action": "connect"}),
    ("conect", {"from": "s1"}),
    act("rename_step", id="Archive", label=MARKUP),
    act("move_step", id=MARKUP, x=520, y=0),
    act("connect", **{"from": "s2", "to": "s2"}),
    *[("observe", {})] * 12,
    act("disconnect", id="a1"),
    *[("observe", {})] * 12,
]
PIXELS = [
    ("click", {"x": "left"}),
    ("key", {"keys": "t"}),
    ("click", {"x": 900, "y": 550}),
    ("type", {"text": "Oops"}),
    ("finish", {}),
]


def bench_of(folder, calls, *options):
    (script := folder / "agent/calls.json").parent.mkdir()
    script.write_text(json.dumps(calls))
    agent = shlex.join([sys.executable, str(AGENT), "{mcp_url}", str(script)])
    out = folder / "bench"
    run("bench", "--agent", agent, "--tasks", "excalidraw/connect", "--out", out, *options)
    return out


@pytest.fixture(scope="module")
def flawed(tmp_path_factory):
    return bench_of(tmp_path_factory.mktemp("actions"), ACTIONS, "--repeats", 2)


@pytest.fixture(scope="module")
def by_hand(tmp_path_factory):
    return bench_of(tmp_path_factory.mktemp("pixels"), PIXELS, "--interface", "pixels")


@pytest.fixture
def show(page, owner, tmp_path):
    """Opens a bench's page, and gives its first run."""

    def shown(path, change=lambda report: report, only=""):
        folder = BenchFolder.of(path)
        html = report_page(change(folder.report()), folder, "unchecked", owner, only)
        (tmp_path / "page.html").write_text(html)
        page.goto((tmp_path / "page.html").as_uri())
        return page.locator(".run").first

    return shown


def errors(shown):
    return [" ".join(text.split()) for text in shown.locator(".errors li").all_inner_texts()]


def assert_names_the_calls(shown):
    missing, renamed, deleted = errors(shown)
    assert re.search('no arrow from "Request" to "Approve".* Never done', missing)
    assert renamed.endswith(f'Call 6: Renamed "Archive" to "{MARKUP}".')
    assert deleted.endswith(f'Call 21: Deleted the arrow from "Approve" to {RENAMED}.')


def test_each_error_has_its_own_call_and_refused_calls_are_counted(flawed, show, page):
    shown = show(flawed)
    assert_names_the_calls(shown)
    rows = shown.locator(".calls tr").all_inner_texts()
    assert len(rows) == len(ACTIONS)
    assert 'Moved "Archive" 200 px down' in rows[1]
    assert 'Tried to disconnect "Nothing"\nRefused' in rows[2]
    assert 'act {"action":"connect"}' in rows[3]
    assert 'conect {"from":"s1"}' in rows[4]
    assert 'Tried to connect (from "Request", to "Request")' in rows[7]
    assert page.locator("img").count() == 0


def test_the_apps_pictures_mark_what_is_wrong_and_what_is_missing(flawed, show, page):
    start, final, target = show(flawed).locator("figure").all()
    assert "schematic" not in page.locator("main").inner_text()
    assert final.locator("polyline.missing").count() == 2
    assert final.locator("polygon.wrong").count() == 1
    assert sorted(final.locator("text").all_text_contents()) == ["1", "2", "3"]
    assert start.locator(".wrong").count() == 2
    assert target.locator("polyline.wanted").count() == 1
    # Both repeats share all three.
    assert page.locator("image").count() == 3
    small = final.locator("svg").bounding_box()
    final.get_by_role("button").click()
    assert page.locator("dialog svg").bounding_box()["width"] > small["width"]


@pytest.mark.parametrize("task", ["excalidraw/two-frames", "bpmn/change-lane", "framed"])
def test_a_picture_says_where_on_the_board_it_lies(owner, task):
    if task == "framed":
        app = "excalidraw"
        document = drawing(frame("F", -900, 300, 400, 200), step("A", 70, 900))
    else:
        world = instance_of(task).world
        app = world.app
        document = world.document
    file = owner.convert(app, document, "webp")
    image = Image.open(BytesIO(file.data)).convert("L")
    ink = ImageChops.invert(image).point(lambda shade: 255 if shade > 40 else 0).getbbox()
    scale = image.width / file.area.width
    board = Rect.around(map(Rect.of, items_of(app, document).values()))
    assert ink[0] / scale + file.area.x == pytest.approx(board.left, abs=4)
    assert ink[3] / scale + file.area.y == pytest.approx(board.bottom, abs=4)


def test_without_a_browser_pictures_are_schematics_and_say_so(flawed, show, owner, monkeypatch):
    monkeypatch.setattr(owner, "_browser", None)
    captions = show(flawed).locator("figcaption").all_inner_texts()
    assert ["a schematic" in caption for caption in captions] == [True] * 3


def test_a_schematic_shows_kinds_groups_and_the_labels_of_containers():
    outer = step("Outer", 0, 0, width=600, height=400)
    inner = [
        step(name, x, 160, shape="user_task", groups=["g"]) for name, x in (("A", 50), ("B", 250))
    ]
    canvas, area = full_size_schematic(board_of([outer, *inner]))
    texts = {mark.text: mark for mark in canvas.marks if hasattr(mark, "text")}
    assert {"user task", "group"} <= texts.keys()
    assert texts["Outer"].y + area.top < 40


def test_a_full_page_still_has_the_calls_at_fault_and_says_what_it_lacks(
    flawed, show, page, monkeypatch
):
    monkeypatch.setattr(runs, "MOST_CALLS_A_RUN", 4)
    monkeypatch.setattr(runs, "MOST_CALLS", 1)
    monkeypatch.setattr(gallery.Gallery, "share_used", 1)
    first = show(flawed)
    assert_names_the_calls(first)
    assert "Calls 9 to 18 are left out" in first.inner_text()
    assert first.locator(".at-fault").count() == 2
    second = page.locator(".run").nth(1)
    second.locator("summary").first.click()
    assert_names_the_calls(second)
    assert "No room for its pictures and calls" in second.inner_text()
    assert "--only" in page.locator("#left-out").inner_text()


def test_a_page_can_be_of_some_runs_only(flawed, show, page):
    assert "repeat 1" in show(flawed, only="repeat 1").inner_text()
    assert page.locator(".run").count() == 1
    with pytest.raises(BadInput, match='No run has "bpmn"'):
        show(flawed, only="bpmn")


def test_on_pixels_the_input_at_fault_keeps_its_screenshot(by_hand, show, monkeypatch):
    monkeypatch.setattr(gallery.Gallery, "share_used", 1)
    shown = show(by_hand)
    assert errors(shown)[-1].endswith('Call 4: Typed "Oops". Added the text "Oops".')
    assert shown.locator("figure", has_text="after call 4").locator("use").count() == 1
    rows = shown.locator(".calls tr").all_inner_texts()
    assert 'click {"x":"left"}' in rows[0]
    assert "Its screenshot is left out" in rows[2]


def test_missing_and_damaged_files_do_not_stop_the_page(by_hand, flawed, show, tmp_path):
    copy = shutil.copytree(by_hand, tmp_path / "pixels")
    gone, cut, *_ = sorted(copy.glob("runs/*/screenshots/*"))
    gone.unlink()
    cut.write_bytes(cut.read_bytes()[:999])
    assert show(copy).inner_text().count("Its screenshot is missing or damaged") == 2
    copy = shutil.copytree(flawed, tmp_path / "actions")
    min(copy.glob("runs/*/history.json")).write_text("{")
    shown = show(copy)
    assert "history.json cannot be read" in shown.inner_text()
    assert len(errors(shown)) == 3


def test_a_file_is_blamed_for_the_change_that_each_error_is_about(show, tmp_path):
    script = "s/Leave requests/Leaves/g; s/#e9ecef/#ffc9c9/"
    agent = shlex.join(["sed", "-i", script, "{board}"])
    options = "--tasks", "excalidraw/connect", "--interface", "file"
    run("bench", "--agent", agent, *options, "--out", tmp_path / "bench")
    _, renamed, recoloured = errors(show(tmp_path / "bench"))
    assert renamed.endswith('Call 2: Handed in its file. Renamed "Leave requests" to "Leaves".')
    assert recoloured.endswith('its file. Changed the fill of "Archive" from gray to red.')


def test_a_report_alone_gives_a_page(flawed, tmp_path):
    report = shutil.copy(flawed / "report.json", tmp_path)
    run("report", report, "--html", tmp_path / "page.html", "--card", tmp_path / "card.png")
    html = (tmp_path / "page.html").read_text()
    assert "report.json alone" in html
    assert "Caused by change 2 of the history" in html
    assert (tmp_path / "card.png").exists()


def test_errors_that_were_stored_without_a_cause_get_one(flawed, show):
    def without_causes(report):
        for error in report.runs[0].verdict["errors"]:
            del error["since"]
        return report

    assert_names_the_calls(show(flawed, without_causes))


def test_runs_can_be_filtered_and_linked_to_and_unmade_ones_are_listed(flawed, show, page):
    def stopped_early(report):
        report = report.model_copy(update={"setup": report.setup.model_copy(update={"repeats": 3})})
        report.runs[1] = report.runs[1].model_copy(update={"status": "timeout"})
        return report

    show(flawed, stopped_early)
    visible = page.locator(".run:visible")
    assert visible.last.text_content().startswith("Not run")
    page.get_by_role("link", name="timeout").click()
    page.get_by_text("1 of 3 runs").wait_for()
    assert "repeat 1" in visible.text_content()
    link = f"{page.url.partition('#')[0]}#{visible.get_attribute('id')}"
    page.get_by_label("Text").fill("no such words")
    assert visible.count() == 0
    assert page.url.endswith("#cause=timeout&text=no+such+words")
    page.goto(link)
    page.locator(".run:target .errors").wait_for()


def test_on_a_phone_nothing_overflows_and_no_word_in_a_table_breaks(flawed, show, page):
    page.set_viewport_size({"width": 360, "height": 740})
    show(flawed)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    for word in "bystander_changed", "Runs":
        lines = """(element) => {
          const range = new Range();
          range.selectNodeContents(element.firstChild);
          return range.getClientRects().length;
        }"""
        cell = page.locator(".overview :is(code, th)", has_text=word).first
        assert cell.evaluate(lines) == 1
    assert violations(page) == []


def test_a_comparison_links_each_changed_instance_to_its_reason(flawed, page, tmp_path):
    solved = bench_of(tmp_path, [act("connect", **{"from": "Request", "to": "Approve"})])
    run("compare", solved, flawed, "--html", tmp_path / "page.html")
    page.goto((tmp_path / "page.html").as_uri())
    assert '"Archive" should have stayed' in page.locator("table.instances").inner_text()
    page.get_by_role("link", name="worse").click()
    assert_names_the_calls(page.locator(".run:target"))
    assert page.locator(".run:target figure").count() == 3
    assert violations(page) == []
