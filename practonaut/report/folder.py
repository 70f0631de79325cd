"""A bench's folder. All paths in it are relative, so that it can be moved."""

import fcntl
import os
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, Self, TypeVar, get_args

import orjson
from google.protobuf import json_format
from google.protobuf.message import Message

from practonaut.base.errors import BadInput, Unavailable
from practonaut.base.files import read_file, write_file
from practonaut.base.jsonfiles import load
from practonaut.kinds import kind_of
from practonaut.report.format import FormatVersion, Report, Run
from practonaut.report.proto_json import message_from
from practonaut.report.transcript import Transcript
from practonaut.runtime.home import Home
from practonaut.v1.host_pb2 import Call, Record
from practonaut.worlds.instances import Instance, TaskFolder, save

HISTORY = "history.json"
CALLS = "calls.jsonl"
TRANSCRIPT = "transcript.json"
RUN = "run.json"
# Of a run on a web app whose agent did not finish. Otherwise the call `finish` has the screenshot.
LAST_SCREEN = "screenshots/last.png"

_EVIDENCE_FOLDERS = ("runs", "instances", "starts")
# In an instance's folder: the SHA-256 of its start, if that is kept under `starts`.
_START_HASH = "start.sha256"
_LOCK_OR_FAIL = fcntl.LOCK_EX | fcntl.LOCK_NB
_MOST_BYTES = 2**31
M = TypeVar("M", bound=Message)


class BenchFolder:
    """Reads and writes `report.json`, the instances, and the files of each run."""

    def __init__(self, root: Path, report: str = "report.json") -> None:
        self.root = root
        self.report_file = root / report
        self._real_root = os.path.realpath(root).removesuffix(os.sep) + os.sep
        self._instances: dict[str, Instance] = {}

    @classmethod
    def of(cls, path: Path) -> Self:
        """From the path of the folder, or of its report. Sealed agents no longer see it."""
        folder = cls(path) if path.is_dir() else cls(path.parent, path.name)
        if any(folder.root.glob("instances/*/world")):
            Home.default().remember(folder.root)
        return folder

    def lock(self) -> None:
        """Keeps other benches out of the folder until this process ends."""
        try:
            self.root.mkdir(parents=True, exist_ok=True)
            fcntl.flock(
                os.open(self.root / ".lock", os.O_CREAT | os.O_WRONLY, 0o666), _LOCK_OR_FAIL
            )
        except BlockingIOError:
            raise BadInput(f"Another bench is running in {self.root}.") from None
        except OSError as error:
            raise Unavailable(f"Cannot write to {self.root}: {error.strerror}.") from None

    def require_unused(self) -> None:
        if self.report_file.exists():
            raise BadInput(f"{self.root} holds a bench already. Use --resume, or another folder.")
        if (self.root / "runs").exists():
            raise BadInput(f'{self.root} has a "runs" folder already. Use another folder.')

    def require_apart(self, *outputs: Path | None) -> None:
        """No export may replace the evidence that it is made from."""
        own = [
            path.resolve()
            for path in (self.report_file, *map(self.root.joinpath, _EVIDENCE_FOLDERS))
        ]
        for output in filter(None, outputs):
            if any(map(output.resolve().is_relative_to, own)):
                raise BadInput(f"{output} is part of the bench itself. Name another file.")

    def report(self) -> Report:
        return load(self.report_file, Report, most_bytes=_MOST_BYTES)

    def write_report(self, report: Report) -> None:
        write_file(self.report_file, report.model_dump_json(indent=1) + "\n")

    def instance(self, hash: str) -> Instance:
        if hash not in self._instances:
            folder = self._instance_folder(hash)
            task = TaskFolder(folder / "world", start=self._shared_start(folder))
            self._instances[hash] = task.instance()
        return self._instances[hash]

    def write_instance(self, instance: Instance) -> None:
        """A start that a task's folder does not hold is kept once, for all that share it."""
        self._instances[instance.hash] = instance
        folder = self._instance_folder(instance.hash)
        save(instance, folder)
        world = instance.world
        if not kind_of(world.app).facts(world.app).has_files:
            start_hash = digest(world.document)
            if not (start := self._start_file(start_hash)).exists():
                write_file(start, world.document)
            write_file(folder / _START_HASH, f"{start_hash}\n")

    def write_run(self, run: Run, files: Mapping[str, bytes]) -> None:
        """`run.json` comes last, so that a run which has one is whole."""
        for name, data in files.items():
            write_file(self.root / run.folder / name, data)
        write_file(self.root / run.folder / RUN, run.model_dump_json(indent=1) + "\n")

    def remove_run(self, run: Run) -> None:
        self._inside(run.folder, RUN).unlink()
        with suppress(OSError):
            (self.root / run.folder).rmdir()

    def stored_runs(self) -> list[Run]:
        """Also those that a killed bench did not get to list."""
        return [load(path, Run) for path in sorted(self.root.glob(f"runs/*/{RUN}"))]

    def file(self, run: Run, name: str) -> bytes:
        return read_file(self._inside(run.folder, name), _MOST_BYTES)

    def record(self, run: Run) -> Record:
        return _parsed(self.file(run, HISTORY), Record, HISTORY)

    def calls(self, run: Run) -> list[Call]:
        return [_parsed(line, Call, CALLS) for line in self.file(run, CALLS).splitlines()]

    def transcript(self, run: Run) -> Transcript:
        return load(self._inside(run.folder, TRANSCRIPT), Transcript, most_bytes=_MOST_BYTES)

    def _inside(self, folder: str, name: str) -> Path:
        path = self.root / folder / name
        # On texts, since `pathlib` is slow and every file of every run comes through here.
        if not os.path.realpath(path).startswith(self._real_root):
            raise BadInput(f"{path} lies outside the bench's folder.")
        return path

    def _shared_start(self, instance_folder: Path) -> bytes | None:
        pointer = instance_folder / _START_HASH
        if not pointer.exists():
            return None
        start_hash = read_file(pointer).decode(errors="replace").strip()
        start = read_file(self._start_file(start_hash), _MOST_BYTES)
        if digest(start) != start_hash:
            raise BadInput(f"Its start, {self._start_file(start_hash).name}, was changed.")
        return start

    def _start_file(self, hash: str) -> Path:
        return self._inside("starts", f"{hash[:16]}.json")

    def _instance_folder(self, hash: str) -> Path:
        return self.root / "instances" / hash[:16]


def record_files(record: Record) -> dict[str, bytes]:
    """What a run's folder holds of a session. The world is kept once, with its instance."""
    files = {}
    lines = []
    for number, call in enumerate(record.calls, 1):
        if call.HasField("screenshot"):
            files[screenshot_name(number)] = call.screenshot.data
            call.ClearField("screenshot")
        lines.append(orjson.dumps(_as_json(call), option=orjson.OPT_APPEND_NEWLINE))
    app = record.info.app
    history = {"format": kind_of(app).tasks.file_format}
    history |= _as_json(Record(info=record.info, history=record.history))
    files |= {HISTORY: orjson.dumps(history, option=orjson.OPT_INDENT_2), CALLS: b"".join(lines)}
    return files | ({export_name(app): record.export} if record.HasField("export") else {})


def export_name(app: str) -> str:
    """Of the file that holds the app's document at the end of a run."""
    return f"final{kind_of(app).facts(app).extension}"


def screenshot_name(call: int) -> str:
    return f"screenshots/{call:04}.png"


def digest(data: bytes) -> str:
    return sha256(data).hexdigest()


def _as_json(message: Message) -> Any:
    return json_format.MessageToDict(message, preserving_proto_field_name=True)


def _parsed(data: bytes, kind: type[M], name: str) -> M:
    try:
        fields = dict(orjson.loads(data))
        if fields.pop("format", 1) not in get_args(FormatVersion):
            raise ValueError("a newer Practonaut wrote it")
        return message_from(fields, kind)
    except (ValueError, TypeError) as error:
        raise BadInput(f"{name} cannot be read: {error}") from None
