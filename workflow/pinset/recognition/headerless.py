"""Headings for a table of games that has none, from what its cells hold."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import pairwise
from statistics import median

from pinset.bowling.notation import ball_symbol, marks_in
from pinset.bowling.rules import ball_slots
from pinset.bowling.tape import UNREADABLE
from pinset.errors import InputError
from pinset.files.cells import is_date
from pinset.files.names import listed
from pinset.recognition.evidence import ENOUGH_ROWS, Evidence, most
from pinset.recognition.headings import GAME_FLAG, ask_for

Headings = dict[int, str]

FILL_BALLS = 2
"""Some files number each as a frame of its own."""
MOST_AFTER_FRAME = 4
"""The columns after a frame's number: its three balls and a running total."""
LONGEST_SUM = 12
"""The most games that are tried as the parts of a series."""
LOW_SHARE = 0.55
"""Of the games beside it. Lanes and handicaps are lower than this, and even a bad night is not."""
STEADIER = 3
"""From night to night, a game moves at least this many times as far as an average does."""


def counted_off(stem: str, places: Sequence[int]) -> Headings:
    return {place: f"{stem}{number}" for number, place in enumerate(places, 1)}


def total_columns(evidence: Evidence, free: Sequence[int], sure: bool) -> list[int]:
    """The columns of totals. Unless `sure`, one must be no frame, as `72` is both."""
    rules, table = evidence.rules, evidence.table
    totals = [place for place in free if evidence.holds_totals(place)]
    cells = [cell for place in free for cell in table.column(place)]
    has_balls = any(marks_in(cell, rules) > rules.balls + 1 and not is_date(cell) for cell in cells)
    are_frames = all(marks_in(cell, rules) for place in totals for cell in table.column(place))
    is_grid = len(free) >= rules.frames and 3 * len(totals) < len(free)
    return [] if not sure and (has_balls or are_frames or is_grid) else totals


def series_headings(evidence: Evidence, totals: list[int], free: Sequence[int]) -> Headings:
    """The games among columns of totals: a sum is none, nor a mean, nor a game with a handicap."""
    for size in range(2, min(len(totals), LONGEST_SUM) + 1):
        for first in range(len(totals) - size + 1):
            games, after = totals[first : first + size], totals[first + size - 1] + 1
            if after in free and evidence.is_sum(after, games):
                return counted_off("game", games)
    if totals[2:] and evidence.is_mean(totals[-1], totals[:-1]):
        totals = totals[:-1]
    half = len(totals) // 2
    gains = (
        {b - a for a, b in zip(row, row[half:], strict=False)} for row in evidence.numbers(*totals)
    )
    if half > 1 and most(len(gain) == 1 and min(gain) >= 0 for gain in gains):
        return counted_off("game", totals[:half]) | counted_off("handicap_game", totals[half:])
    # A column with nothing in the first rows may be a game that few of them bowled.
    run = [n for n in free if n in totals or (totals[0] < n < totals[-1] and not evidence.cells(n))]
    return counted_off("game", run) if len(run) > 1 else {run[0]: "score"}


def frame_numbers(evidence: Evidence, free: Sequence[int]) -> int | None:
    """The column that counts the frames, in a table with a row for each."""
    frames = evidence.rules.frames
    for place in free[-MOST_AFTER_FRAME - 1 : -1]:
        numbers = [number for (number,) in evidence.numbers(place)]
        steps = [after - before for before, after in pairwise(numbers)]
        if set(range(1, frames + 1)) <= set(numbers) and most(step in (0, 1) for step in steps):
            return place if max(numbers) <= frames + FILL_BALLS else None
    return None


def ball_headings(evidence: Evidence, free: Sequence[int], layout: str | None) -> Headings:
    rules, table = evidence.rules, evidence.table
    marks = {place: [marks_in(cell, rules) for cell in table.column(place)] for place in free}
    fullest = max(free, key=lambda place: sum(marks[place]))
    if layout in (None, "frame-rows", "ball-rows") and len(free) < rules.frames:
        if (frame := frame_numbers(evidence, free)) is not None:
            after = [place for place in free if place > frame and not evidence.holds_totals(place)]
            return {frame: "frame"} | (
                counted_off("ball", after) if after[1:] else {free[-1]: "pins"}
            )
        is_long = len(table.sample) > rules.frames or layout == "ball-rows"
        if is_long and evidence.holds_balls(free[-1]) and (layout or len(free) <= 2):
            return {free[-1]: "pins"}
    # A grid's second column is blank if every game opens with a strike.
    pairs = pairwise(place for place in free if marks[place])
    playing = ((a, b) for a, b in pairs if most(marks[a]) and most(marks[b]))
    first = next((a for a, b in playing if b - a <= rules.balls), None)
    if layout == "game" or (
        not layout and (first is None or median(marks[fullest]) > rules.balls + 1)
    ):
        games = [place for place in free if marks[place] and median(marks[place]) >= rules.frames]
        return counted_off("game", games) if games[1:] and not layout else {fullest: "game"}
    first = fullest if first is None else first
    return grid_headings(evidence, [place for place in free if place >= first], layout)


def grid_headings(evidence: Evidence, places: Sequence[int], layout: str | None) -> Headings:
    rules = evidence.rules
    rows = [[row.cells[n] for n in places if row.cells[n].strip()] for row in evidence.table.sample]
    short = [cells for cells in rows if len(cells) < rules.frames + 4]
    framed = sum(
        any(ball_symbol(cell, rules) == UNREADABLE for cell in cells[: rules.frames])
        for cells in short
    )
    if layout == "frames" or (not layout and framed > len(rows) - len(short)):
        return counted_off("frame", places[: rules.frames])
    if layout == "frame-balls":
        slots = enumerate(ball_slots(rules), 1)
        names = [f"f{frame}_b{ball + 1}" for frame, balls in slots for ball in range(balls)]
        return dict(zip(places, names, strict=False))
    has_total = len(places) > rules.frames and evidence.holds_totals(places[-1])
    return counted_off("ball", places[:-1] if has_total else places)


def game_headings(evidence: Evidence, free: Sequence[int], layout: str | None) -> Headings:
    totals = total_columns(evidence, free, sure=layout is not None)
    if totals and layout in (None, "series", "totals"):
        return series_headings(evidence, totals, free)
    headings = ball_headings(evidence, free, layout)
    if (after := max(headings) + 1) in free and evidence.holds_totals(after):
        headings[after] = "score"
    return headings


def who_and_when(evidence: Evidence, places: Sequence[int]) -> Headings:
    """Of the columns before the games. Where one name goes with several others, it is a team's."""
    texts = [place for place in places if evidence.holds_text(place)]
    if len(texts) > 1:
        pairs = {(row.cells[texts[0]], row.cells[texts[1]]) for row in evidence.table.sample}
        teams, teams_of = {team for team, _ in pairs}, Counter(bowler for _, bowler in pairs)
        # A substitute or a vacancy may turn up in several teams.
        if len(teams_of) > len(teams) and most(count == 1 for count in teams_of.values()):
            return {texts[0]: "team", texts[1]: "bowler"}
    if texts:
        return {texts[0]: "bowler"}
    return {0: "bowler"} if 0 in places else {}


def moves(evidence: Evidence, place: int, bowler: int | None) -> list[int]:
    """How far a column moves from each of a bowler's rows to the next."""
    numbers = defaultdict(list)
    for row, totals in zip(evidence.table.sample, evidence.rows, strict=True):
        if number := totals[place].recorded:
            numbers["" if bowler is None else row.cells[bowler]].append(number)
    return [abs(after - before) for own in numbers.values() for before, after in pairwise(own)]


def refuse_other_figures(evidence: Evidence, headings: Headings) -> None:
    """Refuse to take for a game a column that stands apart, or is like a lane or an average."""
    games = [n for n, name in headings.items() if name.startswith("game") and evidence.numbers(n)]
    bowler = next((place for place, name in headings.items() if name == "bowler"), None)
    level = {n: median(number for (number,) in evidence.numbers(n)) for n in games}
    move = {n: median(m) for n in games if len(m := moves(evidence, n, bowler)) >= ENOUGH_ROWS - 1}
    for place in filter(evidence.holds_totals, games if games[1:] else []):
        if (
            not {place - 1, place + 1} & {n for n in headings if headings[n].startswith("game")}
            or level[place] < LOW_SHARE * median(level[n] for n in games if n != place)
            or (place in move and STEADIER * move[place] < median(move.values()))
        ):
            advice = ask_for(GAME_FLAG, [""] * evidence.table.width, evidence.table.sample)
            raise InputError(
                f"there is no header, and column {place + 1} ({listed(evidence.cells(place), 3)}) "
                f"is unlike the games beside it. {advice}"
            )


def guessed_headings(
    evidence: Evidence, layout: str | None, taken: Collection[int], *, games_chosen: bool
) -> list[str]:
    """Headings under which the table reads as its cells suggest. The user has `taken` some."""
    width = evidence.table.width
    free = [n for n in range(width) if n not in taken and not evidence.holds(n, is_date)]
    headings = game_headings(evidence, free, layout) if free and not games_chosen else {}
    first, last = min(headings, default=max(taken, default=0)), max(headings, default=width)
    headings |= who_and_when(evidence, [place for place in free if place < first])
    refuse_other_figures(evidence, headings)
    others = (f"column_{n + 1}" if n < last else f"extra_{n - last}" for n in range(width))
    return [headings.get(place, other) for place, other in enumerate(others)]
