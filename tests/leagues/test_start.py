import os
import shutil
import subprocess
from collections import Counter
from datetime import datetime
from itertools import combinations
from pathlib import Path

import openpyxl
import pytest

from pinset.files.atomic import atomic
from pinset.leagues.start import round_robin

SIZE = ["--teams", 4, "--bowlers", 2, "--weeks", 3]
SETTINGS = [
    *("rules", "handicap", "title", "establish", "handicap_cap", "points", "bowler_points"),
    *("rank_points", "absent_less", "vacancy", "lineup", "earn_less", "bye", "restart"),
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
    """Starts book.xlsx, and gives it with each formula as its stored value."""

    def run(*flags):
        done = pinset("start", "book.xlsx", *flags)
        assert done.status == 0, done.err
        return openpyxl.load_workbook("book.xlsx", data_only=True)

    return run


def rows(sheet):
    return list(sheet.values)[1:]


def fill(book, week, bowler, games, name=None):
    row = next(row for row in book["Scores"].rows if (row[0].value, row[3].value) == (week, bowler))
    for cell, value in zip(row[3:], [name or bowler, *games], strict=True):
        cell.value = value


@pytest.mark.parametrize("teams", [2, 3, 4, 5, 10, 16, 25])
def test_each_team_meets_each_other_once_and_has_one_bye_if_they_are_odd(start, teams):
    everyone = sorted([f"Team {n + 1}" for n in range(teams)] + ["Bye"] * (teams % 2))
    weeks = len(everyone) - 1
    schedule = rows(start("--teams", teams, "--bowlers", 1, "--weeks", weeks)["Schedule"])
    for week in range(1, weeks + 1):
        assert sorted(team for row in schedule if row[0] == week for team in row[3:]) == everyone
    assert sorted(tuple(sorted(row[3:])) for row in schedule) == list(combinations(everyone, 2))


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
    assert rows(scores)[-1] == (3, "Team 4", 2, "Bowler 4B", None, None, None, None)
    assert scores["D3"].number_format == "General"  # as text, its formula would not bear editing
    (rule,) = scores.data_validations.dataValidation
    assert str(rule.sqref) == "E2:H25" and "<=450" in rule.formula1 and "|abs|" in rule.formula1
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
        (None, 110, None),
    ]
    run = pinset("league", "book.xlsx", "--no-escape")
    assert (run.status, sorted(run.column("team"))) == (0, ["=1+1", "Cats", "Dogs", "Elks"])


def test_last_seasons_book_is_a_roster_unless_it_has_replacements(start, pinset):
    old = start(*SIZE)
    assert pinset("start", "next.xlsx", "--roster", "book.xlsx", "--weeks", 3).status == 0
    new = openpyxl.load_workbook("next.xlsx", data_only=True)
    assert list(new["Roster"].values) == list(old["Roster"].values)
    old["Roster"]["E2"] = "Bowler Z"
    old.save("book.xlsx")
    run = pinset("start", "other.xlsx", "--roster", "book.xlsx", "--weeks", 3)
    assert run.status == 2 and "Replaced by" in run.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["book.csv", *SIZE], ".xlsx"),
        (["nowhere/book.xlsx", *SIZE], "nowhere"),
        (["book.xlsx", "--teams", 4], "--weeks"),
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


@pytest.fixture(scope="module")
def saved(root, tmp_path_factory):
    """A folder with the example as LibreOffice saves it: `same.xlsx`, and `changed.xlsx`."""
    if not shutil.which("soffice") and not os.environ.get("CI"):
        pytest.skip("this test needs LibreOffice on the PATH")
    folder = tmp_path_factory.mktemp("office")
    shutil.copy(root / "examples/tuesday.xlsx", folder / "same.xlsx")
    book = openpyxl.load_workbook(folder / "same.xlsx")  # formulas, to be worked out anew
    roster = book["Roster"]
    roster["A2"], roster["B2"] = "Alley Cats", "Renamed"
    roster["E5"], roster["F5"] = "Newcomer", 7  # for Bowler D
    roster["E6"] = "Not yet"  # with no week
    roster.append(["Lucky Strikes", "Newcomer", 170])
    book["Schedule"]["B18"] = datetime(2026, 11, 10)
    book.save(folder / "changed.xlsx")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "saved"]
    subprocess.run([*command, "same.xlsx", "changed.xlsx"], cwd=folder, check=True, timeout=300)
    return folder / "saved"


def test_a_book_gives_the_same_once_libreoffice_has_saved_it(pinset, root, saved):
    for table in ("standings", "schedule", "bowlers"):
        before = pinset("league", root / "examples/tuesday.xlsx", "--table", table)
        after = pinset("league", saved / "same.xlsx", "--table", table)
        assert after.status == 0 and after.rows and after.out == before.out


def test_a_new_name_reaches_every_week_and_a_newcomer_gets_no_old_scores(pinset, saved):
    run = pinset("league", saved / "changed.xlsx", "--table", "bowlers")
    assert run.status == 0, run.err
    games = {row["bowler"]: (row["team"], int(row["games"])) for row in run.rows}
    assert games["Renamed"] == ("Alley Cats", 24)
    assert games["Bowler D"] == ("Lucky Strikes", 18)
    assert games["Newcomer"] == ("Lucky Strikes", 6)
    assert not {"Bowler A", "Not yet"} & set(games)
    schedule = pinset("league", saved / "changed.xlsx", "--table", "schedule")
    assert schedule.out.count("Alley Cats") == 9 and "Gutter Cats" not in schedule.out
    assert schedule.column("date")[-3:] == ["2026-10-27", "2026-11-10", "2026-11-10"]
