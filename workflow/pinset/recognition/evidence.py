"""What the cells of a table's first rows, and arithmetic on them, say about each column.

Throughout this package, a `place` is a column's index, counted from 0.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from math import ceil

from pinset.bowling.notation import ball_symbol, marks_in, play_cell, slashed_pattern
from pinset.bowling.rules import Rules
from pinset.bowling.tape import UNREADABLE
from pinset.files.roles import Places
from pinset.files.table import Table
from pinset.recognition.headings import Basis
from pinset.recognition.words import Total, is_total, read_figure, read_total

ENOUGH_ROWS = 3
"""Fewer rows than this cannot show that a sum is meant to be something else."""
NEARLY_ALL = 0.9
"""The share of a column that must fit, since any file has its slips."""
PIN_LIST = r"\s*[0-9]+(?:[-, ]+[0-9]+)+\s*"
"""Matches a list of pins' numbers, such as `7,10` or `4-7-10`."""


def most(checks: Iterable[object]) -> bool:
    """Say whether more than half of the checks are true.

    >>> most([True, True, False]), most([True, False]), most([])
    (True, False, False)
    """
    results = list(map(bool, checks))
    return 2 * sum(results) > len(results)


class Evidence:
    """Answers questions about a table's columns, from its first rows alone.

    Each question names a column by its `place`, which is its index from 0.
    """

    def __init__(self, table: Table, rules: Rules) -> None:
        """Prepare to judge a table's columns, by reading each cell of its first rows as a score."""
        self.table = table
        self.rules = rules
        self.totals = [[read_total(cell) for cell in row.cells] for row in table.sample]
        """What each cell comes to if it is read as a recorded score, over [row, column]."""

    def cells(self, place: int) -> list[str]:
        """Return a column's cells, without the blank ones and those such as `-` or `n/a`."""
        return [cell for cell in self.table.column(place) if read_total(cell) != Total()]

    def numbers(self, *places: int) -> list[list[int]]:
        """Return the numbers in these columns, as a list for each row.

        A row is left out unless each of the columns has a whole number that is no absence.
        """
        rows = []
        for row in self.totals:
            recorded = [row[place].recorded for place in places if not row[place].absent]
            numbers = [number for number in recorded if number is not None]
            if len(numbers) == len(places):
                rows.append(numbers)
        return rows

    def column_numbers(self, place: int) -> list[int]:
        """Return the whole numbers in one column, from the top down, without any absence."""
        return [number for (number,) in self.numbers(place)]

    def holds(self, place: int, test: Callable[[str], object]) -> bool:
        """Say whether most of a column's filled cells pass a test."""
        return most(map(test, self.cells(place)))

    def holds_totals(self, place: int) -> bool:
        """Say whether a column mostly holds games' totals, or absences in their place.

        A 0 may be a ball or an absence, so it is not counted either way.
        """
        cells = (cell for cell in self.cells(place) if read_total(cell) != Total(0))
        return most(is_total(cell, self.rules) for cell in cells)

    def holds_marks(self, place: int) -> bool:
        """Say whether a column holds games in marks, a game to a cell, that are mostly legal.

        The games must be legal because a list of running totals also looks like marks.
        """
        return self.has_games(place) and self.holds(
            place, lambda cell: not play_cell(cell, self.rules).fault
        )

    def holds_frames(self, place: int) -> bool:
        """Say whether most of a column's cells have no more marks than one frame can hold."""
        return self.holds(
            place, lambda cell: 0 < marks_in(cell, self.rules) <= self.rules.balls + 1
        )

    def holds_numbers(self, place: int) -> bool:
        """Say whether most of a column's filled cells are whole numbers or absences."""
        return self.holds(place, lambda cell: read_total(cell).flaw is None)

    def holds_text(self, place: int) -> bool:
        """Say whether a column mostly holds words, such as names.

        A word for an absence, such as `Vacant`, may stand in place of a name or of a score. So it
        counts neither for nor against.
        """
        cells = (cell for cell in self.cells(place) if not read_total(cell).absent)
        return most(read_total(cell).flaw and any(map(str.isalpha, cell)) for cell in cells)

    def holds_balls(self, place: int) -> bool:
        """Say whether nearly every filled cell of a column is one ball."""
        symbols = [ball_symbol(cell, self.rules) for cell in self.table.column(place)]
        return sum(symbol != UNREADABLE for symbol in symbols) > NEARLY_ALL * len(symbols)

    def has_slashes(self, frames: Sequence[int]) -> bool:
        """Say whether the columns `frames` use a slash between two balls, as in `7 / 3`.

        In most files a slash is a spare. Even there, a game's last frame may look like two balls
        with a slash between: `7/3` is a spare and a fill ball. So the answer is True only if there
        are more such cells than games, or if a cell has two slashes.
        """
        cells = [cell for place in frames for cell in self.table.column(place) if "/" in cell]
        slashed = [bool(re.match(slashed_pattern(self.rules), cell)) for cell in cells]
        games = ceil(len(self.totals) * len(frames) / self.rules.frames)
        cannot_be_spares = sum(slashed) > games or any(cell.count("/") > 1 for cell in cells)
        return most(slashed) and cannot_be_spares

    def lists_pins(self, place: int) -> bool:
        """Say whether any cell of a column names the pins left standing, as `7,10` does."""
        return any(re.fullmatch(PIN_LIST, cell) for cell in self.table.column(place))

    def has_games(self, place: int) -> bool:
        """Say whether any cell of a column has enough marks to be a whole game."""
        return any(marks_in(cell, self.rules) >= self.rules.frames for cell in self.cells(place))

    def counts_up(self, place: int) -> bool:
        """Say whether a column numbers things, such as rows or weeks, and so holds no scores.

        From row to row, such a column mostly stays the same or goes up by one: 1, 1, 2, 2, 3.
        """
        numbers = self.column_numbers(place)
        steps = [after - before for before, after in pairwise(numbers)]
        return len(numbers) >= ENOUGH_ROWS and 1 in steps and most(step in (0, 1) for step in steps)

    def numbers_rows(self, place: int) -> bool:
        """Say whether a column counts the rows, as 1, 2, 3, 4 or 1, 2, 3, 1, 2 does.

        Every row must have a number, which is either 1 or one more than the number above it. A
        column that never changes does not count the rows.
        """
        numbers = self.column_numbers(place)
        goes_on = all(after in (before + 1, 1) for before, after in pairwise(numbers))
        return len(numbers) == len(self.totals) and len(set(numbers)) > 1 and goes_on

    def is_sum(self, total: int, parts: Sequence[int]) -> bool:
        """Say whether the column `total` is the sum of the columns `parts` on most rows.

        A total of 0 marks an absence, so its row is not counted.
        """
        rows = self.numbers(total, *parts)
        return most(whole == sum(addends) for whole, *addends in rows if whole)

    def is_mean(self, place: int, games: Sequence[int]) -> bool:
        """Say whether a column is within a pin of the mean of the columns `games` on most rows."""
        matches = []
        for row, totals in zip(self.table.sample, self.totals, strict=True):
            figure = read_figure(row.cells[place])
            scores = recorded_games(totals, games)
            if figure and scores:
                matches.append(abs(figure - sum(scores) / len(scores)) < 1)
        return most(matches)

    def series_matches(self, series: int, basis: Basis, places: Places) -> list[bool]:
        """Say, row by row, whether the column `series` equals the sum of the row's games.

        `basis` says how they are added up: scratch, or with handicap in one of several ways.
        `places` gives the columns of each role, such as the games and the handicap. A row is left
        out if it has no series, or if its games cannot be added up.
        """
        role = "handicap_game" if basis is Basis.HANDICAP_GAMES else "game"
        matches = []
        for row, totals in zip(self.table.sample, self.totals, strict=True):
            games = recorded_games(totals, places.get(role, ()))
            handicap = 0
            if basis in (Basis.HANDICAP_EACH_GAME, Basis.HANDICAP_ONCE):
                handicap = read_figure(row.cells[places["handicap"][0]]) or 0
            if basis is Basis.HANDICAP_EACH_GAME:
                handicap *= len(games)
            if games and totals[series].recorded:
                matches.append(totals[series].recorded == sum(games) + handicap)
        return matches

    def bases(self, series: int, places: Places) -> tuple[Basis, ...]:
        """Return the ways of adding up a row's games that best match the column `series`.

        Each way is a `Basis`: scratch, with the handicap added to each game or just once, or from
        the games that are recorded with handicap. Ways that match equally many rows are all
        returned. `places` gives the columns of each role, such as the games and the handicap.

        The result is empty if there are enough rows to judge, and the best way matches under half
        of them.
        """
        possible = [Basis.SCRATCH]
        if "handicap_game" in places:
            possible.append(Basis.HANDICAP_GAMES)
        if "handicap" in places:
            possible += [Basis.HANDICAP_EACH_GAME, Basis.HANDICAP_ONCE]
        matches = {basis: self.series_matches(series, basis, places) for basis in possible}
        most_matched = max(map(sum, matches.values()))
        rows = len(matches[Basis.SCRATCH])
        if rows >= ENOUGH_ROWS and 2 * most_matched < rows:
            return ()
        return tuple(basis for basis in possible if sum(matches[basis]) == most_matched)


def recorded_games(row: Sequence[Total], places: Sequence[int]) -> list[int]:
    """Return the scores that a row has in the columns `places`, without any blank or 0.

    The list is empty if one of those games is an absence, or cannot be read.
    """
    totals = [row[place] for place in places]
    if any(total.absent or total.flaw for total in totals):
        return []
    return [total.recorded for total in totals if total.recorded]
