"""Tool calls that a gateway could not read. It passes them on, so that the host can log them."""

from typing import NoReturn

from practonaut.base.errors import Refusal
from practonaut.services.host.host import Host
from practonaut.services.host.session import Session
from practonaut.v1 import host_pb2 as pb
from practonaut.v1.history_pb2 import Actor

_LONGEST_REASON = 4_096


async def reject(host: Host, session: Session, actor: Actor, request: pb.RejectRequest) -> NoReturn:
    raise _refusal(request.malformed)


def require_well_formed(request: pb.ActRequest | pb.InputRequest) -> None:
    if request.malformed:
        raise _refusal(request.malformed)


def _refusal(reason: str) -> Refusal:
    return Refusal("invalid_argument", reason[:_LONGEST_REASON])
