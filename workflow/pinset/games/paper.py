"""Games on a paper scoresheet. Each is gathered into one plain row, and scored as any other is.

There are two shapes. `games_above_totals` reads a row of running totals under each game, and
`games_down_the_page` reads frames that go down the page, with the bowlers side by side.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import polars as pl

from pinset.bowling.rules import Rules
from pinset.errors import past_limit
from pinset.files.names import key
from pinset.files.rows import Row
from pinset.files.table import Chunk, Table, rows_of
from pinset.games.turns import MAX_ROWS
from pinset.recognition.headings import TOTAL_NAMES, GameReading
from pinset.recognition.paper.frames_down import (
    SHARED_ROLES,
    FramesDownReading,
    Sheet,
    Strip,
    is_header_again,
    sheets_of,
    total_in,
)
from pinset.recognition.paper.running_rows import MOST_FALLS, frame_places


class PlainRows(NamedTuple):
    """Some of a file's rows, with each of their games in one row."""

    given: pl.DataFrame
    """The file's rows, as they are to be written out again."""
    cells: pl.DataFrame
    """The cells rearranged, with a row for each game."""
    reading: GameReading
    """The layout and roles of `cells`, which differ from those of the file."""
    games_of_rows: pl.Series
    """For each given row in turn, the indexes of its games. A row with no game has nulls."""
    unread_lines: tuple[int, ...] = ()
    """The lines that were not read, since they hold neither a frame nor the games' scores."""


# A row of running totals under each game.


def written_under(frame: tuple[int, ...]) -> pl.Expr:
    """Return each row's text under one frame's heading, or null if there is none.

    `frame` holds the places of the frame's columns. The text may stand in any of them.
    """
    boxes = pl.concat_str(map(str, frame), separator=" ", ignore_nulls=True)
    return boxes.str.strip_chars().replace("", None)


def repeats_the_header(cells: pl.DataFrame, reading: GameReading) -> pl.Expr:
    """Say whether each row is the header again, by comparing the first column of every frame.

    A header's frame numbers rise as running totals do, so it must not be taken for them.
    """
    if not reading.headings:
        return pl.lit(False)
    firsts = (frame[0] for frame in frame_places(reading))
    return pl.all_horizontal(cells[str(n)].eq_missing(reading.headings[n]) for n in firsts)


def is_totals_row(cells: pl.DataFrame, reading: GameReading) -> pl.Series:
    """Say for each row whether it holds the running totals of the game in the row above.

    Such a row has at most one number under each frame, and its numbers rise.
    A game in digits, such as 45, 62, 71, may look the same. So where several such rows follow one
    another, the first is totals, the second a game, and so on.
    The first row of `cells` is always a game's.
    """
    texts = cells.select(
        written_under(frame).alias(str(frame[0])) for frame in frame_places(reading)
    )
    numbers = [column.cast(pl.Float64, strict=False) for column in texts]
    filled = pl.sum_horizontal(column.is_not_null() for column in texts)
    numeric = pl.sum_horizontal(number.is_not_null() for number in numbers)
    falls = pl.sum_horizontal(before > after for before, after in pairwise(numbers))
    has_no_game = (filled == 0) | repeats_the_header(cells, reading)
    rises = (numeric == filled) & (falls <= MOST_FALLS) & ~has_no_game
    follows_a_game = ~has_no_game.shift(fill_value=True)
    may_be_totals = pl.select(maybe=rises & follows_a_game)
    row = pl.int_range(pl.len())
    last_other_row = pl.when(~pl.col("maybe")).then(row).forward_fill()
    return may_be_totals.select((row - last_other_row) % 2 == 1).to_series()


def with_totals_beside(chunk: Chunk, is_totals: pl.Series, reading: GameReading) -> PlainRows:
    """Move each row of running totals up, into new columns of its game's row.

    `is_totals` says which of the chunk's rows hold totals. The result has the rearranged cells, a
    reading that includes the new columns, and the index of the game of each row of the chunk.
    """
    has_totals = pl.lit(is_totals.shift(-1, fill_value=False))

    def from_below(cell: pl.Expr) -> pl.Expr:
        """Return the cell of the next row, if that row holds this game's totals."""
        return pl.when(has_totals).then(cell.shift(-1))

    frames = frame_places(reading)
    new_places = tuple(range(chunk.given.width, chunk.given.width + len(frames)))
    running = [
        from_below(written_under(frame)).alias(str(place))
        for place, frame in zip(new_places, frames, strict=True)
    ]
    # The score may stand in either row.
    scores = [
        pl.coalesce(written_under((place,)), from_below(pl.col(str(place)))).alias(str(place))
        for place in reading.places.get("score", ())
    ]
    return PlainRows(
        given=chunk.given,
        cells=chunk.cells.with_columns(*scores, *running).filter(~is_totals),
        reading=replace(reading, places={**reading.places, "running": new_places}),
        games_of_rows=(~is_totals).cum_sum() - 1,
    )


def games_above_totals(table: Table, reading: GameReading) -> Iterator[PlainRows]:
    """Yield the games of a table that has a row of running totals under each, a chunk at a time.

    A chunk's last game waits for the next chunk, which may open with its totals.
    """
    waiting = None
    for cells, given in table.walk(lambda chunk: chunk):
        if waiting:
            cells = pl.concat([waiting.cells, cells])
            given = pl.concat([waiting.given, given])
        is_totals = is_totals_row(cells, reading)
        last = (~is_totals).arg_true().last() if len(cells) else 0
        assert isinstance(last, int)
        waiting = Chunk(cells[last:], given[last:])
        if last:
            yield with_totals_beside(Chunk(cells[:last], given[:last]), is_totals[:last], reading)
    if waiting:
        yield with_totals_beside(waiting, is_totals_row(waiting.cells, reading), reading)


# Frames down the page.


def totals_row(sheet: Sheet, reading: FramesDownReading) -> Row | None:
    """Return the row under a scoresheet's frames that records its games' scores, or None.

    The row is known by its label, which is its cell in the column that numbers the frames. Any
    label in `reading.total_labels` will do. Those are the labels of rows that were found to hold
    the right scores when the table's first rows were scored.

    A label such as Total is also enough, but only in the first row after the frames, since a later
    row may have a handicap added.
    """
    foot = sheet.foot() if sheet.frames else []
    if reading.has_running_rows:
        foot = foot[1:]  # the first row holds the last frame's running totals
    for number, row in enumerate(foot):
        label = key(row.cells[reading.frame_column.place])
        if label in reading.total_labels or (number == 0 and label in [*TOTAL_NAMES, "totals"]):
            return row
    return None


def game_in_a_row(
    sheet: Sheet, strip: Strip, reading: FramesDownReading, rules: Rules
) -> dict[str, list[str]]:
    """Collect one bowler's game from a scoresheet whose frames go down the page.

    `strip` says which of the scoresheet's columns are that bowler's. The result maps each role to a
    list of cells. "frame" and "running" have a cell for each frame, and "score" has one cell. Roles
    such as "bowler" and "date" are there if the scoresheet gives them.
    """
    cells = {}
    for role in SHARED_ROLES:
        if role not in reading.places:
            continue
        # A date, say, may be written only once on a sheet, so take the first that is not blank.
        columns = (sheet.beside(place, rules) for place in reading.places[role])
        cells[role] = [next(filter(str.strip, column), "") for column in columns]
    if "bowler_game" in reading.places:
        cells["bowler"] = [sheet.header[strip.balls[0]].strip()]
    game = sheet.game(strip, rules)
    if any(len(other.balls) > 1 for other in reading.strips):
        game = [without_filler(boxes, rules) for boxes in game[:-1]] + game[-1:]
    cells["frame"] = [" ".join(boxes).strip() for boxes in game]
    if reading.has_running_rows:
        cells["running"] = sheet.below(strip, rules)
    elif strip.running is not None:
        cells["running"] = sheet.beside(strip.running, rules)
    else:
        cells["running"] = [""] * rules.frames
    totals = totals_row(sheet, reading)
    cells["score"] = [total_in(totals, strip) if totals else ""]
    return cells


def without_filler(boxes: list[str], rules: Rules) -> list[str]:
    """Return a frame's boxes, less the 0 or the dash that fills the box after a strike.

    >>> without_filler(["X", "-"], Rules()), without_filler(["9", "-"], Rules())
    (['X'], ['9', '-'])
    """
    if not boxes:
        return boxes
    first, *later = boxes
    is_strike = first.strip().upper() in ("X", str(rules.rack))
    only_filler_follows = not "".join(later).strip(" 0-")
    return [first] if is_strike and only_filler_follows else boxes


def lines_not_read(sheet: Sheet, reading: FramesDownReading) -> set[int]:
    """Return the numbers of a scoresheet's lines that hold no frames, totals or bowlers' names.

    `sheet` is one scoresheet of a table whose frames go down the page.
    """
    read = list(sheet.frames.values())
    if reading.has_running_rows:
        read += sheet.under.values()
    if totals := totals_row(sheet, reading):
        read.append(totals)
    read += (row for row in sheet.rows if is_header_again(row, sheet.header, reading.frame_column))
    return {row.line for row in sheet.rows} - {row.line for row in read}


def games_down_the_page(table: Table, reading: FramesDownReading, rules: Rules) -> PlainRows:
    """Return all the games of a table whose frames go down the page, with a row for each game.

    The table may hold several scoresheets, one below another. The games come in that order, and
    each scoresheet gives one game for each bowler. The result also says which games each of the
    file's rows is part of, and which lines were not read.
    """
    if table.lines > MAX_ROWS:
        raise past_limit("this table, with a row for each frame,", MAX_ROWS, "rows")
    chunks = list(table.walk(lambda chunk: chunk))
    rows = (row for chunk in chunks for row in rows_of(chunk.cells))
    games: list[dict[str, list[str]]] = []
    first_lines: list[int] = []
    games_of_rows: list[int | None] = []
    unread_lines: list[int] = []
    for sheet in sheets_of(rows, reading.headings, reading.frame_column, rules):
        unread = lines_not_read(sheet, reading)
        unread_lines += sorted(unread)
        games_of_sheet = range(len(games), len(games) + reading.games_a_row)
        for row in sheet.rows:
            if sheet.frames and row.line not in unread:
                games_of_rows += games_of_sheet
            else:
                games_of_rows += [None] * reading.games_a_row
        if sheet.frames:
            for strip in reading.strips:
                games.append(game_in_a_row(sheet, strip, reading, rules))
                first_lines.append(min(row.line for row in sheet.frames.values()))

    columns, plain_reading = as_columns(games, reading.description)
    return PlainRows(
        given=pl.concat(chunk.given for chunk in chunks),
        cells=pl.DataFrame([*columns, pl.Series("line", first_lines, pl.UInt32)]),
        reading=plain_reading,
        games_of_rows=pl.Series(games_of_rows, dtype=pl.UInt32),
        unread_lines=tuple(unread_lines),
    )


def as_columns(
    games: list[dict[str, list[str]]], description: str
) -> tuple[list[pl.Series], GameReading]:
    """Lay out games as the columns of a plain table, and return those columns with their reading.

    Each game maps a role to its cells, such as "frame" to the text of each frame. The new reading
    says which columns have each role, and keeps `description`, the words for how the file itself
    was read.
    """
    places: dict[str, tuple[int, ...]] = {}
    columns: list[pl.Series] = []
    for role, first_cells in games[0].items():  # every game has the same roles
        places[role] = tuple(range(len(columns), len(columns) + len(first_cells)))
        for number, place in enumerate(places[role]):
            texts = [game[role][number] or None for game in games]
            columns.append(pl.Series(str(place), texts, pl.String))
    reading = GameReading(
        header_line=None,
        layout="frames",
        description=description,
        names=tuple(column.name for column in columns),
        places=places,
        data=places["frame"],
    )
    return columns, reading
