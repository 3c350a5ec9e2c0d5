"""Files of games, gathered by bowler and in order of time."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property
from heapq import nlargest
from typing import NamedTuple

import polars as pl

from pinset.bowlers.calendar import TIME_OF_DAY, Calendar, in_order_of_nights, one_after_another
from pinset.bowling.faults import causes, fault_columns
from pinset.bowling.rules import Rules
from pinset.bowling.shots import count_shots, shot_kinds
from pinset.files.cells import replace_where
from pinset.files.errors import InputError
from pinset.files.names import listed, name_key, tidy_name
from pinset.files.opening import Source
from pinset.files.tally import Tally, counted
from pinset.games.schema import FINISHED, is_blank, problems
from pinset.games.scoring import GameFile, open_games
from pinset.options import Options
from pinset.recognition.headings import GameReading

# Games and balls, gathered by bowler.


SHOT = ["thrown", "standing", "pins"]
"""A kind of ball: how many went before it at the rack, the pins it faced, and those it felled."""
DETAILS = ["when", "tape", "framed"]
"""For a page: a game's date or week as written, and its balls if it has them."""
LEFT_OUT = pl.Schema(
    {
        "source": pl.String(),
        "line": pl.UInt32(),
        "bowler": pl.String(),
        "why": pl.String(),
        "games": pl.UInt32(),
    }
)
NEAREST = 5


@dataclass(frozen=True)
class History:
    """Bowlers go by number, in the order in which they first appear."""

    rules: Rules
    names: pl.Series
    games: pl.DataFrame
    """`bowler`, `night`, `score` and `clean` of each game that counts, in order of time.

    A bowler's games of one night stand together and share a number. `clean` is null for a total.
    Unless there are very many games, the columns of `DETAILS` follow.
    """
    high_series: pl.DataFrame
    """`bowler` and `high_series`, for those who have bowled a series."""
    balls: pl.DataFrame
    """How many `balls` of each kind each `bowler` has thrown, sorted by bowler."""
    left_out: pl.DataFrame
    """The first rows with a game that does not count, as `LEFT_OUT`."""
    tallies: list[Tally]

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Under each `name_key`."""
        return {name_key(name): number for number, name in enumerate(self.names)}

    def find(self, name: str) -> int:
        wanted = name_key(name)
        if wanted in self.numbers:
            return self.numbers[wanted]
        keys = list(self.numbers)
        likeness = [(wanted in key) + SequenceMatcher(None, wanted, key).ratio() for key in keys]
        nearest = listed(self.names[nlargest(NEAREST, range(len(keys)), key=likeness.__getitem__)])
        hint = f"the nearest: {nearest}" if keys else "the file has none"
        raise InputError(f"no bowler is named {name!r}; {hint}")


# Gathering the table of games, a part at a time, into a history.


MOST_WITH_DETAILS, MOST_LEFT_OUT = 200_000, 500
status = pl.col("status")


def when_bowled() -> pl.Expr:
    date, season, week = pl.col("date"), pl.col("season"), pl.col("week")
    week = pl.when(week.str.contains("^[0-9]+$")).then("week " + week).otherwise(week)
    season = pl.when(season.str.contains("^[0-9]+$")).then("season " + season).otherwise(season)
    both = pl.concat_str(season, week, separator=", ")
    return pl.coalesce(date.str.replace(TIME_OF_DAY, ""), both, week).forward_fill()


def summed(counts: Sequence[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(counts).group_by("bowler", "shot").agg(pl.sum("balls"))


def has_times(reading: GameReading) -> bool:
    """A season alone does not tell one night from another."""
    return "date" in reading.places or "week" in reading.places


def high_series(games: pl.DataFrame, series: str | pl.Expr) -> pl.DataFrame:
    """Each bowler's most pins in one series, which has two games or more."""
    sums = games.with_columns(series=series).group_by("bowler", "series")
    pins = sums.agg(pl.len(), high_series=pl.col("score").cast(pl.Int64).sum())
    return pins.filter(pl.col("len") > 1).group_by("bowler").agg(pl.max("high_series"))


@dataclass
class Register:
    """A history as it is read."""

    rules: Rules
    names: list[str] = field(default_factory=list)
    numbers: dict[str, int] = field(default_factory=dict)
    calendar: Calendar = field(default_factory=Calendar)
    parts: list[pl.DataFrame] = field(default_factory=list)
    """Of the games of the file being read."""
    files: list[tuple[pl.DataFrame, str | None]] = field(default_factory=list)
    """The games of each earlier file, and what they are ordered by."""
    highs: list[pl.DataFrame] = field(default_factory=list)
    counts: list[pl.DataFrame] = field(default_factory=list)
    left_out: pl.DataFrame = field(default_factory=LEFT_OUT.to_frame)
    rows_taken: int = 0

    def enrol(self, cell: str) -> int | None:
        """The bowler's number, or None for a blank."""
        key = name_key(cell)
        if key and self.numbers.setdefault(key, len(self.names)) == len(self.names):
            self.names.append(tidy_name(cell))
        return self.numbers.get(key)

    def numbered(self, games: pl.DataFrame) -> pl.DataFrame:
        """The games with a number for each bowler's name. A label or a placeholder gets none."""
        is_named = (
            (status != "skipped")
            & ~pl.col("placeholder")
            & pl.col("fault").ne_missing("second_table")
        )
        cells = games.select(pl.when(is_named).then("bowler").fill_null("")).to_series()
        names = cells.unique(maintain_order=True)
        numbers = pl.Series(list(map(self.enrol, names)), dtype=pl.UInt32)
        bowler = cells.replace_strict(names, numbers, default=None, return_dtype=pl.UInt32)
        return games.with_columns(bowler=bowler)

    def add(self, games: pl.DataFrame, reading: GameReading) -> None:
        """Take some of a file's games, as `with_kinds` gives them."""
        night = self.calendar.numbers(games) if has_times(reading) else games["line"]
        counts = games["kind"].is_in(FINISHED)
        self.rows_taken += len(games)
        details = DETAILS if self.rows_taken <= MOST_WITH_DETAILS else []
        when = when_bowled() if details else pl.lit(None)
        games = games.select(
            "bowler", "line", "status", "score", "tape", "framed", night=night, when=when
        )
        games = games.filter(counts)
        shots, is_clean = count_shots(games, self.rules)
        clean = pl.when(status == "complete").then(is_clean)
        self.parts.append(
            games.select(
                "bowler", "night", pl.col("score").cast(pl.Int16), clean.alias("clean"), *details
            )
        )
        if reading.games_a_row > 1:
            self.highs.append(high_series(games, "line"))
        self.counts.append(shots)
        # Summing only when the rest outgrow the first keeps both time and memory linear.
        if sum(map(len, self.counts)) > 2 * len(self.counts[0]):
            self.counts = [summed(self.counts)]

    def kept(self, games: pl.DataFrame) -> pl.DataFrame:
        """Details would swell a very long history, so that keeps none."""
        return games if self.rows_taken <= MOST_WITH_DETAILS else games.drop(DETAILS, strict=False)

    def end_file(self, reading: GameReading) -> str:
        """Put the games just read in order of time, and say what that order is."""
        games = pl.concat(map(self.kept, self.parts))
        order = self.calendar.order(games)
        if has_times(reading) and not self.calendar.names_a_night():  # its column is blank
            games = games.with_columns(
                night=pl.int_range(pl.len(), dtype=pl.UInt32) // reading.games_a_row
            )
        elif has_times(reading):
            games = games.with_columns(
                night=pl.Series(order.nights, dtype=pl.UInt32)[games["night"]]
            )
            games = in_order_of_nights(games) if order.by else games
            if reading.games_a_row == 1:
                self.highs.append(high_series(games, pl.col("night").rle_id().over("bowler")))
        self.files.append((games, order.by))
        self.parts, self.calendar = [], Calendar()
        return order.words

    def history(self, tallies: list[Tally]) -> History:
        """Files that all have dates are merged by them. Otherwise each follows the last."""
        files = [self.kept(games) for games, _ in self.files]
        if len(files) > 1 and all(by == "date" for _, by in self.files):
            games = in_order_of_nights(pl.concat(files))
        else:
            games = one_after_another(files)
        highs = pl.concat([high_series(games.clear(), "night"), *self.highs])
        counts = summed(self.counts).sort("bowler", "shot")
        return History(
            rules=self.rules,
            names=pl.Series(self.names, dtype=pl.String),
            games=games,
            high_series=highs.group_by("bowler").max(),
            balls=counts.hstack(shot_kinds(self.rules)[counts["shot"]]),
            left_out=self.left_out.head(MOST_LEFT_OUT),
            tallies=tallies,
        )


def with_kinds(games: pl.DataFrame) -> pl.DataFrame:
    """The games with their `kind` for the tally. A game needs a bowler, and a blank needs none.

    A league marks the games that its audit has `refused`.
    """
    is_nameless = pl.col("bowler").is_null() & status.is_in(FINISHED)
    kind = pl.when(is_blank()).then(pl.lit("blank")).when(is_nameless).then(pl.lit("nameless"))
    if "refused" in games.columns:
        kind = kind.when(pl.col("refused") & status.is_in(FINISHED)).then(pl.lit("refused"))
    games = games.with_columns(kind=kind.otherwise(status.cast(pl.String)))
    nameless = fault_columns("nameless")
    return replace_where(games, is_nameless, lambda rows: rows.with_columns(nameless))


# Reading files of games into a history.


REASONS = {
    "absent": "absent",
    "partial": "unfinished",
    "invalid": "invalid",
    "overlong": "overlong",
    "mismatch": "at odds with a recorded total",
    "nameless": "without a name",
    "refused": "with a problem in the league's audit",
}
"""The kinds of game that do not count, each with its reason."""
NOT_NEEDED = ["strikes", "spares", "max_possible", "percentile"]


def games_left_out(kinds: Counter[str]) -> str:
    """How many, and why; empty if there are none."""
    reasons = ", ".join(f"{kinds[kind]:,} {why}" for kind, why in REASONS.items() if kinds[kind])
    return reasons and f"{counted(sum(kinds[kind] for kind in REASONS), 'game')}: {reasons}"


def notes_on(tally: Tally, zeros: int) -> list[str]:
    notes = []
    if zeros:
        notes.append(
            f"counted {counted(zeros, 'total')} of 0; for an absence, leave a blank or write abs"
        )
    if left_out := games_left_out(tally.kinds):
        notes.append(f"left out {left_out}")
    return notes


def named_games(file: GameFile, name: str | None) -> Iterator[pl.DataFrame]:
    """The table of games, in parts. `name` is the bowler of a file that names none."""
    has_names = "bowler" in file.reading.places
    if not has_names and name is None:
        raise InputError(
            f"found the columns {listed(file.reading.names, most=30)}, and none named bowler, "
            "name or player. Choose one with --by COLUMN or --role bowler=COLUMN, "
            "or give all the games to one bowler with --name NAME"
        )
    for games in file.walk(lambda batch: batch.games.drop(NOT_NEEDED)):
        yield games if has_names else games.with_columns(bowler=pl.lit(name))


def problems_of(file: GameFile, games: pl.DataFrame) -> pl.Series:
    """Each game's problem. A series that does not add up is one problem, of its whole row."""
    of_games, of_row = file.problems(games), games["fault"].eq_missing("series_differs")
    if not of_row.any():
        return of_games
    rows = games.filter(of_row)
    told = problems(rows, in_series=False, line_word=file.table.line_word)
    return of_games.scatter(of_row.arg_true(), told.set(~rows["line"].is_first_distinct(), None))


def rows_left_out(games: pl.DataFrame, source: str) -> pl.DataFrame:
    """Of games with their kinds, and with their bowlers as written."""
    rows = games.filter(~pl.col("kind").is_in([*FINISHED, "blank"]))
    reasons = REASONS | {"skipped": "a label, such as a total, and no bowler"}
    why = rows["kind"].replace(reasons).zip_with(rows["fault"].is_null(), causes(rows))
    rows = rows.with_columns(source=pl.lit(source), why=why)
    return rows.group_by("source", "line", "bowler", "why", maintain_order=True).len("games")


def enter(file: GameFile, parts: Iterable[pl.DataFrame], register: Register) -> int:
    """Put a file's games in the register and the tally, and give how many are totals of 0."""
    zeros = 0
    for part in parts:
        games = with_kinds(register.numbered(part))
        file.count(games, games["kind"], problems_of(file, games))
        register.add(games, file.reading)
        if len(register.left_out) < MOST_LEFT_OUT:
            register.left_out.extend(
                rows_left_out(games.with_columns(part["bowler"]), file.table.source)
            )
        zeros += int(((games["kind"] == "total_only") & (games["score"] == 0)).sum())
    file.tally.layout += f"; {register.end_file(file.reading)}"
    return zeros


def read_history(sources: Sequence[Source], options: Options) -> History:
    """Files of any length, of which only what the figures need is kept."""
    register, tallies = Register(options.rules), []
    for source in sources:
        with open_games(source, options) as file:
            zeros = enter(file, named_games(file, options.name), register)
        file.tally.notes += notes_on(file.tally, zeros)
        tallies.append(file.tally)
    return register.history(tallies)


# Files of games held whole, for a league or a page.


MOST_GAMES_HELD = 1_000_000


class Sheet(NamedTuple):
    """A file with its whole table of games."""

    file: GameFile
    games: pl.DataFrame


def read_sheets(sources: Sequence[Source], options: Options) -> list[Sheet]:
    sheets, room = [], MOST_GAMES_HELD
    for source in sources:
        with open_games(source, options) as file:
            parts = []
            for games in named_games(file, options.name):
                if (room := room - len(games)) < 0:
                    raise InputError(f"a league or a page is of at most {MOST_GAMES_HELD:,} games")
                parts.append(games)
            sheets.append(Sheet(file, pl.concat(parts)))
    return sheets


def history_of(sheets: Sequence[Sheet]) -> History:
    register = Register(sheets[0].file.scoring.rules)
    for sheet in sheets:
        enter(sheet.file, [sheet.games], register)
    return register.history([sheet.file.tally for sheet in sheets])
