"""The table of RPCs, held against the proto."""

from unittest.mock import Mock

import pytest

from practonaut.services.host import servicer
from practonaut.services.host.servicer import RPCS, OwnerStream, Servicer, SessionRpc
from practonaut.v1 import host_pb2

METHODS = host_pb2.DESCRIPTOR.services_by_name["Host"].methods


def test_each_rpc_of_the_proto_has_a_row_of_the_right_form():
    streams = {name: isinstance(rpc, OwnerStream) for name, rpc in RPCS.items()}
    assert streams == {method.name: method.server_streaming for method in METHODS}


def test_an_agent_may_call_its_tools_and_no_other_rpc():
    allowed = {name for name, rpc in RPCS.items() if isinstance(rpc, SessionRpc) and rpc.agent}
    viewing = {"Greet", "Observe", "Look"}
    changing = {"Act", "Undo", "Reset", "Send", "Submit", "Reject"}
    checking = {"Check", "Explain", "Finish"}
    assert allowed == viewing | changing | checking


def test_nothing_is_served_while_an_rpc_has_no_row(monkeypatch):
    monkeypatch.delitem(servicer.RPCS, "Finish")
    server = Mock()
    with pytest.raises(AttributeError, match="Finish"):
        Servicer(host=None).register(server)
    assert not server.method_calls
