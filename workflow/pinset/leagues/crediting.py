"""What each entry of the real season counts for: its scratch score, average and handicap.

A handicap depends on the games before it, so entries are credited in the order in which they were
really bowled. Start reading at `credited`. The rules themselves are in `play.credits_for`.
"""

import numpy as np
import polars as pl

from pinset.bowlers.handicaps import NONE
from pinset.errors import InputError
from pinset.leagues.book import Book
from pinset.leagues.entries import SIDE, place_among
from pinset.leagues.findings import SPOT
from pinset.leagues.order import after, night
from pinset.leagues.play import Lineups, SoFar, credits_for, with_games

week, team, bowler, kind = map(pl.col, ("week", "team", "bowler", "kind"))


def at_the_start(book: Book) -> SoFar:
    """Return the league's totals before its first night: entering averages, and otherwise 0."""
    averages = [average or NONE for average in book.entering.values()]
    entering = np.array([[*averages, NONE]], np.int32)  # the bowler `NONE` reads the last column
    no_games = np.zeros_like(entering)
    no_points = np.zeros((1, len(book.teams)), np.int32)
    return SoFar(entering, games=no_games, pins=no_games, points=no_points, team_pins=no_points)


def credited(book: Book) -> tuple[pl.DataFrame, list[SoFar]]:
    """Return the entries with what each counts for, and the bowlers' totals before each night.

    The entries gain the columns `scratch`, `average_used` and `handicap_used`. Blank and bad
    entries are left out. The rest are in the order of bowling: a week's own night comes first, and
    then any games that were bowled out of turn after it, a week at a time.

    The list of totals has an item for each week, and one more for the end of the season.
    """
    entries = book.entries.filter(~kind.is_in(["blank", "bad"])).drop_nulls("week")
    entries = entries.sort(night, after.is_not_null(), week, "number", maintain_order=True)
    lineup_rows = lineup_columns(entries, book)
    # A sitting is the games that count for one week and were bowled at one time. The averages
    # are brought up to date after each sitting.
    sittings = entries.group_by(night.alias("night"), "after", "week", maintain_order=True).len()

    so_far = at_the_start(book)
    before_night: list[SoFar] = []
    credits = [np.zeros((3, 0), np.int32)]  # over [field of `Credits`, entry]
    first_row = 0
    for bowled_on, size in sittings.select("night", "len").rows():
        while len(before_night) <= bowled_on:
            before_night.append(so_far)
        lineups = as_lineups(lineup_rows.slice(first_row, size))
        first_row += size
        after_sitting = with_games(so_far, lineups)
        credits.append(np.concatenate(credits_for(lineups, so_far, after_sitting, book.options)))
        so_far = after_sitting
    while len(before_night) <= len(book.calendar.names):
        before_night.append(so_far)

    scratch, average, handicap = np.concatenate(credits, axis=1)
    entries = entries.with_columns(
        scratch=scratch, average_used=pl.Series(average).replace(NONE, None), handicap_used=handicap
    )
    return entries, before_night


def with_rolloff_games(so_far: SoFar, rolloff_entries: pl.DataFrame, book: Book) -> SoFar:
    """Return the totals with the games of some roll-offs added to the bowlers' games and pins."""
    for rolloff in rolloff_entries.partition_by("week"):
        so_far = with_games(so_far, as_lineups(lineup_columns(rolloff, book)))
    return so_far


def lineup_columns(entries: pl.DataFrame, book: Book) -> pl.DataFrame:
    """Return a table of entries as plain numbers, ready to be scored as arrays.

    It has a column for each field of `Lineups`. A bowler or a team becomes its index in the book's
    list, positions and games are counted from 0, and `NONE` stands for a missing name or figure. If
    a team forfeits a night, any games that its bowlers bowl on that night count for no team.
    """
    is_forfeit = kind == "forfeit"
    counts_for_team = is_forfeit | ~is_forfeit.any().over(SIDE)
    return entries.select(
        bowler=place_among(bowler, list(book.entering)),
        team=pl.when(counts_for_team).then(place_among(team, book.teams)).otherwise(NONE),
        position=pl.col("position").fill_null(1) - 1,
        game=pl.col("number") - 1,
        is_bowled=kind == "bowled",
        average=pl.col("average").fill_null(NONE),
        handicap=pl.col("handicap").fill_null(0),
        handicap_game=pl.col("handicap_game").fill_null(NONE),
        score=pl.col("score").fill_null(NONE).cast(pl.Int32),
    )


def as_lineups(rows: pl.DataFrame) -> Lineups:
    """Turn a table of entries into `Lineups`, which has an array for each column, ready to score.

    `rows` must hold only numbers and Booleans, as `lineup_columns` gives them. The code that scores
    the arrays can take many simulated seasons at once, so the real season's scores get a leading
    axis of length 1.
    """
    arrays = {name: rows[name].to_numpy() for name in Lineups._fields}
    arrays["score"] = arrays["score"][None]  # it alone has an axis for seasons
    return Lineups(**arrays)


def check_vacancies(entries: pl.DataFrame, book: Book) -> None:
    """Refuse a vacancy in a team's line-up if the league has no score to give a vacancy.

    `entries` must have the column `average_used`, which `credited` adds. A vacancy is an absence
    with neither a score nor an average.
    """
    vacancies = entries.filter(
        kind == "absent", pl.col("score").is_null(), pl.col("average_used").is_null()
    ).drop_nulls("team")
    if book.options.vacancy_score is None and len(vacancies):
        where = vacancies.select(book.findings.where(*map(pl.col, SPOT))).item(0, 0)
        raise InputError(
            f"{where}: this counts as a vacancy, which has no usual score under these rules; "
            "give it with --vacancy N, or as the setting vacancy"
        )
