"""The known season, as secretaries might keep it. Each shape gives the same standings."""

import random
import re
from datetime import date, timedelta

import pytest

from messages import is_refused, told
from saved import saved
from seasons import as_csv


def rows_of(text):
    return [line.split(",") for line in text.splitlines()[1:]]


def dated(text, style, heading="Date"):
    def day(found):
        return (date(2025, 12, 16) + timedelta(weeks=int(found[0]))).strftime(style)

    return re.sub(r"(?im)^week", heading, re.sub(r"(?m)^[0-9]+", day, text))


@pytest.fixture
def standings(league):
    run = league()
    assert (run.status, len(run.rows)) == (0, 4)
    return run.out


@pytest.mark.sweep(seeds=6)
def test_any_dialect_of_sheet_and_schedule(league, sheet, schedule, standings, seed):
    rng = random.Random(seed)
    sheet, schedule = (
        saved(rng, t.split("\n")[0].split(","), rows_of(t)) for t in (sheet, schedule)
    )
    assert league(sheet=sheet, schedule=schedule)[:2] == (0, standings)


@pytest.mark.parametrize("numbered", [False, True])
def test_a_row_for_each_game(league, sheet, standings, numbered):
    rows = [[*row[:4], n + 1, row[4 + n]] for row in rows_of(sheet) for n in range(3)]
    header = f"week,team,bowler,avg,{'game no' if numbered else 'lane'},score"
    if numbered:
        rows.sort(key=lambda row: (row[0], -row[4]))
    assert league(sheet=as_csv(header, rows))[:2] == (0, standings)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [("%Y-%m-%d", "%d.%m.%Y"), ("%b %d %Y", None), (None, "%m/%d/%Y"), ("%d %b", "%d %b")],
)
@pytest.mark.parametrize("heading", ["Date", "Week"])
def test_nights_as_dates(league, sheet, schedule, standings, ours, theirs, heading):
    run = league(
        sheet=dated(sheet, ours, heading) if ours else sheet,
        schedule=dated(schedule, theirs) if theirs else schedule,
    )
    assert run[:2] == (0, standings)
    assert bool(told(run.err, "dates ... weeks")) == (None in (ours, theirs))


def test_the_newest_week_first_and_spelt_out(league, sheet, standings):
    rows = sorted(rows_of(sheet), key=lambda row: -int(row[0]))
    text = as_csv(sheet.split("\n")[0], [[f"Week 0{week}", *rest] for week, *rest in rows])
    assert league(sheet=text)[:2] == (0, standings)


def test_weeks_and_teams_said_once_with_total_rows(league, sheet, standings):
    rows = []
    for n, (week, team, *rest) in enumerate(rows_of(sheet)):
        rows.append([week if n % 12 == 0 else "", team if n % 3 == 0 else "", *rest])
        rows += [["", "", "Total", "", 500, 500, 500]] if n % 3 == 2 else []
    assert league(sheet=as_csv(sheet.split("\n")[0], rows))[:2] == (0, standings)


def test_a_team_in_another_case(league, sheet, standings):
    assert league(sheet=sheet.replace("1,Team 1,", "1,TEAM  1,"))[:2] == (0, standings)


def test_opponents_beside_the_scores(league, sheet, schedule, standings):
    rivals = {(w, a): b for w, *pair in rows_of(schedule) for a, b in (pair, pair[::-1])}
    rows = [[*row, rivals[row[0], row[1]]] for row in rows_of(sheet)]
    text = as_csv(sheet.split("\n")[0] + ",Opponent", rows)
    assert league(sheet=text, schedule=None)[:2] == (0, standings)


def test_next_weeks_rows_made_ready(league, sheet, schedule, standings):
    ready = sheet + "6,Team 1,Bowler 1A,,,,\n6,Team 4,Vacant,,,,\n"
    assert league(sheet=ready, schedule=schedule + "6,Team 1,Team 4\n")[:2] == (0, standings)


def test_several_seasons_need_a_choice_and_only_its_problems_count(league, sheet, standings):
    rows = [[*row, "Fall"] for row in rows_of(sheet)] + [[1, "T", "A", "", 150, 999, 150, "Spring"]]
    text = as_csv(sheet.split("\n")[0] + ",Season", rows)
    for flags in ([], ["--season", "Winter"]):
        run = league(*flags, sheet=text)
        assert run.status == 2 and "'Fall', 'Spring'" in run.err
    assert league("--season", "fall", sheet=text)[:2] == (0, standings)


@pytest.mark.parametrize(
    ("flags", "files", "message"),
    [
        (["--points", "2"], {}, "GAME:SERIES"),
        (["--through", "9"], {}, "'1' ... '2'"),
        (["--table", "odds"], {"schedule": None}, "--schedule"),
        ([], {"schedule": "week,team\n1,A\n"}, "schedule.csv ... 'week' ... 'team'"),
        ([], {"schedule": ""}, "schedule.csv ... empty"),
        ([], {"sheet": "team,bowler,score\nT,A,150\n"}, "--role week="),
    ],
)
def test_what_cannot_be_run_is_refused(league, flags, files, message):
    run = league(*flags, **files)
    assert is_refused(run, message), run.err


@pytest.mark.parametrize("name", ["matches", "bowlers", "leaders", "recap"])
def test_a_sheet_before_the_first_night_gives_empty_tables(league, sheet, name):
    run, headings = league("--table", name, sheet=sheet.split("\n")[0]), league("--table", name).out
    assert (run.status, run.rows) == (0, [])
    assert run.out.split(",")[:3] == headings.split(",")[:3]


def test_a_sheet_before_the_first_night_has_its_first_matches_without_odds(league, sheet):
    run = league("--table", "odds", sheet=sheet.split("\n")[0])
    assert (run.status, run.column("week"), run.column("game_chance")) == (0, ["1"] * 4, [""] * 4)


def test_a_sheet_before_the_first_night_has_every_team_at_zero(league, sheet):
    run = league(sheet=sheet.split("\n")[0])
    assert (run.status, run.column("points"), run.column("place")) == (0, ["0.0"] * 4, ["1"] * 4)
