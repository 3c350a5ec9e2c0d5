"""Names for the columns of a table of games that has no header, from what its cells hold."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from pinset.bowling.notation import ball_symbol, marks_in
from pinset.bowling.rules import Rules, ball_slots, best_finish, start
from pinset.bowling.tape import UNREADABLE
from pinset.files.cells import whole_number
from pinset.files.header import Cells


def is_total(cell: str, rules: Rules) -> bool:
    """Whether a cell is a number too large for a frame's worth, but not for a game's."""
    number = whole_number(cell.strip())
    top = best_finish(start(rules), rules)
    return bool(re.fullmatch("[0-9]{1,3}", number)) and top // rules.frames < int(number) <= top


def holds_totals(cells: Sequence[str], rules: Rules) -> bool:
    return 2 * sum(is_total(cell, rules) for cell in cells) > len(cells)


def sums_the_rest(cells: Cells) -> bool:
    numbers = [whole_number(cell.strip()) for cell in cells]
    *parts, last = (int(n) if re.fullmatch("[0-9]{1,4}", n) else 0 for n in numbers)
    return sum(parts) == last


def series_places(
    rows: Sequence[Cells], columns: Sequence[Cells], rules: Rules, sure: bool
) -> range:
    """The run of columns that are totals. Unless `sure`, one must be no frame, as `72` is both."""
    totals = [place for place, cells in enumerate(columns) if holds_totals(cells, rules)]
    has_game = any(marks_in(cell, rules) > rules.balls + 1 for cells in columns for cell in cells)
    are_frames = all(marks_in(cell, rules) for place in totals for cell in columns[place])
    if not totals or (not sure and (has_game or are_frames or len(columns) >= rules.frames)):
        return range(0)
    first, end = totals[0], next(place + 1 for place in totals if place + 1 not in totals)
    has_sum = end - first > 2 and 2 * sum(sums_the_rest(row[first:end]) for row in rows) > len(rows)
    return range(first, end - has_sum)


def headerless_names(
    rows: Sequence[Cells], width: int, rules: Rules, layout: str | None
) -> list[str]:
    """Names under which a table without a header reads as its cells suggest."""
    columns = [[row[place] for row in rows if row[place].strip()] for place in range(width)]
    marks = [[marks_in(cell, rules) for cell in cells] for cells in columns]
    playing = [2 * sum(map(bool, amounts)) > len(amounts) for amounts in marks]
    fullest = max(range(width), key=lambda place: sum(marks[place]))
    # A grid's second column is blank if every game opens with a strike.
    pairs = pairwise(place for place in range(width) if columns[place])
    first = next((a for a, b in pairs if playing[a] and playing[b] and b - a <= rules.balls), None)

    series = series_places(rows, columns, rules, sure=layout is not None)
    if series and layout in (None, "series", "totals"):
        first = series[0]
        names = [f"game{n + 1}" for n in range(len(series))] if len(series) > 1 else ["score"]
    elif layout == "game" or (
        not layout and (first is None or median(marks[fullest]) > rules.balls + 1)
    ):
        first, names = fullest, ["game"]
    else:
        first = fullest if first is None else first
        games = [[cell for cell in row[first:] if cell.strip()] for row in rows]
        framed = [
            len(cells) < rules.frames + 4 and UNREADABLE in map(ball_symbol, cells[: rules.frames])
            for cells in games
        ]
        listed = [len(cells) >= rules.frames + 4 for cells in games]
        if layout == "frames" or (not layout and sum(framed) > sum(listed)):
            names = [f"frame{n + 1}" for n in range(rules.frames)]
        elif layout == "frame-balls":
            slots = enumerate(ball_slots(rules), 1)
            names = [f"f{n}_b{ball + 1}" for n, balls in slots for ball in range(balls)]
        else:
            has_total = width - first > rules.frames and holds_totals(columns[-1], rules)
            names = [f"ball{n + 1}" for n in range(width - first - has_total)]
    names = [f"column_{n + 1}" if n else "bowler" for n in range(first)] + names
    if len(names) < width and first not in series and holds_totals(columns[len(names)], rules):
        names.append("score")
    return [*names, *(f"extra_{n + 1}" for n in range(width - len(names)))][:width]
