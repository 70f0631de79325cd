"""What diagrams provide for the pages of a report."""


class DiagramReports:
    """The `KindReports` of diagrams."""
