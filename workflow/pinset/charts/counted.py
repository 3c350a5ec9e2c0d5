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
    """The tables of results from counting every game of one rule set.

    The exact counts stay out of charts, as JavaScript rounds integers above 2^53.
    """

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
        """Return the rule set's name as it is written in a sentence, such as "ten-pin"."""
        return TITLES.get(self.name, self.name)

    @property
    def games(self) -> str:
        """Return the number of possible games, as text with commas between the thousands."""
        return f"{int(self.summary['games']):,}"

    @property
    def counts(self) -> list[int]:
        """Return the number of games at each score, from 0 to the top score."""
        return self.distribution["games"].to_list()

    @property
    def top(self) -> int:
        """Return the highest possible score, such as 300 in ten-pin."""
        return len(self.distribution) - 1

    @property
    def has_fill_balls(self) -> bool:
        """Say whether a last frame can have a second rack, as it can after a strike in ten-pin."""
        # The kind of such a frame names each of its racks, with "then" between them.
        return bool(self.last_frame["kind"].str.contains(" then ").any())

    @property
    def marks_add_balls(self) -> bool:
        """Say whether a strike or a spare can give a last frame more balls than an open one has."""
        balls = {
            kind: len(pins.split()) for kind, pins in self.last_frame["kind", "example"].rows()
        }
        return max(balls.values()) > balls["open"]

    def score_at(self, percentile: int) -> int:
        """Return the score at a percentile of all games, such as the median for 50."""
        return int(self.percentiles.filter(percentile=percentile)["score"].item())
