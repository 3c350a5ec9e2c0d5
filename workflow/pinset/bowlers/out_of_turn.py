"""Games that were bowled out of turn, as pre-bowls and make-ups are.

A game counts for its `week`. Its `after` is the last league night before it was bowled, or null if
it was bowled on its own night. Both are places in the calendar, and before the first night is -1.
"""

from collections.abc import Sequence

import polars as pl

from pinset.bowlers.calendar import Calendar, weeks_around
from pinset.files.names import name_keys

SAID_ONCE = 1 / 3
"""With this share blank, a column is filled in only where it changes, as merged cells are."""

week = pl.col("week")
after = pl.col("after")
day = pl.col("day")


def filled_in(column: pl.Expr) -> pl.Expr:
    """Return a column with its blanks filled from the row above, where that is plainly meant.

    A column with many blanks (a share of at least `SAID_ONCE`) is taken to be written only where it
    changes, so each blank takes the value above it. In any other column, a blank is filled only if
    the values above and below it agree.
    """
    above, below = column.forward_fill(), column.backward_fill()
    is_habit = column.is_null().mean() >= SAID_ONCE
    return pl.when(is_habit | (above == below) | column.is_not_null()).then(above)


def shared_with_team_mates(rows: pl.DataFrame, side: Sequence[str]) -> pl.DataFrame:
    """Spread a make-up or a pre-bowl that is noted on one row to the team-mates it also covers.

    The rows have the `week` that they count for, and their `after` as written: the last night
    before they were really bowled. `side` names the columns that one team's night has in common.
    Return the rows with the `after` that holds for each, which is null if on time.

    Take a team's rows for week 5. If one says after week 6, the match was made up, and that holds
    for the whole team. So does after week 5, if no row names an earlier week.

    If no row names a later week, a row that says after week 3 is a pre-bowl. Beside it, a row that
    says after week 5 was bowled on time. A blank row is on time too if there is such a row, and
    otherwise goes with the pre-bowl. As that is not certain, a blank row beside a pre-bowl also
    gets the pre-bowl's night as its `perhaps_after`.
    """
    is_ahead = after < week
    has_prebowl = is_ahead.any().over(side) & ~(after > week).any().over(side)
    rows = rows.with_columns(is_prebowl=has_prebowl & is_ahead, has_prebowl=has_prebowl)
    is_on_time = pl.col("has_prebowl") & (after == week)
    of_the_team = pl.when(~is_on_time.any().over(side)).then(after.max().over(side))
    last_prebowl = pl.when("is_prebowl").then(after).max().over(side)
    return rows.with_columns(
        after=pl.when("is_prebowl").then(after).otherwise(of_the_team),
        perhaps_after=pl.when(after.is_null()).then(last_prebowl),
    ).drop("is_prebowl", "has_prebowl")


def after_in_season(place: int, text: str, calendar: Calendar) -> int | None:
    """Return the index, in the calendar, of the night that a row's "After week" cell names.

    `text` is that cell, which holds a week or a date. The result is None if it holds neither.

    `place` is the index of the row's own week. It serves only to choose the season in which to
    look, since every season has a week 3. A time before that season's first night gives the index
    one below that night's.
    """
    season = calendar.seasons[place]
    places = [n for n, own in enumerate(calendar.seasons) if own == season]
    own_weeks = calendar._replace(
        names=[calendar.names[n] for n in places], days=[calendar.days[n] for n in places]
    )
    around = weeks_around(text, own_weeks)
    if around is None:
        return None
    up_to, _ = around
    return places[up_to] if up_to >= 0 else places[0] - 1


def afters_of(rows: pl.DataFrame, calendar: Calendar) -> pl.DataFrame:
    """Work out when each line of a file was really bowled, from the file's column "After week".

    The result has a row for each `line`. Its `after` is the calendar's index of the last league
    night before it was bowled, or null if it was bowled on time. `is_unread` is true if its "After
    week" cell is filled in, but names no week.

    `rows` has the `line`, `week`, `team`, `bowler` and `after_week` of every row, even one with no
    game, since one row's cell may speak for its whole team.
    """
    written = rows.select("week", "after_week").drop_nulls().unique()
    nights = [after_in_season(place, text, calendar) for place, text in written.rows()]
    written = written.with_columns(after=pl.Series(nights, dtype=pl.Int32))
    rows = rows.join(written, ["week", "after_week"], "left", maintain_order="left")
    rows = rows.with_columns(
        who=pl.coalesce(name_keys(filled_in(pl.col("team"))), pl.col("bowler").cast(pl.String)),
        is_unread=pl.col("after_week").is_not_null() & after.is_null(),
    )
    rows = shared_with_team_mates(rows, ["week", "who"])
    return rows.select("line", "after", "is_unread").unique("line", keep="first")


def by_after_weeks(games: pl.DataFrame) -> pl.DataFrame:
    """Move pre-bowls and make-ups to where they were really bowled, and number the nights anew.

    The games must be in order of `night`. A game's `after` is the last night before it was bowled,
    or null if it was bowled on time. If week 3 is made up after week 5, the order becomes weeks 4,
    5, 3, 6.
    """
    turn = pl.struct(
        bowled=pl.coalesce(after, "night"), is_moved=after.is_not_null(), counts_for="night"
    )
    return games.with_columns(night=turn.rank("dense")).sort("night", maintain_order=True)


def with_days_bowled(games: pl.DataFrame) -> pl.DataFrame:
    """Add the columns `day_bowled` and `is_early`, which show games bowled out of turn.

    The games must be in order of `night`. `day_bowled` is a game's `day`, or that of the game
    before if it has none. A game is early if its bowler has a later date in an earlier week: week 4
    on 8 March is early if week 3 was made up on 10 March.
    """
    games = games.with_columns(day_bowled=day.forward_fill().backward_fill())
    bowled = pl.col("day_bowled")
    return games.with_columns(
        is_early=day.is_not_null() & (bowled < day.cum_max().over("bowler")).fill_null(False)
    )


def by_dates(games: pl.DataFrame) -> pl.DataFrame:
    """Move pre-bowls and make-ups to the days when they were bowled, and number the nights anew.

    The games must be in order of `night`, and have a `day_bowled`. A bowler's series stays
    together, and goes by its first day. Series of one day keep the order of their weeks.
    """
    own_series = [name for name in ("bowler", "night", "series") if name in games.columns]
    first_day = pl.min("day_bowled").over(own_series)
    turn = pl.struct(bowled=first_day, counts_for="night")
    return games.with_columns(night=turn.rank("dense")).sort("night", maintain_order=True)
