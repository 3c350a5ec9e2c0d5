"""The deals of Set, as the chart and the report take them."""

from dataclasses import dataclass
from decimal import Decimal

import altair as alt
import polars as pl

from pinset.charts.distribution import large_number
from pinset.charts.theme import BLUE, ORANGE, Figure, Shown, Values, share, shown_count, shown_share


@dataclass(frozen=True)
class Dealt:
    deals: pl.DataFrame

    @property
    def cards(self) -> int:
        """On a full board."""
        return int(max(self.deals["cards"]))

    @property
    def total(self) -> int:
        """Deals of a full board."""
        return sum(self.board["deals"])

    @property
    def board(self) -> pl.DataFrame:
        return self.deals.filter(cards=self.cards)

    @property
    def mean(self) -> float:
        return float(self.board["sets"].dot(self.board["probability"]) or 0)

    def chance(self, cards: int, deals: int) -> Shown:
        """Of so many deals, among all with that number of cards."""
        total = sum(self.deals.filter(cards=cards)["deals"])
        return shown_share(deals, total) if deals else Shown("never", "0")

    @property
    def values(self) -> Values:
        rows = [
            (cards, sets, shown_count(deals), self.chance(cards, deals))
            for cards, sets, deals in self.deals["cards", "sets", "deals"].rows()
        ]
        return Values(["Cards", "Sets", "Deals", "Chance"], rows)


def label_lines(chance: Shown) -> list[str]:
    """Long odds take several lines, each no wider than a bar."""
    if not chance.text.startswith("1 in "):
        return [chance.text]
    return ["1 in", *large_number(Decimal(chance.text.split()[-1].replace(",", ""))).split()]


def sets_on_a_board(dealt: Dealt) -> Figure:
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
    labels = labelled.mark_text(fontSize=11, dy=alt.ExprRef(expr="5 - 13 * length(datum.label)"))
    return Figure(
        f"With {dealt.cards} cards, one fresh deal in {1 / board['probability'][0]:.0f} has no set",
        f"All {dealt.total:,} deals, each counted once; the mean is {dealt.mean:.2f} sets",
        [bars.mark_bar().encode(color=color), labels.encode(text="label:N")],
        Values(["Sets", "Deals", "Chance"], rows),
    )
