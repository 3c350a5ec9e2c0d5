"""Making up headings for a table of games that has none, from what its cells hold.

Start at `guessed_headings`. Throughout, `free` lists the columns that may still be given a heading,
and `layout` is the layout that the user asked for, or None.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import pairwise
from statistics import median

from pinset.bowling.notation import ball_symbol, marks_in
from pinset.bowling.rules import Rules, ball_slots
from pinset.bowling.tape import UNREADABLE
from pinset.errors import InputError
from pinset.files.cells import is_date
from pinset.files.names import listed
from pinset.recognition.evidence import ENOUGH_ROWS, Evidence, most
from pinset.recognition.headings import GAME_FLAG, ask_for

Headings = dict[int, str]
"""The heading made up for each of some columns, by the column's place."""

FILL_BALLS = 2
"""The most fill balls in a game. Some files number each as a frame of its own."""
MOST_AFTER_FRAME = 4
"""The columns after a frame's number: its three balls and a running total."""
LONGEST_SUM = 12
"""The most games that are tried as the parts of a series."""
LOW_SHARE = 0.55
"""A column below this share of the games beside it is no game.

Lanes and handicaps are lower than this, and even a bad night is not.
"""
EXTRA_FOR_BALLS = 4
"""A row with this many more cells than a game has frames is taken to have a cell for each ball."""
STEADIER = 3
"""From night to night, a game moves at least this many times as far as an average does."""


def counted_off(stem: str, places: Sequence[int]) -> Headings:
    """Return numbered headings for these columns.

    >>> counted_off("game", [3, 4])
    {3: 'game1', 4: 'game2'}
    """
    return {place: f"{stem}{number}" for number, place in enumerate(places, 1)}


def total_columns(evidence: Evidence, free: Sequence[int], sure: bool) -> list[int]:
    """Return those of the `free` columns that hold games' totals, such as 187.

    `72` may be a total, or a frame of a 7 and a 2. So the list is empty if the table may hold balls
    instead. `sure` turns that caution off, for when the user has named the layout.
    """
    rules = evidence.rules
    table = evidence.table
    totals = [place for place in free if evidence.holds_totals(place)]
    if sure:
        return totals
    cells = [cell for place in free for cell in table.column(place)]
    has_balls = any(marks_in(cell, rules) > rules.balls + 1 and not is_date(cell) for cell in cells)
    are_frames = all(marks_in(cell, rules) for place in totals for cell in table.column(place))
    is_grid = len(free) >= rules.frames and 3 * len(totals) < len(free)
    return [] if has_balls or are_frames or is_grid else totals


def games_before_their_sum(evidence: Evidence, totals: list[int], free: Sequence[int]) -> list[int]:
    """Return the columns that hold a series' games, if the column right after them is their sum.

    For example, in rows such as 150, 160, 170, 480 the first three columns are the games. They are
    the shortest run of the columns `totals` that fits, and the sum must be in one of the `free`
    columns. The list is empty if there is no such run.
    """
    for size in range(2, min(len(totals), LONGEST_SUM) + 1):
        for first in range(len(totals) - size + 1):
            games = totals[first : first + size]
            after = games[-1] + 1
            if after in free and evidence.is_sum(after, games):
                return games
    return []


def repeats_with_handicap(evidence: Evidence, totals: list[int]) -> bool:
    """Say whether the second half of the columns `totals` is the first half plus a handicap.

    For example, 150, 170, 180, 200 is two games, and the same two with 30 pins added to each.
    """
    half = len(totals) // 2
    if half < 2:
        return False
    rows_that_fit = []
    for row in evidence.numbers(*totals):
        gains = {later - game for game, later in zip(row, row[half:], strict=False)}
        rows_that_fit.append(len(gains) == 1 and min(gains) >= 0)
    return most(rows_that_fit)


def series_headings(evidence: Evidence, totals: list[int], free: Sequence[int]) -> Headings:
    """Return headings for the games among the columns `totals`: `game1`, `game2` and so on.

    A column that is the games' sum or mean is no game, and gets no heading. Games that are repeated
    with a handicap are `handicap_game1` and so on. A lone game is `score`.

    The headings are keyed by place. `free` are all the columns that have no role. A blank one
    between two games is taken for a game too.
    """
    if games := games_before_their_sum(evidence, totals, free):
        return counted_off("game", games)
    if len(totals) > 2 and evidence.is_mean(totals[-1], totals[:-1]):
        totals = totals[:-1]
    if repeats_with_handicap(evidence, totals):
        half = len(totals) // 2
        return counted_off("game", totals[:half]) | counted_off("handicap_game", totals[half:])
    # A column with nothing in the first rows may be a game that few of them bowled.
    games = [
        place
        for place in free
        if place in totals or (totals[0] < place < totals[-1] and not evidence.cells(place))
    ]
    return counted_off("game", games) if len(games) > 1 else {games[0]: "score"}


def frame_number_column(evidence: Evidence, free: Sequence[int]) -> int | None:
    """Return the one of the columns `free` that numbers the frames, or None if none does.

    It must have every frame's number, and mostly stay the same or go up by one from row to row.
    Only the few columns before the last are looked at, since a row ends with its frame's balls.
    """
    frames = evidence.rules.frames
    for place in free[-MOST_AFTER_FRAME - 1 : -1]:
        numbers = evidence.column_numbers(place)
        steps = [after - before for before, after in pairwise(numbers)]
        if set(range(1, frames + 1)) <= set(numbers) and most(step in (0, 1) for step in steps):
            return place if max(numbers) <= frames + FILL_BALLS else None
    return None


def turn_headings(evidence: Evidence, free: Sequence[int], layout: str | None) -> Headings:
    """Make up headings for a table with no header, if it has a row for each frame or ball.

    The headings are such as `frame`, `ball1` and `pins`, each under the place of one of the `free`
    columns. The result is empty for any other table. `layout` is the one that the user asked for,
    or None.
    """
    frames = evidence.rules.frames
    if layout not in (None, "frame-rows", "ball-rows") or len(free) >= frames:
        return {}
    last = free[-1]
    frame = frame_number_column(evidence, free)
    if frame is not None:
        balls = [place for place in free if place > frame and not evidence.holds_totals(place)]
        if len(balls) > 1:
            return {frame: "frame"} | counted_off("ball", balls)
        return {frame: "frame", last: "pins"}
    is_long = len(evidence.table.sample) > frames or layout == "ball-rows"
    if is_long and evidence.holds_balls(last) and (layout or len(free) <= 2):
        return {last: "pins"}
    return {}


def first_grid_column(marks: dict[int, list[int]], rules: Rules) -> int | None:
    """Return the column where a grid of balls or frames begins, or None if there is no grid.

    `marks` gives, for each column, the number of marks in each of its filled cells.
    A grid begins with two columns of marks that stand close together. They need not be
    neighbours, since a grid's second column is blank if every game opens with a strike.
    """
    filled = [place for place in marks if marks[place]]
    for left, right in pairwise(filled):
        if most(marks[left]) and most(marks[right]) and right - left <= rules.balls:
            return left
    return None


def ball_headings(evidence: Evidence, free: Sequence[int], layout: str | None) -> Headings:
    """Make up headings for the `free` columns that hold games ball by ball, keyed by place.

    A game may take several rows (`pins`), one cell (`game`), or many cells along its row (`ball1`,
    `ball2` …). `layout` is the one that the user asked for. If it is None, the cells decide.
    """
    if in_turns := turn_headings(evidence, free, layout):
        return in_turns
    rules = evidence.rules
    marks = {}
    for place in free:
        marks[place] = [marks_in(cell, rules) for cell in evidence.table.column(place)]
    fullest = max(free, key=lambda place: sum(marks[place]))
    if layout == "game":
        return {fullest: "game"}
    first = first_grid_column(marks, rules)
    if not layout and (first is None or median(marks[fullest]) > rules.balls + 1):
        games = [place for place in free if marks[place] and median(marks[place]) >= rules.frames]
        return counted_off("game", games) if len(games) > 1 else {fullest: "game"}
    if first is None:
        first = fullest
    return grid_headings(evidence, [place for place in free if place >= first], layout)


def cells_are_frames(evidence: Evidence, places: Sequence[int]) -> bool:
    """Say whether a grid in the columns `places` has a frame in each cell, rather than a ball.

    A short row with a cell that is no single ball, such as `7/`, is a vote for frames.
    A row that is too long to be frames is a vote for balls.
    """
    rules = evidence.rules
    votes_for_frames = 0
    votes_for_balls = 0
    for row in evidence.table.sample:
        cells = [row.cells[place] for place in places if row.cells[place].strip()]
        if len(cells) >= rules.frames + EXTRA_FOR_BALLS:
            votes_for_balls += 1
        elif any(ball_symbol(cell, rules) == UNREADABLE for cell in cells[: rules.frames]):
            votes_for_frames += 1
    return votes_for_frames > votes_for_balls


def grid_headings(evidence: Evidence, places: Sequence[int], layout: str | None) -> Headings:
    """Return headings for the columns `places`, across which each row spreads one game.

    They are such as `frame1`, `f1_b1` or `ball1`, as the `layout` says or else the cells show.
    """
    rules = evidence.rules
    if layout == "frames" or (not layout and cells_are_frames(evidence, places)):
        return counted_off("frame", places[: rules.frames])
    if layout == "frame-balls":
        slots = enumerate(ball_slots(rules), 1)
        names = [f"f{frame}_b{ball + 1}" for frame, balls in slots for ball in range(balls)]
        return dict(zip(places, names, strict=False))
    has_total = len(places) > rules.frames and evidence.holds_totals(places[-1])
    return counted_off("ball", places[:-1] if has_total else places)


def game_headings(evidence: Evidence, free: Sequence[int], layout: str | None) -> Headings:
    """Make up headings for the `free` columns that hold the games, as totals or as balls.

    The headings, such as `game1` or `ball1`, are keyed by place. A column of totals straight after
    the balls is their recorded `score`. `layout` is the one that the user asked for, or None.
    """
    totals = total_columns(evidence, free, sure=layout is not None)
    if totals and layout in (None, "series", "totals"):
        return series_headings(evidence, totals, free)
    headings = ball_headings(evidence, free, layout)
    after = max(headings) + 1
    if after in free and evidence.holds_totals(after):
        headings[after] = "score"
    return headings


def name_headings(evidence: Evidence, places: Sequence[int]) -> Headings:
    """Make up the headings `bowler` and perhaps `team`, for a table with no header.

    `places` are the columns before the games. The first two of them that hold text are the team and
    the bowler, if the second has more different names and most of those go with one team. Otherwise
    the first column of text is the bowler's. With no text, the table's first column is the
    bowler's, if it is among `places`.
    """
    texts = [place for place in places if evidence.holds_text(place)]
    if len(texts) > 1:
        first, second = texts[:2]
        pairs = {(row.cells[first], row.cells[second]) for row in evidence.table.sample}
        teams = {team for team, _ in pairs}
        teams_a_bowler = Counter(bowler for _, bowler in pairs)
        # A substitute or a vacancy may turn up in several teams.
        most_have_one_team = most(count == 1 for count in teams_a_bowler.values())
        if len(teams_a_bowler) > len(teams) and most_have_one_team:
            return {first: "team", second: "bowler"}
    if texts:
        return {texts[0]: "bowler"}
    return {0: "bowler"} if 0 in places else {}


def changes_between_rows(evidence: Evidence, place: int, bowler: int | None) -> list[int]:
    """Return how far a column's number moves from each of a bowler's rows to their next.

    `bowler` is the column of the names. If it is None, all the rows are one bowler's.
    """
    numbers_by_bowler = defaultdict(list)
    for row, totals in zip(evidence.table.sample, evidence.totals, strict=True):
        name = "" if bowler is None else row.cells[bowler]
        if number := totals[place].recorded:
            numbers_by_bowler[name].append(number)
    changes = []
    for numbers in numbers_by_bowler.values():
        changes += [abs(after - before) for before, after in pairwise(numbers)]
    return changes


def refuse_other_figures(evidence: Evidence, headings: Headings) -> None:
    """Refuse a table with no header if a column that was guessed to be a game is unlike the rest.

    `headings` has the guessed heading of each column, by its place. A column is unlike the other
    games if none of them is next to it, if its numbers are as low as a lane's, or if they change as
    little from row to row as an average does.
    """
    called_games = [place for place, name in headings.items() if name.startswith("game")]
    games = [place for place in called_games if evidence.numbers(place)]
    if len(games) < 2:
        return
    bowler = next((place for place, name in headings.items() if name == "bowler"), None)
    level = {place: median(evidence.column_numbers(place)) for place in games}
    usual_change = {}
    for place in games:
        changes = changes_between_rows(evidence, place, bowler)
        if len(changes) >= ENOUGH_ROWS - 1:
            usual_change[place] = median(changes)

    for place in filter(evidence.holds_totals, games):
        stands_apart = place - 1 not in called_games and place + 1 not in called_games
        others_level = median(level[other] for other in games if other != place)
        is_low = level[place] < LOW_SHARE * others_level
        is_steady = place in usual_change and (
            STEADIER * usual_change[place] < median(usual_change.values())
        )
        if stands_apart or is_low or is_steady:
            advice = ask_for(GAME_FLAG, [""] * evidence.table.width, evidence.table.sample)
            raise InputError(
                f"there is no header, and column {place + 1} ({listed(evidence.cells(place), 3)}) "
                f"is unlike the games beside it. {advice}"
            )


def guessed_headings(
    evidence: Evidence, layout: str | None, taken: Collection[int], *, games_chosen: bool
) -> list[str]:
    """Return a heading for every column, such that the table reads as its cells suggest.

    This is for a table with no header. `layout` is the one that the user asked for, or None.
    `taken` holds the columns that the user has given a role, and nothing is guessed for them.
    `games_chosen` says that the games are among those columns.

    A column that is not understood gets a heading such as `column_2`. If it comes after the games,
    its heading is such as `extra_1`.
    """
    width = evidence.table.width
    free = [
        place for place in range(width) if place not in taken and not evidence.holds(place, is_date)
    ]
    headings = game_headings(evidence, free, layout) if free and not games_chosen else {}
    first_game = min(headings, default=max(taken, default=0))
    last_game = max(headings, default=width)
    headings |= name_headings(evidence, [place for place in free if place < first_game])
    refuse_other_figures(evidence, headings)
    for place in range(width):
        stand_in = f"column_{place + 1}" if place < last_game else f"extra_{place - last_game}"
        headings.setdefault(place, stand_in)
    return [headings[place] for place in range(width)]
