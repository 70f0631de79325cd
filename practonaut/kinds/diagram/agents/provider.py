"""What diagrams provide for the scripted agents."""

from practonaut.kinds.diagram.agents import by_gestures, random_moves


class DiagramAgents:
    """The `KindAgents` of diagrams."""

    play_on_pixels = staticmethod(by_gestures.do_by_hand)
    random_action = staticmethod(random_moves.random_action)
    random_input = staticmethod(random_moves.random_input)
