"""The built results against Balmoral Software's "All About Bowling Scores" and OEIS A060853."""

import json

import polars as pl
import pytest

import pinset


@pytest.fixture
def read(built):
    return lambda name: pl.read_parquet(built / "results" / "tenpin" / f"{name}.parquet")


def test_all_301_counts_are_the_published_ones(read, data):
    published = pl.read_csv(data / "tenpin_distribution.csv").rows()
    assert len(published) == 301
    assert read("tables/distribution").select("score", "games").rows() == published
    assert pinset.distribution().select("score", "games").rows() == published


def test_the_chance_of_280_or_more_is_not_lost_to_rounding(read, data):
    games = pl.read_csv(data / "tenpin_distribution.csv")[:, 1].to_list()
    for table in (read("tables/distribution"), pinset.distribution()):
        assert table.columns[-1] == "at_least"
        assert table["at_least"].to_list() == [sum(games[s:]) / sum(games) for s in range(301)]
        assert f"{table['at_least'][280]:.1e}" == "2.9e-17"
        assert (table["score"] ** 2)[300] == 90_000


def test_all_87_cells_are_the_published_ones(read, data):
    published = pl.read_csv(data / "tenpin_strikes_spares.csv").rows()
    rounded = (pl.col("mean_score") + 0.5).floor()
    cells = read("tables/strikes_spares").select("strikes", "spares", rounded, "^m.._score$")
    assert len(published) == 87
    assert cells.rows() == sorted(published)


def test_the_tenth_frame_has_241_outcomes_of_seven_kinds(read):
    last = read("frames/last").with_columns(opens_with_strike=pl.col("pins").list.first() == 10)
    kinds = last.group_by("opens_with_strike", "strikes", "spares").len()
    assert {row[:-1]: row[-1] for row in kinds.rows()} == {
        (True, 3, 0): 1,
        (True, 2, 0): 10,
        (True, 1, 1): 10,
        (True, 1, 0): 55,
        (False, 1, 1): 10,
        (False, 0, 1): 100,
        (False, 0, 0): 55,
    }
    assert len(read("frames/regular")) == 66


def test_the_table_of_kinds_is_balmorals(built, read):
    kinds = read("tables/last_frame")
    assert kinds.rows() == [
        ("strike then strike then strike", 1, "10 10 10", 3, 0),
        ("strike then strike then less", 10, "10 10 9", 2, 0),
        ("strike then spare", 10, "10 9 1", 1, 1),
        ("strike then open", 55, "10 9 0", 1, 0),
        ("spare then strike", 10, "9 1 10", 1, 1),
        ("spare then less", 100, "9 1 9", 0, 1),
        ("open", 55, "9 0", 0, 0),
    ]
    assert pl.read_csv(built / "results/tenpin/tables/last_frame.csv").equals(kinds)


def test_the_summary_is_exact(built, read):
    summary = json.loads((built / "results/tenpin/summary.json").read_text())
    assert summary == {
        "games": "5726805883325784576",
        "exact_mean": "125572265/1574694",
        "mean": 125572265 / 1574694,
        "sd": pytest.approx(13.674748, abs=1e-6),
        "median": 79,
        "mode": 77,
    }
    percentiles = dict(read("tables/percentiles").rows())
    assert list(percentiles) == list(range(1, 100))
    assert percentiles[90] == 98


def test_a_game_has_11_to_21_balls(read):
    block = read("blocks/10")
    assert block.columns == ["score", "strikes", "spares", "balls", "games"]
    assert len(block) == 26_880
    assert set(block["balls"]) == set(range(11, 22))
    shortest = block.filter(balls=11)["score"]
    assert (shortest.min(), shortest.max()) == (240, 267)


def test_marks_cross_at_173_and_balls_peak_at_83(read):
    means = read("tables/by_score")
    gap = (pl.col("mean_strikes") - pl.col("mean_spares")).abs()
    assert means.filter(pl.col("score") > 100).sort(gap)["score"][0] == 173
    assert means.sort("mean_balls")["score"][-1] == 83
    assert means["mean_strikes"][280] == 270 / 26


def test_a_game_has_11_to_21_balls_and_the_55_shortest_score_240_to_267(read):
    lengths = read("tables/by_balls")
    assert lengths.columns == ["balls", "games", "mean_score", "min_score", "max_score"]
    assert lengths["balls"].to_list() == list(range(11, 22))
    # Nine strikes and an open frame of a and b pins score 240 + 3a + 2b, and a and b average 3.
    assert lengths.row(0) == (11, 55, 255, 240, 267)


def test_the_rare_games_are_all_those_of_each_score_with_at_most_30(read, data):
    published = pl.read_csv(data / "tenpin_distribution.csv").rows()
    rare = read("tables/rare_games")
    assert rare.columns == ["score", "game", "strikes", "spares"]
    listed = rare.group_by("score", maintain_order=True).agg(pl.col("game").n_unique())
    assert listed.rows() == [(score, games) for score, games in published if games <= 30]
    strikes = dict(rare.group_by("score").agg(pl.sum("strikes")).rows())
    assert (strikes[280], strikes[281]) == (270, 150)


@pytest.mark.parametrize(
    "name", ["distribution", "percentiles", "strikes_spares", "by_score", "by_balls", "rare_games"]
)
def test_csv_holds_what_parquet_holds(built, read, name):
    table = pl.read_csv(built / f"results/tenpin/tables/{name}.csv")
    assert table.to_dicts() == read(f"tables/{name}").to_dicts()
