"""A user's table of games: `open_games` reads it, and `score_file` adds its scores."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from heapq import nsmallest
from typing import NamedTuple, TypeVar

import polars as pl

from pinset.bowling.faults import causes, fault_columns
from pinset.bowling.rules import Rules, rule_set
from pinset.bowling.tape import PINS, ball_symbols
from pinset.counting.blocks import count_type
from pinset.errors import InputError
from pinset.files.cells import replace_where
from pinset.files.ledger import ASIDE, REASONS, ROWS_KEPT, ROWS_SHOWN, Ledger, first_few
from pinset.files.names import made_room
from pinset.files.opening import Source, open_table
from pinset.files.output import Destination, table_writer
from pinset.files.roles import ledger_of
from pinset.files.table import Chunk, Table
from pinset.games.checks import judged
from pinset.games.hints import first_rows, rules_hints
from pinset.games.layouts import Scoring, a_row_for_each_game, played
from pinset.games.paper import PlainRows, games_above_totals, games_down_the_page
from pinset.games.schema import FINISHED, is_blank, problems, running_names
from pinset.games.settings import read_setup
from pinset.games.turns import games_in_turns
from pinset.options import Options
from pinset.recognition.headings import ADDED, IN_TURNS, GameReading
from pinset.recognition.paper.frames_down import FramesDownReading
from pinset.recognition.paper.shapes import RunningRowsReading, recognise_sheet, sheet_kind

FAULTS_OF_A_ROW = ["series_differs", "series_zero", "other_separator", "misfit", "failed_formula"]
WHY_ASIDE = REASONS | {"skipped": "a label, such as a total, and no bowler", "blank": "blank"}


T = TypeVar("T")


class Batch(NamedTuple):
    """Some of a file's rows, with their games."""

    given: pl.DataFrame
    games: pl.DataFrame
    """Those that begin in these rows, as a table of games."""
    of_rows: pl.DataFrame
    """The games of each row in turn. They differ from `games` where a game takes several rows."""


@dataclass(frozen=True)
class GameFile:
    table: Table
    reading: GameReading
    scoring: Scoring
    ledger: Ledger

    @property
    def names_bowlers(self) -> bool:
        return bool({"bowler", "bowler_game"} & self.reading.places.keys())

    def walk(self, work: Callable[[Batch], T]) -> Iterator[T]:
        """`work` of each batch, in order. It may run on another thread."""

        def sized(batch: Batch) -> tuple[int, T]:
            return len(batch.given), work(batch)

        if self.reading.layout in IN_TURNS:
            results: Iterator[tuple[int, T]] = map(sized, self.batches_in_turns())
        elif isinstance(self.reading, FramesDownReading):
            plain = games_down_the_page(self.table, self.reading, self.scoring.rules)
            results = map(sized, [self.paper_batch(plain)])
        elif isinstance(self.reading, RunningRowsReading):
            batches = map(self.paper_batch, games_above_totals(self.table, self.reading))
            results = map(sized, batches)
        else:
            results = self.table.walk(lambda chunk: sized(self.batch(chunk)))
        for rows, result in results:
            self.ledger.rows += rows
            yield result

    def batch(self, chunk: Chunk) -> Batch:
        cells, reading = chunk.cells, self.reading
        if reading.layout == "bowlers":
            cells, reading = a_row_for_each_game(cells, reading)
        games = judged(played(cells, reading, self.scoring), cells, reading, self.scoring)
        return Batch(chunk.given, games, games)

    def paper_batch(self, plain: PlainRows) -> Batch:
        """Score the games of a paper scoresheet. Each of a game's rows gets its figures."""
        cells, reading = plain.cells, plain.reading
        games = judged(played(cells, reading, self.scoring), cells, reading, self.scoring)
        self.assume("not read, being neither a frame nor the games' scores", plain.unread_lines)
        of_rows = games[plain.games_of_rows].with_columns(pl.col("status").fill_null("skipped"))
        return Batch(plain.given, games, of_rows)

    def batches_in_turns(self) -> Iterator[Batch]:
        games, game_of_row = games_in_turns(self.table, self.reading, self.scoring)
        done = 0
        for chunk in self.table.walk(lambda chunk: chunk):
            begun_here = games.filter(pl.col("line").is_in(chunk.cells["line"].implode()))
            yield Batch(chunk.given, begun_here, games[game_of_row.slice(done, len(chunk.cells))])
            done += len(chunk.cells)

    def problems(self, games: pl.DataFrame) -> pl.Series:
        in_series = self.reading.layout == "series" and self.reading.games_a_row > 1
        told = problems(games, self.table.numbering, in_series=in_series)
        if isinstance(self.reading, FramesDownReading):  # a line has several bowlers' games
            return ((games["bowler"] + ", ").fill_null("") + told).alias(told.name)
        return told

    def count(self, games: pl.DataFrame, kinds: pl.Series, problems: pl.Series) -> None:
        """Add games to the ledger, each as one of these kinds."""
        if problems.count():
            self.ledger.faulty_rows += games["line"].filter(problems.is_not_null()).n_unique()
            if not self.ledger.problems:
                self.ledger.assume(*rules_hints(self.scoring.rules, self.first_games_under))
        self.ledger.add(kinds, problems)

    def first_games_under(self, rules: Rules) -> pl.DataFrame:
        """Return the games of the first rows under these rules, and leave the ledger as it is."""
        trial = replace(
            self,
            table=first_rows(self.table),
            scoring=replace(self.scoring, rules=rules),
            ledger=deepcopy(self.ledger),
        )
        return pl.concat(trial.walk(lambda batch: batch.games))

    def assume(self, what: str, lines: Iterable[int]) -> None:
        """Of these lines, if there are any."""
        if places := list(map(self.table.where_is, nsmallest(ROWS_SHOWN + 1, set(lines)))):
            self.ledger.assume(f"{what}: {first_few(places)}")

    def with_kinds(self, games: pl.DataFrame) -> pl.DataFrame:
        """With each game's `kind` for a bowler's figures: its status, `blank` or `nameless`."""
        is_nameless = pl.col("bowler").str.strip_chars().fill_null("") == ""
        is_nameless &= pl.col("status").is_in(FINISHED) & self.names_bowlers
        kind = pl.when(is_blank()).then(pl.lit("blank")).when(is_nameless).then(pl.lit("nameless"))
        games = games.with_columns(kind=kind.otherwise(pl.col("status").cast(pl.String)))
        fault = fault_columns("nameless")
        return replace_where(
            games, pl.col("kind") == "nameless", lambda rows: rows.with_columns(fault)
        )

    def account_for(self, games: pl.DataFrame) -> None:
        """Add games with their kinds to the ledger, and the rows of those that do not count."""
        told, of_row = self.problems(games), games["fault"].is_in(FAULTS_OF_A_ROW).fill_null(False)
        if of_row.any():  # each is one problem, and not one for each game
            rows = games.filter(of_row)
            once = problems(rows, self.table.numbering, in_series=False)
            told = told.scatter(
                of_row.arg_true(), once.set(~rows["line"].is_first_distinct(), None)
            )
        self.count(games, games["kind"], told)
        kept = self.ledger.aside["kind"]
        for kind in self.ledger.kinds.keys() - FINISHED:
            if (room := ROWS_KEPT - int((kept == kind).sum())) > 0:
                rows = games.filter(kind=kind).head(room * self.reading.games_a_row)
                why = causes(rows).replace("", None).fill_null(WHY_ASIDE[kind])
                rows = rows.with_columns(where=self.table.where(pl.col("line")), why=why)
                rows = rows.group_by(ASIDE.names()[:-1], maintain_order=True).len("games")
                self.ledger.aside = self.ledger.aside.vstack(rows.head(room))


def scorable(rules: Rules | str) -> Rules:
    rules = rule_set(rules)
    most = max(PINS.get(symbol, 0) for symbol in ball_symbols(rules))
    if rules.rack > most:
        raise InputError(f"the notation has no way to write more than {most} pins")
    count_type(rules)  # a percentile needs the count
    return rules


@contextmanager
def open_games(source: Source, options: Options) -> Iterator[GameFile]:
    rules, recognised = scorable(options.rules), partial(recognise_sheet, options=options)
    with open_table(source, sheet_kind(options), options, recognised) as (table, reading):
        is_paper = isinstance(reading, FramesDownReading | RunningRowsReading)
        by_frame = options.frames or "running" in reading.places or is_paper
        scoring = Scoring(rules, options.filler, by_frame)
        is_a_row = reading.games_a_row == 1 and reading.layout not in IN_TURNS and not is_paper
        unit = "row" if is_a_row else "game"
        ledger = replace(ledger_of(table, reading), unit=unit)
        yield GameFile(table, reading, scoring, ledger)


# A table's rows, with the columns that `pinset score` adds.


def added_figures(file: GameFile, options: Options) -> list[str]:
    return ADDED + (running_names(file.scoring.rules) if options.frames else [])


def output_names(file: GameFile, options: Options) -> list[str]:
    added, games = added_figures(file, options), file.reading.games_a_row
    if games > 1:
        added = [f"{figure}_{game + 1}" for game in range(games) for figure in added]
    return made_room(file.reading.names, added) + added


def scored_rows(
    batch: Batch, problems: pl.Series, file: GameFile, options: Options
) -> pl.DataFrame:
    """The rows as they were given, then the figures of each game in turn."""
    size = file.reading.games_a_row
    figures = batch.of_rows.with_columns(problems).select(added_figures(file, options))
    places = [figures.gather_every(size, place) for place in range(size)] if size > 1 else [figures]
    added = (column.alias(f"{column.name}_{n}") for n, game in enumerate(places) for column in game)
    return pl.DataFrame([*batch.given, *added])


def score_file(
    source: Source,
    destination: Destination | None,
    options: Options,
    show: Callable[[pl.DataFrame, Rules], None] | None = None,
    *,
    for_bowlers: bool = False,
) -> Ledger:
    """Write the file's rows with the added columns. `show` gets games, `problem` and `where`.

    `for_bowlers`, the ledger is that of the bowlers' figures, for which a game needs a name.
    """
    if destination:
        destination.check([source])
    (source,), options, *_ = read_setup([source], options)
    with ExitStack() as stack:
        file = stack.enter_context(
            open_games(source, replace(options, frames=True) if show else options)
        )
        names = output_names(file, options)
        writer = None
        if destination:
            destination.check_room(file.table.count_rows)
            writer = stack.enter_context(table_writer(destination, names))

        def work(batch: Batch) -> tuple[pl.DataFrame, pl.Series, Callable[[], None] | None]:
            problems = file.problems(batch.games)
            of_rows = problems if batch.of_rows is batch.games else file.problems(batch.of_rows)
            write = writer.prepare(scored_rows(batch, of_rows, file, options)) if writer else None
            return batch.games, problems, write

        for games, told, write in file.walk(work):
            if write:
                write()
            if show:
                show(
                    games.with_columns(told, where=file.table.where(pl.col("line"))), options.rules
                )
            if for_bowlers:
                file.account_for(file.with_kinds(games))
            else:
                file.count(games, games["status"], told)
    return file.ledger
