"""A league's entries and sides, and how the games of a sheet become entries.

An entry is one bowler's game in a week's line-up. A side is one team's line-up in one week. Start
with `ENTRIES` and `entries_in`.
"""

from collections.abc import Iterable, Sequence

import polars as pl

from pinset.bowlers.forecast import LONGEST_SERIES
from pinset.bowlers.handicaps import NONE
from pinset.bowlers.history import Bowlers
from pinset.bowlers.sheets import Sheet
from pinset.games.schema import FINISHED
from pinset.leagues.findings import SPOT, Findings
from pinset.leagues.order import after

ENTRIES = pl.Schema(
    {
        "source": pl.UInt32(),  # the number of its table, in `Findings.sources`
        "line": pl.UInt32(),
        "place": pl.UInt16(),  # which of its row's games it is
        "week": pl.UInt32(),  # the week that it counts for, as a place in the calendar
        "after": pl.Int32(),  # the last night before it was bowled; null if bowled in its turn
        "perhaps_after": pl.Int32(),  # a team-mate's pre-bowl night, if it has no After week
        "awaits_team": pl.Boolean(),  # it is bowled ahead, and its team-mates are still to bowl
        "team": pl.String(),
        "opponent": pl.String(),
        "bowler": pl.String(),  # null for a placeholder, such as Vacant
        "written_name": pl.String(),  # the name as the sheet has it, even a placeholder
        "substitute": pl.Boolean(),
        "position": pl.Int32(),  # in the line-up, from 1
        "number": pl.Int32(),  # of the game in its night, from 1; 0 if the row fails to say
        "kind": pl.String(),  # bowled, absent, forfeit, blank or bad
        "score": pl.Int64(),  # as bowled, or as written for an absence
        "average": pl.Int32(),  # as the sheet records it
        "handicap": pl.Int32(),  # as the sheet records it
        "handicap_game": pl.Int32(),  # the score with handicap, as the sheet records it
    }
)
"""The columns of a table of entries."""
ENTRY_KINDS = {**dict.fromkeys(FINISHED, "bowled"), "absent": "absent", "blank": "blank"}
"""The kind of entry that each kind of game becomes. Any other game becomes a bad entry."""

SIDE = ["week", "team"]
"""The columns that name one team's night."""
VACANT = "(?i)vacan"
"""Matches a name that stands for an empty place, such as Vacant or VACANCY 2."""

week = pl.col("week")
team = pl.col("team")
bowler = pl.col("bowler")
kind = pl.col("kind")

is_in_lineup = kind.is_in(["bowled", "absent", "bad"]) & team.is_not_null()
"""Whether an entry fills a place in some team's line-up."""


def usual(counts: pl.Series) -> int:
    """Return the commonest of these counts, or 0 if there are none. A tie goes to the largest.

    >>> usual(pl.Series([4, 4, 5])), usual(pl.Series([4, 5]))
    (4, 5)
    """
    return max(counts.drop_nulls().mode(), default=0)


def is_among(column: pl.Expr, names: Iterable[str | None]) -> pl.Expr:
    """Say for each row whether its name in `column` is one of `names`."""
    return column.is_in(pl.Series(list(names), dtype=pl.String).implode())


def place_among(names: pl.Expr, known: Sequence[str]) -> pl.Expr:
    """Return each name's index in the list `known`, or `NONE` for a name that is not in it."""
    return names.cast(pl.Enum(known), strict=False).to_physical().cast(pl.Int32).fill_null(NONE)


def made_bad(where: pl.Expr) -> pl.Expr:
    """Return the entries' column `kind`, changed to "bad" in the rows for which `where` is true.

    A bad entry has a problem, and keeps its team's match from being scored.
    """
    return pl.when(where).then(pl.lit("bad")).otherwise(kind).alias("kind")


def after_of_team() -> pl.Expr:
    """Return an aggregation for the league night after which a whole team bowled out of turn.

    It is for rows that are grouped by week and team, and gives the latest `after` among them. It
    gives null, which means on time, if any of the team's bowlers bowled on the week's own night.
    """
    return pl.when(after.null_count() == 0).then(after.max()).alias("after")


def sides_in(entries: pl.DataFrame) -> pl.DataFrame:
    """Return a row for each side, which is one team's night, that has any entry filled in.

    The columns are the `week` and `team`, the `source` and `line` of the side's first row, its
    `after`, and `is_sound`, which says that none of its entries is bad. Games that were bowled
    ahead of the rest of their team make no side yet.
    """
    rows = entries.filter(kind != "blank", ~pl.col("awaits_team")).drop_nulls(SIDE).sort(SPOT)
    return rows.group_by(SIDE, maintain_order=True).agg(
        pl.first(*SPOT), after_of_team(), is_sound=(kind != "bad").all()
    )


def entries_in(
    games: pl.DataFrame, sheet: Sheet, bowlers: Bowlers, findings: Findings
) -> pl.DataFrame:
    """Return some games of one sheet as the league's entries, with the columns of `ENTRIES`.

    An entry says who bowled which game of which week, for which team, and with what score. Its
    `kind` is bowled, absent, forfeit, blank or bad.

    `games` have their teams and weeks already. `bowlers` gives each bowler one spelling across all
    the sheets, and learns any new names. An unfinished game is reported as a problem.

    A score or an average that is recorded as 0 becomes null, since sheets write 0 for none.
    """
    games = games.with_columns(
        bowlers.in_games(games),
        is_vacant=pl.col("placeholder") & bowler.str.contains(VACANT),
        is_forfeit=pl.col("placeholder") & bowler.str.contains("(?i)forfeit"),
        written_name=bowler,
        awaits_team=False,
    )
    findings.problem(games.filter(kind="partial"), "the game is unfinished")

    reading = sheet.file.reading
    has_series_in_rows = reading.layout == "series" and reading.games_a_row > 1
    is_numbered = has_game_numbers(games)
    number_column = "game_number" if is_numbered and not has_series_in_rows else "place"

    written_score = pl.when(pl.col("recorded") > 0).then("recorded")
    is_bare_vacancy = pl.col("is_vacant") & written_score.is_null()
    has_handicap_game = (pl.col("handicap_game") > 0) & pl.col("recorded").ne_missing(0)
    entry_kind = kind.replace_strict(ENTRY_KINDS, default="bad")
    entries = games.with_columns(
        bowler=pl.Series(bowlers.names, dtype=pl.String).gather(games["bowler"]),
        number=pl.col(number_column).fill_null(0),
        kind=pl.when("is_forfeit").then(pl.lit("forfeit")).otherwise(entry_kind),
        score=pl.when(kind != "blank").then(pl.coalesce("score", written_score)),
        average=pl.when((pl.col("average") > 0) & ~is_bare_vacancy).then("average"),
        handicap_game=pl.when(has_handicap_game).then("handicap_game"),
    )
    entries = entries.select(ENTRIES.names()).cast(ENTRIES)
    if has_series_in_rows or is_numbered:
        return entries
    return numbered_in_turn(entries, findings)


def has_game_numbers(games: pl.DataFrame) -> bool:
    """Say whether the column `game_number` tells which game of its night each game is.

    More than half of the games must have a number. No number may be beyond the longest series,
    since some sheets number all the games of the file, and not each night's.
    """
    numbers = games.filter(kind != "blank", ~pl.col("is_forfeit"))["game_number"]
    most_are_numbered = 2 * numbers.count() > len(numbers)
    return most_are_numbered and bool(numbers.is_between(1, LONGEST_SERIES).all())


def games_in_each_week(entries: pl.DataFrame) -> dict[int, int]:
    """Return how many games a bowler bowls in each week, under the week's index in the calendar.

    Each row of `entries` is one game, so this is the number of rows that most bowlers have in the
    week. A week with exactly twice as many as most weeks is taken to have been entered twice. So in
    a league of three games a night, a week with six rows for each bowler gets 3.
    """
    rows_of_bowlers = entries.drop_nulls(["team", "bowler"]).group_by(*SIDE, "bowler").len()
    lengths = {rows["week"][0]: usual(rows["len"]) for rows in rows_of_bowlers.partition_by("week")}
    commonest = min(pl.Series(lengths.values(), dtype=pl.UInt32).mode(), default=0)
    return {
        number: commonest if games == 2 * commonest else games for number, games in lengths.items()
    }


def numbered_in_turn(entries: pl.DataFrame, findings: Findings) -> pl.DataFrame:
    """Return the entries with each bowler's rows of one night numbered as games 1, 2, 3 and so on.

    This is for a sheet in which each row is one game and has no number. A bowler who has fewer
    rows than the night has games is a problem, since nothing says which game is missing.
    """
    series = [*SIDE, "bowler"]
    rows_of_bowler = pl.col("has")
    games_of_night = pl.col("games")
    lengths = games_in_each_week(entries)
    entries = entries.with_columns(has=pl.len().over(series)).with_columns(
        games=week.replace_strict(lengths, default=rows_of_bowler, return_dtype=pl.UInt32)
    )
    is_entered = ~kind.is_in(["blank", "forfeit"])
    is_short = (
        team.is_not_null() & (rows_of_bowler < games_of_night) & is_entered.any().over(series)
    )
    short_series = entries.filter(is_short).unique(series, keep="first")
    findings.problem(
        short_series.with_columns(bowler.fill_null("the vacancy")),
        "{bowler!r} has {has} of the night's {games} games, and nothing says which. "
        "Give each game a row, or number them in a column 'Game No'",
    )
    if len(entries.filter(rows_of_bowler > 1)):
        findings.ledger.assume("a bowler's rows of one night are taken as games 1, 2, 3 ...")
    number = pl.int_range(pl.len()).over(series) % games_of_night + 1
    numbered = entries.with_columns(made_bad(is_short), number=number)
    return numbered.select(ENTRIES.names()).cast(ENTRIES)


def without_games_to_come(entries: pl.DataFrame) -> pl.DataFrame:
    """Return the entries, with absences and vacancies that were listed ahead changed to blanks.

    Such entries would make a game look as if it had been bowled. In a week that has begun, an
    absence becomes blank if its game comes after the last game in which anyone has a score. So
    while only games 1 and 2 are typed, an absence in game 3 does not count yet.

    A row named Vacant with no written score becomes blank in any game for which its team has no
    other entry, as in the weeks to come of a new book.
    """
    is_bowled = kind.is_in(["bowled", "bad"])
    has_score = pl.col("score").is_not_null()
    week_has_begun = week.is_in(entries.filter(is_bowled)["week"].unique().implode())
    last_game = (pl.col("number") * (is_bowled | has_score)).max().over("week")
    is_within_night = (pl.col("number") <= last_game) | ~week_has_begun
    is_bare_vacancy = bowler.is_null() & ~has_score & pl.col("written_name").str.contains(VACANT)
    team_has_entry = ((kind != "blank") & ~is_bare_vacancy).any().over(*SIDE, "number")
    is_to_come = (kind == "absent") & ~(is_within_night & team_has_entry)
    return entries.with_columns(kind=pl.when(is_to_come).then(pl.lit("blank")).otherwise(kind))
