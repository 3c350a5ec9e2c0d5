"""Files of games, gathered by bowler and in order of time."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property
from heapq import nlargest
from typing import NamedTuple

import polars as pl

from pinset.bowlers.calendar import IN_THE_FILE, Calendar, Whens, calendar_of, named_week
from pinset.bowling.faults import causes, fault_columns
from pinset.bowling.rules import Rules
from pinset.bowling.shots import count_shots, shot_kinds
from pinset.files.cells import replace_where
from pinset.files.errors import InputError, past_limit
from pinset.files.ledger import Ledger, counted
from pinset.files.names import keys_of, listed, name_key, tidy_name
from pinset.files.opening import Source
from pinset.games.schema import FINISHED, is_blank, problems
from pinset.games.scoring import GameFile, open_games
from pinset.options import Options

SHOT = ["thrown", "standing", "pins"]
"""A kind of ball: how many went before it at the rack, the pins it faced, and those it felled."""
DETAILS = ["when", "tape", "framed"]
"""For a page: a game's date or week in words, and its balls if it has them."""
FOR_ORDER = ["line", "place", "game_number", "day", "file"]
"""Kept only until the games are in order."""
LEFT_OUT = pl.Schema(
    {
        "source": pl.String(),
        "line": pl.UInt32(),
        "where": pl.String(),
        "bowler": pl.String(),
        "kind": pl.String(),
        "why": pl.String(),
        "games": pl.UInt32(),
    }
)
REASONS = {
    "absent": "absent",
    "partial": "unfinished",
    "invalid": "invalid",
    "overlong": "overlong",
    "mismatch": "at odds with a recorded total",
    "nameless": "without a name",
    "ahead": "bowled ahead of their week",
    "refused": "with a problem in the league's audit",
}
"""The kinds of game that do not count, each with its reason."""
MOST_GAMES_HELD, MOST_WITH_DETAILS, MOST_LEFT_OUT = 1_000_000, 200_000, 500
NEAREST_NAMES = 5
SPLIT_NIGHTS = 1 / 5
"""Some nights are bowled in two parts, but not this share of them."""

NO_TIMES = f"the games are taken {IN_THE_FILE}, as it has no weeks and no dates"

status, night = pl.col("status"), pl.col("night")
needs_mending = pl.col("kind").is_in(["invalid", "overlong", "mismatch", "nameless"])


@dataclass(frozen=True)
class History:
    """Bowlers go by number, in the order in which they first appear."""

    rules: Rules
    names: pl.Series
    games: pl.DataFrame
    """`bowler`, `night`, `score` and `clean` of each game that counts, in order of time.

    A bowler's games of one night stand together and share a number. `clean` is null for a total.
    Where a night may hold several series, a column `series` tells them apart.
    Unless there are very many games, the columns of `DETAILS` follow.
    """
    balls: pl.DataFrame
    """How many `balls` of each kind each `bowler` has thrown, sorted by bowler."""
    left_out: pl.DataFrame
    """Rows with a game that does not count, as `LEFT_OUT`: the first that need mending, and the
    first of the others, so that no number of absences hides a slip."""
    ledgers: list[Ledger]
    assumptions: list[str]
    """What the order of the games rests on, where the files do not state it."""

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Under each name's key."""
        return {key: number for number, key in enumerate(keys_of(self.names))}

    def find(self, name: str) -> int:
        wanted = name_key(name)
        if wanted in self.numbers:
            return self.numbers[wanted]
        keys = list(self.numbers)
        likeness = [(wanted in key) + SequenceMatcher(None, wanted, key).ratio() for key in keys]
        nearest = nlargest(NEAREST_NAMES, range(len(keys)), key=likeness.__getitem__)
        hint = f"the nearest: {listed(self.names[nearest])}" if keys else "the file has none"
        raise InputError(f"no bowler is named {name!r}; {hint}")


class Sheet(NamedTuple):
    """A file with its whole table of games."""

    file: GameFile
    games: pl.DataFrame


def read_history(sources: Sequence[Source], options: Options) -> History:
    """Files of any length, of which only what the figures need is kept."""
    register = Register(options.rules)
    for source in sources:
        register.read(source, options)
    history = register.history()
    tell_assumptions(history)
    return history


def tell_assumptions(history: History) -> None:
    """The ledger's own last words are enough for a file that says nothing of time."""
    told = [assumption for assumption in history.assumptions if assumption != NO_TIMES]
    history.ledgers[-1].assumed = [*history.ledgers[-1].assumed, *told]


def read_sheets(sources: Sequence[Source], options: Options) -> list[Sheet]:
    """Files held whole, for a league or a page."""
    sheets, room = [], MOST_GAMES_HELD
    for source in sources:
        with open_games(source, options) as file:
            parts = []
            for games in named_games(file, options.name):
                if (room := room - len(games)) < 0:
                    raise past_limit("a league or a page", MOST_GAMES_HELD, "games")
                parts.append(games)
            sheets.append(Sheet(file, pl.concat(parts)))
    return sheets


def history_of(sheets: Sequence[Sheet], known: Sequence[str] = ()) -> History:
    """The `known` bowlers come first, and keep their spelling."""
    register = Register(sheets[0].file.scoring.rules)
    register.bowlers.enrol(pl.Series(known, dtype=pl.String))
    for file, games in sheets:
        register.enter(file, [games])
    return register.history()


def names_bowlers(file: GameFile) -> bool:
    return bool({"bowler", "bowler_game"} & file.reading.places.keys())


def named_games(file: GameFile, name: str | None) -> Iterator[pl.DataFrame]:
    """The table of games, in parts. `name` is the bowler of a file that names none."""
    if not names_bowlers(file) and name is None:
        raise InputError(
            f"found the columns {listed(file.reading.names, most=30)}, and none named bowler, "
            "name or player. Choose one with --by COLUMN or --role bowler=COLUMN, "
            "or give all the games to one bowler with --name NAME"
        )
    not_needed = ["strikes", "spares", "max_possible", "percentile"]
    for games in file.walk(lambda batch: batch.games.drop(not_needed)):
        yield games if names_bowlers(file) else games.with_columns(bowler=pl.lit(name))


# What counts, and what is left out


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

    def in_games(self, games: pl.DataFrame) -> pl.DataFrame:
        """The games with each `bowler` as a number, and with their `kind` for the ledger.

        A label or a placeholder is no bowler. A league marks the games that it has `refused`,
        of which some are only bowled `ahead`. An absence from a week to come is a blank.
        """
        is_table = pl.col("fault").ne_missing("second_table")
        is_named = (status != "skipped") & ~pl.col("placeholder") & is_table
        games = games.with_columns(self.enrol(games.select(pl.when(is_named).then("bowler"))[:, 0]))
        is_nameless = pl.col("bowler").is_null() & status.is_in(FINISHED)
        kind = pl.when(is_blank()).then(pl.lit("blank")).when(is_nameless).then(pl.lit("nameless"))
        if "refused" in games.columns:
            kind = kind.when(pl.col("ahead") & status.is_in(FINISHED)).then(pl.lit("ahead"))
            kind = kind.when(pl.col("refused") & status.is_in(FINISHED)).then(pl.lit("refused"))
            kind = kind.when(pl.col("ahead") & (status == "absent")).then(pl.lit("blank"))
        games = games.with_columns(kind=kind.otherwise(status.cast(pl.String)))
        nameless = fault_columns("nameless")
        return replace_where(games, is_nameless, lambda rows: rows.with_columns(nameless))


def games_left_out(kinds: Counter[str]) -> str:
    """How many, and why; empty if there are none."""
    reasons = ", ".join(f"{kinds[kind]:,} {why}" for kind, why in REASONS.items() if kinds[kind])
    return reasons and f"{counted(sum(kinds[kind] for kind in REASONS), 'game')}: {reasons}"


def problems_of(file: GameFile, games: pl.DataFrame) -> pl.Series:
    """Each game's problem. A series that does not add up is one problem, of its whole row."""
    of_games, of_row = file.problems(games), games["fault"].eq_missing("series_differs")
    if not of_row.any():
        return of_games
    rows = games.filter(of_row)
    told = problems(rows, file.table.numbering, in_series=False)
    return of_games.scatter(of_row.arg_true(), told.set(~rows["line"].is_first_distinct(), None))


def rows_left_out(games: pl.DataFrame, file: GameFile, is_wanted: pl.Expr) -> pl.DataFrame:
    """Of games with their kinds, and with their bowlers as written."""
    rows = games.filter(is_wanted, ~pl.col("kind").is_in([*FINISHED, "blank"]))
    reasons = REASONS | {"skipped": "a label, such as a total, and no bowler"}
    rows = rows.with_columns(
        source=pl.lit(file.table.source),
        where=file.table.where(pl.col("line")),
        why=rows["kind"].replace(reasons).zip_with(rows["fault"].is_null(), causes(rows)),
    )
    return rows.group_by(LEFT_OUT.names()[:-1], maintain_order=True).len("games")


# Gathering


class Gathered(NamedTuple):
    """One file's games. If it has weeks or dates, `night` is the number of a `When`."""

    games: pl.DataFrame
    whens: Whens
    ledger: Ledger
    numbers_games: bool

    def order_in_words(self, by: str | None) -> str:
        if by is None:
            return "ordered as in the file"
        return f"ordered by {by}{'' if self.numbers_games else ', then by row'}"


@dataclass
class Register:
    """A history as it is read."""

    rules: Rules
    bowlers: Bowlers = field(default_factory=Bowlers)
    files: list[Gathered] = field(default_factory=list)
    shots: list[pl.DataFrame] = field(default_factory=list)
    left_out: pl.DataFrame = field(default_factory=LEFT_OUT.to_frame)
    rows_taken: int = 0

    def read(self, source: Source, options: Options) -> None:
        with open_games(source, options) as file:
            self.enter(file, named_games(file, options.name))
        if left_out := games_left_out(file.ledger.kinds):
            file.ledger.notes.append(f"left out {left_out}")

    def enter(self, file: GameFile, parts: Iterable[pl.DataFrame]) -> None:
        """Take a file's games, and count them in its ledger."""
        kept, whens, zeros = [], Whens(), 0
        has_times = bool({"week", "date"} & file.reading.places.keys())
        for_order = ["line", *({"game_number"} & file.reading.places.keys())] if has_times else []
        for_order += ["place"] if has_times and file.reading.layout == "series" else []
        for part in parts:
            games = self.bowlers.in_games(part)
            file.count(games, games["kind"], problems_of(file, games))
            as_written = games.with_columns(part["bowler"])
            for is_wanted in (needs_mending, ~needs_mending):
                if len(self.left_out.filter(is_wanted)) < MOST_LEFT_OUT:
                    self.left_out.extend(rows_left_out(as_written, file, is_wanted))
            zeros += int(((games["kind"] == "total_only") & (games["score"] == 0)).sum())
            if has_times:
                games = games.filter(status != "skipped")
                games = games.with_columns(night=whens.of(games))
            else:
                games = games.with_columns(night="line")
            kept.append(self.kept(games, for_order))
        if zeros:
            file.ledger.notes.append(
                f"counted {counted(zeros, 'total')} of 0; "
                "for an absence, leave a blank or write abs"
            )
        games = pl.concat(map(self.slimmed, kept))
        numbers_games = file.reading.layout == "series" or "game_number" in file.reading.places
        self.files.append(Gathered(games, whens, file.ledger, numbers_games))

    def add_shots(self, shots: pl.DataFrame) -> None:
        self.shots.append(shots)
        # Summing only when the rest outgrow the first keeps both time and memory linear.
        if sum(map(len, self.shots)) > 2 * len(self.shots[0]):
            self.shots = [summed(self.shots)]

    def kept(self, games: pl.DataFrame, for_order: Sequence[str]) -> pl.DataFrame:
        """Count the balls of the games that count, and give what a history keeps of those."""
        self.rows_taken += len(games)
        more = ["tape", "framed", *for_order]
        games = games.select("bowler", "night", "score", "status", *more).filter(
            games["kind"].is_in(FINISHED)
        )
        shots, is_clean = count_shots(games, self.rules)
        self.add_shots(shots)
        clean = pl.when(status == "complete").then(is_clean).alias("clean")
        return self.slimmed(
            games.select("bowler", "night", pl.col("score").cast(pl.Int16), clean, *more)
        )

    def slimmed(self, games: pl.DataFrame) -> pl.DataFrame:
        """Details would swell a very long history, so that keeps none."""
        return games if self.rows_taken <= MOST_WITH_DETAILS else games.drop(DETAILS, strict=False)

    def history(self, order: str = "in the order given") -> History:
        """Files share a calendar if all have weeks, or all dates. If not, each follows the last."""
        files = [file._replace(games=self.slimmed(file.games)) for file in self.files]
        groups, assumptions = [files], []
        are_timed = all(f.whens.has_weeks for f in files) or all(f.whens.has_dates for f in files)
        if len(files) > 1 and not are_timed:
            groups = [[file] for file in files]
            assumptions.append(f"the files are taken to follow one another, {order}")
        ordered, first_night = [], 0
        for group in groups:
            games, by, assumed = in_order_of_time(group)
            ordered.append(games.with_columns(night + first_night) if first_night else games)
            first_night += games.select(night.max().fill_null(0)).item() + 1
            assumptions += assumed
            for gathered in group:
                gathered.ledger.layout += f"; {gathered.order_in_words(by)}"
        assumptions = list(dict.fromkeys(assumptions))
        shots = summed(self.shots).sort("bowler", "shot")
        return History(
            rules=self.rules,
            names=pl.Series(self.bowlers.names, dtype=pl.String),
            games=self.slimmed(pl.concat(ordered, how="diagonal")),
            balls=shots.hstack(shot_kinds(self.rules)[shots["shot"]]),
            left_out=pl.concat(
                self.left_out.filter(is_wanted).head(MOST_LEFT_OUT)
                for is_wanted in (needs_mending, ~needs_mending)
            ),
            ledgers=[gathered.ledger for gathered in files],
            assumptions=assumptions,
        )


def summed(shots: Sequence[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(shots).group_by("bowler", "shot").agg(pl.sum("balls"))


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
    # Rows above the first that says when come first, each as a night of its own.
    unsaid = (pl.col("line").filter(night.is_null()).max() + 1).fill_null(0)
    games = games.with_columns(night=pl.coalesce(night + unsaid, "line"))
    first_row = pl.int_range(pl.len()).min().over("bowler", "night")
    in_a_night = ["day", *(["game_number"] if "game_number" in games.columns else [])]
    games = games.sort(night if by else first_row, *in_a_night, maintain_order=True)
    if "place" in games.columns:
        # Two rows that both have a game 1 are two series, as in a double-header.
        repeats = pl.col("place").drop_nulls().is_duplicated().any().over("bowler", "night")
        games = games.with_columns(series=pl.when(repeats).then("line"))
    return games.drop(FOR_ORDER, strict=False), by, assumptions


def when_in_words(games: pl.DataFrame, calendar: Calendar) -> pl.Expr:
    """Its date, or else its night. A history too long for details has neither."""
    names = pl.Series(list(map(named_week, calendar.names)), dtype=pl.String)
    words = pl.coalesce(pl.col("day").cast(pl.String), pl.lit(names).gather(night))
    return words if "tape" in games.columns else pl.lit(None)
