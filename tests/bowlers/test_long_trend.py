import numpy as np
import polars as pl
import pytest

import pinset as api
from pinset.bowlers import trends

pytestmark = pytest.mark.filterwarnings("ignore:the same as the row above")


@pytest.mark.parametrize("games_a_slice", [50, trends.GAMES_A_SLICE])
def test_the_long_trend_compares_the_outer_thirds_of_the_whole_record(monkeypatch, games_a_slice):
    monkeypatch.setattr(trends, "GAMES_A_SLICE", games_a_slice)
    careers = {
        "Up": [110] * 12 + [130] * 14 + [160] * 12,
        "Down": [170] * 12 + [150] * 12 + [120] * 12,
        "Short": [110] * 12 + [130] * 11 + [160] * 12,
        "Luck": [140] * 24 + [148] * 12,
        "Long ago": [120] * 100 + [150] * 200,
    }
    rows = [(n, name, score) for name in careers for n, score in enumerate(careers[name])]
    games = pl.DataFrame(sorted(rows), ["turn", "bowler", "score"], orient="row").drop("turn")
    found = dict(api.bowlers_table(games).select("bowler", "long_trend").rows())
    assert found == {"Up": 50, "Down": -50, "Short": None, "Luck": None, "Long ago": 30}


def test_a_nights_form_seldom_passes_for_a_long_trend():
    """The scores are normal, and so owe nothing to pinset's own model."""
    rng, bowlers, nights, games_a_night = np.random.default_rng(1), 800, 9, 6
    forms = rng.normal(0, 15, bowlers * nights).repeat(games_a_night)
    games = pl.DataFrame(
        {
            "bowler": [f"B{n}" for n in np.arange(bowlers).repeat(nights * games_a_night)],
            "week": np.tile(np.arange(nights).repeat(games_a_night) + 1, bowlers),
            "score": rng.normal(160 + forms, 25).round().astype(int),
        }
    )
    assert 3 <= api.bowlers_table(games)["long_trend"].count() <= 20  # 10 is one in eighty


def test_a_bowler_whose_nights_swing_widely_needs_a_larger_change():
    """Both bowlers gain 36 pins. The others' even nights keep the file's form small."""
    careers = {f"Other {n}": [150] * 12 for n in range(100)}
    careers |= {"Even": [130] * 8 + [166] * 4, "Wild": [90, 170] * 4 + [126, 206] * 2}
    rows = [
        (name, week, score)
        for name, nights in careers.items()
        for week, score in enumerate(nights, 1)
        for _ in range(3)
    ]
    table = api.bowlers_table(pl.DataFrame(rows, ["bowler", "week", "score"], orient="row"))
    assert table["long_trend"].tail(2).to_list() == [36, None]
