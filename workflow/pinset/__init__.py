"""Count every bowling game exactly, score real ones, and judge Set cards."""

from pinset.bowlers.handicaps import handicap
from pinset.bowling.rules import Rules
from pinset.bowling.scoring import ball_scores, frame_starts, score
from pinset.cards.words import is_set
from pinset.counting.summaries import distribution
from pinset.games.scored import score_table

__all__ = [
    "Rules",
    "ball_scores",
    "distribution",
    "frame_starts",
    "handicap",
    "is_set",
    "score",
    "score_table",
]
