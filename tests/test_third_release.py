"""What the third release wrote still opens whole. It wrote data/third_release itself.

The book is one that its `pinset start` made, after four of its six weeks. Bowler B was absent in
week 2. In week 3 Bowler Z substituted, and Bowler N replaced Bowler F through the Roster.
"""

import shutil
from pathlib import Path

import polars as pl
import pytest

import pinset as library
from messages import told
from releases import assert_holds, without_sentences

KEPT = Path(__file__).parent / "data/third_release"
TABLES = ["standings", "parts", "matches", "recap", "schedule", "bowlers", "leaders"]
"""The odds are left out, as they are simulated."""


def written(name):
    return pl.read_csv(KEPT / f"written/{name}.csv")


@pytest.mark.parametrize("name", TABLES)
def test_its_book_gives_the_same_tables(pinset, name):
    run = pinset("league", KEPT / "book.xlsx", "--table", name, "-o", "now.csv")
    assert run.status == 0, run.err
    assert_holds(pl.read_csv("now.csv"), written(name))


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_its_book_gives_each_bowlers_games_to_the_one_who_bowled_them():
    now = library.bowlers_table(KEPT / "book.xlsx").sort("bowler")
    assert_holds(now, written("bowlers").select("bowler", "games", "average").sort("bowler"))


@pytest.mark.parametrize("ending", ["csv", "xlsx", "parquet"])
def test_its_scored_games_read_back_to_the_same_answers_and_bowlers(pinset, ending):
    scored = KEPT / f"scored.{ending}"
    run = pinset("score", scored, "--frames", "-o", "again.csv")
    assert run.status == 1 and told(run.err, "7 ... frame 2")
    assert_holds(without_sentences("again.csv"), without_sentences(KEPT / "scored.csv"))
    assert pinset("bowlers", scored, "--handicap", "90:220", "-o", "now.csv").status == 1
    assert_holds(pl.read_csv("now.csv"), written("scored_bowlers"))


def test_its_judged_triples_read_back_to_the_same_answers(pinset):
    run = pinset("sets", KEPT / "judged.csv", "--role", "answer=claim", "-o", "again.csv")
    assert run.status == 1 and told(run.err, "line 4 ... 'gren'")
    assert_holds(without_sentences("again.csv"), without_sentences(KEPT / "judged.csv"))


def test_its_config_gives_the_same_results(snakemake, root, tmp_path):
    folder = shutil.copytree(KEPT, tmp_path / "copy")
    league, bowlers = "results/leagues/monday/standings.csv", "results/bowlers/scored/bowlers.csv"
    triples = "results/triples/judged.csv"
    flags = "--snakefile", root / "Snakefile", "--configfile", "config.yaml"
    run = snakemake(folder, league, bowlers, triples, *flags)
    assert run.status == 0, run.err
    assert_holds(pl.read_csv(folder / league), written("standings"))
    assert_holds(pl.read_csv(folder / bowlers), written("scored_bowlers"))
    assert_holds(without_sentences(folder / triples), without_sentences(KEPT / "judged.csv"))
