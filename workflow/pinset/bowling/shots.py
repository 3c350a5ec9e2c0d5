"""How often each bowler made each shot: so many pins, from so many, with this ball at a rack."""

from functools import cache

import polars as pl

from pinset.bowling.machine import machine
from pinset.bowling.rules import Ball, Position, Rules

ShotKind = tuple[int, int, int, bool, bool]
SHOT = ["thrown", "standing", "pins"]
"""A kind of ball: how many went before it at the rack, the pins it faced, and those it felled."""
SHOT_SCHEMA = pl.Schema(
    {
        "thrown": pl.Int64(),
        "standing": pl.Int64(),
        "pins": pl.Int64(),
        "strike": pl.Boolean(),
        "spare": pl.Boolean(),
    }
)


def shot_kind(at: Position, ball: Ball) -> ShotKind:
    return at.thrown, at.standing, ball.pins, ball.strike, ball.spare


def marks_its_frame(at: Position, ball: Ball) -> bool:
    return (ball.strike or ball.spare) and not at.fills


@cache
def shot_numbers(rules: Rules) -> dict[ShotKind, int]:
    shots = dict.fromkeys(shot_kind(at, ball) for at, ball in machine(rules).balls.values())
    return {shot: number for number, shot in enumerate(shots)}


@cache
def shot_kinds(rules: Rules) -> pl.DataFrame:
    """Every shot, in the row whose index is its number."""
    return pl.DataFrame(list(shot_numbers(rules)), SHOT_SCHEMA, orient="row")


@cache
def shot_tables(rules: Rules) -> tuple[pl.Series, pl.Series]:
    """The machine's tables of each ball's shot, and of whether it marks its frame."""
    compiled, numbers = machine(rules), shot_numbers(rules)
    return (
        compiled.table(lambda at, ball: numbers[shot_kind(at, ball)], pl.UInt16, no_ball=None),
        compiled.table(lambda at, ball: int(marks_its_frame(at, ball)), pl.UInt8),
    )


def count_shots(games: pl.DataFrame, rules: Rules) -> tuple[pl.DataFrame, pl.Series]:
    """From `bowler, tape, framed`, the table `bowler, shot, balls`, and whether each game is clean.

    A clean game has a strike or a spare in every frame, so one with no balls is not clean.
    """
    shots, marks = shot_tables(rules)
    marked, thrown = pl.zeros(len(games), pl.UInt8, eager=True), []
    for index in machine(rules).walk(games):
        marked += marks[index]
        thrown.append(games.select("bowler", shot=shots[index]).drop_nulls("shot"))
    counts = (
        pl.concat(thrown).lazy().group_by("bowler", "shot").len("balls").collect(engine="streaming")
    )
    return counts.cast({"balls": pl.Int64}), (marked == rules.frames).alias("clean")
