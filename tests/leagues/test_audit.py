"""Slips planted in the known season. Line 29 is Bowler 2A's in week 3, against Team 1."""

import pytest

ROW = "3,Team 2,Bowler 2A,,140,157,208\n"
BOTH_WAIT = {"Team 1": "week 3 against Team 2", "Team 2": "week 3 against Team 1"}


def waiting(run):
    return {row["team"]: row["waiting"] for row in run.rows if row["waiting"]}


def test_the_clean_season_reports_only_its_newcomers(league):
    newcomers, _ = league().err.splitlines()
    assert newcomers.startswith("with no entering average") and "'Bowler 1B'" in newcomers


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (ROW * 2, "line 30: 'Bowler 2A' is entered twice in week 3; see also line 29"),
        (ROW.replace("Team", "Tema"), "line 29: the schedule has no team named 'Tema 2'; did you"),
        (ROW.replace("Team 2", ""), "line 29: the team is blank"),
        (ROW.replace("157", "357"), "line 29: the recorded score '357' is not possible"),
        (ROW.replace("Bowler 2A", ""), "line 29: the bowler's name is blank"),
    ],
)
def test_a_bad_row_keeps_its_match_waiting(league, sheet, slip, message):
    run = league(sheet=sheet.replace(ROW, slip))
    assert run.status == 1 and message in run.err
    assert waiting(run) == BOTH_WAIT
    assert sum(map(float, run.column("points"))) == 36


def test_a_bowler_on_two_teams_keeps_both_matches_waiting(league, sheet):
    run = league(sheet=sheet.replace("3,Team 3,Bowler 3A", "3,Team 3,Bowler 2A"))
    assert (run.status, len(waiting(run))) == (1, 4)


def test_a_series_that_does_not_add_up_is_told_once(league):
    text = "week,team,bowler,game1,game2,series\n1,T,A,150,160,310\n1,U,B,150,150,301\n"
    run = league(sheet=text, schedule="week,team,opponent\n1,T,U\n")
    assert run.err.count("line 3: the recorded series is '301', but the games add up to 300") == 1
    assert run.column("points") == ["0.0", "0.0"]


def test_a_team_that_the_sheet_lacks(league, sheet):
    lines = [line for line in sheet.splitlines() if not line.startswith("3,Team 2")]
    run = league(sheet="\n".join(lines))
    assert "schedule.csv, line 6: the sheet has no games of 'Team 2' in week 3" in run.err
    assert (run.status, waiting(run)) == (1, BOTH_WAIT)


def test_a_match_that_the_schedule_lacks(league, schedule):
    run = league(schedule=schedule.replace("3,Team 1,Team 2\n", ""))
    assert "line 29: the schedule has no match for 'Team 2' in week 3" in run.err
    assert (run.status, waiting(run)) == (1, {"Team 1": "week 3", "Team 2": "week 3"})


def test_a_mistyped_week_keeps_its_true_match_waiting(league, sheet):
    run = league(sheet=sheet.replace(ROW, "3" + ROW))
    assert waiting(run) == BOTH_WAIT
    assert "line 29: the schedule has no match for 'Team 2' in week 33" in run.err


def test_a_team_that_plays_twice(league, schedule):
    run = league(schedule=schedule + "3,Team 1,Team 3\n")
    assert "line 12: 'Team 1' plays twice in week 3: against 'Team 2', 'Team 3'" in run.err
    assert (run.status, len(waiting(run))) == (1, 4)


def test_a_team_that_lacks_a_game(league):
    text = "week,team,bowler,game1,game2\n1,T,A,150,160\n1,U,B,150,\n"
    run = league(sheet=text, schedule="week,team,opponent\n1,T,U\n")
    assert "line 3: 'U' has no game 2 in week 1" in run.err and len(waiting(run)) == 2


def test_rows_that_do_not_say_which_games_they_are(league):
    rows = "1,T,A,150\n1,T,A,160\n1,U,B,150\n"
    run = league(sheet=f"week,team,bowler,score\n{rows}", schedule="week,team,opponent\n1,T,U\n")
    assert "line 4: 'B' has 1 of the night's 2 games" in run.err and len(waiting(run)) == 2


@pytest.mark.parametrize(
    ("slip", "note"),
    [
        (ROW.replace("Bowler", "Bolwer"), "'Bolwer 2A' may be a slip for 'Bowler 2A'"),
        (ROW.replace("Bowler", "Bowlr"), "'Bowlr 2A' may be a slip for 'Bowler 2A'"),
        (ROW.replace("Bowler 2A", "2A Bowler"), "'2A Bowler' may be a slip for 'Bowler 2A'"),
        (ROW.replace("2A", "7A"), "'Bowler 7A' may be a slip for 'Bowler 2A'"),
        (ROW.replace("140", "14"), "14 in game 1 is very unlikely for 'Bowler 2A'"),
        ("", "'Team 2' is 1 bowler short in week 3"),
        (ROW.replace("208", ""), "'Team 2' is 1 bowler short in game 3 of week 3"),
        (ROW + ROW.replace("Bowler 2A", "Guest"), "'Team 2' is 1 bowler over in week 3"),
    ],
)
def test_a_note_has_its_line_and_keeps_nothing_waiting(league, sheet, slip, note):
    run = league(sheet=sheet.replace(ROW, slip))
    assert f"note: line 29: {note}" in run.err and run.err.count("note:") == 1
    assert (run.status, waiting(run)) == (0, {})
