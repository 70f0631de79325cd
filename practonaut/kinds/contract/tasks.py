"""What a kind provides for reading, checking and generating tasks."""

from typing import Protocol


class KindTasks(Protocol): ...
