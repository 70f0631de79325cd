"""What a kind provides for the scripted agents."""

from typing import Protocol


class KindAgents(Protocol): ...
