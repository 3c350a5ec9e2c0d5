"""A row of running totals under each game's marks.

Bowler A,X,7/,9-, ...
,20,39,48, ...
"""

from collections.abc import Collection, Sequence
from itertools import pairwise

from pinset.bowling.rules import Rules
from pinset.files.table import Row
from pinset.recognition.headings import GameReading
from pinset.recognition.paper.trial import are_games, are_running_totals, number_in

MOST_FALLS = 2
"""Running totals never fall, but one that is mistyped may stand above or below its neighbours."""


def could_be_totals(row: Row, rules: Rules) -> bool:
    """Say whether a row has a number for each of half the frames, which rise past any ball's."""
    numbers = [number for number in map(number_in, row.cells) if number is not None]
    rises = sum(before < after > rules.rack for before, after in pairwise(numbers))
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
    """Return the columns of each frame, or none if the layout has no columns for its frames."""
    if reading.layout == "frames":
        return [(place,) for place in reading.places["frame"]]
    frames, rest = [], reading.places.get("frame_ball", ())
    if reading.layout == "balls" and len(reading.places["ball"]) == sum(reading.frame_sizes):
        rest = reading.places["ball"]  # as many as a scoresheet has boxes
    for size in reading.frame_sizes if rest else ():
        frames.append(rest[:size])
        rest = rest[size:]
    return list(filter(None, frames))


def are_totals_of_games(
    rows: Sequence[Row], lines: Collection[int], reading: GameReading, rules: Rules
) -> bool:
    """Say whether the rows on these lines hold the running totals of the games above them."""
    frames = frame_places(reading)
    if len(frames) != rules.frames or "running" in reading.places:
        return False
    games, totals = [], []
    for above, row in pairwise(rows):
        if row.line in lines:
            games.append([[above.cells[place] for place in frame] for frame in frames])
            totals.append([" ".join(row.cells[place] for place in frame) for frame in frames])
    return are_games(games, rules) and are_running_totals(games, totals, rules)
