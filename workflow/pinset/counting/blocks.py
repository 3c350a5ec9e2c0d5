"""Blocks of frames and their convolution.

A block is a table. `carry_in` and `carry_out` say what earlier frames are owed before and after
it, the tallies say what happened in it, and every other column is a weight: the number of games
that go so, or their probability.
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
    """The block for the frames of `left` followed by those of `right`."""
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
    """One row for each distinct pair of carries and tallies, in order."""
    keys = [name for name in ENDS + TALLIES if name in block.collect_schema()]
    # The streaming engine adds floats in another order on each run, and is slower on wide blocks.
    return block.group_by(keys).agg(pl.all().sum()).sort(keys).collect(engine="in-memory")


def opening(block: pl.DataFrame) -> pl.DataFrame:
    """The block as the start of a game, where nothing is owed."""
    return block.filter(pl.col("carry_in") == "open")


def frame_positions(rules: Rules, *, last: bool) -> list[Position]:
    """The start of a regular frame or of the last one, under each carry that can occur."""
    frame = rules.frames - 1 if last else 0
    carries = [CARRIES["open"]] if rules.current_frame else CARRIES.values()
    return [Position(frame, rules.rack, carry=carry) for carry in carries]


def frame_rows(frames: Iterable[tuple[Position, Sequence[int]]], rules: Rules) -> pl.DataFrame:
    """The carries and tallies of each outcome, bowled from its position."""
    rows = []
    for first, outcome in frames:
        at, score, strikes, spares = first, 0, 0, 0
        for pins in outcome:
            ball = throw(at, pins, rules)
            at, score = ball.after, score + ball.score
            strikes, spares = strikes + ball.strike, spares + ball.spare
        # Only mid-frame can the carry be one without a name, and nothing joins to that end.
        carry_in = CARRY_NAMES.get(first.carry, "open")
        rows.append((carry_in, CARRY_NAMES[at.carry], score, strikes, spares, len(outcome)))
    return pl.DataFrame(rows, KEY_TYPES, orient="row")


def frame_block(
    frames: Sequence[Sequence[int]], rules: Rules, *, last: bool, tallies: Sequence[str] = TALLIES
) -> pl.DataFrame:
    """The block of one frame that has these outcomes."""
    starts = frame_positions(rules, last=last)
    rows = frame_rows(((at, outcome) for at in starts for outcome in frames), rules)
    return merged(rows.lazy().select(*ENDS, *tallies, games=pl.lit(1, count_type(rules))))


def frame_outcomes(rules: Rules, *, last: bool) -> list[tuple[int, ...]]:
    return list(outcomes(frame_positions(rules, last=last)[0], rules))


def total_games(rules: Rules) -> int:
    """The number of games, found without listing even one frame's outcomes."""

    @cache
    def ways(at: Position) -> int:
        afters = (ball.after for ball in choices(at, rules))
        return sum(1 if after.frame > at.frame else ways(after) for after in afters)

    last = frame_positions(rules, last=True)[0]
    return int(ways(start(rules)) ** (rules.frames - 1)) * ways(last)


@cache
def count_type(rules: Rules) -> pl.DataType:
    """An integer type that holds the total, and so every count. Polars would wrap silently."""
    total = total_games(rules)
    if total >= 10**MAX_DIGITS:
        raise InputError(
            f"too many games to count exactly: their number has {len(str(total))} digits, "
            f"and the limit is {MAX_DIGITS}"
        )
    return pl.Int64() if total < 2**63 else pl.Int128()


def check_total(block: pl.DataFrame, expected: int) -> None:
    """Whatever a block is owed at its start, it must hold every way to bowl its frames."""
    totals = [sum(rows["games"].to_list()) for rows in block.partition_by("carry_in")]
    if set(totals) != {expected}:
        raise ArithmeticError(f"a block holds {totals} games, but its frames allow {expected}")


def frame_blocks(rules: Rules, tallies: Sequence[str]) -> list[pl.DataFrame]:
    """The block of each of a game's frames."""
    count_type(rules)  # refuses too many games before a frame is listed
    regular, last = (
        frame_block(frame_outcomes(rules, last=last), rules, last=last, tallies=tallies)
        for last in (False, True)
    )
    return [regular] * (rules.frames - 1) + [last]


def count_games(rules: Rules, tallies: Sequence[str] = TALLIES) -> pl.DataFrame:
    """The whole game's block, a frame at a time: the tallies and `games`."""
    first, *rest = frame_blocks(rules, tallies)
    return reduce(convolve, rest, opening(first)).drop(ENDS)
