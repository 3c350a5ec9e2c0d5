"""Put the games of one or more files in order of time. Start with `all_in_order`."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import polars as pl

from pinset.bowlers.calendar import (
    IN_THE_FILE,
    Calendar,
    Whens,
    calendar_of,
    named_week,
)
from pinset.bowlers.out_of_turn import afters_of, by_after_weeks, by_dates, with_days_bowled
from pinset.bowlers.series import first_of_the_file, repeated_series
from pinset.files.ledger import Ledger
from pinset.games.forms import tidied

ORDER_COLUMNS = ["line", "place", "game_number", "day", "file", "after", "day_bowled", "is_early"]
"""The columns that are kept only until the games are in order."""
SPLIT_NIGHTS = 1 / 5
"""Some nights are bowled in two parts, but not this share of them."""
NO_TIMES = f"the games are taken {IN_THE_FILE}, as it has no weeks and no dates"
"""A remark that only a page shows. A command's tally already ends by saying how it ordered."""

night = pl.col("night")


class FileGames(NamedTuple):
    """The games that count in one file, with what is needed to put them in order of time."""

    games: pl.DataFrame
    """If the file has weeks or dates, `night` is a number in `whens`. Otherwise it is the line."""
    whens: Whens
    ledger: Ledger
    assume: Callable[[str, Iterable[int]], None]
    """Notes in the file's ledger what was assumed about some of its lines."""
    numbers_games: bool
    """Whether the file gives each game's number in its night."""
    lineups: pl.DataFrame | None
    """Each row's `line`, `night`, `team`, `bowler` and `after_week`.

    It is None unless the file has a column "After week", which places pre-bowls and make-ups.
    """

    def order_in_words(self, by: str | None) -> str:
        """Return how the file's games were ordered, in words for a command's closing line.

        `by` is what the order follows, such as "date" or "week", or None if only the rows tell it.
        """
        if by is None:
            return "ordered as in the file"
        return f"ordered by {by}{'' if self.numbers_games else ', then by row'}"


def all_in_order(files: Sequence[FileGames]) -> tuple[pl.DataFrame, list[str]]:
    """Return the games of all the files in order of time, and sentences on what that assumes.

    The files share a calendar if all have weeks, or all have dates. Otherwise each file follows the
    one before it. Each file's ledger gains words such as "ordered by date", for its closing line.
    """
    # A file that gives nothing, such as a copy of another, has no say in the order.
    whens = [
        file.whens
        for file in files
        if len(file.games) or file.whens.has_weeks or file.whens.has_dates
    ]
    all_have_weeks = all(table.has_weeks for table in whens)
    all_have_dates = all(table.has_dates for table in whens)
    share_a_calendar = bool(whens) and (all_have_weeks or all_have_dates)
    groups = [files] if share_a_calendar else [[file] for file in files]
    assumptions = []
    if len(whens) > 1 and not share_a_calendar:
        assumptions.append("the files are taken to follow one another, in the order given")

    ordered = []
    first_night = 0
    for group in groups:
        games, by, assumed = in_order_of_time(group)
        ordered.append(games.with_columns(night + first_night) if first_night else games)
        first_night += games.select(night.max().fill_null(0)).item() + 1
        if len(games) or not whens:
            assumptions += assumed
        for file in group:
            file.ledger.layout += f"; {file.order_in_words(by)}"
    return pl.concat(ordered, how="diagonal_relaxed"), assumptions


def in_order_of_time(files: Sequence[FileGames]) -> tuple[pl.DataFrame, str | None, list[str]]:
    """Put the games of files that share a calendar in order of time.

    Return three things: the games, what they are ordered by, and sentences that say what the order
    assumes. They are ordered by "date", "week" or "season and week", or by None if only the rows
    tell the order. Remarks on particular lines go to the files' ledgers.

    A file with no weeks and no dates must be the only one in `files`.
    """
    if not any(file.whens.has_weeks or file.whens.has_dates for file in files):
        games = files[0].games
        if "line" in games.columns:
            games = games.with_columns(night="line")
        return games.drop(ORDER_COLUMNS, strict=False), None, [NO_TIMES]

    games, calendar = with_nights(files)
    if calendar.by:
        games = with_after_weeks(games, files, calendar)
    games = with_nights_for_first_rows(games)
    games = with_repeated_series(games, files)

    first_row_of_night = pl.int_range(pl.len()).min().over("bowler", "night")
    within_a_night = [name for name in ("day", "series", "game_number") if name in games.columns]
    games = games.sort(
        night if calendar.by else first_row_of_night, *within_a_night, maintain_order=True
    )
    if "after" in games.columns:
        games = by_after_weeks(games)
    elif calendar.by not in (None, "date") and all(file.lineups is None for file in files):
        games = in_order_of_dates(games, files)
    if len(files) > 1:  # a series ends where its file does
        games = games.with_columns(series=pl.coalesce(pl.col("^series$"), first_of_the_file()))
    return games.drop(ORDER_COLUMNS, strict=False), calendar.by, calendar.assumptions


def with_nights(files: Sequence[FileGames]) -> tuple[pl.DataFrame, Calendar]:
    """Return the files' games in one table, and the calendar that puts their nights in order.

    Each game gains its `night`, and its `when`, which is its date or week in words.

    The same weeks may come twice, as in a file of two seasons that are not named. Then the nights
    go by their dates instead. If dates do not settle it either, each unbroken run of a bowler's
    games in one week is a night, in the order of the file.
    """
    whens = [file.whens for file in files]
    calendar = calendar_of(whens)
    games = on_calendar(files, calendar)
    if calendar.by != "date" and comes_round_again(games):
        calendar = calendar_of(whens, by_weeks=False)
        games = on_calendar(files, calendar)
        if calendar.by != "date":
            why = "as a bowler's weeks come round again; a column of seasons would tell them apart"
            assumption = f"the nights are taken {IN_THE_FILE}, {why}"
            calendar = calendar._replace(by=None, assumptions=[assumption])
            visit = pl.struct("file", "night").rle_id().over("bowler")
            games = games.with_columns(night=visit, when=when_in_words(games, calendar))
    if "when" not in games.columns:
        games = games.with_columns(when=when_in_words(games, calendar))
    return games, calendar


def comes_round_again(games: pl.DataFrame) -> bool:
    """Say whether bowlers return to weeks that they have left, as in weeks 1, 2, 3, 1, 2, 3.

    That is the sign of several seasons that are not named. `games` has each game's `bowler`,
    `file`, `night` and `day`. A visit is an unbroken run of a bowler's games in one night. The
    answer is yes if there are clearly more visits than nights bowled.
    """
    is_dated = not games["day"].has_nulls()
    if is_dated:
        games = games.sort("day", "file", maintain_order=True)
    visit = night.rle_id().over("bowler", "file")
    visits = games.with_columns(visit=visit).group_by("bowler", "file", "visit").len()
    if not is_dated:  # rows that are sorted by game come back too, but with one game each time
        visits = visits.filter(pl.col("len") > 1)
    nights_bowled = games.select("bowler", "night").n_unique()
    return len(visits) > (1 + SPLIT_NIGHTS) * nights_bowled + 1


def on_calendar(files: Sequence[FileGames], calendar: Calendar) -> pl.DataFrame:
    """Return the files' games in one table, with the `night` and `day` that the calendar gives.

    Each game also gains `file`, which is its file's place among `files`.
    """
    parts = [
        file.games.drop("night").hstack(times[file.games["night"]]).with_columns(file=pl.lit(n))
        for n, (file, times) in enumerate(zip(files, calendar.tables, strict=True))
    ]
    return pl.concat(parts, how="diagonal")


def when_in_words(games: pl.DataFrame, calendar: Calendar) -> pl.Expr:
    """Return an expression for when each game was bowled: its date, or else its night's name.

    It is null in a history that is too long to keep details.
    """
    names = pl.Series(list(map(named_week, calendar.names)), dtype=pl.String)
    words = pl.coalesce(pl.col("day").cast(pl.String), pl.lit(names).gather(night))
    return words if "tape" in games.columns else pl.lit(None)


def with_after_weeks(
    games: pl.DataFrame, files: Sequence[FileGames], calendar: Calendar
) -> pl.DataFrame:
    """Add the column `after`, which places pre-bowls and make-ups among the league's nights.

    A game's `after` is the last night before it was really bowled, and is null if it was bowled on
    time. It comes from a sheet's column "After week". If no file fills in that column, the games
    are returned as they are. A cell of it that names no week is listed in its file's ledger.
    """
    afters = []
    for number, (file, times) in enumerate(zip(files, calendar.tables, strict=True)):
        if file.lineups is None or not file.lineups["after_week"].count():
            continue
        rows = tidied(file.lineups, ["team", "after_week"])
        lines = afters_of(rows.with_columns(week=times["night"][rows["night"]]), calendar)
        unread = lines.filter("is_unread")["line"]
        file.assume(
            "its After week names no week, and so does not place it among the games", unread
        )
        afters.append(lines.select("line", "after", file=pl.lit(number)))
    if not afters:
        return games
    for file in files:
        file.ledger.assume(
            "games with an After week are taken in the order in which they were bowled"
        )
    return games.join(pl.concat(afters), ["file", "line"], "left", maintain_order="left")


def with_nights_for_first_rows(games: pl.DataFrame) -> pl.DataFrame:
    """Give a night to each game whose `night` is null, since no row at or above it says when.

    Each such row of the file becomes a night of its own, before all the others. To make room, the
    other nights' numbers are raised, in the column `night` and in `after` if there is one.
    """
    room = (pl.col("line").filter(night.is_null()).max() + 1).fill_null(0)
    return games.with_columns(pl.col("^after$") + room, night=pl.coalesce(night + room, "line"))


def with_repeated_series(games: pl.DataFrame, files: Sequence[FileGames]) -> pl.DataFrame:
    """Add the column `series` if some bowler has several series in one night.

    The lines of those series are noted in their files' ledgers.
    """
    series = repeated_series(games)
    if series is None:
        return games
    games = games.with_columns(series=series)
    for (number,), rows in games.drop_nulls("series").partition_by("file", as_dict=True).items():
        files[number].assume("one of a bowler's several series in a night", rows["line"])
    return games


def in_order_of_dates(games: pl.DataFrame, files: Sequence[FileGames]) -> pl.DataFrame:
    """Reorder games that are sorted by week, if their dates show a pre-bowl or a make-up.

    The sign is a game that is dated before one of the same bowler's games in an earlier week. The
    lines of such games are noted in their files' ledgers.
    """
    if games["day"].drop_nulls().is_sorted():
        return games
    dated = with_days_bowled(games)
    if not dated["is_early"].any():
        return games
    for (number,), rows in dated.filter("is_early").partition_by("file", as_dict=True).items():
        what = "dated before a game of an earlier week, and taken in order of date"
        files[number].assume(what, rows["line"])
    return by_dates(dated)
