"""Does a task over plain gRPC, with code made from `proto/` alone. It needs `grpcio-tools`.

practonaut tasks export excalidraw/connect --out connect
python examples/grpc_client.py connect/world
"""

import json
import subprocess
import sys
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

import grpc
from google.protobuf import descriptor_pb2, json_format, message_factory
from grpc_tools import protoc

PROTO = Path(__file__).parents[1] / "proto"


def messages():
    with TemporaryDirectory() as folder:
        includes = [f"-I{PROTO}", f"-I{files('grpc_tools') / '_proto'}"]
        protoc.main(
            [
                "protoc",
                *includes,
                "--include_imports",
                f"-o{folder}/set",
                "practonaut/v1/host.proto",
            ]
        )
        described = descriptor_pb2.FileDescriptorSet.FromString(Path(folder, "set").read_bytes())
    return {
        name.rpartition(".")[2]: kind
        for name, kind in message_factory.GetMessages(described.file).items()
    }


def main(folder):
    status = json.loads(subprocess.check_output(["practonaut", "up", "--json"]))
    channel = grpc.insecure_channel(status["address"])
    kinds = messages()

    def call(method, request, reply, token):
        stub = channel.unary_unary(
            f"/practonaut.v1.Host/{method}",
            type(request).SerializeToString,
            kinds[reply].FromString,
        )
        return stub(request, metadata=[("authorization", f"Bearer {token}")])

    task = json.loads((folder / "world.json").read_text())
    world = kinds["World"](task=task["id"], app=task["app"], prompt=task["prompt"])
    world.document = (folder / "start.excalidraw").read_bytes()
    json_format.ParseDict({"conditions": task["conditions"]}, world.goal)
    session = call(
        "Open",
        kinds["OpenRequest"](world=world),
        "SessionInfo",
        Path(status["token_file"]).read_text(),
    )

    # From here on it acts as the agent, whose token opens this session alone.
    arrow = {"connect": {"source": "Request", "target": "Approve"}}
    call("Act", kinds["ActRequest"](actions=[arrow]), "Change", session.agent_token)
    print(
        "passed:", call("Finish", kinds["FinishRequest"](), "Verdict", session.agent_token).passed
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
