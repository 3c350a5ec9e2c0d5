"""The workflow's stages of counting games. Each reads the artifacts before it."""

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
    """The rules that a job is given: a definition, or else a built-in name."""
    return rule_set(name) if keywords is None else Rules(**keywords)


def count_column(rules: Rules) -> Schema:
    """Neither PyArrow nor DuckDB reads a 128-bit integer, but both read a decimal."""
    fits = blocks.count_type(rules) == pl.Int64
    return {"games": WHOLE if fits else pa.decimal128(blocks.MAX_DIGITS, 0)}


def game_schema(rules: Rules) -> Schema:
    return {**dict.fromkeys(blocks.TALLIES, WHOLE), **count_column(rules)}


def block_schema(rules: Rules) -> Schema:
    return {**dict.fromkeys(blocks.ENDS, pa.string()), **game_schema(rules)}


def stored_block(path: Pathlike) -> pl.DataFrame:
    return read_artifact(path).cast(blocks.KEY_TYPES)


def stored_frames(path: Pathlike) -> list[list[int]]:
    return read_artifact(path)["pins"].to_list()


def write_frames(path: Pathlike, rules: Rules, *, last: bool) -> None:
    """Every outcome of a regular frame, or of the last one."""
    first = blocks.frame_positions(rules, last=last)[0]
    frames = blocks.frame_outcomes(rules, last=last)
    tallies = blocks.frame_rows(((first, frame) for frame in frames), rules)
    write_artifact(tallies.with_columns(pins=pl.Series(list(map(list, frames)))), FRAMES, path)


def write_block(regular: Pathlike, frames: int, path: Pathlike, rules: Rules) -> None:
    """A run of regular frames, under every carry."""
    outcomes = stored_frames(regular)
    block = reduce(blocks.convolve, [blocks.frame_block(outcomes, rules, last=False)] * frames)
    blocks.check_total(block, len(outcomes) ** frames)
    write_artifact(block, block_schema(rules), path)


def write_convolved(
    halves: Sequence[Pathlike], regular: Pathlike, frames: int, path: Pathlike, rules: Rules
) -> None:
    """The first `frames` of a game, from two shorter blocks."""
    left, right = map(stored_block, halves)
    block = blocks.convolve(blocks.opening(left), right)
    blocks.check_total(block, len(stored_frames(regular)) ** frames)
    write_artifact(block, block_schema(rules), path)


def write_game(
    threes: Pathlike | None, regular: Pathlike, last: Pathlike, path: Pathlike, rules: Rules
) -> None:
    """The whole game, from a block of threes, the regular frames left over, and the last."""
    outcomes, endings = stored_frames(regular), stored_frames(last)
    first, *rest = [
        *([stored_block(threes)] if threes else []),
        *[blocks.frame_block(outcomes, rules, last=False)] * ((rules.frames - 1) % 3),
        blocks.frame_block(endings, rules, last=True),
    ]
    block = reduce(blocks.convolve, rest, blocks.opening(first))
    blocks.check_total(block, len(outcomes) ** (rules.frames - 1) * len(endings))
    write_artifact(block, game_schema(rules), path)


def write_summaries(
    game: Pathlike, last: Pathlike, tables: Sequence[Pathlike], figures: Pathlike, rules: Rules
) -> None:
    """Each table, which its file's name chooses, and the headline figures."""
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
        write_artifact(*derived[Path(path).stem], path)
    write_bytes(figures, (json.dumps(summary(block), indent=2) + "\n").encode())
