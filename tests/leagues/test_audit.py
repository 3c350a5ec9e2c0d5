"""Slips planted in the known season. Line 29 is Bowler 2A's in week 3, against Team 1."""

import pytest

from messages import told

ROW = "3,Team 2,Bowler 2A,,140,157,208\n"
BOTH_WAIT = {"Team 1": "week 3 against Team 2", "Team 2": "week 3 against Team 1"}


def waiting(run):
    return {row["team"]: row["waiting"] for row in run.rows if row["waiting"]}


def test_the_clean_season_reports_only_its_newcomers(league):
    run = league()
    assert told(run.err, "entering average ... 'Bowler 1B'")
    assert (run.status, told(run.err, "line "), told(run.err, "note")) == (0, [], [])


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (ROW * 2, "line 30 ... 'Bowler 2A' ... week 3 ... line 29"),
        (ROW.replace("Team", "Tema"), "line 29 ... 'Tema 2' ... 'Team 2'"),
        (ROW.replace("Team 2", ""), "line 29 ... team ... blank"),
        (ROW.replace("157", "357"), "line 29 ... '357'"),
        (ROW.replace("Bowler 2A", ""), "line 29 ... bowler ... blank"),
    ],
)
def test_a_bad_row_keeps_its_match_waiting(league, sheet, slip, message):
    run = league(sheet=sheet.replace(ROW, slip))
    assert run.status == 1 and told(run.err, message)
    assert waiting(run) == BOTH_WAIT
    assert sum(map(float, run.column("points"))) == 36


def test_a_bowler_on_two_teams_keeps_both_matches_waiting(league, sheet):
    run = league(sheet=sheet.replace("3,Team 3,Bowler 3A", "3,Team 3,Bowler 2A"))
    assert (run.status, len(waiting(run))) == (1, 4)


def test_a_series_that_does_not_add_up_is_told_once(league):
    text = "week,team,bowler,game1,game2,series\n1,T,A,150,160,310\n1,U,B,150,150,301\n"
    run = league(sheet=text, schedule="week,team,opponent\n1,T,U\n")
    assert len(told(run.err, "line 3 ... '301' ... 300")) == 1
    assert run.column("points") == ["0.0", "0.0"]


def test_a_team_that_the_sheet_lacks(league, sheet):
    lines = [line for line in sheet.splitlines() if not line.startswith("3,Team 2")]
    run = league(sheet="\n".join(lines))
    assert told(run.err, "schedule.csv ... line 6 ... 'Team 2' ... week 3")
    assert (run.status, waiting(run)) == (1, BOTH_WAIT)


def test_a_match_that_the_schedule_lacks(league, schedule):
    run = league(schedule=schedule.replace("3,Team 1,Team 2\n", ""))
    assert told(run.err, "line 29 ... schedule ... 'Team 2' ... week 3")
    assert (run.status, waiting(run)) == (1, {"Team 1": "week 3", "Team 2": "week 3"})


def test_a_mistyped_week_keeps_its_true_match_waiting(league, sheet):
    run = league(sheet=sheet.replace(ROW, "3" + ROW))
    assert waiting(run) == BOTH_WAIT
    assert told(run.err, "line 29 ... schedule ... 'Team 2' ... week 33")


def test_a_team_that_plays_twice(league, schedule):
    run = league(schedule=schedule + "3,Team 1,Team 3\n")
    assert told(run.err, "line 12 ... 'Team 1' ... week 3 ... 'Team 2' ... 'Team 3'")
    assert (run.status, len(waiting(run))) == (1, 4)


def test_a_team_that_lacks_a_game(league):
    text = "week,team,bowler,game1,game2\n1,T,A,150,160\n1,U,B,150,\n"
    run = league(sheet=text, schedule="week,team,opponent\n1,T,U\n")
    assert told(run.err, "line 3 ... 'U' ... game 2 ... week 1") and len(waiting(run)) == 2


def test_rows_that_do_not_say_which_games_they_are(league):
    rows = "1,T,A,150\n1,T,A,160\n1,U,B,150\n"
    run = league(sheet=f"week,team,bowler,score\n{rows}", schedule="week,team,opponent\n1,T,U\n")
    assert told(run.err, "line 4 ... 'B' ... 1 ... 2 games") and len(waiting(run)) == 2


@pytest.mark.parametrize(
    ("slip", "note"),
    [
        (ROW.replace("Bowler", "Bolwer"), "'Bolwer 2A' ... 'Bowler 2A'"),
        (ROW.replace("Bowler", "Bowlr"), "'Bowlr 2A' ... 'Bowler 2A'"),
        (ROW.replace("Bowler 2A", "2A Bowler"), "'2A Bowler' ... 'Bowler 2A'"),
        (ROW.replace("2A", "7A"), "'Bowler 7A' ... 'Bowler 2A'"),
        (ROW.replace("140", "14"), "14 ... game 1 ... 'Bowler 2A'"),
        ("", "'Team 2' ... 1 ... short ... week 3"),
        (ROW.replace("208", ""), "'Team 2' ... 1 ... short ... game 3 ... week 3"),
        (ROW + ROW.replace("Bowler 2A", "Guest"), "'Team 2' ... 1 ... over ... week 3"),
    ],
)
def test_a_note_has_its_line_and_keeps_nothing_waiting(league, sheet, slip, note):
    run = league(sheet=sheet.replace(ROW, slip))
    assert told(run.err, f"line 29 ... {note}") and len(told(run.err, "note: ")) == 1
    assert (run.status, waiting(run)) == (0, {})
