"""What a whole row says of its games: whose they are, or that the row is a label or an absence.

Start at `row_kinds` and `with_absences`.
"""

from collections.abc import Callable, Sequence
from functools import partial

import polars as pl

from pinset.bowling.tape import BREAK, GAP, UNREADABLE
from pinset.files.cells import LABEL, read_distinct, repeated, replace_where
from pinset.games.columns import absent, begun, ending, has_game, pins, recorded
from pinset.games.series import for_each_game, row_sums
from pinset.recognition.headings import BALL_ROLES, NAMES, GameReading
from pinset.recognition.words import (
    PLACEHOLDER,
    SUB_MARK,
    TEAM_LABEL,
    read_attendance,
    read_status,
    read_substitute,
    read_totals,
    says_substitute,
)

BOWLER_HEADING = rf"(?i)^\s*(?:{'|'.join(NAMES['bowler'])})(?:[ _]name)?\s*$"
"""Matches a cell that heads a column of bowlers, such as Player or Bowler name."""
WORD = r"\p{L}{2}|^\s*\p{L}\s*$"
"""Matches a cell with a word in it: two letters in a row, or one letter alone."""
NO_BALLS = f"^[{BREAK}{GAP}{UNREADABLE}]*$|[{UNREADABLE}].*[{UNREADABLE}]"
"""Matches a tape that has no readable ball, or has two unreadable cells. In a row of sums or means
of balls, a small one only looks like a ball.
"""
ATTENDANCE: dict[str, Callable[[str], bool | None]] = {
    "absent": partial(read_attendance, yes_is_absent=True),
    "present": partial(read_attendance, yes_is_absent=False),
    "status": read_status,
}
"""For each role, whether a cell says that the bowler was away; None if it is unclear."""


def bowler_names(cells: pl.DataFrame, reading: GameReading) -> pl.Series:
    """Return the bowler's name in each row, or nulls if the table names no bowlers.

    A name that takes several columns, such as a first and a last name, is joined with spaces.
    """
    columns = reading.columns("bowler")
    if len(columns) == 1:
        return cells[columns[0]]
    if not columns:
        return repeated(None, len(cells), pl.String)
    return cells.select(pl.concat_str(columns, separator=" ", ignore_nulls=True)).to_series()


def matching(names: pl.Series, *patterns: str) -> list[pl.Series]:
    """Return, for each pattern, a Boolean column that says which of the names match it.

    Names repeat, so each distinct name is tested only once. A null name matches nothing.
    """
    distinct = names.unique()
    no_matches = repeated(False, len(names))
    answers = []
    for pattern in patterns:
        matches = distinct.filter(distinct.str.contains(pattern))
        if matches.is_empty():
            answers.append(no_matches)
        else:
            answers.append(names.is_in(matches.implode()).fill_null(False))
    return answers


def only_text_is_label(rows: pl.DataFrame, columns: Sequence[str]) -> pl.DataFrame:
    """Return the column `label`: whether each row has a label, such as Total, and no other words.

    Only `columns` are searched. If no row has a label there, the column `label` that `rows` already
    has is returned unchanged.
    """
    labels = [matching(rows[name], LABEL)[0] for name in columns]
    if not any(label.any() for label in labels):
        return rows.select("label")
    words = [rows[name].str.contains(WORD).fill_null(False) for name in columns]
    others = [word & ~label for word, label in zip(words, labels, strict=True)]
    return pl.select(label=pl.any_horizontal(labels) & ~pl.any_horizontal(others))


def has_bowler_heading(rows: pl.DataFrame, columns: Sequence[str]) -> pl.DataFrame:
    """Return the column `heading`: whether each row has a heading such as Bowler in some cell.

    All of `columns` are searched, since a second table may have its columns in another order.
    """
    found = pl.any_horizontal(pl.col(columns).str.contains(BOWLER_HEADING))
    return rows.select(heading=found.fill_null(False))


def is_header_again(rows: pl.DataFrame, reading: GameReading) -> pl.DataFrame:
    """Return the column `header`: whether each row repeats the table's header.

    Only the bowler's columns and the first three columns of games are compared, in any case of
    letters.
    """
    games = [name for role in ("game", *BALL_ROLES, "score") for name in reading.columns(role)]
    same = [
        pl.col(name).fill_null("").str.strip_chars().str.to_lowercase()
        == reading.headings[int(name)].strip().lower()
        for name in games[:3] + reading.columns("bowler")
    ]
    return rows.select(header=pl.all_horizontal(True, *same))


def names_and_substitutes(cells: pl.DataFrame, reading: GameReading) -> tuple[pl.Series, pl.Series]:
    """Return each row's bowler, less any mark such as (sub), and whether that is a substitute.

    A mark in the name shows a substitute, and so may a column for substitutes or for the status.
    """
    names = bowler_names(cells, reading)
    (substitute,) = matching(names, SUB_MARK)
    if substitute.any():
        names = names.str.replace(SUB_MARK, "${1}${2}${3}")  # the groups hold all but the mark
    for role, read in (("substitute", read_substitute), ("status", says_substitute)):
        for name in reading.columns(role):
            substitute |= read_distinct(cells.select(name), read, pl.Boolean)[name].fill_null(False)
    return names, substitute


def row_kinds(cells: pl.DataFrame, reading: GameReading, facts: pl.DataFrame) -> pl.DataFrame:
    """Say what kind of row each one is: a bowler's, a label, or the header of another table.

    `facts` has two Boolean columns, with a value for each row of `cells`.
    `ballless` says that the row has no balls, and `unread` that it has no legal game.

    The result has a row for each row of `cells`, with these columns:
    - `bowler` is the name, less any mark of a substitute.
    - `placeholder` says that the name is no bowler's, such as Vacant.
    - `substitute` says that the bowler is one.
    - `skipped` says that the row is a label, such as Total, or the header again.
    - `second_table` says that the row is the header of a table with other headings.
    """
    columns = cells.drop("line").columns
    names, substitute = names_and_substitutes(cells, reading)
    label, placeholder, heading = matching(names, TEAM_LABEL, PLACEHOLDER, BOWLER_HEADING)
    rows = cells.with_columns(
        *facts, bowler=names, label=label, placeholder=placeholder, heading=heading, header=False
    )
    is_nameless = pl.col("bowler").fill_null("") == ""
    only_text = partial(only_text_is_label, columns=columns)
    rows = replace_where(rows, is_nameless & pl.col("ballless"), only_text)
    is_words = pl.col("unread") & pl.col("ballless")
    rows = replace_where(rows, is_words, partial(has_bowler_heading, columns=columns))
    if reading.headings:
        suspect = pl.col("heading") | is_words
        rows = replace_where(rows, suspect, partial(is_header_again, reading=reading))
    second_table = pl.col("heading") & pl.col("unread") & ~pl.col("header")
    return rows.select(
        "bowler",
        "placeholder",
        substitute=substitute,
        skipped=(pl.col("label") & pl.col("ballless") & ~second_table) | pl.col("header"),
        second_table=second_table,
    )


def with_row_kinds(games: pl.DataFrame, cells: pl.DataFrame, reading: GameReading) -> pl.DataFrame:
    """Add to each game the columns that say whose row it is in, or that the row is no bowler's.

    They are the name `bowler`, and four Booleans. `placeholder` marks a name such as Vacant, and
    `substitute` marks a substitute. `skipped` marks a label such as Total, or the header again.
    `second_table` marks the header of another table. `cells` holds the file's rows that the games
    came from.
    """
    games_a_row = reading.games_a_row
    no_balls = pl.col("tape").str.contains(NO_BALLS) | (pl.col("fault") == "digits_alone")
    games = replace_where(
        games.with_columns(has_balls=begun > 0, unread=ending == "invalid"),
        pl.col("unread"),
        lambda unread: unread.select(has_balls=~no_balls),
    )
    # A row has balls, or a legal game, if any one of its games does.
    facts = games.select("has_balls", read=~pl.col("unread"))
    if games_a_row > 1:
        is_read = pl.col("read") & pl.lit(games.select(has_game()).to_series())
        facts = row_sums(facts, games_a_row, has_balls=pl.col("has_balls"), read=is_read) > 0
    facts = facts.select(ballless=~pl.col("has_balls"), unread=~pl.col("read"))
    return games.with_columns(for_each_game(row_kinds(cells, reading, facts), games_a_row))


def absent_by_series(games: pl.DataFrame, is_zero: pl.Series, games_a_row: int) -> pl.Series:
    """Say for each game whether it is an absence, going by a recorded series of 0 in its row.

    `is_zero` says, for each of the file's rows, whether its series is 0. `games` has `games_a_row`
    games for each of those rows.

    Several equal scores beside such a series, as in 150, 150, 150, were not bowled: they are what
    the league gives an absentee. One score alone may well have been bowled. A game recorded as 0
    beside such a series is always an absence.
    """
    firsts = is_zero.arg_true() * games_a_row
    places = pl.concat([firsts + game for game in range(games_a_row)]).sort()
    rows = games.select("begun", "score", "recorded")[places].with_columns(
        row=places // games_a_row
    )
    scores = pins().filter(pins() > 0)
    is_blind = ((scores.len() > 1) & (scores.min() == scores.max())).over("row")
    is_absent = rows.select(has_game() & (is_blind | (recorded == 0))).to_series()
    return repeated(False, len(games)).scatter(places, is_absent.fill_null(False))


def with_absences(games: pl.DataFrame, cells: pl.DataFrame, reading: GameReading) -> pl.DataFrame:
    """Set `absent` for each game that its own cell, or the rest of its row, shows to be an absence.

    The row may show it by a name such as Vacant, by a column of attendance, or by a series of 0.
    A game recorded as 0 is an absence too, if its row has another game.
    """
    games_a_row = reading.games_a_row
    signs = [absent, pl.col("placeholder")]
    for role, read in ATTENDANCE.items():
        for name in reading.columns(role):
            away = read_distinct(cells.select(name), read, pl.Boolean)
            signs.append(pl.lit(for_each_game(away, games_a_row).to_series()))
    for name in reading.columns("series"):
        is_zero = read_totals(cells[name])["recorded"] == 0
        if is_zero.any():
            signs.append(pl.lit(absent_by_series(games, is_zero, games_a_row)))
    if games_a_row > 1 and (games["recorded"] == 0).any():
        has_others = row_sums(games, games_a_row, games=has_game()) > 1
        signs.append((recorded == 0) & for_each_game(has_others, games_a_row).to_series())
    return games.with_columns(absent=pl.any_horizontal(signs).fill_null(False))
