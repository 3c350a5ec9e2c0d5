"""All is used or named. Each file of data/sheets stands for a whole kind of fault."""

import shutil

import openpyxl
import pytest

import pinset as api
from messages import is_refused, told
from saved import games_and_pins

A, B, C = "Bowler A", "Bowler B", "Bowler C"


@pytest.fixture
def run(pinset, data):
    """A command line, in a folder that has the sheets that it names."""

    def run_line(line):
        for word in line.split():
            if (data / "sheets" / word).is_file():
                shutil.copy(data / "sheets" / word, word)
        return pinset(*line.split())

    return run_line


@pytest.mark.parametrize(
    ("line", "facts", "settled_by", "truth"),
    [
        (
            "fourth_game_headed.csv",
            "'Game 4 (make-up)' ... --role game=",
            "--role game=2,3,4,5",
            (4, 730),
        ),
        ("last_week_column.csv", "'Last' ... --role ignore=", "--role ignore=Last", (4, 580)),
        ("games_numbered.csv", "--layout series", "--layout series", (6, 927)),
        ("second_worksheet.xlsx", "'Scores 2' ... --worksheet", "--worksheet Scores*", (4, 510)),
    ],
)
def test_what_could_change_a_figure_stops_the_run(run, line, facts, settled_by, truth):
    refused = run(f"bowlers {line}")
    assert is_refused(refused, facts), refused.err
    assert "--rules" not in refused.err
    settled = run(f"bowlers {line} {settled_by}")
    assert (settled.status, games_and_pins(settled)[A]) == (0, truth)


@pytest.mark.parametrize(
    ("line", "facts"),
    [
        ("score name_above.csv", "line 3 ... name"),
        ("league second_worksheet.xlsx", "'Scores 2'"),
        ("league one_day.csv --schedule schedule_by_lane.csv", "a row for each match"),
    ],
)
def test_a_refusal_names_its_cause(run, line, facts):
    assert is_refused(refused := run(line), facts), refused.err


def test_spaces_may_part_the_cells(run):
    assert is_refused(run("bowlers spaces.txt"), "--separator space")
    assert games_and_pins(run("bowlers spaces.txt --separator space"))["BowlerA"] == (3, 450)


@pytest.mark.parametrize(
    ("line", "truth", "facts"),
    [
        ("absent_reason.csv", {A: (4, 730)}, "line 3 ... 'sick'"),
        ("substitute_named.csv", {A: (2, 310)}, "line 3 ... 'Bowler Z'"),
        ("error_as_text.xlsx", {A: (8, 1296)}, "row 3 ... '#N/A'"),
    ],
)
def test_a_cell_that_does_not_fit_its_role_is_a_problem_on_its_row(run, line, truth, facts):
    done = run(f"bowlers {line}")
    assert (done.status, games_and_pins(done)) == (1, truth)
    assert len(told(done.err, facts)) == 1


@pytest.mark.parametrize(
    ("line", "truth", "facts"),
    [
        ("stray_number.csv", {A: (3, 462), B: (3, 440)}, "not read: column 5"),
        ("summary_rows.csv --role bowler_game=2,3", {A: (3, 481), B: (3, 390)}, "line 5, line 6"),
        ("fivepin_book.xlsx", {A: (2, 610), B: (2, 470)}, "'Scores'"),
        ("german_months.csv", {A: (3, 420)}, "ordered by date"),
        ("error_in_notes.xlsx", {A: (9, 1458)}, "not read: ... 'Notes'"),
        ("hidden_worksheet.xlsx", {A: (9, 1458)}, "not read: ... 'Old'"),
    ],
)
def test_a_sheet_gives_its_true_figures_and_names_the_rest(run, line, truth, facts):
    done = run(f"bowlers {line}")
    assert (done.status, games_and_pins(done)) == (0, truth), done.err
    assert told(done.err, facts), done.err


@pytest.mark.parametrize(
    ("line", "column", "values", "status"),
    [
        ("balls_from_zero.csv", "score", {"300", "90"}, 0),
        ("r_padding.csv", "score", {"300", "90"}, 0),
        ("rolls_descending.csv", "status", {"invalid"}, 1),
        ("roll_missing.csv", "status", {"invalid"}, 1),
        ("expected_score.csv", "status", {"mismatch"}, 1),
        ("blank_game.csv", "score_2", {"160", ""}, 0),
        ("strike_in_second_box.csv", "score", {"160"}, 0),
        ("candlepin_boxes.csv --rules candlepin", "score", {"90"}, 0),
        ("fivepin_marks.csv --rules fivepin", "score", {"420", "418"}, 0),
        ("fivepin_book.xlsx", "score_1", {"350", "240"}, 0),
    ],
)
def test_a_word_or_a_rule_scores_a_sheet(run, line, column, values, status):
    done = run(f"score {line}")
    assert (done.status, set(done.column(column))) == (status, values), done.err


def test_two_squads_on_one_date_are_two_series(run):
    done = run("bowlers squad_early.csv squad_late.csv")
    assert (done.status, done.column("high_series")) == (0, ["570"])


@pytest.mark.parametrize(
    ("line", "points"),
    [
        ("position_words.csv --points 0:0 --bowler-points 1:0", {"X": 0, "Y": 2}),
        ("position_words.csv --bowler-points 1:0", {"X": 0, "Y": 4}),
        ("series_handicap.csv --table matches", {"Owls": 0, "Foxes": 4}),
        ("left_or_right.csv", {"X": 3, "Y": 0}),
        ("second_worksheet.xlsx --worksheet Scores*", {"X": 3, "Y": 3}),
    ],
)
def test_a_league_gets_its_true_points(run, line, points):
    done = run(f"league {line}")
    assert (done.status, {row["team"]: float(row["points"]) for row in done.rows}) == (0, points)


def test_a_sheet_with_no_weeks_is_one_night(run):
    done = run("league one_day.csv --table leaders")
    best = [(r["name"], r["value"]) for r in done.rows if r["award"] == "high series with handicap"]
    assert best == [(B, "653"), (C, "645"), (A, "636")]
    assert told(done.err, "one night")


@pytest.mark.parametrize(
    ("roster", "teams"),
    [
        (
            "roster_spares.csv",
            {"Strikes": [A, B], "Spares": [C, "Bowler D"], "Splits": ["Bowler E", "Bowler F"]},
        ),
        ("roster_totals.csv", {"A": [A, B], "B": [C, "Bowler D"]}),
        ("roster_two_names.csv", {"X": [A, B], "Y": [C, "Bowler D"]}),
    ],
)
def test_a_roster_gives_its_true_teams(run, roster, teams):
    assert run(f"start new.xlsx --weeks 1 --roster {roster}").status == 0
    found = {}
    for row in run("league new.xlsx --table bowlers").rows:
        found.setdefault(row["team"], []).append(row["bowler"])
    assert found == teams


def test_what_is_not_read_is_named_until_it_is_ignored(pinset):
    book = openpyxl.Workbook()
    book.active.append(["Bowler", "Lane", "Shoe", "Game 1", "Game 2"])
    book.active.append([A, 35, "left", 150, 160])
    book.create_sheet("Notes").append(["Dues are due"])
    book.create_sheet("Empty")
    book.save("in.xlsx")
    for command in ("score", "inspect", "bowlers", "odds", "league"):
        assert (
            "not read: columns 'Lane', 'Shoe'; worksheet 'Notes'\n"
            in pinset(command, "in.xlsx").err
        )
    assert "not read: column 'Shoe';" in pinset("score", "in.xlsx", "--role", "ignore=Lane").err
    with pytest.warns(UserWarning, match="'Lane', 'Shoe'"):
        api.bowlers_table("in.xlsx")


def test_inspect_shows_a_file_that_stops_the_run(run):
    done = run("inspect last_week_column.csv")
    assert (done.status, done.column("role")[2]) == (0, "ignore")
    assert told(done.err, "'Last' ... --role ignore=")


def test_a_column_that_the_first_rows_leave_blank_is_watched(pinset):
    rows = "".join(f"A,{100 + n % 50},\n" for n in range(150))
    done = pinset("bowlers", text=f"Bowler,Score,Make-up\n{rows}A,150,170\n")
    assert (done.status, bool(told(done.err, "line 152 ... '170'"))) == (1, True)
