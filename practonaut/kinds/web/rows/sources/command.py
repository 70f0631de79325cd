"""What a command prints."""

from collections.abc import Callable, Iterator

from practonaut.kinds.web.rows.model import JSON_TABLE, BrowserStorage, Table
from practonaut.kinds.web.rows.shaping import as_record
from practonaut.kinds.web.rows.sources.source import Batch, Export, key_value_batches
from practonaut.kinds.web.rows.values import opened

RunCommand = Callable[[str], bytes]


class CommandSource:
    def __init__(self, command: str, name: str | None, run: RunCommand) -> None:
        self._command = command
        self._name = name or "output"
        self._run = run
        self.names: tuple[str, ...] = (self._name,)

    def version(self) -> None:
        return None

    def batches(self, browser: BrowserStorage) -> Iterator[Batch]:
        match opened(self._output()):
            case dict(values):
                yield from key_value_batches(self._name, values, is_ordered=False)
            case list(items):
                yield Batch.of(self._name, JSON_TABLE, [as_record(item) for item in items])
            case text:
                lines = [{"line": line} for line in text.split("\n") if line.strip()]
                yield Batch.of(self._name, Table(), lines)

    def export(self, browser: BrowserStorage) -> Export:
        return Export({"kind": "command", "name": self._name}, self._output().encode())

    def _output(self) -> str:
        return self._run(self._command).decode(errors="backslashreplace")
