"""Finds a user's own family, which is named as `FILE.py:FUNCTION`, and loads its function.

Loading runs the file. So only a name from the user's own command line or program may come here,
and never one from a task, a report or a call to a service.
"""

import inspect
import os
import re
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from practonaut.base.errors import BadInput, Unavailable
from practonaut.base.files import expanded, read_file
from practonaut.base.suggestions import did_you_mean

FamilyFunction = Callable[..., Mapping[str, Any]]

SIZES = range(1, 6)
_NAME = re.compile(r"(?P<file>.+\.py):(?P<function>\w+)(-(?P<size>[0-9]{1,9}))?")


class OwnFamily(NamedTuple):
    """A function in a user's file, perhaps in one size."""

    file: Path
    function_name: str
    size: int | None

    @property
    def name(self) -> str:
        """It can be opened by this name from any folder."""
        return f"{self.file}:{self.function_name}{self._ending}"

    @property
    def id(self) -> str:
        """What sessions and reports call it. It has no path, and cannot be opened."""
        return f"family/{self.file.stem}.{self.function_name}{self._ending}"

    @property
    def _ending(self) -> str:
        return "" if self.size is None else f"-{self.size}"

    def function(self) -> FamilyFunction:
        """The file is run again only if it has changed."""
        members = vars(_module(self.file, read_file(self.file)))
        functions: dict[str, FamilyFunction] = {
            name: member for name, member in members.items() if callable(member)
        }
        if self.function_name not in functions:
            hint = did_you_mean(self.function_name, functions)
            raise BadInput(f'{self.file} has no function "{self.function_name}".{hint}')
        return functions[self.function_name]

    def in_each_size(self) -> list["OwnFamily"]:
        """Just itself, if it has a size already or its function takes none."""
        has_sizes = takes(self.function(), "size")
        if self.size is None:
            return [self._replace(size=size) for size in SIZES] if has_sizes else [self]
        if not has_sizes:
            raise BadInput(f'{self.name}: the function takes no "size". Leave out "-{self.size}".')
        if self.size not in SIZES:
            raise BadInput(f"{self.name}: a size is from {SIZES[0]} to {SIZES[-1]}.")
        return [self]


def own_family(name: str) -> OwnFamily | None:
    """None for any other name. A folder that is called like a function is still a folder."""
    found = _NAME.fullmatch(name)
    if not found or os.path.lexists(expanded(name)):
        return None
    size = int(found["size"]) if found["size"] else None
    return OwnFamily(expanded(found["file"]).resolve(), found["function"], size)


def takes(function: FamilyFunction, parameter: str) -> bool:
    return parameter in inspect.signature(function).parameters


@contextmanager
def blaming_code(file: Path) -> Iterator[None]:
    """Turns an exception in the user's code into `BadInput`, which names the line."""
    try:
        yield
    except Unavailable:
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(file)]
        where = f"{file}, line {lines[-1]}" if lines else file
        raise BadInput(f"{where}: {type(error).__name__}: {error}") from error


@lru_cache(maxsize=32)
def _module(file: Path, source: bytes) -> ModuleType:
    """An import would leave a compiled copy beside the file, which the seal would not hide."""
    module = ModuleType(f"practonaut_family_{sha256(bytes(file)).hexdigest()}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module
    # As in a script, the file's neighbours can be imported.
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))
    with blaming_code(file):
        exec(compile(source, file, "exec"), vars(module))
    return module
