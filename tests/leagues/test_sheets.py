"""Sheets that could give a match to the wrong team, and leagues in any order and spelling."""

import random
import warnings

import openpyxl
import polars as pl
import pytest

import pinset as api
from messages import told
from seasons import random_season


@pytest.fixture
def run(pinset, data):
    return lambda name, *flags: pinset(
        "league", data / "sheets" / name, "--handicap", "90:220", *flags
    )


@pytest.mark.parametrize(
    ("name", "column", "expected"),
    [
        ("named_week.csv", "points", {"X": 10, "Y": 2}),
        ("week_with_date.csv", "points", {"X": 6, "Y": 2}),
        ("average_on_top_row.csv", "handicap_pins", {"X": 1332}),
        ("two_averages.csv", "handicap_pins", {"X": 729, "Y": 591}),
        ("average_heading.csv", "handicap_pins", {"X": 729, "Y": 591}),
        ("substitute_suffix.csv", "points", {"X": 10, "Y": 6}),
        ("team_handicap_row.csv", "handicap_pins", {"Cats": 642, "Dogs": 651}),
        ("game_number_heading.csv", "games_won", {"X": 0, "Y": 2}),
    ],
)
def test_the_standings_are_right(run, name, column, expected):
    done = run(name)
    found = {row["team"]: float(row[column]) for row in done.rows}
    assert (done.status, {team: found[team] for team in expected}) == (0, expected)


@pytest.mark.parametrize(
    ("name", "messages"),
    [
        ("average_unreadable.csv", ["line 2 ... '15O'", "line 3 ... '#N/A'"]),
        ("blank_teams.csv", ["line 2 ... team ... blank", "line 3 ... team ... blank"]),
    ],
)
def test_what_cannot_be_known_is_a_problem(run, name, messages):
    done = run(name)
    assert done.status == 1 and all(told(done.err, message) for message in messages)


def test_a_worksheet_for_each_week(run):
    flags = "worksheet_per_week.xlsx", "--worksheet", "Week *", "--table"
    bowlers = run(*flags, "bowlers").rows
    assert [(row["games"], row["pins"]) for row in bowlers] == [("6", "960"), ("6", "990")]
    assert sorted(set(run(*flags, "matches").column("week"))) == ["1", "2"]


def test_a_running_average_is_no_entering_average(pinset):
    rows = "1,T,A,,100,100\n2,T,A,100,200,200\n"
    text = f"week,team,bowler,avg,game1,game2\n{rows}"
    flags = "--handicap", "100:200", "--establish", 9, "--table", "bowlers"
    assert pinset("league", *flags, text=text).column("handicap") == ["50"]


def test_a_week_on_two_dates_is_one_series_to_both_commands(pinset):
    text = "week,date,team,bowler,game no,score\n" + "".join(
        f"1,2026-09-{day},T,A,{game},150\n" for game, day in enumerate([14, 14, 14, 15], 1)
    )
    for command in (["bowlers"], ["league", "--table", "bowlers"]):
        assert pinset(*command, text=text).column("high_series") == ["600"]


def test_the_terminal_and_the_workbook_show_the_same_assumptions(pinset):
    rows = "May 5,T,A,180,150,151\nMay 5,U,B,140,160,161\nMay 12,T,A,180,152,153\n"
    text = f"date,team,bowler,league avg,game1,game2\n{rows}"
    err = pinset(
        "league", "--handicap", "90:220", "--table", "standings", "-o", "out.xlsx", text=text
    ).err
    assumed = [row[0].value for row in openpyxl.load_workbook("out.xlsx")["assumptions"]][1:]
    for words in ("order", "entering average", "'league avg'", "--schedule"):
        assert any(words in assumption for assumption in assumed)
    assert all(assumption in err for assumption in assumed)


WEEKS = ["{}", "Week {}", "Wk {}", "wk. 0{}", "{} of 12", "Week {} - 9/15", "W{} (make-up)"]
AVERAGES = ["Avg", "Average", "Entering Avg", "Ent Avg", "Book Ave", "Start Average", "League Avg"]


def figures(sheet, schedule):
    with warnings.catch_warnings(record=True, action="always") as caught:
        tables = api.league_tables(sheet, schedule, handicap="90:220", establish=9)
        tables["own"] = api.bowlers_table(sheet)
    tables["recap"] = tables["recap"].drop("position")  # which is the order of the rows
    found = {name: table.sort(pl.all()) for name, table in tables.items()}
    return found, "\n".join(str(warning.message) for warning in caught)


@pytest.mark.sweep(seeds=14)
def test_order_and_spelling_change_no_figure_in_silence(seed):
    rng = random.Random(seed)
    rows, schedule = random_season(rng)
    schedule = pl.DataFrame(schedule, ["week", "team", "opponent"], orient="row")

    def sheet(rows, average):
        names = ["week", "team", "bowler", average, "game1", "game2", "game3"]
        return pl.DataFrame([list(map(str, row)) for row in rows], names, orient="row")

    clean, _ = figures(sheet(rows, "avg"), schedule)
    respelt = [[rng.choice(WEEKS).format(week), *rest] for week, *rest in rows]
    heading = AVERAGES[seed % len(AVERAGES)]
    found, warned = figures(sheet(rng.sample(respelt, len(rows)), heading), schedule)
    if heading == "League Avg":
        assert told(warned, "not read ... 'League Avg'")
    for name in ["own"] if heading == "League Avg" else clean:
        assert found[name].rows() == clean[name].rows(), name
    shared = ["bowler", "games", "average", "high_game", "high_series"]
    own = found["own"].rename({"high": "high_game"})
    # A league's series is of its usual number of games, so it passes over a night cut short.
    cut_short = [name for _, _, name, _, *games in rows if {type(game) for game in games} > {int}]
    is_whole = ~pl.col("bowler").is_in(cut_short)
    columns = *shared[:-1], pl.when(is_whole).then(shared[-1])
    assert own.select(columns).rows() == found["bowlers"].select(columns).rows()
