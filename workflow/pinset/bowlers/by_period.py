"""Tables with a row for each bowler and period, as `--per` asks."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import polars as pl

from pinset.bowlers.history import GAMES_A_COUNT, History, balls_table, count_later


def histories_of_periods(history: History) -> Iterator[tuple[History, pl.Series]]:
    """Yield histories in which each bowler's period stands as a bowler, with those periods.

    They come a few at a time, since the balls of all periods would take more room than the games.
    """
    games = history.games.select("bowler", "night", "score", pl.col("^series$"), "period", "row")
    games = games.sort("bowler", "period", nulls_last=True)
    pair = pl.struct("bowler", "period").rle_id()
    pairs = games.select(pair).to_series()
    start = 0
    while True:
        stop = min(start + GAMES_A_COUNT, len(games))
        if stop:  # a period's games stay together
            stop = pairs.search_sorted(pairs[stop - 1], side="right")
        batch = games[start:stop]
        firsts = batch.filter(pair.is_first_distinct())
        batch, shots = count_later(batch.with_columns(bowler=pair), history.tapes, history.rules)
        names, balls = history.names[firsts["bowler"]], balls_table(shots, history.rules)
        yield replace(history, names=names, games=batch, balls=balls), firsts["period"]
        if (start := stop) == len(games):
            return


def by_period(history: History, table_of: Callable[[History], pl.DataFrame]) -> pl.DataFrame:
    """Return a table with rows for each bowler and period.

    `table_of` gives a history's table, in which each `bowler` goes by number.
    """
    parts = []
    for own, periods in histories_of_periods(history):
        table = table_of(own)
        numbers = table["bowler"]
        who = pl.DataFrame({"bowler": own.names[numbers], "period": periods[numbers]})
        parts.append(who.cast(pl.String).hstack(table.drop("bowler")))
    return pl.concat(parts)
