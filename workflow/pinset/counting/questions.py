"""Exact questions about all games, as the commands and the library both ask them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from numbers import Integral, Real
from operator import sub
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from pinset.bowling.rules import Rules, rule_set, top_score
from pinset.counting.blocks import convolve, count_type, frame_block, frame_outcomes, opening
from pinset.counting.summaries import distribution_table, score_at, score_counts, weights_by_score
from pinset.counting.ways import games_scoring
from pinset.files.atomic import Pathlike, target_of, write_bytes
from pinset.files.errors import InputError
from pinset.files.output import Destination, table_writer
from pinset.files.tally import counted, progress

# Keeping only the games with exactly so many strikes, spares or balls.


class Conditions(NamedTuple):
    """None stands for any number."""

    strikes: int | None = None
    spares: int | None = None
    balls: int | None = None

    @property
    def asked(self) -> dict[str, int]:
        return {tally: number for tally, number in self._asdict().items() if number is not None}

    def __str__(self) -> str:
        """
        >>> print(Conditions(strikes=1, balls=20))
        exactly 1 strike and 20 balls
        """
        *others, last = (counted(n, tally.removesuffix("s")) for tally, n in self.asked.items())
        return f"exactly {', '.join(others)} and {last}" if others else f"exactly {last}"


def on_course(frames: Sequence[pl.DataFrame], asked: dict[str, int]) -> list[set[tuple[int, ...]]]:
    """Before the game and after each frame, the tallies that can still end as those asked for."""
    courses = [{tuple(asked.values())}]
    for frame in reversed(frames):
        gains = set(frame.select(*asked).iter_rows())
        earlier = {tuple(map(sub, later, gain)) for later in courses[0] for gain in gains}
        courses.insert(0, {tallies for tallies in earlier if min(tallies) >= 0})
    return courses


def games_meeting(conditions: Conditions, frames: Sequence[pl.DataFrame]) -> pl.DataFrame:
    """From each frame's block, the block of the games that meet the conditions. Each frame drops
    the games that no longer can, which keeps the blocks small."""
    asked, block = conditions.asked, opening(frames[0])
    courses = on_course(frames, asked) if asked else []
    if asked and (0,) * len(asked) not in courses[0]:
        return block.clear()
    for played, frame in enumerate(frames, start=1):
        if played > 1:
            block = convolve(block, frame)
        if asked:
            kept = pl.DataFrame(list(courses[played]), block.select(*asked).schema, orient="row")
            block = block.join(kept, on=list(asked), how="semi", maintain_order="left")
    return block


def count_meeting(conditions: Conditions, rules: Rules) -> pl.DataFrame:
    """The block of the games that meet the conditions, with their number in `games`."""
    count_type(rules)  # refuses too many games before a frame is listed
    tallies = ["score", *conditions.asked]
    regular, last = (
        frame_block(frame_outcomes(rules, last=last), rules, last=last, tallies=tallies)
        for last in (False, True)
    )
    return games_meeting(conditions, [regular] * (rules.frames - 1) + [last])


# A question about the games of a rule set: checked, then answered with a weight for each score.


MAX_FRAMES, MAX_FRAMES_BY_PINS = 40, 400
"""For a question with conditions or rates. Plain counts are bounded by what the integers hold."""
MIN_CHANCE = 1e-250
"""Of meeting the conditions. Near 1e-308 floats lose their digits, and so would the answer."""


def whole_number(name: str, value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < 0:
        raise InputError(f"{name} must be a whole number from 0 up, not {value!r}")
    return int(value)


def conditions_of(strikes: int | None, spares: int | None, balls: int | None = None) -> Conditions:
    asked = Conditions(strikes, spares, balls).asked
    return Conditions(**{tally: whole_number(tally, number) for tally, number in asked.items()})


def rates_of(strike_rate: float | None, spare_rate: float | None) -> tuple[float, float] | None:
    if strike_rate is None and spare_rate is None:
        return None
    if strike_rate is None or spare_rate is None:
        raise InputError("a bowler needs both a strike rate and a spare rate")
    rate: object
    for name, rate in (("strike", strike_rate), ("spare", spare_rate)):
        if not isinstance(rate, Real) or not 0 <= float(rate) <= 1:
            raise InputError(f"the {name} rate must be from 0 to 1 (0.4 for 40%), not {rate!r}")
    return float(strike_rate), float(spare_rate)


def resized(name: str, frames: int | None, pins: int | None) -> Rules:
    """A named rule set, with another number of frames or pins."""
    rules = rule_set(name)
    frames, pins = rules.frames if frames is None else frames, rules.pins if pins is None else pins
    if rules.no_tap and pins < rules.no_tap:
        raise InputError(f"{name} needs at least {rules.no_tap} pins")
    try:
        return replace(rules, frames=frames, pins=pins)
    except ValueError as error:
        raise InputError(str(error)) from None


@dataclass(frozen=True)
class Question:
    rules: Rules
    conditions: Conditions = field(default_factory=Conditions)
    rates: tuple[float, float] | None = None
    """A bowler's strike rate and spare rate; None counts each game once."""

    def __post_init__(self) -> None:
        frames, pins = self.rules.frames, self.rules.pins
        is_large = frames > MAX_FRAMES or frames * pins > MAX_FRAMES_BY_PINS
        if is_large and (self.conditions.asked or self.rates):
            raise InputError(
                f"the game is too large for conditions or rates: the limit is {MAX_FRAMES} frames, "
                f"and {MAX_FRAMES_BY_PINS} for frames times pins"
            )

    def by_score(self, block: pl.DataFrame, weight: str) -> list[Any]:
        return weights_by_score(block, weight, top_score(self.rules))

    def counts(self) -> list[int]:
        """For each score of the rule set, the number of games that meet the conditions."""
        if self.conditions.asked:
            return self.by_score(count_meeting(self.conditions, self.rules), "games")
        return self.by_score(score_counts(self.rules), "games")

    def distribution(self) -> pl.DataFrame:
        if self.rates is None:
            counts = self.counts()
            if not any(counts):
                raise InputError(f"no game has {self.conditions}")
            return distribution_table(counts, pl.Series(counts, dtype=count_type(self.rules)))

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
        return distribution_table(chances, pl.Series([None] * len(chances), dtype=pl.Int64))


# The first games that have a score, and how many there are.


GAMES_A_CHUNK = 10_000


class Listing:
    def __init__(self, question: Question, score: int, limit: int) -> None:
        self.question, self.score = question, whole_number("score", score)
        self.counts = question.counts()
        if self.score >= len(self.counts):
            top = len(self.counts) - 1
            raise InputError(f"a score runs from 0 to {top}, so no game scores {score}")
        self.listed = min(whole_number("limit", limit), self.counts[self.score])

    def chunks(self) -> Iterator[pl.DataFrame]:
        """At least one table of `game`, so that an empty list still has its column."""
        conditions = self.question.conditions
        marks = conditions.strikes, conditions.spares
        games = games_scoring(self.score, marks, self.question.rules)
        for done in range(0, max(self.listed, 1), GAMES_A_CHUNK):
            chunk = list(islice(games, min(GAMES_A_CHUNK, self.listed - done)))
            yield pl.DataFrame({"game": chunk}, {"game": pl.String})

    def write(self, destination: Destination) -> None:
        with (
            table_writer(destination, ["game"], self.listed) as write,
            progress(self.listed, "games") as advance,
        ):
            for chunk in self.chunks():
                write(chunk)
                advance(len(chunk))

    def __str__(self) -> str:
        """How many games there are, and how they rank among those that meet the conditions."""
        counts, score, conditions = self.counts, self.score, self.question.conditions
        if not any(counts):
            return f"no game has {conditions}"
        words = f"{counted(counts[score], 'game')} with a score of {score}"
        if conditions.asked:
            words += f" among the {sum(counts):,} with {conditions}"
        percentile = 100 * sum(counts[: score + 1]) / sum(counts)
        higher = counted(sum(counts[score + 1 :]), "game")
        words += f"; percentile {percentile:.6g} ({higher} above it)"
        if self.listed < counts[score]:
            words += f"; listed the first {self.listed:,}, and --limit lists more"
        return words


# A distribution as the command gives it: a table, perhaps a chart, and its figures in words.


CHART_ENDINGS = (".svg", ".png", ".html")


def subject(question: Question, name: str, table: pl.DataFrame) -> str:
    """Which games the table is of; `name` is that of the rule set that the game began as."""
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
    """The mean, the median and the mode. Of equally common scores, the mode is the least."""
    weights = table["games" if table["games"].count() else "probability"].to_list()
    mean = sum(score * weight for score, weight in enumerate(weights)) / sum(weights)
    return f"mean {mean:.6g}, median {score_at(50, weights)}, mode {weights.index(max(weights))}"


def check_chart(path: Pathlike, destination: Destination) -> None:
    if Path(path).suffix.lower() not in CHART_ENDINGS:
        raise InputError(f"cannot draw {path}: its name must end in .svg, .png or .html")
    target = target_of(path)
    if destination.path is not None and target == target_of(destination.path):
        raise InputError("one file cannot hold the table and the chart; name another")


def write_distribution(
    question: Question, name: str, destination: Destination, chart: Pathlike | None, *, log: bool
) -> str:
    """Write the table and, if asked, its chart. Say what the games are, and their figures."""
    destination.check([])
    if chart is not None:
        check_chart(chart, destination)
    table = question.distribution()
    games = subject(question, name, table)
    with table_writer(destination, table.columns) as write:
        if chart is not None:
            from pinset.charts.distribution import distribution_chart  # Altair is slow to load
            from pinset.charts.pictures import rendered

            drawn = distribution_chart(table, log=log, note=games[0].upper() + games[1:])
            write_bytes(chart, rendered(drawn.to_dict(), Path(chart).suffix.lower()))
        write(table)
    return f"{games}; {centres(table)}"
