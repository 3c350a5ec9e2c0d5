"""What a league needs of a sheet beside its games: averages, substitutes and positions."""

import pytest

from messages import told


@pytest.fixture
def recap(pinset):
    """The league's recap of some rows, which are all of week 1 unless they have a week."""

    def run(text, *flags):
        header, *rows = text.splitlines()
        if "Week" not in header:
            text = "\n".join([f"{header},Week", *(f"{row},1" for row in rows)])
        return pinset("league", "--table", "recap", *flags, text=text)

    return run


@pytest.mark.parametrize(
    "name",
    ["A (sub)", "A(Sub.)", "A [substitute]", "A - sub", "Sub: A", "(sub) A", "A (sub for B)"],
)
def test_a_mark_beside_a_name_makes_a_substitute(recap, name):
    run = recap(f"Week,Team,Bowler,Score\n1,T,{name},150\n2,T,A,160\n2,T,B-Sub,170\n2,T,Sub,180")
    assert run.column("bowler") == ["A", "A", "B-Sub", "Sub"]
    assert run.column("substitute") == ["true", "false", "false", "false"]


@pytest.mark.parametrize(("heading", "yes", "no"), [("Sub", "yes", "no"), ("Status", "Sub", "ok")])
def test_a_column_may_mark_the_substitutes(recap, heading, yes, no):
    run = recap(f"Team,Bowler,{heading},Score\nT,A,{yes},150\nT,B,{no},160\nT,C,,170")
    assert run.column("substitute") == ["true", "false", "false"]
    assert (run.status, run.column("absent")) == (0, ["false"] * 3)


def test_a_position_is_a_place_in_a_team(recap, pinset):
    run = recap("Team,Pos,Bowler,Score\nX,2,A,150\nX,1,B,160\nY,,C,170\nY,,D,180")
    positions = {row["bowler"]: row["position"] for row in run.rows}
    assert positions == {"A": "2", "B": "1", "C": "1", "D": "2"}
    assert pinset("inspect", text="Position,Bowler,Score\n1,A,150").column("role")[0] != "position"


def test_a_cell_that_is_no_figure_is_named_as_written(recap):
    rows = "T,A,15O,-,150\nT,B,#N/A,9,160\nT,C,,x,170\nT,D,,9,170\nT,E,150,,180"
    run = recap(f"Team,Bowler,Avg,Hdcp,Score\n{rows}")
    assert (run.status, run.column("bowler")) == (1, ["D", "E"])
    for facts in ("line 2 ... '15O'", "line 3 ... '#N/A'", "line 4 ... 'x'"):
        assert told(run.err, facts)
    assert "'-'" not in run.err


@pytest.mark.parametrize(
    ("headings", "cells", "average", "unread"),
    [
        ("Avg,Entering Avg", "170,150", "150", ["Avg"]),
        ("Ent Avg", "180", "180", []),
        ("Prev. Ave", "180", "180", []),
        ("Avg", "180", None, ["Avg"]),
        ("League Avg", "150", None, ["League Avg"]),
        ("Schnitt,Lane,Age", "150.5,35,60", None, ["Schnitt", "Lane", "Age"]),
    ],
)
def test_an_entering_average_is_read_or_named(pinset, headings, cells, average, unread):
    """Without one, the second week goes by the first week's 180 and the third by 160."""
    blanks = "," * cells.count(",")
    text = f"Week,Team,Bowler,G1,G2,{headings}\n1,T,A,175,185,{cells}\n2,T,A,140,140,{blanks}"
    flags = "--handicap", "90:220", "--establish", 9, "--table", "bowlers"
    run = pinset("league", *flags, text=text)
    assert run.column("average_used") == [average or "160"]
    advice = "".join(told(run.err, "--role average=") + told(run.err, "not read:"))
    assert [name for name in headings.split(",") if f"'{name}'" in advice] == unread


def test_the_nights_own_mean_is_dropped_aloud_unless_the_user_chose_it(recap):
    text = "Week,Team,Bowler,G1,G2,Avg\n1,T,A,175,185,180\n2,T,A,140,140,\n3,T,A,150,150,"
    flags = "--handicap", "90:220", "--establish", 9
    dropped = recap(text, *flags)
    assert dropped.column("average")[-1] == "160" and "--role average=6" in dropped.err
    assert recap(text, *flags, "--role", "average=6").column("average")[-1] == "180"
    assert "'Avg'" not in recap(text, *flags, "--role", "ignore=6").err


@pytest.mark.parametrize("heading", ["Gm", "G#", "Game #", "Gm No."])
def test_a_column_may_number_the_games(recap, heading):
    (row,) = recap(f"Team,Bowler,{heading},Score\nT,A,2,200\nT,A,1,100").rows
    assert (row["game_1"], row["game_2"]) == ("100", "200")


@pytest.mark.parametrize(
    ("headings", "cells", "team"),
    [
        ("Team #,Team Name", "1,Cats", "Cats"),
        ("Team Name,Team No", "Cats,1", "Cats"),
        ("Team #,Team", "1,Cats", "Cats"),
        ("Team #,Team Name,Opp #", "1,Cats,2", "1"),
    ],
)
def test_a_team_goes_by_its_name_unless_opponents_go_by_number(pinset, headings, cells, team):
    text = f"Week,{headings},Bowler,Score\n1,{cells},A,150"
    assert pinset("league", "--table", "bowlers", text=text).column("team") == [team]


def test_a_teams_handicap_is_a_label_but_a_leagues_name_is_not(pinset):
    run = pinset("score", text="Bowler,Score\nA,150\nCats Handicap,54\nCats Total,204")
    assert run.column("status") == ["total_only", "skipped", "skipped"]
    run = pinset("score", text="League,Score\nMonday Handicap,150")
    assert run.column("status") == ["total_only"]
