"""Every rule set's built results, against figures that two other programs computed."""

import json
import shutil
from collections import Counter

import duckdb
import polars as pl
import pyarrow.parquet as pq
import pytest

import pinset
from pinset import Rules
from plain import every_game, plain_score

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
@pytest.mark.parametrize(
    "table", ["blocks/10", "tables/distribution", "tables/strikes_spares", "tables/by_balls"]
)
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


@pytest.mark.parametrize("name", [*FIGURES, "bowlers", "set"])
def test_no_whole_number_is_narrow_enough_for_its_square_to_wrap(built, name):
    tables = map(pl.read_parquet, (built / "results" / name).rglob("*.parquet"))
    types = {getattr(kind, "inner", kind) for table in tables for kind in table.dtypes}
    assert {kind for kind in types if kind.is_integer()} == {pl.Int64}


def test_each_forecast_is_summed_from_the_top(built):
    path = next((built / "results/bowlers").glob("*/forecast.parquet"))
    for own in pl.read_parquet(path).partition_by("bowler"):
        tails = [own["probability"][score:].sum() for score in own["score"]]
        assert own["at_least"].to_list() == pytest.approx(tails, rel=1e-8, abs=0)
        assert own["at_least"].max() == 1


def test_current_frame_scoring_agrees_with_borcks_draft_of_2026():
    games = pinset.distribution("world")["games"].to_list()
    assert games[72] == 43_781_414_679_391_290
    assert [score for score, count in enumerate(games) if not count] == list(range(290, 300))


@pytest.mark.parametrize("name", FIGURES)
def test_the_kinds_hold_every_last_frame_and_the_tails_are_drawn(built, name):
    folder = built / "results" / name
    assert pl.read_csv(folder / "tables/last_frame.csv")["outcomes"].sum() == FIGURES[name][1]
    assert "log scale" in (folder / "charts/distribution_log.svg").read_text()
    assert (folder / "charts/distribution_log.png").read_bytes().startswith(b"\x89PNG")


def brute_force(rules):
    return Counter((*plain_score(game, rules)[1:4], len(game)) for game in every_game(rules))


def whole_game(folder):
    return {row[:-1]: row[-1] for row in pl.read_parquet(folder / "blocks/game.parquet").rows()}


def test_defined_rule_sets_equal_brute_force_and_reach_the_report(built_to_order, open_report):
    results = built_to_order / "results"
    assert whole_game(results / "score") == brute_force(Rules(frames=2, pins=1))
    five_frames = Rules(frames=5, pins=2, no_tap=1, current_frame=True)
    assert whole_game(results / "five-frames") == brute_force(five_frames)
    page = open_report(results / "report.html")
    assert page.locator("#rule-set option").all_inner_texts() == ["Score", "Five-frames"]
    assert "The last frame's 7 outcomes" in page.locator("#counts").inner_text()


def test_a_changed_definition_reruns_its_count_and_its_games(snakemake, built_to_order, tmp_path):
    folder = shutil.copytree(built_to_order, tmp_path / "project")
    targets = ["results/score/blocks/game.parquet", "results/games/small.csv"]
    assert pl.read_csv(folder / targets[1])["score"].to_list() == [6]
    config = folder / "config/config.yaml"
    config.write_text(config.read_text().replace("pins: 1", "pins: 5"))
    run = snakemake(folder, *targets)
    assert run.status == 0, run.err
    assert whole_game(folder / "results/score") == brute_force(Rules(frames=2, pins=5))
    assert pl.read_csv(folder / targets[1])["score"].to_list() == [4]
    assert "Nothing to be done" in snakemake(folder, *targets).err


def test_a_bad_rule_set_is_refused_before_any_job(snakemake, root, tmp_path):
    """test_config.py has each kind of bad rule set."""
    (tmp_path / "config").mkdir()
    (tmp_path / "config/config.yaml").write_text("rule_sets: [{name: a, frames: 16}]")
    run = snakemake(tmp_path, "--snakefile", root / "Snakefile")
    assert run.status == 1
    assert "150" in run.err
    assert "Traceback" not in run.err
    assert not (tmp_path / "results").exists()
