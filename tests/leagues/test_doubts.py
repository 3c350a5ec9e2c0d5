"""Small sheets that could be misread. Each gives the right figures, or owns up."""

from datetime import date, datetime

import numpy as np
import polars as pl
import pytest

import pinset as api
from messages import told

LEVEL = "1,T,U,C,90,100,100 / 1,U,T,D,90,100,100"
"""A bowler for each team, so that neither forfeits."""


@pytest.fixture
def run(pinset):
    """Each row is `week,team,opponent,bowler` and then the given columns."""
    return lambda columns, rows, *flags: pinset(
        "league",
        *flags,
        text="\n".join([f"week,team,opponent,bowler,{columns}", *rows.split(" / ")]),
    )


def points(run):
    return {row["team"]: float(row["points"]) for row in run.rows}


@pytest.mark.parametrize(
    ("columns", "rows", "expected"),
    [
        (
            "game no,score",
            "1,T,U,A,1,150 / 1,T,U,A,2,160 / 1,U,T,B,2,155 / 1,U,T,B,1,145 / 2,T,U,A,,",
            3,
        ),
        ("avg,game1,game2", f"1,T,U,Absent,200,abs,abs / 1,U,T,B,140,160,160 / {LEVEL}", 3),
        ("avg,game1,game2", f"1,T,U,Vacant,200,, / 1,U,T,B,140,160,160 / {LEVEL}", 0),
        ("avg,game1,game2", f"1,T,U,A,bk200,abs,abs / 1,U,T,B,140,160,160 / {LEVEL}", 3),
        ("avg,game1,game2", "1,T,U,A,200,abs,abs / 1,U,T,B,140,160,160", 0),
        ("hndcp,game1,game2", "1,T,U,A,50,150,150 / 1,U,T,B,0,160,160", 3),
        ("game1,game2", "1,T,U,A,170,170 / 1,U,T,B,160,160 / 2,T,U,Vacant,120,120", 3),
        ("game1,game2", "1,T,Bye,A,170,170 / 1,Bye,T,Vacant,120,120", 3),
        ("game1,game2", "1,T,01,A,170,170 / 1,1,T,B,160,160", 3),
    ],
)
def test_the_points_are_right(run, columns, rows, expected):
    done = run(columns, rows)
    assert (done.status, points(done)["T"], sum(points(done).values())) == (0, expected, 3)


@pytest.mark.parametrize(
    ("columns", "row", "message"),
    [
        ("avg,game1,game2", "1500,abs,abs", "average ... 1500"),
        ("hdcp,game1,game2", "450,150,150", "handicap ... 450"),
        ("game1,game2,hdcp1,hdcp2", "150,150,200,20", "150 ... 20"),
    ],
)
def test_an_impossible_figure_is_a_problem(run, columns, row, message):
    other = {"avg": "140,160,160", "hdcp": "0,160,160", "game1": "160,160,170,170"}[
        columns.split(",")[0]
    ]
    done = run(columns, f"1,T,U,A,{row} / 1,U,T,B,{other}")
    assert told(done.err, f"line 2 ... {message}") and points(done) == {"T": 0, "U": 0}


def test_a_week_pasted_twice_is_not_a_longer_night(run):
    night = " / ".join(["{0},T,U,A,150", "{0},U,T,B,160"] * 3)
    done = run("score", " / ".join(map(night.format, [1, 2, 2])))
    assert told(done.err, "twice ... week 2") and points(done) == {"U": 4, "T": 0}


def test_a_total_under_the_teams_name_is_no_bowler(run):
    rows = "1,T,U,A,150,151 / 1,T,U,B,140,140 / 1,T,U,T,290,291 / 1,U,T,C,160,160"
    done = run("game1,game2", rows, "--table", "bowlers")
    assert done.status == 1 and told(done.err, "line 4 ... team")
    assert "290" not in done.out


def test_a_scratch_league_says_so_and_counts_its_label_rows(run):
    done = run("game1,game2", "1,T,U,A,150,150 / 1,T,U,Handicap,60,60 / 1,U,T,B,160,160")
    assert told(done.err, "scratch ... --handicap") and "2 skipped" in done.err


def test_a_night_half_entered_is_noted(run):
    done = run("game1,game2", "1,T,U,A,150,151 / 1,U,T,B,180,181 / 2,T,U,A,150, / 2,U,T,B,140,")
    assert told(done.err, "line 4 ... 'T' ... 1 game ... week 2")


def test_a_remark_on_a_week_keeps_its_place(run):
    rows = " / ".join(f"{week},T,U,A,150 / {week},U,T,B,160" for week in ["1", "2 (position)", "3"])
    assert run("score", rows, "--table", "matches").column("week") == list("112233")


@pytest.mark.parametrize(
    "row", ["A,170,170,B", "A (blind),170,170,", "Blind score,170,170,", "Vacant - A,170,170,"]
)
def test_a_blind_score_is_in_no_average(pinset, row):
    done = pinset("bowlers", text=f"bowler,game1,game2,blind\nBlind Melon,150,150,\n{row}\n")
    assert [row["bowler"] for row in done.rows if row["average"]] == ["Blind Melon"]


def test_a_remark_in_the_schedule_is_no_team(league, schedule):
    assert league(schedule=schedule + "3,No bowling,\n")[:2] == (0, league().out)


@pytest.mark.parametrize(
    "through", [2, "Week 2", "9/15/2026", "2026-09-20", date(2026, 9, 15), datetime(2026, 9, 15)]
)
@pytest.mark.filterwarnings("ignore:the league is scratch")
def test_through_takes_a_week_or_any_date(root, through):
    sheet = pl.read_csv(root / "examples/tuesday.csv", schema_overrides={"Date": pl.Datetime})
    tables = api.league_tables(sheet, through=through, establish=np.int64(3))
    assert tables["matches"]["week"].max() == 2
