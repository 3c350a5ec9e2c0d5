"""Trying a shape: the first rows' games are played, to see whether the rules bear it out."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from pinset.bowling.machine import play
from pinset.bowling.notation import frame_symbols
from pinset.bowling.rules import Rules
from pinset.bowling.tape import BREAK, FILLER, GAP, MISS
from pinset.files.cells import whole_number
from pinset.files.table import Cells
from pinset.recognition.evidence import most

Frames = Sequence[Cells]
"""A game as it is written: the cells of each frame."""
LONGEST_NUMBER = 4
"""In digits. No running total is longer."""


class Tried(NamedTuple):
    is_complete: bool
    frame_scores: list[int | None]


def number_in(cell: str) -> int | None:
    """Return the whole number that is all of a cell, if there is one."""
    text = whole_number(cell.strip())
    return int(text) if text.isdecimal() and len(text) <= LONGEST_NUMBER else None


def frame_tape(cells: Cells, rules: Rules) -> str:
    """Return the symbols of one frame. A 0 in a box of its own may be filler after a strike."""
    symbols = [frame_symbols(cell, rules) for cell in cells]
    if len(cells) > 1:
        symbols = [FILLER if symbol in ("0", MISS) else symbol for symbol in symbols]
    return "".join(symbols).strip(GAP) or GAP


def tried(games: Sequence[Frames], rules: Rules) -> list[Tried]:
    """Play each game, and return how it went."""
    tapes = [
        BREAK.join(frame_tape(cells, rules) for cells in game).rstrip(GAP + BREAK) for game in games
    ]
    table = pl.DataFrame({"tape": tapes}, {"tape": pl.String}).with_columns(framed=True)
    return [
        Tried(game["ending"] == "complete", [game[f"frame_{n + 1}"] for n in range(rules.frames)])
        for game in play(table, rules, by_frame=True).iter_rows(named=True)
    ]


def are_games(games: Sequence[Frames], rules: Rules) -> bool:
    """Say whether most of these are complete games. Those not yet begun say nothing."""
    begun = [game for game in games if any(cell.strip() for cells in game for cell in cells)]
    return most(game.is_complete for game in tried(begun, rules))


def are_frame_scores(games: Sequence[Frames], scores: Sequence[Cells], rules: Rules) -> bool:
    """Say whether the numbers, a cell for each frame, are mostly their frames' own scores."""
    return most(
        number_in(cell) == score
        for game, cells in zip(tried(games, rules), scores, strict=True)
        for score, cell in zip(game.frame_scores, cells, strict=False)
        if cell.strip()
    )


def are_running_totals(games: Sequence[Frames], totals: Sequence[Cells], rules: Rules) -> bool:
    """Say whether the totals, a cell for each frame, mostly grow by their frames' scores.

    One slip in adding up spoils every later total, but only one step from a total to the next.
    """
    steps = []
    for game, cells in zip(tried(games, rules), totals, strict=True):
        before = 0
        for score, total in zip(game.frame_scores, map(number_in, cells), strict=False):
            if total and score is not None:
                steps.append(total - before == score)
                before = total
    return most(steps)
