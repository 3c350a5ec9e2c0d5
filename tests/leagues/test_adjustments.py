"""Points that the secretary gives or takes away."""

from pathlib import Path

import openpyxl
import polars as pl
import pytest

import pinset as api
from seasons import as_csv

HEADER = "Week,Team,Points,Reason"
GAMES = {"Cats": 200, "Dogs": 180, "Elks": 160, "Fish": 140}
SCHEDULE = [
    [1, "Cats", "Dogs"],
    [1, "Elks", "Fish"],
    [2, "Cats", "Elks"],
    [2, "Dogs", "Fish"],
    [3, "1st", "2nd"],
    [3, "3rd", "4th"],
]
SCORES = [[week, team, f"{team} A", game] for week in (1, 2) for team, game in GAMES.items()]
TABLES = {
    "Scores": ("Week,Team,Bowler,Game 1", SCORES),
    "Schedule": ("Week,Team,Opponent", SCHEDULE),
}
UNADJUSTED = {"Cats": 4, "Dogs": 2, "Elks": 2, "Fish": 0}


@pytest.fixture
def run(pinset):
    """Runs two weeks of singles, before a position round, with these adjustments."""

    def run(rows, *flags, header=HEADER):
        for name, table in (TABLES | {"Adjustments": (header, rows)}).items():
            Path(f"{name.lower()}.csv").write_text(as_csv(*table), "utf-8")
        files = "--schedule", "schedule.csv", "--adjustments", "adjustments.csv"
        return pinset("league", "scores.csv", *files, *flags)

    return run


def table(run):
    return pl.read_csv(run.out.encode())


def points(run):
    return dict(table(run)["team", "points"].rows())


def saved_book(adjustments):
    book = openpyxl.Workbook()
    book.remove(book.active)
    worksheets = {name: [header.split(","), *rows] for name, (header, rows) in TABLES.items()}
    worksheets["Settings"] = [["Setting", "Value"], ["points", "1:1"]]
    for name, rows in (worksheets | {"Adjustments": adjustments}).items():
        worksheet = book.create_sheet(name)
        for row in rows:
            worksheet.append(row)
    book.save("book.xlsx")
    return "book.xlsx"


def test_an_adjustment_moves_points_and_no_other_figure(run):
    plain, adjusted = run([]), run([[1, "fish", 4.5, "Protest"], [2, "Cats", -1, ""]])
    assert adjusted.status == 0
    assert list(points(adjusted).items()) == [("Fish", 4.5), ("Cats", 3), ("Dogs", 2), ("Elks", 2)]
    before, after = (table(each).drop("place", "points").sort("team") for each in (plain, adjusted))
    assert before.equals(after)


def test_it_counts_once_its_week_has_come_and_in_that_weeks_part(run):
    rows = [[1, "Fish", 10, ""], [2, "Fish", 20, ""], [3, "Fish", 40, ""]]
    assert points(run(rows, "--through", 1))["Fish"] == 10
    parts = table(run(rows, "--restart", 2, "--table", "parts")).filter(team="Fish")
    assert parts["part", "points"].rows() == [("1", 10), ("2", 20), ("season", 30)]


@pytest.mark.parametrize(("week", "opponent"), [(2, "Fish"), (3, "Dogs")])
def test_a_position_round_goes_by_the_adjustments_of_earlier_weeks(run, week, opponent):
    schedule = table(run([[week, "Fish", 3, ""]], "--table", "schedule"))
    assert schedule.filter(week=3, team="Cats")["opponent"].item() == opponent


@pytest.mark.parametrize(("team", "change", "winner"), [("Fish", 9, "Fish"), ("Cats", -9, "Dogs")])
def test_the_title_odds_count_the_adjustments_to_come(run, team, change, winner):
    rows = [[3, team, change, ""], [3, "Elks", -9, ""], [1, "Dogs", 1, ""]]
    title = table(run(rows, "--table", "title"))
    assert title["team", "title_chance"].row(0) == (winner, 1)


def test_points_from_before_the_first_week_count_in_it(run):
    result = run([[0, "Fish", 31, "Brought in"]], "--through", 1)
    assert result.status == 0 and points(result)["Fish"] == 31 and "line 2" in result.err


@pytest.mark.parametrize(
    ("cell", "value"), [("+2", 2), ("\N{MINUS SIGN}2", -2), ('"1,5"', 1.5), ("-.25", -0.25)]
)
def test_points_as_people_type_them(run, cell, value):
    assert points(run([["Week 1", "Fish", cell, ""], ["", "", "", ""]]))["Fish"] == value


def test_each_bad_row_is_a_problem_with_its_line_and_the_others_count(run):
    bad = [
        *([week, "Fish", 1, "Week"] for week in ("", "soon", 9)),
        *([1, team, 1, "Team"] for team in ("", "Fsih")),
        *([1, "Fish", cell, "Points"] for cell in ("", "two", '"1,000"', "nan")),
    ]
    result = run([*bad, [1, "Dogs", 1, ""]])
    assert result.status == 1 and points(result) == UNADJUSTED | {"Dogs": 3}
    for line in range(2, len(bad) + 2):
        assert f"adjustments.csv, line {line}:" in result.err


def test_a_row_that_is_typed_twice_counts_twice_with_a_note(run):
    result = run([[1, "Fish", 1, "Protest"]] * 2)
    assert result.status == 0 and points(result)["Fish"] == 2 and "line 3" in result.err


def test_the_rows_of_several_seasons_are_not_added_up(run):
    result = run([[1, "Fish", 1, 2025], [1, "Fish", 1, 2026]], header="Week,Team,Points,Season")
    assert result.status == 1 and points(result) == UNADJUSTED


def test_a_table_with_other_headings_or_too_many_points_is_refused(run):
    assert run([[1, "Fish", 1]], header="Week,Team,Fine").status == 2
    assert run([[1, "Fish", 999_999, n] for n in range(11)]).status == 2


def test_the_adjustments_are_an_input_that_no_output_replaces(run):
    assert run([], "-o", "adjustments.csv", "--force").status == 2


def test_a_books_worksheet_counts_in_the_standings_and_on_the_page(pinset):
    book = saved_book([HEADER.split(","), [1, "Fish", 77.25, "Upheld protest"]])
    assert points(pinset("league", book))["Fish"] == 77.25
    assert pinset("report", book, "-o", "page.html").status == 0
    assert "77.25" in Path("page.html").read_text("utf-8")


@pytest.mark.parametrize("rows", [[], [HEADER.split(",")]])
def test_an_empty_worksheet_is_silent(pinset, rows):
    result = pinset("league", saved_book(rows))
    assert result.status == 0 and points(result) == UNADJUSTED
    assert "adjustment" not in result.err.lower()


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_function_takes_a_frame():
    scores, schedule = (
        pl.DataFrame(rows, header.split(","), orient="row") for header, rows in TABLES.values()
    )
    adjustments = pl.DataFrame({"week": [2], "team": ["Cats"], "points": [-0.5]})
    standings = api.league_tables(scores, schedule, adjustments=adjustments)["standings"]
    assert standings["team", "points"].row(0) == ("Cats", 3.5)
