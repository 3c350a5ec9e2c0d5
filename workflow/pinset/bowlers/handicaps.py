"""A league's average and handicap."""

from collections.abc import Sequence

from pinset.options import Formula


def average_of(scores: Sequence[int]) -> int | None:
    """As leagues have it: pins over games, with the fraction dropped."""
    return sum(scores) // len(scores) if scores else None


def handicap(average: float, percent: int, base: int) -> int:
    """`percent` of `base` less the average, never below 0. Both fractions are dropped.

    >>> handicap(134, 90, 220), handicap(130, 70, 220), handicap(225, 90, 220)
    (77, 63, 0)
    """
    if 0 < percent < 1:
        raise ValueError(
            f"a percent is meant, not a fraction: write {100 * percent:g}, and not {percent}"
        )
    return max(0, percent * (base - int(average)) // 100)  # in floats, 0.7 * 90 is below 63


def handicap_of(average: int | None, formula: Formula | None) -> int | None:
    return None if average is None or formula is None else handicap(average, *formula)
