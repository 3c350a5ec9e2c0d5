"""Recognising a scoresheet whose frames run down the page, with a column for each bowler:

Frame,Bowler A,Bowler B
1,X,72
2,9-,8/

Start at `find_frames_down`. One bowler's columns are a `Strip`, and the rows that hold one game
for each bowler are a `Sheet`.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pinset.bowling.notation import ball_symbol
from pinset.bowling.rules import Rules, ball_slots
from pinset.bowling.tape import BREAK, MISS, UNREADABLE, play_tape
from pinset.files.names import first_named, is_unheaded, key, listed, made_room
from pinset.files.roles import IGNORE, Places, chosen_places
from pinset.files.rows import Cells, Row
from pinset.files.start import TITLE_ROWS
from pinset.files.table import Table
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
from pinset.recognition.paper.header_rows import as_one_row, top_rows, under_header
from pinset.recognition.paper.merged import numbered_as
from pinset.recognition.paper.trial import (
    Frames,
    are_frame_scores,
    are_games,
    are_running_totals,
    frame_tape,
    number_in,
    play_games,
)

FRAMES_DOWN = "frames-down"
ROWS_A_FRAME = 2
"""The most rows that a frame takes: one for its marks, and perhaps one for its running totals."""
SHARED_ROLES = ("bowler", "team", "opponent", *WHEN, "game_number")
"""The roles of the columns that speak for all the games beside them."""


class Strip(NamedTuple):
    """The columns that hold one bowler's games, where the frames run down the page."""

    balls: tuple[int, ...]
    """One column with a frame in each cell, or a column for each ball of a frame."""
    running: int | None = None
    """The column of the bowler's running totals, if there is one."""


@dataclass
class Sheet:
    """One round of a scoresheet whose frames run down the page: a game for each bowler.

    It holds the file's rows from one first frame, or from the header above it, up to the next.
    """

    header: Cells
    rows: list[Row] = field(default_factory=list)
    frames: dict[int, Row] = field(default_factory=dict)
    """The row of each frame, by the frame's number."""
    under: dict[int, Row] = field(default_factory=dict)
    """By a frame's number, the row just under that frame's row, unless it is the next frame's."""

    def game(self, strip: Strip, rules: Rules) -> list[list[str]]:
        """Return the game in one bowler's columns, `strip`, as the cells of each frame.

        Fill balls that are numbered as frames of their own join the last frame.
        """
        game: list[list[str]] = [[] for _ in range(rules.frames)]
        for number, row in self.frames.items():
            game[min(number, rules.frames) - 1] += [row.cells[place] for place in strip.balls]
        return game

    def beside(self, place: int, rules: Rules) -> list[str]:
        """Return the cells of the column `place`, one for each frame; blank for a missing frame."""
        rows = (self.frames.get(frame + 1) for frame in range(rules.frames))
        return [row.cells[place] if row else "" for row in rows]

    def below(self, strip: Strip, rules: Rules) -> list[str]:
        """Return what is written under each frame of the bowler whose columns are `strip`.

        That is where some sheets keep the running totals. The text is empty where there is none.
        """
        rows = (self.under.get(frame + 1) for frame in range(rules.frames))
        return [written_in(row, strip.balls) if row else "" for row in rows]

    def foot(self) -> list[Row]:
        """Return the rows after the sheet's last frame, such as a row of totals."""
        last = max(row.line for row in self.frames.values())
        return [row for row in self.rows if row.line > last]


class FrameColumn(NamedTuple):
    """The column that numbers the frames, where they run down the page."""

    place: int
    words: str
    """The words around each number, as in `Frame 3`. They tell a frame from a title, `Game 2`."""

    def frame_of(self, row: Row, rules: Rules) -> int | None:
        """Return the number of the frame that a row holds, or None if it holds no frame."""
        label = numbered_as(row.cells[self.place])
        if label is None:
            return None
        words, number = label
        return number if words == self.words and 0 < number <= rules.frames + FILL_BALLS else None


@dataclass(frozen=True, kw_only=True)
class FramesDownReading(GameReading):
    """How to read a table whose frames run down the page, with columns for each bowler."""

    frame_column: FrameColumn
    strips: tuple[Strip, ...]
    has_running_rows: bool
    total_labels: frozenset[str]
    """The keys of the labels of a row that records the games' scores."""

    @property
    def games_a_row(self) -> int:
        """Return how many bowlers stand side by side, each with one frame of a game in a row."""
        return len(self.strips)


def written_in(row: Row, places: Iterable[int]) -> str:
    """Return the text of a row's cells in these columns, joined by spaces."""
    return " ".join(row.cells[place] for place in places).strip()


def total_in(row: Row, strip: Strip) -> str:
    """Return what a row of totals has for the bowler whose columns are `strip`.

    The total is looked for under the bowler's running totals, and then under their marks.
    """
    running = [] if strip.running is None else [strip.running]
    return written_in(row, running) or written_in(row, strip.balls)


def is_header_again(row: Row, header: Cells, column: FrameColumn) -> bool:
    """Say whether a row is a new header, which names the bowlers of the next game.

    `header` is the header before it, and `column` is the column that numbers the frames. The row
    must repeat one of the old headings, such as Frame or a bowler's name. It must also have a name
    in some other column that had a heading. A cell counts as a name if it has any letter but the X
    of a strike.
    """
    pairs = list(zip(row.cells, header, strict=True))
    del pairs[column.place]
    frames_heading = key(header[column.place])
    has_the_frames_heading = frames_heading != "" and key(row.cells[column.place]) == frames_heading
    shares_a_name = any(key(cell) and cell in header for cell, _ in pairs)
    has_names = any(re.search(r"[^\W\dxX]", cell) for cell, heading in pairs if heading.strip())
    return has_names and (has_the_frames_heading or shares_a_name)


def sheets_of(
    rows: Iterable[Row], header: Cells, column: FrameColumn, rules: Rules
) -> Iterator[Sheet]:
    """Divide rows into sheets, each of which holds one game for each bowler, and yield them.

    A new sheet begins at a new header, or where the frames' numbers in `column` start again.
    """
    sheet = Sheet(header)
    last_frame = 0
    for row in rows:
        frame = column.frame_of(row, rules)
        is_header = frame is None and is_header_again(row, header, column)
        starts_again = frame is not None and frame <= last_frame
        if sheet.frames and (is_header or starts_again):
            yield sheet
            sheet = Sheet(header)
            last_frame = 0
        if is_header:
            header = row.cells
            sheet.header = header
        elif frame is not None:
            sheet.frames[frame] = row
            last_frame = frame
        elif last_frame:
            sheet.under.setdefault(last_frame, row)
        sheet.rows.append(row)
    yield sheet


def find_frame_column(table: Table, rules: Rules) -> FrameColumn | None:
    """Return the first column that numbers the frames down the page, or None if none does.

    In ten-pin its first numbers must be 1 to 10 in order, all in the same words, such as `Frame 7`.
    It may go on to 11 and 12 for the fill balls, but no higher.
    """
    due = list(range(1, rules.frames + 1))
    rows = top_rows(table)[: TITLE_ROWS + ROWS_A_FRAME * rules.frames]
    for place in range(table.width):
        labels = [numbered_as(row.cells[place]) for row in rows]
        numbered = [label for label in labels if label is not None]
        last_frames_words = [words for words, number in numbered if number == rules.frames]
        for words in dict.fromkeys(last_frames_words):
            numbers = [number for other, number in numbered if other == words]
            if numbers[: rules.frames] == due and max(numbers) <= rules.frames + FILL_BALLS:
                return FrameColumn(place, words)
    return None


def under_the_names(table: Table, column: FrameColumn, rules: Rules) -> Table:
    """Return the table with the row that names its bowlers as its header.

    That is the row just above the first frame. `column` is the column that numbers the frames.

    If that row only repeats such headings as `Marks` and `Score`, the names are in the row above
    it, and the two rows are joined.
    """
    first = next(row for row in top_rows(table) if column.frame_of(row, rules))
    above = [row for row in top_rows(table) if row.line < first.line]
    if not above or above[-1].filled < 2:
        return table
    if len(above) == 1:
        return under_header(table, above[0])
    upper, lower = above[-2:]
    repeated = [
        place for place, cell in enumerate(lower.cells) if cell and lower.cells.count(cell) > 1
    ]
    if sum(bool(upper.cells[place].strip()) for place in repeated) < 2:
        return under_header(table, lower)
    headings = [
        heading if place in repeated else heading or lower.cells[place]
        for place, heading in enumerate(upper.cells)
    ]
    return under_header(table, as_one_row(upper, lower, headings))


def holds_frames(games: Sequence[Frames], rules: Rules) -> bool:
    """Say whether a column's cells are frames: most must be whole and legal, each taken alone.

    `games` has, for each game in the column, the cells of each frame. Digits that never change
    within a game, such as a lane's number 12 on every row, are not taken for frames.
    """
    tapes = [frame_tape(cells, rules) for game in games for cells in game if "".join(cells).strip()]
    never_changes = all(len({"".join(cells) for cells in game} - {""}) <= 1 for game in games)
    if never_changes and all(map(str.isdigit, tapes)):
        return False
    # A miss in the next frame closes each one, so that a frame with a ball missing is a fault.
    return most(not play_tape(tape + BREAK + MISS, True, rules).fault for tape in tapes)


def is_further_box(table: Table, sheets: list[Sheet], place: int, rules: Rules) -> bool:
    """Say whether the column `place` holds a second or third ball for the bowler on its left.

    Its heading must be blank, as under a merged name. At least half of its filled cells must be
    single balls. Only the rows of frames are looked at, which `sheets` has for each game.
    """
    if not table.header or not is_unheaded(table.header.cells[place]):
        return False
    cells = [cell for sheet in sheets for cell in sheet.beside(place, rules) if cell.strip()]
    return not most(ball_symbol(cell, rules) == UNREADABLE for cell in cells)


def find_strips(table: Table, sheets: list[Sheet], free: list[int], rules: Rules) -> list[Strip]:
    """Return the columns of each bowler, from left to right, among the columns `free`.

    A bowler has one column of frames or a few of balls, and perhaps running totals just after. The
    columns are judged by their cells in `sheets`, each of which is the rows of one game.
    """
    most_boxes = max(ball_slots(rules))
    strips = []
    taken: set[int | None] = set()
    for first in free:
        if first in taken:
            continue
        end = first + 1
        while (
            end in free and end - first < most_boxes and is_further_box(table, sheets, end, rules)
        ):
            end += 1
        strip = Strip(tuple(range(first, end)))
        games = [sheet.game(strip, rules) for sheet in sheets]
        if not holds_frames(games, rules):
            continue
        for place in (end, end + 1):
            if place not in free:
                continue
            beside = [sheet.beside(place, rules) for sheet in sheets]
            if strip.running is None and are_running_totals(games, beside, rules):
                strip = strip._replace(running=place)
            elif are_frame_scores(games, beside, rules):
                # Each frame's own score, such as 20 or 18, would pass for another bowler's frame.
                taken.add(place)
        strips.append(strip)
        taken |= {*strip.balls, strip.running}
    return strips


def total_labels(
    sheets: list[Sheet], strips: list[Strip], column: FrameColumn, rules: Rules
) -> frozenset[str]:
    """Return the labels, such as "total", of the rows that record the games' scores.

    Each of `sheets` is the rows of one game, and each of `strips` is one bowler's columns. A row of
    totals comes after a game's last frame, and has the right score for at least one bowler. Its
    label is its cell in the `column` that numbers the frames, without letter case or spaces.
    """
    labels = set()
    for sheet in sheets:
        games = play_games([sheet.game(strip, rules) for strip in strips], rules)
        scores = [sum(filter(None, game.frame_scores)) for game in games]
        for row in sheet.foot():
            totals = [number_in(total_in(row, strip)) for strip in strips]
            if any(
                score > 0 and total == score for total, score in zip(totals, scores, strict=True)
            ):
                labels.add(key(row.cells[column.place]))
    return frozenset(labels)


def is_more_than_frame_rows(strips: list[Strip], headings: Cells, labels: frozenset[str]) -> bool:
    """Say whether a table with a row for each frame is a scoresheet with bowlers side by side.

    If so, it needs the layout `frames-down`, since `frame-rows` reads only one game in a row.
    `strips` has each bowler's columns, and `labels` the labels of any rows of totals.

    Several strips are enough. One strip is enough if it has a heading, and running totals or a row
    of totals. The answer is False if a strip has a heading such as Pins, which is no bowler's name.
    """
    tops = [headings[strip.balls[0]] for strip in strips]
    if not strips or any(key(top) in TURN_NAMES for top in tops):
        return False
    has_totals = strips[0].running is not None or bool(labels)
    return len(strips) > 1 or (has_totals and not is_unheaded(tops[0]))


def shared_places(names: Cells, options: Options) -> Places:
    """Return the columns, by role, whose value holds for every game in a row, such as the date.

    The result also has every role that the user gave. The others are found by the table's headings,
    `names`.
    """
    places = chosen_places(options, names, ROLES, by="bowler", column="game")
    for role in SHARED_ROLES:
        keys = [*NAMES[role], "game"] if role == "game_number" else NAMES[role]
        place = first_named(names, keys)
        if place is not None and not any(place in taken for taken in places.values()):
            places.setdefault(role, (place,))
    return places


def without_column(places: Places, column: int) -> Places:
    """Return the roles with one column taken out of them. A role left with no column is dropped."""
    remaining = {}
    for role, columns in places.items():
        others = tuple(place for place in columns if place != column)
        if others:
            remaining[role] = others
    return remaining


def are_bowlers_names(headings: Cells, options: Options) -> bool:
    """Say whether the headings over the games' columns are bowlers' names.

    A blank heading is no name, and nor is one such as `Game 1`. If there is only one column, its
    heading may be a word such as Marks. So a lone heading is a name only if the user has asked for
    the layout `frames-down`.
    """
    if len(headings) < 2 and options.layout != FRAMES_DOWN:
        return False
    numbered_game = "|".join(NUMBERED_GAME)
    return not any(
        is_unheaded(heading) or re.fullmatch(numbered_game, key(heading)) for heading in headings
    )


def find_frames_down(table: Table, options: Options) -> tuple[Table, FramesDownReading] | None:
    """Return the table and its Reading if its frames run down the page, or else None.

    Most of its first games must be complete when read down, unless the user asked for this layout.
    """
    rules = options.rules
    column = find_frame_column(table, rules)
    if column is None:
        return None
    table = under_the_names(table, column, rules)
    names = made_room(table.names, ADDED)
    places = without_column(shared_places(names, options), column.place)
    if places.keys() - {*SHARED_ROLES, IGNORE}:
        return None  # the user has given a role that belongs to another layout
    places["frame_number"] = (column.place,)

    # Find each bowler's columns, and see whether they make games.
    taken = {place for columns in places.values() for place in columns}
    free = [place for place in range(table.width) if place not in taken]
    headings = table.header.cells if table.header else [""] * table.width
    sheets = [sheet for sheet in sheets_of(table.sample, headings, column, rules) if sheet.frames]
    strips = find_strips(table, sheets, free, rules)
    games = [sheet.game(strip, rules) for sheet in sheets for strip in strips]
    labels = total_labels(sheets, strips, column, rules)
    is_proved = is_more_than_frame_rows(strips, headings, labels) and are_games(games, rules)
    if not (is_proved or (strips and options.layout == FRAMES_DOWN)):
        return None

    # Give those columns their roles.
    balls = tuple(place for strip in strips for place in strip.balls)
    tops = [headings[strip.balls[0]] for strip in strips]
    are_names = "bowler" not in places and are_bowlers_names(tops, options)
    places["bowler_game" if are_names else "frame"] = balls
    description = f"{FRAMES_DOWN} ({GAME_LAYOUTS[FRAMES_DOWN]})"
    if table.header:
        description += f", games under {listed(tops)}"

    # Running totals stand beside the frames, or under them, or nowhere.
    running = tuple(strip.running for strip in strips if strip.running is not None)
    # The row under the last frame is left out, as it may be a row of totals.
    below = [sheet.below(strip, rules)[:-1] for sheet in sheets for strip in strips]
    has_running_rows = not running and are_running_totals(games, below, rules)
    if running:
        places["running"] = running
        description += ", running totals beside them"
    if has_running_rows:
        description += ", running totals under each frame"

    return table, FramesDownReading(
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
