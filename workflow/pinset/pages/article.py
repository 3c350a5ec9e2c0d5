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
    """The facts that the report's article tells about one rule set, as its templates read them."""

    counted: Counted
    method: Method

    @property
    def games(self) -> int:
        """Return the number of possible games."""
        return int(self.counted.summary["games"])

    @property
    def games_in_words(self) -> str | None:
        """Return the number of games in words, such as "5.7 quintillion".

        The result is None for a number that is too small or too large to name.
        """
        return large_number(Decimal(self.games)) if 10**6 <= self.games < UNNAMED else None

    @property
    def years_to_list(self) -> str | None:
        """Return how many years it would take to list every game, at one game a second.

        The result is None if the years are too few to be worth telling.
        """
        years = Decimal(self.games) / SECONDS_IN_A_YEAR
        return large_number(years) if years >= YEARS_WORTH_TELLING else None

    @property
    def impossible_scores(self) -> list[str]:
        """Return the scores that no game makes. A run of such scores is one item: "290 to 299"."""
        counts = self.counted.counts
        runs = []
        for is_possible, run in groupby(range(len(counts)), lambda score: counts[score] > 0):
            if is_possible:
                continue
            scores = list(run)
            runs.append(f"{scores[0]} to {scores[-1]}" if len(scores) > 1 else str(scores[0]))
        return runs

    @property
    def lengths(self) -> PageTable:
        """Return the table of games and their scores, by the number of balls in a game."""
        rows = self.counted.by_balls["balls", "min_score", "mean_score", "max_score", "games"]
        headings = {
            "min_score": ("Least score", str),
            "mean_score": ("Mean score", TENTHS),
            "max_score": ("Greatest score", str),
        }
        return page_table("", "Games by their length", rows, "balls", headings=headings)

    @cached_property
    def rare_scores(self) -> dict[int, RareScore]:
        """Return the games of each score that very few games reach, by score."""
        return rare_scores(self.counted.rare_games)

    @cached_property
    def dips(self) -> list[Dip]:
        """Return every place where the next higher score has fewer strikes on average."""
        return dips(self.counted.by_score)

    @property
    def steepest_dip(self) -> Dip:
        """Return the place where the mean number of strikes falls most from a score to the next."""
        return max(self.dips, key=lambda dip: dip.fall)

    @property
    def dips_table(self) -> PageTable:
        """Return the table of the places where the next higher score has fewer strikes."""
        return dips_table(self.dips)
