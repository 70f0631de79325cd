"""What a kind provides for an agent's tools and their replies."""

from typing import Protocol


class KindTools(Protocol): ...
