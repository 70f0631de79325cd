"""Excalidraw files as people have them."""

import json
import math
import struct
import subprocess
import zlib
from base64 import b64encode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from practonaut.base.errors import BadInput
from practonaut.kinds.diagram.apps import app_named, items_of, usable_document
from practonaut.services.checker.kinds.diagram.parsers import read_file
from tests.boards import arrow, client_on, drawing, edited, frame, seen, step, text, world
from tests.commands import PRACTONAUT
from tests.kinds.diagram.apps.conformance import Conformance

A, B = step("A", label="Größe 完"), step("B", 400)
START = drawing(A, B, arrow(A, B, label="to"), text("Note", 0, 200), frame("F", 700, 0, 300, 200))


class TestExcalidraw(Conformance):
    app = "excalidraw"
    task = "excalidraw/rename-frame"


def wrapped(document):
    encoded = zlib.compress(document).decode("latin-1")
    return json.dumps(
        {"encoding": "bstring", "compressed": True, "encoded": encoded}, ensure_ascii=False
    ).encode("latin-1")


def as_svg(document, between=b""):
    payload = b64encode(wrapped(document))
    lines = between.join(payload[at : at + 60] for at in range(0, len(payload), 60))
    return (
        b"<svg><!-- payload-version:2 --><!-- payload-start -->"
        + between
        + lines
        + b"<!-- payload-end --></svg>"
    )


def as_png(document):
    chunk = b"application/vnd.excalidraw+json\0" + wrapped(document)
    return b"\x89PNG\r\n\x1a\n" + struct.pack(">I4s", len(chunk), b"tEXt") + chunk + b"crc!"


def as_note(kind, body):
    return (
        b"---\nexcalidraw-plugin: parsed\n---\n%%\n## Drawing\n```"
        + kind
        + b"\n"
        + body
        + b"\n```\n%%"
    )


@pytest.mark.parametrize(
    "file",
    [
        START.decode().encode("utf-8-sig"),
        START.decode().encode("utf-16"),
        json.dumps(json.loads(START), indent=2).replace("\n", "\r\n").encode(),
        as_svg(START),
        as_svg(START, between=b"\n      "),
        as_png(START),
        as_note(b"json", START),
        as_note(b"json", START).replace(b"\n", b"\r\n"),
    ],
    ids=range(8),
)
def test_a_file_gives_the_same_board_however_it_was_saved(file):
    assert items_of("excalidraw", usable_document("excalidraw", file)) == items_of(
        "excalidraw", START
    )


def test_a_compressed_obsidian_note_is_read():
    packed = (
        b"N4IgpgNmC2YHYBcDOIBcBtUBLAJmkCIANAQJ4AOY+CYAHoSQO64IAWaAnCa2FgOatCqLgT\n\n"
        b"pCQAcQBOAN4D7YAASBeDcAAeyAC+AXQ1A="
    )
    [only] = items_of(
        "excalidraw", usable_document("excalidraw", as_note(b"compressed-json", packed))
    ).values()
    assert only.label == "Größe 😀"


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (b"", "empty"),
        (START[:200], "damaged"),
        (b"[1]", 'no list of "elements"'),
        (b"<svg></svg>", "SVG holds no drawing"),
        (b"\x89PNG\r\n\x1a\n" + struct.pack(">I4sI", 0, b"IEND", 0), "PNG holds no drawing"),
        (as_png(START)[:-60], "cut short"),
        (b'{"elements": [{"type": "ellipse", "x": "1"}]}', '"x" must be a number'),
        (b'{"elements": [{"type": "ellipse", "x": NaN}]}', "damaged"),
        (b'{"elements": [{"type": "arrow"}]}', '"points"'),
        (b'{"elements": [' + b",".join([b"{}"] * 20_001) + b"]}", "limit is 20,000"),
        (as_png(b" " * (50 * 2**20 + 1)), "50 MiB"),
        (b'{"elements": [], "appState": ' + b"[" * 100_000, "damaged"),
    ],
    ids=range(12),
)
def test_a_bad_file_is_refused_with_its_cause(file, cause):
    with pytest.raises(BadInput, match=cause):
        usable_document("excalidraw", file)


ODDITIES = {
    "doubled index": lambda e: [one.update(index="a0") for one in e.values()],
    "malformed index": lambda e: [one.update(index="!") for one in e.values()],
    "stale boundElements": lambda e: e["A"]["boundElements"].append(
        {"id": "gone", "type": "arrow"}
    ),
    "unlisted label and arrow": lambda e: e["A"].update(boundElements=None),
    "deleted step": lambda e: e["B"].update(isDeleted=True),
    "doubled id": lambda e: e.update(twin=e["Note"] | {"y": 300}),
    "no id": lambda e: e["Note"].pop("id"),
    "negative size": lambda e: e["B"].update(width=-160, x=560),
    "fields of 2020": lambda e: e["Note"].update(font="20px Virgil", strokeSharpness="round"),
    "a newer binding": lambda e: e["A-B"].update(
        endBinding={"elementId": "B", "mode": "orbit", "fixedPoint": [0, 0.5]}
    ),
    "an elbow without fixedPoint": lambda e: e["A-B"].update(elbowed=True),
    "an unknown element": lambda e: e.update(odd={"id": "odd", "type": "hologram"}),
    "bound to a label": lambda e: e["A-B"]["endBinding"].update(elementId="B_label"),
    "only text was changed": lambda e: e["B_label"].update(text="Changed"),
}


@pytest.mark.parametrize("oddity", ODDITIES)
def test_an_odd_drawing_loads_as_the_app_loads_it(owner, oddity):
    document = edited(START, ODDITIES[oddity])
    client = client_on(owner, document)
    assert items_of("excalidraw", document) == read_file("excalidraw", document).items
    assert (
        items_of("excalidraw", document).keys()
        == items_of("excalidraw", owner.export(client.id).data).keys()
    )
    for one in seen(client)["steps"]:
        client.act("move_step", {"id": one["id"], "x": one["x"] + 30, "y": one["y"] + 500})
    # There is a verdict only if the checker reads the start and the export as the app does.
    assert not client.finish().passed


def test_a_label_as_agents_write_it_is_explained(owner):
    shorthand = {
        "id": "n",
        "type": "rectangle",
        "x": 0,
        "y": 400,
        "width": 99,
        "height": 60,
        "label": {"text": "Never added"},
    }
    verdict = owner.check_file(world(START), edited(START, lambda e: e.update(n=shorthand)))
    assert not verdict.passed
    assert "containerId" in verdict.notes[0]


def test_a_dropped_binding_is_named():
    [remark] = app_named("excalidraw").remarks(edited(START, ODDITIES["deleted step"]))
    assert "unbinds the end" in remark


values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-9, 9)
    | st.sampled_from(["", "A", "B_label", "F", "text", "arrow", "frame"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["id", "type", "elementId"]), inner)
    ),
    max_leaves=5,
)
FIELDS = sorted(
    {field for element in json.loads(START)["elements"] for field in element}
    | {"isDeleted", "elbowed", "angle", "font"}
)


@settings(max_examples=600)
@given(
    st.sampled_from([e["id"] for e in json.loads(START)["elements"]]),
    st.sampled_from(FIELDS),
    values,
)
def test_any_value_in_any_field_is_refused_or_read_alike_by_host_and_checker(id, field, value):
    try:
        document = usable_document(
            "excalidraw", edited(START, lambda e: e[id].update({field: value}))
        )
    except BadInput:
        return
    assert items_of("excalidraw", document) == read_file("excalidraw", document).items


@settings(max_examples=200)
@given(st.text("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=", max_size=60))
def test_any_compressed_text_is_refused_with_a_reason(packed):
    with pytest.raises(BadInput):
        usable_document("excalidraw", as_note(b"compressed-json", packed.encode()))


def test_input_far_past_the_limit_is_refused_within_a_memory_cap(tmp_path):
    packer = zlib.compressobj(9)
    gigabyte = packer.compress(b" " * 2**20) + packer.flush(zlib.Z_FULL_FLUSH)
    gigabyte += (packer.compress(b" " * 2**20) + packer.flush(zlib.Z_FULL_FLUSH)) * 1023
    wrapper = json.dumps({"compressed": True, "encoded": gigabyte.decode("latin-1")}).encode()
    (tmp_path / "bomb.svg").write_bytes(
        b"<svg><!-- payload-start -->" + b64encode(wrapper) + b"<!-- -->"
    )
    with (tmp_path / "huge").open("wb") as huge:
        huge.truncate(10 * 2**30)

    # The shell sets the cap, since Python code after a fork trips over gRPC's threads.
    capped = "sh", "-c", f'ulimit -d {500 * 2**10} && exec "$@"', "sh", PRACTONAUT
    for file in tmp_path / "bomb.svg", tmp_path / "huge", "/dev/zero":
        command = *capped, "check", "excalidraw/connect", file
        done = subprocess.run(command, capture_output=True, text=True)
        assert (done.returncode, "50 MiB" in done.stderr) == (2, True), done.stderr


def test_a_bent_arrow_that_aims_off_centre_follows_its_step_anywhere(owner):
    round_one, box = step("A", shape="ellipse", width=76, height=72), step("B", 300, -90)
    bent = arrow(round_one, box, points=[37, -4, 58, -22, 94, -30, 295, -32])

    def aim_off_centre(elements):
        elements[bent.id]["startBinding"].update(focus=-0.84, gap=3.6)

    start = edited(drawing(round_one, box, bent), aim_off_centre)
    for x, y in (-718, 593), (600, 600), (-500, -400), (700, -500):
        client = client_on(owner, start)
        client.act("move_step", {"id": "A", "x": x, "y": y})
        [route] = seen(client, points=True)["arrows"]
        assert math.dist(route["points"][0], (x + 38, y + 36)) < 50
