"""Rows that would pass for absences, for names, or for one bowler's."""

import pytest
import xlsxwriter

from messages import is_refused, told
from saved import games_and_pins

SERIES = "Bowler,Game 1,Game 2,Game 3,Series\n"


def test_a_series_of_0_is_an_absence_only_beside_equal_games(pinset, data):
    run = pinset("bowlers", data / "sheets/series_zero.csv")
    assert (run.status, games_and_pins(run)) == (1, {"Bowler C": (3, 480)})
    assert len(told(run.err, "line 2 ... 468 ... never calculated")) == 1
    assert told(run.err, "3 absent ... 3 mismatch")


@pytest.mark.parametrize(
    ("games", "statuses"),
    [
        ("140,140,", ["absent", "absent", "partial"]),
        ("140,140,0", ["absent"] * 3),
        ("0,0,0", ["absent"] * 3),
        ("a140,a150,a160", ["absent"] * 3),
        ("140,140,141", ["mismatch"] * 3),
        ("140,abs,abs", ["mismatch", "absent", "absent"]),
    ],
)
def test_the_games_beside_a_series_of_0(pinset, games, statuses):
    run = pinset("score", text=f"{SERIES}Bowler A,{games},0\n")
    assert [run.rows[0][f"status_{game}"] for game in (1, 2, 3)] == statuses


@pytest.mark.parametrize(
    ("headings", "flags"),
    [
        (["Series"], []),
        (["Hdcp 1", "Hdcp 2", "Hdcp 3", "Hdcp series"], ["--role=handicap_game=5,6,7"]),
    ],
)
def test_formulas_that_were_never_calculated_are_named(pinset, headings, flags):
    with xlsxwriter.Workbook("night.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Bowler", "Game 1", "Game 2", "Game 3", *headings])
        for row, name in enumerate("ABCD", 1):
            formulas = [f"=SUM(B{row + 1}:D{row + 1})"] * len(headings)
            sheet.write_row(row, 0, [f"Bowler {name}", 150, 160, 170 + row, *formulas])
    run = pinset("bowlers", "night.xlsx", *flags)
    assert run.status == 1 and len(told(run.err, "formula ... never calculated")) == 4
    assert told(run.err, "12 mismatch") and not told(run.err, "12 absent")


@pytest.mark.parametrize(
    "text",
    [
        "Bowler,Game 1,Game 2,Game 3\nBowler B,150,160,170\nBowler A;250;260;270",
        "Bowler,Game 1,Game 2,Game 3\nBowler B,150,160,170\nBowler A\t250\t260\t270",
        "Bowler,Game 1,Game 2,Game 3\nBowler B,150,160,170\nBowler A 250 260 270",
        "Bowler;Game 1;Game 2;Game 3\nBowler B;150;160;170\nBowler A,250,260,270",
        "Week,Bowler,Game 1,Game 2\n1,Bowler B,150,160\n1;Smith, Jo;250;260",
        "Date,Bowler,Score\n2025-01-06,Bowler B,150\n2025-01-06|Bowler A|250",
        "bowler,game\nBowler B,XXXXXXXXXXXX\nBowler A;9-9-9-9-9-9-9-9-9-9-",
        "bowler,game\nBowler B,XXXXXXXXXXXX\nBowler A;X 7/",
        "Bowler;Game 1;Game 2\nBowler B;150;160\nBowler A,abs,abs",
        "Bowler,Frame,Ball 1,Ball 2\nBowler B,1,7,2\nBowler B;2;7;1",
        "Bowler B" + ",9,0" * 10 + "\nBowler C" + ",8,0" * 10 + "\nBowler A" + ";7;0" * 10,
    ],
)
@pytest.mark.parametrize("command", ["score", "bowlers"])
def test_a_row_with_another_separator_is_a_problem(pinset, command, text):
    run = pinset(command, text=text)
    assert run.status == 1 and told(run.err, "line 3 ... another separator")
    if command == "bowlers":
        assert set(run.column("bowler")) <= {"Bowler B", "Bowler C"}


@pytest.mark.parametrize("name", ['"Smith, Jo"', "Team 101", "semi;colon", '"Jan 5, 2025"'])
def test_a_name_beside_blank_games_is_no_pasted_row(pinset, name):
    assert pinset("bowlers", text=f"{SERIES}Bowler B,150,160,170,480\n{name},,,,\n").status == 0


@pytest.mark.parametrize(
    "roles", [[], ["bowler=3,5", "game=4,6"], ["bowler=Player 1", "game=4,6"], ["bowler=3,5"]]
)
def test_a_line_up_in_a_row_is_refused(pinset, data, roles):
    flags = [f"--role={role}" for role in roles]
    run = pinset("bowlers", data / "sheets/lineup_in_a_row.csv", *flags)
    assert is_refused(run, "several bowlers ... 'Player 1' ... 'Player 2'")


@pytest.mark.parametrize(
    ("header", "row", "flags"),
    [
        ("Player 1,Player 2,Score 1,Score 2", "Jo,Al,210,120", []),
        ("Home player,Home score,Away player,Away score", "Jo,210,Al,120", []),
        ("Wer,Holz,Und,Mehr", "Jo,210,Al,120", ["--role=bowler=1,3", "--role=game=2,4"]),
    ],
)
def test_a_line_up_is_refused_under_other_headings(pinset, header, row, flags):
    assert is_refused(pinset("bowlers", *flags, text=f"{header}\n{row}\n"), "several bowlers")


def test_one_bowler_of_a_line_up_can_be_chosen(pinset, data):
    run = pinset("bowlers", data / "sheets/lineup_in_a_row.csv", "--by=Player 1", "--role=game=4")
    assert games_and_pins(run)["Bowler C"] == (2, 350)


def test_two_names_that_share_their_games_are_one_bowler(pinset):
    text = "Name 1,Name 2,Score 1,Score 2\nJo,Smith,210,120\n"
    run = pinset("bowlers", "--role=bowler=1,2", text=text)
    assert games_and_pins(run) == {"Jo Smith": (2, 330)}


def test_a_lane_and_an_average_before_blank_games_are_no_pasted_row(pinset):
    text = "Bowler,Lane,Avg,Game 1,Game 2\nBowler A,31,150,160,170\nBowler B,32,140,,\n"
    run = pinset("bowlers", text=text)
    assert (run.status, run.column("games")) == (0, ["2", "0"])
