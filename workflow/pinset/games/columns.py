"""Which columns of a table hold games: by their names or, without a header, by their cells."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from statistics import median

from pinset.bowling.notation import ball_symbol, marks_in
from pinset.bowling.rules import Rules, ball_slots, best_finish, start
from pinset.bowling.tape import UNREADABLE
from pinset.files.cells import SUMMARY_LABEL, whole_number
from pinset.files.header import Cells, Subject
from pinset.files.names import count_named, first_named, key

FRAME, BALL = "(?:frame|frm|fr|f)", "(?:ball|roll|throw|shot|bowl|try|attempt|b|r|t)"
N = "[0-9]{1,3}"
FRAME_BALL = f"{FRAME}{N}(?:{BALL}|_){N}|{BALL}{N}_{N}"
NUMBERED_BALL = f"{BALL}{N}"
NUMBERED_FRAME = f"{FRAME}{N}"
RUNNING = f"(?:input)?(?:{FRAME}{N}(?:score|total|running|runningtotal)|running(?:total)?{N})"
SERIES = f"(?:game|gm|g){N}(?:score)?"
GAME_NAMES = ["game", "rolls", "balls", "frames", "throws", "marks", "pins", "notation", "line"]
TOTAL_NAMES = [
    *("inputscore", "score", "finalscore", "gamescore", "scratchscore", "totalscore", "scratch"),
    *("recordedscore", "total", "gametotal", "final", "totalpins", "pinfall", "scores"),
]
BOWLER_NAMES = ["bowler", "bowlername", "name", "player", "playername"]
ADDED = ["score", "status", "strikes", "spares", "max_possible", "percentile", "problem"]

EXPECTED = (
    "a table of games: a `game` column of marks or pins, a column for each ball (f1_t1 ... or "
    "ball1 ...) or for each frame (frame1 ...), or a `score` column. "
    "--column names a column of games; --layout and --separator override what is recognised"
)


def spelled_out(names: Cells, rules: Rules) -> list[str]:
    """The names, with a run of bare numbers 1, 2, 3 … as the games, frames or balls that it is."""
    keys = [key(name) for name in names]
    run, first = 0, keys.index("1") if "1" in keys else len(keys)
    while keys[first + run : first + run + 1] == [str(run + 1)]:
        run += 1
    is_titled = first_named(names, BOWLER_NAMES) is not None
    is_alone = not count_named(names, f"{FRAME_BALL}|{NUMBERED_BALL}|{NUMBERED_FRAME}|{SERIES}")
    if run < (2 if is_titled and is_alone else rules.frames):
        return list(names)
    stem = "game" if run < rules.frames else "frame" if run == rules.frames else "ball"
    return [*names[:first], *(f"{stem}{n + 1}" for n in range(run)), *names[first + run :]]


def header_names(cells: Cells, rules: Rules, column: str | None) -> int:
    """How many cells are names that matter, if those are enough to read games by."""
    numbered = "|".join([FRAME_BALL, NUMBERED_BALL, NUMBERED_FRAME, SERIES])
    single = "|".join([*GAME_NAMES, *TOTAL_NAMES, *([re.escape(key(column))] if column else [])])
    many = count_named(spelled_out(cells, rules), numbered)
    # A foul and its pins, such as F7, is spelled like the name of a frame.
    if many and sum(bool(marks_in(cell, rules)) for cell in cells) > many:
        return 0
    found = many + count_named(cells, single)
    filled = [cell for cell in cells if cell.strip()]
    is_summary = found == 1 and re.match(SUMMARY_LABEL, filled[0]) and len(filled) > 1
    if not found or (is_summary and any(cell.strip()[0].isdigit() for cell in filled)):
        return 0
    return found + count_named(cells, "|".join(BOWLER_NAMES))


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


def games_subject(rules: Rules, layout: str | None, column: str | None) -> Subject:
    return Subject(
        header=partial(header_names, rules=rules, column=column),
        data=lambda cells: sum(marks_in(cell, rules) or is_total(cell, rules) for cell in cells),
        name=partial(headerless_names, rules=rules, layout=layout),
        expected=EXPECTED,
        added=ADDED,
        optional=f"running{N}(?:_{N})?|(?:{'|'.join(map(key, ADDED))}){N}",
        forced=layout is not None,
    )
