"""Playing a paper scoresheet's first games, to see whether the rules bear out its shape."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from pinset.bowling.machine import play
from pinset.bowling.notation import frame_symbols
from pinset.bowling.rules import Rules
from pinset.bowling.tape import GAP
from pinset.files.cells import whole_number
from pinset.files.rows import Cells
from pinset.recognition.evidence import most
from pinset.recognition.trial import join_boxes, join_frames

Frames = Sequence[Cells]
"""A game as it is written: the cells of each frame."""
LONGEST_NUMBER = 4
"""The most digits that a running total can have."""


class PlayedGame(NamedTuple):
    """How one game of a scoresheet played out."""

    is_complete: bool
    frame_scores: list[int | None]
    """Each frame's own score, with its bonus; None where it is not known."""


def number_in(cell: str) -> int | None:
    """Return the whole number that is all of a cell, if there is one."""
    text = whole_number(cell.strip())
    return int(text) if text.isdecimal() and len(text) <= LONGEST_NUMBER else None


def frame_tape(cells: Cells, rules: Rules) -> str:
    """Return the symbols of one frame, which is written in one cell or in a box for each ball."""
    symbols = [frame_symbols(cell, rules) for cell in cells]
    tape = join_boxes(symbols) if len(cells) > 1 else "".join(symbols)
    return tape.strip(GAP) or GAP


def play_games(games: Sequence[Frames], rules: Rules) -> list[PlayedGame]:
    """Play games that are given as the cells of each frame, and return how each played out."""
    tapes = [join_frames(frame_tape(cells, rules) for cells in game) for game in games]
    table = pl.DataFrame({"tape": tapes}, {"tape": pl.String}).with_columns(framed=True)
    played = []
    for game in play(table, rules, by_frame=True).iter_rows(named=True):
        frame_scores = [game[f"frame_{frame}"] for frame in range(1, rules.frames + 1)]
        played.append(PlayedGame(game["ending"] == "complete", frame_scores))
    return played


def are_games(games: Sequence[Frames], rules: Rules) -> bool:
    """Say whether most of these games are complete.

    Each game is given as the cells of each of its frames. A game with no cell filled is not
    counted.
    """
    begun = [game for game in games if any(cell.strip() for cells in game for cell in cells)]
    return most(game.is_complete for game in play_games(begun, rules))


def are_frame_scores(games: Sequence[Frames], scores: Sequence[Cells], rules: Rules) -> bool:
    """Say whether the numbers written beside games are mostly their frames' own scores.

    `scores` has a list for each game, with a cell for each frame. Blank cells are not counted.
    """
    return most(
        number_in(cell) == score
        for game, cells in zip(play_games(games, rules), scores, strict=True)
        for score, cell in zip(game.frame_scores, cells, strict=False)
        if cell.strip()
    )


def are_running_totals(games: Sequence[Frames], totals: Sequence[Cells], rules: Rules) -> bool:
    """Say whether the numbers written beside games are mostly their running totals.

    `totals` has a list for each game, with a cell for each frame.
    Each step from one total to the next is compared with its frame's score, because one slip in
    adding up spoils every later total, but only one step.
    """
    steps = []
    for game, cells in zip(play_games(games, rules), totals, strict=True):
        before = 0
        for score, total in zip(game.frame_scores, map(number_in, cells), strict=False):
            if total and score is not None:
                steps.append(total - before == score)
                before = total
    return most(steps)
