"""What the first rows' cells, and arithmetic on them, say about a column."""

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


def most(checks: Iterable[object]) -> bool:
    results = list(map(bool, checks))
    return 2 * sum(results) > len(results)


class Evidence:
    def __init__(self, table: Table, rules: Rules) -> None:
        self.table, self.rules = table, rules
        self.rows = [[read_total(cell) for cell in row.cells] for row in table.sample]

    def cells(self, place: int) -> list[str]:
        """Those that hold something."""
        return [cell for cell in self.table.column(place) if read_total(cell) != Total()]

    def numbers(self, *places: int) -> list[list[int]]:
        """Of the rows that have a plain number in each of these columns."""
        rows = ([row[n].recorded for n in places if not row[n].absent] for row in self.rows)
        whole = (row for row in rows if len(row) == len(places) and None not in row)
        return [[number or 0 for number in row] for row in whole]

    def holds(self, place: int, test: Callable[[str], object]) -> bool:
        return most(map(test, self.cells(place)))

    def holds_totals(self, place: int) -> bool:
        """A 0 may be a ball or an absence, and says nothing either way."""
        cells = (cell for cell in self.cells(place) if read_total(cell) != Total(0))
        return most(is_total(cell, self.rules) for cell in cells)

    def holds_marks(self, place: int) -> bool:
        """Whole games, and legal ones: a list of running totals only looks like marks."""
        return self.has_games(place) and self.holds(
            place, lambda cell: not play_cell(cell, self.rules).fault
        )

    def holds_frames(self, place: int) -> bool:
        return self.holds(
            place, lambda cell: 0 < marks_in(cell, self.rules) <= self.rules.balls + 1
        )

    def holds_numbers(self, place: int) -> bool:
        return self.holds(place, lambda cell: read_total(cell).flaw is None)

    def holds_text(self, place: int) -> bool:
        """Vacant may stand for a name or for a score, and says nothing either way."""
        cells = (cell for cell in self.cells(place) if not read_total(cell).absent)
        return most(read_total(cell).flaw and any(map(str.isalpha, cell)) for cell in cells)

    def holds_balls(self, place: int) -> bool:
        """Whether nearly every cell is one ball."""
        symbols = [ball_symbol(cell, self.rules) for cell in self.table.column(place)]
        return sum(symbol != UNREADABLE for symbol in symbols) > NEARLY_ALL * len(symbols)

    def has_slashes(self, frames: Sequence[int]) -> bool:
        """Whether slashes part the balls. In marks, only a game's last frame can look like that."""
        cells = [cell for place in frames for cell in self.table.column(place) if "/" in cell]
        slashed = [bool(re.match(slashed_pattern(self.rules), cell)) for cell in cells]
        games = ceil(len(self.rows) * len(frames) / self.rules.frames)
        is_no_mark = sum(slashed) > games or any(cell.count("/") > 1 for cell in cells)
        return most(slashed) and is_no_mark

    def lists_pins(self, place: int) -> bool:
        """Whether a cell is such as `7,10`, which names the pins left standing."""
        return any(re.fullmatch(PIN_LIST, cell) for cell in self.table.column(place))

    def has_games(self, place: int) -> bool:
        return any(marks_in(cell, self.rules) >= self.rules.frames for cell in self.cells(place))

    def counts(self, place: int) -> bool:
        """Whether a column numbers things, as of rows, weeks or games, and so holds no scores."""
        numbers = [number for (number,) in self.numbers(place)]
        steps = [after - before for before, after in pairwise(numbers)]
        return len(numbers) >= ENOUGH_ROWS and 1 in steps and most(step in (0, 1) for step in steps)

    def numbers_rows(self, place: int) -> bool:
        """Say whether every row has the next number in a column, or else starts again at 1."""
        numbers = [number for (number,) in self.numbers(place)]
        goes_on = all(after in (before + 1, 1) for before, after in pairwise(numbers))
        return len(numbers) == len(self.rows) and len(set(numbers)) > 1 and goes_on

    def is_sum(self, total: int, parts: Sequence[int]) -> bool:
        """A 0 marks an absence, and says nothing either way."""
        return most(whole == sum(rest) for whole, *rest in self.numbers(total, *parts) if whole)

    def is_mean(self, place: int, games: Sequence[int]) -> bool:
        rows = zip(self.table.sample, self.rows, strict=True)
        pairs = [
            (read_figure(row.cells[place]), recorded_games(totals, games)) for row, totals in rows
        ]
        return most(
            abs(mean - sum(night) / len(night)) < 1 for mean, night in pairs if mean and night
        )

    def fits(self, series: int, basis: Basis, places: Places) -> list[bool]:
        """For each row that can tell, whether its recorded series is this sum."""
        results = []
        for row, totals in zip(self.table.sample, self.rows, strict=True):
            role = "handicap_game" if basis is Basis.HANDICAP_GAMES else "game"
            games, handicap = recorded_games(totals, places.get(role, ())), 0
            if basis in (Basis.HANDICAP_EACH_GAME, Basis.HANDICAP_ONCE):
                handicap = read_figure(row.cells[places["handicap"][0]]) or 0
                handicap *= len(games) if basis is Basis.HANDICAP_EACH_GAME else 1
            if games and totals[series].recorded:
                results.append(totals[series].recorded == sum(games) + handicap)
        return results

    def bases(self, series: int, places: Places) -> tuple[Basis, ...]:
        """The sums that best fit a recorded series; none if the rows show that it is no sum."""
        possible = [Basis.SCRATCH]
        if "handicap_game" in places:
            possible.append(Basis.HANDICAP_GAMES)
        if "handicap" in places:
            possible += [Basis.HANDICAP_EACH_GAME, Basis.HANDICAP_ONCE]
        results = {basis: self.fits(series, basis, places) for basis in possible}
        best, rows = max(map(sum, results.values())), len(results[Basis.SCRATCH])
        if rows >= ENOUGH_ROWS and 2 * best < rows:
            return ()
        return tuple(basis for basis in possible if sum(results[basis]) == best)


def recorded_games(row: Sequence[Total], places: Sequence[int]) -> list[int]:
    """A row's games, less any 0; none if one of them is absent or unreadable."""
    totals = [row[place] for place in places]
    if any(total.absent or total.flaw for total in totals):
        return []
    return [total.recorded for total in totals if total.recorded]
