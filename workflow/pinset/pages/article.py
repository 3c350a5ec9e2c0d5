"""What the report's article knows of one rule set."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import groupby

from pinset.charts.counted import Counted
from pinset.charts.distribution import UNNAMED, large_number
from pinset.pages.method import Method
from pinset.pages.rarities import Dip, RareScore, dips, dips_table, rare_scores
from pinset.pages.tables import TENTHS, PageTable, page_table

SECONDS_IN_A_YEAR = 31_557_600
"""Of 365.25 days."""
YEARS_WORTH_TELLING = 2
"""A count that could be listed sooner needs no picture of its size."""


@dataclass(frozen=True)
class Article:
    """A rule set's results, and how they were reached."""

    counted: Counted
    method: Method

    @property
    def games(self) -> int:
        return int(self.counted.summary["games"])

    @property
    def games_in_words(self) -> str | None:
        """Such as "5.7 quintillion". None for a number that is too small or too large to name."""
        return large_number(Decimal(self.games)) if 10**6 <= self.games < UNNAMED else None

    @property
    def years_to_list(self) -> str | None:
        """The years that listing the games would take at one a second, if they are many."""
        years = Decimal(self.games) / SECONDS_IN_A_YEAR
        return large_number(years) if years >= YEARS_WORTH_TELLING else None

    @property
    def impossible_scores(self) -> list[str]:
        """The scores that no game makes, with a run of them as "290 to 299"."""
        runs = []
        for is_possible, run in groupby(enumerate(self.counted.counts), lambda row: row[1] > 0):
            scores = [score for score, _ in run]
            if not is_possible:
                runs.append(f"{scores[0]} to {scores[-1]}" if scores[1:] else str(scores[0]))
        return runs

    @property
    def lengths(self) -> PageTable:
        """The table of games by their number of balls."""
        rows = self.counted.by_balls["balls", "min_score", "mean_score", "max_score", "games"]
        headings = {
            "min_score": ("Least score", str),
            "mean_score": ("Mean score", TENTHS),
            "max_score": ("Greatest score", str),
        }
        return page_table("", "Games by their length", rows, "balls", headings=headings)

    @cached_property
    def rare_scores(self) -> dict[int, RareScore]:
        return rare_scores(self.counted.rare_games)

    @cached_property
    def dips(self) -> list[Dip]:
        return dips(self.counted.by_score)

    @property
    def steepest_dip(self) -> Dip:
        return max(self.dips, key=lambda dip: dip.fall)

    @property
    def dips_table(self) -> PageTable:
        return dips_table(self.dips)
