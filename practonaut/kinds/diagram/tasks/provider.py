"""What diagrams provide for reading, checking and generating tasks."""


class DiagramTasks:
    """The `KindTasks` of diagrams."""
