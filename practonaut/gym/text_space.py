"""A Gymnasium space of any text. The built-in one holds only a fixed alphabet."""

import multiprocessing
from collections.abc import Sequence
from typing import Any

import gymnasium
from gymnasium.vector import utils

# In shared memory each text has a slot of this size, which starts with the text's length.
_MOST_BYTES = 2**21
_HEADER_BYTES = 4


class AnyText(gymnasium.Space[str]):
    @property
    def is_np_flattenable(self) -> bool:
        return False

    def sample(self, mask: None = None, probability: None = None) -> str:
        return str(self.np_random.bytes(8).hex())

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, AnyText)

    def __repr__(self) -> str:
        return "AnyText()"


class _Shared(Sequence[str]):
    """A live view of the texts that an async vector env's workers have written."""

    def __init__(self, memory: Any, count: int) -> None:
        self._memory = memoryview(memory).cast("B")
        self._count = count

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: Any) -> Any:
        start = range(self._count)[index] * _MOST_BYTES + _HEADER_BYTES
        length = int.from_bytes(self._memory[start - _HEADER_BYTES : start])
        return str(self._memory[start : start + length], "utf-8")

    def __deepcopy__(self, memo: object) -> tuple[str, ...]:
        return tuple(self)


@utils.create_shared_memory.register(AnyText)
def _create(space: AnyText, n: int = 1, ctx: Any = None) -> Any:
    return (ctx or multiprocessing).RawArray("B", n * _MOST_BYTES)


@utils.read_from_shared_memory.register(AnyText)
def _read(space: AnyText, shared_memory: Any, n: int = 1) -> _Shared:
    return _Shared(shared_memory, n)


@utils.write_to_shared_memory.register(AnyText)
def _write(space: AnyText, index: int, value: str, shared_memory: Any) -> None:
    data = value.encode()
    if len(data) > _MOST_BYTES - _HEADER_BYTES:
        raise ValueError("The observation is too long to share. Pass shared_memory=False.")
    start = index * _MOST_BYTES
    framed = len(data).to_bytes(_HEADER_BYTES) + data
    memoryview(shared_memory).cast("B")[start : start + len(framed)] = framed
