"""Finding likely typing slips: names that are nearly another's, and very unlikely figures."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from itertools import permutations
from statistics import NormalDist

import numpy as np
import polars as pl

from pinset.bowlers.forecast import Forecaster
from pinset.bowling.rules import top_score
from pinset.counting.chances import mean_score
from pinset.errors import counted
from pinset.leagues.book import Book
from pinset.leagues.findings import SPOT, Findings
from pinset.leagues.order import night

RULED_OUT = 1 / 10_000
"""A figure that has a smaller chance than this is doubted.

A season has some thousands of games, so few true ones are this far out.
"""
FIRST_GAMES = 9
"""An entering average is compared with so many games. Later ones may show a real change."""
GAME_SPREAD = 0.1
SUMMER_SPREAD = 0.05
"""Standard deviations, as shares of the top score: of a bowler's games, and of the change in their
level since the entering average was made. In ten-pin they are 30 pins and 15."""
RARE_NIGHTS = 2
"""A name that appears on more nights than this is no slip."""
MOST_ALIKE = 50
"""More names than this that are all a slip apart are a numbering, and not slips."""
LONGEST_NAME = 60
"""Only so many letters of a name are compared, so that a very long cell costs little."""

week = pl.col("week")
team = pl.col("team")
kind = pl.col("kind")
score = pl.col("score")


def with_hints(rows: pl.DataFrame, column: str, known: Sequence[str]) -> pl.DataFrame:
    """Return the rows with a `hint`, such as "; did you mean 'Cats'?", for the name in `column`.

    The hint offers the nearest of the `known` names, and is empty if none is near.
    """
    hints = {}
    for name in rows[column].unique():
        nearest = get_close_matches(name, known, n=1)
        hints[name] = f"; did you mean {nearest[0]!r}?" if nearest else ""
    return rows.with_columns(hint=pl.Series(map(hints.get, rows[column]), dtype=pl.String))


def near_spellings(name: str) -> Iterator[str]:
    """Yield patterns for a name, such that two names one typing slip apart share a pattern.

    A slip is a wrong letter, a missing letter, two letters swapped, or words in another order. For
    example, Jon and John both yield "jo?n".
    """
    text = name.casefold()[:LONGEST_NAME]
    yield " ".join(sorted(re.findall(r"\w+", text))) or text
    for n in range(len(text) + 1):
        yield f"{text[:n]}?{text[n + 1 :]}"  # this letter may be wrong
        yield f"{text[:n]}?{text[n:]}"  # a letter may be missing here
        yield f"{text[:n]}({''.join(sorted(text[n : n + 2]))}){text[n + 2 :]}"  # in either order


def a_slip_apart(names: Iterable[str]) -> set[tuple[str, str]]:
    """Return each pair of these names that differ by one typing slip, in both orders.

    >>> sorted(a_slip_apart(["Jon", "John", "Mary"]))
    [('John', 'Jon'), ('Jon', 'John')]
    """
    sharing = defaultdict(set)
    for name in names:
        for spelling in near_spellings(name):
            sharing[spelling].add(name)
    groups = (group for group in sharing.values() if len(group) <= MOST_ALIKE)
    return {pair for group in groups for pair in permutations(group, 2)}


def is_numbering(one: str, other: str) -> bool:
    """Say whether two names differ only in their digits, as Sub 1 and Sub 2 do."""
    return re.sub(r"\d", "0", one) == re.sub(r"\d", "0", other)


def note_rare_names(entries: pl.DataFrame, column: str, findings: Findings) -> None:
    """Add a doubt for each rare name that looks like a typing slip for a commoner name.

    `column` is "bowler" or "team". Two names that ever appear in the same week are not doubted.
    Of two names that are equally rare, the one that appears later is doubted.
    """
    rows = entries.filter(kind != "blank").with_columns(name=column).drop_nulls("name").sort(SPOT)
    names = rows.group_by("name", maintain_order=True).agg(
        pl.first(*SPOT), weeks=week.unique(), teams=team.unique()
    )
    # The names are in the order in which they first appear, and `place` is each one's index.
    place = {name: n for n, name in enumerate(names["name"])}
    weeks = {row["name"]: set(row["weeks"]) for row in names.iter_rows(named=True)}
    teams = {row["name"]: set(row["teams"]) - {None} for row in names.iter_rows(named=True)}
    for rare, common in a_slip_apart(place):
        few = len(weeks[rare])
        many = len(weeks[common])
        is_rarer = few < many or (few == many and place[rare] > place[common])
        if few > RARE_NIGHTS or not is_rarer or weeks[rare] & weeks[common]:
            continue
        # Numbered names are all alike, so it takes a regular of the same team to raise a doubt.
        is_regular_of_team = bool(teams[rare] & teams[common]) and many > RARE_NIGHTS
        if is_regular_of_team or not is_numbering(rare, common):
            row = names[place[rare]].with_columns(common=pl.lit(common))
            nights = counted(many, "other night")
            findings.doubt(row, f"{{name!r}} may be a slip for {{common!r}}, with {nights}")


def note_unlikely_averages(
    entries: pl.DataFrame, entering: dict[str, int | None], book: Book
) -> None:
    """Add a doubt for each entering average that is very far from its bowler's first scores.

    `entering` has each bowler's entering average. The doubt goes into the book's findings, and
    points to the row that states the average.
    """
    if not any(entering.values()):
        return
    games = entries.lazy().filter(kind == "bowled").sort(night, maintain_order=True)
    first = score.head(FIRST_GAMES)
    starts = games.group_by("bowler").agg(mean=first.mean(), games=first.len()).collect()
    starts = starts.with_columns(
        average=pl.Series(map(entering.get, starts["bowler"]), dtype=pl.Int32)
    )
    spread = (SUMMER_SPREAD**2 + GAME_SPREAD**2 / pl.col("games")).sqrt()
    widest_gap = NormalDist().inv_cdf(1 - RULED_OUT) * spread * top_score(book.options.rules)
    unlikely = starts.filter((pl.col("average") - pl.col("mean")).abs() > widest_gap)
    if unlikely.is_empty():
        return
    tables = [table for table in (book.roster, entries) if table is not None]
    written = pl.concat(table.select(*SPOT, "bowler", "average") for table in tables)
    rows = written.join(unlikely, ["bowler", "average"], maintain_order="left")
    book.findings.doubt(
        rows.unique("bowler", keep="first"),
        "an entering average of {average} is very unlikely for {bowler!r}, whose first games "
        "average {mean:.0f}",
    )


def note_unlikely_games(entries: pl.DataFrame, forecaster: Forecaster, findings: Findings) -> None:
    """Add a doubt for each game whose score is far too high or too low for its bowler.

    The `forecaster` gives each bowler's chance of each score. A game is doubted if a score so high,
    or so low, has a chance below `RULED_OUT`. The forecast rests on these same games, but one stray
    game hardly moves it, so the test is still fair.
    """
    for bowlers, chances in forecaster.everyone():
        # These arrays are over [bowler, score], for one batch of bowlers.
        at_most = chances.cumsum(axis=1)
        at_least = chances[:, ::-1].cumsum(axis=1)[:, ::-1]
        as_extreme = np.minimum(at_most, at_least)
        names = forecaster.history.names[bowlers].to_frame("bowler").with_row_index("nth")
        expected = names.with_columns(about=mean_score(chances))
        games = entries.filter(kind == "bowled").join(expected, "bowler")
        findings.doubt(
            games.filter(as_extreme[games["nth"], games["score"]] < RULED_OUT),
            "{score} in game {number} is very unlikely for {bowler!r}, who bowls about {about:.0f}",
        )
