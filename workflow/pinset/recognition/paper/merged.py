"""Recognising a header in which each frame's heading is merged across its boxes, as here:

Bowler,Frame 1,,Frame 2,, ... ,Frame 10,,,Total
,Ball 1,Ball 2,Ball 1,Ball 2, ...

Start at `find_merged`. A `span` is the list of the columns under one frame's heading.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from pinset.bowling.rules import Rules, ball_slots
from pinset.files.cells import whole_number
from pinset.files.names import is_unheaded, key
from pinset.files.rows import Cells, Row
from pinset.files.table import Table
from pinset.recognition.paper.header_rows import as_one_row, top_rows, under_header
from pinset.recognition.paper.running_rows import rising_rows
from pinset.recognition.paper.trial import are_games, are_running_totals, play_games

ONE_NUMBER = r"(\D*)(\d{1,2})(?:st|nd|rd|th)?(\D*)"
"""Matches a heading with one small number. The groups are the words before, it, and those after."""
HEADER_ROWS = 2
"""A merged header has a row for the frames, and perhaps one for their boxes."""
JOINER = ": "
"""Parts a frame's heading from its box's, where the two rows of a header become one."""


class Merged(NamedTuple):
    """A table whose frames' headings are merged, and what each of those columns holds."""

    table: Table
    """The table, with its header joined into one row."""
    plain_headings: dict[int, str]
    """For each of the frames' columns, the heading that it would have in a plain table."""


@lru_cache(maxsize=4096)
def numbered_as(text: str) -> tuple[str, int] | None:
    """Return the words around a text's one number, and that number.

    >>> numbered_as("Frame 7"), numbered_as("2nd"), numbered_as("Total")
    (('frame', 7), ('', 2), None)
    """
    found = re.fullmatch(ONE_NUMBER, key(whole_number(text.strip())))
    return (found[1] + found[3], int(found[2])) if found else None


def spans_of_headings(headings: Cells) -> list[list[int]]:
    """Return the columns that each heading covers: its own, and blanks or repeats that follow.

    >>> spans_of_headings(["Bowler", "1", "", "2", "2"])
    [[0], [1, 2], [3, 4]]
    """
    spans: list[list[int]] = []
    for place, heading in enumerate(headings):
        if spans and (is_unheaded(heading) or heading == headings[spans[-1][0]]):
            spans[-1].append(place)
        else:
            spans.append([place])
    return spans


def without_box(heading: str) -> str:
    """Return a heading such as `Frame 1: Ball 2` without its ball. Any other is unchanged.

    >>> without_box("Frame 1: Ball 2"), without_box("Note: lanes")
    ('Frame 1', 'Note: lanes')
    """
    frame, _, _ = heading.partition(JOINER)
    return frame if numbered_as(frame) else heading


def frame_spans(headings: Cells, rules: Rules) -> list[list[int]]:
    """Return the columns under each frame's heading, if those headings are merged across boxes.

    A merged heading is followed by blank ones, as in `1,,2,,3`, or is repeated, as in `1,1,2,2,3`.
    The headings must number every frame in order, and in the same words. For any other headings the
    list is empty.
    """
    if len(headings) <= (rules.frames - 1) * rules.balls:
        return []
    headings = [without_box(heading) for heading in headings]
    spans = spans_of_headings(headings)
    labels = [numbered_as(headings[span[0]]) for span in spans]
    for first, label in enumerate(labels):
        if label is None:
            continue
        words, _ = label
        expected = [(words, frame) for frame in range(1, rules.frames + 1)]
        frames = spans[first : first + rules.frames]
        is_merged = all(len(span) >= rules.balls for span in frames[:-1])
        if labels[first : first + rules.frames] == expected and is_merged:
            return frames
    return []


def names_the_boxes(row: Row, spans: list[list[int]], rules: Rules) -> bool:
    """Say whether a row is a header's second row, with such as `Ball 1, Ball 2` under each frame.

    `spans` gives the columns of each frame. Every frame but the last must begin with the same
    headings. They may be words, if those do not read as a complete game. They may also be a bare
    `1, 2`: that would be a legal game, but it is one that nobody bowls.
    """
    frames = [[row.cells[place].strip() for place in span] for span in spans]
    boxes = frames[0][: rules.balls]
    if not all(boxes) or any(frame[: rules.balls] != boxes for frame in frames[:-1]):
        return False
    is_counting = boxes == [str(ball + 1) for ball in range(rules.balls)]
    has_words = all(any(map(str.isalpha, box)) for box in boxes)
    return is_counting or (has_words and not play_games([frames], rules)[0].is_complete)


def joined_header(upper: Row, lower: Row, spans: list[list[int]]) -> Row:
    """Return a header's two rows as one, with headings such as `Frame 1: Ball 2`.

    `spans` gives the columns under each frame's heading in the `upper` row.
    """
    above = list(upper.cells)
    for span in spans:
        for place in span:
            if lower.cells[place].strip():
                above[place] = upper.cells[span[0]]
    headings = []
    for place, (top, bottom) in enumerate(zip(above, lower.cells, strict=True)):
        parts = [part.strip() for part in (top, bottom) if not is_unheaded(part)]
        is_a_box = any(place in span for span in spans)
        headings.append(JOINER.join(parts) if is_a_box else " ".join(dict.fromkeys(parts)))
    return as_one_row(upper, lower, headings)


def ways_to_part(
    spans: list[list[int]], rules: Rules
) -> Iterator[tuple[list[list[int]], list[int]]]:
    """Yield each way in which the columns under the frames' headings may hold balls and totals.

    `spans` gives the columns under each frame's heading. A way is a pair: the columns of each
    frame's balls, and the column of each frame's running total. The total may be a frame's last
    column or its first, or there may be no totals.
    """
    # The last frame's heading also covers any columns with blank headings that follow the game.
    *earlier, last = spans
    last_boxes = ball_slots(rules)[-1]
    frames = [*earlier, last[: last_boxes + 1]]
    if all(len(span) > rules.balls for span in frames):
        yield [span[:-1] for span in frames], [span[-1] for span in frames]
        yield [span[1:] for span in frames], [span[0] for span in frames]
    yield [*earlier, last[:last_boxes]], []


def proved_headings(rows: list[Row], spans: list[list[int]], rules: Rules) -> dict[int, str]:
    """Return a heading for each of the frames' columns, such as `frame 1 ball 2` or `running 1`.

    The headings are keyed by place. `spans` gives the columns of each frame, of which the first or
    the last may be a running total.

    An arrangement is accepted if it makes complete games of most of the `rows`, and any running
    totals mostly agree with the balls. If no arrangement does, the result is empty.
    """
    for boxes, running in ways_to_part(spans, rules):
        games = [[[row.cells[place] for place in frame] for frame in boxes] for row in rows]
        totals = [[row.cells[place] for place in running] for row in rows]
        if are_games(games, rules) and (not running or are_running_totals(games, totals, rules)):
            headings = {place: f"running {frame}" for frame, place in enumerate(running, 1)}
            for frame, places in enumerate(boxes, 1):
                for ball, place in enumerate(places, 1):
                    headings[place] = f"frame {frame} ball {ball}"
            return headings
    return {}


def find_merged(table: Table, rules: Rules) -> Merged | None:
    """Find a header in which each frame's heading is merged across the frame's boxes.

    Return the table with that header, and a plain heading such as `frame 1 ball 2` for each box.
    Return None if there is no such header, or if most of the first rows are not complete games
    under it.
    """
    rows = top_rows(table)
    # The frames' row may have been taken for the last title, for the header, or for early data.
    last_title = max(0, len(table.above) - 1)
    for upper, lower in pairwise(rows[last_title : len(table.above) + HEADER_ROWS + 1]):
        spans = frame_spans(upper.cells, rules)
        if not spans:
            continue
        header = upper
        if names_the_boxes(lower, spans, rules):
            header = joined_header(upper, lower, spans)
        headed = under_header(table, header)
        totals = rising_rows(headed.sample, rules)
        games = [row for row in headed.sample if row.line not in totals]
        if headings := proved_headings(games, spans, rules):
            return Merged(headed, headings)
    return None
