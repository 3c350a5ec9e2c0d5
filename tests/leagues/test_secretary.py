"""A secretary's work on a new book, as `How to` says to do it.

Each state of the book is saved with its formulas alone, and LibreOffice works them all out.
"""

import shlex
import shutil
import subprocess
from datetime import datetime

import openpyxl
import pytest
from openpyxl.formula.translate import Translator

from messages import told
from pinset.cli import main

TEAMS = ["Owls", "Cats", "Elks", "Dogs"]
WINNING, LOSING = 190, 110
"""So far apart that no handicap makes up for it."""
WEEK, TEAM, POSITION, BOWLER, GAMES, AFTER_WEEK = 0, 1, 2, 3, slice(4, 7), 7
LAST_WEEK = 6


def cut(sheet, number):
    return [(cell.value, cell.coordinate) for cell in sheet[number]]


def paste(sheet, number, cells):
    """As in a spreadsheet, a formula's relative references move with it."""
    for cell, (value, origin) in zip(sheet[number], cells, strict=True):
        is_formula = str(value).startswith("=")
        cell.value = (
            Translator(value, origin).translate_formula(cell.coordinate) if is_formula else value
        )


def arrange(sheet, numbers):
    """Leave just these rows below the headings, in this order. None is a new, empty one."""
    empty = [(None, None)] * sheet.max_column
    rows = [cut(sheet, number) if number else empty for number in numbers]
    for number, cells in enumerate(rows + [empty] * (sheet.max_row - 1 - len(rows)), 2):
        paste(sheet, number, cells)


def delete(sheet, number):
    arrange(sheet, [n for n in range(2, sheet.max_row + 1) if n != number])


class Secretary:
    def __init__(self, folder, teams):
        self.folder, self.teams, path = folder, teams, folder / f"new{teams}.xlsx"
        size = [f"--teams={teams}", "--bowlers=2", "--weeks=6", "--first-night=2026-09-08"]
        assert main(["start", str(path), *size, "--handicap=90:220", "--title=Tuesday"]) == 0
        self.book = openpyxl.load_workbook(path)
        for row, name in zip(list(self.book["Teams"].rows)[1:], TEAMS, strict=False):
            row[1].value = name
        for row, letter in zip(list(self.book["Roster"].rows)[1:], "ABCDEFGH", strict=False):
            row[1].value, row[2].value = f"Bowler {letter}", 150

    def save(self, name):
        self.book.save(self.folder / f"{name}.xlsx")

    def reopen(self, name):
        self.book = openpyxl.load_workbook(self.folder / f"{name}.xlsx")

    def rows(self, week, team):
        first = 2 + 2 * ((week - 1) * self.teams + TEAMS.index(team))
        return [self.book["Scores"][number] for number in (first, first + 1)]

    def bowl(self, week, winners, losers, after=None):
        for team in [*winners, *losers]:
            self.fill(self.rows(week, team), WINNING if team in winners else LOSING)
            rows, is_ahead = self.rows(week, team), after is not None and after < week
            for row in rows if is_ahead else rows[:1]:
                row[AFTER_WEEK].value = after

    def fill(self, rows, score):
        for row in rows:
            for cell in row[GAMES]:
                cell.value = score

    def copy_to_bottom(self, rows, column, value):
        scores, first = self.book["Scores"], self.book["Scores"].max_row + 1
        for number, row in enumerate(rows, first):
            paste(scores, number, cut(scores, row[0].row))
            scores[number][column].value = value
        return [scores[number] for number in range(first, scores.max_row + 1)]

    def leave(self, letter, week):
        row = next(row for row in self.book["Roster"].rows if row[1].value == f"Bowler {letter}")
        row[LAST_WEEK].value = week

    def join(self, team, letter, position, week):
        self.book["Roster"].append([team, f"Bowler {letter}", 150, None, position, week])


def keep_a_season(desk):
    desk.bowl(1, ["Owls", "Cats"], ["Elks", "Dogs"])
    desk.fill(desk.rows(1, "Dogs")[:1], "abs")
    desk.rows(1, "Elks")[0][BOWLER].value = "Bowler Z (sub)"
    desk.save("week1")

    desk.bowl(2, ["Owls"], ["Elks"])  # Cats against Dogs is postponed
    desk.save("week2")

    desk.leave("B", 2)
    desk.join("Owls", "N", 2, 3)
    desk.book["Dates"].append([3, datetime(2026, 9, 29)])
    desk.bowl(3, ["Owls", "Elks"], ["Cats", "Dogs"])
    desk.save("week3")

    desk.bowl(2, ["Cats"], ["Dogs"], after=3)
    desk.bowl(5, ["Owls"], ["Elks"], after=3)
    desk.bowl(4, ["Owls", "Cats"], ["Elks", "Dogs"])
    desk.save("week4")

    desk.leave("G", 4)  # the Dogs withdraw
    desk.leave("H", 4)
    desk.bowl(5, ["Cats"], [])
    desk.save("week5")

    desk.leave("N", 5)
    desk.join("Owls", "H", 2, 6)
    desk.bowl(6, ["Cats"], ["Owls", "Elks"])
    desk.save("week6")

    for team, score in (("Owls", LOSING), ("Cats", WINNING)):
        desk.fill(desk.copy_to_bottom(desk.rows(6, team), WEEK, 7), score)
    next(row for row in desk.book["Settings"].rows if row[0].value == "rolloff")[1].value = "7"
    desk.save("week7")


def rearrange(desk):
    """Each change starts from the book after week 4."""
    desk.reopen("week4")
    for title in ("Scores", "Teams", "Roster", "Schedule", "Dates", "Settings"):
        numbers = range(desk.book[title].max_row, 1, -1)
        arrange(desk.book[title], [None, *numbers[::2], *numbers[1::2]])
    desk.save("sorted")
    deletions = {"bowler": ("Roster", 3), "match": ("Schedule", 13), "team": ("Teams", 3)}
    for name, (title, number) in deletions.items():
        desk.reopen("week4")
        delete(desk.book[title], number)
        desk.save(f"no_{name}")
    desk.reopen("week4")
    desk.leave("B", None)
    desk.save("overlap")


def take_in_a_late_team(desk):
    desk.bowl(1, ["Owls", "Cats"], ["Elks"])
    desk.join("Dogs", "G", 1, 2)
    desk.join("Dogs", "H", 2, 2)
    for row in desk.book["Schedule"].rows:
        if row[-1].value == "Bye":
            row[-1].value = "Dogs"
    copies = [desk.copy_to_bottom(desk.rows(week, "Owls"), TEAM, "Dogs") for week in range(2, 7)]
    desk.bowl(2, ["Owls"], ["Cats", "Elks"])
    desk.fill(copies[0], WINNING)
    desk.save("late")


@pytest.fixture(scope="module")
def saved(root, soffice, tmp_path_factory):
    """The folder of the books as LibreOffice saves them."""
    folder = tmp_path_factory.mktemp("office")
    secretary = Secretary(folder, 4)
    keep_a_season(secretary)
    rearrange(secretary)
    take_in_a_late_team(Secretary(folder, 3))
    openpyxl.load_workbook(root / "examples/tuesday.xlsx").save(folder / "example.xlsx")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = [soffice, profile, "--headless", "--convert-to", "xlsx", "--outdir", "saved"]
    subprocess.run([*command, *folder.glob("*.xlsx")], cwd=folder, check=True, timeout=300)
    return folder / "saved"


def values(path, title):
    return list(openpyxl.load_workbook(path, data_only=True)[title].values)


def figures(run, *columns):
    return [tuple(row[column] for column in columns) for row in run.rows]


def test_a_season_from_its_start_to_a_roll_off_and_the_next(pinset, saved):
    how_to = [words for _, words in values(saved / "week1.xlsx", "How to")]
    post, start = (shlex.split(words)[1:] for words in how_to if words.startswith("pinset "))
    points = [(4, 4, 0, 0), (8, 4, 0, 0), (12, 4, 4, 0), (16, 12, 4, 0), (20, 16, 4, 0)]
    points += [(20, 20, 4, 0)] * 2
    settled, places = set(), []
    for week, expected in enumerate(points, 1):
        shutil.copy(saved / f"week{week}.xlsx", "BOOK.xlsx")
        run = pinset(*post)
        assert run.status == 0 and not told(run.err, "not read"), run.err
        standings = {row[1]: row for row in values("BOOK-posted.xlsx", "standings")}
        assert tuple(standings[team][2] for team in TEAMS) == expected, week
        places.append([standings[team][0] for team in TEAMS])
        matches = {row for row in values("BOOK-posted.xlsx", "matches") if row[-1] is not None}
        assert settled <= matches, week
        settled = matches
    assert places[-2:] == [[1, 1, 3, 4], [2, 1, 3, 4]]
    assert values("BOOK-posted.xlsx", "schedule")[-1][:2] == (6, datetime(2026, 10, 20))

    assert pinset(*start).status == 0
    assert [(*row[:3], row[4]) for row in values("NEW.xlsx", "Roster")[1:]] == [
        *[("Owls", "Bowler A", 167, 1), ("Owls", "Bowler H", 110, 2)],
        *[("Cats", "Bowler C", 178, 1), ("Cats", "Bowler D", 178, 2)],
        *[("Elks", "Bowler E", 126, 1), ("Elks", "Bowler F", 123, 2)],
        ("Subs", "Bowler Z", 110, None),
    ]
    run = pinset("league", "NEW.xlsx", "--table", "bowlers")
    assert run.status == 0 and ("Bowler A", "47") in figures(run, "bowler", "handicap")


def test_the_formulas_give_the_values_that_a_new_book_stores(root, saved):
    for title in ("Scores", "Roster", "Schedule"):
        assert values(saved / "example.xlsx", title) == values(
            root / "examples/tuesday.xlsx", title
        )


@pytest.mark.parametrize("table", ["standings", "bowlers", "recap", "schedule", "leaders"])
def test_sorting_every_worksheet_and_inserting_rows_changes_nothing(pinset, saved, table):
    before, after = (
        pinset("league", saved / f"{n}.xlsx", "--table", table) for n in ("week4", "sorted")
    )
    assert after.status == 0 and after.rows, after.err
    assert sorted(after.out.splitlines()) == sorted(before.out.splitlines())
    assert after.out == before.out or table in ("recap", "schedule")  # in the schedule's order


@pytest.mark.parametrize(("name", "row", "lost"), [("no_bowler", 3, "B"), ("overlap", 19, "N")])
def test_games_of_no_one_or_of_two_bowlers_are_a_problem(pinset, saved, name, row, lost):
    before, after = (
        pinset("league", saved / f"{n}.xlsx", "--table", "bowlers") for n in ("week4", name)
    )
    assert after.status == 1 and told(after.err, f"row {row} ... formula")
    others = [own for own in figures(before, "bowler", "pins") if own[0] != f"Bowler {lost}"]
    assert set(figures(after, "bowler", "pins")) - {(f"Bowler {lost}", "0")} == set(others)


def test_a_deleted_match_leaves_the_dates_and_its_teams_are_named(pinset, saved):
    before, after = (
        pinset("league", saved / f"{n}.xlsx", "--table", "schedule") for n in ("week4", "no_match")
    )
    assert after.rows == before.rows[:-1]
    assert told(after.err, "week 6 ... 'Owls' ... 'Cats'")


def test_a_team_whose_name_is_deleted_keeps_its_season_under_its_number(pinset, saved):
    before, after = (pinset("league", saved / f"{n}.xlsx") for n in ("week4", "no_team"))
    assert after.status == 0 and after.out == before.out.replace("Cats", "Team 2")


def test_a_team_that_the_book_lacked_takes_over_the_bye(pinset, saved):
    run = pinset("league", saved / "late.xlsx", "--table", "matches")
    assert run.status == 0, run.err
    results = figures(run, "week", "team", "opponent", "points")
    assert {("1", "Owls", "Bye", "4.0"), ("2", "Dogs", "Cats", "4.0")} <= set(results)
