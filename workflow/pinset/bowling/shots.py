"""Counting how often each bowler made each shot. Start at `count_shots`.

A shot is a kind of ball: so many pins felled, of so many standing, with this ball at a rack.
"""

from functools import cache
from typing import NamedTuple

import polars as pl

from pinset.bowling.machine import machine
from pinset.bowling.rules import Ball, Position, Rules


class ShotKind(NamedTuple):
    """All that a bowler's figures need to know of one ball."""

    thrown: int
    """The balls that went before it at this rack."""
    standing: int
    pins: int
    strike: bool
    spare: bool
    at_single_pin: bool
    """It is a second ball, and faces one pin."""
    begins_frame: bool
    marks_frame: bool
    """It is a strike or a spare at the frame's first rack."""
    follows_strike: bool
    """The ball before it in the game was a strike."""


SHOT = ["thrown", "standing", "pins"]
"""The fields of a shot that a forecast tells apart."""


def is_single_pin(at: Position) -> bool:
    """Say whether it is certain that just one pin stands at this position.

    Where pins have values, only the value that stands is known, and several leaves may have it. In
    five-pin a 2 or a 3 is one pin, but a 5 may be the head pin, or a 2 and a 3.
    """
    if at.leaves is None:
        return at.standing == 1
    return all(len(leave) == 1 for leave in at.leaves)


def marks_its_frame(at: Position, ball: Ball) -> bool:
    """Say whether a ball makes its frame a strike or a spare. A fill ball never does."""
    return (ball.strike or ball.spare) and not at.fills


def shot_kind(at: Position, ball: Ball, *, follows_strike: bool) -> ShotKind:
    """Describe a ball, thrown from the position `at`, as the kind of shot that it is counted as.

    `follows_strike` says whether the game's previous ball was a strike.
    """
    is_first = at.thrown == 0
    return ShotKind(
        thrown=at.thrown,
        standing=at.standing,
        pins=ball.pins,
        strike=ball.strike,
        spare=ball.spare,
        at_single_pin=at.thrown == 1 and is_single_pin(at),
        begins_frame=is_first and not at.fills,
        marks_frame=marks_its_frame(at, ball),
        follows_strike=is_first and follows_strike,
    )


@cache
def shot_numbers(rules: Rules) -> dict[ShotKind, int]:
    """Return every kind of shot that these rules allow, each with its own number, from 0."""
    shots = dict.fromkeys(
        shot_kind(at, ball, follows_strike=follows_strike)
        for at, ball in machine(rules).balls.values()
        for follows_strike in (False, True)
    )
    return {shot: number for number, shot in enumerate(shots)}


@cache
def shot_kinds(rules: Rules) -> pl.DataFrame:
    """Return a table with a row for every kind of shot that these rules allow.

    Its columns describe the shot: the balls already `thrown` at the rack, the pins `standing`, the
    `pins` felled, and flags such as `strike` and `spare`. A shot's number is the index of its row.
    """
    return pl.DataFrame(list(shot_numbers(rules)), ShotKind.__annotations__, orient="row")


class ShotTables(NamedTuple):
    """The lookup tables that say what kind of shot each move of the scoring machine throws.

    A "move" is one state of the machine reading one symbol of a tape. The machine does not remember
    whether the last ball was a strike. So each table holds the moves twice over, and the second
    half is for a game whose last ball was a strike.
    """

    shot: pl.Series
    """The number of the move's shot, or null if it throws no ball."""
    marks_frame: pl.Series
    """1 if the move's ball makes its frame a strike or a spare, and otherwise 0."""
    next_half: pl.Series
    """The index at which the half for the game's next move starts."""


@cache
def shot_tables(rules: Rules) -> ShotTables:
    """Build the lookup tables with which `count_shots` tells what kind of shot each ball is.

    A "move" is one state of the scoring machine reading one symbol of a tape. Each table lists all
    the moves twice: its first half is for a game whose last ball was no strike, and its second half
    for one whose last ball was a strike.
    """
    compiled = machine(rules)
    numbers = shot_numbers(rules)
    second_half = len(compiled.moves)

    def half(*, follows_strike: bool) -> pl.DataFrame:
        """Return the tables' half for a game whose last ball was a strike, or was not."""

        def number(at: Position, ball: Ball) -> int:
            return numbers[shot_kind(at, ball, follows_strike=follows_strike)]

        def marks_frame(at: Position, ball: Ball) -> int:
            return int(marks_its_frame(at, ball))

        def next_half(_: Position, ball: Ball) -> int:
            return second_half if ball.strike else 0

        this_half = second_half if follows_strike else 0
        return pl.DataFrame(
            {
                "shot": compiled.table(number, pl.UInt16, no_ball=None),
                "marks_frame": compiled.table(marks_frame, pl.UInt8),
                "next_half": compiled.table(next_half, pl.UInt32, no_ball=this_half),
            }
        )

    halves = pl.concat([half(follows_strike=False), half(follows_strike=True)], rechunk=True)
    return ShotTables(**halves.to_dict())


def count_shots(games: pl.DataFrame, rules: Rules) -> tuple[pl.DataFrame, pl.Series]:
    """Count each bowler's shots of each kind, and say which games are clean.

    `games` has the columns `bowler`, `tape` and `framed`. The first result has the columns
    `bowler`, `shot` (a row's index in `shot_kinds`) and `balls` (how many). The second has a
    Boolean for each game.
    A clean game has a strike or a spare in every frame, so one with no balls is not clean.
    """
    tables = shot_tables(rules)
    thrown = []
    # For each game: how many frames it has marked, and where its half of the tables starts.
    marked = pl.zeros(len(games), pl.UInt8, eager=True)
    half = pl.zeros(len(games), pl.UInt32, eager=True)
    for move in machine(rules).walk(games):
        index = half + move
        marked += tables.marks_frame[index]
        thrown.append(games.select("bowler", shot=tables.shot[index]).drop_nulls("shot"))
        half = tables.next_half[index]
    counts = (
        pl.concat(thrown).lazy().group_by("bowler", "shot").len("balls").collect(engine="streaming")
    )
    return counts.cast({"balls": pl.Int64}), (marked == rules.frames).alias("clean")
