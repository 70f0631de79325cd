"""Gives each row its id, such as `ticket[12]`, `page.body[7,a1f3]` or `comment[#5c0e91d27b44]`."""

import re
from collections import Counter
from collections.abc import Iterator
from hashlib import blake2b

from practonaut.kinds.web.rows.model import AFTER, PARENT, POSITION, STORED_KEY, Row, Scalar
from practonaut.kinds.web.rows.profile import Profile
from practonaut.kinds.web.rows.shaping import Siblings, Tree
from practonaut.kinds.web.rows.values import as_text, canonical

_CONTENT_HASH_BYTES = 6
_SEPARATORS = re.compile(r"[\\,#]")


def named_rows(
    siblings: Siblings, profile: Profile, parent: str | None = None
) -> Iterator[tuple[str, Row]]:
    """The rows and all their descendants, each with its id."""
    name = siblings.name
    prefix = parent.partition("[")[2].removesuffix("]") + "," if parent else ""
    keeps_position = siblings.is_ordered and not profile.ignores_column(name, POSITION)
    keeps_order = siblings.is_ordered and not profile.ignores_column(name, AFTER)
    seen: Counter[str] = Counter()
    previous = None
    for position, (key, tree) in enumerate(_keyed(siblings, profile), start=1):
        row = dict(tree.row)
        if parent:
            row[PARENT] = parent
        if key is None and keeps_position:
            row[POSITION] = position
            key = str(position)
        elif keeps_order and previous and key is not None:
            row[AFTER] = previous
        if key is None:
            content = canonical(tree.content()).encode()
            key = "#" + blake2b(content, digest_size=_CONTENT_HASH_BYTES).hexdigest()
        seen[key] += 1
        if seen[key] > 1:
            key = f"{key}#{seen[key]}"
        previous = f"{name}[{prefix}{key}]"
        yield previous, row
        for children in tree.children.values():
            yield from named_rows(children, profile, previous)


def _keyed(siblings: Siblings, profile: Profile) -> list[tuple[str | None, Tree]]:
    """The rows that count, each with its key, in an order that does not depend on the store's."""
    keyed = [(_key(siblings, tree.row, profile), tree) for tree in siblings.trees]
    counts = Counter(key for key, _ in keyed)
    repeated = [(key, tree) for key, tree in keyed if key is not None and counts[key] > 1]
    if not repeated:
        return keyed
    repeated.sort(key=lambda each: (_rank(each[1].version), canonical(each[1].content())))
    if siblings.name in profile.latest:
        latest = dict(repeated)
        return [(key, tree) for key, tree in keyed if key is None or latest.get(key, tree) is tree]
    if siblings.is_ordered:
        return keyed
    return [(key, tree) for key, tree in keyed if key is None or counts[key] == 1] + [*repeated]


def _key(siblings: Siblings, row: Row, profile: Profile) -> str | None:
    columns = siblings.table.key
    if STORED_KEY in row and siblings.name not in profile.keys:
        columns = (STORED_KEY,)
    if not any(column in row for column in columns):
        return None
    return ",".join(_SEPARATORS.sub(r"\\\g<0>", as_text(row.get(column))) for column in columns)


def _rank(version: Scalar) -> tuple[str, float]:
    """Text, such as a date, ranks above numbers, and an empty version below both."""
    if isinstance(version, str):
        return version, 0
    return "", -float("inf") if version is None else version
