"""Noticing that a file was bowled under other rules, by trying them on its first rows."""

from collections.abc import Callable
from dataclasses import replace

import polars as pl

from pinset.bowling.rules import RULE_SETS, TENPIN, Rules, top_score
from pinset.bowling.tape import UNREADABLE
from pinset.files.table import Table, chunk_of_rows

FEWEST_MENDED = 2
"""Other rules must mend this many problems, since one game that they allow may be a mere slip."""
FOR_EACH_PROBLEM_LEFT = 4
"""Other rules must leave at most one problem in this many, since any file has its slips."""

is_faulty = pl.col("fault").is_not_null()


def first_rows(table: Table) -> Table:
    """Return a table of only the first rows, which are already in memory.

    It can be scored again and again, even while the file itself is still being read.
    """
    chunk = chunk_of_rows(table.sample, table.width)
    return replace(table, lines=len(table.sample), loaders=lambda: iter([lambda: chunk]))


def faulty_rows(games: pl.DataFrame) -> int:
    """Return how many rows of the file have a problem, given the table of their games.

    A game that takes several rows counts once.
    """
    return games.filter(is_faulty)["line"].n_unique()


def needs_a_larger_rack(games: pl.DataFrame, rules: Rules) -> bool:
    """Say whether a faulty game suggests more pins than these rules have.

    Such a game has a ball that these rules cannot read, or a total above their top score.
    """
    has_such_a_ball = pl.col("tape").str.contains(UNREADABLE, literal=True)
    is_too_high = pl.col("recorded") > top_score(rules)
    return not games.filter(is_faulty, has_such_a_ball | is_too_high).is_empty()


def rules_hints(rules: Rules, games_under: Callable[[Rules], pl.DataFrame]) -> list[str]:
    """Return a hint to try --rules for each rule set that fits a file far better than `rules` do.

    A rule set fits better if the file's first rows have far fewer problems under it. `games_under`
    scores those rows under a rule set, and gives their table of games.
    """
    games = games_under(rules)
    problems = faulty_rows(games)
    if problems < FEWEST_MENDED:
        return []
    hints = []
    tried = {rules}
    for name, other in RULE_SETS.items():
        # A larger rack excuses many a slip, such as `78`, so it needs a game that only it explains.
        is_larger = other.rack > max(rules.rack, TENPIN.rack)
        if other in tried or (is_larger and not needs_a_larger_rack(games, rules)):
            continue
        tried.add(other)
        left = faulty_rows(games_under(other))
        if problems - left >= FEWEST_MENDED and problems >= FOR_EACH_PROBLEM_LEFT * left:
            hints.append(f"hint: these games fit the rules of {name} better; try --rules {name}")
    return hints
