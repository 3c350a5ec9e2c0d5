"""Files of games, gathered by bowler and in order of time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from functools import cached_property, partial
from heapq import nlargest
from typing import NamedTuple

import numpy as np
import polars as pl

from pinset.bowlers.calendar import (
    IN_THE_FILE,
    Calendar,
    Whens,
    calendar_of,
    named_week,
)
from pinset.bowlers.game_numbers import numbers_for_periods, with_game_numbers
from pinset.bowlers.handicaps import NONE, averages_in_use, handicaps_for
from pinset.bowlers.out_of_turn import afters_of, by_after_weeks, by_dates, with_days_bowled
from pinset.bowlers.overlap import CountedNights
from pinset.bowlers.period import labels_of, period_in_words, period_of, times_of
from pinset.bowlers.series import first_of_the_file, repeated_series
from pinset.bowling.rules import Rules
from pinset.bowling.shots import count_shots, shot_kinds
from pinset.errors import InputError, counted, past_limit
from pinset.files.ledger import ROWS_SHOWN, Ledger
from pinset.files.names import keys_of, listed, name_key, tidy_name
from pinset.files.opening import Source, source_name
from pinset.games.schema import FINISHED
from pinset.games.scoring import GameFile, open_games
from pinset.games.settings import ROSTER, Setup, read_setup, tidied
from pinset.options import Options

DETAILS = ["when", "tape", "framed", "game_number"]
"""For a page: a game's date or week in words, its balls if it has them, and its number in its
night if the games are numbered."""
DETAILS_AS_READ = ["when", "tape", "framed", "written_number"]
FOR_ORDER = ["line", "place", "game_number", "day", "file", "after", "day_bowled", "is_early"]
"""Kept only until the games are in order."""
MOST_GAMES_HELD, MOST_WITH_DETAILS = 1_000_000, 200_000
GAMES_A_COUNT = 50_000
"""Counting the balls of more games at once takes more memory, and is no quicker."""
NEAREST_NAMES = 5
SPLIT_NIGHTS = 1 / 5
"""Some nights are bowled in two parts, but not this share of them."""

NO_TIMES = f"the games are taken {IN_THE_FILE}, as it has no weeks and no dates"
"""For a page. Elsewhere the tally's own last words say so."""
NO_BOWLER = "no column names the bowler, so all games are those of {!r}; see --by and --name"
ASK_FOR_A_BOWLER = (
    "Choose one with --by COLUMN or --role bowler=COLUMN, or give all its games to one bowler "
    "with --name NAME"
)
ASK_IN_A_FOLDER = (
    "Give the file a column headed Bowler. Or, if every file without one is the same bowler's, "
    "say whose with `name:` in the config, which is --name in a command"
)

status, night = pl.col("status"), pl.col("night")


@dataclass(frozen=True)
class History:
    """Bowlers go by number, in the order in which they first appear."""

    setup: Setup
    names: pl.Series
    games: pl.DataFrame
    """`bowler`, `night`, `score` and `clean` of each game that counts, in order of time.

    A bowler's games of one night stand together and share a number. `clean` is null for a total.
    Where a night may hold several series, a column `series` tells them apart.
    Unless there are very many games, the columns of `DETAILS` follow.
    With `--per`, each game also has its `period`, and its `row` in `tapes`.
    """
    balls: pl.DataFrame
    """How many `balls` of each kind each `bowler` has thrown, sorted by bowler."""
    ledgers: list[Ledger]
    order: list[str]
    """What the order of the games rests on, where the files do not state it."""
    set_aside: dict[str, str] = field(default_factory=dict)
    """The files of a folder that could not join the others, each with the reason."""
    outside: list[str] = field(default_factory=list)
    """The bowlers who have no game in the period that was asked for."""
    tapes: pl.DataFrame = field(default_factory=pl.DataFrame)
    """With `--per`, the balls of the games, as `count_later` takes them."""

    @property
    def rules(self) -> Rules:
        return self.setup.options.rules

    @cached_property
    def handicaps(self) -> pl.Series | None:
        """Each bowler's for the next game, as their league would have it; None with no formula."""
        if not (options := self.setup.options).handicap:
            return None
        setup, bowlers = self.setup.entering, self.games["bowler"]
        entering = np.array([setup.get(key) or NONE for key in keys_of(self.names)], np.int32)
        games, pins = (
            np.bincount(bowlers, weights, len(self.names)).astype(np.int32)
            for weights in (None, self.games["score"])
        )
        averages = averages_in_use(entering, games, pins, options)
        handicaps = pl.Series("handicap", handicaps_for(averages, averages, options), pl.Int64)
        return handicaps.set(pl.Series(averages == NONE), None)

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Under each name's key."""
        return {key: number for number, key in enumerate(keys_of(self.names))}

    def find(self, name: str) -> int:
        wanted = name_key(name)
        if wanted in self.numbers:
            return self.numbers[wanted]
        if wanted in keys_of(self.outside):
            period = period_in_words(self.setup.options)
            raise InputError(f"{name!r} has no finished game in the period ({period})")
        keys = list(self.numbers)
        likeness = [(wanted in key) + SequenceMatcher(None, wanted, key).ratio() for key in keys]
        nearest = nlargest(NEAREST_NAMES, range(len(keys)), key=likeness.__getitem__)
        hint = f"the nearest: {listed(self.names[nearest])}" if keys else "the file has none"
        raise InputError(f"no bowler is named {name!r}; {hint}")


class Sheet(NamedTuple):
    """A file with its table of games, each with its `kind`. A long one is streamed in parts."""

    file: GameFile
    parts: Iterable[pl.DataFrame]

    @property
    def games(self) -> pl.DataFrame:
        return pl.concat(self.parts)


def read_sheets(
    setup: Setup, anyone: str | None = None, set_aside: dict[str, str] | None = None
) -> Iterator[Sheet]:
    """Yield each file's games, without the nights that an earlier file has.

    `anyone` is the bowler if no file names one, and the user has not. A file that cannot join the
    others stops the reading, unless there is a `set_aside` to take its name and the reason.
    """
    options, named, nameless = setup.options, False, None
    nights = CountedNights()
    for source in setup.sources:
        try:
            with open_games(source, options) as file:
                named |= file.names_bowlers
                if not file.names_bowlers and options.name is None:
                    nameless = nameless or file
                    file.ledger.assume(NO_BOWLER.format(anyone))
                if not nameless or (anyone and not named):
                    read = partial(named_games, file, options.name or anyone)
                    is_alone = len(setup.sources) == 1
                    yield Sheet(file, read() if is_alone else nights.only_new(file, read))
                    continue
            raise InputError(
                f"{nameless.table.source}: found the columns {listed(nameless.reading.names, 30)}, "
                "and none named bowler, name or player. "
                f"{ASK_FOR_A_BOWLER if set_aside is None else ASK_IN_A_FOLDER}"
            )
        except InputError as error:
            if set_aside is None:
                raise
            name, nameless = source_name(source), None
            set_aside[name] = str(error).removeprefix(f"{name}: ")


def named_games(file: GameFile, name: str | None) -> Iterator[pl.DataFrame]:
    not_needed = ["strikes", "spares", "max_possible", "percentile"]
    for games in file.walk(lambda batch: file.with_kinds(batch.games.drop(not_needed))):
        yield games if file.names_bowlers else games.with_columns(bowler=pl.lit(name))


def held(sheets: Iterable[Sheet]) -> list[Sheet]:
    """In memory, for a league or a page, which go through the games more than once."""
    whole, room = [], MOST_GAMES_HELD
    for file, parts in sheets:
        kept = []
        for games in parts:
            if (room := room - len(games)) < 0:
                raise past_limit("a league or a page", MOST_GAMES_HELD, "games")
            kept.append(games)
        whole.append(Sheet(file, [pl.concat(kept)]))
    return whole


def history_of(
    sheets: Iterable[Sheet],
    setup: Setup,
    known: Sequence[str] = (),
    wanted: Sequence[pl.DataFrame] | None = None,
) -> History:
    """Return the history of these sheets.

    The `known` bowlers come first, and keep their spelling. A league says which games are
    `wanted` of each sheet, by their `line` and `place`, and then no period is applied here.
    """
    register = Register(setup, is_league=wanted is not None)
    register.bowlers.enrol(pl.Series(known, dtype=pl.String))
    for number, sheet in enumerate(sheets):
        register.enter(sheet.file, sheet.parts, None if wanted is None else wanted[number])
    return register.history()


def read_history(sources: Sequence[Source], options: Options, anyone: str | None = None) -> History:
    setup = read_setup(sources, options, ROSTER)
    return history_of(read_sheets(setup, anyone), setup)


def read_folder(files: Sequence[Source], options: Options) -> History:
    """Return the history of a folder's files, setting aside any that cannot join the others."""
    set_aside: dict[str, str] = {}
    setup = setup_of_folder(files, options, set_aside)
    register = Register(setup)
    for sheet in read_sheets(setup, set_aside=set_aside):
        register.enter(*sheet)
    if not register.files:
        file, why = next(iter(set_aside.items()))
        raise InputError(f"{file}: {why}")
    return replace(register.history(), set_aside=set_aside)


def setup_of_folder(files: Sequence[Source], options: Options, set_aside: dict[str, str]) -> Setup:
    """Return what a folder's workbooks state, setting aside one whose roster cannot be read."""
    while True:
        usable = [file for file in files if source_name(file) not in set_aside]
        try:
            return read_setup(usable, options, ROSTER)
        except InputError as error:
            names = map(source_name, usable)
            at_fault = next((name for name in names if str(error).startswith(f"{name}: ")), None)
            if at_fault is None:
                raise
            set_aside[at_fault] = str(error).removeprefix(f"{at_fault}: ")


@dataclass
class Bowlers:
    """The names met so far, each with its number."""

    names: list[str] = field(default_factory=list)
    by_key: dict[str, int] = field(default_factory=dict)

    def enrol(self, cells: pl.Series) -> pl.Series:
        """Each name's number, or null for a blank."""
        written, numbers = cells.drop_nulls().unique(maintain_order=True), []
        for cell, key in zip(written, keys_of(written), strict=True):
            if key and self.by_key.setdefault(key, len(self.names)) == len(self.names):
                self.names.append(tidy_name(cell))
            numbers.append(self.by_key.get(key))
        known = pl.Series(numbers, dtype=pl.UInt32)
        return cells.replace_strict(written, known, default=None, return_dtype=pl.UInt32)

    def in_games(self, games: pl.DataFrame) -> pl.Series:
        """The number of each game's bowler. A label or a placeholder is none."""
        is_table = ~pl.col("fault").is_in(["second_table", "failed_formula"]).fill_null(False)
        is_named = (status != "skipped") & ~pl.col("placeholder") & is_table
        return self.enrol(games.select(pl.when(is_named).then("bowler")).to_series())


class Gathered(NamedTuple):
    """One file's games. If it has weeks or dates, `night` is the number of a `When`."""

    games: pl.DataFrame
    whens: Whens
    ledger: Ledger
    assume: Callable[[str, Iterable[int]], None]
    numbers_games: bool
    lineups: pl.DataFrame | None
    """Each row's `line`, `night`, `team`, `bowler` and `after_week`, if it has such a column."""

    def order_in_words(self, by: str | None) -> str:
        if by is None:
            return "ordered as in the file"
        return f"ordered by {by}{'' if self.numbers_games else ', then by row'}"


@dataclass
class Register:
    """A history as it is read."""

    setup: Setup
    is_league: bool = False
    """A league has chosen its own season and weeks."""
    bowlers: Bowlers = field(default_factory=Bowlers)
    files: list[Gathered] = field(default_factory=list)
    shots: list[pl.DataFrame] = field(default_factory=list)
    tapes: list[pl.DataFrame] = field(default_factory=list)
    rows_taken: int = 0

    @property
    def has_periods(self) -> bool:
        """A game's period is known only when all dates are read, so its balls are counted then."""
        options = self.setup.options
        return not self.is_league and bool(period_in_words(options) or options.per)

    def enter(
        self, file: GameFile, parts: Iterable[pl.DataFrame], wanted: pl.DataFrame | None = None
    ) -> None:
        """Take a file's games, or just the `wanted` ones, and account for all in its ledger."""
        lineups = []
        kept, whens, zeros, bare, again = [], Whens(), list[int](), list[int](), list[int]()
        roles, in_series = file.reading.places.keys(), file.reading.layout == "series"
        has_times = bool({"week", "date"} & roles) or (self.has_periods and "season" in roles)
        for_order = ["line", *({"game_number"} & roles), *(["place"] if in_series else [])]
        for games in parts:
            file.account_for(games)
            games = games.with_columns(self.bowlers.in_games(games), night="line")
            totals = games.select("line", "score").filter(games["kind"] == "total_only")
            zeros.extend(totals.filter(score=0)["line"].head(ROWS_SHOWN + 1))
            bare.extend([] if file.reading.holds_totals else totals["line"].head(ROWS_SHOWN + 1))
            again += rows_again(games, file.reading.games_a_row)[: ROWS_SHOWN + 1]
            if has_times:
                games = games.filter(status != "skipped")
                games = games.with_columns(night=whens.of(games))
                if "after_week" in roles:
                    lineups.append(games.select("line", "night", "team", "bowler", "after_week"))
            if wanted is not None:
                games = games.join(
                    wanted, ["line", "place"], "semi", nulls_equal=True, maintain_order="left"
                )
            number = pl.coalesce("game_number", "place") if in_series else pl.col("game_number")
            games = games.with_columns(written_number=number.cast(pl.Int32))
            kept.append(self.kept(games, for_order if has_times else []))
        file.assume("a total of 0 is counted; for an absence, leave a blank or write abs", zeros)
        file.assume("with a total but no balls", bare)
        file.assume("the same as the row above, and counted again", again)
        file.assume("with no week and no date, taken to be as the row above", whens.blanks)
        games = pl.concat(map(self.slimmed, kept))
        gathered = Gathered(
            games,
            whens,
            file.ledger,
            file.assume,
            numbers_games=in_series or "game_number" in roles,
            lineups=pl.concat(lineups) if lineups else None,
        )
        self.files.append(gathered)

    def kept(self, games: pl.DataFrame, for_order: Sequence[str]) -> pl.DataFrame:
        """Count the balls of the games that count, and give what a history keeps of those."""
        self.rows_taken += len(games)
        games = games.select(
            "bowler",
            "night",
            pl.col("score").cast(pl.Int16),
            "tape",
            "framed",
            "written_number",
            *for_order,
            has_balls=status == "complete",
        ).filter(games["kind"].is_in(FINISHED))
        if self.has_periods:
            first_row = sum(map(len, self.tapes))
            self.tapes.append(games.select("tape", "framed", "has_balls"))
            games = games.with_row_index("row", first_row)
        else:
            shots, clean = count_balls(games, self.setup.options.rules)
            self.shots = with_more_shots(self.shots, shots)
            games = games.with_columns(clean)
        return self.slimmed(games.drop("has_balls"))

    def slimmed(self, games: pl.DataFrame) -> pl.DataFrame:
        """Details would swell a very long history, so that keeps none that it does not need."""
        if self.rows_taken <= MOST_WITH_DETAILS:
            return games
        needed = {"written_number"} if self.setup.options.per == "game" else set()
        return games.drop(set(DETAILS_AS_READ) - needed, strict=False)

    def history(self) -> History:
        """Files share a calendar if all have weeks, or all dates. If not, each follows the last."""
        options, names = self.setup.options, pl.Series(self.bowlers.names, dtype=pl.String)
        files = [file._replace(games=self.slimmed(file.games)) for file in self.files]
        outside: list[str] = []
        if self.has_periods:
            files = with_periods(files, options)
        if self.has_periods and period_in_words(options):
            files, names, outside = without_idle_bowlers(files, names)
        self.files = files  # so that the games outside the period are let go
        groups, assumptions = [files], []
        # A file that gives nothing, such as a copy of another, has no say in the order.
        whens = [f.whens for f in files if len(f.games) or f.whens.has_weeks or f.whens.has_dates]
        are_timed = all(w.has_weeks for w in whens) or all(w.has_dates for w in whens)
        if not (whens and are_timed):
            groups = [[file] for file in files]
        if len(whens) > 1 and not are_timed:
            assumptions.append("the files are taken to follow one another, in the order given")
        ordered, first_night = [], 0
        for group in groups:
            games, by, assumed = in_order_of_time(group)
            ordered.append(games.with_columns(night + first_night) if first_night else games)
            first_night += games.select(night.max().fill_null(0)).item() + 1
            assumptions += assumed if len(games) or not whens else []
            for gathered in group:
                gathered.ledger.layout += f"; {gathered.order_in_words(by)}"
        files[-1].ledger.assume(*(assumed for assumed in assumptions if assumed != NO_TIMES))
        games = self.slimmed(pl.concat(ordered, how="diagonal_relaxed"))
        if "written_number" in games.columns:
            games = with_game_numbers(games)
        shots, tapes = self.shots, pl.DataFrame()
        if self.has_periods:
            tapes = pl.concat(self.tapes)
            games, shots = count_later(games, tapes, options.rules)
        if options.per == "game":
            games = games.with_columns(period=numbers_for_periods(games, files[-1].ledger))
        if options.per and (unknown := games["period"].null_count()):
            what = {"game": "number", "season": "season"}.get(options.per, "date")
            files[-1].ledger.assume(
                f"the period is blank for {counted(unknown, 'game')} with no {what}"
            )
        return History(
            setup=self.setup,
            names=names,
            games=games if options.per else games.drop("row", strict=False),
            balls=balls_table(shots, options.rules),
            ledgers=[gathered.ledger for gathered in files],
            order=list(dict.fromkeys(assumptions)),
            outside=outside,
            tapes=tapes if options.per else pl.DataFrame(),
        )


def rows_again(games: pl.DataFrame, size: int) -> list[int]:
    """The lines whose finished games are those of the row above: same bowler, time and balls."""
    columns = pl.col("bowler", "score", "week", "date", "game_number", "tape")
    same = games.select(pl.all_horizontal(columns.eq_missing(columns.shift(size)))).to_series()
    if not same.any():
        return []
    rows = games.select("line", "kind", same=same).filter(pl.col("same").all().over("line"))
    return rows.filter(pl.col("kind").is_in(FINISHED))["line"].unique().sort().to_list()


def summed(shots: Sequence[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(shots).group_by("bowler", "shot").agg(pl.sum("balls"))


def balls_table(shots: Sequence[pl.DataFrame], rules: Rules) -> pl.DataFrame:
    """Return a history's `balls`, from the counts of its games' shots."""
    counts = summed(shots).sort("bowler", "shot")
    return counts.hstack(shot_kinds(rules)[counts["shot"]])


def count_balls(games: pl.DataFrame, rules: Rules) -> tuple[pl.DataFrame, pl.Series]:
    """Return the games' shots, and whether each game is `clean`, which is null for a total."""
    shots, is_clean = count_shots(games, rules)
    return shots, games.select(clean=pl.when("has_balls").then(is_clean)).to_series()


def count_later(
    games: pl.DataFrame, tapes: pl.DataFrame, rules: Rules
) -> tuple[pl.DataFrame, list[pl.DataFrame]]:
    """Count the balls that were put aside. Return the games with `clean`, and their shots.

    Each game names its `row` of the `tapes`, which has its `tape`, `framed` and `has_balls`.
    """
    shots, cleans = list[pl.DataFrame](), []
    for start in range(0, max(1, len(games)), GAMES_A_COUNT):
        some = games.slice(start, GAMES_A_COUNT)
        counts, clean = count_balls(tapes[some["row"]].with_columns(some["bowler"]), rules)
        shots = with_more_shots(shots, counts)
        cleans.append(clean)
    return games.with_columns(pl.concat(cleans)), shots


def with_more_shots(shots: list[pl.DataFrame], more: pl.DataFrame) -> list[pl.DataFrame]:
    shots = [*shots, more]
    # Summing only when the rest outgrow the first keeps both time and memory linear.
    return [summed(shots)] if sum(map(len, shots)) > 2 * len(shots[0]) else shots


# In a period


def with_periods(files: Sequence[Gathered], options: Options) -> list[Gathered]:
    """Keep the games of the period that is asked for, and give each the `period` of `--per`."""
    times, asked = times_of([file.whens for file in files]), period_in_words(options)
    period = period_of(times, options)
    if period.goes_by_weeks:
        check_weeks_come_once(files, times.calendar)
    rows = times.rows.with_columns(is_in=period.holds)
    if options.per not in (None, "game"):
        rows = rows.with_columns(period=labels_of(times, str(options.per)))
    chosen = []
    for number, file in enumerate(files):
        own = rows.filter(table=number).select("is_in", pl.col("^period$"))
        if file.whens.numbers:
            games = file.games.hstack(own[file.games["night"]])
        else:
            games = file.games.hstack(own.clear(len(file.games)))
        if asked:
            file.ledger.assume(*period.assumptions, *left_out_by(asked, games["is_in"]))
            games = games.filter("is_in")
        chosen.append(file._replace(games=games.drop("is_in")))
    if asked and not any(len(file.games) for file in chosen):
        raise InputError(f"no finished game is in the period ({asked}); {times.span()}")
    return chosen


def left_out_by(period: str, is_in: pl.Series) -> list[str]:
    """Return the ledger's remark on the games that a period leaves out, if it leaves any out."""
    outside = len(is_in) - int(is_in.sum())
    remark = f"the period ({period}) leaves out {outside:,} of {counted(len(is_in), 'game')}"
    if unknown := is_in.null_count():
        remark += f", including {unknown:,} for which the file does not say when"
    return [remark] if outside else []


def check_weeks_come_once(files: Sequence[Gathered], calendar: Calendar) -> None:
    """Refuse to go by weeks where one number stands for the weeks of several unnamed seasons."""
    with_weeks = [n for n, file in enumerate(files) if file.whens.has_weeks]
    calendar = calendar._replace(tables=[calendar.tables[n] for n in with_weeks])
    if comes_round_again(on_calendar([files[n] for n in with_weeks], calendar)):
        raise InputError(
            "the period is given by weeks, but a bowler's weeks come round again; give dates, or "
            "add a column of seasons and choose one with --season NAME"
        )


def without_idle_bowlers(
    files: Sequence[Gathered], names: pl.Series
) -> tuple[list[Gathered], pl.Series, list[str]]:
    """Number anew the bowlers who have a game. Return the files, those names, and the others."""
    active = pl.concat(file.games["bowler"] for file in files).unique(maintain_order=True)
    numbers = pl.repeat(None, len(names), dtype=pl.UInt32, eager=True)
    numbers.scatter(active, pl.int_range(len(active), dtype=pl.UInt32, eager=True))
    renumbered = [
        file._replace(games=file.games.with_columns(bowler=numbers[file.games["bowler"]]))
        for file in files
    ]
    return renumbered, names[active], names.filter(numbers.is_null()).to_list()


# In order of time


def comes_round_again(games: pl.DataFrame) -> bool:
    """Whether the bowlers come back to their nights, as in seasons that are not named."""
    if is_dated := not games["day"].has_nulls():
        games = games.sort("day", "file", maintain_order=True)
    visit = (night.rle_id().over("bowler", "file")).alias("visit")
    visits = games.with_columns(visit).group_by("bowler", "file", "visit").len()
    # Without dates, rows that are sorted by game come back too, but with one game each time.
    visits = visits if is_dated else visits.filter(pl.col("len") > 1)
    return len(visits) > (1 + SPLIT_NIGHTS) * games.select("bowler", "night").n_unique() + 1


def on_calendar(files: Sequence[Gathered], calendar: Calendar) -> pl.DataFrame:
    """The games with their `file`, and the `night` and `day` that the calendar gives them."""
    parts = [
        file.games.drop("night").hstack(times[file.games["night"]]).with_columns(file=pl.lit(n))
        for n, (file, times) in enumerate(zip(files, calendar.tables, strict=True))
    ]
    return pl.concat(parts, how="diagonal")


def in_order_of_time(files: Sequence[Gathered]) -> tuple[pl.DataFrame, str | None, list[str]]:
    """The games of files that share a calendar, what their order follows, and what it assumes."""
    whens = [file.whens for file in files]
    if not any(table.has_weeks or table.has_dates for table in whens):
        games = files[0].games
        rows = games.with_columns(night="line") if "line" in games.columns else games
        return rows.drop(FOR_ORDER, strict=False), None, [NO_TIMES]
    calendar = calendar_of(whens)
    games = on_calendar(files, calendar)
    by, assumptions = calendar.by, calendar.assumptions
    if by != "date" and comes_round_again(games):
        calendar = calendar_of(whens, by_weeks=False)
        games, by, assumptions = on_calendar(files, calendar), calendar.by, calendar.assumptions
        if by != "date":
            why = "as a bowler's weeks come round again; a column of seasons would tell them apart"
            by, assumptions = None, [f"the nights are taken {IN_THE_FILE}, {why}"]
            visit = pl.struct("file", "night").rle_id().over("bowler")
            games = games.with_columns(night=visit, when=when_in_words(games, calendar))
    if "when" not in games.columns:
        games = games.with_columns(when=when_in_words(games, calendar))
    if by:
        games = with_afters(games, files, calendar)
    # Rows above the first that says when come first, each as a night of its own.
    unsaid = (pl.col("line").filter(night.is_null()).max() + 1).fill_null(0)
    games = games.with_columns(
        pl.col("^after$") + unsaid, night=pl.coalesce(night + unsaid, "line")
    )
    first_row = pl.int_range(pl.len()).min().over("bowler", "night")
    if (series := repeated_series(games)) is not None:
        games = games.with_columns(series=series)
        for (n,), rows in games.drop_nulls("series").partition_by("file", as_dict=True).items():
            files[n].assume("one of a bowler's several series in a night", rows["line"])
    in_a_night = [name for name in ("day", "series", "game_number") if name in games.columns]
    games = games.sort(night if by else first_row, *in_a_night, maintain_order=True)
    if "after" in games.columns:
        games = by_after_weeks(games)
    elif by not in (None, "date") and all(file.lineups is None for file in files):
        games = in_order_of_dates(games, files)
    if len(files) > 1:
        games = games.with_columns(series=pl.coalesce(pl.col("^series$"), first_of_the_file()))
    return games.drop(FOR_ORDER, strict=False), by, assumptions


def with_afters(games: pl.DataFrame, files: Sequence[Gathered], calendar: Calendar) -> pl.DataFrame:
    """Add each game's `after`, if any of the files has an After week filled in."""
    afters = []
    for number, (file, times) in enumerate(zip(files, calendar.tables, strict=True)):
        if file.lineups is None or not file.lineups["after_week"].count():
            continue
        rows = tidied(file.lineups, ["team", "after_week"])
        lines = afters_of(rows.with_columns(week=times["night"][rows["night"]]), calendar)
        unread = lines.filter("is_unread")["line"]
        file.assume(
            "its After week names no week, and so does not place it among the games", unread
        )
        afters.append(lines.select("line", "after", file=pl.lit(number)))
    if not afters:
        return games
    for file in files:
        file.ledger.assume(
            "games with an After week are taken in the order in which they were bowled"
        )
    return games.join(pl.concat(afters), ["file", "line"], "left", maintain_order="left")


def in_order_of_dates(games: pl.DataFrame, files: Sequence[Gathered]) -> pl.DataFrame:
    """Reorder games that are sorted by week, if their dates show that some were out of turn."""
    if games["day"].drop_nulls().is_sorted():
        return games
    dated = with_days_bowled(games)
    if not dated["is_early"].any():
        return games
    for (number,), rows in dated.filter("is_early").partition_by("file", as_dict=True).items():
        what = "dated before a game of an earlier week, and taken in order of date"
        files[number].assume(what, rows["line"])
    return by_dates(dated)


def when_in_words(games: pl.DataFrame, calendar: Calendar) -> pl.Expr:
    """Its date, or else its night. A history too long for details has neither."""
    names = pl.Series(list(map(named_week, calendar.names)), dtype=pl.String)
    words = pl.coalesce(pl.col("day").cast(pl.String), pl.lit(names).gather(night))
    return words if "tape" in games.columns else pl.lit(None)
