"""What diagrams provide for an agent's tools and their replies."""


class DiagramTools:
    """The `KindTools` of diagrams."""
