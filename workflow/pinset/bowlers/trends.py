"""Whether a bowler's scores have changed by more than luck explains, lately or over the record."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from pinset.bowlers.model import Places, Population, level_of, pin_noise_at

STANDARD_ERRORS = 2.5
"""A steady bowler shows a change this large about one time in eighty."""
RECENT_GAMES = 18
EARLIER_GAMES = 36
"""The trend compares up to `RECENT_GAMES` with up to this many games before them."""
FEWEST_GAMES = 6
"""With fewer recent games than this, a bowler has no trend."""
FEWEST_FOR_STEADY = 9
"""With fewer recent games, luck can hide a change of over 35 pins, so none is called steady."""
FEWEST_FOR_LONG_TREND = 36
"""A record of fewer games says nothing that the recent trend does not."""
GAMES_A_SLICE = 100_000
"""A long history is read in slices, to keep the memory small."""


def margin_of_luck(sums: pl.DataFrame, population: Population) -> pl.Expr:
    """Return the gap that luck alone may put between the means of two runs of a bowler's games.

    The gap is in pins, and is `STANDARD_ERRORS` standard errors. `sums` has a row for each bowler,
    with their average as `mean`.

    Luck has two parts: each game's own, and the form that a night's games share, which `population`
    gives. The variance of the gap is the first part's variance times the column `per_game`, plus
    the second's times `per_night`. For runs of 18 and 36 games, `per_game` is 1/18 + 1/36.
    """
    levels = level_of(sums["mean"].to_numpy(), population.rules)
    game_variance, pins_per_level = pin_noise_at(levels, population.rules)
    form_variance = (pins_per_level * population.form) ** 2
    luck = sums["per_game"] * game_variance + sums["per_night"] * form_variance
    return STANDARD_ERRORS * pl.lit(luck).sqrt()


def trends(games: pl.DataFrame, population: Population) -> pl.DataFrame:
    """Compare each bowler's recent games with the ones before, if there are enough to tell.

    A `bowler`'s row has the numbers of `recent` and `earlier` games, and the `change` in mean score
    from the earlier to the recent. `margin` is the change that luck alone may explain, given how
    form varies in the `population`.

    If the change reaches the margin, it is also the `trend`, and the `direction` is "up" or "down".
    Otherwise `trend` is null, and the direction is "steady". A bowler with too few games to tell
    has no row.
    """
    from_end = pl.int_range(pl.len(), 0, -1).over("bowler")
    is_recent = from_end <= (pl.len().over("bowler") // 2).clip(upper_bound=RECENT_GAMES)
    window = games.with_columns(recent=is_recent).filter(from_end <= RECENT_GAMES + EARLIER_GAMES)

    recent = pl.col("score").filter("recent")
    earlier = pl.col("score").filter(~pl.col("recent"))
    recent_nights = pl.col("night").filter("recent").n_unique()
    earlier_nights = pl.col("night").filter(~pl.col("recent")).n_unique()

    sums = window.group_by("bowler").agg(
        change=recent.mean() - earlier.mean(),
        mean=pl.mean("score"),
        recent=recent.len(),
        earlier=earlier.len(),
        per_game=1 / recent.len() + 1 / earlier.len(),
        per_night=1 / recent_nights + 1 / earlier_nights,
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
    """Yield the first third and the last third of each bowler's games, a slice at a time.

    The column `is_last` says which third a game is in. `bowled` has each bowler's number of games.
    A bowler who has too few for a long trend is left out.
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
    """Return the sums over nights that a long trend needs, for each `bowler` and `is_last`.

    `thirds` has games from the first and last thirds of each bowler's games, and `is_last` says
    which. Each night has a number of games and of pins. The result sums these two, their squares
    and their product. The results for several slices of the games can be added.
    """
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
    """Return an expression for the variance of a bowler's mean score, judged from their nights.

    It is for the first or last third of a bowler's games. It reads sums over those nights: of
    `games`, of `pins`, of their squares and of their product.

    A night's gap is its pins less what its games would score at the mean. The variance is the sum
    of the squared gaps, over the square of the number of games. The sum is multiplied out here, so
    that it needs no single night's figures.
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

    `games` has the `bowler`, `night` and `score` of every game, in order of time. A `bowler`'s row
    has the number of games in a `third`, the `first_mean` and `last_mean`, and the `change` between
    them. `margin` is the change that luck alone may explain. The `long_trend` is the change if it
    reaches the margin, and otherwise null.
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
