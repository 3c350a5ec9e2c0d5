"""A history: the games of some files that count, gathered by bowler and in order of time.

Start with `History`, which is the result, and `HistoryBuilder`, which makes one.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from functools import cached_property
from heapq import nlargest

import numpy as np
import polars as pl

from pinset.bowlers.calendar import (
    Whens,
)
from pinset.bowlers.game_numbers import numbers_for_periods, with_game_numbers
from pinset.bowlers.handicaps import NONE, averages_in_use, handicaps_for
from pinset.bowlers.in_period import report_blank_periods, with_periods, without_idle_bowlers
from pinset.bowlers.ordering import NO_TIMES, FileGames, all_in_order
from pinset.bowlers.period import period_in_words
from pinset.bowlers.sheets import Sheet, read_sheets
from pinset.bowling.rules import Rules
from pinset.bowling.shots import count_shots, shot_kinds
from pinset.errors import InputError
from pinset.files.ledger import ROWS_SHOWN, Ledger
from pinset.files.names import keys_of, listed, name_key, tidy_name
from pinset.files.opening import Source, source_name
from pinset.games.forms import ROSTER
from pinset.games.schema import FINISHED
from pinset.games.scoring import GameFile
from pinset.games.settings import Setup, read_setup
from pinset.options import Options

DETAILS = ["when", "tape", "framed", "game_number"]
"""For a page: a game's date or week in words, its balls if it has them, and its number in its
night if the games are numbered."""
DETAILS_AS_READ = ["when", "tape", "framed", "written_number"]
"""The same columns while files are being read, before the games' numbers are settled."""
MOST_WITH_DETAILS = 200_000
"""A history that is read from more games than this drops the `DETAILS`, to save memory."""
GAMES_A_COUNT = 50_000
"""Counting the balls of more games at once takes more memory, and is no quicker."""
NEAREST_NAMES = 5
"""How many names to suggest when a bowler is not found."""


status = pl.col("status")


@dataclass(frozen=True)
class History:
    """The games that count, by bowler and in order of time.

    Each bowler has a number, which is their place in `names`. The numbers follow the order in which
    the bowlers first appear.
    """

    setup: Setup
    names: pl.Series
    games: pl.DataFrame
    """`bowler`, `night`, `score` and `clean` of each game that counts, in order of time.

    A bowler's games of one night stand together and share a `night`. `clean` says whether a game
    has a mark in every frame, and is null for a game that is recorded only as a total.
    Where a night may hold several series, a column `series` tells them apart.
    Unless there are very many games, the columns of `DETAILS` follow.
    With `--per`, each game also has its `period`, and its `row` in `tapes`.
    """
    balls: pl.DataFrame
    """How many `balls` of each kind each `bowler` has thrown, sorted by bowler.

    A kind of ball has a number, `shot`, and is described by the columns of `ShotKind`.
    """
    ledgers: list[Ledger]
    order: list[str]
    """What the order of the games rests on, where the files do not state it."""
    set_aside: dict[str, str] = field(default_factory=dict)
    """The files of a folder that could not join the others, each with the reason."""
    outside: list[str] = field(default_factory=list)
    """The bowlers who have no game in the period that was asked for."""
    tapes: pl.DataFrame = field(default_factory=pl.DataFrame)
    """Each game's `tape`, `framed` and `has_balls`, kept so that `--per` can count by period."""

    @property
    def rules(self) -> Rules:
        """Return the rule set under which the games were bowled."""
        return self.setup.options.rules

    @cached_property
    def handicaps(self) -> pl.Series | None:
        """Return each bowler's handicap for the next game, or None if no formula is given.

        The handicap is null for a bowler who has neither a game nor an entering average.
        """
        options = self.setup.options
        if not options.handicap:
            return None
        entering_averages = self.setup.entering
        entering = np.array(
            [entering_averages.get(key) or NONE for key in keys_of(self.names)], np.int32
        )
        bowlers, scores = self.games["bowler"], self.games["score"]
        games = np.bincount(bowlers, minlength=len(self.names)).astype(np.int32)
        pins = np.bincount(bowlers, weights=scores, minlength=len(self.names)).astype(np.int32)
        averages = averages_in_use(entering, games, pins, options)
        handicaps = pl.Series("handicap", handicaps_for(averages, averages, options), pl.Int64)
        return handicaps.set(pl.Series(averages == NONE), None)

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Return each bowler's number, under the `name_key` of their name."""
        return {key: number for number, key in enumerate(keys_of(self.names))}

    def find(self, name: str) -> int:
        """Return the number of the bowler with this name, or refuse and suggest the nearest."""
        wanted = name_key(name)
        if wanted in self.numbers:
            return self.numbers[wanted]
        if wanted in keys_of(self.outside):
            period = period_in_words(self.setup.options)
            raise InputError(f"{name!r} has no finished game in the period ({period})")
        keys = list(self.numbers)
        # A name that contains the wanted one ranks above any that is only spelt much like it.
        likeness = [(wanted in key) + SequenceMatcher(None, wanted, key).ratio() for key in keys]
        nearest = nlargest(NEAREST_NAMES, range(len(keys)), key=likeness.__getitem__)
        hint = f"the nearest: {listed(self.names[nearest])}" if keys else "the file has none"
        raise InputError(f"no bowler is named {name!r}; {hint}")


def history_of(
    sheets: Iterable[Sheet],
    setup: Setup,
    known: Sequence[str] = (),
    wanted: Sequence[pl.DataFrame] | None = None,
) -> History:
    """Gather the finished games of these sheets into one history, by bowler and in order of time.

    The bowlers named in `known` get the first numbers, and keep that spelling.

    A league chooses its own games. It gives `wanted`, which has a table for each sheet, with the
    `line` of each game to take and its `place` in that line's series. Options such as `--since` are
    then not applied here.
    """
    builder = HistoryBuilder(setup, is_league=wanted is not None)
    builder.bowlers.enrol(pl.Series(known, dtype=pl.String))
    for number, sheet in enumerate(sheets):
        builder.enter(sheet.file, sheet.parts, None if wanted is None else wanted[number])
    return builder.history()


def read_history(sources: Sequence[Source], options: Options, anyone: str | None = None) -> History:
    """Read files of games, and return their history.

    `anyone` is the name to give the bowler if no file names one, and the user has not.
    """
    setup = read_setup(sources, options, ROSTER)
    return history_of(read_sheets(setup, anyone), setup)


def read_folder(files: Sequence[Source], options: Options) -> History:
    """Return one history of the games in a folder's files, leaving out any that are refused.

    A file may be refused because it does not name its bowlers, for example. The history's
    `set_aside` has each such file with the reason. If all are refused, the first reason is raised.
    """
    set_aside: dict[str, str] = {}
    setup = setup_of_folder(files, options, set_aside)
    builder = HistoryBuilder(setup)
    for sheet in read_sheets(setup, set_aside=set_aside):
        builder.enter(sheet.file, sheet.parts)
    if not builder.files:
        file, why = next(iter(set_aside.items()))
        raise InputError(f"{file}: {why}")
    return replace(builder.history(), set_aside=set_aside)


def setup_of_folder(files: Sequence[Source], options: Options, set_aside: dict[str, str]) -> Setup:
    """Return the setup of a folder's files, with the settings and rosters that they state.

    A workbook whose roster cannot be read is left out, and the others are read again without it.
    Its name is added to `set_aside`, with the reason.
    """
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
    """The bowlers met so far. A bowler's number is their place in `names`."""

    names: list[str] = field(default_factory=list)
    by_key: dict[str, int] = field(default_factory=dict)
    """Each bowler's number under their `name_key`, so that other spellings find it too."""

    def enrol(self, cells: pl.Series) -> pl.Series:
        """Return the number of the bowler in each cell, and give a new number to each new name.

        A blank cell gives null.
        """
        written = cells.drop_nulls().unique(maintain_order=True)
        numbers = []
        for cell, key in zip(written, keys_of(written), strict=True):
            if key and key not in self.by_key:
                self.by_key[key] = len(self.names)
                self.names.append(tidy_name(cell))
            numbers.append(self.by_key.get(key))
        known = pl.Series(numbers, dtype=pl.UInt32)
        return cells.replace_strict(written, known, default=None, return_dtype=pl.UInt32)

    def in_games(self, games: pl.DataFrame) -> pl.Series:
        """Return the number of each game's bowler, and give a new number to each new name.

        The number is null where the name's cell holds no bowler. That is so in a skipped row, for a
        placeholder such as Vacant, where a second table begins, and in a row with a failed formula.
        """
        is_table = ~pl.col("fault").is_in(["second_table", "failed_formula"]).fill_null(False)
        is_named = (status != "skipped") & ~pl.col("placeholder") & is_table
        return self.enrol(games.select(pl.when(is_named).then("bowler")).to_series())


@dataclass
class DoubtfulLines:
    """The first few lines of a file whose games are counted, but may be mistakes."""

    zeros: list[int] = field(default_factory=list)
    """A total of 0, which may stand for an absence."""
    without_balls: list[int] = field(default_factory=list)
    """Just a total, in a file that records balls."""
    repeated: list[int] = field(default_factory=list)
    """The same games as in the row above."""

    def find_in(self, games: pl.DataFrame, file: GameFile) -> None:
        """Remember the first few lines of this chunk whose games count, but may be mistakes.

        A line is doubtful if it has a total of 0, if it has only a total in a file that records
        balls, or if it repeats the row above.
        """
        enough = ROWS_SHOWN + 1  # one more than is shown, to tell that there are more
        totals = games.select("line", "score").filter(games["kind"] == "total_only")
        self.zeros.extend(totals.filter(score=0)["line"].head(enough))
        if not file.reading.holds_totals:
            self.without_balls.extend(totals["line"].head(enough))
        self.repeated.extend(lines_like_the_row_above(games, file.reading.games_a_row)[:enough])

    def report_to(self, file: GameFile) -> None:
        """Note in the file's ledger the lines that were counted, although they may be mistakes."""
        file.assume(
            "a total of 0 is counted; for an absence, leave a blank or write abs", self.zeros
        )
        file.assume("with a total but no balls", self.without_balls)
        file.assume("the same as the row above, and counted again", self.repeated)


@dataclass
class HistoryBuilder:
    """A history in the making. Call `enter` for each file, and then `history` for the result."""

    setup: Setup
    is_league: bool = False
    """Whether the games are a league's, which has already chosen its season and weeks."""
    bowlers: Bowlers = field(default_factory=Bowlers)
    files: list[FileGames] = field(default_factory=list)
    shots: list[pl.DataFrame] = field(default_factory=list)
    """Tables that count each bowler's balls of each kind, to be added up at the end."""
    tapes: list[pl.DataFrame] = field(default_factory=list)
    """The games' balls, put aside uncounted while their periods are not known."""
    rows_taken: int = 0
    """How many games have been read so far, finished or not."""

    @property
    def has_periods(self) -> bool:
        """Say whether the games are to be limited to a period, or divided into periods.

        A game's period is known only when all dates are read, so its balls cannot be counted until
        then.
        """
        options = self.setup.options
        return not self.is_league and bool(period_in_words(options) or options.per)

    def enter(
        self, file: GameFile, parts: Iterable[pl.DataFrame], wanted: pl.DataFrame | None = None
    ) -> None:
        """Add a file's games to the history, and account for every one in the file's ledger.

        `parts` gives the games in chunks. If `wanted` is given, only the games that it lists are
        added. It lists a game by its `line`, and by its `place` in that line's series.
        """
        roles = file.reading.places.keys()
        in_series = file.reading.layout == "series"
        has_times = "week" in roles or "date" in roles or (self.has_periods and "season" in roles)
        order_columns = []
        if has_times:
            order_columns.append("line")
            if "game_number" in roles:
                order_columns.append("game_number")
            if in_series:
                order_columns.append("place")
        number = pl.coalesce("game_number", "place") if in_series else pl.col("game_number")

        # A game's `night` is its line. In a file that says when, it is a number in `whens`.
        whens, doubtful = Whens(), DoubtfulLines()
        counted_parts, lineups = [], []
        for games in parts:
            file.account_for(games)
            games = games.with_columns(self.bowlers.in_games(games), night="line")
            doubtful.find_in(games, file)
            if has_times:
                games = games.filter(status != "skipped")
                games = games.with_columns(night=whens.of(games))
                if "after_week" in roles:
                    lineups.append(games.select("line", "night", "team", "bowler", "after_week"))
            if wanted is not None:
                games = games.join(
                    wanted, ["line", "place"], "semi", nulls_equal=True, maintain_order="left"
                )
            games = games.with_columns(written_number=number.cast(pl.Int32))
            counted_parts.append(self.take_finished_games(games, order_columns))

        doubtful.report_to(file)
        file.assume("with no week and no date, taken to be as the row above", whens.blanks)
        self.files.append(
            FileGames(
                games=pl.concat(map(self.without_details_if_long, counted_parts)),
                whens=whens,
                ledger=file.ledger,
                assume=file.assume,
                numbers_games=in_series or "game_number" in roles,
                lineups=pl.concat(lineups) if lineups else None,
            )
        )

    def take_finished_games(
        self, games: pl.DataFrame, order_columns: Sequence[str]
    ) -> pl.DataFrame:
        """Return a chunk's finished games, with just the columns that a history needs.

        Those include the `order_columns`, by which the games are later put in order of time.

        The games' balls are also counted by bowler and kind, and the counts are added to
        `self.shots`. If the user asks for periods, counting must wait until all dates are read.
        Then the balls are stored in `self.tapes`, and each game's `row` says where.
        """
        self.rows_taken += len(games)
        games = games.select(
            "bowler",
            "night",
            pl.col("score").cast(pl.Int16),
            "tape",
            "framed",
            "written_number",
            *order_columns,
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
        return self.without_details_if_long(games.drop("has_balls"))

    def without_details_if_long(self, games: pl.DataFrame) -> pl.DataFrame:
        """Drop the columns that only a page needs, if so many games are read that memory matters.

        Those columns are a game's date or week in words, its balls, and its number in its night.
        The number stays if `--per game` needs it.
        """
        if self.rows_taken <= MOST_WITH_DETAILS:
            return games
        needed = {"written_number"} if self.setup.options.per == "game" else set()
        return games.drop(set(DETAILS_AS_READ) - needed, strict=False)

    def history(self) -> History:
        """Return the history of all the files that have been entered.

        The games are cut to any period that the user asked for, and are put in order of time.
        Whatever this assumes or leaves out is noted in the files' ledgers.
        """
        options = self.setup.options
        names = pl.Series(self.bowlers.names, dtype=pl.String)
        files = [
            file._replace(games=self.without_details_if_long(file.games)) for file in self.files
        ]
        outside: list[str] = []
        if self.has_periods:
            files = with_periods(files, options)
            if period_in_words(options):
                files, names, outside = without_idle_bowlers(files, names)
        self.files = files  # so that the games outside the period are let go

        games, assumptions = all_in_order(files)
        last_ledger = files[-1].ledger
        last_ledger.assume(*(assumed for assumed in assumptions if assumed != NO_TIMES))
        games = self.without_details_if_long(games)
        if "written_number" in games.columns:
            games = with_game_numbers(games)

        shots, tapes = self.shots, pl.DataFrame()
        if self.has_periods:
            tapes = pl.concat(self.tapes)
            games, shots = count_later(games, tapes, options.rules)
        if options.per == "game":
            games = games.with_columns(period=numbers_for_periods(games, last_ledger))
        if options.per:
            report_blank_periods(games, options.per, last_ledger)
        return History(
            setup=self.setup,
            names=names,
            games=games if options.per else games.drop("row", strict=False),
            balls=balls_table(shots, options.rules),
            ledgers=[file.ledger for file in files],
            order=list(dict.fromkeys(assumptions)),
            outside=outside,
            tapes=tapes if options.per else pl.DataFrame(),
        )


def lines_like_the_row_above(games: pl.DataFrame, games_a_row: int) -> list[int]:
    """Return the lines whose finished games all repeat those of the row above.

    A game repeats another if it has the same bowler, time, number, score and balls. Each row of the
    file holds `games_a_row` games.
    """
    columns = pl.col("bowler", "score", "week", "date", "game_number", "tape")
    same = games.select(
        pl.all_horizontal(columns.eq_missing(columns.shift(games_a_row)))
    ).to_series()
    if not same.any():
        return []
    rows = games.select("line", "kind", same=same).filter(pl.col("same").all().over("line"))
    return rows.filter(pl.col("kind").is_in(FINISHED))["line"].unique().sort().to_list()


def summed_shots(shots: Sequence[pl.DataFrame]) -> pl.DataFrame:
    """Add up tables that count the `balls` of each `bowler` and `shot`, which is a kind of ball."""
    return pl.concat(shots).group_by("bowler", "shot").agg(pl.sum("balls"))


def balls_table(shots: Sequence[pl.DataFrame], rules: Rules) -> pl.DataFrame:
    """Return a table of how many balls of each kind each bowler threw, sorted by bowler.

    Each table in `shots` has the columns `bowler`, `shot` (the number of a kind of ball) and
    `balls` (how many). The result adds them up. It also has the columns that describe each kind,
    such as `standing`, `pins` and `strike`.
    """
    counts = summed_shots(shots).sort("bowler", "shot")
    return counts.hstack(shot_kinds(rules)[counts["shot"]])


def count_balls(games: pl.DataFrame, rules: Rules) -> tuple[pl.DataFrame, pl.Series]:
    """Return how many balls of each kind each bowler threw, and whether each game is `clean`.

    `games` has the columns `bowler`, `tape`, `framed` and `has_balls`. A clean game has a mark in
    every frame. For a game that is only a total, `clean` is null.
    """
    shots, is_clean = count_shots(games, rules)
    return shots, games.select(clean=pl.when("has_balls").then(is_clean)).to_series()


def count_later(
    games: pl.DataFrame, tapes: pl.DataFrame, rules: Rules
) -> tuple[pl.DataFrame, list[pl.DataFrame]]:
    """Count the balls that were put aside until the games' periods were known.

    Each game names its `row` of `tapes`, which has its `tape`, `framed` and `has_balls`.

    The first result is the games with the column `clean`, which says whether every frame has a
    mark. The second is a list of tables that, added up, count the `balls` of each `bowler` and
    `shot`.
    """
    shots, cleans = list[pl.DataFrame](), []
    for start in range(0, max(1, len(games)), GAMES_A_COUNT):
        some = games.slice(start, GAMES_A_COUNT)
        counts, clean = count_balls(tapes[some["row"]].with_columns(some["bowler"]), rules)
        shots = with_more_shots(shots, counts)
        cleans.append(clean)
    return games.with_columns(pl.concat(cleans)), shots


def with_more_shots(shots: list[pl.DataFrame], more: pl.DataFrame) -> list[pl.DataFrame]:
    """Add the table `more` to a list of tables that count each bowler's balls of each kind.

    Return the new list. If the tables have grown long, they are summed into a list of just one.
    """
    shots = [*shots, more]
    # Summing only when the rest outgrow the first keeps both time and memory linear.
    return [summed_shots(shots)] if sum(map(len, shots)) > 2 * len(shots[0]) else shots
