"""How often pinset finds a change in bowlers who are simulated from its own model."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from benchmarks.timing import Bench, Row
from pinset.bowlers.model import (
    LEVELS,
    USUAL_FORM,
    level_of,
    population_of,
    scores_by_level,
)
from pinset.bowlers.trends import RECENT_GAMES, long_trends, trends
from pinset.bowling.rules import TENPIN
from pinset.counting.chances import Floats

BOWLERS, GAMES_A_NIGHT = 500, 3
BOWLERS_FOR_LONG_TREND = 4_000
"""Enough to tell one bowler in eighty from one in fifty."""
STRONG_FORM = 0.06
"""Twice the usual. A margin that ignored the form would find far too many trends here."""


def simulated(gains: Floats, bowlers: int = BOWLERS, form: float = USUAL_FORM) -> pl.DataFrame:
    """Return simulated ten-pin games, as a table of `bowler`, `night` and `score`.

    Each bowler has a random average from 120 to 190, and bowls one game for each item of `gains`.
    The item is the pins added to that average for that game. `form` is the standard deviation of
    the change in level that a night's games share.
    """
    games = len(gains)
    rng, number = np.random.default_rng([games, round(gains.max())]), np.arange(games)
    averages = rng.uniform(120, 190, (bowlers, 1)) + gains
    forms = rng.normal(0, form, (bowlers, games))[:, number // GAMES_A_NIGHT]
    levels = np.searchsorted(LEVELS, level_of(averages, TENPIN) + forms).ravel()
    up_to = scores_by_level(TENPIN).cumsum(axis=1)
    return pl.DataFrame(
        {
            "bowler": np.arange(bowlers).repeat(games),
            "night": np.tile(number // GAMES_A_NIGHT, bowlers),
            "score": [np.searchsorted(up_to[level], rng.random()) for level in levels],
        }
    )


def direction(_: Bench) -> Iterator[Row]:
    """Yield the benchmark's rows on how often pinset finds a recent trend, and a long one."""
    yield from recent_changes()
    yield from long_changes()


def recent_changes() -> Iterator[Row]:
    """Yield the share of bowlers who are given a trend, when their recent games jump by some pins.

    A jump of 0 pins measures the false alarms. The form is fitted on bowlers who do not change, as
    most of a league's do not.
    """
    for games in (15, 27, 54):
        league = population_of(simulated(np.zeros(games)), TENPIN)
        is_recent = np.arange(games) >= games - min(games // 2, RECENT_GAMES)
        for gain in (0, 10, 20, 30):
            found = (
                trends(simulated(gain * is_recent.astype(float)), league)["trend"].count() / BOWLERS
            )
            yield f"a change is found in {games} games, {gain} pins up", f"{found:.0%}", "", "", ""


def long_changes() -> Iterator[Row]:
    """Yield the share of bowlers who are given a long trend, when their average rises by some pins.

    The rise is spread over the middle third of the games. A rise of 0 pins measures the false
    alarms.
    """
    for form in (USUAL_FORM, STRONG_FORM):
        for games in (36, 90, 180):
            league = population_of(simulated(np.zeros(games), form=form), TENPIN)
            share_of_gain = np.interp(np.arange(games), [games / 3 - 1, 2 * games / 3], [0, 1])
            for gain in (0, 20):
                bowled = simulated(gain * share_of_gain, BOWLERS_FOR_LONG_TREND, form)
                found = long_trends(bowled, league)["long_trend"].count() / BOWLERS_FOR_LONG_TREND
                what = f"a long trend is found in {games} games, {gain} pins up, form {form}"
                yield what, f"{found:.1%}", "", "", ""
