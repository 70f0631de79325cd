"""The oracle's mouse and keyboard, on fields that are typed part by part."""

from types import SimpleNamespace

import pytest

from practonaut.kinds.web.agents.by_pixels import play_on_pixels
from practonaut.v1.input_pb2 import Click
from practonaut.worlds.formats import Move


@pytest.mark.parametrize(
    ("attributes", "value"),
    [
        ("type=date", "2027-03-09"),
        ("type=date value=2020-12-31 style='width:600px'", "2027-01-01"),
        ("type=date value=2020-12-31", ""),
        ("type=time", "00:05"),
        ("type=time value=09:00", "12:30"),
        ("type=time step=1", "23:59:07"),
        ("type=time step=1", "14:30:00"),
        ("type=datetime-local", "2027-03-09T14:30"),
        ("type=datetime-local max=2099-01-01T00:00 value=2020-12-31T23:59", "2027-11-01T01:02"),
        ("type=month", "2027-03"),
        ("type=month", "2027-01"),
        ("type=month value=2020-05", "2027-12"),
        ("type=week", "2027-W09"),
    ],
)
def test_the_oracle_fills_in_a_date_or_a_time_on_pixels(visitor, attributes, value):
    def locate(session, ref, action):
        return visitor.run(visitor.page.locate(ref, action))

    def call_tool(name, keys="", text="", **point):
        inputs = {"click": Click(**point), "key": keys, "type": text}
        visitor.send(**{name: inputs[name]})

    visitor.show(f"<label>When <input {attributes}></label>")
    fill = Move(name="fill", params={"ref": "When", "text": value})
    play_on_pixels([fill], None, "", call_tool, SimpleNamespace(locate=locate))
    assert locate("", "When", "fill").value == value
