"""Sets of games, as ranges. Their cost follows the number of ranges, however many games those hold."""

from collections.abc import Iterable

Ranges = list[tuple[int, int]]
"""Each from its first game up to but not including its stop."""


def union(ranges: Iterable[tuple[int, int]]) -> Ranges:
    """
    >>> union([(5, 9), (0, 2), (2, 3), (4, 4)])
    [(0, 3), (5, 9)]
    """
    merged: Ranges = []
    for first, stop in sorted(ranges):
        if merged and first <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(stop, merged[-1][1])
        elif first < stop:
            merged.append((first, stop))
    return merged


def without(ranges: Iterable[tuple[int, int]], others: Iterable[tuple[int, int]]) -> Ranges:
    """
    >>> without([(0, 10), (20, 30)], [(3, 5), (8, 25)])
    [(0, 3), (5, 8), (25, 30)]
    """
    left: Ranges = []
    holes = union(others)[::-1]
    for first, stop in union(ranges):
        while holes and holes[-1][0] < stop:
            left.append((first, holes[-1][0]))
            first = max(first, holes[-1][1])
            if holes[-1][1] > stop:
                break
            holes.pop()
        left.append((first, stop))
    return [(first, stop) for first, stop in left if first < stop]


def size(ranges: Ranges) -> int:
    return sum(stop - first for first, stop in ranges)
