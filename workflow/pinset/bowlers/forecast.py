"""Exact distributions of the final score: the counter's convolution, with chances for counts."""

from functools import cache, reduce
from math import prod
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pinset.bowling.rules import Position, Rules, best_finish, choices, is_over, outcomes, start
from pinset.counting.blocks import ENDS, convolve, frame_positions, frame_rows, merged
from pinset.counting.summaries import score_at

Floats = NDArray[np.float64]
PERCENTS = (10, 50, 90)


class Frame(NamedTuple):
    """The ways to finish a frame, and for each the kind of every ball in it."""

    rows: pl.DataFrame
    shots: list[list[tuple[int, int, int]]]

    def block(self, chances: Floats) -> pl.DataFrame:
        by_shot = np.moveaxis(chances, 0, -1)
        weights = [prod(by_shot[shot] for shot in shots) for shots in self.shots]
        return merged(self.rows.hstack(pl.DataFrame(np.array(weights), orient="row")).lazy())


@cache
def frame_from(starts: tuple[Position, ...], rules: Rules) -> Frame:
    frames, shots = [(at, pins) for at in starts for pins in outcomes(at, rules)], []
    for at, outcome in frames:
        balls = []
        for pins in outcome:
            balls.append((at.thrown, at.standing, pins))
            at = choices(at, rules)[pins].after
        shots.append(balls)
    return Frame(frame_rows(frames, rules).select(*ENDS, "score"), shots)


def final_scores(chances: Floats, at: Position, score: int, rules: Rules) -> Floats:
    """The chance of each final score, for a game that stands at `score` in this position.

    `chances[n, thrown, standing, pins]` is the chance of a ball for bowler `n`. Each bowler is one
    column of weights in a block, so that they all share its joins.
    """
    finals = np.zeros((len(chances), best_finish(start(rules), rules) + 1))
    if is_over(at, rules):
        finals[:, score] = 1
        return finals
    blocks = [frame_from((at,), rules).block(chances)]
    if later := rules.frames - at.frame - 1:
        regular, last = (
            frame_from(tuple(frame_positions(rules, last=last)), rules).block(chances)
            for last in (False, True)
        )
        blocks += [regular] * (later - 1) + [last]
    game = reduce(convolve, blocks)
    finals[:, score + game["score"].to_numpy()] = game.drop(*ENDS, "score").to_numpy().T
    return finals


def score_range(chances: Floats) -> dict[str, int]:
    """`p10`, `p50` and `p90`: the least scores whose cumulative chances reach those percents."""
    return {f"p{percent}": score_at(percent, chances.tolist()) for percent in PERCENTS}
