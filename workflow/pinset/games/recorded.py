"""Checking the figures that a sheet records against its games: scores, running totals and series.

Each `check_` function takes scored games, and returns them with a fault where a figure is wrong.
"""

from collections.abc import Sequence

import polars as pl

from pinset.bowling.faults import fault_columns
from pinset.bowling.rules import Rules
from pinset.games.columns import (
    absent,
    begun,
    flaw,
    is_sound,
    percentile_of,
    pins,
    recorded,
    total_text,
    with_fault,
)
from pinset.games.schema import running_names
from pinset.games.series import row_sums
from pinset.recognition.headings import Basis, GameReading
from pinset.recognition.words import read_totals


def check_recorded_totals(
    games: pl.DataFrame, cells: pl.DataFrame, reading: GameReading, rules: Rules
) -> pl.DataFrame:
    """Give a fault to each game whose recorded score or running totals cannot be right.

    A score or a running total is wrong if the game's balls make another. A total with no balls is
    wrong if no game can score it. `cells` holds the file's rows that the games came from, and
    `reading` says which of its columns have the totals.
    """
    if reading.has_totals:
        games = check_lone_totals(games, rules)
    if running := reading.columns("running"):
        games = check_running(games, cells.select(running), rules)
    score_columns = reading.columns("score")
    if score_columns and reading.games_a_row == 1 and not reading.mostly_totals:
        games = check_score(games, cells[score_columns[0]])
    return games


def check_lone_totals(games: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """Make invalid each game that has a total but no balls, if that total cannot be a score.

    For example, 301 is impossible in ten-pin, and `18o` cannot be read.
    """
    if games["begun"].min():  # every game that is still valid has balls
        return games
    impossible = flaw.is_not_null() | (
        recorded.is_not_null() & percentile_of(recorded, rules).is_null()
    )
    fault = fault_columns(flaw.fill_null("impossible_total"), written=total_text)
    return with_fault(games, (begun == 0) & is_sound & impossible, fault, invalid=True)


def check_score(games: pl.DataFrame, written: pl.Series) -> pl.DataFrame:
    """Give a fault to each game whose balls do not make its recorded score.

    `written` is the table's column of scores. A game with no cell there is not checked.
    """
    differs = (recorded != pl.col("score")).fill_null(False) | flaw.is_not_null()
    fault = fault_columns("score_differs", written=total_text, expected=pl.col("score"))
    return with_fault(games, (begun > 0) & is_sound & differs & written.is_not_null(), fault)


def check_running(games: pl.DataFrame, cells: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """Give a fault to each game with a wrong running total, and name the first frame that has one.

    `cells` holds the recorded running totals as text, with a column for each frame.
    """
    wrong = []
    for frame, (name, column) in enumerate(zip(running_names(rules), cells, strict=False)):
        totals = read_totals(column)
        # An unreadable total becomes -1, which differs from every score.
        total = totals.select(pl.when(flaw.is_null()).then(recorded).otherwise(-1)).to_series()
        # A 0 under a frame not yet bowled is a blank.
        differs = (pl.col(name) != total) & ((begun > frame) | (total != 0))
        wrong.append(pl.when(differs).then(frame))
    first = pl.col("wrong_frame")
    fault = fault_columns(
        "running_differs",
        frame=first + 1,
        written=pl.concat_arr(cells.columns).arr.get(first).str.strip_chars(),
        expected=pl.concat_arr(running_names(rules)).arr.get(first),
    )
    games = games.with_columns(*cells, wrong_frame=pl.coalesce(wrong))
    return with_fault(games, (begun > 0) & is_sound & first.is_not_null(), fault)


def series_sum(basis: Basis, *, with_absent: bool) -> pl.Expr:
    """Return what each row's series should be, if the sheet adds it up on this basis.

    The expression is for a table with the columns of `sums_for_series`, and each row's `handicap`.
    `with_absent` says whether the scores that are written for absences count too.
    """
    if basis is Basis.HANDICAP_GAMES:
        return pl.col("handicap_pins")
    scratch = pl.col("pins")
    games = pl.col("games")
    if with_absent:
        scratch += pl.col("absent_pins")
        games += pl.col("absent_games")
    times_handicap_is_added = {
        Basis.SCRATCH: pl.lit(0),
        Basis.HANDICAP_EACH_GAME: games,
        Basis.HANDICAP_ONCE: pl.lit(1),
    }
    return scratch + pl.col("handicap").fill_null(0) * times_handicap_is_added[basis]


def sums_for_series(games: pl.DataFrame, games_a_row: int) -> pl.DataFrame:
    """Return, for each of the file's rows, the sums of its games that a series may be made of.

    `pins` and `games` are of the games bowled; `absent_pins` and `absent_games` are of absences.
    `handicap_pins` adds up the recorded scores with handicap.
    `unknown` counts the games with a fault, and `unwritten` the absences with no score.
    """
    return row_sums(
        games,
        games_a_row,
        pins=pl.when(~absent).then(pins()),
        games=~absent & pins().is_not_null(),
        absent_pins=pl.when(absent).then(recorded),
        absent_games=absent,
        handicap_pins=pl.col("handicap_game"),
        unknown=~is_sound,
        unwritten=absent & recorded.is_null(),
    )


def compare_series(sums: pl.DataFrame, written: pl.Series, bases: Sequence[Basis]) -> pl.DataFrame:
    """Check each row's recorded series against the sum of the row's games.

    `written` holds the series as text. `bases` are the ways in which the sheet may add one up, such
    as with or without handicap. A series is right if it fits any of them. `sums` has each row's
    `handicap`, and the totals of its pins and games from `sums_for_series`.

    The result has three columns. `differs` says that the series is wrong, and `sum` is the figure
    to quote in its place. `is_zero` says that the series is 0 although pins were felled.
    """
    series = sums.hstack(read_totals(written).drop("absent"))
    allowed = [
        series_sum(basis, with_absent=with_absent)
        for basis in bases
        for with_absent in (False, True)
    ]
    plainest = allowed[0]
    fits = pl.any_horizontal(recorded == total for total in allowed)
    # A blind score that is not written may still be in the series.
    fits |= (pl.col("unwritten") > 0) & (recorded > plainest)
    # Where formulas were never calculated, the games with handicap are 0 too, and would fit.
    is_zero = (recorded == 0) & (pl.col("pins") > 0)
    is_checked = (pl.col("unknown") == 0) & (pl.col("games") > 0)
    differs = (flaw.is_not_null() | ~fits | is_zero) & is_checked
    return series.select(
        differs=differs.fill_null(False),
        is_zero=is_zero,
        sum=pl.when(is_zero).then("pins").otherwise(plainest),
    )


def check_series(
    games: pl.DataFrame, cells: pl.DataFrame, handicaps: pl.Series | None, reading: GameReading
) -> pl.DataFrame:
    """Give a fault to the games of each row whose recorded series is not the sum of its games.

    `cells` holds the file's rows that the games came from. `reading` says which columns have a
    series, and whether each may include handicap. `handicaps` has each row's handicap, if the table
    records one. A series may count the scores of absences, or leave them out. A row in which some
    game already has a fault cannot be checked.
    """
    sums = sums_for_series(games, reading.games_a_row)
    sums = sums.with_columns(handicap=pl.lit(handicaps).cast(pl.Int32))
    row_of_game = pl.int_range(len(games), dtype=pl.UInt32, eager=True) // reading.games_a_row
    for column, bases in zip(reading.columns("series"), reading.bases, strict=False):
        compared = compare_series(sums, cells[column], bases)
        if not compared["differs"].any():
            continue
        games = games.with_columns(*compared[row_of_game], series_text=cells[column][row_of_game])
        fault = fault_columns(
            pl.when("is_zero").then(pl.lit("series_zero")).otherwise(pl.lit("series_differs")),
            written=pl.col("series_text").str.strip_chars(),
            expected=pl.col("sum"),
        )
        games = with_fault(games, pl.col("differs") & is_sound & pins().is_not_null(), fault)
    return games
