"""Count every bowling game exactly, score real ones, and judge Set cards."""

from importlib import import_module
from typing import TYPE_CHECKING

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

if TYPE_CHECKING:
    from pinset.api import (
        Rules,
        ball_scores,
        boards_table,
        bowlers_table,
        chart,
        distribution,
        frame_starts,
        handicap,
        is_set,
        league_tables,
        odds,
        score,
        score_table,
        sets_table,
        ways,
    )
else:
    # The API loads on first use, so that the Snakefile can import the options without Polars.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'pinset' has no attribute {name!r}")
        globals()[name] = getattr(import_module("pinset.api"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
