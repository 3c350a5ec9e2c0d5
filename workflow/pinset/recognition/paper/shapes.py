"""Recognising a table of games: as a paper scoresheet if the rules prove it one, or else plainly.

Each shape is spotted cheaply, and then tried on the first rows alone.
"""

from contextlib import suppress
from dataclasses import dataclass, replace

from pinset.errors import InputError
from pinset.files.names import listed, made_room, own_places
from pinset.files.table import Cells, Table, TableKind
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
    """Return what a table of games looks like. Merged frames, even `1,,2,,3`, are never data."""
    kind, rules = games_kind(options), options.rules

    def header(cells: Cells) -> int:
        return max(kind.header(cells), len(frame_spans(cells, rules)))

    def data(cells: Cells) -> int:
        return 0 if frame_spans(cells, rules) else kind.data(cells)

    return replace(kind, header=header, data=data)


def recognise_sheet(table: Table, options: Options) -> tuple[Table, GameReading]:
    """Return the table less pinset's own added columns, and its reading."""
    if own := own_places(table.names, ADDED, MORE_ADDED):
        table = table.without(own)
    if options.layout in (None, FRAMES_DOWN) and (found := find_frames_down(table, options)):
        return found
    if options.layout == FRAMES_DOWN:
        raise InputError(
            f"found no games as {GAME_LAYOUTS[FRAMES_DOWN]} (--layout {FRAMES_DOWN}). One column "
            f"must number the frames from 1 to {options.rules.frames}, and the others hold marks"
        )
    are_games_named = options.column or {"game", "bowler_game", *BALL_ROLES} & {
        *(options.roles or {})
    }
    may_be_merged = options.layout in (None, "frame-balls") and not are_games_named
    if may_be_merged and (merged := find_merged(table, options.rules)):
        return merged.table, merged_reading(merged, options)
    return with_running_rows(table, options)


def merged_reading(merged: Merged, options: Options) -> GameReading:
    """Return the reading that the table would have if each box had a heading of its own."""
    table, plain = merged
    assert table.header
    cells = [plain.get(place, heading) for place, heading in enumerate(table.header.cells)]
    width = max(table.headed_width, max(plain) + 1)
    _, reading = with_running_rows(
        replace(table, header=table.header._replace(cells=cells), headed_width=width), options
    )
    names = made_room(replace(table, headed_width=width).names, ADDED)
    first, last = min(plain), max(plain)
    return replace(
        reading,
        description=f"{reading.description}, frames in columns {first + 1} to {last + 1} under "
        f"merged headings such as {listed([table.header.cells[first]])}",
        names=tuple(names),
        headings=tuple(table.header.cells),
    )


def with_running_rows(table: Table, options: Options) -> tuple[Table, GameReading]:
    """Recognise the games without the rows of running totals, if those prove to be such."""
    if lines := rising_rows(table.sample, options.rules):
        games = replace(table, sample=[row for row in table.sample if row.line not in lines])
        with suppress(InputError):  # the whole table may still be read, or says what it lacks
            games, reading = recognise_games(games, options)
            if are_totals_of_games(table.sample, lines, reading, options.rules):
                description = f"{reading.description}, running totals in the row under each game"
                return games, RunningRowsReading(**vars(replace(reading, description=description)))
    return recognise_games(table, options)
