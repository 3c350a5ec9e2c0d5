"""Whether a bowler's scores have changed by more than luck explains, lately or over the record."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from pinset.bowlers.model import LEVELS, Places, Population, level_of, pin_noise

STANDARD_ERRORS = 2.5
"""A steady bowler shows a change this large about one time in eighty."""
RECENT_GAMES, EARLIER_GAMES, FEWEST_GAMES = 18, 36, 6
FEWEST_FOR_STEADY = 9
"""Recent games. With fewer, luck can hide a change of over 35 pins, so no change is no news."""
FEWEST_FOR_LONG_TREND = 36
"""Games in all. A shorter record says nothing that the recent trend does not."""
GAMES_A_SLICE = 100_000
"""A long history is read in slices, to keep the memory small."""


def margin_of_luck(sums: pl.DataFrame, population: Population) -> pl.Expr:
    """Return how far apart luck may put two means of each bowler's games.

    Luck has two parts: each game's own, and the form that a night's games share. `per_game` and
    `per_night` say how much of each part's variance is left in the difference of the means.
    Both parts are those of a bowler whose average is `mean`.
    """
    levels = level_of(sums["mean"].to_numpy(), population.rules)
    variance, worth = (np.interp(levels, LEVELS, figure) for figure in pin_noise(population.rules))
    luck = sums["per_game"] * variance + sums["per_night"] * (worth * population.form) ** 2
    return STANDARD_ERRORS * pl.lit(luck).sqrt()


def trends(games: pl.DataFrame, population: Population) -> pl.DataFrame:
    """Compare each bowler's recent games with the ones before, if there are enough to tell.

    A `bowler`'s row has the `change` from the mean of the `earlier` games to that of the `recent`
    ones, the `margin` within which luck explains it, and its `direction`. The `trend` is a change
    beyond the margin, and otherwise null.
    """
    from_end = pl.int_range(pl.len(), 0, -1).over("bowler")
    is_recent = from_end <= (pl.len().over("bowler") // 2).clip(upper_bound=RECENT_GAMES)
    window = games.with_columns(recent=is_recent).filter(from_end <= RECENT_GAMES + EARLIER_GAMES)

    def of_both(figure: str) -> list[pl.Expr]:
        column = pl.col(figure)
        return [column.filter("recent"), column.filter(~pl.col("recent"))]

    (recent, earlier), nights = of_both("score"), of_both("night")
    sums = window.group_by("bowler").agg(
        change=recent.mean() - earlier.mean(),
        mean=pl.mean("score"),
        recent=recent.len(),
        earlier=earlier.len(),
        per_game=1 / recent.len() + 1 / earlier.len(),
        per_night=1 / nights[0].n_unique() + 1 / nights[1].n_unique(),
    )
    sums = sums.filter(pl.col("recent") >= FEWEST_GAMES)
    change, margin = pl.col("change"), margin_of_luck(sums, population)
    is_clear = change.abs() >= margin
    direction = (
        pl.when(is_clear)
        .then(pl.when(change > 0).then(pl.lit("up")).otherwise(pl.lit("down")))
        .when(pl.col("recent") >= FEWEST_FOR_STEADY)
        .then(pl.lit("steady"))
    )
    return sums.select(
        "bowler",
        "recent",
        "earlier",
        change=change.round().cast(pl.Int64),
        margin=margin.ceil().cast(pl.Int64),
        trend=pl.when(is_clear).then(change).round().cast(pl.Int64),
        direction=direction,
    ).drop_nulls("direction")


def outer_thirds(games: pl.DataFrame, bowled: Places) -> Iterator[pl.DataFrame]:
    """Yield the games in each bowler's first and last third, in slices, each with `is_last`.

    `bowled` is each bowler's number of games. One who has too few for a long trend is left out.
    """
    seen = np.zeros_like(bowled)
    for part in games.select("bowler", "night", "score").iter_slices(GAMES_A_SLICE):
        bowlers = part["bowler"].to_numpy()
        in_slice = part.select(pl.int_range(pl.len()).over("bowler")).to_series().to_numpy()
        place, in_all = seen[bowlers] + in_slice, bowled[bowlers]
        is_first, is_last = place < in_all // 3, place >= in_all - in_all // 3
        is_wanted = (is_first | is_last) & (in_all >= FEWEST_FOR_LONG_TREND)
        yield part.with_columns(is_last=is_last).filter(is_wanted)
        seen += np.bincount(bowlers, minlength=len(bowled))


def sums_of_nights(thirds: pl.DataFrame) -> pl.DataFrame:
    """Sum some of `outer_thirds` for each bowler and third: each night's games and pins, their
    squares and their product. The sums of several slices can be added."""
    games, pins = pl.col("games"), pl.col("pins")
    nights = thirds.group_by("bowler", "is_last", "night").agg(
        games=pl.len().cast(pl.Int64), pins=pl.col("score").cast(pl.Int64).sum()
    )
    return nights.group_by("bowler", "is_last").agg(
        games.sum(),
        pins.sum(),
        games_squared=(games * games).sum(),
        games_by_pins=(games * pins).sum(),
        pins_squared=(pins * pins).sum(),
    )


def scatter_of_nights() -> pl.Expr:
    """Return the variance of a third's mean, as the bowler's own nights show it.

    Each night's pins lie some way from what the mean would give its games. This is the sum of the
    squares of those gaps, multiplied out, over the square of the games.
    """
    mean = pl.col("pins") / pl.col("games")
    gaps_squared = (
        pl.col("pins_squared")
        - 2 * mean * pl.col("games_by_pins")
        + mean**2 * pl.col("games_squared")
    )
    return gaps_squared.clip(lower_bound=0) / pl.col("games") ** 2


def long_trends(games: pl.DataFrame, population: Population) -> pl.DataFrame:
    """Compare the last third of each bowler's games with the first, if there are enough to tell.

    `games` is the whole record, as in `History.games`. A `bowler`'s row has the number of games in
    a `third`, the `first_mean` and `last_mean`, the `change` between them, and the `margin` within
    which luck explains it. The `long_trend` is a change beyond the margin, and otherwise null.
    """
    bowled = np.bincount(games["bowler"].to_numpy())
    no_games = games.clear().with_columns(is_last=False)
    parts = [sums_of_nights(no_games), *map(sums_of_nights, outer_thirds(games, bowled))]
    thirds = pl.concat(parts).group_by("bowler", "is_last").sum().sort("bowler", "is_last")
    third, mean = pl.col("games"), pl.col("pins") / pl.col("games")
    sums = thirds.group_by("bowler", maintain_order=True).agg(
        third=third.first(),
        first_mean=mean.first(),
        last_mean=mean.last(),
        change=(pl.last("pins") - pl.first("pins")) / third.first(),
        mean=mean.mean(),
        per_game=(1 / third).sum(),
        # A night's form counts once for each of its games, so its variance counts by their square.
        per_night=(pl.col("games_squared") / third**2).sum(),
        own_margin=STANDARD_ERRORS * scatter_of_nights().sum().sqrt(),
    )
    # Some bowlers vary more from night to night than the file's others do.
    margin = pl.max_horizontal(margin_of_luck(sums, population), "own_margin")
    change = pl.col("change")
    return sums.select(
        "bowler",
        "third",
        "first_mean",
        "last_mean",
        change=change.round().cast(pl.Int64),
        margin=margin.ceil().cast(pl.Int64),
        long_trend=pl.when(change.abs() >= margin).then(change).round().cast(pl.Int64),
    )
