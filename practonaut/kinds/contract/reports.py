"""What a kind provides for the pages of a report."""

from typing import Protocol


class KindReports(Protocol): ...
