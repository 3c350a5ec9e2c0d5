"""One known league, written in many shapes. Each is read truly, or pinset owns up to a doubt."""

import csv
import datetime
import random
import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import polars as pl
import pytest
import xlsxwriter

from messages import is_refused
from saved import games_and_pins

HEADINGS = {
    "bowler": ["Bowler", "Name", "Player", "BOWLER NAME"],
    "team": ["Team", "Team Name"],
    "date": ["Date", "Date Bowled"],
    "week": ["Week", "Wk"],
    "lane": ["Lane", "Lanes"],
    "average": ["Avg", "Average", "Book Avg"],
    "handicap": ["Hdcp", "Handicap", "HCP"],
    "game": ["Game {}", "G{}", "Gm {}", "game_{}", "Score {}", "Game #{}"],
    "lone game": ["Score", "Game", "Scratch"],
    "series": ["Series", "Total", "Scratch", "Scratch Series", "Pins"],
    "handicap_game": ["Hdcp Game {}", "Game {} w/ Hdcp"],
    "handicap_series": ["Hdcp Series", "Total w/ Hdcp", "Hdcp Total"],
    "mean": ["Avg Today", "Night Avg"],
    "absent": ["Absent", "Blind"],
}
BEFORE = ["team", "date", "week", "lane", "average", "handicap"]
AFTER = ["series", "handicap_game", "handicap_series", "mean"]
ABSENCES = ["word", "mark", "blank", "zeros", "placeholder", "series of 0", "column"]
TITLES = [
    [],
    [["Tuesday Mixed"], []],
    [["Tuesday Mixed 2025-26"], ["Week 12 of 32"]],
    [["Handicap", "90%", "of", 220], []],
    [["Lanes", 33, "Season", 2025]],
]
CHANGES = ["another game", "another table", "header again", "games in marks"]
MARKS, MARKS_SCORE = "X 7/ 9- X -8 8/ -6 X X X81", 167


class Shape(NamedTuple):
    columns: list
    games: int
    weeks: int
    has_header: bool
    absences: list
    has_labels: bool
    title: list
    change: str | None
    """What happens to the sheet after row 100."""

    @property
    def is_ordinary(self):
        """Marks belong under Game 1, but not under a lone Score."""
        harmless = [None, "header again", *["games in marks"] * (self.games > 1)]
        return self.has_header and self.change in harmless


def random_shape(rng):
    games, has_header = rng.choice([1, 2, 3, 3, 3, 4]), rng.random() < 0.6
    before = ["bowler", *(name for name in BEFORE if rng.random() < 0.4)]
    after = [name for name in AFTER if rng.random() < 0.4 and games > 1]
    rng.shuffle(before)
    absences = rng.sample(ABSENCES, rng.randint(0, 3))
    # Only a heading can say that a column marks absences; a lone 0 is a score.
    usable = {"column": has_header, "zeros": games > 1}
    usable["series of 0"] = has_header and "series" in after
    absences = [kind for kind in absences if usable.get(kind, True)]
    change = rng.choice(CHANGES) if rng.random() < 0.3 else None
    return Shape(
        columns=[*before, "game", *after, *["absent"] * ("column" in absences)],
        games=games,
        # With no heading, only several nights can tell an average from a game.
        weeks=20 if change else rng.choice([1, 2, 5] if has_header else [3, 5]),
        has_header=has_header,
        absences=absences,
        has_labels=rng.random() < 0.3,
        title=rng.choice(TITLES),
        change=change,
    )


def header_of(rng, shape):
    header = []
    for column in shape.columns:
        heading = rng.choice(
            HEADINGS["lone game" if (column, shape.games) == ("game", 1) else column]
        )
        header += [heading.format(n + 1) for n in range(shape.games if "{" in heading else 1)]
    return header


def night(rng, week, number, games):
    """What a sheet may say of one bowler's night. Three bowlers make a team."""
    average = 125 + 13 * number + rng.randint(-2, 2)
    handicap = (220 - average) * 9 // 10
    scores = [average + rng.randint(-45, 45) for _ in range(games)]
    return {
        "bowler": f"Bowler {'ABCDEF'[number]}",
        "team": ["Pin Pals", "Gutter Gang"][number // 3],
        "date": datetime.date(2025, 9, 2) + datetime.timedelta(weeks=week),
        "week": week + 1,
        "lane": 29 + (2 * week) % 12 + number // 3,
        "average": average,
        "handicap": handicap,
        "game": scores,
        "series": sum(scores),
        "handicap_game": [score + handicap for score in scores],
        "handicap_series": sum(scores) + games * handicap,
        "mean": round(sum(scores) / games, 1),
        "absent": "no",
    }


def as_absent(row, kind):
    def with_games(cell):
        cells = [cell] * len(row["game"])
        return dict.fromkeys(AFTER) | {"game": cells, "handicap_game": [None] * len(cells)}

    changes = {
        "word": with_games("abs"),
        "mark": {"game": [f"a{score}" for score in row["game"]]},
        "blank": with_games(None),
        "zeros": with_games(0),
        "placeholder": {"bowler": "Vacant"},
        "series of 0": {"series": 0, "game": [row["average"] - 10] * len(row["game"])},
        "column": {"absent": "yes"},
    }
    return row | changes[kind]


def team_total(rows):
    total = dict.fromkeys(HEADINGS) | {"bowler": "Team Total"}
    for name in ("game", "handicap_game"):
        total[name] = list(map(sum, zip(*(row[name] for row in rows), strict=True)))
    return total | {"series": sum(total["game"])}


def cells_of(row, columns):
    groups = (row[name] if isinstance(row[name], list) else [row[name]] for name in columns)
    return [cell for group in groups for cell in group]


def league(rng, shape):
    """The sheet's rows, and each bowler's true games and pins."""
    header, bowled = header_of(rng, shape), defaultdict(list)
    sheet, columns = [*shape.title, *[header] * shape.has_header], shape.columns
    for week in range(shape.weeks):
        change = shape.change if week >= 18 else None
        if change == "another table" and week == 18:
            columns = [*columns[1:], columns[0]]
            sheet += [[], header_of(rng, shape._replace(columns=columns))]
        if change == "header again" and shape.has_header:
            sheet.append(header)
        rows = [night(rng, week, number, shape.games) for number in range(6)]
        for number, row in enumerate(rows):
            scores, more = row["game"], []
            if shape.absences and rng.random() < 0.15:
                row, scores = as_absent(row, rng.choice(shape.absences)), []
            elif change == "another game":
                more = [rng.randint(100, 200)]
            elif change == "games in marks" and not set(AFTER) & set(columns):
                row, scores = row | {"game": [MARKS, *scores[1:]]}, [MARKS_SCORE, *scores[1:]]
            bowled[row["bowler"]] += scores + more
            sheet.append(cells_of(row, columns) + more)
            if shape.has_labels and number % 3 == 2:
                sheet.append(cells_of(team_total(rows[number - 2 : number + 1]), columns))
    return sheet, {name: (len(scores), sum(scores)) for name, scores in bowled.items() if scores}


def save_csv(path, sheet, shape):
    with Path(path).open("w", newline="") as file:
        csv.writer(file).writerows(sheet)


def save_workbook(path, sheet, shape):
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as workbook:
        worksheet = workbook.add_worksheet()
        for number, row in enumerate(sheet):
            worksheet.write_row(number, 0, row)


def save_parquet(path, sheet, shape):
    """Parquet has no titles, and names every column. One of mixed cells is text."""
    rows = sheet[len(shape.title) :]
    names, width = rows.pop(0) if shape.has_header else [], max(map(len, rows))
    names = names + [f"column_{n + 1}" for n in range(len(names), width)]
    columns = {}
    for place, name in enumerate(names):
        cells = [row[place] if place < len(row) else None for row in rows]
        is_mixed = len({type(cell) for cell in cells if cell is not None}) > 1
        columns[name] = [c if c is None or not is_mixed else str(c) for c in cells]
    pl.DataFrame(columns).write_parquet(path)


FORMATS = {"in.csv": save_csv, "in.xlsx": save_workbook, "in.parquet": save_parquet}


CAUSES = {"another game": "column", "another table": "headings", "games in marks": "X 7/"}


def check_problems_of_a_change(run, shape, truth):
    """The problems name the change, and begin where it does: after 18 weeks of six bowlers."""
    assert (run.status, CAUSES[shape.change] in run.err) == (1, True), (shape, run.err)
    assert min(map(int, re.findall(r"(?:line|row) (\d+)(?:, frame \d+)?:", run.err))) > 18 * 6
    if shape.change != "another table":  # whose rows, as pinset says, may be misread
        found = games_and_pins(run)
        assert found.keys() == truth.keys()
        for name, (games, pins) in found.items():
            assert 0 <= truth[name][0] - games <= 2 * (shape.games + 1)
            assert pins <= truth[name][1]


def check_doubt_without_header(pinset, run, path, shape, truth):
    """The doubt asks for roles, and with them the figures are true."""
    if shape.change == "another table":  # which no role can read
        assert re.search("headings|--role game=COLUMN", run.err), (shape, run.err)
        return
    in_marks = shape.change == "games in marks" and CAUSES[shape.change] in run.err
    assert in_marks or "--role game=COLUMN" in run.err, (shape, run.err)
    bowler, first = (shape.columns.index(name) + 1 for name in ("bowler", "game"))
    games, width = [first + n for n in range(shape.games)], len(header_of(random.Random(0), shape))
    if shape.change == "another game":
        games.append(width + 1)
    roles = [f"--role=bowler={bowler}", *(f"--role=game={game}" for game in games)]
    roles += [f"--role=ignore={n}" for n in range(1, width + 1) if n not in (bowler, *games)]
    again = pinset("bowlers", path, *roles)
    assert (again.status, games_and_pins(again)) == (0, truth), (shape, again.err)


@pytest.mark.parametrize("path", FORMATS)
@pytest.mark.sweep(seeds=25)
def test_a_league_gives_its_true_figures_or_a_doubt(pinset, path, seed):
    rng = random.Random(f"{path} {seed}")
    shape = random_shape(rng)
    sheet, truth = league(rng, shape)
    FORMATS[path](path, sheet, shape)
    run = pinset("bowlers", path)
    if shape.is_ordinary or run.status == 0:
        assert (run.status, games_and_pins(run)) == (0, truth), (shape, run.err)
    elif shape.has_header:
        check_problems_of_a_change(run, shape, truth)
    else:
        assert run.status == 1 or is_refused(run, path)
        check_doubt_without_header(pinset, run, path, shape, truth)
