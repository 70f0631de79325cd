import asyncio
from io import BytesIO

import pytest
from aiohttp import web
from PIL import Image

from practonaut.base.errors import Outage, Refusal
from practonaut.kinds.web.actions import Target, read_action
from practonaut.kinds.web.browser import tab, traffic
from practonaut.v1.input_pb2 import Click, Drag, Point
from tests.kinds.web.browser.site import replying

OUT = "<p id=out></p>"


async def echo_form(request):
    sent = await request.post()
    values = [
        f"{name}={one.filename}:{one.file.read()}" if hasattr(one, "file") else f"{name}={one!r}"
        for name, one in sent.items()
    ]
    return web.Response(text="\n".join(values))


def test_a_form_is_filled_in_and_sent(visitor):
    visitor.show(
        """<form method=post action=/echo enctype=multipart/form-data>
        <input name=title value=old required><textarea name=body></textarea>
        <input name=day type=date><select name=size><option>S<option>Extra large</select>
        <select name=tags multiple><option>a<option>b<option>c</select>
        <label><input type=checkbox name=gift>Gift</label>
        <input name=file type=file><button>Send</button></form>""",
        echo=echo_form,
    )
    visitor.act("fill", ref="title", text="")
    assert 'not sent. "title"' in visitor.act("click", ref="Send").notices[0]
    visitor.act("type", ref="title", text="Zoë")
    visitor.act("type", ref="title", text=" & co")
    visitor.act("fill", ref="body", text="one\ntwo")
    visitor.act("fill", ref="day", text="2031-12-24")
    visitor.act("select", ref="size", option="extra large")
    visitor.act("select", ref="tags", option=["a", "c"])
    visitor.act("check", ref="Gift")
    visitor.act("check", ref="Gift")
    visitor.act("upload", ref="file", name="a.bin", base64="AP8=")
    assert visitor.act("press", ref="title", keys="Enter").page.splitlines() == [
        "title='Zoë & co'",
        r"body='one\r\ntwo'",
        "day='2031-12-24'",
        "size='Extra large'",
        "tags='a'",
        "tags='c'",
        "gift='on'",
        r"file=a.bin:b'\x00\xff'",
    ]


def test_what_cannot_be_done_is_refused_with_its_cause(visitor):
    visitor.show(
        """<button disabled>Off</button><input aria-label=Fixed readonly>
        <input aria-label=Day type=date><select aria-label=Size><option>Small</select>
        <button hidden>Unseen</button><p><button>Under</button></p>
        <div style="position: fixed; inset: 30px 0 0; background: white">Cookies?</div>"""
    )
    for action, params, cause in [
        ("click", {"ref": "Off"}, "is disabled"),
        ("fill", {"ref": "Fixed", "text": "x"}, "is read-only"),
        ("fill", {"ref": "Day", "text": "24.12.2031"}, "takes a date"),
        ("fill", {"ref": "Size", "text": "x"}, "Use select"),
        ("select", {"ref": "Size", "option": "Smal"}, 'Did you mean "Small"'),
        ("click", {"ref": "Unseen"}, "may be hidden"),
        ("click", {"ref": "Under"}, r'covered by something else \("Cookies\?"\)'),
        ("click", {"ref": "e99"}, "There is no e99"),
        ("press", {"keys": "Hyper"}, "There is no key"),
        ("dialog", {}, "No dialog is open"),
        ("tab", {"number": 1, "close": True}, "only tab"),
    ]:
        with pytest.raises(Refusal, match=cause):
            visitor.act(action, **params)


@pytest.mark.parametrize(
    ("action", "params", "cause"),
    [
        ("clik", {}, 'Did you mean "click"'),
        ("fill", {"ref": "a"}, r"text is missing. Use fill\(ref, text\)"),
        ("click", {"ref": "a", "txt": "b"}, 'no parameter "txt"'),
        ("upload", {"name": "/etc/passwd"}, "not a path"),
        ("fill", {"ref": "a", "text": "\ud800"}, "(?i)unicode"),
    ],
)
def test_a_malformed_action_is_refused(action, params, cause):
    with pytest.raises(Refusal, match=cause):
        read_action(action, params)


def test_a_step_waits_for_the_timers_and_requests_that_it_started(visitor):
    visitor.show(
        OUT
        + """<input aria-label=Search oninput="clearTimeout(window.timer); timer = setTimeout(
        async () => { out.textContent = await (await fetch('/found')).text() }, 300)">
        <button onclick="setTimeout(() => location = '/next', 50)">Go</button>""",
        found=replying("3 results", after=0.3),
        next=replying("Arrived", after=0.2),
    )
    assert "3 results" in visitor.act("fill", ref="Search", text="tea").page
    assert visitor.act("click", ref="Go").page == "Arrived"


def test_a_websockets_answer_arrives(visitor):
    async def shout(request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        async for message in socket:
            await socket.send_str(f"{message.data.upper()} {request.headers['X-User']}")
        return socket

    visitor.show(
        OUT
        + """<script>const socket = new WebSocket("/shout");
        socket.onopen = () => socket.send("hello");
        socket.onmessage = (event) => out.textContent = event.data</script>""",
        shout=shout,
    )
    while not visitor.text:
        visitor.act("wait")
    assert visitor.text == "HELLO ada"


def test_a_page_that_never_settles_is_read_all_the_same(visitor, monkeypatch):
    monkeypatch.setattr(traffic, "_READ_SECONDS", 0.2)
    visitor.show(
        OUT
        + """<button onclick="this.textContent = 'Done'">Go</button><script>fetch("/never");
        (function spin(time) { out.title = time; requestAnimationFrame(spin) })();
        (async () => { for (;;) { await fetch("/poll");
          await new Promise((wake) => setTimeout(wake, 100)) } })()</script>""",
        never=replying("", after=1000),
    )
    assert 'button "Done"' in visitor.act("click", ref="Go").page


def test_a_frozen_script_is_stopped(visitor, monkeypatch):
    visitor.show("<button onclick='for (;;);'>Freeze</button><a href=/next>On</a>")
    with monkeypatch.context() as patch:
        patch.setattr(tab, "HUNG_SECONDS", 2)
        assert "script was stopped" in visitor.act("click", ref="Freeze").notices[0]
    assert visitor.act("goto", path="/next").url == "/next"


def test_a_server_that_does_not_answer_leaves_the_page_as_it_was(visitor, monkeypatch):
    visitor.show("<a href=/never>On</a>", never=replying("", after=1000))
    monkeypatch.setattr(traffic, "DOCUMENT_SECONDS", 0.3)
    view = visitor.act("click", ref="On")
    assert view.url == "/shown"
    assert "did not answer" in view.notices[0]


def test_a_first_page_that_never_comes_is_an_outage(visitor, monkeypatch):
    visitor.site.pages["/"] = replying("", after=1000)
    monkeypatch.setattr(traffic, "DOCUMENT_SECONDS", 0.3)
    with pytest.raises(Outage, match="first page did not load"):
        visitor.wipe()


def test_a_crashed_page_is_opened_again(visitor):
    visitor.show("<input aria-label=Name>")
    visitor.act("fill", ref="Name", text="Ada")

    async def crash():
        crashing = visitor.page.window.tab
        crashing.post("Page.crash")
        while not crashing.has_crashed:
            await asyncio.sleep(0.01)
        return await visitor.page.view(whole=True)

    view = visitor.run(crash())
    assert view.page.endswith('textbox "Name"')
    assert "not saved is lost" in view.notices[0]


def test_dialogs_are_answered_by_an_action_or_by_their_buttons(visitor):
    visitor.show(
        OUT
        + """<button onclick="alert('Mind!'); out.textContent = confirm('Sure?')">Ask</button>
        <button onclick="localStorage.asked = 1; out.textContent = prompt('Who?')">Who</button>"""
    )
    asked = visitor.act("click", ref="Ask")
    assert "Sure?" in asked.page
    assert "Mind!" in asked.notices[0]
    with pytest.raises(Refusal, match="A dialog is open"):
        visitor.act("click", ref="Who")
    assert "false" in visitor.act("dialog", accept=False).page
    visitor.act("click", ref="Who")
    assert visitor.run(visitor.page.screenshot()).startswith(b"\x89PNG")
    assert visitor.run(visitor.page.storage())["localStorage"].keys() <= {"asked"}
    visitor.send(type="Ada")
    assert visitor.click_on("OK").meaning == read_action("dialog", {"text": "Ada"})
    assert visitor.text.startswith("Ada")


def test_a_new_tab_comes_to_the_front_and_a_download_is_only_named(visitor):
    offer = {"Content-Disposition": "attachment; filename=list.csv"}
    visitor.show(
        """<a href=/help target=_blank>Help</a><a href=/file>Export</a>
        <button onclick="window.open('/popup')">Pick</button>""",
        help="Help text",
        popup="<button onclick='opener.document.title = `Picked`; window.close()'>This</button>",
        file=replying("a,b", headers=offer),
    )
    opened = visitor.act("click", ref="Help")
    assert (opened.url, opened.page) == ("/help", "Help text")
    assert opened.notices == ["This is tab 2 of 2: /shown, /help."]
    assert visitor.act("tab", number=2, close=True).url == "/shown"
    visitor.act("click", ref="Pick")
    visitor.act("click", ref="This")
    while "Picked" not in visitor.text:
        visitor.act("wait")
    assert "list.csv" in visitor.act("click", ref="Export").notices[0]


def test_hovering_double_clicking_and_dragging_work_on_plain_text(visitor):
    visitor.show(
        OUT
        + """<style>li button { display: none } li:hover button { display: inline }</style>
        <ul><li><span id=item>Milk</span><button>Remove</button></ul>
        <p draggable=true ondragstart="event.dataTransfer.setData('text', 'Card')">Card</p>
        <p ondragover="event.preventDefault()" style="padding: 40px"
           ondrop="out.append(event.dataTransfer.getData('text'), ' dropped ')">Done</p>
        <script>item.addEventListener("dblclick", () => out.append("Editing "))</script>"""
    )
    assert 'button "Remove"' in visitor.act("hover", ref="Milk").page
    visitor.act("click", ref="Milk", count=2)
    assert visitor.step("drag", ref="Card", to="Done").destination.name == "Done"
    path = [visitor.run(visitor.page.locate(name)) for name in ("Card", "Done")]
    visitor.send(drag=Drag(path=[Point(x=one.x, y=one.y) for one in path]))
    assert visitor.text.startswith("Editing Card dropped Card dropped")


def test_a_rich_editor_and_a_drawn_list_take_the_usual_actions(visitor):
    visitor.show(
        """<div contenteditable aria-label=Body><p>Old <b>text</b></p></div>
        <div id=box role=combobox aria-label=Owner onclick="list.hidden = false">Nobody</div>
        <ul id=list hidden onclick="box.textContent = event.target.textContent; list.hidden = true">
        <li role=option>Ada<li role=option>Bo</ul>"""
    )
    assert r'"Body" = "One\nTwo"' in visitor.act("fill", ref="Body", text="One\nTwo").page
    assert '"Owner" = "Bo"' in visitor.act("select", ref="Owner", option="Bo").page


def test_a_button_that_opens_a_file_dialog_takes_an_upload(visitor):
    visitor.show(
        OUT
        + """<button onclick="file.click()">Attach</button><input id=file type=file hidden
        onchange="files[0].text().then((text) => out.append(text)); out.append(files[0].name)">"""
    )
    visitor.act("upload", ref="Attach", name="a.txt", text="")
    assert "file dialog is open" in visitor.act("click", ref="Attach").notices[0]
    assert "a.txtb.txt" in visitor.act("upload", name="b.txt", text="").page


def test_the_mouse_alone_reaches_an_option_far_down_a_native_list(visitor):
    options = "".join(f"<option>Number {number}" for number in range(80))
    visitor.show(
        f"""<div style="height: 1500px"></div><div style="height: 200px; overflow: auto">
        <div style="height: 900px"></div><select aria-label=Pick>{options}</select></div>"""
    )
    opened = visitor.click_on("Pick")
    assert opened.HasField("meaning")
    assert not opened.meaning.name
    chosen = visitor.click_on(Target(role="option", name="Number 70"))
    assert (chosen.target.name, chosen.meaning.params) == ("Pick", '{"option":"Number 70"}')
    assert '"Pick" = "Number 70"' in visitor.text


def test_a_screenshot_shows_the_whole_page_and_a_dialog_over_it(visitor):
    def corner():
        picture = Image.open(BytesIO(visitor.run(visitor.page.screenshot()))).convert("RGB")
        assert picture.size == (1280, 720)
        return picture.getpixel((1270, 710))

    visitor.show("<body style='background: blue'><button onclick='confirm(`Sure?`)'>Ask</button>")
    assert corner() == (0, 0, 255)
    visitor.click_on("Ask")
    assert corner() == (0, 0, 153)


def test_a_persons_click_notes_what_had_to_be_under_the_mouse_first(visitor):
    visitor.show(
        """<style>p button { display: none } p:hover button { display: inline }</style>
        <br><p><span>Milk</span><button>Remove</button>"""
    )
    place = visitor.run(visitor.page.locate("Milk"))
    visitor.run(visitor.page.move_mouse(place.x, place.y))
    step = visitor.click_on("Remove")
    assert (step.hovered.name, step.target.name) == ("Milk", "Remove")


def test_keys_stand_in_for_the_address_bar_and_the_back_button(visitor):
    visitor.show("<input aria-label=Name autofocus>")
    assert visitor.send(type="Ada").meaning.params == '{"text":"Ada"}'
    visitor.send(key="Control+l")
    assert visitor.send(type="/next\n").url == "/next"
    assert visitor.send(key="Alt+Left").url == "/shown"
    with pytest.raises(Refusal, match="outside the screen"):
        visitor.send(click=Click(x=5000, y=1))
