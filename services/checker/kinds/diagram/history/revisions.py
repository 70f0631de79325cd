"""Any earlier board of a replay, in a time that does not grow with the history's length."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache

from practonaut.kinds.diagram.board.graph import Looks
from practonaut.kinds.diagram.board.items import Items
from practonaut.services.checker.kinds.diagram.history.replay import BoardReplay
from practonaut.v1.board_pb2 import Arrow


class Revisions:
    def __init__(self, replay: BoardReplay) -> None:
        self._replay = replay
        # For each id, the revisions whose entries changed the item or its looks, latest last.
        self._changes: dict[str, list[int]] = defaultdict(list)
        # For each id, the revisions whose entries changed an arrow that ends at the item.
        self._arrow_changes: dict[str, set[int]] = defaultdict(set)
        items = dict(replay.items)
        for revision in range(replay.revision, 0, -1):
            replaced = replay.past[revision - 1]
            old_items = replaced.items
            for id in old_items.keys() | replaced.looks.keys():
                self._changes[id].append(revision)
            for id, old in old_items.items():
                for arrow in old, items.pop(id, None):
                    if isinstance(arrow, Arrow):
                        self._arrow_changes[arrow.source].add(revision)
                        self._arrow_changes[arrow.target].add(revision)
                if old is not None:
                    items[id] = old
        for revisions in self._changes.values():
            revisions.reverse()

    def touching(self, ids: Iterable[str]) -> set[int]:
        """The revisions whose entries changed one of the items, or an arrow of theirs."""
        return {
            revision
            for id in ids
            for revision in (*self._changes.get(id, ()), *self._arrow_changes.get(id, ()))
        }

    def board_at(self, revision: int) -> tuple[Items, Mapping[str, Looks]]:
        """For any revision before the last."""
        replay = self._replay
        replaced_by = cache(lambda later: replay.past[later - 1].items)
        items = dict(replay.items)
        looks = dict(replay.looks)
        for id, changes in self._changes.items():
            later = changes[bisect_right(changes, revision) :]
            restyled = (replay.past[one - 1].looks for one in later)
            if replaced := next((one for one in restyled if id in one), None):
                looks[id] = replaced[id] or {}
            # An entry that changed only the looks has no old item.
            if moved_on := next((one for one in later if id in replaced_by(one)), None):
                if (old := replaced_by(moved_on)[id]) is None:
                    items.pop(id, None)
                else:
                    items[id] = old
        return items, looks
