"""The figures with which the report explains the count: outcomes, carries, a join and blocks."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import polars as pl

from pinset.bowling.rules import CARRIES, Carry, Rules, start, throw
from pinset.counting.blocks import convolve, frame_block, frame_positions, frame_rows, opening

Outcome = Sequence[int]
"""What each ball of one frame fells."""

WIDEST_RACK = 15
"""A triangle has a column for each pin, and a phone has room for five-pin's and no more."""
PAIRS_IN_A_JOIN = 3
"""So many pairs of rows show that products are added, and can still be checked in one's head."""


class Cell(NamedTuple):
    """One square of the report's triangle: a frame's outcomes that open with the same two balls."""

    kind: Literal["strike", "spare", "open"]
    pins: int
    """What those two balls fell."""
    outcomes: int
    """More than one only where a frame has a third ball."""


def triangle(outcomes: Sequence[Outcome], rules: Rules) -> dict[int, dict[int, Cell]]:
    """Lay out a regular frame's outcomes as the report's triangle of first and second balls.

    The result is keyed by the pins of the first ball, and then by those of the second. A strike has
    no second ball, and is put under a second ball of 0.

    >>> triangle([(0, 0), (0, 1), (1,)], Rules(pins=1))[0][1]
    Cell(kind='spare', pins=1, outcomes=1)
    """
    rows: defaultdict[int, dict[int, Cell]] = defaultdict(dict)
    for first, *later in outcomes:
        first_ball = throw(start(rules), first, rules)
        if first_ball.strike:
            rows[first][0] = Cell("strike", first, 1)
            continue
        second = later[0]
        is_spare = throw(first_ball.after, second, rules).spare
        so_far = rows[first][second].outcomes if second in rows[first] else 0
        rows[first][second] = Cell("spare" if is_spare else "open", first + second, so_far + 1)
    return dict(rows)


class Row(NamedTuple):
    """One row of a frame's block: a score, the ways to make it, and one of those ways."""

    score: int
    ways: int
    example: Outcome


class Pair(NamedTuple):
    """Two rows that are joined in the report's worked example: one from each of two frames.

    `carry` names the bonus that the first frame is owed, and with which the second therefore
    starts.
    """

    first: Row
    carry: str
    second: Row

    @property
    def ways(self) -> int:
        """Return the number of ways to bowl both frames: each way of one with each of the other."""
        return self.first.ways * self.second.ways


class Join(NamedTuple):
    """The report's worked example of a join: every way to have one `score` after two frames.

    `ways` is the sum of the ways of all the `pairs`.
    """

    pairs: list[Pair]
    score: int
    ways: int


def example_of(outcomes: Sequence[Outcome], rules: Rules, *, last: bool) -> pl.DataFrame:
    """Return a table with one `example` outcome for each row of a frame's block.

    A row is known by its `carry_in`, `carry_out` and `score`. Its example is the middle one of the
    outcomes that it counts. `last` says whether the frame is a game's last.
    """
    frames = [
        (position, outcome)
        for position in frame_positions(rules, last=last)
        for outcome in outcomes
    ]
    examples = pl.Series([list(outcome) for _, outcome in frames])
    rows = frame_rows(frames, rules).with_columns(example=examples)
    middle = pl.col("example").get(pl.len() // 2)
    return rows.group_by("carry_in", "carry_out", "score").agg(middle)


def score_to_explain(pairs: pl.DataFrame) -> int:
    """Choose the score after two frames that makes the best worked example of a join.

    Each row of `pairs` joins a row of the first frame's block to one of the second's, and has their
    `total` score. The total that shows the most different carries is chosen.

    Ties go first to the total whose number of pairs is nearest to `PAIRS_IN_A_JOIN`. Then they go
    to the one with the most ways to bowl it, and then to the lowest.
    """
    scores = pairs.group_by("total").agg(
        carries=pl.col("carry_out").n_unique(),
        off_size=(pl.len().cast(pl.Int64) - PAIRS_IN_A_JOIN).abs(),
        ways=(pl.col("games") * pl.col("games_right")).sum(),
    )
    best_first = scores.sort(
        "carries", "off_size", "ways", "total", descending=[True, False, True, False]
    )
    return int(best_first["total"][0])


def worked_join(first: Sequence[Outcome], second: Sequence[Outcome], rules: Rules) -> Join:
    """Return the report's worked example of how the blocks of two frames are convolved.

    `first` and `second` are all the outcomes of a game's first two frames. The example takes one
    row of the convolved block, and lists the pairs of rows that make it. That row leaves no bonus
    owed, so its score is what a scoresheet would show.
    """
    is_last = rules.frames == 2
    left = opening(frame_block(first, rules, last=False, tallies=["score"]))
    right = frame_block(second, rules, last=is_last, tallies=["score"]).filter(carry_out="open")

    keys = ["carry_in", "carry_out", "score"]
    left_rows = left.join(example_of(first, rules, last=False), on=keys)
    right_rows = right.join(example_of(second, rules, last=is_last), on=keys)
    pairs = left_rows.join(right_rows, left_on="carry_out", right_on="carry_in")
    pairs = pairs.with_columns(total=pl.col("score") + pl.col("score_right"))
    score = score_to_explain(pairs)
    shown = [
        Pair(
            Row(pair["score"], pair["games"], pair["example"]),
            pair["carry_out"],
            Row(pair["score_right"], pair["games_right"], pair["example_right"]),
        )
        for pair in pairs.filter(total=score).sort("carry_out", "score").iter_rows(named=True)
    ]
    return Join(shown, score, convolve(left, right).filter(score=score)["games"].item())


class BlockSize(NamedTuple):
    """The size of one block: the frames that it spans, and the rows in its table."""

    frames: int
    rows: int
    games: int
    """The ways to bowl its frames from the start of a game."""


def block_size(frames: int, block: pl.DataFrame) -> BlockSize:
    """Return a block's number of frames, its number of rows, and the ways to bowl those frames.

    The ways are counted from the start of a game, so only from the rows that begin with no bonus
    owed. The block of the whole game has no carry columns, and all its rows count.
    """
    from_the_start = opening(block) if "carry_in" in block.columns else block
    return BlockSize(frames, len(block), sum(from_the_start["games"].to_list()))


@dataclass(frozen=True)
class Method:
    """What the report needs to explain how one rule set was counted.

    `regular` has the outcomes of any frame but the last, and `last` has those of the last frame.
    """

    rules: Rules
    regular: Sequence[Outcome]
    last: Sequence[Outcome]
    blocks: Sequence[BlockSize]
    """The size of each block that the count made, from the shortest to the whole game."""

    @property
    def triangle(self) -> dict[int, dict[int, Cell]]:
        """Return the squares of the report's triangle, which shows the ways to bowl a frame.

        The frame is any but the last. The squares are keyed by the pins of the first ball, and then
        by those of the second. The result is empty if the rack is too large to draw.
        """
        return triangle(self.regular, self.rules) if self.rules.rack <= WIDEST_RACK else {}

    @property
    def carries(self) -> dict[str, Carry]:
        """Return the bonuses that a frame can be owed under these rules, by the carry's name.

        With current-frame scoring nothing is ever owed. A very short game lacks some carries. For
        example, that of two strikes in a row needs three frames: two for the strikes, and one to
        follow.
        """
        if self.rules.current_frame:
            return {"open": CARRIES["open"]}
        return {name: owed for name, owed in CARRIES.items() if max(owed) < self.rules.frames}

    @property
    def join(self) -> Join:
        """Return a worked example of joining the first two frames of a game.

        The rules must have at least two frames.
        """
        second = self.last if self.rules.frames == 2 else self.regular
        return worked_join(self.regular, second, self.rules)
