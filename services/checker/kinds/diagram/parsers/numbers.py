"""Keeps absurd numbers in a document from overflowing, which would cost the verdict."""

_LARGEST = 1e9


def bounded(number: float) -> float:
    """For a number that is not on the board. Sums and products of such stay finite."""
    return max(-_LARGEST, min(number, _LARGEST))
