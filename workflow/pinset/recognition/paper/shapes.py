"""Recognising a table of games: as a paper scoresheet if the rules prove it one, or else plainly.

Each shape is spotted cheaply, and then tried on the first rows alone.
"""

from contextlib import suppress
from dataclasses import dataclass, replace

from pinset.errors import InputError
from pinset.files.names import listed, made_room, own_places
from pinset.files.rows import Cells
from pinset.files.start import TableKind
from pinset.files.table import Table
from pinset.options import GAME_LAYOUTS, Options
from pinset.recognition.headings import ADDED, BALL_ROLES, MORE_ADDED, GameReading
from pinset.recognition.paper.frames_down import FRAMES_DOWN, find_frames_down
from pinset.recognition.paper.merged import Merged, find_merged, frame_spans
from pinset.recognition.paper.running_rows import are_totals_of_games, rising_rows
from pinset.recognition.recognise import games_kind, recognise_games


@dataclass(frozen=True, kw_only=True)
class RunningRowsReading(GameReading):
    """The reading of a table in which a game's row may have its running totals under it."""


def sheet_kind(options: Options) -> TableKind:
    """Return the tests by which a file's reader tells titles, a header and games apart.

    They are the tests for a plain table, from `games_kind`, with one more rule for paper
    scoresheets. A row of frames' headings that are merged across their boxes, even one as bare as
    `1,,2,,3`, is a header and never data.
    """
    kind = games_kind(options)
    rules = options.rules

    def header(cells: Cells) -> int:
        """Return how many of a row's cells are known headings, or merged headings of frames."""
        return max(kind.header(cells), len(frame_spans(cells, rules)))

    def data(cells: Cells) -> int:
        """Return how much of a row reads as games, which is 0 for merged headings of frames."""
        return 0 if frame_spans(cells, rules) else kind.data(cells)

    return replace(kind, header=header, data=data)


def recognise_sheet(table: Table, options: Options) -> tuple[Table, GameReading]:
    """Return a table of games and its Reading, be it a paper scoresheet or a plain table.

    The first of three shapes that fits is used. The frames may run down the page. Each frame's
    heading may be merged across its boxes. Or the table is a plain one.

    The table that is returned lacks any columns that pinset added in an earlier run. It may also
    have a different row as its header.
    """
    if added_by_pinset := own_places(table.names, ADDED, MORE_ADDED):
        table = table.without(added_by_pinset)
    if options.layout in (None, FRAMES_DOWN) and (found := find_frames_down(table, options)):
        return found
    if options.layout == FRAMES_DOWN:
        raise InputError(
            f"found no games as {GAME_LAYOUTS[FRAMES_DOWN]} (--layout {FRAMES_DOWN}). One column "
            f"must number the frames from 1 to {options.rules.frames}, and the others hold marks"
        )
    game_roles = {"game", "bowler_game", *BALL_ROLES}
    are_games_named = options.column or any(role in game_roles for role in options.roles or {})
    may_be_merged = options.layout in (None, "frame-balls") and not are_games_named
    if may_be_merged and (merged := find_merged(table, options.rules)):
        return merged.table, merged_reading(merged, options)
    return with_running_rows(table, options)


def merged_reading(merged: Merged, options: Options) -> GameReading:
    """Return the Reading of a table whose frames' headings are merged across their boxes.

    The table is recognised as if each box had a heading of its own, such as `frame 1 ball 2`.
    The Reading keeps the file's own headings for the output.
    """
    header = merged.table.header
    assert header
    plain = merged.plain_headings
    first = min(plain)
    last = max(plain)
    table = replace(merged.table, headed_width=max(merged.table.headed_width, last + 1))
    cells = [plain.get(place, heading) for place, heading in enumerate(header.cells)]
    _, reading = with_running_rows(replace(table, header=header._replace(cells=cells)), options)
    return replace(
        reading,
        description=f"{reading.description}, frames in columns {first + 1} to {last + 1} under "
        f"merged headings such as {listed([header.cells[first]])}",
        names=tuple(made_room(table.names, ADDED)),
        headings=tuple(header.cells),
    )


def with_running_rows(table: Table, options: Options) -> tuple[Table, GameReading]:
    """Return a table and its Reading, allowing for a row of running totals under each game.

    Rows that look like running totals are set aside, and the layout is found from the other rows.
    If the games' scores then match those totals, that Reading is returned. Otherwise the layout is
    found again, from all the rows.
    """
    if lines := rising_rows(table.sample, options.rules):
        games = replace(table, sample=[row for row in table.sample if row.line not in lines])
        with suppress(InputError):  # the whole table may still be read, or says what it lacks
            games, reading = recognise_games(games, options)
            if are_totals_of_games(table.sample, lines, reading, options.rules):
                description = f"{reading.description}, running totals in the row under each game"
                return games, RunningRowsReading(**vars(replace(reading, description=description)))
    return recognise_games(table, options)
