"""A session on the pixels interface, as its agent calls it and as its owner sees it."""

from practonaut.client.tools import Tools
from practonaut.v1.host_pb2 import PIXELS
from tests.boards import seen


class Screen:
    def __init__(self, owner, seat, app):
        self.owner = owner
        self.id = seat.id
        self.app = app
        self.tools = Tools(seat, app, PIXELS)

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
