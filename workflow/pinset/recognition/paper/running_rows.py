"""Recognising a row of running totals under each game's marks, as here:

Bowler A,X,7/,9-, ...
,20,39,48, ...
"""

from collections.abc import Collection, Sequence
from itertools import pairwise

from pinset.bowling.rules import Rules
from pinset.files.rows import Row
from pinset.recognition.headings import GameReading
from pinset.recognition.paper.trial import are_games, are_running_totals, number_in

MOST_FALLS = 2
"""Running totals never fall, but one that is mistyped may stand above or below its neighbours."""


def could_be_totals(row: Row, rules: Rules) -> bool:
    """Say whether a row's numbers climb from left to right, as running totals do.

    A rise counts only if the new number is too large for a ball: 9 to 18 counts, but 3 to 7 does
    not. There must be at least half as many rises as a game has frames. The numbers may drop at
    most `MOST_FALLS` times, to allow for a slip.
    """
    numbers = [number for number in map(number_in, row.cells) if number is not None]
    rises = sum(after > max(before, rules.rack) for before, after in pairwise(numbers))
    falls = sum(before > after for before, after in pairwise(numbers))
    return 2 * rises >= rules.frames and falls <= MOST_FALLS


def rising_rows(rows: Sequence[Row], rules: Rules) -> set[int]:
    """Return the lines of the rows that could be running totals of the row above."""
    lines: set[int] = set()
    for above, row in pairwise(rows):
        if above.line not in lines and could_be_totals(row, rules):
            lines.add(row.line)
    return lines


def frame_places(reading: GameReading) -> list[tuple[int, ...]]:
    """Return the columns of each frame, or an empty list if the layout has no such columns."""
    if reading.layout == "frames":
        return [(place,) for place in reading.places["frame"]]
    boxes = reading.places.get("frame_ball", ())
    if reading.layout == "balls" and len(reading.places["ball"]) == sum(reading.frame_sizes):
        boxes = reading.places["ball"]  # as many as a scoresheet has boxes
    frames = []
    for size in reading.frame_sizes:
        frames.append(boxes[:size])
        boxes = boxes[size:]
    return [frame for frame in frames if frame]


def are_totals_of_games(
    rows: Sequence[Row], lines: Collection[int], reading: GameReading, rules: Rules
) -> bool:
    """Say whether the rows on these lines hold the running totals of the games above them.

    `lines` are line numbers in the file, of some of the `rows`. `reading` says which columns hold
    each frame.
    """
    frames = frame_places(reading)
    if len(frames) != rules.frames or "running" in reading.places:
        return False
    games = []
    totals = []
    for above, row in pairwise(rows):
        if row.line in lines:
            games.append([[above.cells[place] for place in frame] for frame in frames])
            totals.append([" ".join(row.cells[place] for place in frame) for frame in frames])
    return are_games(games, rules) and are_running_totals(games, totals, rules)
