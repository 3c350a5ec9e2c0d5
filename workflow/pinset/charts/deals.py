"""The deals of Set, as the chart and the report take them."""

from dataclasses import dataclass

import altair as alt
import polars as pl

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


def sets_on_a_board(dealt: Dealt) -> Figure:
    rows = [
        (sets, shown_count(deals), dealt.chance(dealt.cards, deals))
        for sets, deals in dealt.board["sets", "deals"].rows()
    ]
    board = dealt.board.with_columns(chance=pl.Series(chance.text for *_, chance in rows))
    bars = alt.Chart(board.drop("deals")).encode(
        x=alt.X("sets:O", title="Sets on the board").axis(labelAngle=0),
        y=share("probability", "Share of deals (%)"),
    )
    color = alt.when(alt.datum.sets == 0).then(alt.value(ORANGE)).otherwise(alt.value(BLUE))
    # Each label stands on end, to fit a phone and the long odds of the last bars.
    labels = bars.mark_text(angle=270, align="left", baseline="middle", dx=5)
    return Figure(
        f"With {dealt.cards} cards, one fresh deal in {1 / board['probability'][0]:.0f} has no set",
        f"All {dealt.total:,} deals, each counted once; the mean is {dealt.mean:.2f} sets",
        [bars.mark_bar().encode(color=color), labels.encode(text="chance:N")],
        Values(["Sets", "Deals", "Chance"], rows),
    )
