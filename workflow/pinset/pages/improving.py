"""The answer to "Improving?" in a bowler's view, for the whole record and for the recent games."""

from typing import NamedTuple

import polars as pl

from pinset.bowlers.model import Population
from pinset.bowlers.trends import FEWEST_FOR_LONG_TREND, FEWEST_FOR_STEADY, long_trends, trends
from pinset.errors import counted

TOO_FEW_FOR_LONG_TREND = f"Too few games to tell. That takes {FEWEST_FOR_LONG_TREND}."
TOO_FEW_TO_TELL = f"Too few games to tell. That usually takes {2 * FEWEST_FOR_STEADY}."


class Answer(NamedTuple):
    """Whether a bowler is improving, and what that rests on."""

    overall: str = TOO_FEW_FOR_LONG_TREND
    lately: str = TOO_FEW_TO_TELL
    trend: int | None = None
    """The recent change in pins a game, if it is more than luck explains."""


def more_or_less(change: int) -> str:
    """Return a change in words, ready for what it is compared with.

    >>> [more_or_less(change) for change in (12, -1, 0)]
    ['12 pins more than', '1 pin less than', 'the same as']
    """
    if not change:
        return "the same as"
    return f"{counted(abs(change), 'pin')} {'more' if change > 0 else 'less'} than"


def long_trend_in_words(
    third: int,
    first_mean: float,
    last_mean: float,
    change: int,
    margin: int,
    long_trend: int | None,
) -> str:
    """Return sentences that compare the last third of a bowler's games with the first third.

    `third` is the number of games in a third. `change` is the rise from `first_mean` to
    `last_mean`, in whole pins a game, and is negative for a fall. `margin` is the gap that luck
    alone can make. `long_trend` is None unless the change is more than luck explains.
    """
    found = (
        f"The first {third:,} games average {first_mean:.1f}, "
        f"and the last {third:,} average {last_mean:.1f}"
    )
    if long_trend is None:
        return f"No clear change. {found}. Luck alone can make a gap of {margin} either way."
    verdict = f"{'Up' if change > 0 else 'Down'} {counted(abs(change), 'pin')} a game"
    return f"{verdict}. {found}. That gap is more than luck explains."


def trend_in_words(
    direction: str, recent: int, earlier: int, change: int, margin: int, *, has_long_trend: bool
) -> str:
    """Return sentences that compare a bowler's recent games with the games just before them.

    `direction` is "up", "down" or "steady". `recent` and `earlier` are the numbers of games
    compared, and `change` is the gap between their means. `margin` is the gap that luck alone can
    make. A bowler whose whole record shows a change (`has_long_trend`) is not called steady.
    """
    found = f"The last {recent} games average {more_or_less(change)} the {earlier} before"
    if direction != "steady":
        return f"{direction.capitalize()}. {found}, which is more than luck explains."
    verdict = "No clear change" if has_long_trend else "Steady, as far as the games show"
    return (
        f"{verdict}. {found}. Luck alone can make a gap of {margin} either way, so a real change "
        "of that size could go unseen."
    )


def answers_of(
    games: pl.DataFrame, remembered: pl.DataFrame, population: Population
) -> dict[int, Answer]:
    """Return whether each bowler is improving, in sentences, under the bowler's number.

    An answer covers both the whole record and the recent games. A bowler with too few games is left
    out. `games` has the bowlers' whole records. `remembered` has only their latest games, which a
    forecast uses. `population` is the forecast's model of bowlers in general.
    """
    overall = {row.pop("bowler"): row for row in long_trends(games, population).to_dicts()}
    answers = {}
    for recent in trends(remembered, population).to_dicts():
        bowler, trend = recent.pop("bowler"), recent.pop("trend")
        # Whoever has games enough for a long trend has enough for a recent one.
        record = overall.get(bowler)
        has_long_trend = record is not None and record["long_trend"] is not None
        answers[bowler] = Answer(
            overall=long_trend_in_words(**record) if record else TOO_FEW_FOR_LONG_TREND,
            lately=trend_in_words(**recent, has_long_trend=has_long_trend),
            trend=trend,
        )
    return answers
