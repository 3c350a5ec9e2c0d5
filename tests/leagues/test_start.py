from collections import Counter
from datetime import datetime
from itertools import combinations
from pathlib import Path

import openpyxl
import polars as pl
import pytest

from messages import is_refused, told
from pinset.files.atomic import atomic
from pinset.leagues.start import round_robin

SIZE = ["--teams", 4, "--bowlers", 2, "--weeks", 3]
SETTINGS = [
    *("rules", "handicap", "title", "establish", "handicap_cap", "points", "bowler_points"),
    *("rank_points", "absent_less", "vacancy", "lineup", "earn_less", "bye", "restart"),
    "rolloff",
]
ROSTER = """\
Team,Bowler,Entering average,Member
=1+1,Bowler A,180,007
=1+1,Bowler B,,=2+2
Cats,Bowler C,150,
Cats,Bowler D,140,
Cats,Bowler E,130,
Dogs,Bowler F,120,
,Bowler G,110,
Elks,Bowler H,160,
Elks,Bowler I,170,
"""


@pytest.fixture
def start(pinset):
    """Starts book.xlsx, and gives it."""

    def run(*flags):
        done = pinset("start", "book.xlsx", *flags)
        assert done.status == 0, done.err
        return opened("book.xlsx")

    return run


def opened(path):
    """With each formula as its stored value."""
    return openpyxl.load_workbook(path, data_only=True)


def rows(sheet):
    return list(sheet.values)[1:]


def fill(book, week, bowler, games, name=None):
    row = next(row for row in book["Scores"].rows if (row[0].value, row[3].value) == (week, bowler))
    for cell, value in zip(row[3:-1], [name or bowler, *games], strict=True):
        cell.value = value


@pytest.mark.parametrize("teams", [2, 3, 4, 5, 10, 16, 25])
def test_each_team_meets_each_other_once_and_has_one_bye_if_they_are_odd(start, teams):
    everyone = sorted([f"Team {n + 1}" for n in range(teams)] + ["Bye"] * (teams % 2))
    weeks = len(everyone) - 1
    schedule = rows(start("--teams", teams, "--bowlers", 1, "--weeks", weeks)["Schedule"])
    for week in range(1, weeks + 1):
        assert sorted(team for row in schedule if row[0] == week for team in row[3:]) == everyone
    assert sorted(tuple(sorted(row[3:])) for row in schedule) == list(combinations(everyone, 2))


@pytest.mark.sweep
def test_no_team_has_one_pair_of_lanes_more_than_three_times_in_a_round():
    """A book of each size would take minutes to write."""
    for teams in range(2, 201):
        visits = Counter(
            (team, lanes)
            for week in round_robin(teams)
            for lanes, pair in enumerate(week)
            for team in pair
            if teams not in pair
        )
        assert max(visits.values()) <= 3, teams


def test_the_schedule_repeats_with_dates_lanes_and_byes(start):
    book = start(
        "--teams", 3, "--bowlers", 1, "--weeks", 4, "--first-night=2026-12-22", "--first-lane=11"
    )
    schedule = rows(book["Schedule"])
    assert schedule[:2] == [
        (1, datetime(2026, 12, 22), "11-12", "Team 2", "Team 3"),
        (1, datetime(2026, 12, 22), None, "Team 1", "Bye"),
    ]
    assert schedule[6:] == [(4, datetime(2027, 1, 12), *row[2:]) for row in schedule[:2]]
    assert book["Schedule"]["C2"].number_format == "@"


def test_the_scores_are_ready_for_typing(start):
    book = start(*SIZE, "--games", 4, "--rules", "fivepin")
    scores = book.active
    assert (scores.title, scores.freeze_panes, scores.max_row) == ("Scores", "A2", 1 + 4 * 2 * 3)
    assert rows(scores)[-1] == (3, "Team 4", 2, "Bowler 4B", *[None] * 5)
    assert scores["D3"].number_format == "General"  # as text, its formula would not bear editing
    rule, _ = scores.data_validations.dataValidation
    assert (
        str(rule.sqref).startswith("E2:H") and "<=450" in rule.formula1 and "|abs|" in rule.formula1
    )
    assert len(rule.formula1) <= 255  # Excel's limit


@pytest.mark.parametrize(("bowlers", "lineup"), [(1, "1"), (2, "1"), (3, "2"), (4, "2"), (5, "3")])
def test_the_settings_are_all_there_as_text(start, bowlers, lineup):
    sheet = start(*SIZE, "--bowlers", bowlers, "--handicap", "90:220", "--points", "2:1")[
        "Settings"
    ]
    values = {name: value for name, value, words in rows(sheet) if words}
    assert list(values) == SETTINGS
    chosen = [values[name] for name in ("handicap", "points", "bye", "lineup")]
    assert chosen == ["90:220", "2:1", "earn", lineup]
    assert {cell.number_format for cell in sheet["B"]} == {"@"}


def test_a_roster_gives_the_line_ups_and_loses_nothing(start, pinset):
    Path("roster.csv").write_text(ROSTER)
    book = start("--roster", "roster.csv", "--weeks", 1)
    assert [(team, bowler) for _, team, _, bowler, *_ in rows(book["Scores"])] == [
        *[("=1+1", "Bowler A"), ("=1+1", "Bowler B"), ("Cats", "Bowler C"), ("Cats", "Bowler D")],
        *[("Dogs", "Bowler F"), ("Dogs", "Vacant"), ("Elks", "Bowler H"), ("Elks", "Bowler I")],
    ]
    kept = {row[1]: (row[0], row[2], row[-1]) for row in rows(book["Roster"])}
    assert [kept[f"Bowler {letter}"] for letter in "ABEG"] == [
        ("=1+1", 180, "007"),
        ("=1+1", None, "=2+2"),
        ("Cats", 130, None),
        ("Subs", 110, None),
    ]
    run = pinset("league", "book.xlsx", "--no-escape")
    assert (run.status, sorted(run.column("team"))) == (0, ["=1+1", "Cats", "Dogs", "Elks"])


def test_a_book_is_a_roster_until_it_has_scores(start, pinset):
    old = start(*SIZE)
    assert pinset("start", "next.xlsx", "--roster", "book.xlsx", "--weeks", 3).status == 0
    assert list(opened("next.xlsx")["Roster"].values) == list(old["Roster"].values)
    fill(old, 1, "Bowler 1A", [150] * 3)
    old.save("book.xlsx")
    assert is_refused(pinset("start", "other.xlsx", "--roster=book.xlsx", "--weeks=3"), "--from")


def test_a_rosters_weeks_and_positions_say_who_bowls_when(start, pinset):
    roster = (
        "Team,Bowler,Line-up position,First week,Last week\nCats,B,1,3,\nCats,A,1,,1\nDogs,C,,,"
    )
    Path("roster.csv").write_text(roster)
    scores = rows(start("--roster", "roster.csv", "--weeks", 3)["Scores"])
    assert [row[3] for row in scores] == ["A", "C", "Vacant", "C", "B", "C"]
    Path("roster.csv").write_text(roster.replace("A,1,,1", "A,1,,3"))
    assert is_refused(
        pinset("start", "other.xlsx", "--roster=roster.csv", "--weeks=3"), "'A' ... 'B'"
    )


def test_next_season_has_the_settings_under_the_flags_and_the_final_averages(start, pinset):
    Path("roster.csv").write_text(ROSTER)
    flags = "--games=2", "--handicap=80:210", "--points=2:1", "--rolloff=2", "--bye=none"
    old = start("--roster=roster.csv", "--weeks=1", *flags)
    for _, _, _, bowler, *_ in rows(old["Scores"]):
        if bowler not in ("Vacant", "Bowler C"):
            fill(old, 1, bowler, [100, 103])
    fill(old, 1, "Bowler C", [90, 92], name="Bowler ZZ (sub)")
    old["Roster"]["D2"] = "Women"
    old.save("book.xlsx")
    run = pinset("start", "next.xlsx", "--from=book.xlsx", "--weeks=2", "--points=3:1")
    assert run.status == 0, run.err
    new = opened("next.xlsx")
    before, now = ({row[0]: row[1] for row in rows(book["Settings"])} for book in (old, new))
    assert now == before | {"points": "3:1", "rolloff": None}
    assert new["Scores"].max_column == old["Scores"].max_column
    assert [row[1:4] for row in rows(new["Scores"])] == [
        (team, position, name.replace("ZZ (sub)", "C"))
        for _, team, position, name, *_ in rows(old["Scores"])
    ] * 2
    kept = {row[1]: (row[0], *row[2:4], row[-1]) for row in rows(new["Roster"])}
    assert [kept[f"Bowler {letter}"] for letter in [*"ACEG", "ZZ"]] == [
        ("=1+1", 101, "Women", "007"),
        ("Cats", 150, None, None),
        ("Cats", 130, None, None),
        ("Subs", 110, None, None),
        ("Subs", 91, None, None),
    ]


def test_next_season_tells_last_seasons_problems(start, pinset):
    old = start(*SIZE)
    fill(old, 1, "Bowler 1A", [150, 1500, 150])
    old.save("book.xlsx")
    run = pinset("start", "next.xlsx", "--from=book.xlsx", "--weeks=2")
    assert run.status == 1 and told(run.err, "row 2 ... 1500") and Path("next.xlsx").exists()


def test_next_season_of_an_earlier_book_has_the_newcomer_in_the_place_that_they_took(pinset, data):
    old = data / "third_release/book.xlsx"
    run = pinset("start", "next.xlsx", "--from", old, "--weeks", 1)
    assert run.status == 0, run.err
    new = opened("next.xlsx")
    last_week = [row[1:4] for row in rows(opened(old)["Scores"]) if row[0] == 6]
    assert sorted(row[1:4] for row in rows(new["Scores"])) == sorted(last_week)
    final = pl.read_csv(data / "third_release/written/bowlers.csv").filter(
        pl.col("bowler") != "Bowler F"
    )
    entering = {row[1]: row[2] for row in rows(new["Roster"]) if row[1] != "Vacant"}
    assert entering == dict(final.select("bowler", "average").iter_rows())
    assert "Replaced by" not in next(new["Roster"].values)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["book.csv", *SIZE], ".xlsx"),
        (["nowhere/book.xlsx", *SIZE], "nowhere"),
        (["book.xlsx", "--teams", 4], "--weeks"),
        (["book.xlsx", "--weeks", 3, "--from=gone.xlsx"], "gone.xlsx"),
        (["book.xlsx", "--weeks", 3, "--from=roster.csv"], "roster.csv"),
        (["book.xlsx", "--weeks", 3, "--from=old.xlsx", "--roster=roster.csv"], "--roster"),
        (["book.xlsx", *SIZE, "--teams", 1], "2 to 200"),
        (["book.xlsx", *SIZE, "--games", 0], "1 to 12"),
        (["book.xlsx", *SIZE, "--lineup", 3], "--lineup 3"),
        (["book.xlsx", *SIZE, "--restart", 4], "1 to 3"),
        (["book.xlsx", *SIZE, "--first-night", "0026-09-08"], "--first-night"),
        (["book.xlsx", *SIZE, "--title", "x" * 40_000], "32,767"),
        (["book.xlsx", "--teams", 200, "--bowlers", 20, "--weeks", 104], "100,000"),
        (["book.xlsx", *SIZE, "--roster=roster.csv", "--teams", 5], "4 teams"),
        (["book.xlsx", *SIZE, "--roster=roster.csv", "--bowlers", 4], "--bowlers"),
        (["book.xlsx", *SIZE, "--roster=roster.csv", "--rules=fivepin"], "--vacancy"),
    ],
)
def test_an_unfit_request_is_refused_and_writes_nothing(pinset, arguments, cause):
    Path("roster.csv").write_text(ROSTER)
    run = pinset("start", *arguments)
    assert run.status == 2 and cause in run.err
    assert list(Path().iterdir()) == [Path("roster.csv")]


@pytest.mark.parametrize("name", ["Bye", "None", "2nd", "1st Place"])
def test_a_name_that_a_schedule_takes_for_no_team_is_refused(pinset, name):
    Path("roster.csv").write_text(f"Team,Bowler\nCats,Bowler A\n{name},Bowler B\n")
    run = pinset("start", "book.xlsx", "--roster", "roster.csv", "--weeks", 3)
    assert run.status == 2 and repr(name) in run.err


@pytest.mark.unix
def test_no_file_or_link_is_overwritten(pinset):
    Path("book.xlsx").write_text("a season")
    Path("link.xlsx").symlink_to("gone.xlsx")
    for name in ("book.xlsx", "link.xlsx"):
        run = pinset("start", name, *SIZE)
        assert run.status == 2 and name in run.err
    assert Path("book.xlsx").read_text() == "a season" and not Path("gone.xlsx").exists()


def test_nor_is_a_file_that_appears_meanwhile(tmp_path):
    path = tmp_path / "book.xlsx"
    with pytest.raises(FileExistsError), atomic(path, overwrite=False):
        path.write_text("a season")
    assert path.read_text() == "a season" and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(("teams", "games"), [(4, 3), (5, 1)])
def test_a_new_book_gives_its_schedule_and_standings_at_zero(start, pinset, teams, games):
    book = start(*SIZE, "--teams", teams, "--games", games, "--first-night", "2026-09-08")
    run = pinset("league", "book.xlsx")
    assert run.status == 0, run.err
    assert standings(run) == [(0, 0)] * teams
    run = pinset("league", "book.xlsx", "--table", "schedule")
    assert run.status == 0, run.err
    assert [(row["date"], row["lanes"], row["team"]) for row in run.rows] == [
        (str(day.date()), lanes or "", team) for _, day, lanes, team, _ in rows(book["Schedule"])
    ]


def standings(run):
    """Each team's points and pins, in order of name."""
    teams = sorted(run.rows, key=lambda row: row["team"])
    return [(float(row["points"]), int(row["pins"])) for row in teams]


def test_three_weeks_with_an_absence_a_substitute_a_match_ahead_and_a_forfeit(start, pinset):
    book = start("--teams", 6, "--bowlers", 2, "--weeks", 5)
    averages = {f"Bowler {team}{place}": 190 - 10 * team for team in range(1, 7) for place in "AB"}
    for _, bowler, average, *_ in book["Roster"].iter_rows(min_row=2):
        average.value = averages[bowler.value]

    def bowl_averages(week, teams):
        for bowler in (f"Bowler {team}{place}" for team in teams for place in "AB"):
            fill(book, week, bowler, [averages[bowler]] * 3)

    def check(points, pins):
        book.save("book.xlsx")
        run = pinset("league", "book.xlsx")
        assert run.status == 0, run.err
        assert standings(run) == list(zip(points, pins, strict=True))

    # 1 meets 6, 2 meets 5, and 3, with an absentee's 150, has 310 a game against 300, 315, 300.
    bowl_averages(1, range(1, 7))
    fill(book, 1, "Bowler 3A", ["abs"] * 3)
    fill(book, 1, "Bowler 4A", [150, 165, 150])
    check([4, 4, 3, 1, 0, 0], [1080, 1020, 930, 915, 840, 780])

    # 2 meets 6, 4 meets 5, and 1 has 280 a game against 3's 320. Ahead, 4 beats 2 by 350 to 340.
    bowl_averages(2, range(1, 7))
    fill(book, 2, "Bowler 1A", [100] * 3, name="Bowler Z (sub)")
    bowl_averages(3, [2, 4])
    fill(book, 3, "Bowler 4A", [200] * 3)
    check([4, 8, 7, 5, 0, 0], [1920, 2040, 1890, 1815, 1680, 1560])

    # 3 meets 6, and 1 forfeits. 5 needs 260 a game and 780 in all, and bowls 280, 250, 280.
    bowl_averages(3, [3, 5, 6])
    fill(book, 3, "Bowler 5A", [140, 110, 140])
    fill(book, 3, "Bowler 1A", [None] * 3, name="Forfeit")
    check([4, 8, 11, 9, 3, 0], [1920, 3060, 2850, 2865, 2490, 2340])


def test_the_example_book_gives_what_its_csv_files_do(pinset, root):
    examples = root / "examples"
    flags = ["--schedule", examples / "tuesday_schedule.csv", "--handicap", "90:220"]
    for table in ("standings", "leaders"):
        book = pinset("league", examples / "tuesday.xlsx", "--table", table)
        assert book.status == 0 and book.rows
        assert book.out == pinset("league", examples / "tuesday.csv", *flags, "--table", table).out
