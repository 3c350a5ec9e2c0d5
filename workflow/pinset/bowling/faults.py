"""What can be wrong with a game: a code with its particulars, and the sentence for each code."""

from functools import partial
from string import Formatter
from typing import NamedTuple

import polars as pl

from pinset.files.cells import quoted, replace_where

SENTENCES = {
    # A ball that cannot stand where it does.
    "too_many_pins": "{written} pins down with only {expected} standing",
    "no_such_pins": "no pins that may be standing add up to {written}; this ball can be {expected}",
    "late_letter": "{written} is for the first ball at a rack; write a later ball as its value",
    "foul_penalty": (
        "a foul in this game is a penalty off the total, which pinset does not keep; "
        "write the value that the ball felled in place of F"
    ),
    "misplaced_strike": "X is for the first ball at a rack; write {expected} for a spare",
    "early_spare": "a spare (/) needs a first ball before it at the same rack",
    "late_spare": "/ is for the second ball at a rack; write a third ball as its pins",
    "missing_ball": "a ball is missing, but the next frame begins",
    "blank_ball": "a ball is blank, but later balls are filled in",
    "extra_ball": "the frame is over, but it holds another ball",
    "overlong": "more balls follow the end of the game",
    # Text that is no ball and no frame.
    "unreadable": "{written!r} is not a ball: write the pins felled, or X, /, - or F",
    "unreadable_value": "{written!r} is not a ball: write the value felled, or {expected}",
    "date": "{written!r} is a date; a spreadsheet may have changed the balls into it",
    "leading_zero": "{written!r} has a leading zero, which looks like a missed comma",
    "unclear_ten": "{written!r} among frames could be X or 1-; write the one that is meant",
    "more_than_a_rack": "{written!r} is more than the {expected} pins that one ball can fell",
    "several_balls": "{written!r} stands where a single ball should",
    # A game that can be read in more than one way.
    "digits_alone": (
        "{written!r} is digits alone but no whole game: "
        "a total, or balls that need spaces between them"
    ),
    "runs_on": (
        "the game runs on into the next columns; put it in quotes, or part its balls by spaces"
    ),
    "unclear_filler": (
        "this is a game of {written} if a 0 after a strike is a miss, and of {expected} if it is "
        "filler: add --no-filler or --filler to say which"
    ),
    # A recorded figure that is wrong.
    "score_differs": "the recorded score is {written!r}, but the balls make {expected}",
    "running_differs": "the recorded running total is {written!r}, but the balls make {expected}",
    "impossible_total": "the recorded score {written!r} is not possible",
    "series_differs": "the recorded series is {written!r}, but the games add up to {expected}",
    "series_zero": (
        "the recorded series is 0, but the games add up to {expected}. If it is a formula, it was "
        "probably never calculated: open the workbook in a spreadsheet, recalculate it and save "
        "it. If the bowler was absent, mark each game, as in a150"
    ),
    # A row that does not fit the reading of its file.
    "other_separator": (
        "{written!r} looks like a whole row in one cell, as when it is pasted from a file with "
        "another separator. Part its cells as the other rows do"
    ),
    "bracketed_total": (
        "the score {written!r} is in brackets, so it may not have been bowled. "
        "Write it plain if it was, or with an a before it for an absence"
    ),
    "unheaded_game": (
        "{written!r} in column {expected} could be a game, but no heading says so, and a comma in "
        "a name may have shifted the row. Mend the row, or say what the column holds, with "
        "--role game=COLUMN[,COLUMN...] or --role ignore=COLUMN; pinset inspect lists the columns"
    ),
    "second_table": (
        "a table with other headings begins here, so the rows below may be misread. "
        "Give it a file or a worksheet of its own"
    ),
    "misfit": (
        "{written!r} is no {expected}. If its column holds something else, add --role ignore=COLUMN"
    ),
    "failed_formula": "the {expected} is {written!r}, from a formula that failed",
    "nameless": "the bowler's name is blank",
    "ball_out_of_order": "this game has ball {written} where ball {expected} should be",
    "frame_out_of_order": "this game has frame {written} where frame {expected} should be",
}
"""The sentence for each code. `!r` marks a user's text, which is quoted and shortened."""

CODE = pl.Enum(list(SENTENCES))
FAULT_SCHEMA = pl.Schema(
    {"fault": CODE, "frame": pl.Int16(), "written": pl.String(), "expected": pl.String()}
)
"""The columns that hold a fault, as `Fault` describes them. All are null for a game with none."""

Particular = pl.Expr | pl.Series | str | int | None
"""One part of a fault: a value for all games, or a column with a value for each."""


class Fault(NamedTuple):
    """What is wrong with one game, as a row of `FAULT_SCHEMA`.

    `code` is a key of `SENTENCES`, and `written` and `expected` fill the gaps in its sentence.
    `frame` counts from 1, and is None for a fault of the whole game.

    >>> print(Fault("too_many_pins", frame=2, written="6", expected="5"))
    frame 2: 6 pins down with only 5 standing
    """

    code: str
    frame: int | None = None
    written: str | None = None
    expected: str | None = None

    def __str__(self) -> str:
        """Return the fault's sentence, after its frame if it has one."""
        return str(causes(pl.DataFrame([tuple(self)], FAULT_SCHEMA, orient="row")).item())


def fault_columns(
    code: Particular,
    *,
    frame: Particular = None,
    written: Particular = None,
    expected: Particular = None,
) -> list[pl.Expr]:
    """Return a fault as the columns `fault`, `frame`, `written` and `expected`.

    `code` chooses the fault's sentence, and `written` and `expected` fill its gaps. `frame` counts
    from 1. Each is an expression, a column, or one value for all games. A string is such a value,
    and never the name of a column. `fault_columns(None)` gives the columns of a game with no fault.
    """
    values = (code, frame, written, expected)
    return [
        (value if isinstance(value, pl.Expr) else pl.lit(value)).cast(dtype).alias(name)
        for value, (name, dtype) in zip(values, FAULT_SCHEMA.items(), strict=True)
    ]


def worded(rows: pl.DataFrame, code: str) -> pl.DataFrame:
    """Return the sentence that tells the user of the fault `code`, for each of these rows.

    The sentence comes from `SENTENCES`, and the rows' columns `written` and `expected` fill its
    gaps. The result has the one column `cause`.
    """
    parts = []
    # Each step gives some plain words, the name in the gap after them, and the gap's `!r`, if any.
    for words, name, _, conversion in Formatter().parse(SENTENCES[code]):
        parts.append(pl.lit(words))
        if name:
            parts.append(quoted(pl.col(name)) if conversion else pl.col(name))
    return rows.with_columns(cause=pl.concat_str(parts, ignore_nulls=True)).select("cause")


def sentences(rows: pl.DataFrame) -> pl.Series:
    """Return the sentence that tells the user of each row's fault, or null for a row with none.

    `rows` has a fault's code in `fault`, and its details in `frame`, `written` and `expected`.
    """
    faults = rows.select(*FAULT_SCHEMA, cause=pl.lit(None, pl.String))
    for code in faults["fault"].unique().drop_nulls():
        faults = replace_where(faults, pl.col("fault") == code, partial(worded, code=code))
    return faults["cause"]


def frame_text(rows: pl.DataFrame) -> pl.Expr:
    """Return the frame of each row's fault as text, such as "frame 2", or null if it has none."""
    frames = rows["frame"].unique().drop_nulls()
    texts = [f"frame {frame}" for frame in frames]
    return pl.col("frame").replace_strict(frames, texts, default=None, return_dtype=pl.String)


def causes(rows: pl.DataFrame) -> pl.Series:
    """Return each row's fault in words, after its frame if it has one, as in "frame 2: …".

    A row with no fault gives an empty string.
    """
    parts = frame_text(rows), pl.lit(sentences(rows))
    return rows.select(cause=pl.concat_str(parts, separator=": ", ignore_nulls=True)).to_series()
