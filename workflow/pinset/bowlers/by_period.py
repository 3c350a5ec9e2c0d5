"""Tables with a row for each bowler and period, as `--per` asks."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import polars as pl

from pinset.bowlers.history import GAMES_A_COUNT, History, balls_table, count_later


def histories_of_periods(history: History) -> Iterator[tuple[History, pl.Series]]:
    """Split a history by period, and yield it in batches that treat each period as a new bowler.

    If Ann bowled in January and in February, a batch has two "bowlers" named Ann. So the code that
    gives a figure for each bowler gives it for each period too. With each batch comes the period of
    each of its "bowlers", in the order of their numbers.

    There are batches because the counts of balls for all periods at once would take more room than
    the games.
    """
    games = history.games.select("bowler", "night", "score", pl.col("^series$"), "period", "row")
    games = games.sort("bowler", "period", nulls_last=True)
    pair_number = pl.struct("bowler", "period").rle_id()
    pair_numbers = games.select(pair_number).to_series()
    start = 0
    while True:  # a history with no games still gives one batch, and so a table with its columns
        stop = min(start + GAMES_A_COUNT, len(games))
        if stop:  # a period's games stay together
            stop = pair_numbers.search_sorted(pair_numbers[stop - 1], side="right")
        batch = games[start:stop]
        pairs = batch.filter(pair_number.is_first_distinct())
        batch = batch.with_columns(bowler=pair_number)
        batch, shots = count_later(batch, history.tapes, history.rules)
        names = history.names[pairs["bowler"]]
        balls = balls_table(shots, history.rules)
        yield replace(history, names=names, games=batch, balls=balls), pairs["period"]
        if stop == len(games):
            return
        start = stop


def by_period(history: History, table_of: Callable[[History], pl.DataFrame]) -> pl.DataFrame:
    """Return a table of figures with rows for each bowler and period.

    `table_of` makes such a table for a whole history, with each `bowler` as a number. The result
    begins with the bowler's name and the `period`, and then has that table's other columns.
    """
    parts = []
    for own, periods in histories_of_periods(history):
        table = table_of(own)
        numbers = table["bowler"]
        who = pl.DataFrame({"bowler": own.names[numbers], "period": periods[numbers]})
        parts.append(who.cast(pl.String).hstack(table.drop("bowler")))
    return pl.concat(parts)
