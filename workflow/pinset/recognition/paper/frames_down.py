"""Frames down the page, with a column for each bowler.

Frame,Bowler A,Bowler B
1,X,72
2,9-,8/
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from pinset.bowling.notation import ball_symbol
from pinset.bowling.rules import Rules, ball_slots
from pinset.bowling.tape import BREAK, MISS, UNREADABLE, play_tape
from pinset.files.names import first_named, key, listed, made_room
from pinset.files.roles import IGNORE, Places, chosen_places
from pinset.files.table import TITLE_ROWS, Cells, Row, Table
from pinset.options import GAME_LAYOUTS, Options
from pinset.recognition.evidence import most
from pinset.recognition.headerless import FILL_BALLS
from pinset.recognition.headings import (
    ADDED,
    NAMES,
    NUMBERED_GAME,
    ROLES,
    TURN_NAMES,
    WHEN,
    GameReading,
)
from pinset.recognition.paper.header_rows import as_one_row, first_rows, is_unheaded, under_header
from pinset.recognition.paper.merged import numbered_as
from pinset.recognition.paper.trial import (
    Frames,
    are_frame_scores,
    are_games,
    are_running_totals,
    frame_tape,
    number_in,
    tried,
)

FRAMES_DOWN = "frames-down"
ROWS_A_FRAME = 2
"""Its marks, and perhaps its running totals."""
SHARED_ROLES = ("bowler", "team", "opponent", *WHEN, "game_number")
"""The roles of the columns that speak for all the games beside them."""


class Strip(NamedTuple):
    """The columns of one bowler."""

    balls: tuple[int, ...]
    """One, with a frame in each cell, or one for each ball of a frame."""
    running: int | None = None


@dataclass
class Sheet:
    """The rows from one first frame to the next. They hold a game for each bowler."""

    header: Cells
    rows: list[Row] = field(default_factory=list)
    frames: dict[int, Row] = field(default_factory=dict)
    """By their numbers."""
    under: dict[int, Row] = field(default_factory=dict)
    """The row under each frame's, where that is no frame."""

    def game(self, strip: Strip, rules: Rules) -> list[list[str]]:
        """Return the cells of each of a bowler's frames. Fill balls join the last frame."""
        game: list[list[str]] = [[] for _ in range(rules.frames)]
        for number, row in self.frames.items():
            game[min(number, rules.frames) - 1] += [row.cells[place] for place in strip.balls]
        return game

    def beside(self, place: int, rules: Rules) -> list[str]:
        """Return a column's cell in each frame's row."""
        rows = (self.frames.get(frame + 1) for frame in range(rules.frames))
        return [row.cells[place] if row else "" for row in rows]

    def below(self, strip: Strip, rules: Rules) -> list[str]:
        """Return what stands under each of a bowler's frames."""
        rows = (self.under.get(frame + 1) for frame in range(rules.frames))
        return [written_in(row, strip.balls) if row else "" for row in rows]

    def foot(self) -> list[Row]:
        """Return the rows after the last frame."""
        last = max(row.line for row in self.frames.values())
        return [row for row in self.rows if row.line > last]


class FrameColumn(NamedTuple):
    place: int
    words: str
    """Those around each number, as in `Frame 3`. They tell a frame from a title, `Game 2`."""

    def frame_of(self, row: Row, rules: Rules) -> int | None:
        words, number = numbered_as(row.cells[self.place]) or (None, 0)
        return number if words == self.words and 0 < number <= rules.frames + FILL_BALLS else None


@dataclass(frozen=True, kw_only=True)
class FramesDownReading(GameReading):
    frame_column: FrameColumn
    strips: tuple[Strip, ...]
    has_running_rows: bool
    total_labels: frozenset[str]
    """The keys of the labels of a row that records the games' scores."""

    @property
    def games_a_row(self) -> int:
        return len(self.strips)


def written_in(row: Row, places: Iterable[int]) -> str:
    return " ".join(row.cells[place] for place in places).strip()


def total_in(row: Row, strip: Strip) -> str:
    """Return a bowler's cell in a row of totals, under the marks or under the running totals."""
    running = [] if strip.running is None else [strip.running]
    return written_in(row, running) or written_in(row, strip.balls)


def is_header_again(row: Row, header: Cells, column: FrameColumn) -> bool:
    """Say whether a row names the bowlers anew: it shares a heading, and holds no numbers."""
    pairs = list(zip(row.cells, header, strict=True))
    del pairs[column.place]
    has_the_frames_heading = key(row.cells[column.place]) == key(header[column.place]) != ""
    shares_a_name = any(key(cell) and cell in header for cell, _ in pairs)
    has_names = any(re.search(r"[^\W\dxX]", cell) for cell, heading in pairs if heading.strip())
    return has_names and (has_the_frames_heading or shares_a_name)


def sheets_of(
    rows: Iterable[Row], header: Cells, column: FrameColumn, rules: Rules
) -> Iterator[Sheet]:
    """Yield the sheets of these rows. The next begins where the frames' numbers start again."""
    sheet, last = Sheet(header), 0
    for row in rows:
        frame = column.frame_of(row, rules)
        is_header = frame is None and is_header_again(row, header, column)
        if sheet.frames and (is_header or (frame is not None and frame <= last)):
            yield sheet
            sheet, last = Sheet(header), 0
        if is_header:
            header = sheet.header = row.cells
        elif frame is not None:
            sheet.frames[frame], last = row, frame
        elif last:
            sheet.under.setdefault(last, row)
        sheet.rows.append(row)
    yield sheet


def find_frame_column(table: Table, rules: Rules) -> FrameColumn | None:
    """Return the first column whose numbers go from the first frame to the last, and no further."""
    due = list(range(1, rules.frames + 1))
    rows = first_rows(table)[: TITLE_ROWS + ROWS_A_FRAME * rules.frames]
    for place in range(table.width):
        numbered = list(filter(None, (numbered_as(row.cells[place]) for row in rows)))
        for words in dict.fromkeys(words for words, number in numbered if number == rules.frames):
            numbers = [number for other, number in numbered if other == words]
            if numbers[: rules.frames] == due and max(numbers) <= rules.frames + FILL_BALLS:
                return FrameColumn(place, words)
    return None


def under_the_names(table: Table, column: FrameColumn, rules: Rules) -> Table:
    """Return the table under the row that names its bowlers.

    That is the upper of two rows, if the lower repeats such headings as `Marks` and `Score`.
    """
    first = next(row for row in first_rows(table) if column.frame_of(row, rules))
    above = [row for row in first_rows(table) if row.line < first.line]
    if not above or above[-1].filled < 2:
        return table
    if len(above) == 1:
        return under_header(table, above[0])
    upper, lower = above[-2:]
    repeated = [n for n, cell in enumerate(lower.cells) if cell and lower.cells.count(cell) > 1]
    if sum(bool(upper.cells[place].strip()) for place in repeated) < 2:
        return under_header(table, lower)
    headings = [
        heading if place in repeated else heading or lower.cells[place]
        for place, heading in enumerate(upper.cells)
    ]
    return under_header(table, as_one_row(upper, lower, headings))


def holds_frames(games: Sequence[Frames], rules: Rules) -> bool:
    """Say whether most frames that are written are whole and legal, each taken alone.

    The same digits on every row, as of lane 12, are no frames.
    """
    tapes = [frame_tape(cells, rules) for game in games for cells in game if "".join(cells).strip()]
    never_changes = all(len({"".join(cells) for cells in game} - {""}) <= 1 for game in games)
    if never_changes and all(map(str.isdigit, tapes)):
        return False
    return most(not play_tape(tape + BREAK + MISS, True, rules).fault for tape in tapes)


def find_strips(table: Table, sheets: list[Sheet], free: list[int], rules: Rules) -> list[Strip]:
    """Return the columns of each bowler, from left to right."""

    def is_next_box(place: int) -> bool:
        cells = [cell for sheet in sheets for cell in sheet.beside(place, rules) if cell.strip()]
        is_merged = table.header and is_unheaded(table.header.cells[place])
        return bool(is_merged) and not most(ball_symbol(c, rules) == UNREADABLE for c in cells)

    strips, taken = [], set[int | None]()
    for first in (place for place in free if place not in taken):
        end = first + 1
        while end in free and end - first < max(ball_slots(rules)) and is_next_box(end):
            end += 1
        strip = Strip(tuple(range(first, end)))
        games = [sheet.game(strip, rules) for sheet in sheets]
        if not holds_frames(games, rules):
            continue
        # Each frame's own score, such as 20 or 18, would pass for another bowler's frame.
        for place in filter(free.__contains__, (end, end + 1)):
            beside = [sheet.beside(place, rules) for sheet in sheets]
            if strip.running is None and are_running_totals(games, beside, rules):
                strip = strip._replace(running=place)
            elif are_frame_scores(games, beside, rules):
                taken.add(place)
        strips.append(strip)
        taken |= {*strip.balls, strip.running}
    return strips


def total_labels(
    sheets: list[Sheet], strips: list[Strip], column: FrameColumn, rules: Rules
) -> frozenset[str]:
    """Return the labels of the rows whose numbers prove them to be the games' scores."""
    labels = set()
    for sheet in sheets:
        games = tried([sheet.game(strip, rules) for strip in strips], rules)
        scores = [sum(filter(None, game.frame_scores)) for game in games]
        for row in sheet.foot():
            totals = [number_in(total_in(row, strip)) for strip in strips]
            if any(total == score > 0 for total, score in zip(totals, scores, strict=True)):
                labels.add(key(row.cells[column.place]))
    return frozenset(labels)


def is_more_than_frame_rows(strips: list[Strip], headings: Cells, labels: frozenset[str]) -> bool:
    """Say whether a table has more than the one column of frames that `frame-rows` reads."""
    tops = [headings[strip.balls[0]] for strip in strips]
    if not strips or any(key(top) in TURN_NAMES for top in tops):
        return False
    has_totals = strips[0].running is not None or bool(labels)
    return len(strips) > 1 or (has_totals and not is_unheaded(tops[0]))


def shared_places(names: Cells, options: Options) -> Places:
    """Return the roles of the columns beside the games: the user's, and then the known headings."""
    places = chosen_places(options, names, ROLES, by="bowler", column="game")
    for role in SHARED_ROLES:
        place = first_named(names, [*NAMES[role], *(["game"] if role == "game_number" else [])])
        if place is not None and not any(place in taken for taken in places.values()):
            places.setdefault(role, (place,))
    return places


def find_frames_down(table: Table, options: Options) -> tuple[Table, FramesDownReading] | None:
    """Return the table and its reading, if most of its first games are complete when read down."""
    rules = options.rules
    if not (column := find_frame_column(table, rules)):
        return None
    table = under_the_names(table, column, rules)
    names = made_room(table.names, ADDED)
    places = {
        role: others
        for role, found in shared_places(names, options).items()
        if (others := tuple(place for place in found if place != column.place))
    }
    if places.keys() - {*SHARED_ROLES, IGNORE}:
        return None
    places["frame_number"] = (column.place,)
    free = [n for n in range(table.width) if not any(n in taken for taken in places.values())]
    headings = table.header.cells if table.header else [""] * table.width
    sheets = [sheet for sheet in sheets_of(table.sample, headings, column, rules) if sheet.frames]
    strips = find_strips(table, sheets, free, rules)
    games = [sheet.game(strip, rules) for sheet in sheets for strip in strips]
    labels = total_labels(sheets, strips, column, rules)
    is_proved = is_more_than_frame_rows(strips, headings, labels) and are_games(games, rules)
    if not (is_proved or (strips and options.layout == FRAMES_DOWN)):
        return None

    balls = tuple(place for strip in strips for place in strip.balls)
    tops = [headings[strip.balls[0]] for strip in strips]
    # A lone column's heading may as well be a word for marks as a name.
    are_several = bool(strips[1:]) or options.layout == FRAMES_DOWN
    are_names = (
        are_several
        and "bowler" not in places
        and not any(
            is_unheaded(top) or re.fullmatch("|".join(NUMBERED_GAME), key(top)) for top in tops
        )
    )
    places["bowler_game" if are_names else "frame"] = balls
    description = f"{FRAMES_DOWN} ({GAME_LAYOUTS[FRAMES_DOWN]})"
    description += f", games under {listed(tops)}" if table.header else ""
    if running := tuple(strip.running for strip in strips if strip.running is not None):
        places["running"] = running
        description += ", running totals beside them"
    below = [sheet.below(strip, rules) for sheet in sheets for strip in strips]
    has_running_rows = not running and are_running_totals(games, [b[:-1] for b in below], rules)
    reading = FramesDownReading(
        header_line=table.header.line if table.header else None,
        layout=FRAMES_DOWN,
        description=description,
        names=tuple(names),
        places=places,
        data=balls,
        headings=tuple(headings),
        frame_column=column,
        strips=tuple(strips),
        has_running_rows=has_running_rows,
        total_labels=labels,
    )
    if has_running_rows:
        reading = replace(reading, description=f"{description}, running totals under each frame")
    return table, reading
