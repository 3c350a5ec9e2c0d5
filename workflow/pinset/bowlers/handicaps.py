"""A league's average and handicap. Each is stated once, for a number, an array or a column."""

from typing import Any, TypeVar, cast

from pinset.options import Formula, Options

Whole = TypeVar("Whole", bound=Any)

NONE = -1
"""Among whole numbers: no bowler, no team, no score or no average."""


def average_of(pins: Whole, games: Any) -> Whole:
    """As leagues have it: pins over games, with the fraction dropped."""
    average: Whole = pins // games
    return average


def handicap_of(average: Whole, formula: Formula) -> Whole:
    below_base: Any = formula.base - average
    pins: Whole = (below_base > 0) * below_base * formula.percent // 100
    return pins  # in whole numbers, since in floats 0.7 * 90 is below 63


def averages_in_use(entering: Whole, games: Any, pins: Any, options: Options) -> Whole:
    """Those that set the next handicaps: the entering one, until a bowler is established."""
    import numpy as np  # slow to load, and counting does without

    own = np.where(games > 0, average_of(pins, np.maximum(games, 1)), NONE)
    is_established = games >= max(options.establish, 1)
    return cast(Whole, np.where(is_established | (entering == NONE), own, entering))


def handicaps_for(averages: Whole, recorded: Whole, options: Options) -> Whole:
    handicaps = handicap_of(averages, options.handicap) if options.handicap else recorded
    cap = options.handicap_cap
    return handicaps if cap is None else cast(Whole, handicaps.clip(max=cap))


def handicap(average: float, percent: int, base: int) -> int:
    """`percent` of `base` less the average, never below 0. Both fractions are dropped.

    >>> handicap(134, 90, 220), handicap(130, 70, 220), handicap(225, 90, 220)
    (77, 63, 0)
    """
    if 0 < percent < 1:
        raise ValueError(
            f"a percent is meant, not a fraction: write {100 * percent:g}, and not {percent}"
        )
    return handicap_of(int(average), Formula(percent, base))
