"""Reading files of games into a league."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, partial

import polars as pl

from pinset.bowlers.league import SHOT, League, tidy_name
from pinset.bowling.machine import machine
from pinset.bowling.rules import Rules, rule_set
from pinset.files.atomic import Pathlike
from pinset.files.errors import InputError
from pinset.files.names import first_named, listed, named
from pinset.files.table import Table
from pinset.files.tally import Tally, counted, on_line, progress
from pinset.games.columns import BOWLER_NAMES
from pinset.games.scored import GameOptions, as_bowled, judged, open_games, tally_games

FINISHED = ["complete", "total_only"]
"""The statuses of the games that count."""
NO_NAME = "the bowler's name is blank"
status = pl.col("status")


@dataclass(frozen=True, kw_only=True)
class LeagueOptions(GameOptions):
    by: str | None = None
    name: str | None = None
    """Whose games they are, in a file that names no bowler."""
    handicap: str | None = None


@cache
def shot_tables(rules: Rules) -> tuple[pl.DataFrame, pl.Series, pl.Series]:
    """Each kind of ball; and for each of the scorer's lookups, its kind and if it marks a frame."""
    compiled = machine(rules)
    kinds: dict[tuple[int, ...], int] = {}
    shots, marks = list[int | None]([None] * compiled.size), [0] * compiled.size
    for move, (at, ball) in compiled.balls.items():
        kind = at.thrown, at.standing, ball.pins, ball.strike, ball.spare
        shots[move] = kinds.setdefault(kind, len(kinds))
        marks[move] = (ball.strike or ball.spare) and not at.fills
    return (
        pl.DataFrame(list(kinds), [*SHOT, "strike", "spare"], orient="row"),
        pl.Series(shots, dtype=pl.UInt16)[compiled.moves],
        pl.Series(list(map(int, marks)), dtype=pl.UInt8)[compiled.moves],
    )


def summed(counts: Sequence[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(counts).group_by("bowler", "shot").agg(pl.sum("balls"))


@dataclass
class Register:
    """A league as it is read."""

    rules: Rules
    names: list[str] = field(default_factory=list)
    numbers: dict[str, int] = field(default_factory=dict)
    scores: list[pl.DataFrame] = field(default_factory=list)
    counts: list[pl.DataFrame] = field(default_factory=list)

    def enrol(self, cell: str) -> int | None:
        """The bowler's number. Spellings that differ only in case or spacing are one bowler."""
        name = tidy_name(cell)
        if name and self.numbers.setdefault(name.casefold(), len(self.names)) == len(self.names):
            self.names.append(name)
        return self.numbers.get(name.casefold())

    def add(self, games: pl.DataFrame) -> None:
        """Take games that count."""
        _, shots, marks = shot_tables(self.rules)
        marked, thrown = pl.zeros(len(games), pl.UInt8, eager=True), []
        for index in machine(self.rules).lookups(games):
            marked += marks[index]
            thrown.append(games.select("bowler", shot=shots[index]).drop_nulls())
        clean = pl.when(status == "complete").then(marked == self.rules.frames)
        self.scores.append(games.select("bowler", pl.col("score").cast(pl.Int16), clean=clean))
        counts = pl.concat(thrown).group_by("bowler", "shot").len("balls")
        self.counts.append(counts.cast({"balls": pl.Int64}))
        # Summing only when the rest outgrow the first keeps both time and memory linear.
        if sum(map(len, self.counts)) > 2 * len(self.counts[0]):
            self.counts = [summed(self.counts)]


def bowler_cell(table: Table, options: LeagueOptions) -> pl.Expr:
    place = named(table.names, options.by) if options.by else first_named(table.names, BOWLER_NAMES)
    if place is not None:
        return pl.col(str(place)).fill_null("")
    if options.name is None:
        raise InputError(
            f"found the columns {listed(table.names)}, and none named bowler, name or player. "
            "Choose one with --by COLUMN, or give all the games to one bowler with --name NAME"
        )
    return pl.repeat(options.name, pl.len())


def with_bowlers(games: pl.DataFrame, cells: pl.Series, register: Register) -> pl.DataFrame:
    """The games with `bowler`. A game needs one, and a cell with no game needs none."""
    is_blank = (status == "partial") & (pl.col("begun") == 0)
    games = games.with_columns(
        name=pl.when(status != "skipped").then(cells).otherwise(pl.lit("")),
        status=pl.when(is_blank).then(pl.lit("blank")).otherwise(status),
    )
    names = games["name"].unique(maintain_order=True)
    numbers = pl.Series(list(map(register.enrol, names)), dtype=pl.UInt32)
    bowler = pl.col("name").replace_strict(names, numbers, default=None, return_dtype=pl.UInt32)
    is_nameless = pl.col("bowler").is_null() & status.is_in(FINISHED)
    return games.with_columns(bowler=bowler).with_columns(
        status=pl.when(is_nameless).then(pl.lit("nameless")).otherwise(status),
        problem=pl.when(is_nameless).then(on_line(pl.lit(NO_NAME))).otherwise("problem"),
    )


def read_file(source: Pathlike, options: LeagueOptions, register: Register) -> Tally:
    with open_games(source, options) as (table, plan, tally), progress(table.lines) as advance:
        name, zeros = bowler_cell(table, options), 0
        verdicts = partial(judged, plan=plan, options=options)
        for chunk, series in table.map(lambda chunk: (chunk, verdicts(chunk))):
            cells = as_bowled([chunk.select(name, "line")] * len(series)).to_series()
            games = with_bowlers(as_bowled(series), cells, register)
            tally_games(tally, games, register.rules)
            register.add(games.filter(status.is_in(FINISHED)))
            zeros += len(games.filter(status="total_only", score=0))
            advance(len(chunk))
    if zeros:
        tally.notes.append(f"counted {counted(zeros, 'total')} of 0; for an absence, leave a blank")
    kinds = (*FINISHED, "skipped", "blank")
    if left_out := tally.kinds.total() - sum(tally.kinds[kind] for kind in kinds):
        tally.notes.append(f"left out {counted(left_out, 'game')}, unfinished or with a problem")
    return tally


def read_league(sources: Sequence[Pathlike], options: LeagueOptions) -> League:
    register = Register(rules := rule_set(options.rules))
    tallies = [read_file(source, options, register) for source in sources]
    counts = summed(register.counts).sort("bowler", "shot")
    balls = counts.hstack(shot_tables(rules)[0][counts["shot"]])
    names = pl.Series(register.names, dtype=pl.String)
    return League(rules, names, pl.concat(register.scores), balls, tallies)
