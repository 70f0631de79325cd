"""Completes a resolved action, so that what its caller left open gives a clean drawing.

A step that is added with no x and y is placed before its arrows are known. So that place is
provisional: when an arrow is drawn to the step, it moves to where the arrow suggests.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from practonaut.base import limits
from practonaut.kinds.diagram.board.items import Item, altered, pixels
from practonaut.kinds.diagram.board.polylines import points_of
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.services.host.kinds.diagram.layout.obstacles import (
    Line,
    Obstacles,
    line_of,
)
from practonaut.services.host.kinds.diagram.layout.routes import best_line, unblocked, usual_lines
from practonaut.services.host.kinds.diagram.layout.settling import settle
from practonaut.services.host.kinds.diagram.model.indexed import Indexed
from practonaut.services.host.kinds.diagram.model.places import frame_around
from practonaut.services.host.kinds.diagram.model.predict import predict
from practonaut.v1.action_pb2 import Action, Arrangement, MoveStep, Route
from practonaut.v1.board_pb2 import Arrow, Frame, Scenery, Step
from practonaut.v1.history_pb2 import Entry
from practonaut.v1.traits_pb2 import Traits

# A step's id, x and y.
Place = tuple[str, float, float]

# What lies further from an arrow's steps cannot be in its way.
_SURROUNDINGS = 800
_CLEARANCE = 20
_MARGIN_IN_FRAME = 10
_SHOWN_BESIDE_A_LABEL = 12
# These bound what one action costs.
_MOST_MOVES = 8
_MOST_ARROWS = 8


def provisional_places(entry: Entry) -> list[Place]:
    """The places that the host chose for steps in this entry."""
    arrangement = entry.action.arrangement
    added = entry.action.add_step
    places = [(move.id, move.x, move.y) for move in arrangement.moves]
    if arrangement.provisional:
        places.append((entry.created, added.x, added.y))
    return places


def arrange(
    action: Action,
    asked: Action,
    created: str,
    items: Indexed,
    traits: Traits,
    is_provisional: Callable[[Place], bool],
) -> None:
    """Sets the `arrangement` of the action, which is `asked` resolved."""
    match action.WhichOneof("kind"):
        case "add_step" if not (asked.add_step.HasField("x") or asked.add_step.HasField("y")):
            action.arrangement.provisional = True
        case "set_frame" if not (asked.set_frame.HasField("x") or asked.set_frame.HasField("y")):
            _Arranger(action, items, traits, is_provisional).set_frame()
        case "connect" | "reconnect_end":
            [arrow] = predict(action, created, items, traits).changes.values()
            if isinstance(arrow, Arrow):
                _Arranger(action, items, traits, is_provisional).connect(arrow)
        case "label_arrow" if not traits.layout.label_offset:
            for arrow in predict(action, created, items, traits).changes.values():
                if isinstance(arrow, Arrow) and _is_short_for_its_label(arrow, traits):
                    _Arranger(action, items, traits, is_provisional).settle_ends(arrow)


class _Arranger:
    """Works out the moves and routes that go with one action."""

    def __init__(
        self,
        action: Action,
        items: Indexed,
        traits: Traits,
        is_provisional: Callable[[Place], bool],
    ) -> None:
        self._action = action
        self._items = items
        self._traits = traits
        self._is_provisional = is_provisional
        # The arrow that the action draws or changes, as it will be.
        self._drawn: dict[str, Arrow] = {}
        self._obstacles = Obstacles(traits)
        # No step may be put over these, though arrows may cross them.
        self._others: list[Item] = []

    def connect(self, arrow: Arrow) -> None:
        steps = self._steps_of(arrow)
        if not self.settle_ends(arrow) and steps and arrow.source != arrow.target:
            self._route_around_obstacles(arrow, steps)

    def settle_ends(self, arrow: Arrow) -> bool:
        """Whether one of its steps had a provisional place."""
        self._drawn[arrow.id] = arrow
        if movable := [step for step in self._steps_of(arrow) if self._may_move(step)]:
            self._settle_all(self._with_followers(min(movable, key=self._neighbour_counts), arrow))
        return bool(movable)

    def _steps_of(self, arrow: Arrow) -> list[Step]:
        """Both, or none."""
        ends = [self._items.get(id) for id in (arrow.target, arrow.source)]
        steps = [end for end in ends if isinstance(end, Step)]
        return steps if len(steps) == len(ends) else []

    def set_frame(self) -> None:
        action = self._action.set_frame
        step = self._items[action.id]
        assert isinstance(step, Step)
        stays = (action.x, action.y) == (step.x, step.y)
        if stays or not self._arrows_at(step.id) or not self._has_only_simple_arrows(step):
            return
        step = altered(step, x=action.x, y=action.y, frame=action.frame)
        self._gather_obstacles([step], without=[step])
        place = self._settle(step)
        action.x, action.y = place.left, place.top

    def _route_around_obstacles(self, arrow: Arrow, ends: list[Step]) -> None:
        """Leaves the route to the app, unless something may be in its way."""
        old = self._items.get(arrow.id)
        bends = points_of(old)[1:-1] if isinstance(old, Arrow) else []
        is_right_angled = self._traits.layout.right_angled
        if not (is_right_angled or bends or self._has_items_between(ends)):
            return
        self._gather_obstacles(ends, without=[])
        # There is no telling which of its old bends the app would keep in a right-angled route.
        is_unforeseeable = is_right_angled and bool(bends)
        usual = usual_lines(arrow, bends, self._obstacles)
        if is_unforeseeable or any(map(self._obstacles.blocks, usual)):
            _, line = best_line(arrow, self._obstacles)
            line = unblocked(line, arrow, self._obstacles)
            if not self._obstacles.steps_crossed(line):
                self._arrangement.routes.append(_route(arrow.id, line))

    def _has_items_between(self, ends: list[Step]) -> bool:
        """A quick test that mostly says no. It visits every item, so it makes no `Rect`s."""
        left, top, right, bottom = around = Rect.around(map(Rect.of, ends))
        ids = {end.id for end in ends}
        has_steps = any(
            left < item.x + item.width and top < item.y + item.height and item.id not in ids
            for item in self._items.values()
            if type(item) is Step and item.x < right and item.y < bottom
        )
        return has_steps or any(
            around.has((item.points[0], item.points[1]))
            and around.has((item.points[-2], item.points[-1]))
            for item in self._items.values()
            if type(item) is Arrow and item.id not in self._drawn
        )

    def _settle_all(self, steps: list[Step]) -> None:
        self._gather_obstacles(steps, without=steps)
        for step in steps:
            place = self._settle(step)
            if place != Rect.of(step):
                move = MoveStep(id=step.id, x=place.left, y=place.top, frame=step.frame)
                self._arrangement.moves.append(move)

    def _settle(self, step: Step) -> Rect:
        """Arrows to steps that have yet to settle are routed when those do."""
        placed = {step.id, *self._obstacles.steps}
        arrows = [one for one in self._arrows_at(step.id) if {one.source, one.target} <= placed]
        place, lines = settle(
            step,
            arrows,
            self._obstacles,
            lambda place: self._is_free(place, step),
            list(self._places_in_frame(step, arrows)),
        )
        self._arrangement.routes.extend(_route(id, line) for id, line in lines.items())
        return place

    def _gather_obstacles(self, steps: Sequence[Step], without: Sequence[Step]) -> None:
        """Gathers what lies around the steps and their neighbours."""
        arrows = [arrow for step in without for arrow in self._arrows_at(step.id)]
        neighbours = [self._items[end] for one in arrows for end in (one.source, one.target)]
        region = Rect.around(map(Rect.of, [*steps, *neighbours])).grown(_SURROUNDINGS)
        leaving = {*self._drawn, *(step.id for step in without), *(one.id for one in arrows)}
        near = [
            item
            for item in self._items.values()
            if region.touches(Rect.of(item)) and item.id not in leaving
        ]
        self._obstacles.add(near)
        self._others = [item for item in near if isinstance(item, Frame | Scenery)]

    def _is_free(self, place: Rect, step: Step) -> bool:
        """Clear of everything, and within just what the step is within now."""
        here = Rect.of(step)
        if max(map(abs, place)) > limits.COORDINATE:
            return False
        if not step.attached_to and frame_around(self._items, place, step.frame) != step.frame:
            return False
        for rect in *self._obstacles.steps.values(), *map(Rect.of, self._others):
            if rect.holds_centre_of(here):
                if not self._inner(rect).holds(place):
                    return False
            elif rect.touches(place, _CLEARANCE):
                return False
        return not self._obstacles.has_arrow_at(place)

    def _inner(self, rect: Rect) -> Rect:
        inner = rect.grown(-_MARGIN_IN_FRAME)
        return inner._replace(left=inner.left + self._traits.layout.frame_header)

    def _places_in_frame(self, step: Step, arrows: list[Arrow]) -> Iterator[Rect]:
        """Its corners, and the nearest places to its neighbours, which may be far outside."""
        if not (container := self._items.get(step.frame or step.attached_to)):
            return
        room = self._inner(Rect.of(container)).grown(-_CLEARANCE)
        ends = {end for arrow in arrows for end in (arrow.source, arrow.target)}
        # Steps in no frame may be about to follow it, so they say nothing of where it belongs.
        guides = [self._items[end] for end in sorted(ends) if self._is_contained(end)]
        for x, y in (Rect.of(guide).centre for guide in guides):
            left = max(room.left, min(x - step.width / 2, room.right - step.width))
            top = max(room.top, min(y - step.height / 2, room.bottom - step.height))
            for corner_x in left, room.left, room.right - step.width:
                for corner_y in top, room.top, room.bottom - step.height:
                    yield Rect.at(round(corner_x), round(corner_y), step.width, step.height)

    def _is_contained(self, id: str) -> bool:
        step = self._items[id]
        return isinstance(step, Step) and bool(step.frame or step.attached_to)

    def _with_followers(self, step: Step, arrow: Arrow) -> list[Step]:
        """The step, and then the provisional steps that nothing but it holds in place."""
        steps = [step]
        seen = {arrow.source, arrow.target}
        for leader in islice(steps, _MOST_MOVES):
            for id in self._neighbours(leader.id):
                follower = self._items[id]
                if id not in seen and isinstance(follower, Step) and self._may_move(follower):
                    seen.add(id)
                    anchors, _ = self._neighbour_counts(follower)
                    if not anchors:
                        steps.append(follower)
        return steps[:_MOST_MOVES]

    def _neighbour_counts(self, step: Step) -> tuple[int, int]:
        """How many of its neighbours have a place for good, and how many it has."""
        neighbours = [self._items[id] for id in self._neighbours(step.id)]
        fixed = [one for one in neighbours if not self._is_provisional(_place_of(one))]
        return len(fixed), len(neighbours)

    def _may_move(self, step: Step) -> bool:
        """Not once it is grouped, locked or attached to: its caller then relies on its place."""
        if not self._is_provisional(_place_of(step)):
            return False
        return not (step.groups or step.locked) and self._has_only_simple_arrows(step)

    def _has_only_simple_arrows(self, step: Step) -> bool:
        """Whether only a few arrows, each to another step, join it to the rest of the board."""
        arrows = self._arrows_at(step.id)
        has_attachments = any(isinstance(one, Step) for one in self._items.naming(step.id))
        holder = self._items.get(step.attached_to)
        is_on_border = isinstance(holder, Step) and not Rect.of(holder).holds(Rect.of(step))
        if is_on_border or has_attachments or len(arrows) > _MOST_ARROWS:
            return False
        others = [one.target if one.source == step.id else one.source for one in arrows]
        return all(id != step.id and isinstance(self._items.get(id), Step) for id in others)

    def _neighbours(self, id: str) -> list[str]:
        ends = (end for arrow in self._arrows_at(id) for end in (arrow.source, arrow.target))
        return sorted({*ends} - {id, ""})

    def _arrows_at(self, id: str) -> list[Arrow]:
        arrows = {one.id: one for one in self._items.naming(id) if isinstance(one, Arrow)}
        in_order = sorted((arrows | self._drawn).items())
        return [arrow for _, arrow in in_order if id in (arrow.source, arrow.target)]

    @property
    def _arrangement(self) -> Arrangement:
        return self._action.arrangement


def _is_short_for_its_label(arrow: Arrow, traits: Traits) -> bool:
    points = points_of(arrow)
    label = line_of(arrow, points, traits).label
    return label is not None and label.grown(_SHOWN_BESIDE_A_LABEL).has(points[-1])


def _place_of(item: Item) -> Place:
    rect = Rect.of(item)
    return item.id, rect.left, rect.top


def _route(id: str, line: Line) -> Route:
    return Route(id=id, points=[pixels(number) for point in line.points for number in point])
