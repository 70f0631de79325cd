"""The world of a session that has no goal, in which a person or an agent just uses an app."""

from practonaut.base.files import expanded
from practonaut.kinds import DIAGRAM, app_names, kind_of, require_app
from practonaut.v1.world_pb2 import World


def world_without_goal(name: str) -> World:
    """`name` is an app, or the path of a diagram's file, which is read and never written."""
    path = expanded(name)
    if name not in app_names() and path.is_file():
        app, document = DIAGRAM.tasks.open_file(path)
        return World(task=path.name, title=path.name, app=app, language="en", document=document)
    require_app(name)
    document = kind_of(name).tasks.default_start(name)
    return World(task=name, title=name, app=name, language="en", document=document)
