"""The hash of a web task's instance, which is the same whatever ids a fresh seed makes up."""

from collections.abc import Mapping
from functools import lru_cache
from hashlib import sha256

import orjson

from practonaut.history.chain import world_hash
from practonaut.kinds.web.goals.resolving import resolved_goal, start_in
from practonaut.kinds.web.goals.values import text_of
from practonaut.kinds.web.rows.model import ROW_ID, Link, Snapshot, table_of
from practonaut.v1.world_pb2 import World

# A row's digest takes in the rows that it links to, so many links away.
_LINK_DEPTH = 3


def instance_hash(world: World) -> str:
    digests, of_start = _digests(world.document)
    targets = resolved_goal(world).targets
    bare = World()
    bare.CopyFrom(world)
    # A goal's "ticket[12]" is another task if that id belongs to another ticket.
    of_targets = {name: sorted(digests[id] for id in ids) for name, ids in targets.items()}
    bare.document = orjson.dumps([of_start, of_targets])
    return world_hash(bare)


@lru_cache(maxsize=4)
def _digests(document: bytes) -> tuple[Mapping[str, str], str]:
    """Of each row by its id, and of the whole start."""
    start = start_in(document)
    links = _links(start)
    generated = {name: start.table(name).generated for name in set(map(table_of, start.rows))}
    contents = {}
    for id, row in start.rows.items():
        left_out = {*generated[table_of(id)], *links[id]}
        contents[id] = _digest([table_of(id), {c: v for c, v in row.items() if c not in left_out}])
    digests = contents
    for _ in range(_LINK_DEPTH):
        digests = {
            id: _digest([content, {column: digests[to] for column, to in links[id].items()}])
            for id, content in contents.items()
        }
    return digests, _digest(
        [start.profile.model_dump(exclude_defaults=True), sorted(digests.values())]
    )


def _links(start: Snapshot) -> dict[str, dict[str, str]]:
    """For each row: the id of the row that each of its columns links to."""
    declared = {name: start.table(name).links for name in set(map(table_of, start.rows))}
    ids_by_key: dict[Link, dict[str, str]] = {}
    for link in {link for links in declared.values() for link in links.values()}:
        if link.column == ROW_ID:
            ids_by_key[link] = {id: id for id in start.rows}
        else:
            rows = ((id, row) for id, row in start.rows.items() if table_of(id) == link.table)
            ids_by_key[link] = {text_of(row.get(link.column)): id for id, row in rows}
    return {
        id: {
            column: ids_by_key[link][text_of(row[column])]
            for column, link in declared[table_of(id)].items()
            if column in row and text_of(row[column]) in ids_by_key[link]
        }
        for id, row in start.rows.items()
    }


def _digest(value: object) -> str:
    return sha256(orjson.dumps(value, option=orjson.OPT_SORT_KEYS)).hexdigest()
