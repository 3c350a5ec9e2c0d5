"""Blocks of frames and their convolution, which count all games. Start at `convolve`.

A block is a table that counts the ways to bowl a run of frames. It has three kinds of column:

- The carries, `carry_in` and `carry_out`, say what bonus is still owed before and after the run.
- The tallies say what happened in the run: its `score`, `strikes`, `spares` and `balls`.
- Every other column is a weight: the number of `games` that go that way, or their probability.
"""

from collections.abc import Iterable, Sequence
from functools import cache, reduce

import polars as pl

from pinset.bowling.rules import CARRIES, Position, Rules, choices, outcomes, start, throw
from pinset.errors import InputError

CARRY = pl.Enum(list(CARRIES))
CARRY_NAMES = {carry: name for name, carry in CARRIES.items()}
ENDS = ["carry_in", "carry_out"]
TALLIES = ["score", "strikes", "spares", "balls"]
KEY_TYPES = pl.Schema(dict.fromkeys(ENDS, CARRY) | dict.fromkeys(TALLIES, pl.Int16()))
"""Narrow, to keep the convolution small. A result has Int64, or a score's square would wrap."""
MAX_DIGITS = 38
"""The widest integers that Polars, PyArrow and DuckDB share."""


def convolve(left: pl.DataFrame, right: pl.DataFrame) -> pl.DataFrame:
    """Return the block for the frames of `left` followed by those of `right`.

    A row of `left` pairs with each row of `right` that starts with the carry that it leaves. The
    pair's tallies add up, and its weights multiply.
    """
    tallies = [name for name in TALLIES if name in left.columns]
    weights = [name for name in left.columns if name not in ENDS + TALLIES]
    pairs = left.lazy().join(
        right.lazy(), left_on="carry_out", right_on="carry_in", maintain_order="left_right"
    )
    return merged(
        pairs.select(
            "carry_in",
            pl.col("carry_out_right").alias("carry_out"),
            *(pl.col(name) + pl.col(f"{name}_right") for name in tallies),
            *(pl.col(name) * pl.col(f"{name}_right") for name in weights),
        )
    )


def merged(block: pl.LazyFrame) -> pl.DataFrame:
    """Return a block in which rows with the same carries and tallies are combined into one.

    The combined row has the sum of their weights, such as their numbers of `games`. The result is
    sorted by the carries and tallies.
    """
    keys = [name for name in ENDS + TALLIES if name in block.collect_schema()]
    # The streaming engine adds floats in another order on each run, and is slower on wide blocks.
    return block.group_by(keys).agg(pl.all().sum()).sort(keys).collect(engine="in-memory")


def opening(block: pl.DataFrame) -> pl.DataFrame:
    """Return the rows of a block that can start a game: those with no bonus owed at first."""
    return block.filter(pl.col("carry_in") == "open")


def frame_positions(rules: Rules, *, last: bool) -> list[Position]:
    """Return the position at the start of a frame, once for each carry that the frame can meet.

    `last` chooses the game's last frame, and not a regular one. Nothing is owed in the first
    position. Where the rules score each frame by itself, that position is the only one.
    """
    frame = rules.frames - 1 if last else 0
    carries = [CARRIES["open"]] if rules.current_frame else CARRIES.values()
    return [Position(frame, rules.rack, carry=carry) for carry in carries]


def frame_rows(frames: Iterable[tuple[Position, Sequence[int]]], rules: Rules) -> pl.DataFrame:
    """Score some single frames, and return a row for each.

    Each of `frames` is a position to start from, and the pins of each ball from there.

    A row has the bonus that is owed before the frame and after it, as `carry_in` and `carry_out`.
    It also has the `score`, `strikes`, `spares` and `balls` that the frame adds.
    """
    rows = []
    for first, outcome in frames:
        at = first
        score = strikes = spares = 0
        for pins in outcome:
            ball = throw(at, pins, rules)
            score += ball.score
            strikes += ball.strike
            spares += ball.spare
            at = ball.after
        # Only mid-frame can the carry be one without a name, and nothing joins to that end.
        carry_in = CARRY_NAMES.get(first.carry, "open")
        rows.append((carry_in, CARRY_NAMES[at.carry], score, strikes, spares, len(outcome)))
    return pl.DataFrame(rows, KEY_TYPES, orient="row")


def frame_block(
    frames: Sequence[Sequence[int]], rules: Rules, *, last: bool, tallies: Sequence[str] = TALLIES
) -> pl.DataFrame:
    """Return the block of a single frame, which counts the ways to bowl it in the column `games`.

    `frames` lists the frame's outcomes, such as (7, 3). Each is scored once for every bonus that
    earlier frames could be owed. `last` says whether the frame is the game's last. `tallies` names
    the columns to count by, out of score, strikes, spares and balls.
    """
    starts = frame_positions(rules, last=last)
    rows = frame_rows(((at, outcome) for at in starts for outcome in frames), rules)
    return merged(rows.lazy().select(*ENDS, *tallies, games=pl.lit(1, count_type(rules))))


def frame_outcomes(rules: Rules, *, last: bool) -> list[tuple[int, ...]]:
    """Return every way to bowl a regular frame, or the `last` one, as the pins of each ball."""
    return list(outcomes(frame_positions(rules, last=last)[0], rules))


def total_games(rules: Rules) -> int:
    """Return the number of possible games, without listing even one frame's outcomes."""

    @cache
    def ways(at: Position) -> int:
        """Return the number of ways to finish the frame from a position."""
        afters = (ball.after for ball in choices(at, rules))
        return sum(1 if after.frame > at.frame else ways(after) for after in afters)

    last = frame_positions(rules, last=True)[0]
    return int(ways(start(rules)) ** (rules.frames - 1)) * ways(last)


@cache
def count_type(rules: Rules) -> pl.DataType:
    """Return an integer type that holds the number of all games, and so holds every count.

    Polars would let too large a count overflow in silence. So rules are refused if their number of
    games has more than `MAX_DIGITS` digits.
    """
    total = total_games(rules)
    if total >= 10**MAX_DIGITS:
        raise InputError(
            f"too many games to count exactly: their number has {len(str(total))} digits, "
            f"and the limit is {MAX_DIGITS}"
        )
    return pl.Int64() if total < 2**63 else pl.Int128()


def check_total(block: pl.DataFrame, expected: int) -> None:
    """Raise an error unless a block's `games` add up to `expected` for each value of `carry_in`.

    The total is the same for each, since the bonus that is owed changes the scores of a run of
    frames, but not the number of ways to bowl it.
    """
    totals = [sum(rows["games"].to_list()) for rows in block.partition_by("carry_in")]
    if set(totals) != {expected}:
        raise ArithmeticError(f"a block holds {totals} games, but its frames allow {expected}")


def frame_blocks(rules: Rules, tallies: Sequence[str]) -> list[pl.DataFrame]:
    """Return a block for each frame of a game, in order, with the chosen `tallies`."""
    count_type(rules)  # refuses too many games before a frame is listed
    regular = frame_block(frame_outcomes(rules, last=False), rules, last=False, tallies=tallies)
    last = frame_block(frame_outcomes(rules, last=True), rules, last=True, tallies=tallies)
    return [regular] * (rules.frames - 1) + [last]


def count_games(rules: Rules, tallies: Sequence[str] = TALLIES) -> pl.DataFrame:
    """Count all games, by convolving their frames one at a time.

    The result has a row for each combination of the `tallies`, with its number of `games`.
    """
    first, *rest = frame_blocks(rules, tallies)
    return reduce(convolve, rest, opening(first)).drop(ENDS)
