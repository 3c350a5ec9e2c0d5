"""Telling a bowler's several series in one night apart, as in a double-header or two squads.

A series ends when the game numbers start again, or when the file changes.
"""

import polars as pl

SERIES_A_FILE = 2**32
"""More than any file has lines, so that each file's series have numbers of their own."""
NIGHT = ["bowler", "night"]

number = pl.col("game_number")


def first_of_the_file() -> pl.Expr:
    """Return an expression for the lowest number that a series in each game's `file` can have.

    Each file has a range of numbers to itself, so that no series spans two files.
    """
    return pl.col("file").cast(pl.Int64) * SERIES_A_FILE


def repeated_series(games: pl.DataFrame) -> pl.Series | None:
    """Tell a bowler's series apart where one night has several, as in a double-header.

    Return a number for each game, which the games of one series share. It is null in a night with
    just one series. If no night has several, return None.

    A night has several series if two of a bowler's games in it have the same number, as in games 1
    2 3 1 2 3. A game's number is its `game_number`, or else its `place` in its row. The games must
    be in the order of their files' rows, and the series' numbers rise in that order.
    """
    written = [name for name in ("game_number", "place") if name in games.columns]
    if not written:
        return None
    again = nights_with_a_number_twice(games, pl.coalesce(written))
    if again.is_empty():
        return None
    rows = games.select(*NIGHT, "file", "line", *written).with_row_index("row")
    rows = rows.join(again, NIGHT, "semi", maintain_order="left")
    in_file = pl.col("line")  # where a row holds a whole series
    if "game_number" in written:
        rows = with_restarts(rows)
        in_file = pl.col("restarts")
        if "place" in written:
            in_file = pl.when(pl.col("place").is_null() | number.is_not_null()).then(in_file)
            in_file = in_file.otherwise("line")
    series = rows.select(first_of_the_file() + in_file).to_series()
    return pl.repeat(None, len(games), dtype=pl.Int64, eager=True).scatter(rows["row"], series)


def nights_with_a_number_twice(games: pl.DataFrame, number: pl.Expr) -> pl.DataFrame:
    """Return each `bowler` and `night` in which two games have the same `number`.

    `number` is a game's number in its series, so two first games mean that the night has two
    series.
    """
    # Sorting one hash for each game takes far less memory than grouping by three columns.
    key = pl.col("bowler").hash(1) ^ pl.col("night").hash(2) ^ number.hash(3)
    keys = games.lazy().filter(number.is_not_null()).select(key).collect().to_series().sort()
    twice = keys.filter(keys == keys.shift())
    if twice.is_empty():
        return games.select(NIGHT).clear()
    return games.filter(key.is_in(twice.implode())).select(NIGHT).unique()


def with_restarts(games: pl.DataFrame) -> pl.DataFrame:
    """Add the column `restarts`, which numbers a bowler's series of one night from 0.

    It counts how often the `game_number` has started again that night, in that file. Games 1 2 3 1
    2 3 are two series. So are 3 2 1 3 2 1, where the newest come first, and 1 1 2 2 3 3, where the
    rows are sorted by game.
    """
    own = [*NIGHT, "file"]
    step = pl.col("step")  # from the number of the game before to this game's
    games = games.with_columns(step=number.forward_fill().diff().over(own))
    games = games.with_columns(step=pl.when(number.is_not_null()).then(step))
    ups = (step > 0).sum().over(own)
    downs = (step < 0).sum().over(own)
    stays = (step == 0).sum().over(own)
    games = games.with_columns(
        starts_again=pl.when(downs > ups).then(step >= 0).otherwise(step <= 0).fill_null(False),
        is_sorted_by_game=(stays > 1) & (stays >= ups + downs),
    )
    return games.with_columns(
        restarts=pl.when("is_sorted_by_game")
        .then(pl.int_range(pl.len()).over(*own, "game_number"))
        .otherwise(pl.col("starts_again").cum_sum().over(own))
    )
