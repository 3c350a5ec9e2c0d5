"""The second step of a league: running the checks on its book, in order.

Start with `audited`. The checks themselves are in `entry_checks`, `roster_checks`, `lineup_checks`,
`prebowls` and `likely_slips`. Those of `match_checks` run later, once the season has been played.
What any check finds is kept in the book's record of findings, which `findings` defines.
"""

from dataclasses import replace

import polars as pl

from pinset.bowlers.handicaps import average_of
from pinset.bowling.rules import top_score
from pinset.leagues.book import Book
from pinset.leagues.entries import SIDE, is_among, sides_in
from pinset.leagues.entry_checks import check_blank_teams, check_length_of_nights, checked_entries
from pinset.leagues.likely_slips import note_unlikely_averages
from pinset.leagues.lineup_checks import (
    checked_line_ups,
    checked_sides,
    with_forfeits,
    with_positions,
)
from pinset.leagues.prebowls import checked_prebowls, with_lone_prebowls
from pinset.leagues.roster_checks import (
    check_scheduled_teams,
    checked_against_roster,
    checked_against_weeks,
)
from pinset.leagues.schedule import both_ways

week = pl.col("week")
team = pl.col("team")
kind = pl.col("kind")


def audited(book: Book) -> Book:
    """Return the book after checking its entries, and add what is wrong to the book's findings.

    In the new book, each faulty entry is marked bad, each entry has its line-up position, and
    `sides` has only the teams' nights that belong to the season. An entering average that only
    the sheets give is added to `entering`.
    """
    findings = book.findings
    check_length_of_nights(book)
    entries = checked_entries(book.entries, top_score(book.options.rules), findings)
    if book.has_teams:
        check_blank_teams(entries, book)
    if book.roster is not None and book.has_teams:
        entries = checked_against_roster(entries, book.roster, findings)
    if book.roster is not None and book.schedule is not None and book.has_schedule:
        check_scheduled_teams(book.schedule, book.teams, book.roster, findings)
    entries = checked_against_weeks(entries, book)

    entries = with_lone_prebowls(entries)
    entries = checked_line_ups(entries, findings)
    entries = with_positions(entries, book.options, findings)
    entries = with_forfeits(entries)
    expected = sides_of_season(entries, book)

    on_sheets = entering_averages(entries)
    entering = {
        name: book.entering.get(name) or on_sheets.get(name) for name in book.entering | on_sheets
    }
    entries = checked_prebowls(entries, entering, book.options, findings)
    note_unlikely_averages(entries, entering, book)
    sides = checked_sides(entries, expected, book)
    return replace(book, entering=entering, entries=entries, sides=sides)


def sides_of_season(entries: pl.DataFrame, book: Book) -> pl.DataFrame:
    """Return each `week` and `team` for which games can count in the season.

    With a schedule, the team must have a match or a bye that week, though any of the league's teams
    may bowl in a position round or a roll-off. Without a schedule, a team's games can count in any
    week in which it has `entries`.
    """
    entered = sides_in(entries).select(SIDE)
    if book.schedule is None:
        return entered
    scheduled = both_ways(book.schedule).select(SIDE)
    rounds = pl.Series("week", book.rounds, pl.UInt32).to_frame()
    in_rounds = rounds.join(pl.Series("team", book.teams, pl.String).to_frame(), how="cross")
    in_rolloffs = entered.filter(week.is_in(book.rolloffs), is_among(team, book.teams))
    return pl.concat([scheduled, in_rounds, in_rolloffs])


def entering_averages(entries: pl.DataFrame) -> dict[str, int | None]:
    """Return the entering average that the sheets give for each bowler, or None if they give none.

    It is the bowler's earliest recorded average. But if that figure is just the average of the
    bowler's games in earlier weeks, it is a running average, and the bowler entered with none.
    """
    average = pl.col("average")
    is_bowled = kind == "bowled"
    rows = entries.drop_nulls(["week", "bowler"]).filter((kind != "blank") | (average > 0))
    weeks = rows.group_by("bowler", "week", maintain_order=True).agg(
        average.max(), pins=pl.col("score").filter(is_bowled).sum(), games=is_bowled.sum()
    )
    pins_before = pl.col("pins").cum_sum().shift()
    games_before = pl.col("games").cum_sum().shift()
    is_running = average.eq_missing(average_of(pins_before, games_before))
    earliest = pl.when(~is_running).then(average).filter(average.is_not_null()).first()
    found = dict(weeks.sort("week").group_by("bowler").agg(entering=earliest).iter_rows())
    return {name: found[name] for name in weeks["bowler"]}
