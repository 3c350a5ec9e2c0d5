"""A header in which each frame's heading is merged across its boxes.

Bowler,Frame 1,,Frame 2,, ... ,Frame 10,,,Total
,Ball 1,Ball 2,Ball 1,Ball 2, ...
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from pinset.bowling.rules import Rules, ball_slots
from pinset.files.cells import whole_number
from pinset.files.names import key
from pinset.files.table import Cells, Row, Table
from pinset.recognition.paper.header_rows import as_one_row, first_rows, is_unheaded, under_header
from pinset.recognition.paper.running_rows import rising_rows
from pinset.recognition.paper.trial import are_games, are_running_totals, tried

ONE_NUMBER = r"(\D*)(\d{1,2})(?:st|nd|rd|th)?(\D*)"
HEADER_ROWS = 2
JOINER = ": "
"""Parts a frame's heading from its box's, where the two rows of a header become one."""


class Merged(NamedTuple):
    table: Table
    """With its header in one row."""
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


def frame_spans(headings: Cells, rules: Rules) -> list[list[int]]:
    """Return the columns under each frame's heading, or none unless those headings are merged.

    A merged heading is followed by blank ones, or is repeated over each of its columns.
    """
    if len(headings) <= (rules.frames - 1) * rules.balls:
        return []
    halves = [heading.partition(JOINER)[0] for heading in headings]
    headings = [h if numbered_as(h) else whole for h, whole in zip(halves, headings, strict=True)]
    spans: list[list[int]] = []
    for place, heading in enumerate(headings):
        if spans and (is_unheaded(heading) or heading == headings[spans[-1][0]]):
            spans[-1].append(place)
        else:
            spans.append([place])
    numbers = [numbered_as(headings[span[0]]) for span in spans]
    for first, number in enumerate(numbers):
        due = [(number[0], frame + 1) for frame in range(rules.frames)] if number else None
        frames = spans[first : first + rules.frames]
        is_merged = all(len(span) >= rules.balls for span in frames[:-1])
        if numbers[first : first + rules.frames] == due and is_merged:
            return frames
    return []


def names_the_boxes(row: Row, spans: list[list[int]], rules: Rules) -> bool:
    """Say whether a row has the same headings under every frame, as `Ball 1` and `Ball 2` are.

    `1` and `2` under every frame would also be the balls of a game, which nobody bowls.
    """
    frames = [[row.cells[place].strip() for place in span] for span in spans]
    boxes = frames[0][: rules.balls]
    if not all(boxes) or any(frame[: rules.balls] != boxes for frame in frames[:-1]):
        return False
    is_counting = boxes == [str(ball + 1) for ball in range(rules.balls)]
    has_words = all(any(map(str.isalpha, box)) for box in boxes)
    return is_counting or (has_words and not tried([frames], rules)[0].is_complete)


def joined_header(upper: Row, lower: Row, spans: list[list[int]]) -> Row:
    """Return two rows of headings as one, such as `Frame 1: Ball 2`."""
    above = list(upper.cells)
    for span in spans:
        for place in filter(lambda place: lower.cells[place].strip(), span):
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
    """Yield each frame's boxes, with the columns of running totals if each frame may have one."""
    slots = ball_slots(rules)
    spans = [*spans[:-1], spans[-1][: slots[-1] + 1]]
    if all(len(span) > rules.balls for span in spans):
        yield [span[:-1] for span in spans], [span[-1] for span in spans]
        yield [span[1:] for span in spans], [span[0] for span in spans]
    yield [*spans[:-1], spans[-1][: slots[-1]]], []


def proved_headings(rows: list[Row], spans: list[list[int]], rules: Rules) -> dict[int, str]:
    """Return the plain headings under which most rows are complete games; or none."""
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
    """Return the table under its merged header, if it has one and the first rows prove it."""
    rows = first_rows(table)
    first = max(0, len(table.above) - 1)
    for upper, lower in pairwise(rows[first : len(table.above) + HEADER_ROWS + 1]):
        if not (spans := frame_spans(upper.cells, rules)):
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
