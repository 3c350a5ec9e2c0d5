"""Games on a paper scoresheet. Each is gathered into one plain row, and scored as any other is."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import polars as pl

from pinset.bowling.rules import Rules
from pinset.errors import past_limit
from pinset.files.names import key
from pinset.files.table import Chunk, Row, Table, rows_of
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
    cells: pl.DataFrame
    """A row for each game."""
    reading: GameReading
    """Of those cells."""
    games_of_rows: pl.Series
    """For each given row in turn, the indexes of its games. A row with no game has nulls."""
    unread_lines: tuple[int, ...] = ()


# A row of running totals under each game.


def written_under(frame: tuple[int, ...]) -> pl.Expr:
    """A frame's text, in whichever of its boxes it stands; null if they are all blank."""
    boxes = pl.concat_str(map(str, frame), separator=" ", ignore_nulls=True)
    return boxes.str.strip_chars().replace("", None)


def repeats_the_header(cells: pl.DataFrame, reading: GameReading) -> pl.Expr:
    """Whether a row is the header again, whose frames' numbers rise as totals do."""
    if not reading.headings:
        return pl.lit(False)
    firsts = (frame[0] for frame in frame_places(reading))
    return pl.all_horizontal(cells[str(n)].eq_missing(reading.headings[n]) for n in firsts)


def is_totals_row(cells: pl.DataFrame, reading: GameReading) -> pl.Series:
    """Return which rows hold the running totals of the row above. The first row is a game's.

    Such a row has at most one number under each frame, and its numbers rise. A game in digits,
    such as 45, 62, 71, may do so too, so of several such rows only every other one is totals.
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
    may_be_totals = pl.select(maybe=rises & ~has_no_game.shift(fill_value=True))
    row = pl.int_range(pl.len())
    last_other_row = pl.when(~pl.col("maybe")).then(row).forward_fill()
    return may_be_totals.select((row - last_other_row) % 2 == 1).to_series()


def with_totals_beside(chunk: Chunk, is_totals: pl.Series, reading: GameReading) -> PlainRows:
    """Move each row of totals up, into new columns of its game's row."""
    frames, width = frame_places(reading), chunk.given.width
    has_totals = pl.lit(is_totals.shift(-1, fill_value=False))

    def from_below(cell: pl.Expr) -> pl.Expr:
        return pl.when(has_totals).then(cell.shift(-1))

    running = {width + n: from_below(written_under(frame)) for n, frame in enumerate(frames)}
    # The score may stand in either row.
    scores = [
        pl.coalesce(written_under((place,)), from_below(pl.col(str(place)))).alias(str(place))
        for place in reading.places.get("score", ())
    ]
    cells = chunk.cells.with_columns(*scores, **{str(n): total for n, total in running.items()})
    reading = replace(reading, places={**reading.places, "running": tuple(running)})
    return PlainRows(chunk.given, cells.filter(~is_totals), reading, (~is_totals).cum_sum() - 1)


def games_above_totals(table: Table, reading: GameReading) -> Iterator[PlainRows]:
    """Yield the table's games, a chunk at a time.

    A chunk's last game waits for the next chunk, which may open with its totals.
    """
    waiting = None
    for cells, given in table.walk(lambda chunk: chunk):
        if waiting:
            cells, given = pl.concat([waiting.cells, cells]), pl.concat([waiting.given, given])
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
    """Return the row that records the scores of a sheet's games, if it has one.

    Unless its numbers prove it, `Total` must be the first row after the frames, since a later
    one may have a handicap in it.
    """
    foot = sheet.foot() if sheet.frames else []
    for number, row in enumerate(foot[1:] if reading.has_running_rows else foot):
        label = key(row.cells[reading.frame_column.place])
        if label in reading.total_labels or (number == 0 and label in [*TOTAL_NAMES, "totals"]):
            return row
    return None


def game_in_a_row(
    sheet: Sheet, strip: Strip, reading: FramesDownReading, rules: Rules
) -> dict[str, list[str]]:
    """Return the cells of one bowler's game, by their roles."""
    cells = {}
    for role in filter(reading.places.__contains__, SHARED_ROLES):
        # A date, say, may be written only once on a sheet.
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
    """Return a frame's boxes, less the 0 or the dash that fills the box after a strike."""
    is_strike = boxes and boxes[0].strip().upper() in ("X", str(rules.rack))
    return boxes[:1] if is_strike and not "".join(boxes[1:]).strip(" 0-") else boxes


def lines_not_read(sheet: Sheet, reading: FramesDownReading) -> set[int]:
    """Return the lines of a sheet that hold neither frames, nor totals, nor bowlers' names."""
    read = [*sheet.frames.values(), *(sheet.under.values() if reading.has_running_rows else [])]
    read += filter(None, [totals_row(sheet, reading)])
    read += (row for row in sheet.rows if is_header_again(row, sheet.header, reading.frame_column))
    return {row.line for row in sheet.rows} - {row.line for row in read}


def games_down_the_page(table: Table, reading: FramesDownReading, rules: Rules) -> PlainRows:
    """Return the whole table's games: for each sheet in turn, one for each bowler."""
    if table.lines > MAX_ROWS:
        raise past_limit("this table, with a row for each frame,", MAX_ROWS, "rows")
    chunks = list(table.walk(lambda chunk: chunk))
    rows = (row for chunk in chunks for row in rows_of(chunk.cells))
    games: list[dict[str, list[str]]] = []
    lines: list[int] = []
    games_of_rows: list[int | None] = []
    unread_lines: list[int] = []
    for sheet in sheets_of(rows, reading.headings, reading.frame_column, rules):
        unread = lines_not_read(sheet, reading)
        unread_lines += sorted(unread)
        own = range(len(games), len(games) + reading.games_a_row)
        for row in sheet.rows:
            games_of_rows += own if sheet.frames and row.line not in unread else [None] * len(own)
        for strip in reading.strips if sheet.frames else ():
            games.append(game_in_a_row(sheet, strip, reading, rules))
            lines.append(min(row.line for row in sheet.frames.values()))

    places, columns = {}, list[pl.Series]()
    for role in games[0]:
        places[role] = tuple(range(len(columns), len(columns) + len(games[0][role])))
        for number, place in enumerate(places[role]):
            texts = [game[role][number] or None for game in games]
            columns.append(pl.Series(str(place), texts, pl.String))
    plain = GameReading(
        header_line=None,
        layout="frames",
        description=reading.description,
        names=tuple(column.name for column in columns),
        places=places,
        data=places["frame"],
    )
    return PlainRows(
        pl.concat(chunk.given for chunk in chunks),
        pl.DataFrame([*columns, pl.Series("line", lines, pl.UInt32)]),
        plain,
        pl.Series(games_of_rows, dtype=pl.UInt32),
        tuple(unread_lines),
    )
