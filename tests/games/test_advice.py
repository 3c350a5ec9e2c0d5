"""Advice is safe to follow: it gives the true figures, or leaves a placeholder to fill in."""

import re

import pytest

from messages import is_refused, told
from pinset.bowling.faults import SENTENCES
from saved import games_and_pins

A, B, C, D = (f"Bowler {letter}" for letter in "ABCD")
ONE_SERIES = {"A": (3, 480)}
TWO_SERIES = {"A": (3, 480), "B": (3, 330)}
MARKS = "X" * 12

# Each sheet, the cause that its refusal names, what a user fills in, and the truth.
CASES = [
    ("Name,Eins,Zwei,Total\nA,150,170,320", "'Eins', 'Zwei'", "game=2,3", {"A": (2, 320)}),
    ("Name,Week 1,Week 2,Total\nA,150,170,320", "'Week 1'", "game=2,3", {"A": (2, 320)}),
    ("Bowler,Game,Bonus,Total\nA,150,40,190", "'Bonus', 'Total'", "game=2", {"A": (1, 150)}),
    (
        "Bowler,G1,G2,Series\n" + "A,150,160,400\n" * 3,
        "'Series' ... sum",
        "ignore=4",
        {"A": (6, 930)},
    ),
    ("weeks_across.csv", "--role", "bowler=2 game=4,5,6,7", {A: (4, 612), B: (4, 566)}),
    ("two_events.csv", "--role", "bowler=1,2 game=5,6,7,8,9,10", {A: (6, 1029), B: (6, 867)}),
    (
        "foreign_headings.csv",
        "--role",
        "bowler=JUGADORA game=PINOS",
        {A: (2, 290), B: (2, 272), C: (2, 336), D: (2, 227)},
    ),
    ("venue_and_nickname.csv", "--role", "bowler=5 game=2", {A: (2, 293), B: (2, 281)}),
    ("Spieler;Spiel 1;Spiel 2\nA;150;160", "--role", "bowler=1 game=2,3", {"A": (2, 310)}),
    ("A,35,150,160,170\nB,36,100,110,120", "column 2 ... '35'", "game=3,4,5", TWO_SERIES),
    ("A,155,150,160\nA,155,170,120\nA,155,130,190", "column 2", "game=3,4", {"A": (6, 920)}),
    ("1,127,A,170\n1,136,B,121", "column 2", "bowler=3 game=4", {"A": (1, 170), "B": (1, 121)}),
    (
        "A,150,1,140,160\nB,120,2,110,130",
        "column 2",
        "game=4,5",
        {"A": (2, 300), "B": (2, 240)},
    ),
    ("Bowler,Game,Total\nA,150,190\nA,95,175", "'Game' ... 'Total'", "score=3", {"A": (2, 365)}),
    (
        ",Game 1,,Game 2\nName,Scratch,Hdcp,Scratch\nA,150,40,170",
        "under 'Scratch'",
        "game=2,4",
        {"A": (2, 320)},
    ),
    (
        "Bowler,1,2,Total,1,2,Total\nA,150,160,310,120,130,250",
        "'1', '2'",
        "game=2,3,5,6 ignore=4,7",
        {"A": (4, 560)},
    ),
    ("Bowler,G1,G2,G1,G2\nA,150,160,120,130", "'G1'", "game=2,3,4,5", {"A": (4, 560)}),
    ("Bowler,Game 1,Gmae 2,Game 3\nA,150,160,170", "'Gmae 2'", "game=2,3,4", ONE_SERIES),
    ("Bowler,Game 1,Game 2,Gmae 3\nA,150,160,170", "'Gmae 3'", "game=2,3,4", ONE_SERIES),
    ("Name,Spiel 1,Spiel 2,Total\nA,100,110,215", "'Spiel 1'", "score=4", {"A": (1, 215)}),
    (
        "Name,Spiel 1,Spiel 2,Bonus,Total\nA,150,170,40,360",
        "'Spiel 1'",
        "game=2,3 ignore=5",
        {"A": (2, 320)},
    ),
    (f"Name,Rolls,Marks\nA,{MARKS},{MARKS}", "'Rolls' ... 'Marks'", "game=2", {"A": (1, 300)}),
]


def suggested_columns(message):
    return set(re.findall(r"--role '?\w+=(\w*)", message))


@pytest.mark.parametrize(("sheet", "cause", "roles", "truth"), CASES)
def test_a_refusal_asks_for_roles_that_give_the_truth(pinset, data, sheet, cause, roles, truth):
    text = (data / "sheets" / sheet).read_text() if sheet.endswith(".csv") else sheet
    refused = pinset("bowlers", text=text)
    assert is_refused(refused, cause), refused.err
    assert suggested_columns(refused.err) == {"COLUMN"}
    width = len(re.split("[,;]", text.splitlines()[-1]))
    assert all(told(refused.err, str(column)) for column in range(1, width + 1))

    run = pinset("bowlers", *(f"--role={role}" for role in roles.split()), text=text)
    assert (run.status, games_and_pins(run)) == (0, truth), run.err


def test_tables_side_by_side_are_read_once_one_is_below_the_other(pinset, data):
    path = data / "sheets/teams_side_by_side.csv"
    refused = pinset("bowlers", path)
    assert (refused.status, suggested_columns(refused.err)) == (2, set())
    assert "below" in refused.err

    rows = [line.split(",") for line in path.read_text().splitlines()]
    moved = [row[:5] for row in rows] + [row[:1] + row[5:] for row in rows]
    run = pinset("bowlers", text="\n".join(map(",".join, moved)))
    assert (run.status, games_and_pins(run)) == (0, {A: (2, 210), B: (2, 410)})


def test_no_problem_on_a_row_guesses_at_a_column():
    assert suggested_columns(" ".join(SENTENCES.values())) == {"COLUMN"}
