"""Reads and writes users' files, with errors that name the file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from practonaut.base import limits
from practonaut.base.errors import BadInput, Unavailable


def read_file(path: Path, most_bytes: int = limits.DOCUMENT_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(min(path.stat().st_size or most_bytes, most_bytes) + 1)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > most_bytes:
        most = f"{most_bytes >> 20} MiB" if most_bytes >> 20 else f"{most_bytes:,} bytes"
        raise BadInput(f"{path} is larger than {most}, which is the limit.")
    return data


def write_file(path: Path, data: bytes | str) -> None:
    """Whole or not at all, so that a kill or a full disk leaves the old file as it was."""
    is_special = path.exists() and not path.is_file()
    draft = path if is_special else path.with_name(f".{path.name}.draft")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(data.encode(errors="replace") if isinstance(data, str) else data)
        if not is_special:
            draft.replace(path)
    except OSError as error:
        raise Unavailable(f"Cannot write {path}: {error.strerror}.") from None


@contextmanager
def blaming(what: Path | str) -> Iterator[None]:
    """Names the file or the task in an error about its content."""
    try:
        yield
    except BadInput as error:
        raise error if str(what) in str(error) else BadInput(f"{what}: {error}") from None
