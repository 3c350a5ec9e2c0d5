"""The results of counting one rule set, as its charts and the report read them."""

from dataclasses import dataclass
from typing import Any

import polars as pl

TITLES = {
    "tenpin": "ten-pin",
    "world": "World Bowling",
    "notap9": "nine-pin no-tap",
    "fivepin": "five-pin",
}


@dataclass(frozen=True)
class Counted:
    """A rule set's tables. Counts stay out of charts: JavaScript rounds integers above 2^53."""

    name: str
    summary: dict[str, Any]
    distribution: pl.DataFrame
    percentiles: pl.DataFrame
    strikes_spares: pl.DataFrame
    by_score: pl.DataFrame
    by_balls: pl.DataFrame
    last_frame: pl.DataFrame
    rare_games: pl.DataFrame

    @property
    def title(self) -> str:
        """As it stands in a sentence."""
        return TITLES.get(self.name, self.name)

    @property
    def games(self) -> str:
        return f"{int(self.summary['games']):,}"

    @property
    def counts(self) -> list[int]:
        """The games at each score, from 0."""
        return self.distribution["games"].to_list()

    @property
    def top(self) -> int:
        return len(self.distribution) - 1

    @property
    def has_fill_balls(self) -> bool:
        """Whether a last frame can have a second rack."""
        return bool(self.last_frame["kind"].str.contains(" then ").any())

    @property
    def marks_add_balls(self) -> bool:
        """Whether a last frame with a mark can be longer than an open one."""
        balls = {
            kind: len(pins.split()) for kind, pins in self.last_frame["kind", "example"].rows()
        }
        return max(balls.values()) > balls["open"]

    def score_at(self, percentile: int) -> int:
        return int(self.percentiles.row(by_predicate=pl.col("percentile") == percentile)[1])
