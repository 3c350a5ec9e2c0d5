"""A league in one workbook: what it states, and what a secretary is told of its slips."""

from pathlib import Path

import openpyxl
import polars as pl
import pytest

import pinset as api
from messages import is_refused, told

SETTINGS = "Setting,Value\nTitle,Monday league\nhandicap,100:200\nHandicap cap,\nrestart,none"
ROSTER = """Team,Bowler,Entering average,Group,Member
Cats,Bowler A,150,Women,11
Cats,Bowler B,100,Men,12
Dogs,Bowler C,160,women,13
Dogs,Bowler D,140,Men,14
,Spare S,190,Men,15"""
SCHEDULE = "Week,Date,Lanes,Team,Opponent\n1,2026-09-07,1-2,Cats,Dogs\n2,2026-09-14,1-2,1st,2nd"
SCORES = """Week,Team,Bowler,Game 1,Game 2
1,Cats,Bowler A,150,150
1,Cats,Bowler B,110,110
1,Dogs,Bowler C,160,160
1,Dogs,Bowler D,140,140"""
BOOK = {"SETTINGS": SETTINGS, "roster": ROSTER, "Schedule": SCHEDULE, "Scores": SCORES}


@pytest.fixture
def book(pinset):
    """Runs the book with one text in place of another, and checks that it stays as it was."""

    def run(*flags, old="\0", new="", command="league", **worksheets):
        workbook = openpyxl.Workbook()
        for name, text in (BOOK | worksheets).items():
            sheet = workbook.create_sheet(name)
            for line in text.replace(old, new).splitlines():
                sheet.append([int(c) if c.isdigit() else c or None for c in line.split(",")])
        workbook.save("book.xlsx")
        before = Path("book.xlsx").read_bytes()
        done = pinset(command, "book.xlsx", *flags)
        assert Path("book.xlsx").read_bytes() == before
        return done

    return run


def by(run, name, column):
    return {row[name]: row[column] for row in run.rows}


def test_it_needs_no_flag_and_a_flag_wins(book):
    assert by(book(), "team", "handicap_pins") == {"Cats": "820", "Dogs": "800"}
    assert by(book("--handicap-cap", 50), "team", "handicap_pins") == {"Dogs": "780", "Cats": "720"}
    assert by(book("--handicap", "0:0"), "team", "points") == {"Dogs": "3.0", "Cats": "0.0"}
    with pytest.warns(UserWarning, match="'Member'"):
        assert api.league_tables("book.xlsx")["standings"]["team"].to_list() == ["Cats", "Dogs"]


def test_other_commands_read_its_scores_and_none_writes_over_it(book):
    assert book(command="bowlers").column("average") == ["150", "110", "160", "140"]
    assert book("-o", "page.html", command="report").status == 0
    assert "<title>Monday league</title>" in Path("page.html").read_text()
    for command in ("league", "score", "bowlers"):
        assert book("-o", "book.xlsx", command=command).status == 2


def test_a_position_round_has_its_teams_once_the_week_before_counts(book):
    assert book("--table", "schedule").out.splitlines()[1:] == [
        "1,2026-09-07,1-2,Cats,Dogs",
        "2,2026-09-14,1-2,Cats,Dogs",
    ]
    new = book("--table", "schedule", Scores=SCORES.split("\n")[0])
    assert (new.status, new.column("team")) == (0, ["Cats", "1st"])


@pytest.mark.parametrize(
    ("old", "new", "status", "message"),
    [
        ("100:200", "100", 2, "'SETTINGS' ... row 3 ... handicap ... PERCENT:BASE"),
        ("100:200", "1899-12-31 02:01:00", 2, "row 3 ... text"),
        ("Handicap cap", "hadnicap", 2, "row 4 ... 'hadnicap' ... handicap"),
        ("Handicap cap", "Handicap", 2, "row 4 ... handicap ... twice"),
        ("Lanes,Team,Opponent", "Lanes,Team,Foe", 2, "'Schedule' ... 'Foe'"),
        ("\nDogs,", "\nDoges,", 1, "'Scores' ... row 4 ... 'Dogs' ... 'Doges'"),
        ("Cats,Dogs", "Cats,Owls", 1, "'Schedule' ... row 2 ... 'Owls'"),
        (
            "1,Cats,Bowler B",
            "1,Cats,Bolwer B",
            1,
            "'Scores' ... row 3 ... 'Bolwer B' ... 'Bowler B'",
        ),
        ("A,150,Women", "A,15O,Women", 1, "'roster' ... row 2 ... '15O'"),
        (",Spare S", ",Bowler A", 1, "row 6 ... 'Bowler A' ... average"),
        ("2026-09-14", "2026-09-31", 0, "'2026-09-31'"),
        ("1st,2nd", "1st,3rd", 1, "'Schedule' ... row 3 ... 2 teams"),
        ("1st,2nd", "Cats,Cats", 1, "'Schedule' ... row 3 ... 'Cats' ... week 2"),
        ("110,110", "110,999", 1, "'Scores' ... row 3 ... '999'"),
    ],
)
def test_a_slip_is_told_with_its_worksheet_and_row(book, old, new, status, message):
    run = book(old=old, new=new)
    assert run.status == status and told(run.err, message), run.err


def test_outside_a_book_a_worksheet_that_is_not_understood_is_left_out_aloud(book):
    run = book(SETTINGS="", Schedule="Lane,One,Two\n1,Cats,Dogs")
    assert run.status == 0 and told(run.err, "not read ... 'Schedule'")


@pytest.mark.parametrize(("name", "average"), [("spare  s", "190"), ("Bolwer B (sub)", "250")])
def test_a_substitute_has_an_average_and_wins_no_award(book, name, average):
    change = {"old": "Bowler B,110,110", "new": f"{name},250,250"}
    run = book("--table", "recap", **change)
    assert (run.status, run.column("substitute")) == (0, ["false", "true", "false", "false"])
    assert run.column("average")[1] == average
    assert "250" in book("--table", "bowlers", **change).column("average")
    leaders = book("--table", "leaders", **change).rows
    assert {row["name"] for row in leaders} == {"Bowler A", "Bowler C", "Bowler D", "Cats", "Dogs"}


def test_the_rosters_other_columns_reach_the_bowlers_and_its_groups_the_leaders(book):
    bowlers = book("--table", "bowlers")
    assert bowlers.column("Member") == ["11", "12", "13", "14", "15"]
    assert bowlers.column("average_used") == ["150", "100", "160", "140", "190"]
    rows = book("--table", "leaders").rows
    firsts = [row for row in rows if (row["award"], row["place"]) == ("high game", "1")]
    assert [(row["group"], row["name"]) for row in firsts] == [
        ("", "Bowler C"),
        ("Men", "Bowler D"),
        ("Women", "Bowler C"),
    ]


def test_a_roster_may_name_each_team_once(book):
    once = ROSTER.replace("Cats,Bowler B", ",Bowler B").replace("Dogs,Bowler D", ",Bowler D")
    teams = book("--table", "bowlers", roster=once.replace(",Spare", "Subs,Spare")).column("team")
    assert teams == ["Cats", "Cats", "Dogs", "Dogs", ""]


def without(sheet, *sides):
    return "\n".join(line for line in sheet.splitlines() if not line.startswith(sides))


def test_a_match_with_neither_team_is_postponed(league, sheet):
    run = league(sheet=without(sheet, "3,Team 1", "3,Team 2"))
    assert run.status == 0 and told(run.err, "'Team 1' ... 'Team 2' ... week 3")
    assert by(run, "team", "waiting")["Team 1"] == "week 3 against Team 2"


@pytest.mark.parametrize("name", ["standings", "bowlers"])
def test_games_bowled_ahead_wait_for_their_week(league, sheet, name):
    ahead = league("--table", name, sheet=without(sheet, "5,Team 2", "5,Team 3", "5,Team 4"))
    assert (ahead.status, ahead.out) == (1, league("--table", name, "--through", 4).out)
    assert told(ahead.err, "'Team 1' ... week 5 ... 4 under After week")


def test_a_forfeit_may_be_one_row_among_rows_of_games(pinset):
    rows = "1,T,U,A,150\n1,T,U,A,150\n1,U,T,Forfeit,\n"
    run = pinset("league", text=f"week,team,opponent,bowler,score\n{rows}")
    assert (run.status, run.column("points"), run.column("points_lost")) == (
        0,
        ["3.0", "0.0"],
        ["0.0", "3.0"],
    )


def test_a_change_in_mid_series_needs_positions_for_bowler_points(pinset):
    rows = ["T,U,A,150,,1", "T,U,B,100,100,2", "T,U,C,,200,1", "U,T,D,160,160,1", "U,T,E,90,90,2"]
    text = "week,team,opponent,bowler,game1,game2,position\n" + "".join(f"1,{r}\n" for r in rows)
    flags = "--bowler-points", "1:1", "--table", "recap"
    points = by(pinset("league", *flags, text=text), "bowler", "points")
    assert points == {"A": "0.0", "C": "2.0", "B": "3.0", "D": "1.0", "E": "0.0"}
    run = pinset("league", *flags, text=text.replace("position", "locker"))
    assert run.status == 1 and told(run.err, "line 4 ... 'T' ... 'Position'")


def test_outside_ten_pin_a_vacancys_score_must_be_given(pinset):
    text = "week,team,bowler,game1,game2\n1,T,A,90,90\n1,T,Vacant,,\n"
    run = pinset("league", "--rules", "candlepin", text=text)
    assert is_refused(run, "line 3 ... vacancy")
    assert pinset("league", "--rules", "candlepin", "--vacancy", 80, text=text).column("pins") == [
        "340"
    ]


def test_a_high_series_is_of_the_usual_number_of_games(pinset):
    nights = "1,T,A,150,150,\n2,T,A,100,100,200\n3,T,A,140,140,\n"
    text = f"week,team,bowler,game1,game2,game3\n{nights}"
    for table in ("standings", "bowlers"):
        assert pinset("league", "--table", table, text=text).column("high_series") == ["300"]


def test_the_odds_give_all_the_points_of_a_match_and_those_of_a_bye(data):
    sheet, schedule = (pl.read_csv(data / f"league/{name}.csv") for name in ("sheet", "schedule"))
    last = pl.DataFrame(
        {
            "week": [6] * 3,
            "team": ["Team 1", "Team 3", "Team 4"],
            "opponent": ["Team 2", "Bye", "Bye"],
        }
    )
    with pytest.warns(match="order"):
        tables = api.league_tables(
            sheet, pl.concat([schedule, last]), bowler_points="1:1", bye="win"
        )
    first, second, *byes = tables["odds"]["expected_points"]
    assert (first + second, byes) == (pytest.approx(16, abs=0.11), [16, 16])


def test_formulas_that_were_never_calculated_are_named_as_a_cause(book):
    run = book(old="1,Cats,Bowler A", new="1,=roster!A2,=roster!B2")
    assert run.status == 1 and told(run.err, "formula ... save")


def test_with_teams_of_one_a_spare_is_still_a_spare(book):
    roster = "Team,Bowler\nCats,Bowler A\nDogs,Bowler C\n,Spare S"
    scores = without(SCORES, "1,Cats,Bowler B", "1,Dogs,Bowler D")
    assert book("--table", "bowlers", roster=roster, Scores=scores).column("team")[-1] == ""


def test_an_absence_counts_in_a_game_that_no_one_bowls_before_one_that_is_bowled(pinset):
    sheet = "week,team,opponent,bowler,avg,game1,game2,game3\n"
    sheet += "1,A,B,Forfeit,,,,\n1,B,A,Bowler B,150,abs,150,160\n"
    run = pinset("league", text=sheet)
    assert (run.status, run.column("points")) == (0, ["2.0", "0.0"])
