"""The quick reader of histories gives what protobuf's own does."""

import json

import pytest
from google.protobuf import json_format
from google.protobuf.descriptor import FieldDescriptor

from practonaut.report.proto_json import message_from
from practonaut.v1.host_pb2 import Call, Record
from tests.commands import ROOT

VALUES = {
    FieldDescriptor.TYPE_STRING: "Größe",
    FieldDescriptor.TYPE_BYTES: b"\xff\xfe\x00",
    FieldDescriptor.TYPE_BOOL: True,
    FieldDescriptor.TYPE_DOUBLE: float("-inf"),
    FieldDescriptor.TYPE_INT64: 2**60 + 1,
}


def fill(message, choice):
    """Sets every field. Of the fields of a oneof, it sets the one at `choice`."""
    message.SetInParent()
    for field in message.DESCRIPTOR.fields:
        rivals = field.containing_oneof.fields if field.containing_oneof else [field]
        if field is not rivals[choice % len(rivals)]:
            continue
        held = getattr(message, field.name)
        if field.message_type:
            fill(held.add() if field.is_repeated else held, choice)
        elif field.is_repeated:
            held.append(VALUES.get(field.type, 1))
        else:
            setattr(message, field.name, VALUES.get(field.type, 1))


def test_every_field_of_a_record_is_read_back():
    for choice in range(100):
        record = Record()
        fill(record, choice)
        fields = json_format.MessageToDict(record, preserving_proto_field_name=True)
        assert message_from(fields, Record) == record


def test_released_histories_give_the_same_bytes():
    files = list((ROOT / "tests/released").rglob("history.json"))
    assert files
    for file in files:
        fields = json.loads(file.read_text())
        del fields["format"]
        expected = json_format.ParseDict(fields, Record())
        assert message_from(fields, Record).SerializeToString() == expected.SerializeToString()


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        (Call, {"tol": "act"}),
        (Call, {"tool": 1}),
        (Call, {"time": "soon"}),
        (Call, {"time": [1]}),
        (Call, {"revision": -1}),
        (Call, {"screenshot": []}),
        (Record, {"info": {"settings": {"mode": "PRETEND"}}}),
        (Record, {"history": {"entries": {}}}),
        (Record, {"history": {"entries": [{"diff": {"removed": "abc"}}]}}),
        (Record, []),
    ],
)
def test_what_is_no_such_message_is_refused(kind, fields):
    with pytest.raises(ValueError, match=r"\w"):
        message_from(fields, kind)
