"""What a league needs of a sheet beside its games: averages, substitutes and positions."""

import polars as pl
import pytest

from pinset.games.scoring import open_games
from pinset.options import read_options


@pytest.fixture
def read(tmp_path):
    def games_and_reading(text, **options):
        path = tmp_path / "sheet.csv"
        path.write_text(text)
        with open_games(path, read_options(**options)) as file:
            return pl.concat(file.walk(lambda batch: batch.games)), file.reading

    return games_and_reading


@pytest.mark.parametrize(
    "name",
    ["A (sub)", "A(Sub.)", "A [substitute]", "A - sub", "Sub: A", "(sub) A", "A (sub for B)"],
)
def test_a_mark_beside_a_name_makes_a_substitute(read, name):
    games, _ = read(f"Bowler,Score\n{name},150\nA,160\nB-Sub,170\nSub,180")
    rows = games.select("bowler", "substitute").rows()
    assert rows == [("A", True), ("A", False), ("B-Sub", False), ("Sub", False)]


@pytest.mark.parametrize(("heading", "yes", "no"), [("Sub", "yes", "no"), ("Status", "Sub", "ok")])
def test_a_column_may_mark_the_substitutes(read, heading, yes, no):
    games, _ = read(f"Bowler,{heading},Score\nA,{yes},150\nB,{no},160\nC,,170")
    assert games["substitute"].to_list() == [True, False, False]
    assert set(games["status"]) == {"total_only"}


def test_a_position_is_a_place_in_a_team(read):
    assert read("Team,Pos,Bowler,Score\nX,2,A,150\nX,,B,160")[0]["position"].to_list() == [2, None]
    assert read("Position,Bowler,Score\n1,A,150")[0]["position"].to_list() == [None]


def test_a_cell_that_is_no_figure_is_kept_as_written(read):
    games, _ = read("Bowler,Avg,Hdcp,Score\nA,15O,-,150\nB,#N/A,x,160\nC,,9,170\nD,150,,180")
    assert games["average_written"].to_list() == ["15O", "#N/A", None, None]
    assert games["handicap_written"].to_list() == [None, "x", None, None]


@pytest.mark.parametrize(
    ("headings", "cells", "average", "left_out"),
    [
        ("Avg,Entering Avg", "170,150", 150, ("Avg",)),
        ("Ent Avg", "180", 180, ()),
        ("Prev. Ave", "180", 180, ()),
        ("Avg", "180", None, ("Avg",)),
        ("League Avg", "150", None, ("League Avg",)),
        ("Schnitt,Lane,Age", "150.5,35,60", None, ("Schnitt",)),
    ],
)
def test_an_entering_average_is_read_or_named(read, headings, cells, average, left_out):
    games, reading = read(f"Bowler,G1,G2,{headings}\nA,175,185,{cells}")
    assert (games["average"][0], reading.maybe_averages) == (average, left_out)


def test_the_nights_own_mean_is_dropped_aloud_unless_the_user_chose_it(read):
    text = "Bowler,G1,G2,Avg\nA,175,185,180"
    assert "--role average=4" in read(text)[1].doubts[0]
    assert read(text, roles={"average": 4})[0]["average"][0] == 180
    assert read(text, roles={"ignore": 4})[1].maybe_averages == ()


@pytest.mark.parametrize("heading", ["Gm", "G#", "Game #", "Gm No."])
def test_a_column_may_number_the_games(read, heading):
    games, _ = read(f"Bowler,{heading},Score\nA,2,200\nA,1,100")
    assert games.select("game_number", "score").rows() == [(2, 200), (1, 100)]


@pytest.mark.parametrize(
    ("headings", "cells", "team"),
    [
        ("Team #,Team Name", "1,Cats", "Cats"),
        ("Team Name,Team No", "Cats,1", "Cats"),
        ("Team #,Team", "1,Cats", "Cats"),
        ("Team #,Team Name,Opp #", "1,Cats,2", "1"),
    ],
)
def test_a_team_goes_by_its_name_unless_opponents_go_by_number(read, headings, cells, team):
    assert read(f"{headings},Bowler,Score\n{cells},A,150")[0]["team"][0] == team


def test_a_teams_handicap_is_a_label_but_a_leagues_name_is_not(read):
    games, _ = read("Bowler,Score\nA,150\nCats Handicap,54\nCats Total,204")
    assert games["status"].to_list() == ["total_only", "skipped", "skipped"]
    assert read("League,Score\nMonday Handicap,150")[0]["status"].to_list() == ["total_only"]
