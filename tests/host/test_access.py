"""Who may do what, over plain gRPC."""

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)

from practonaut.base.errors import Refusal
from practonaut.client.connection import bearer
from practonaut.v1 import host_pb2 as pb
from practonaut.v1.action_pb2 import Action, AddStep
from practonaut.v1.host_pb2_grpc import HostStub
from tests.boards import client_on, drawing, step

START = drawing(step("A"))


@pytest.fixture
def channel(owner):
    owner.group.ensure()
    with grpc.insecure_channel(
        f"127.0.0.1:{owner.home.port('host')}", [("grpc.enable_http_proxy", 0)]
    ) as channel:
        yield channel


def status_of(method, request, token):
    with pytest.raises(grpc.RpcError) as error:
        list(method(request, metadata=bearer(token)))
    return error.value.code()


def test_an_agents_token_opens_its_own_tools_and_nothing_else(owner, channel):
    mine, other, host = client_on(owner, START), client_on(owner, START), HostStub(channel)
    assert host.Observe(pb.ObserveRequest(), metadata=bearer(mine.token)).board.steps
    for method, request in [
        (host.Open, pb.OpenRequest()),
        (host.Fork, pb.ForkRequest(session=mine.id)),
        (host.List, pb.ListRequest()),
        (host.Get, pb.SessionRequest(session=mine.id)),
        (host.GetRecord, pb.SessionRequest(session=mine.id)),
        (host.Delete, pb.SessionRequest(session=mine.id)),
        (host.Watch, pb.WatchRequest(session=mine.id)),
        (host.Edit, pb.EditRequest(session=mine.id)),
        (host.Export, pb.ExportRequest(session=mine.id)),
        (host.Reenact, pb.Record()),
        (host.Observe, pb.ObserveRequest(session=other.id)),
    ]:
        assert status_of(method, request, mine.token) == grpc.StatusCode.PERMISSION_DENIED


def test_a_wrong_token_opens_nothing(owner, channel):
    client = client_on(owner, START)
    for token in "", "wrong", f"{client.id}.{'0' * 32}", owner.home.player_token:
        request = pb.ObserveRequest(session=client.id)
        assert (
            status_of(HostStub(channel).Observe, request, token) == grpc.StatusCode.UNAUTHENTICATED
        )


def test_an_agent_on_actions_cannot_edit_directly(owner):
    client = client_on(owner, START)
    with pytest.raises(Refusal, match="actions interface"):
        client.submit(START)
    with pytest.raises(Refusal, match="not on the pixels interface"):
        client.send()


def test_a_bench_session_cannot_be_touched_by_a_person(owner):
    with pytest.raises(Refusal, match="watched, but not changed"):
        owner.as_person(client_on(owner, START, purpose=pb.BENCH).id).reset()


def test_a_request_that_is_sent_twice_is_applied_once(owner, channel):
    client = client_on(owner, START)
    request = pb.ActRequest(request_id="same", actions=[Action(add_step=AddStep(label="N"))])
    first, second = (
        HostStub(channel).Act(request, metadata=bearer(client.token)) for _ in range(2)
    )
    assert first == second
    assert client.observe().revision == 1


def test_hidden_conditions_are_hidden_everywhere(owner):
    client = client_on(owner, START, hide_conditions=True)
    for reply in client.observe(), client.check(), client.explain(), client.finish():
        assert "Never added" not in str(reply)


def test_only_the_final_verdict_has_a_score_where_conditions_are_hidden(owner):
    client = client_on(owner, START, hide_conditions=True)
    client.act("add_step", {"label": "Never added"})
    assert not client.check().HasField("score")
    assert client.finish().score == 1


def test_health_and_reflection_are_on(channel):
    answer = health_pb2_grpc.HealthStub(channel).Check(
        health_pb2.HealthCheckRequest(service="practonaut.v1.Host")
    )
    assert answer.status == answer.SERVING
    assert "practonaut.v1.Host" in ProtoReflectionDescriptorDatabase(channel).get_services()


def test_the_home_and_its_token_are_the_users_alone(owner):
    owner.group.ensure()
    for path in owner.home.root, owner.home.token_file, owner.home.runtime.parent:
        assert path.stat().st_mode & 0o077 == 0
