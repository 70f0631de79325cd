"""Pairs things off, one to one, for the greatest total weight."""

from collections import Counter
from collections.abc import Hashable, Mapping
from typing import Any, TypeVar

Left = TypeVar("Left", bound=Hashable)
Right = TypeVar("Right", bound=Hashable)


def best_assignment(options: Mapping[Left, Mapping[Right, int]]) -> dict[Left, Right]:
    """`options` holds the positive weight of each pair that is allowed."""
    claims = Counter(right for weights in options.values() for right in weights)
    assigned = {}
    contested = {}
    for left, weights in options.items():
        if any(claims[right] > 1 for right in weights):
            contested[left] = weights
        elif weights:
            assigned[left] = max(weights, key=weights.__getitem__)
    return assigned | _solved(contested) if contested else assigned


def _solved(options: Mapping[Left, Mapping[Right, int]]) -> dict[Left, Right]:
    # Most checks never get here, and scipy is slow to import.
    import numpy as np
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    lefts = list(options)
    rights = list(dict.fromkeys(right for weights in options.values() for right in weights))
    column_of = {right: column for column, right in enumerate(rights)}
    pairs = []
    for row, left in enumerate(lefts):
        pairs += [(1 + weight, row, column_of[right]) for right, weight in options[left].items()]
        # The solver pairs off every row, so each gets a column of its own for staying single.
        pairs.append((1, row, len(rights) + row))
    weights, rows, columns = np.array(pairs).T
    matrix: Any = csr_array((weights, (rows, columns)), dtype=float)
    paired = zip(*min_weight_full_bipartite_matching(matrix, maximize=True), strict=True)
    return {lefts[row]: rights[column] for row, column in paired if column < len(rights)}
