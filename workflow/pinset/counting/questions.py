"""Exact questions about all games, as the commands and the library both ask them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

import polars as pl

from pinset.bowling.rules import Rules, rule_set, top_score
from pinset.counting.blocks import count_type, frame_blocks
from pinset.counting.conditions import Conditions, games_meeting
from pinset.counting.summaries import (
    distribution_table,
    mean_of,
    mode_of,
    score_at,
    score_counts,
    weights_by_score,
)
from pinset.counting.ways import games_scoring
from pinset.errors import InputError, counted
from pinset.files.ledger import progress
from pinset.files.output import Destination, table_writer
from pinset.options import Options

MAX_FRAMES, MAX_FRAMES_BY_PINS = 40, 400
"""The most frames, and frames times pins, in a question with conditions or rates.

Plain counts are bounded only by what the integers hold.
"""
MIN_CHANCE = 1e-250
"""The least chance of meeting the conditions that is answered. Near 1e-308 floats lose digits."""
GAMES_A_CHUNK = 10_000


@dataclass(frozen=True)
class Question:
    """A question about all the games that meet some conditions, under one rule set.

    Each game counts once, unless `rates` weighs it by its chance for one bowler.
    """

    rules: Rules
    conditions: Conditions = field(default_factory=Conditions)
    rates: tuple[float, float] | None = None
    """A bowler's strike rate and spare rate; None counts each game once."""

    def __post_init__(self) -> None:
        """Refuse a question that has too many frames or pins to be worked out.

        The limit applies only if the question has a bowler's rates, or conditions such as exactly 3
        strikes.
        """
        frames, pins = self.rules.frames, self.rules.rack
        is_large = frames > MAX_FRAMES or frames * pins > MAX_FRAMES_BY_PINS
        if is_large and (self.conditions.asked or self.rates):
            raise InputError(
                f"the game is too large for conditions or rates: the limit is {MAX_FRAMES} frames, "
                f"and {MAX_FRAMES_BY_PINS} for frames times pins"
            )

    def by_score(self, block: pl.DataFrame, weight: str) -> list[Any]:
        """Return the sum of a block's column `weight` at each score, from 0 to a perfect game."""
        return weights_by_score(block, weight, top_score(self.rules))

    def counts(self) -> list[int]:
        """Return the number of games that meet the conditions, at each score from 0 to the top."""
        if self.conditions.asked:
            frames = frame_blocks(self.rules, ["score", *self.conditions.asked])
            return self.by_score(games_meeting(self.conditions, frames), "games")
        return self.by_score(score_counts(self.rules), "games")

    def distribution(self) -> tuple[pl.DataFrame, str]:
        """Return the table of how likely each score is, and a remark to print with it.

        The remark is empty unless the question has both a bowler's rates and conditions, such as
        exactly 3 strikes. It then gives the bowler's chance of meeting the conditions, which the
        table does not show. Conditions that no game meets are refused.
        """
        if self.rates is None:
            counts = self.counts()
            if not any(counts):
                raise InputError(f"no game has {self.conditions}")
            return distribution_table(counts, pl.Series(counts, dtype=count_type(self.rules))), ""

        from pinset.counting.chances import rated_games  # NumPy is slow to load

        block = rated_games(*self.rates, self.conditions, self.rules)
        if block.is_empty():
            raise InputError(f"no game has {self.conditions}")
        chances = self.by_score(block, "chance")
        if sum(chances) < MIN_CHANCE:
            raise InputError(
                f"at these rates no game has {self.conditions}, "
                f"or its chance is below {MIN_CHANCE:g}"
            )
        table = distribution_table(chances, pl.Series([None] * len(chances), dtype=pl.Int64))
        if not self.conditions.asked:
            return table, ""
        return table, f"at these rates the chance of {self.conditions} is {sum(chances):.6g}"


def question_of(options: Options) -> Question:
    """Return the question that the user's options ask, and refuse options that conflict."""
    rules = options.rules
    frames = rules.frames if options.frame_count is None else options.frame_count
    pins = rules.pins if options.pins is None else options.pins
    if rules.no_tap and not rules.values and pins < rules.no_tap:
        raise InputError(f"this no-tap game needs at least {rules.no_tap} pins")
    try:
        rules = replace(rules, frames=frames, pins=pins)
    except ValueError as error:
        raise InputError(str(error)) from None
    conditions = Conditions(options.strikes, options.spares, options.balls)
    if options.strike_rate is None and options.spare_rate is None:
        return Question(rules, conditions)
    if options.strike_rate is None or options.spare_rate is None:
        raise InputError("a bowler needs both a strike rate and a spare rate")
    return Question(rules, conditions, (options.strike_rate, options.spare_rate))


def subject(question: Question, name: str, table: pl.DataFrame) -> str:
    """Return words for the games that a question is about, such as "12 tenpin games with …".

    `name` is the rule set that the user chose, before any change to its frames or pins. `table` is
    the question's distribution.
    """
    rules, usual = question.rules, rule_set(name)
    if question.rates:
        strike_rate, spare_rate = question.rates
        words = f"{name} games at a strike rate of {strike_rate} and a spare rate of {spare_rate}"
    else:
        words = counted(sum(table["games"]), f"{name} game")
    if rules != usual:
        words += f" ({counted(rules.frames, 'frame')}, {counted(rules.pins, 'pin')})"
    if question.conditions.asked:
        words += f" with {question.conditions}"
    return words


def centres(table: pl.DataFrame) -> str:
    """Return a distribution table's mean, median and mode as one line of text."""
    weights = table["games" if table["games"].count() else "probability"].to_list()
    mean, median, mode = mean_of(weights), score_at(50, weights), mode_of(weights)
    return f"mean {mean:.6g}, median {median}, mode {mode}"


class WaysToScore:
    """The answer to `pinset ways`: how many games have a score, and a list of the first of them."""

    def __init__(self, question: Question, score: int, limit: int) -> None:
        """Count the question's games that have `score`. At most `limit` of them will be listed."""
        self.question, self.score = question, score
        self.counts = question.counts()
        if self.score >= len(self.counts):
            top = len(self.counts) - 1
            raise InputError(f"a score runs from 0 to {top}, so no game scores {score}")
        self.games = self.counts[score]
        self.listed = min(limit, self.games)

    def chunks(self) -> Iterator[pl.DataFrame]:
        """Yield the first games that have the score, up to the user's limit, a chunk at a time.

        Each chunk has the one column `game`. There is always at least one chunk, so that an empty
        list still has its column.
        """
        games = games_scoring(self.score, self.question.conditions, self.question.rules)
        for done in range(0, max(self.listed, 1), GAMES_A_CHUNK):
            chunk = list(islice(games, min(GAMES_A_CHUNK, self.listed - done)))
            yield pl.DataFrame({"game": chunk}, {"game": pl.String})

    def write(self, destination: Destination) -> None:
        """Write the first games that have the score to `destination`, and show a progress bar.

        The table has the one column `game`, and no more rows than the user's limit.
        """
        destination.check_room(lambda: self.listed)
        with (
            table_writer(destination, ["game"]) as write,
            progress(self.listed, "games") as advance,
        ):
            for chunk in self.chunks():
                write(chunk)
                advance(len(chunk))

    def __str__(self) -> str:
        """Return a line that says how many games have the score, and the score's percentile."""
        counts, score, conditions = self.counts, self.score, self.question.conditions
        if not any(counts):
            return f"no game has {conditions}"
        words = f"{counted(self.games, 'game')} with a score of {score}"
        if conditions.asked:
            words += f" among the {sum(counts):,} with {conditions}"
        percentile = 100 * sum(counts[: score + 1]) / sum(counts)
        higher = counted(sum(counts[score + 1 :]), "game")
        words += f"; percentile {percentile:.6g} ({higher} above it)"
        if self.listed < self.games:
            words += f"; listed the first {self.listed:,}, and --limit lists more"
        return words
