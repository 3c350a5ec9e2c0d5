"""The workflow's stages of counting games: frames, then blocks, then the whole game's tables.

Each `write_` function is one job, which reads the files of the jobs before it. `regular` and `last`
are always the paths of the tables of a regular frame's outcomes and of the last frame's.
"""

import json
from collections.abc import Mapping, Sequence
from functools import reduce
from pathlib import Path
from typing import Any

import polars as pl
import pyarrow as pa

from pinset.bowling.rules import Rules, rule_set
from pinset.counting import blocks
from pinset.counting.summaries import (
    by_balls,
    by_score,
    distribution_of,
    games_by_score,
    last_frame_kinds,
    percentiles,
    strikes_spares,
    summary,
)
from pinset.counting.ways import rare_games
from pinset.files.atomic import Pathlike, write_bytes
from pinset.pipeline.artifacts import Schema, read_artifact, write_artifact

WHOLE, FLOAT = pa.int64(), pa.float64()
FRAMES = {"pins": pa.list_(WHOLE), "strikes": WHOLE, "spares": WHOLE, "balls": WHOLE}


def rules_of(name: str, keywords: Mapping[str, Any] | None) -> Rules:
    """Return the rule set for a job: one that the config defines, or else a built-in one.

    `keywords` are the config's definition, such as {"frames": 5}. If they are None, the result is
    the built-in rule set with this `name`.
    """
    return rule_set(name) if keywords is None else Rules(**keywords)


def count_column(rules: Rules) -> Schema:
    """Return the stored type of the column `games`, which depends on how many games there are.

    A count too large for Int64 is stored as a decimal, since neither PyArrow nor DuckDB reads a
    128-bit integer.
    """
    fits = blocks.count_type(rules) == pl.Int64
    return {"games": WHOLE if fits else pa.decimal128(blocks.MAX_DIGITS, 0)}


def game_schema(rules: Rules) -> Schema:
    """Return the names and types of the columns in which a whole game's block is stored.

    They are `score`, `strikes`, `spares` and `balls`, and `games`, which counts the games that have
    those values.
    """
    return {**dict.fromkeys(blocks.TALLIES, WHOLE), **count_column(rules)}


def block_schema(rules: Rules) -> Schema:
    """Return the names and types of the columns in which a block of a few frames is stored.

    They are those of a whole game's block, with `carry_in` and `carry_out` too. These are the bonus
    that is owed at the start of the frames, and at their end.
    """
    return {**dict.fromkeys(blocks.ENDS, pa.string()), **game_schema(rules)}


def stored_block(path: Pathlike) -> pl.DataFrame:
    """Read a block that an earlier job wrote, with the narrow types that `convolve` uses."""
    return read_artifact(path).cast(blocks.KEY_TYPES)


def stored_frames(path: Pathlike) -> list[list[int]]:
    """Read a frame's outcomes that an earlier job wrote, each as the pins of its balls."""
    return read_artifact(path)["pins"].to_list()


def write_frames(path: Pathlike, rules: Rules, *, last: bool) -> None:
    """Write every outcome of a regular frame, or of the `last` one, with its pins and tallies."""
    first = blocks.frame_positions(rules, last=last)[0]
    frames = blocks.frame_outcomes(rules, last=last)
    tallies = blocks.frame_rows(((first, frame) for frame in frames), rules)
    write_artifact(tallies.with_columns(pins=pl.Series(list(map(list, frames)))), FRAMES, path)


def write_block(regular: Pathlike, frames: int, path: Pathlike, rules: Rules) -> None:
    """Write to `path` the block for a run of `frames` frames, none of which is a game's last.

    `regular` is the path of the table of one such frame's outcomes. That frame's block is convolved
    with itself. The result has rows for every bonus that may be owed at its start, so that it can
    stand anywhere in a game.
    """
    outcomes = stored_frames(regular)
    block = reduce(blocks.convolve, [blocks.frame_block(outcomes, rules, last=False)] * frames)
    blocks.check_total(block, len(outcomes) ** frames)
    write_artifact(block, block_schema(rules), path)


def write_convolved(
    halves: Sequence[Pathlike], regular: Pathlike, frames: int, path: Pathlike, rules: Rules
) -> None:
    """Write to `path` the block of a game's first `frames`, by convolving two shorter blocks.

    `halves` are the paths of the earlier block and the later one, such as those of 6 and 3 frames
    for a block of 9. `regular` is the path of the table of one frame's outcomes, which is used only
    to check the total count.
    """
    left, right = map(stored_block, halves)
    block = blocks.convolve(blocks.opening(left), right)
    blocks.check_total(block, len(stored_frames(regular)) ** frames)
    write_artifact(block, block_schema(rules), path)


def write_game(
    threes: Pathlike | None, regular: Pathlike, last: Pathlike, path: Pathlike, rules: Rules
) -> None:
    """Write the whole game's block, by adding the frames that remain to the longest block so far.

    `threes` is the path of that longest block, whose length is a multiple of three frames. It is
    None in a game too short to have one. In ten-pin it has nine frames, and only the last frame
    remains.

    `regular` and `last` are the paths of the tables of outcomes, for an ordinary frame and for the
    last. The result goes to `path`.
    """
    outcomes, endings = stored_frames(regular), stored_frames(last)
    parts = [stored_block(threes)] if threes else []
    regular_frames_left = (rules.frames - 1) % 3
    parts += [blocks.frame_block(outcomes, rules, last=False)] * regular_frames_left
    parts.append(blocks.frame_block(endings, rules, last=True))
    block = reduce(blocks.convolve, parts[1:], blocks.opening(parts[0]))
    blocks.check_total(block, len(outcomes) ** (rules.frames - 1) * len(endings))
    write_artifact(block, game_schema(rules), path)


def write_summaries(
    game: Pathlike, last: Pathlike, tables: Sequence[Pathlike], figures: Pathlike, rules: Rules
) -> None:
    """Write a rule set's tables and its headline figures, from the whole game's block at `game`.

    The name of each path in `tables`, such as percentiles.csv, says which table goes there. The
    headline figures go to `figures`, as JSON.

    `last` is the path of the table of the last frame's outcomes.
    """
    block, games = read_artifact(game), count_column(rules)
    scores: Schema = {"mean_score": FLOAT, "min_score": WHOLE, "max_score": WHOLE}
    marks = {"strikes": WHOLE, "spares": WHOLE}
    derived: dict[str, tuple[pl.DataFrame, Schema]] = {
        "distribution": (
            distribution_of(block),
            {"score": WHOLE, **games, "probability": FLOAT, "cumulative": FLOAT, "at_least": FLOAT},
        ),
        "percentiles": (percentiles(block), {"percentile": WHOLE, "score": WHOLE}),
        "strikes_spares": (strikes_spares(block), {**marks, **games, **scores}),
        "by_balls": (by_balls(block), {"balls": WHOLE, **games, **scores}),
        "by_score": (
            by_score(block),
            {"score": WHOLE, "mean_strikes": FLOAT, "mean_spares": FLOAT, "mean_balls": FLOAT},
        ),
        "last_frame": (
            last_frame_kinds(stored_frames(last), rules),
            {"kind": pa.string(), "outcomes": WHOLE, "example": pa.string(), **marks},
        ),
        "rare_games": (
            rare_games(games_by_score(block), rules),
            {"score": WHOLE, "game": pa.string(), **marks},
        ),
    }
    for path in tables:
        table, schema = derived[Path(path).stem]
        write_artifact(table, schema, path)
    write_bytes(figures, (json.dumps(summary(block), indent=2) + "\n").encode())
