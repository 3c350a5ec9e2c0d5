"""Count every bowling game exactly, score real ones, and judge Set cards."""

from pinset.api import (
    boards_table,
    bowlers_table,
    chart,
    distribution,
    league_tables,
    odds,
    score_table,
    sets_table,
    ways,
)
from pinset.bowlers.handicaps import handicap
from pinset.bowling.rules import Rules
from pinset.bowling.scoring import ball_scores, frame_starts, score
from pinset.cards.words import is_set

__all__ = [
    "Rules",
    "ball_scores",
    "boards_table",
    "bowlers_table",
    "chart",
    "distribution",
    "frame_starts",
    "handicap",
    "is_set",
    "league_tables",
    "odds",
    "score",
    "score_table",
    "sets_table",
    "ways",
]
