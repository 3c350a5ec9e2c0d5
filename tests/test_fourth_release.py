"""What the fourth release wrote still opens whole. It wrote data/fourth_release itself.

The book is one that its `pinset start` made, after three of its five weeks. Bowler B was absent in
week 2. The roster has a column of its own, `Phone`.
"""

import shutil
from pathlib import Path

import openpyxl
import polars as pl
import pytest

from messages import told
from releases import assert_holds, without_sentences

KEPT = Path(__file__).parent / "data/fourth_release"
TABLES = ["standings", "parts", "matches", "recap", "schedule", "bowlers", "leaders"]
"""The odds are left out, as they are simulated."""


def written(name):
    return pl.read_csv(KEPT / f"written/{name}.csv")


@pytest.mark.parametrize("name", TABLES)
def test_its_book_gives_the_same_tables(pinset, name):
    run = pinset("league", KEPT / "book.xlsx", "--table", name, "-o", "now.csv")
    assert run.status == 0, run.err
    assert_holds(pl.read_csv("now.csv"), written(name))


def test_its_posting_is_compared_with_the_next(pinset):
    shutil.copyfile(KEPT / "written/posting.xlsx", "week.xlsx")
    book = openpyxl.load_workbook(KEPT / "book.xlsx")
    game = book["Scores"]["E2"]
    game.value += 1
    book.save("book.xlsx")
    run = pinset("league", "book.xlsx", "-o", "week.xlsx")
    assert run.status == 0 and told(run.err, f"week 1 ... {game.value - 1} ... {game.value}")
    assert not told(run.err, "week 3 ... position")


@pytest.mark.parametrize("ending", ["csv", "xlsx", "parquet"])
def test_its_scored_games_read_back_to_the_same_answers_and_bowlers(pinset, ending):
    scored = KEPT / f"scored.{ending}"
    run = pinset("score", scored, "--frames", "-o", "again.csv")
    assert run.status == 1 and told(run.err, "7 ... frame 2")
    assert_holds(without_sentences("again.csv"), without_sentences(KEPT / "scored.csv"))
    assert pinset("bowlers", scored, "--handicap", "90:220", "-o", "now.csv").status == 1
    assert_holds(pl.read_csv("now.csv"), written("scored_bowlers"))


@pytest.mark.parametrize(("command", "name"), [("sets", "judged.csv"), ("boards", "boards.csv")])
def test_its_cards_read_back_to_the_same_answers(pinset, command, name):
    pinset(command, KEPT / name, "-o", "again.csv")
    assert_holds(without_sentences("again.csv"), without_sentences(KEPT / name))
