"""What a book holds in the wrong place is refused or named, and never lost in silence."""

from pathlib import Path

import pytest
import xlsxwriter

from messages import is_refused, told

BOOK = {
    "Scores": [
        ["Week", "Team", "Bowler", "Game 1", "Game 2"],
        [1, "Cats", "Bowler A", 150, 160],
        [1, "Dogs", "Bowler B", 170, 180],
    ],
    "Settings": [["Setting", "Value"], ["handicap", "100:200"]],
    "Roster": [["Team", "Bowler", "Avg"], ["Cats", "Bowler A", 150], ["Dogs", "Bowler B", 190]],
    "Schedule": [["Week", "Team", "Opponent"], [1, "Cats", "Dogs"]],
}


def book_with(**worksheets):
    with xlsxwriter.Workbook("book.xlsx") as book:
        for name, rows in (BOOK | worksheets).items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return "book.xlsx"


@pytest.mark.parametrize(
    ("worksheet", "row"),
    [
        ("Settings", ["points", "2:1"]),
        ("Roster", ["Cats", "Bowler C"]),
        ("Roster", ["", "Bowler C", 140]),
        ("Schedule", [2, "Dogs", "Cats"]),
    ],
)
def test_a_row_above_its_header_is_refused(pinset, worksheet, row):
    run = pinset("league", book_with(**{worksheet: [row, *BOOK[worksheet]]}))
    assert is_refused(run, f"book.xlsx ... '{worksheet}' ... row 1 ... {row[1]} ... above")


@pytest.mark.parametrize("header", [[], [["Rule", "This year"]]])
def test_settings_without_their_header_are_refused(pinset, header):
    run = pinset("league", book_with(Settings=[*header, ["Handicap", "100:200"]]))
    assert is_refused(run, "book.xlsx ... Setting and Value")


@pytest.mark.parametrize("worksheet", ["Settings", "Roster", "Schedule"])
def test_a_title_above_a_header_is_named(pinset, worksheet):
    plain = pinset("league", book_with())
    run = pinset("league", book_with(**{worksheet: [["Rules of", "Monday"], *BOOK[worksheet]]}))
    assert (run.status, run.out) == (0, plain.out)
    assert told(run.err, f"not read ... {worksheet.lower()} ... row 1 ... Rules of Monday")


@pytest.mark.parametrize("command", ["league", "bowlers", "score"])
def test_another_column_of_the_settings_is_named(pinset, command):
    settings = [["Setting", "Value", "Help", "This year"], ["handicap", "", "words", "90:220"]]
    run = pinset(command, book_with(Settings=settings))
    assert run.status == 0 and told(run.err, "not read ... settings ... 'This year'")
    assert "Help" not in run.err


def test_a_value_under_no_heading_is_refused(pinset):
    run = pinset("league", book_with(Settings=[["Setting", "Value"], ["handicap", "", "90:220"]]))
    assert is_refused(run, "'Settings' ... row 2 ... 'handicap' ... '90:220'")


def test_a_rosters_row_with_another_separator_is_refused(pinset):
    Path("roster.csv").write_text("Team,Bowler,Avg\nCats,Bowler A,150\nDogs;Bowler B;190\n")
    run = pinset("league", book_with(), "--roster", "roster.csv")
    assert is_refused(run, "roster.csv ... line 3 ... another separator")


@pytest.mark.parametrize("heading", ["League", "Division"])
def test_one_teams_name_under_two_leagues_is_refused(pinset, data, heading):
    text = (data / "sheets/two_leagues.csv").read_text().replace("League", heading)
    run = pinset("league", text=text)
    assert is_refused(run, "in.csv ... line 8 ... 'Cats' ... 'Men' ... 'Women' ... ignore=1")
    as_one_team = pinset("league", "in.csv", "--role", "ignore=1")
    assert (as_one_team.status, as_one_team.column("pins")) == (0, ["1026", "966"])


def test_teams_with_names_of_their_own_may_be_in_two_divisions(pinset):
    text = "Division,Team,Bowler,Score\nEast,Cats,A,150\nEAST,Cats,B,160\nWest,Dogs,C,170\n"
    run = pinset("league", text=text)
    assert (run.status, run.column("pins")) == (0, ["310", "170"])
