"""Making the benchmark's files: games and cards in each layout, and a league's book, all seeded."""

import random
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from functools import cache
from pathlib import Path

import polars as pl
import xlsxwriter  # type: ignore[import-untyped]

from pinset.bowling.rules import TENPIN, is_over, start, throw
from pinset.bowling.tape import mark
from pinset.cards.deck import ATTRIBUTES, DECK, card_words, values_of

DISTINCT = 200_000
"""Rows that a file draws from: more than a chunk holds, so that no chunk gains from repeats."""
Row = dict[str, object]
Frames = list[list[tuple[int, str]]]
"""A game as its frames. A frame is a list of balls, each as its pins and its mark."""


@cache
def games() -> list[tuple[Frames, int]]:
    """Return `DISTINCT` random ten-pin games, each with its score, the same on every run."""
    rng, made = random.Random(0), []
    for _ in range(DISTINCT):
        at, score, frames = start(TENPIN), 0, Frames([] for _ in range(TENPIN.frames))
        while not is_over(at, TENPIN):
            pins = at.standing if rng.random() < 0.3 else rng.randint(0, at.standing)
            frames[at.frame].append((pins, mark(pins, at, TENPIN)))
            ball = throw(at, pins, TENPIN)
            at, score = ball.after, score + ball.score
        made.append((frames, score))
    return made


def marks(frames: Frames) -> list[str]:
    """Return the marks of each frame of a game, such as ["X", "7/", "9-", …]."""
    return ["".join(symbol for _, symbol in frame) for frame in frames]


def pins(frames: Frames) -> list[int]:
    """Return the pins that each ball of a game felled, in order."""
    return [pins for frame in frames for pins, _ in frame]


def grid(frames: Frames) -> Row:
    """Return a game as a row with a cell of pins for each box of a scoresheet.

    The heading f3_t2 is the second ball of frame 3. A box where no ball was thrown is None.
    """
    slots = [(n, ball) for n in range(len(frames)) for ball in range(2 + (n == len(frames) - 1))]
    return {f"f{n + 1}_t{b + 1}": frames[n][b][0] if b < len(frames[n]) else None for n, b in slots}


GAME_LAYOUTS: dict[str, Callable[[Frames], Row]] = {
    "marks": lambda frames: {"game": " ".join(marks(frames))},
    "pins": lambda frames: {"game": " ".join(map(str, pins(frames)))},
    "frame-balls": grid,
    "frames": lambda frames: {f"frame{n}": text for n, text in enumerate(marks(frames), 1)},
    "balls": lambda frames: {f"ball{n}": ball for n, ball in enumerate(pins(frames), 1)},
    "impossible": lambda frames: {"game": " ".join(["X", "78", *marks(frames)[2:]])},
    "unreadable": lambda frames: {"game": " ".join(["X", "7Q", *marks(frames)[2:]])},
}
"""The function that makes a game's row in each layout. The last two spoil every game on purpose."""


def attributes(cards: list[int]) -> Row:
    """Return some Set cards as a row with a cell for each attribute of each, such as color1."""
    return {
        f"{name}{n}": words[value]
        for n, card in enumerate(cards, 1)
        for (name, words), value in zip(ATTRIBUTES.items(), values_of(card), strict=True)
    }


def in_words(cards: list[int]) -> Row:
    """Return a hand of Set cards as a row with each card in words, under card1, card2 and so on."""
    return {f"card{n}": card_words(card) for n, card in enumerate(cards, 1)}


CARD_LAYOUTS: dict[str, tuple[int, Callable[[list[int]], Row]]] = {
    "cards": (3, in_words),
    "attributes": (3, attributes),
    "rows": (1, lambda cards: {"card": card_words(cards[0])}),
    "boards": (12, in_words),
    "misspelt": (3, lambda cards: in_words(cards) | {"card2": card_words(cards[1]) + "x"}),
}
"""For each layout, the number of cards in a row, and the function that makes the row from them."""


def write(rows: list[Row], number: int, path: Path) -> Path:
    """Write a CSV file of `number` rows, by repeating `rows` as needed, and return its path."""
    table = pl.DataFrame(rows, infer_schema_length=None)
    table[pl.int_range(number, eager=True) % len(table)].write_csv(path)
    return path


def write_games(layout: str, number: int, path: Path, bowlers: int = 1000) -> Path:
    """Write a CSV file of `number` random games with their scores, and return its path.

    `layout` is a key of `GAME_LAYOUTS`. The games go to so many `bowlers` in turn.
    """
    rows = [
        {"bowler": f"Bowler {n % bowlers}", "score": score, **GAME_LAYOUTS[layout](frames)}
        for n, (frames, score) in enumerate(games()[:number])
    ]
    return write(rows, number, path)


def write_cards(layout: str, number: int, path: Path) -> Path:
    """Write a CSV file of `number` rows of random Set cards, and return its path.

    `layout` is a key of `CARD_LAYOUTS`.
    """
    rng, (size, row) = random.Random(0), CARD_LAYOUTS[layout]
    return write([row(rng.sample(range(DECK), size)) for _ in range(DISTINCT)], number, path)


WEEKS, SEATS = 36, "ABCDE"
SETTINGS = {
    "handicap": "90:220",
    "points": "2:2",
    "bowler_points": "1:1",
    "lineup": 3,
    "bye": "earn",
}


def write_league(teams: int, bowled: int, path: Path) -> Path:
    """Write the book of a random league with so many `teams` of five, and return its path.

    The season has 36 weeks, of which the first `bowled` have scores. Those weeks include a few
    absences and substitutes.
    """
    rng = random.Random(0)
    names = [f"Team {number}" for number in range(1, teams + 1)]
    averages = {
        (team, f"Bowler {number}{seat}"): rng.randint(120, 210)
        for number, team in enumerate(names, 1)
        for seat in SEATS
    }
    schedule: list[Sequence[object]] = []
    scores: list[Sequence[object]] = []
    for week in range(1, WEEKS + 1):
        day, order = date(2026, 9, 1) + timedelta(weeks=week), rng.sample(names, teams)
        schedule += [
            (week, str(day), f"{n + 1}-{n + 2}", *order[n : n + 2]) for n in range(0, teams, 2)
        ]
        for (team, bowler), average in averages.items():
            games = [round(rng.triangular(average - 70, average + 70)) for _ in range(3)]
            if week > bowled:
                scores.append((week, team, bowler))
            elif (luck := rng.random()) < 0.03:
                scores.append((week, team, bowler, "abs", "abs", "abs"))
            elif luck < 0.06 and bowler.endswith(SEATS[-1]):
                scores.append((week, team, f"Substitute for {team} (sub)", *games))
            else:
                scores.append((week, team, bowler, *games))
    worksheets: dict[str, list[Sequence[object]]] = {
        "Settings": [("Setting", "Value"), *SETTINGS.items()],
        "Roster": [("Team", "Bowler", "Entering average"), *((*k, v) for k, v in averages.items())],
        "Schedule": [("Week", "Date", "Lanes", "Team", "Opponent"), *schedule],
        "Scores": [("Week", "Team", "Bowler", "Game 1", "Game 2", "Game 3"), *scores],
    }
    with xlsxwriter.Workbook(path) as book:
        for name, rows in worksheets.items():
            worksheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                worksheet.write_row(number, 0, row)
    return path
