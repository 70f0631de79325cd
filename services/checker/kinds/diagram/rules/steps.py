"""Conditions on steps, frames and groups."""

from collections.abc import Iterator
from itertools import combinations

from practonaut.kinds.diagram.board.figures import Node
from practonaut.kinds.diagram.board.labels import comparable, quoted
from practonaut.kinds.diagram.traits import NO_EVENT
from practonaut.services.checker.kinds.diagram.rules.arrows import still_drawn
from practonaut.services.checker.kinds.diagram.scene import Fault, Role, Scene, Word, fault
from practonaut.v1 import goal_pb2 as pb

# Sizes that are dragged by hand come out a little off.
_SLACK = 1


def exists(rule: pb.Exists, scene: Scene) -> Iterator[Fault]:
    if rule.name not in scene.at:
        yield fault("missing_step", what=Role(rule.name))
    elif rule.HasField("shape"):
        yield from styled(pb.Styled(step=rule.name, shape=rule.shape), scene)


def absent(rule: pb.Absent, scene: Scene) -> Iterator[Fault]:
    if rule.arrow:
        yield from still_drawn(rule.arrow, scene)
    elif node := scene.at.get(rule.step or rule.frame):
        yield fault("extra_step" if rule.step else "wrong_frame", "still_there", what=node)


def labelled(rule: pb.Labelled, scene: Scene) -> Iterator[Fault]:
    return _named(scene.at[rule.step], rule.label)


def frame_named(rule: pb.FrameNamed, scene: Scene) -> Iterator[Fault]:
    return _named(scene.at[rule.frame], comparable(rule.name))


def styled(rule: pb.Styled, scene: Scene) -> Iterator[Fault]:
    step, case = scene.at[rule.step], scene.case
    for field, wanted in rule.ListFields():
        found = getattr(step, field.name, wanted)
        if field.name == "event":
            found = step.looks.get("event", NO_EVENT)
        elif field.name in ("stroke", "fill"):
            is_right = case.palette.matches(found, wanted, field.name)
            found = wanted if is_right else case.palette.name_of(found, field.name)
        if found != wanted:
            words = {"aspect": Word(field.name), "found": Word(found), "wanted": Word(wanted)}
            yield fault("wrong_style", "wrong_style", what=step, **words)


def attached(rule: pb.Attached, scene: Scene) -> Iterator[Fault]:
    step, holder = scene.at[rule.step], scene.at[rule.holder]
    if step.attached_to != holder.id:
        yield fault("wrong_frame", "not_attached", what=step, holder=holder)


def sized(rule: pb.Sized, scene: Scene) -> Iterator[Fault]:
    step = scene.at[rule.step]
    for field, bound in rule.ListFields():
        side, _, extent = field.name.partition("_")
        if extent and (getattr(step.rect, extent) - bound) * (1 if side == "max" else -1) > _SLACK:
            width, height = round(step.rect.width), round(step.rect.height)
            yield fault("wrong_size", what=step, width=width, height=height)
            return


def in_frame(rule: pb.InFrame, scene: Scene) -> Iterator[Fault]:
    frame = scene.at.get(rule.frame)
    for step in scene.nodes(rule.steps):
        if frame and not (step.frame == frame.id and frame.rect.holds_centre_of(step.rect)):
            yield fault("wrong_frame", "outside_frame", what=step, frame=frame)
        elif step.frame and not frame:
            yield fault(
                "wrong_frame", "inside_frame", what=step, frame=scene.figure.nodes[step.frame]
            )


def together(rule: pb.Together, scene: Scene) -> Iterator[Fault]:
    steps = scene.nodes(rule.steps)
    if not all(step.frame and step.frame == steps[0].frame for step in steps):
        yield fault("wrong_frame", "parted", what=steps)


def apart(rule: pb.Apart, scene: Scene) -> Iterator[Fault]:
    for one, other in combinations(scene.nodes(rule.steps), 2):
        if one.frame and one.frame == other.frame:
            yield fault("wrong_frame", "share_frame", what=[one, other])


def follows_legend(rule: pb.FollowsLegend, scene: Scene) -> Iterator[Fault]:
    legend, palette = scene.at[rule.frame].id, scene.case.palette
    keys = [step for step in scene.figure.steps if step.frame == legend and step.label]
    for step in scene.figure.steps:
        for key in (
            key for key in keys if step.frame != legend and step.label.startswith(key.label)
        ):
            found, wanted = (palette.name_of(one.fill, "fill") for one in (step, key))
            if not palette.matches(step.fill, wanted, "fill"):
                yield fault(
                    "wrong_style",
                    what=step,
                    aspect=Word("fill"),
                    found=Word(found),
                    wanted=Word(wanted),
                )


def grouped(rule: pb.Grouped, scene: Scene) -> Iterator[Fault]:
    if not _is_group(rule, scene):
        yield fault("wrong_group", "no_group", what=scene.nodes(rule.steps))


def not_grouped(rule: pb.NotGrouped, scene: Scene) -> Iterator[Fault]:
    if _is_group(rule, scene):
        present = [scene.at[role] for role in rule.steps if role in scene.at]
        yield fault("wrong_group", "extra_group", what=present)


def _is_group(rule: pb.Grouped | pb.NotGrouped, scene: Scene) -> bool:
    wanted = {scene.at[role].id for role in rule.steps if role in scene.at}
    nodes = scene.figure.nodes
    return any(
        wanted == {id for id in members if nodes[id].kind == "step" or id in wanted}
        for members in scene.figure.groups.values()
    )


def _named(node: Node, wanted: str) -> Iterator[Fault]:
    if node.label != wanted:
        yield fault("wrong_label", what=node, found=quoted(node.label), wanted=quoted(wanted))
