"""Solves a task by best-first search over forks of one session, guided by progress alone."""

from heapq import heappop, heappush
from itertools import count, permutations

import practonaut


def moves(session):
    board = session.observe().board
    for one, other in permutations([step for step in board.steps if step.shape != "text"], 2):
        yield "connect", {"from": one.label, "to": other.label}
    for arrow in board.arrows:
        yield "disconnect", {"id": arrow.id}


def search(root):
    order = count()
    frontier = [(0.0, next(order), root, [])]
    try:
        while frontier:
            cost, _, session, path = heappop(frontier)
            with session:
                if session.check().passed:
                    return path
                for move in moves(session):
                    branch = session.fork()
                    branch.act(*move)
                    if (progress := branch.progress()) > -cost:
                        heappush(frontier, (-progress, next(order), branch, [*path, move]))
                    else:
                        branch.close()
        return None
    finally:
        for _, _, session, _ in frontier:
            session.close()


if __name__ == "__main__":
    print("found:", search(practonaut.open_session("excalidraw/reconnect")))
