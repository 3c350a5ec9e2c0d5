"""Every rule set's built results, against figures that two other programs computed."""

import json

import duckdb
import pyarrow.parquet as pq
import pytest

import pinset

FIGURES = {
    "tenpin": (66, 241, 5726805883325784576, "125572265/1574694", 77),
    "world": (66, 66, 1568336880910795776, "2525/33", 72),
    "candlepin": (286, 461, 5901945890697151108875776, "544667235/6855992", 79),
    "notap9": (65, 323, 6689947846638671875, "7252764048/88703875", 79),
}


@pytest.mark.parametrize("name", FIGURES)
def test_outcomes_total_mean_and_mode(built, name):
    folder = built / "results" / name
    outcomes = [len(pq.read_table(folder / f"frames/{n}.parquet")) for n in ("regular", "last")]
    summary = json.loads((folder / "summary.json").read_text())
    figures = (*outcomes, int(summary["games"]), summary["exact_mean"], summary["mode"])
    assert figures == FIGURES[name]


@pytest.mark.parametrize("name", FIGURES)
@pytest.mark.parametrize("table", ["blocks/10", "tables/distribution", "tables/strikes_spares"])
def test_pyarrow_and_duckdb_read_the_exact_counts(built, name, table):
    path = built / "results" / name / f"{table}.parquet"
    by_arrow = sum(map(int, pq.read_table(path)["games"].to_pylist()))
    [(by_duckdb,)] = duckdb.read_parquet(str(path)).sum("games").fetchall()
    assert by_arrow == by_duckdb == FIGURES[name][2]


@pytest.mark.parametrize("name", FIGURES)
def test_the_csv_has_every_digit(built, name):
    lines = (built / "results" / name / "tables/distribution.csv").read_text().splitlines()
    counts = [int(line.split(",")[1]) for line in lines[1:]]
    assert counts == pinset.distribution(name)["games"].to_list()


def test_current_frame_scoring_agrees_with_borcks_draft_of_2026():
    games = pinset.distribution("world")["games"].to_list()
    assert games[72] == 43_781_414_679_391_290
    assert [score for score, count in enumerate(games) if not count] == list(range(290, 300))
