"""What a new book keeps of the one that it is started from."""

from pathlib import Path

import openpyxl
import pytest

TEAMS = ["Zebras", "Team 10", "Aces", "Team 2"]
ROSTER = """\
Team,Bowler,Group,Phone,Shirt,First week,Last week
Zebras,Bowler A,Women,555-0101,red,,1
Zebras,Bowler B,,,,2,
Aces,Bowler C,Men,555-0103,,,1
Aces,Bowler A,,,blue,2,
Subs,Bowler B,Men,555-0102,,,1
"""


def rows(path, worksheet):
    headings, *others = openpyxl.load_workbook(path, data_only=True)[worksheet].values
    return [dict(zip(headings, row, strict=True)) for row in others]


def start(pinset, path, *flags):
    run = pinset("start", path, "--weeks", 2, *flags)
    assert run.status == 0, run.err


def test_a_bowler_who_moved_keeps_their_group_and_the_rosters_own_columns(pinset):
    book = openpyxl.Workbook()
    worksheets = {
        "Scores": "Week,Team,Bowler,Game 1\n1,Zebras,Bowler A,150\n1,Aces,Bowler C,160\n"
        "2,Zebras,Bowler B,170\n2,Aces,Bowler A,180\n",
        "Roster": ROSTER,
        "Schedule": "Week,Team,Opponent\n1,Zebras,Aces\n2,Aces,Zebras\n",
    }
    for name, text in worksheets.items():
        sheet = book.create_sheet(name)
        for line in text.splitlines():
            sheet.append([cell or None for cell in line.split(",")])
    book.save("old.xlsx")
    start(pinset, "next.xlsx", "--from", "old.xlsx")
    columns = "Team", "Bowler", "Entering average", "Group", "Phone", "Shirt"
    assert [tuple(row[name] for name in columns) for row in rows("next.xlsx", "Roster")] == [
        ("Zebras", "Bowler B", 170, "Men", "555-0102", None),
        ("Aces", "Bowler A", 165, "Women", "555-0101", "blue"),
    ]


@pytest.mark.parametrize("flag", ["--from", "--roster"])
def test_the_teams_keep_their_numbers_though_the_worksheets_are_sorted(pinset, flag):
    members = [f"{team},Bowler of {team}" for team in TEAMS]
    Path("roster.csv").write_text("\n".join(["Team,Bowler", *members]))
    start(pinset, "old.xlsx", "--roster", "roster.csv")
    book = openpyxl.load_workbook("old.xlsx", data_only=True)
    for sheet in (book["Teams"], book["Roster"]):
        _, *values = sheet.values
        sheet.delete_rows(2, len(values))
        for row in sorted(values, key=lambda row: row[1]):
            sheet.append(row)
    book.save("old.xlsx")
    start(pinset, "next.xlsx", flag, "old.xlsx")
    assert [row["Team"] for row in rows("next.xlsx", "Teams")] == TEAMS
    assert rows("next.xlsx", "Schedule") == rows("old.xlsx", "Schedule")
