"""A session on the pixels interface, as its agent calls it and as its owner sees it."""

from practonaut.client.tools import Tools
from practonaut.kinds.diagram.agents.by_gestures import do_by_hand
from practonaut.v1.host_pb2 import PIXELS
from practonaut.v1.world_pb2 import Budget
from practonaut.worlds.budget import budget_for
from tests.boards import client_on, seen


class Screen:
    def __init__(self, owner, client, app):
        self.owner = owner
        self.id = client.id
        self.app = app
        self.tools = Tools(client, app, PIXELS)

    def send(self, tool, **arguments):
        reply = self.tools.call(tool, arguments)
        assert not reply.is_error, reply.data
        return reply

    def error(self, tool, **arguments):
        return self.tools.call(tool, arguments).data["error"]

    def board(self):
        return seen(self.owner.as_person(self.id))

    def labels(self):
        return sorted(one.get("label", "") for one in self.board()["steps"])

    def spot(self, x, y):
        """Where a point of the board is on the screen."""
        view = self.owner.as_person(self.id).send().view
        return {"x": view.x + x * view.width, "y": view.y + y * view.height}


def errors_of_oracle(owner, screen_on, instance):
    """What is wrong after the reference, on each interface and within the task's budget."""
    world, reference = instance.world, instance.required_oracle().reference
    client = client_on(owner, world)
    client.act_batch((move.name, move.params) for move in reference)
    screen = screen_on(world, budget=Budget(actions=budget_for(world, "pixels").actions))
    do_by_hand(reference, world, screen.id, screen.send, owner)
    verdicts = {"actions": client.finish(), "pixels": screen.tools.client.finish()}
    return {name: [error.text for error in one.errors] for name, one in verdicts.items()}
