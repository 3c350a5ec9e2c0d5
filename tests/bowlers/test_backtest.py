"""The backtest, on simulated leagues whose truth is known."""

import numpy as np
import polars as pl
import pytest

from benchmarks.backtest import crps, measures, walk_forward
from forecasting import history_of
from pinset.bowlers.forecast import Forecaster
from pinset.bowlers.model import LEVELS, scores_by_level
from pinset.bowling.rules import TENPIN


def simulated(form, bowlers=60, weeks=30):
    """A sheet of three games a night, and the CRPS of a forecast that knows each night's level."""
    rng, rows, errors = np.random.default_rng(11), [], []
    levels = rng.normal(0.25, 0.15, bowlers)
    for week in range(weeks):
        levels += rng.normal(0, 0.01, bowlers)
        for bowler, level in enumerate(levels + rng.normal(0, form, bowlers)):
            chances = scores_by_level(TENPIN)[np.abs(LEVELS - level).argmin()]
            games = rng.choice(len(chances), 3, p=chances)
            rows.append((f"Bowler {bowler}", week, *games))
            errors += list(crps(chances, games))
    names = ["bowler", "week", "game1", "game2", "game3"]
    return pl.DataFrame(rows, names, orient="row"), np.mean(errors)


@pytest.mark.parametrize("form", [0, 0.06])
@pytest.mark.sweep
def test_the_backtest_finds_a_true_model_calibrated(form):
    sheet, least_error = simulated(form)
    history = history_of(sheet)
    games = walk_forward(history)
    figures = measures(games)
    assert len(games) == 60 * 29 * 3
    assert figures["inside"] == pytest.approx(0.81, abs=0.025)
    assert figures["series_inside"] == pytest.approx(0.80, abs=0.035)
    assert figures["log_gain"] > 0
    assert least_error < games["crps"].mean() < 1.2 * least_error
    assert Forecaster(history).population.form == pytest.approx(form, abs=0.021)


def test_the_backtest_cannot_see_ahead():
    sheet, _ = simulated(0.03, bowlers=12, weeks=10)
    games = pl.col("^game.$")
    changed = sheet.with_columns(pl.when(pl.col("week") >= 6).then(games // 2).otherwise(games))
    plain, spoilt = (walk_forward(history_of(one)) for one in (sheet, changed))
    is_earlier = pl.col("night") < 6
    assert plain.filter(is_earlier)["crps"].equals(spoilt.filter(is_earlier)["crps"])
    assert measures(spoilt.filter(night=6))["inside"] < 0.3
