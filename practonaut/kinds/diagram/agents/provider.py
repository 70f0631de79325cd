"""What diagrams provide for the scripted agents."""


class DiagramAgents:
    """The `KindAgents` of diagrams."""
