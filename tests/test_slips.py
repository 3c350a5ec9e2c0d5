"""One slip in a good file either changes no figure, or is named."""

import random
from copy import deepcopy
from typing import NamedTuple

import pytest
import xlsxwriter

from messages import told

NAMES = [f"Bowler {name}" for name in ("Anchor", "Lefty", "Cranker", "Stroker")]
TEAMS = ["Owls", "Owls", "Foxes", "Foxes"]
CARDS = ["1 red full oval", "2 red full ovals", "3 red full ovals", "3 green empty diamonds"]
ROWS_A_GAME = {"frame-rows": 10, "ball-rows": 20}
"""In the other layouts, no game takes more than one row."""


def open_frames(rng):
    return [(first := rng.randint(1, 8), rng.randint(1, 9 - first)) for _ in range(10)]


def games(cells_of, headings):
    """A row for each game, with its week and its recorded score."""

    def make(rng):
        rows = [["Bowler", "Week", *headings, "Score"]]
        for week in (1, 2):
            for name in NAMES[:2]:
                frames = open_frames(rng)
                rows.append([name, week, *cells_of(frames), sum(map(sum, frames))])
        return {"Games": rows}

    return make


def series(rng):
    rows = [["Week", "Team", "Opponent", "Bowler", "Game 1", "Game 2", "Game 3"]]
    for week in (1, 2):
        for team, other, name in zip(TEAMS, TEAMS[::-1], NAMES, strict=True):
            rows.append([week, team, other, name, *(rng.randint(120, 200) for _ in range(3))])
    return {"Scores": rows}


def in_turns(headings, rows_of):
    def make(rng):
        rows = [[name, *row] for name in NAMES[:2] for row in rows_of(open_frames(rng))]
        return {"Games": [["Bowler", *headings], *rows]}

    return make


def triples(rng):
    rows = [[*CARDS[:2], third, "yes" if third == CARDS[2] else "no"] for third in CARDS[2:] * 2]
    return {"Cards": [["card1", "card2", "card3", "Answer"], *rows]}


def book(rng):
    scores = [[row[0], row[1], *row[3:]] for row in series(rng)["Scores"]]
    roster = [[team, name, rng.randint(140, 180)] for team, name in zip(TEAMS, NAMES, strict=True)]
    return {
        "Scores": scores,
        "Roster": [["Team", "Bowler", "Entering average"], *roster],
        "Schedule": [["Week", "Team", "Opponent"], [1, "Owls", "Foxes"], [2, "Foxes", "Owls"]],
        "Settings": [["Setting", "Value"], ["handicap", "90:220"], ["points", "2:1"]],
    }


def balls(frames):
    return [pins for frame in frames for pins in frame]


def marks(frames):
    return [f"{first}{second}" for first, second in frames]


TEN = range(1, 11)
GOOD_FILES = {
    "game": ("bowlers", games(lambda frames: [" ".join(marks(frames))], ["Game"])),
    "frames": ("bowlers", games(marks, [f"Frame {n}" for n in TEN])),
    "balls": ("bowlers", games(balls, [f"Ball {n}" for n in range(1, 21)])),
    "frame-balls": ("bowlers", games(balls, [f"f{n}_b{ball}" for n in TEN for ball in (1, 2)])),
    "totals": ("bowlers", games(lambda frames: [], [])),
    "series": ("bowlers", series),
    "bowlers": (
        "bowlers --role bowler_game=2,3",
        lambda rng: {
            "Games": [["Week", *NAMES[:2]], *([n, 150 + 7 * n, 130 - n] for n in (1, 2, 3))]
        },
    ),
    "frame-rows": (
        "bowlers",
        in_turns(
            ["Frame", "Ball 1", "Ball 2"], lambda frames: [[n, *f] for n, f in enumerate(frames, 1)]
        ),
    ),
    "ball-rows": (
        "bowlers",
        in_turns(["Roll", "Pins"], lambda frames: enumerate(balls(frames), 1)),
    ),
    "league": ("league --handicap 90:220", series),
    "triples": ("sets", triples),
    "book": ("league", book),
}


class Slip(NamedTuple):
    what: str
    names: list
    """Any one of these names it."""


def first_row_of_game(row, rows_a_game):
    """Return the place of the row that begins a row's game. The header is at place 0."""
    games_before = (row - 1) // rows_a_game
    return 1 + games_before * rows_a_game


def slipped(rng, sheets, rows_a_game):
    """Change the worksheets in one place, and return the slip with all that may name it."""
    title = rng.choice(list(sheets))
    rows = sheets[title]
    row, column = rng.randrange(1, len(rows)), rng.randrange(len(rows[0]))
    heading = rows[0][column]
    # A message may name a game of several rows by its first.
    here = [f"row {row + 1}", f"row {first_row_of_game(row, rows_a_game) + 1}"]
    whose = (
        [repr(cell) for cell in rows[row] if cell in (*NAMES, *TEAMS)]
        if sheets.get("Roster")
        else []
    )
    match what := rng.choice(["heading", "worksheet", "blank", "#REF!", "stray", "twice"]):
        case "heading":
            rows[0][column] = "Zzz"
            return Slip(f"{title}: {heading} renamed", ["Zzz", f"no column for {heading.lower()}"])
        case "worksheet":
            sheets["Zzz"] = sheets.pop(title)
            return Slip(f"{title} renamed", ["Zzz"])
        case "stray":
            rows[row] += [None, rng.choice([175, "x", CARDS[0]])]
            here.append(f"column {len(rows[row])}")
        case "twice":
            rows.insert(row, rows[row])
            here.append(f"row {row + 2}")
        case _:
            rows[row][column] = None if what == "blank" else what
            here += [rows[row][0]] if title == "Settings" and column else whose
    return Slip(f"{title}: {what} at {here[0]} under {heading}", here)


def figures_and_messages(pinset, command, sheets):
    with xlsxwriter.Workbook("in.xlsx") as workbook:
        for title, rows in sheets.items():
            worksheet = workbook.add_worksheet(title)
            for number, row in enumerate(rows):
                worksheet.write_row(number, 0, row)
    name, *flags = command.split()
    run = pinset(name, "in.xlsx", *flags)
    if name == "sets":  # its rows come back as they were given, so only the verdicts are figures
        return {(row["is_set"], row["problem"]) for row in run.rows}, run
    return run.rows, run


@pytest.mark.parametrize("kind", GOOD_FILES)
@pytest.mark.sweep(seeds=30)
def test_a_slip_changes_no_figure_or_is_named(pinset, kind, seeds):
    rng, (command, make), changed = random.Random(kind), GOOD_FILES[kind], 0
    good = make(rng)
    truth, clean = figures_and_messages(pinset, command, good)
    assert (clean.status, bool(truth)) == (0, True), clean.err
    for _ in seeds:
        slip = slipped(rng, sheets := deepcopy(good), ROWS_A_GAME.get(kind, 1))
        figures, run = figures_and_messages(pinset, command, sheets)
        if figures != truth:
            changed += 1
            news = "\n".join(set(run.err.splitlines()) - set(clean.err.splitlines()))
            assert any(told(news + run.out, name) for name in slip.names if name), (slip, run.err)
    assert changed >= len(seeds) // 5
