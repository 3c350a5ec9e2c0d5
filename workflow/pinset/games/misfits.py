"""Finding the rows that do not fit their table, whose games would otherwise be misread in silence.

Start at `with_misfits` and `check_pasted_rows`.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import polars as pl

from pinset.bowling.faults import fault_columns
from pinset.bowling.notation import marks_in
from pinset.bowling.rules import Rules
from pinset.files.cells import read_distinct, repeated
from pinset.files.roles import UNHEADED
from pinset.games.columns import (
    absent,
    has_game,
    pins,
    with_fault,
)
from pinset.games.row_kinds import (
    ATTENDANCE,
)
from pinset.games.series import for_each_game, row_sums
from pinset.recognition.headings import WHEN, WHO, GameReading
from pinset.recognition.words import (
    FAILED,
    is_no_figure,
    is_total,
    read_ordinal,
    read_substitute,
    read_total,
)

ANY_GAME = -1
"""What `stray_score` gives for a cell that holds a game's balls."""
SEPARATOR = r"[,;|\t]"
"""Matches a character that some file may use to separate its cells."""
MAY_BE_A_ROW = rf"{SEPARATOR}|[0-9] +[0-9]"
"""A quick test, which spares nearly every name the slow one of `is_whole_row`."""


class CellTest(NamedTuple):
    """A test for the cells of a column that do not fit the column's role."""

    is_unfit: Callable[[str], bool]
    expected: str
    """What the cell should hold, with advice. It ends the sentence "'x' is no …"."""


def attendance_test(role: str) -> CellTest:
    """Return the test that finds the cells of a column of attendance that cannot be understood.

    `role` is the column's: `absent`, `present` or `status`. A cell is unfit if it does not show
    whether the bowler was there.
    """
    read = ATTENDANCE[role]
    return CellTest(lambda cell: read(cell) is None, "attendance; write present or absent")


MISFITS: dict[str, CellTest] = {
    **{role: attendance_test(role) for role in ATTENDANCE},
    "substitute": CellTest(
        lambda cell: read_substitute(cell) is None,
        "yes or no; write a substitute's name as the bowler, with (sub)",
    ),
    "average": CellTest(is_no_figure, "average; write a number, or leave it blank"),
    "handicap": CellTest(is_no_figure, "handicap; write a number, or leave it blank"),
    "position": CellTest(
        lambda cell: bool(cell.strip()) and read_ordinal(cell) is None,
        "position; write a number",
    ),
}
"""The test for each role whose cells must be of a certain kind."""


def stray_score(cell: str, rules: Rules, has_balls: bool) -> int | None:
    """Return the score that a cell seems to hold, or None if the cell looks like no game.

    This is for a cell outside the games' columns. A total, such as `187`, gives its number. A whole
    game's marks are not scored, and give the stand-in number `ANY_GAME`.

    `has_balls` says that the table records its games ball by ball. Two digits, such as `72`, are
    then a frame and not a total.
    """
    if marks_in(cell, rules) >= rules.frames:
        return ANY_GAME
    if is_total(cell, rules) and not (has_balls and len(cell.strip()) < 3):
        return read_total(cell).recorded
    return None


def stray_games(
    cells: pl.DataFrame, reading: GameReading, pins: pl.Series, rules: Rules
) -> pl.DataFrame | None:
    """Find in each row the first cell that could be a game, in a column that is not read as games.

    The columns searched are those with no heading, and those that number the games. The result has
    the cell's text as `stray`, and its column's number, from 1, as `stray_column`. It is None if
    there are no cells to search. `pins` has the sum of each row's games. A cell that equals that
    sum is a series, and no game.
    """
    read = partial(stray_score, rules=rules, has_balls=not reading.holds_totals)
    found = []
    for name in reading.columns(UNHEADED) + reading.columns("game_number"):
        column = cells[name]
        if name in reading.columns("game_number"):
            # A short cell here is a game's number, and only a long one could be its balls.
            column = column.set(column.str.len_bytes() < rules.frames, None)
        if column.count():
            scores = read_distinct(column.to_frame(), read, pl.Int32).to_series()
            stray = pl.struct(stray=pl.col(name), stray_column=pl.lit(int(name) + 1))
            found.append(pl.when(scores != pins).then(stray))
    return cells.select(pl.coalesce(found).struct.unnest()) if found else None


class UnfitCells(NamedTuple):
    """The cells of one column that do not fit its role, and the fault to give their rows."""

    column: str
    is_unfit: pl.Series
    """A Boolean for each row."""
    code: str
    expected: str
    """What the fault's sentence says that the cell should hold."""


def unfit_cells(cells: pl.DataFrame, reading: GameReading) -> Iterator[UnfitCells]:
    """Find the cells that do not hold what their column should, and yield them a column at a time.

    An average is unfit if it is no number, say, and a name is unfit if it is a formula's error.
    Each item has a column's name, a Boolean for each row that marks the unfit cells, and the fault
    to give those rows.
    """
    for role, test in MISFITS.items():
        for name in reading.columns(role):
            is_unfit = read_distinct(cells.select(name), test.is_unfit, pl.Boolean)[name]
            yield UnfitCells(name, is_unfit, "misfit", test.expected)
    for role in (*WHO, *WHEN, "game_number", "status"):
        for name in reading.columns(role):
            has_failed = cells[name].str.contains(FAILED)
            yield UnfitCells(name, has_failed, "failed_formula", role.replace("_", " "))


def with_misfits(
    games: pl.DataFrame, cells: pl.DataFrame, reading: GameReading, rules: Rules
) -> pl.DataFrame:
    """Make invalid the games of each row that does not fit the table, so that none counts.

    Such a row has a cell that does not hold what its column should, such as an average that is no
    number. Or it has a game outside the columns of games, or is the header of a second table.
    `cells` holds the file's rows that the games came from.
    """
    games = check_unfit_cells(games, cells, reading)
    games = check_stray_games(games, cells, reading, rules)
    return with_fault(games, pl.col("second_table"), fault_columns("second_table"), invalid=True)


def check_unfit_cells(
    games: pl.DataFrame, cells: pl.DataFrame, reading: GameReading
) -> pl.DataFrame:
    """Make invalid the games of each row in which a cell does not hold what its column should.

    An example is an average that is no number, or a name that is a formula's error. An absence in
    such a row becomes an invalid game too. `cells` holds the file's rows that the games came from.
    """
    for found in unfit_cells(cells, reading):
        if not found.is_unfit.any():
            continue
        text = cells.select(unfit=pl.when(found.is_unfit).then(pl.col(found.column).fill_null("")))
        games = games.with_columns(for_each_game(text, reading.games_a_row))
        is_faulty = pl.col("unfit").is_not_null() & (has_game() | absent)
        written = pl.col("unfit").str.strip_chars()
        fault = fault_columns(found.code, written=written, expected=found.expected)
        games = with_fault(games, is_faulty, fault, invalid=True)
        games = games.with_columns(absent=absent & ~is_faulty)
    return games


def check_stray_games(
    games: pl.DataFrame, cells: pl.DataFrame, reading: GameReading, rules: Rules
) -> pl.DataFrame:
    """Make invalid the games of each row that seems to hold a game outside the columns of games.

    A comma in a name may have shifted such a row. Its absences are left as they are.
    """
    if UNHEADED not in reading.places and "game_number" not in reading.places:
        return games
    pins_of_rows = row_sums(games, reading.games_a_row, pins=pins())["pins"]
    found = stray_games(cells, reading, pins_of_rows, rules)
    if found is None:
        return games
    games = games.with_columns(for_each_game(found, reading.games_a_row))
    stray = pl.col("stray").str.strip_chars()
    fault = fault_columns("unheaded_game", written=stray, expected=pl.col("stray_column"))
    return with_fault(games, stray.is_not_null() & ~absent, fault, invalid=True)


def is_whole_row(text: str, rules: Rules) -> bool:
    """Say whether one cell's text is really a whole row with games, as `Bowler A;250;260` is.

    A name or a date may hold a number, as in `Team 101` or `Jan 5, 2025`, so a number is not
    enough. The text is a row in three cases.

    First, two totals follow its first word, among spaces, as in `Bowler A 250 260`.

    Second, a total or a whole game follows a separator, such as a semicolon.

    Third, some balls or an absence follow a separator, as in `Bowler A;abs`. If the text has a
    comma, as a name may, two such pieces are needed.
    """

    def is_score(piece: str) -> bool:
        return is_total(piece, rules) and any(map(str.isdigit, piece))

    if sum(map(is_score, text.split()[1:])) > 1:
        return True
    pieces = [piece.strip(' "') for piece in re.split(SEPARATOR, text)[1:]]
    if any(is_score(piece) or marks_in(piece, rules) >= rules.frames for piece in pieces):
        return True
    parts_of_games = [
        piece for piece in pieces if marks_in(piece, rules) or read_total(piece).absent
    ]
    return len(parts_of_games) > (1 if "," in text else 0)


def check_pasted_rows(
    games: pl.DataFrame, cells: pl.DataFrame, reading: GameReading, rules: Rules
) -> pl.DataFrame:
    """Give a fault to each row that was pasted with another separator than its file's.

    Such a row lands in the columns before the games, where it would pass for a name or a date.
    """
    games_a_row = reading.games_a_row
    leading = [str(place) for place in range(min(reading.data))]  # the columns before the games
    is_filled = games.select(has_game() | absent).to_series()
    if not leading or is_filled.all():
        return games
    has_no_game = row_sums(games, games_a_row, filled=pl.lit(is_filled))["filled"] == 0
    # Each cell is tried alone: a lane beside an average would pass for two games.
    first_cells = cells.filter(has_no_game).select(leading)
    texts = pl.concat(first_cells.get_columns())
    suspects = texts.filter(texts.str.contains(MAY_BE_A_ROW)).unique()
    whole_rows = [text for text in suspects if is_whole_row(text, rules)]
    if not whole_rows:
        return games
    whole_row = pl.coalesce(pl.when(pl.col(name).is_in(whole_rows)).then(name) for name in leading)
    pasted = repeated(None, len(cells), pl.String).scatter(
        has_no_game.arg_true(), first_cells.select(whole_row).to_series()
    )
    games = games.with_columns(for_each_game(pasted.to_frame("pasted"), games_a_row))
    is_pasted = pl.col("pasted").is_not_null()
    # What a pasted row has under Bowler or Week is no one's name, and no week.
    roles = [role for role in (*WHO, *WHEN, "league") if role in games.columns]
    games = games.with_columns(pl.when(~is_pasted).then(role) for role in roles)
    fault = fault_columns("other_separator", written=pl.col("pasted"))
    return with_fault(games, is_pasted, fault, invalid=True)
