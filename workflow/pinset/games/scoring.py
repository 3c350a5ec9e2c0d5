"""Reading and scoring a user's table of games.

`open_games` opens the table as a `GameFile`, which scores it a batch at a time. `score_file` writes
the table out again with each game's figures, as `pinset score` does.
"""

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
from pinset.games.bowler_columns import a_row_for_each_game
from pinset.games.checks import judged
from pinset.games.hints import first_rows, rules_hints
from pinset.games.layouts import Scoring, played
from pinset.games.paper import PlainRows, games_above_totals, games_down_the_page
from pinset.games.schema import FINISHED, is_blank, problems, running_names
from pinset.games.settings import read_setup
from pinset.games.turns import games_in_turns
from pinset.options import Options
from pinset.recognition.headings import ADDED, IN_TURNS, GameReading
from pinset.recognition.paper.frames_down import FramesDownReading
from pinset.recognition.paper.shapes import RunningRowsReading, recognise_sheet, sheet_kind

FAULTS_OF_A_ROW = ["series_differs", "series_zero", "other_separator", "misfit", "failed_formula"]
"""The faults that belong to a whole row, and so are reported once for all of its games."""
WHY_ASIDE = REASONS | {"skipped": "a label, such as a total, and no bowler", "blank": "blank"}
"""For each kind of game that does not count, the reason to give if it has no fault of its own."""


T = TypeVar("T")


class Batch(NamedTuple):
    """Some of a file's rows, with their games."""

    given: pl.DataFrame
    """The rows, as they are to be written out again."""
    games: pl.DataFrame
    """The games that begin in these rows, as a table of games."""
    of_rows: pl.DataFrame
    """The games of each row in turn. They differ from `games` where a game takes several rows."""


@dataclass(frozen=True)
class GameFile:
    """An open table of games, with how to read and score it, and the ledger of what was found."""

    table: Table
    reading: GameReading
    scoring: Scoring
    ledger: Ledger

    @property
    def names_bowlers(self) -> bool:
        """Say whether the table names its bowlers, in a column or in its headings."""
        return bool({"bowler", "bowler_game"} & self.reading.places.keys())

    def walk(self, work: Callable[[Batch], T]) -> Iterator[T]:
        """Score the table a batch at a time, and yield what `work` makes of each batch, in order.

        `work` may run on another thread. Each batch's rows are counted in the ledger.
        """

        def sized(batch: Batch) -> tuple[int, T]:
            """Return how many of the file's rows a batch has, and the result of its work."""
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
        """Score one chunk, and return its rows with their games.

        This is for a layout in which no game takes more than one row. The games that begin in the
        rows are then also the games of each row, so both fields of the result hold the same table.
        """
        cells, reading = chunk.cells, self.reading
        if reading.layout == "bowlers":
            cells, reading = a_row_for_each_game(cells, reading)
        games = judged(played(cells, reading, self.scoring), cells, reading, self.scoring)
        return Batch(chunk.given, games, games)

    def paper_batch(self, plain: PlainRows) -> Batch:
        """Score some games of a paper scoresheet, and return them with the file's rows, as a batch.

        On such a sheet a game takes several rows. `plain` has those rows as they were given, and
        also rearranged with one row for each game.

        Each of the file's rows gets the figures of the game that it is part of. A row with no game
        gets the status `skipped`. Lines that were not read are noted in the ledger.
        """
        cells, reading = plain.cells, plain.reading
        games = judged(played(cells, reading, self.scoring), cells, reading, self.scoring)
        self.assume("not read, being neither a frame nor the games' scores", plain.unread_lines)
        of_rows = games[plain.games_of_rows].with_columns(pl.col("status").fill_null("skipped"))
        return Batch(plain.given, games, of_rows)

    def batches_in_turns(self) -> Iterator[Batch]:
        """Score a table with a row for each frame or ball, and yield it a chunk at a time.

        The whole table is scored first, since any row may belong to any earlier game.
        """
        games, game_of_row = games_in_turns(self.table, self.reading, self.scoring)
        rows_done = 0
        for chunk in self.table.walk(lambda chunk: chunk):
            begun_here = games.filter(pl.col("line").is_in(chunk.cells["line"].implode()))
            of_rows = games[game_of_row.slice(rows_done, len(chunk.cells))]
            yield Batch(chunk.given, begun_here, of_rows)
            rows_done += len(chunk.cells)

    def problems(self, games: pl.DataFrame) -> pl.Series:
        """Return each game's problem as a sentence, or null if the game has no fault.

        The sentence starts with where the game is in this file, such as "line 7, frame 3".
        """
        in_series = self.reading.layout == "series" and self.reading.games_a_row > 1
        problem_texts = problems(games, self.table.numbering, in_series=in_series)
        if isinstance(self.reading, FramesDownReading):  # a line has several bowlers' games
            return ((games["bowler"] + ", ").fill_null("") + problem_texts).alias(
                problem_texts.name
            )
        return problem_texts

    def count(self, games: pl.DataFrame, kinds: pl.Series, problems: pl.Series) -> None:
        """Count games in the ledger, and add their problems to it.

        `kinds` has what each game is counted as, such as its status, and `problems` has each game's
        problem or null. The file's first problem also brings a hint, if other rules would fit the
        games better.
        """
        if problems.count():
            self.ledger.faulty_rows += games["line"].filter(problems.is_not_null()).n_unique()
            if not self.ledger.problems:
                self.ledger.assume(*rules_hints(self.scoring.rules, self.first_games_under))
        self.ledger.add(kinds, problems)

    def first_games_under(self, rules: Rules) -> pl.DataFrame:
        """Score the table's first rows under other rules, and leave the ledger as it is."""
        trial = replace(
            self,
            table=first_rows(self.table),
            scoring=replace(self.scoring, rules=rules),
            ledger=deepcopy(self.ledger),
        )
        return pl.concat(trial.walk(lambda batch: batch.games))

    def assume(self, what: str, lines: Iterable[int]) -> None:
        """Note in the ledger what was assumed about some lines, and name the first few of them.

        With no lines, nothing is noted.
        """
        # One more than is shown, so that the note can say that there are more.
        first_lines = nsmallest(ROWS_SHOWN + 1, set(lines))
        if first_lines:
            places = [self.table.where_is(line) for line in first_lines]
            self.ledger.assume(f"{what}: {first_few(places)}")

    def with_kinds(self, games: pl.DataFrame) -> pl.DataFrame:
        """Add the column `kind`, which says how each game is counted in the bowlers' figures.

        The kind is the game's status, with two exceptions. A game with nothing in it is `blank`. A
        finished game with no name, in a table that names bowlers, is `nameless` and gets a fault.
        """
        is_nameless = pl.col("bowler").str.strip_chars().fill_null("") == ""
        is_nameless &= pl.col("status").is_in(FINISHED) & self.names_bowlers
        kind = pl.when(is_blank()).then(pl.lit("blank")).when(is_nameless).then(pl.lit("nameless"))
        games = games.with_columns(kind=kind.otherwise(pl.col("status").cast(pl.String)))
        fault = fault_columns("nameless")
        return replace_where(
            games, pl.col("kind") == "nameless", lambda rows: rows.with_columns(fault)
        )

    def account_for(self, games: pl.DataFrame) -> None:
        """Record games in the ledger: how many are of each kind, their problems, and unused rows.

        `games` must have the column `kind`, which `with_kinds` adds. It is a game's status, or
        `blank` or `nameless`. Only finished games are used, so the rows of every other kind are
        listed.
        """
        self.count(games, games["kind"], self.problems_without_repeats(games))
        for kind in self.ledger.kinds.keys() - FINISHED:
            self.set_aside(games, kind)

    def problems_without_repeats(self, games: pl.DataFrame) -> pl.Series:
        """Return each game's problem or null, with a problem of a whole row given only once.

        A wrong series, say, is a fault of every game in its row. Only the first of those games gets
        the problem, so that the user is not told three times.
        """
        problem_texts = self.problems(games)
        is_of_row = games["fault"].is_in(FAULTS_OF_A_ROW).fill_null(False)
        if not is_of_row.any():
            return problem_texts
        faulty = games.filter(is_of_row)
        of_rows = problems(faulty, self.table.numbering, in_series=False)
        is_repeat = ~faulty["line"].is_first_distinct()
        return problem_texts.scatter(is_of_row.arg_true(), of_rows.set(is_repeat, None))

    def set_aside(self, games: pl.DataFrame, kind: str) -> None:
        """List in the ledger the rows with games of this kind, and why those games do not count.

        The ledger keeps at most `ROWS_KEPT` rows of each kind.
        """
        room = ROWS_KEPT - int((self.ledger.aside["kind"] == kind).sum())
        if room <= 0:
            return
        unused = games.filter(kind=kind).head(room * self.reading.games_a_row)
        why = causes(unused).replace("", None).fill_null(WHY_ASIDE[kind])
        unused = unused.with_columns(where=self.table.where(pl.col("line")), why=why)
        keys = [name for name in ASIDE.names() if name != "games"]
        rows = unused.group_by(keys, maintain_order=True).len("games")
        self.ledger.aside = self.ledger.aside.vstack(rows.head(room))


def scorable(rules: Rules | str) -> Rules:
    """Return the rule set, given as itself or by name, or refuse one that files cannot use.

    The notation must have a way to write a whole rack as one ball. The rule set must also have few
    enough games to count, since a percentile needs that count.
    """
    rules = rule_set(rules)
    most = max(PINS.get(symbol, 0) for symbol in ball_symbols(rules))
    if rules.rack > most:
        raise InputError(f"the notation has no way to write more than {most} pins")
    count_type(rules)  # refuses rules with too many games to count, as a percentile needs the count
    return rules


@contextmanager
def open_games(source: Source, options: Options) -> Iterator[GameFile]:
    """Open a table of games, work out its layout, and give a `GameFile` to score it with."""
    rules = scorable(options.rules)
    recognise = partial(recognise_sheet, options=options)
    with open_table(source, sheet_kind(options), options, recognise) as (table, reading):
        is_paper = isinstance(reading, FramesDownReading | RunningRowsReading)
        by_frame = options.frames or "running" in reading.places or is_paper
        scoring = Scoring(rules, options.filler, by_frame)
        game_is_a_row = reading.games_a_row == 1 and reading.layout not in IN_TURNS and not is_paper
        unit = "row" if game_is_a_row else "game"
        ledger = replace(ledger_of(table, reading), unit=unit)
        yield GameFile(table, reading, scoring, ledger)


# A table's rows, with the columns that `pinset score` adds.


def added_figures(file: GameFile, options: Options) -> list[str]:
    """Return the names of the figures that are added for each game, such as `score`."""
    return ADDED + (running_names(file.scoring.rules) if options.frames else [])


def output_names(file: GameFile, options: Options) -> list[str]:
    """Return the header of the scored table: the file's own columns, and then the added ones.

    With several games in a row, the added names are numbered, as in `score_1` and `score_2`. A
    column of the file's own is renamed if an added column needs its name.
    """
    added = added_figures(file, options)
    games = file.reading.games_a_row
    if games > 1:
        added = [f"{figure}_{game + 1}" for game in range(games) for figure in added]
    return made_room(file.reading.names, added) + added


def scored_rows(
    batch: Batch, problems: pl.Series, file: GameFile, options: Options
) -> pl.DataFrame:
    """Return a batch's rows as they were given, followed by the figures of each game in the row.

    `problems` has the problem or null for each game of each row, in the order of `batch.of_rows`.

    The added columns get stand-in names, such as `score_0`, which only keep them apart. The header
    that is written comes from `output_names`.
    """
    games_a_row = file.reading.games_a_row
    figures = batch.of_rows.with_columns(problems).select(added_figures(file, options))
    columns = batch.given.get_columns()
    for place in range(games_a_row):
        game = figures.gather_every(games_a_row, place) if games_a_row > 1 else figures
        columns += [column.alias(f"{column.name}_{place}") for column in game]
    return pl.DataFrame(columns)


def score_file(
    source: Source,
    destination: Destination | None,
    options: Options,
    show: Callable[[pl.DataFrame, Rules], None] | None = None,
    *,
    for_bowlers: bool = False,
) -> Ledger:
    """Score a file of games, write its rows with the added columns, and return the run's ledger.

    With no `destination`, nothing is written. `show` is called with the rules and each batch's
    table of games, which then has running totals and the columns `problem` and `where`.

    With `for_bowlers`, the ledger counts games as `pinset bowlers` does. In a table that names its
    bowlers, a finished game with no name is then a problem.
    """
    if destination:
        destination.check([source])
    setup = read_setup([source], options)
    (source,) = setup.sources
    options = setup.options
    reading_options = replace(options, frames=True) if show else options
    with ExitStack() as stack:
        file = stack.enter_context(open_games(source, reading_options))
        names = output_names(file, options)
        writer = None
        if destination:
            destination.check_room(file.table.count_rows)
            writer = stack.enter_context(table_writer(destination, names))

        def work(batch: Batch) -> tuple[pl.DataFrame, pl.Series, Callable[[], None] | None]:
            """Return a batch's games, their problems, and a function that writes its rows."""
            problems = file.problems(batch.games)
            of_rows = problems if batch.of_rows is batch.games else file.problems(batch.of_rows)
            write = writer.prepare(scored_rows(batch, of_rows, file, options)) if writer else None
            return batch.games, problems, write

        for games, problem_texts, write in file.walk(work):
            if write:
                write()
            if show:
                where = file.table.where(pl.col("line"))
                show(games.with_columns(problem_texts, where=where), options.rules)
            if for_bowlers:
                file.account_for(file.with_kinds(games))
            else:
                file.count(games, games["status"], problem_texts)
    return file.ledger
