"""The charts of Set: fresh deals, which are counted, and played games, which are simulated."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from math import comb, sqrt
from typing import NamedTuple

import altair as alt
import polars as pl

from pinset.cards.deck import BOARD, DECK, SET_SIZE
from pinset.charts.distribution import large_number
from pinset.charts.theme import (
    BLUE,
    INK,
    ORANGE,
    Figure,
    Shown,
    Values,
    labels,
    share,
    shown_count,
    shown_share,
)


@dataclass(frozen=True)
class Dealt:
    """The counts of fresh deals in the card game Set, by how many sets a deal holds.

    The table `deals` has the columns `cards`, `sets`, `deals` and `probability`.
    """

    deals: pl.DataFrame

    @property
    def cards(self) -> int:
        """Return the number of cards on a full board, which is the largest deal in the table."""
        return int(max(self.deals["cards"]))

    @property
    def total(self) -> int:
        """Return the number of possible deals of a full board."""
        return sum(self.board["deals"])

    @property
    def board(self) -> pl.DataFrame:
        """Return the counts for the largest size of deal, with a row for each number of `sets`."""
        return self.deals.filter(cards=self.cards)

    @property
    def mean(self) -> float:
        """Return the mean number of sets in a fresh deal of a full board."""
        return float(self.board["sets"].dot(self.board["probability"]) or 0)

    def chance(self, cards: int, deals: int) -> Shown:
        """Return the share that `deals` deals make of all the possible deals of `cards` cards."""
        total = sum(self.deals.filter(cards=cards)["deals"])
        return shown_share(deals, total) if deals else Shown("never", "0")

    @property
    def values(self) -> Values:
        """Return the counts of deals as a table of values for a page to list.

        Each row has the cards dealt, the sets among them, the number of such deals, and their
        chance.
        """
        rows = [
            (cards, sets, shown_count(deals), self.chance(cards, deals))
            for cards, sets, deals in self.deals["cards", "sets", "deals"].rows()
        ]
        return Values(["Cards", "Sets", "Deals", "Chance"], rows)


def label_lines(chance: Shown) -> list[str]:
    """Return the lines of the label that shows a chance above a bar.

    A percentage takes one line. Long odds are split to be no wider than a bar, so "1 in 2,500,000"
    becomes "1 in", "2.5" and "million".
    """
    if not chance.text.startswith("1 in "):
        return [chance.text]
    odds = Decimal(chance.text.removeprefix("1 in ").replace(",", ""))
    return ["1 in", *large_number(odds).split()]


def sets_on_a_board(dealt: Dealt) -> Figure:
    """Chart how many sets a fresh deal of a full board holds."""
    rows = [
        (sets, shown_count(deals), dealt.chance(dealt.cards, deals))
        for sets, deals in dealt.board["sets", "deals"].rows()
    ]
    board = dealt.board.with_columns(label=pl.Series(label_lines(chance) for *_, chance in rows))
    bars = alt.Chart(board.drop("deals")).encode(
        x=alt.X("sets:O", title="Sets on the board").axis(labelAngle=0),
        y=share("probability", "Share of deals (%)"),
    )
    color = alt.when(alt.datum.sets == 0).then(alt.value(ORANGE)).otherwise(alt.value(BLUE))
    # A phone has room to label only the bar of the title and the tallest.
    tallest = board["probability"].arg_max()
    labelled = bars.transform_filter(f"width >= 640 || datum.sets == 0 || datum.sets == {tallest}")
    texts = labelled.mark_text(fontSize=11, dy=alt.ExprRef(expr="5 - 13 * length(datum.label)"))
    return Figure(
        f"With {dealt.cards} cards, one fresh deal in {1 / board['probability'][0]:.0f} has no set",
        f"All {dealt.total:,} deals, each counted once; the mean is {dealt.mean:.2f} sets",
        [bars.mark_bar().encode(color=color), texts.encode(text="label:N")],
        Values(["Sets", "Deals", "Chance"], rows),
    )


# Hands with no set.


def fresh_chances(no_set: pl.DataFrame) -> dict[int, Shown]:
    """Return the chance that a fresh deal has no set, by its number of cards.

    `no_set` has, for each number of `cards`, how many `deals` of that many cards hold no set.
    """
    return {
        cards: shown_share(deals, comb(DECK, cards)) if deals else Shown("never", "0")
        for cards, deals in no_set.select("cards", "deals").rows()
    }


def deals_with_no_set(no_set: pl.DataFrame) -> Figure:
    """Chart the chance that a fresh deal holds no set, against the number of cards dealt.

    `no_set` has the number of such `deals`, and their `probability`, for each number of `cards`.
    The line ends at the largest deal that can lack a set.
    """
    chances = fresh_chances(no_set)
    rows = [
        (cards, shown_count(deals), chances[cards])
        for cards, deals in no_set.select("cards", "deals").rows()
    ]
    possible = no_set.filter(pl.col("deals") > 0)
    largest = possible.row(-1, named=True)
    points = possible.select(
        "cards",
        "probability",
        label=pl.Series(" ".join(label_lines(chances[cards])) for cards in possible["cards"]),
    )
    # The ticks are a thousand times apart, which is how the axis finds the label of each.
    ticks = {
        "100%": 1,
        "1 in 1,000": 1e-3,
        "1 in a million": 1e-6,
        "1 in a billion": 1e-9,
        "1 in a trillion": 1e-12,
    }
    odds = alt.Axis(
        values=list(ticks.values()),
        labelExpr=f"{list(ticks)}[round(-log(datum.value) / log(1000))]",
    )
    line = alt.Chart(points).encode(
        x=alt.X("cards:Q", title="Cards dealt")
        .scale(domain=[min(chances), max(chances)], nice=False)
        .axis(values=list(chances)[::SET_SIZE], format="d"),
        y=alt.Y("probability:Q", title="Chance of no set (logarithmic scale)", axis=odds).scale(
            type="log", domain=[largest["probability"] / 10, 1], nice=False
        ),
    )
    # The boards that a game can have, and the last that can lack a set.
    named = [*range(BOARD, largest["cards"], SET_SIZE), largest["cards"]]
    labelled = line.transform_filter(alt.FieldOneOfPredicate(field="cards", oneOf=named))
    return Figure(
        f"Any {max(chances)} cards hold a set, but {largest['cards']} may not",
        f"Fresh deals, counted exactly; {largest['deals']:,} hands of {largest['cards']} cards "
        "have no set",
        [
            line.mark_line(color=BLUE),
            line.mark_circle(color=BLUE, size=35, opacity=1),
            labelled.mark_circle(color=BLUE, size=110, opacity=1),
            *labels(labelled.encode(text="label:N"), align="right", dx=-8, dy=10),
        ],
        Values(["Cards", "Deals with no set", "Chance"], rows),
    )


# Simulated games.


MARGIN = 2
"""A margin of error is so many standard errors, and covers the true figure about 19 times in 20."""
ENOUGH = 10
"""A share that rests on fewer cases than this has no margin that can be trusted."""


class Estimate(NamedTuple):
    """A share that was found by simulation: something happened in `cases` out of `trials`."""

    cases: int
    trials: int
    standard_error: float

    @property
    def share(self) -> float:
        """Return the share of the trials in which the thing happened, from 0 to 1."""
        return self.cases / self.trials

    @property
    def margin(self) -> float:
        """Return the margin of error on either side of the share."""
        return MARGIN * self.standard_error

    @property
    def text(self) -> str:
        """Return the share and its margin as text, or the bare count if the cases are too few.

        >>> Estimate(500, 10_000, 0.0022).text, Estimate(2, 300, 0.0047).text
        ('5.00% ± 0.44', '2 of 300')
        """
        if self.cases < ENOUGH:
            return f"{self.cases} of {self.trials:,}"
        return f"{self.share:.2%} ± {100 * self.margin:.2f}"

    @property
    def cells(self) -> tuple[Shown, Shown]:
        """Return the share and its margin as two cells for a chart's table of values."""
        number = shown_share(self.cases, self.trials).number
        if self.cases < ENOUGH:
            return Shown(self.text, number), Shown("too few to say", "")
        margin = Shown(f"± {100 * self.margin:.2f} points", f"{self.margin:.6f}")
        return Shown(f"{self.share:.2%}", number), margin


def chances_in_play(play: pl.DataFrame, details: pl.DataFrame) -> dict[int, Estimate]:
    """Return the share of boards in play that had no set, by their number of cards.

    Both tables come from simulated games of Set, and have a row for each number of `cards`. `play`
    counts the `boards` and those with `no_set`, and `details` has each share's `standard_error`.
    """
    errors = dict(details.select("cards", "standard_error").rows())
    return {
        cards: Estimate(no_set, boards, errors[cards])
        for cards, no_set, boards in play.select("cards", "no_set", "boards").rows()
    }


def chances_of_endings(endings: pl.DataFrame) -> dict[int, Estimate]:
    """Return the share of simulated games of Set that ended with each number of cards left.

    `endings` has the number of `games`, and their `probability`, for each number of `cards` left.

    The games are independent of each other, so each standard error is the binomial one.
    """
    total = sum(endings["games"])
    return {
        cards: Estimate(games, total, sqrt(chance * (1 - chance) / total))
        for cards, games, chance in endings.select("cards", "games", "probability").rows()
    }


def bar_of(cards: int, estimate: Estimate) -> dict[str, object]:
    """Return the row of data for one bar of a chart, which shows a share found by simulation.

    The row has `cards`, which is the bar's place along x, and the `share`. `low` and `high` are the
    ends of its margin of error, and `label` has the lines of text above the bar.
    """
    return {
        "cards": cards,
        "share": estimate.share,
        "low": max(0, estimate.share - estimate.margin),
        "high": estimate.share + estimate.margin,
        "label": estimate.text.split(maxsplit=1),  # on two lines, to be no wider than a bar
    }


def labelled_bars(
    bars: alt.Chart, title: str, color: alt.Color | alt.ColorValue
) -> list[alt.Chart]:
    """Return the layers that draw bars, each with a line for its margin of error and a label.

    `bars` is a chart that has its x axis. Each row of its data has a `share`, the `low` and `high`
    ends of the margin, and the lines of a `label`. `title` is the title of the y axis.
    """
    above = alt.ExprRef(expr="3 - 13 * length(datum.label)")
    return [
        bars.mark_bar().encode(y=share("share", title), color=color),
        bars.mark_rule(color=INK, strokeWidth=2).encode(y=share("low", title), y2="high:Q"),
        *labels(bars.encode(y=share("high", title), text="label:N"), fontSize=11, dy=above),
    ]


def fresh_and_in_play(no_set: pl.DataFrame, in_play: dict[int, Estimate], games: int) -> Figure:
    """Chart the chance of no set on a fresh deal beside the same chance on a board in play.

    `no_set` has the exact number of fresh `deals` with no set, and their `probability`, for each
    number of `cards`. `in_play` has the simulated shares by number of cards, and `games` is how
    many games were simulated.
    """
    fresh = dict(no_set.select("cards", "probability").rows())
    chances = fresh_chances(no_set)
    counted = "Fresh deal (exact)"
    simulated = "In play (simulated)"
    kinds = (counted, simulated)
    # Larger boards come up too seldom in play to give a share.
    charted = {cards: estimate for cards, estimate in in_play.items() if estimate.cases >= ENOUGH}
    data, rows = [], []
    for cards, estimate in charted.items():
        exact = dict.fromkeys(["share", "low", "high"], fresh[cards])
        data.append({"cards": cards, **exact, "label": [chances[cards].text], "kind": counted})
        data.append({**bar_of(cards, estimate), "kind": simulated})
        rows.append((cards, chances[cards], *estimate.cells, shown_count(estimate.trials)))
    bars = alt.Chart(pl.DataFrame(data)).encode(
        x=alt.X("cards:O", title="Cards on the table").axis(labelAngle=0),
        xOffset=alt.XOffset("kind:N").scale(domain=kinds),
    )
    key = alt.Legend(title=None, offset=30)  # clear of the tallest bar's label
    color = alt.Color("kind:N", legend=key).scale(domain=kinds, range=[BLUE, ORANGE])
    times = in_play[BOARD].share / fresh[BOARD]
    return Figure(
        f"In play, {BOARD} cards lack a set {times:.1f} times as often as on a fresh deal",
        f"{games:,} simulated games, while the deck had cards; ± is {MARGIN} standard errors",
        labelled_bars(bars, "Boards with no set (%)", color),
        Values(["Cards", *kinds, "Margin", "Boards played"], rows),
    )


def cards_left(endings: dict[int, Estimate], games: int) -> Figure:
    """Chart how many cards are left on the table when a game ends.

    `endings` has the share of simulated games of Set that left each number of cards, and `games` is
    how many were simulated.
    """
    data = pl.DataFrame([bar_of(cards, estimate) for cards, estimate in endings.items()])
    bars = alt.Chart(data).encode(
        x=alt.X("cards:O", title="Cards left when the game ends").axis(labelAngle=0)
    )
    rows = [
        (cards, shown_count(estimate.cases), *estimate.cells) for cards, estimate in endings.items()
    ]
    return Figure(
        f"About one game in {round(1 / endings[0].share, -1):.0f} clears the table",
        f"{games:,} simulated games; ± is {MARGIN} standard errors",
        labelled_bars(bars, "Share of games (%)", alt.ColorValue(ORANGE)),
        Values(["Cards left", "Games", "Share (simulated)", "Margin"], rows),
    )


def set_charts(tables: Mapping[str, pl.DataFrame]) -> dict[str, Figure]:
    """Return every chart of Set, under the name of the chart's file.

    `tables` has the tables of results, each under the name of its file, such as "deals".
    """
    games = sum(tables["endings"]["games"])
    in_play = chances_in_play(tables["play"], tables["play_details"])
    return {
        "deals": sets_on_a_board(Dealt(tables["deals"])),
        "no_set": deals_with_no_set(tables["no_set"]),
        "play": fresh_and_in_play(tables["no_set"], in_play, games),
        "endings": cards_left(chances_of_endings(tables["endings"]), games),
    }
