"""The workflow's stages of counting games and deals. Each reads the artifacts before it."""

import json
from collections.abc import Sequence
from functools import reduce
from pathlib import Path

import polars as pl
import pyarrow as pa

from pinset.bowling.rules import Rules
from pinset.cards.deals import classes_up_to, deal_table, triple_table
from pinset.cards.deck import SET_SIZE
from pinset.counting import blocks
from pinset.counting.summaries import (
    by_score,
    distribution_of,
    last_frame_kinds,
    percentiles,
    strikes_spares,
    summary,
)
from pinset.files.atomic import Pathlike, write_bytes
from pinset.pipeline.artifacts import Schema, read_artifact, write_artifact

# The workflow's stages of counting. Each reads the artifacts of the ones before it.


SMALL, FLOAT = pa.int16(), pa.float64()
FRAMES = {"pins": pa.list_(pa.int8()), "strikes": SMALL, "spares": SMALL, "balls": SMALL}


def count_column(rules: Rules) -> Schema:
    """Neither PyArrow nor DuckDB reads a 128-bit integer, but both read a decimal."""
    fits = blocks.count_type(rules) == pl.Int64
    return {"games": pa.int64() if fits else pa.decimal128(blocks.MAX_DIGITS, 0)}


def game_schema(rules: Rules) -> Schema:
    return {**dict.fromkeys(blocks.TALLIES, SMALL), **count_column(rules)}


def block_schema(rules: Rules) -> Schema:
    return {**dict.fromkeys(blocks.ENDS, pa.string()), **game_schema(rules)}


def read_block(path: Pathlike) -> pl.DataFrame:
    return read_artifact(path).with_columns(pl.col(blocks.ENDS).cast(blocks.CARRY))


def read_frames(path: Pathlike) -> list[list[int]]:
    return read_artifact(path)["pins"].to_list()


def write_frames(path: Pathlike, rules: Rules, *, last: bool) -> None:
    """Every outcome of a regular frame, or of the last one."""
    first, frames = (
        blocks.frame_positions(rules, last=last)[0],
        blocks.frame_outcomes(rules, last=last),
    )
    tallies = blocks.frame_rows(((first, frame) for frame in frames), rules)
    write_artifact(tallies.with_columns(pins=pl.Series(list(map(list, frames)))), FRAMES, path)


def write_block(regular: Pathlike, frames: int, path: Pathlike, rules: Rules) -> None:
    """A run of regular frames, under every carry."""
    outcomes = read_frames(regular)
    block = reduce(blocks.convolve, [blocks.frame_block(outcomes, rules, last=False)] * frames)
    blocks.check_total(block, len(outcomes) ** frames)
    write_artifact(block, block_schema(rules), path)


def write_convolved(
    halves: Sequence[Pathlike], regular: Pathlike, frames: int, path: Pathlike, rules: Rules
) -> None:
    """The first `frames` of a game, from two shorter blocks."""
    left, right = map(read_block, halves)
    block = blocks.convolve(blocks.opening(left), right)
    blocks.check_total(block, len(read_frames(regular)) ** frames)
    write_artifact(block, block_schema(rules), path)


def write_game(
    threes: Pathlike | None, regular: Pathlike, last: Pathlike, path: Pathlike, rules: Rules
) -> None:
    """The whole game, from a block of threes, the regular frames left over, and the last."""
    outcomes, endings = read_frames(regular), read_frames(last)
    first, *rest = [
        *([read_block(threes)] if threes else []),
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
    extremes = {"min_score": SMALL, "max_score": SMALL}
    derived: dict[str, tuple[pl.DataFrame, Schema]] = {
        "distribution": (
            distribution_of(block),
            {"score": SMALL, **games, "probability": FLOAT, "cumulative": FLOAT},
        ),
        "percentiles": (percentiles(block), {"percentile": SMALL, "score": SMALL}),
        "strikes_spares": (
            strikes_spares(block),
            {"strikes": SMALL, "spares": SMALL, **games, "mean_score": FLOAT, **extremes},
        ),
        "by_score": (
            by_score(block),
            {"score": SMALL, "mean_strikes": FLOAT, "mean_spares": FLOAT, "mean_balls": FLOAT},
        ),
        "last_frame": (
            last_frame_kinds(read_frames(last), rules),
            {"kind": pa.string(), "outcomes": pa.int64(), "example": pa.string()},
        ),
    }
    for path in tables:
        write_artifact(*derived[Path(path).stem], path)
    write_bytes(figures, (json.dumps(summary(block), indent=2) + "\n").encode())


# The workflow's stages of counting deals.


BOARD = 12
CLASSIFIED = 8
"""Where classifying and the brute force that follows it cost about the same."""
COUNT = pa.int64()


def write_classes(path: Pathlike) -> None:
    rows = [(len(hand), list(hand), hands) for hand, hands in classes_up_to(CLASSIFIED).items()]
    schema: Schema = {"cards": SMALL, "hand": pa.list_(pa.int8()), "deals": COUNT}
    write_artifact(pl.DataFrame(rows, list(schema), orient="row"), schema, path)


def write_deals(classes: Pathlike, deals: Sequence[Pathlike], triples: Sequence[Pathlike]) -> None:
    weights = {tuple(hand): hands for _, hand, hands in read_artifact(classes).iter_rows()}
    schema: Schema = {"cards": SMALL, "sets": SMALL, "deals": COUNT, "probability": pa.float64()}
    write_artifact(deal_table(weights, range(SET_SIZE, BOARD + 1)), schema, *deals)
    write_artifact(triple_table(), {"differing": SMALL, "sets": COUNT}, *triples)
