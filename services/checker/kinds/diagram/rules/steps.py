"""Conditions on steps, frames and groups."""

from collections.abc import Iterator
from itertools import combinations

from practonaut.kinds.diagram.board.graph import Node
from practonaut.kinds.diagram.board.labels import quoted
from practonaut.kinds.diagram.goals.accepting import OTHER, TextRule, accepts, text_asked_by
from practonaut.kinds.diagram.traits import NO_EVENT
from practonaut.services.checker.kinds.diagram.matching.candidate import Candidate
from practonaut.services.checker.kinds.diagram.matching.mistakes import (
    RawMistake,
    RoleRef,
    Word,
    mistake,
)
from practonaut.services.checker.kinds.diagram.rules.arrows import still_drawn
from practonaut.v1 import goal_pb2 as pb

# Sizes that are dragged by hand come out a little off.
_SLACK = 1


def exists(rule: pb.Exists, candidate: Candidate) -> Iterator[RawMistake]:
    if rule.name not in candidate.at:
        yield mistake("missing_step", what=RoleRef(rule.name))
    elif rule.HasField("shape"):
        yield from styled(pb.Styled(step=rule.name, shape=rule.shape), candidate)


def absent(rule: pb.Absent, candidate: Candidate) -> Iterator[RawMistake]:
    if rule.arrow:
        yield from still_drawn(rule.arrow, candidate)
    elif node := candidate.at.get(rule.step or rule.frame):
        yield mistake("extra_step" if rule.step else "wrong_frame", "still_there", what=node)


def labelled(rule: pb.Labelled, candidate: Candidate) -> Iterator[RawMistake]:
    return _named(candidate.at[rule.step], rule)


def frame_named(rule: pb.FrameNamed, candidate: Candidate) -> Iterator[RawMistake]:
    return _named(candidate.at[rule.frame], rule)


def styled(rule: pb.Styled, candidate: Candidate) -> Iterator[RawMistake]:
    step = candidate.at[rule.step]
    rubric = candidate.rubric
    for field, wanted in rule.ListFields():
        if wanted == OTHER and field.name != "step":
            if _is_as_at_start(step, rubric.graph.nodes[rule.step], field.name, candidate):
                yield mistake("wrong_style", "same_style", what=step, aspect=Word(field.name))
            continue
        found = getattr(step, field.name, wanted)
        if field.name == "event":
            found = step.looks.get("event", NO_EVENT)
        elif field.name in ("stroke", "fill"):
            is_right = rubric.palette.matches(found, wanted, field.name)
            found = wanted if is_right else rubric.palette.name_of(found, field.name)
        if found != wanted:
            words = {"aspect": Word(field.name), "found": Word(found), "wanted": Word(wanted)}
            yield mistake("wrong_style", "wrong_style", what=step, **words)


def _is_as_at_start(step: Node, before: Node, aspect: str, candidate: Candidate) -> bool:
    now, then = getattr(step, aspect), getattr(before, aspect)
    if aspect == "shape":
        return bool(now == then)
    return not candidate.rubric.palette.visibly_differ(
        now, then, aspect, candidate.rendering.canvas
    )


def attached(rule: pb.Attached, candidate: Candidate) -> Iterator[RawMistake]:
    step = candidate.at[rule.step]
    holder = candidate.at[rule.holder]
    if step.attached_to != holder.id:
        yield mistake("wrong_frame", "not_attached", what=step, holder=holder)


def sized(rule: pb.Sized, candidate: Candidate) -> Iterator[RawMistake]:
    step = candidate.at[rule.step]
    width = step.rect.width
    height = step.rect.height
    excess = {
        "min_width": rule.min_width - width,
        "min_height": rule.min_height - height,
        "max_width": width - rule.max_width,
        "max_height": height - rule.max_height,
    }
    if any(excess.get(field.name, 0) > _SLACK for field, _ in rule.ListFields()):
        yield mistake("wrong_size", what=step, width=round(width), height=round(height))


def in_frame(rule: pb.InFrame, candidate: Candidate) -> Iterator[RawMistake]:
    frame = candidate.at.get(rule.frame)
    for step in candidate.nodes(rule.steps):
        if frame and not (step.frame == frame.id and frame.rect.holds_centre_of(step.rect)):
            yield mistake("wrong_frame", "outside_frame", what=step, frame=frame)
        elif step.frame and not frame:
            yield mistake(
                "wrong_frame", "inside_frame", what=step, frame=candidate.graph.nodes[step.frame]
            )


def together(rule: pb.Together, candidate: Candidate) -> Iterator[RawMistake]:
    steps = candidate.nodes(rule.steps)
    if not all(step.frame and step.frame == steps[0].frame for step in steps):
        yield mistake("wrong_frame", "parted", what=steps)


def apart(rule: pb.Apart, candidate: Candidate) -> Iterator[RawMistake]:
    for one, other in combinations(candidate.nodes(rule.steps), 2):
        if one.frame and one.frame == other.frame:
            yield mistake("wrong_frame", "share_frame", what=[one, other])


def follows_legend(rule: pb.FollowsLegend, candidate: Candidate) -> Iterator[RawMistake]:
    legend = candidate.at[rule.frame].id
    palette = candidate.rubric.palette
    keys = [step for step in candidate.graph.steps if step.frame == legend and step.label]
    for step in candidate.graph.steps:
        for key in (
            key for key in keys if step.frame != legend and step.label.startswith(key.label)
        ):
            found, wanted = (palette.name_of(one.fill, "fill") for one in (step, key))
            is_solid, is_key_solid = (
                candidate.rendering.drawn(one.id).density == 1 for one in (step, key)
            )
            if is_key_solid and key.fill and not is_solid:
                yield mistake("wrong_style", "hatched", what=step)
            elif not palette.resembles(step.fill, key.fill, "fill"):
                yield mistake(
                    "wrong_style",
                    what=step,
                    aspect=Word("fill"),
                    found=Word(found),
                    wanted=Word(wanted),
                )


def grouped(rule: pb.Grouped, candidate: Candidate) -> Iterator[RawMistake]:
    if not _is_group(rule, candidate):
        yield mistake("wrong_group", "no_group", what=candidate.nodes(rule.steps))


def not_grouped(rule: pb.NotGrouped, candidate: Candidate) -> Iterator[RawMistake]:
    if _is_group(rule, candidate):
        present = [candidate.at[role] for role in rule.steps if role in candidate.at]
        yield mistake("wrong_group", "extra_group", what=present)


def _is_group(rule: pb.Grouped | pb.NotGrouped, candidate: Candidate) -> bool:
    wanted = {candidate.at[role].id for role in rule.steps if role in candidate.at}
    nodes = candidate.graph.nodes
    return any(
        wanted == {id for id in members if nodes[id].kind == "step" or id in wanted}
        for members in candidate.graph.groups.values()
    )


def _named(node: Node, rule: TextRule) -> Iterator[RawMistake]:
    if not accepts(rule, node.label):
        wanted = quoted(text_asked_by(rule))
        yield mistake("wrong_label", what=node, found=quoted(node.label), wanted=wanted)
