"""Keep just the games of the period that a user asks for, and say what is left out."""

from collections.abc import Sequence

import polars as pl

from pinset.bowlers.calendar import (
    Calendar,
)
from pinset.bowlers.ordering import FileGames, comes_round_again, on_calendar
from pinset.bowlers.period import labels_of, period_in_words, period_of, times_of
from pinset.errors import InputError, counted
from pinset.files.ledger import Ledger
from pinset.options import Options


def with_periods(files: Sequence[FileGames], options: Options) -> list[FileGames]:
    """Return the files with just the games of the period that the options ask for.

    With `--per month`, `year` or `season`, each game gains its `period`. Each file's ledger is told
    how many games are left out, and a period with no game is refused.
    """
    times = times_of([file.whens for file in files])
    asked = period_in_words(options)
    period = period_of(times, options)
    if period.goes_by_weeks:
        check_weeks_come_once(files, times.calendar)
    rows = times.rows.with_columns(is_in=period.holds)
    if options.per not in (None, "game"):
        rows = rows.with_columns(period=labels_of(times, str(options.per)))
    chosen = []
    for number, file in enumerate(files):
        # `own` has a row for each of the file's whens, and a game's `night` is an index into it.
        own = rows.filter(table=number).select("is_in", pl.col("^period$"))
        if file.whens.numbers:
            games = file.games.hstack(own[file.games["night"]])
        else:  # the file does not say when, so the new columns are null
            games = file.games.hstack(own.clear(len(file.games)))
        if asked:
            file.ledger.assume(*period.assumptions, *left_out_by(asked, games["is_in"]))
            games = games.filter("is_in")
        chosen.append(file._replace(games=games.drop("is_in")))
    if asked and not any(len(file.games) for file in chosen):
        raise InputError(f"no finished game is in the period ({asked}); {times.span()}")
    return chosen


def left_out_by(period: str, is_in: pl.Series) -> list[str]:
    """Return the ledger's remark on the games that a period leaves out, if it leaves any out.

    `period` is the period in words. `is_in` says whether each game is in it, and is null if the
    file does not say when the game was bowled.
    """
    outside = len(is_in) - int(is_in.sum())
    remark = f"the period ({period}) leaves out {outside:,} of {counted(len(is_in), 'game')}"
    if unknown := is_in.null_count():
        remark += f", including {unknown:,} for which the file does not say when"
    return [remark] if outside else []


def check_weeks_come_once(files: Sequence[FileGames], calendar: Calendar) -> None:
    """Refuse a period given by weeks, if the files hold several seasons and do not name them.

    Week 3 would then stand for several different nights.
    """
    with_weeks = [n for n, file in enumerate(files) if file.whens.has_weeks]
    calendar = calendar._replace(tables=[calendar.tables[n] for n in with_weeks])
    if comes_round_again(on_calendar([files[n] for n in with_weeks], calendar)):
        raise InputError(
            "the period is given by weeks, but a bowler's weeks come round again; give dates, or "
            "add a column of seasons and choose one with --season NAME"
        )


def without_idle_bowlers(
    files: Sequence[FileGames], names: pl.Series
) -> tuple[list[FileGames], pl.Series, list[str]]:
    """Drop the bowlers who have no game in these files, and number the others anew.

    Return the files with the new numbers, the names that those numbers stand for, and the names
    that were dropped.
    """
    active = pl.concat(file.games["bowler"] for file in files).unique(maintain_order=True)
    numbers = pl.repeat(None, len(names), dtype=pl.UInt32, eager=True)
    numbers.scatter(active, pl.int_range(len(active), dtype=pl.UInt32, eager=True))
    renumbered = [
        file._replace(games=file.games.with_columns(bowler=numbers[file.games["bowler"]]))
        for file in files
    ]
    return renumbered, names[active], names.filter(numbers.is_null()).to_list()


def report_blank_periods(games: pl.DataFrame, per: str, ledger: Ledger) -> None:
    """Tell the ledger how many games have no `period`, since they lack what `--per` goes by."""
    blanks = games["period"].null_count()
    if blanks:
        lacking = {"game": "number", "season": "season"}.get(per, "date")
        ledger.assume(f"the period is blank for {counted(blanks, 'game')} with no {lacking}")
