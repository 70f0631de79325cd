"""Does a task over plain gRPC, with code made from `proto/` alone. It needs `grpcio-tools`.

python examples/grpc_client.py excalidraw/connect

For a task on a web app, give the actions too, each as its name and its parameters:

python examples/grpc_client.py my-task goto '{"path": "/notes/1"}' click '{"ref": "Delete"}'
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


def main(task, *words):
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

    world = kinds["World"]()
    json_format.Parse(subprocess.check_output(["practonaut", "tasks", "world", task]), world)
    session = call(
        "Open",
        kinds["OpenRequest"](world=world),
        "SessionInfo",
        Path(status["token_file"]).read_text(),
    )

    # From here on it acts as the agent, whose token opens this session alone.
    request = kinds["ActRequest"]()
    for name, params in zip(words[::2], words[1::2], strict=True):
        request.web_actions.add(name=name, params=params)
    if not words:
        request.actions.add(connect={"source": "Request", "target": "Approve"})
    call("Act", request, "Change", session.agent_token)
    print(
        "passed:", call("Finish", kinds["FinishRequest"](), "Verdict", session.agent_token).passed
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
