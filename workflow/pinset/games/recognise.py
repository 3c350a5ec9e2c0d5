"""From a table's names and first rows to the plan for scoring it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby

from pinset.bowling.notation import marks_in
from pinset.bowling.rules import Rules
from pinset.files.cells import whole_number
from pinset.files.errors import InputError
from pinset.files.header import Cells
from pinset.files.names import first_named, key, listed, named, numbered
from pinset.files.table import EXTRA
from pinset.games import columns, layouts

LAYOUTS = {
    "game": "a game in a cell",
    "frame-balls": "a column for each ball of each frame",
    "frames": "a column for each frame",
    "balls": "numbered balls",
    "series": "a game in each of several columns",
    "totals": "totals only",
}


@dataclass(frozen=True)
class Game:
    """Where a row holds one game. Columns go by their names in a chunk."""

    layout: layouts.Layout
    total: str | None = None
    running: Sequence[str] = ()


@dataclass(frozen=True)
class Plan:
    name: str
    description: str
    games: Sequence[Game]

    @property
    def is_series(self) -> bool:
        return len(self.games) > 1


def holds_numbers(cells: Sequence[str]) -> bool:
    """Whether a column numbers or counts things, as `1`, `2` or `Game 3` do."""
    filled = [whole_number(cell.strip()) for cell in cells if cell.strip()]
    numbers = sum(bool(re.fullmatch(r"(?i)(?:game|gm?|no\.?|#)?\s*\d{1,6}", c)) for c in filled)
    return 2 * numbers > len(filled)


def game_column(names: Cells, sample: Sequence[Cells], rules: Rules, alone: bool) -> int | None:
    """The place of the column with a game in each cell; `alone` if nothing else could be read."""
    cells = {
        place: [row[place] for row in sample]
        for place, name in enumerate(names)
        if key(name) in columns.GAME_NAMES
    }
    others = [place for place in cells if not holds_numbers(cells[place])]
    games = [place for place in others if any(marks_in(cell, rules) for cell in cells[place])]
    if len(games) > 1:
        both = listed(names[place] for place in games)
        raise InputError(f"more than one column holds games ({both}); choose with --column")
    if games or not alone:
        return next(iter(games), None)
    # Bad games are reported as such, but a column that counts 1, 2 … was never meant as games.
    uncounted = [place for place in cells if not {"1", "2"} <= set(map(key, cells[place]))]
    return next(iter(others + uncounted), None)


def in_sequence(names: Cells, places: dict[tuple[int, ...], int], what: str) -> list[str]:
    """Numbered columns, none of which may be missing: later balls would slide into its place."""
    numbers = [number[-1] for number in places]
    for expected, number in enumerate(numbers, min(numbers[0], 1)):
        if number != expected:
            found = listed(names[place] for place in places.values())
            raise InputError(f"there is no column for {what} {expected}; found {found}")
    return [str(place) for place in places.values()]


def ball_layouts(names: Cells) -> Iterator[tuple[str, dict[tuple[int, ...], int]]]:
    for name, pattern in [
        ("frame-balls", columns.FRAME_BALL),
        ("balls", columns.NUMBERED_BALL),
        ("frames", columns.NUMBERED_FRAME),
    ]:
        if len(places := numbered(names, pattern)) > 1:
            yield name, places


def ball_layout(name: str, places: dict[tuple[int, ...], int], names: Cells) -> layouts.Layout:
    if name == "frame-balls":
        frames = {n: dict(balls) for n, balls in groupby(places.items(), lambda item: item[0][:1])}
        in_sequence(names, {n: min(balls.values()) for n, balls in frames.items()}, "frame")
        grid = [in_sequence(names, balls, f"frame {n}, ball") for (n,), balls in frames.items()]
        return partial(layouts.ball_of_each_frame, frames=grid)
    layout = layouts.numbered_balls if name == "balls" else layouts.frame_in_a_cell
    cells = in_sequence(names, places, name.removesuffix("s"))
    extras = extras_of(names)
    follows = extras[:1] == [str(int(cells[-1]) + 1)]
    return partial(layout, columns=cells, extras=extras if follows else [])


def extras_of(names: Cells) -> list[str]:
    """The columns at the end that the header does not name."""
    unnamed = [not name.strip() or bool(re.fullmatch(rf"{EXTRA}\d+", name)) for name in names]
    return [str(place) for place in range(len(names)) if all(unnamed[place:])]


def cell_layout(place: int, names: Cells) -> layouts.Layout:
    extras = [extra for extra in extras_of(names) if int(extra) > place]
    is_last = extras[:1] == [str(place + 1)]
    return partial(layouts.game_in_a_cell, column=str(place), extras=extras, is_last=is_last)


def series_games(names: Cells, sample: Sequence[Cells], rules: Rules) -> list[Game]:
    places = numbered(names, columns.SERIES).values()
    has_marks = any(
        marks_in(row[place], rules) >= rules.frames for row in sample for place in places
    )
    if has_marks:
        return [Game(cell_layout(place, names)) for place in places]
    return [Game(layouts.no_balls, str(place)) for place in places]


def recognise(
    names: Cells, sample: Sequence[Cells], rules: Rules, layout: str | None, column: str | None
) -> Plan:
    """The first layout that the table fits, or the one that the user chose."""
    if layout is not None and layout not in LAYOUTS:
        raise InputError(f"no layout is named {layout!r}; choose from {', '.join(LAYOUTS)}")
    given, names = names, columns.spelled_out(names, rules)
    total = first_named(names, columns.TOTAL_NAMES)
    running = [str(place) for place in numbered(names, columns.RUNNING).values()]
    running = running if len(running) == rules.frames else []

    def plan(name: str, read: layouts.Layout, *sources: int) -> Plan:
        description = f"{name} ({LAYOUTS[name]})"
        description += "".join(f", games in {listed([given[place]])}" for place in sources)
        description += "" if total is None else f", totals in {listed([given[total]])}"
        return Plan(name, description, [Game(read, None if total is None else str(total), running)])

    def allowed(name: str) -> bool:
        return layout in (None, name)

    if column is not None:
        place = named(given, column)
        if layout == "totals":
            total = place
            return plan("totals", layouts.no_balls)
        if not allowed("game"):
            raise InputError(f"--column goes with the layouts game and totals, not {layout}")
        total = None if total == place else total
        return plan("game", cell_layout(place, names), place)
    for name, places in ball_layouts(names) if layout not in ("game", "series", "totals") else ():
        if allowed(name):
            return plan(name, ball_layout(name, places, names))
    series = series_games(names, sample, rules)
    alone = layout == "game" or (total is None and not series)
    if allowed("game") and (cell := game_column(names, sample, rules, alone)) is not None:
        return plan("game", cell_layout(cell, names), cell)
    if allowed("series") and series:
        return Plan("series", f"series ({LAYOUTS['series']})", series)
    if allowed("totals") and (total is not None or running):
        return plan("totals", layouts.no_balls)
    expected = f"{LAYOUTS[layout]} (--layout {layout})" if layout else columns.EXPECTED
    raise InputError(f"found the columns {listed(given)} and no games in them; expected {expected}")
