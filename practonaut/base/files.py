"""Reads and writes users' files, with errors that name the file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from practonaut.base import limits
from practonaut.base.errors import BadInput, Unavailable

# The links in these stand for open files, as /dev/stdout does.
_DESCRIPTOR_FOLDERS = (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd"))


def expanded(path: str | Path) -> Path:
    """With "~" as the user's home. The name of an unknown user stays as it is, as in a shell."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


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
    content = data.encode(errors="replace") if isinstance(data, str) else data
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.parent in _DESCRIPTOR_FOLDERS or (path.exists() and not path.is_file()):
            path.write_bytes(content)
        else:
            _replace(path, content)
    except OSError as error:
        raise Unavailable(f"Cannot write {path}: {error.strerror}.") from None


def _replace(path: Path, content: bytes) -> None:
    draft = path.with_name(f".{path.name}.draft")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    except OSError:
        with suppress(OSError):
            draft.unlink()
        raise


@contextmanager
def blaming(what: Path | str) -> Iterator[None]:
    """Names the file or the task in an error about its content."""
    try:
        yield
    except BadInput as error:
        raise error if str(what) in str(error) else BadInput(f"{what}: {error}") from None
