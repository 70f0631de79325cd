"""Changes that are under way together share a commit."""

import asyncio

from practonaut.base.errors import Unavailable
from practonaut.services.host.store.commits import Commits


def commit_all(write, changes, under_way):
    async def together():
        commits = Commits(write)
        commits.under_way = under_way
        return await asyncio.gather(*map(commits.commit, changes), return_exceptions=True)

    return asyncio.run(together())


def test_half_of_those_under_way_share_a_commit_and_a_straggler_is_not_left_waiting():
    written = []
    assert commit_all(written.append, "abcd", under_way=6) == [None] * 4
    assert written == [["a", "b", "c"], ["d"]]


def test_a_failed_commit_is_acknowledged_to_none_that_shared_it():
    def write(changes):
        if "a" in changes:
            raise Unavailable("The disk is full.")

    outcomes = commit_all(write, "abcd", under_way=4)
    assert [type(one) for one in outcomes] == [Unavailable] * 2 + [type(None)] * 2
