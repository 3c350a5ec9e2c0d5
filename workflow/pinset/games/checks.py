"""Judging scored games by what their rows and recorded figures say, to make the table of games.

Start at `judged`, which runs every check in turn. A game keeps the first fault that is found in it,
unless its whole row does not fit the table.
"""

from functools import cache

import polars as pl

from pinset.bowling.faults import fault_columns
from pinset.bowling.rules import Rules
from pinset.files.cells import read_distinct
from pinset.games.columns import (
    absent,
    begun,
    ending,
    has_game,
    percentile_of,
    recorded,
    with_fault,
)
from pinset.games.layouts import Scoring
from pinset.games.misfits import check_pasted_rows, with_misfits
from pinset.games.recorded import check_recorded_totals, check_series
from pinset.games.row_kinds import with_absences, with_row_kinds
from pinset.games.schema import GAMES, STATUS, running_names
from pinset.games.series import cells_by_game, for_each_game
from pinset.recognition.headings import WHEN, Basis, GameReading
from pinset.recognition.words import (
    read_figure,
    read_totals,
)


def judged(
    games: pl.DataFrame, cells: pl.DataFrame, reading: GameReading, scoring: Scoring
) -> pl.DataFrame:
    """Check scored games against all else that their rows record, and return the table of games.

    The checks compare each game with its recorded totals, and each row's games with its series.
    They also find absences, rows to skip such as Total, and rows that do not fit the table. Each
    game then gets its status and its final figures.

    `games` has a row for each game, with its score and any fault in its balls. `cells` has the
    file's rows that the games came from, and `reading` says what each of their columns holds.
    `scoring` gives the rules, and says whether running totals are wanted.

    The result has the columns of `schema.GAMES`, and any running totals.
    """
    rules = scoring.rules
    games_a_row = reading.games_a_row
    shared = recorded_by_row(cells, reading)
    place = pl.int_range(len(games), dtype=pl.UInt32, eager=True) % games_a_row + 1
    games = games.with_columns(*for_each_game(shared, games_a_row), place=place.cast(pl.UInt16))
    games = games.with_columns(handicap_game=scores_with_handicap(cells, reading))
    if scoring.by_frame:
        games = with_running_totals(games, rules)

    games = check_recorded_totals(games, cells, reading, rules)
    games = with_row_kinds(games, cells, reading)
    games = with_absences(games, cells, reading)
    games = with_misfits(games, cells, reading, rules)
    games = check_pasted_rows(games, cells, reading, rules)
    if reading.bases:
        games = check_series(games, cells, shared.get_column("handicap", default=None), reading)
    if (Basis.HANDICAP_ONCE,) in reading.bases:  # the sheet's handicap is for the whole series
        games = games.with_columns(pl.col("handicap") // games_a_row)

    # A skipped row or an absence has no game that could be wrong, so its fault is cleared.
    has_needless_fault = (pl.col("skipped") | absent) & pl.col("fault").is_not_null()
    games = with_fault(games, has_needless_fault, fault_columns(None))
    games = games.with_columns(status=status_of())
    among_totals = games_a_row > 1 or reading.holds_totals
    games = games.with_columns(game_figures(rules, scoring.by_frame, among_totals))
    return as_table_of_games(games, scoring)


def scores_with_handicap(cells: pl.DataFrame, reading: GameReading) -> pl.Expr:
    """Return each game's score with handicap as the sheet records it, or null if it does not.

    `cells` has some of the file's rows as text, and `reading` says which columns hold those scores.
    The result has a value for each game, reading across each row in turn.
    """
    columns = reading.columns("handicap_game")
    if not columns:
        return pl.lit(None, pl.Int32)
    return pl.lit(read_totals(cells_by_game(cells, columns))["recorded"])


def with_running_totals(games: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """Add each game's running totals, `running_1` and so on, by summing its frames' points."""
    total = pl.zeros(len(games), pl.Int64, eager=True)
    totals = []
    for frame, name in enumerate(running_names(rules), 1):
        total = total + games[f"frame_{frame}"]
        totals.append(total.alias(name))
    return games.with_columns(totals)


def recorded_by_row(cells: pl.DataFrame, reading: GameReading) -> pl.DataFrame:
    """Return what each row records for all of its games, such as the team, date and handicap.

    `cells` has some of the file's rows as text, and `reading` gives the role of each column. The
    result has `line`, and a column for each such role that the table has, named after the role. It
    has no column for the bowler, whose name `row_kinds` reads.
    """
    columns = [cells["line"]]
    for role in ("team", "opponent", *WHEN, "after_week"):
        columns += [cells[name].alias(role) for name in reading.columns(role)]
    if names := reading.columns("league"):
        league = pl.concat_str(names, separator=" ", ignore_nulls=True)
        columns.append(cells.select(league=league).to_series())
    for role in ("average", "handicap"):
        for name in reading.columns(role):
            columns.append(
                read_distinct(cells.select(name), read_figure, pl.Int32)[name].alias(role)
            )
    for role in ("game_number", "position"):
        for name in reading.columns(role):
            # The cell's only number, as in `2`, `2.0`, `2nd` or `Game 2`.
            number = cells[name].str.extract(r"^\D*([0-9]{1,9})(?:\.0)?\D*$")
            columns.append(number.cast(pl.Int32).alias(role))
    return pl.DataFrame(columns)


# Each game's status and figures.


@cache
def status_of() -> pl.Expr:
    """Return each game's status: the first of the cases below that fits, or else complete."""
    cases = {
        "skipped": pl.col("skipped"),
        "absent": absent,
        "invalid": ending == "invalid",
        "overlong": ending == "overlong",
        "mismatch": pl.col("fault").is_not_null(),
        "total_only": (begun == 0) & recorded.is_not_null(),
        "partial": ending == "partial",
    }
    chosen = pl.lit("complete", STATUS)
    for name, fits in reversed(cases.items()):  # so that an earlier case overrides a later one
        chosen = pl.when(fits).then(pl.lit(name, STATUS)).otherwise(chosen)
    return chosen


@cache
def game_figures(rules: Rules, by_frame: bool, among_totals: bool) -> list[pl.Expr]:
    """Return the columns of each game's final figures, which are null where they do not apply.

    They are `score`, `strikes`, `spares`, `max_possible` and `percentile`, and with `by_frame` the
    running total of each frame that was begun. A game with only a total has just a score and a
    percentile. A skipped, absent or invalid game has no figures.

    `among_totals` says that the table holds totals, or several games in a row. A blank game then
    has no score, since a spreadsheet would count a 0 in its averages.
    """
    score = pl.col("score")
    is_scored = ~pl.col("status").is_in(["skipped", "absent", "invalid"])
    if among_totals:
        is_scored &= has_game()
    is_total = (begun == 0) & recorded.is_not_null()
    has_balls = is_scored & ~is_total
    final = pl.when(has_balls).then(score).when(is_scored).then(recorded)
    finished_score = pl.when(is_total | (ending != "partial")).then(final)
    running = enumerate(running_names(rules) if by_frame else [])
    return [
        final.alias("score"),
        pl.when(has_balls).then("strikes"),
        pl.when(has_balls).then("spares"),
        pl.when(has_balls).then(score + pl.col("to_come")).alias("max_possible"),
        percentile_of(finished_score, rules).alias("percentile"),
        *(pl.when(has_balls & (begun > frame)).then(name) for frame, name in running),
    ]


def as_table_of_games(games: pl.DataFrame, scoring: Scoring) -> pl.DataFrame:
    """Return checked games with just the columns of the table of games, in their order.

    `GAMES` lists those columns, and one that `games` lacks is filled with nulls. If `scoring` asks
    for scores by frame, the running totals follow.
    """
    running = running_names(scoring.rules) if scoring.by_frame else []
    present = set(games.columns)
    columns = (
        name if name in present else pl.lit(None, dtype).alias(name)
        for name, dtype in GAMES.items()
    )
    return games.select(*columns, *running)
