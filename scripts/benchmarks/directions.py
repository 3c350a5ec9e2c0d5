"""How often pinset finds a change in bowlers who are simulated from its own model."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from benchmarks.timing import Bench, Row
from pinset.bowlers.model import (
    LEVELS,
    RECENT_GAMES,
    USUAL_FORM,
    level_of,
    population_of,
    scores_by_level,
    trends,
)
from pinset.bowling.rules import TENPIN

BOWLERS, GAMES_A_NIGHT = 500, 3


def simulated(games: int, gain: int) -> pl.DataFrame:
    """Bowlers who average 120 to 190, and then so much more in the games that count as recent."""
    rng, number = np.random.default_rng([games, gain]), np.arange(games)
    is_recent = number >= games - min(games // 2, RECENT_GAMES)
    averages = rng.uniform(120, 190, (BOWLERS, 1)) + gain * is_recent
    forms = rng.normal(0, USUAL_FORM, (BOWLERS, games))[:, number // GAMES_A_NIGHT]
    levels = np.searchsorted(LEVELS, level_of(averages, TENPIN) + forms).ravel()
    up_to = scores_by_level(TENPIN).cumsum(axis=1)
    return pl.DataFrame(
        {
            "bowler": np.arange(BOWLERS).repeat(games),
            "night": np.tile(number // GAMES_A_NIGHT, BOWLERS),
            "score": [np.searchsorted(up_to[level], rng.random()) for level in levels],
        }
    )


def direction(_: Bench) -> Iterator[Row]:
    """The form is fitted on bowlers who do not change, as most of a league's do not."""
    for games in (15, 27, 54):
        league = population_of(simulated(games, 0), TENPIN)
        for gain in (0, 10, 20, 30):
            found = trends(simulated(games, gain), league)["trend"].count() / BOWLERS
            yield f"a change is found in {games} games, {gain} pins up", f"{found:.0%}", "", "", ""
