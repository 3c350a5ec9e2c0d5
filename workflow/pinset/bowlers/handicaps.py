"""A league's average and handicap. Each is stated once, for a number, an array or a column."""

from typing import Any, TypeVar, cast

from pinset.option_values import Formula
from pinset.options import Options

Whole = TypeVar("Whole", bound=Any)
"""A whole number, or a NumPy array or Polars column of them."""

NONE = -1
"""What stands in an array of whole numbers for no bowler, no team, no score or no average."""


def average_of(pins: Whole, games: Any) -> Whole:
    """Return an average as leagues have it: pins over games, with the fraction dropped."""
    average: Whole = pins // games
    return average


def handicap_of(average: Whole, formula: Formula) -> Whole:
    """Return the handicap for an average, or for each of an array or a column of averages.

    It is the formula's percent of how far the average is below its base, without the fraction. At
    90% of 220, an average of 134 gets 77. An average at or above the base gets 0.
    """
    below_base: Any = formula.base - average
    # Multiplying by the comparison stops at 0 alike for a number, an array and a column.
    pins: Whole = (below_base > 0) * below_base * formula.percent // 100
    return pins  # in whole numbers, since in floats 0.7 * 90 is below 63


def averages_in_use(entering: Whole, games: Any, pins: Any, options: Options) -> Whole:
    """Return the average that sets each bowler's next handicap.

    The arrays hold each bowler's `entering` average, and their `games` and `pins` so far. The
    entering average is used until the bowler has `options.establish` games, and then the average of
    their games takes over. If the entering average is `NONE`, that happens after one game, and the
    result is `NONE` until then.
    """
    import numpy as np  # slow to load, and counting does without

    own = np.where(games > 0, average_of(pins, np.maximum(games, 1)), NONE)
    is_established = games >= max(options.establish, 1)
    return cast(Whole, np.where(is_established | (entering == NONE), own, entering))


def handicaps_for(averages: Whole, recorded: Whole, options: Options) -> Whole:
    """Return the handicap for each of these averages, held to the league's cap if it has one.

    If the league has no formula, the handicaps that its sheet has `recorded` are used instead.
    """
    handicaps = handicap_of(averages, options.handicap) if options.handicap else recorded
    cap = options.handicap_cap
    return handicaps if cap is None else cast(Whole, handicaps.clip(max=cap))


def handicap(average: float, percent: int, base: int) -> int:
    """Return the handicap for an average: `percent` of the pins by which it is below `base`.

    The fractions of both the average and the handicap are dropped. An average at or above the base
    gets 0.

    >>> handicap(134, 90, 220), handicap(130, 70, 220), handicap(225, 90, 220)
    (77, 63, 0)
    """
    if 0 < percent < 1:
        raise ValueError(
            f"a percent is meant, not a fraction: write {100 * percent:g}, and not {percent}"
        )
    return handicap_of(int(average), Formula(percent, base))
