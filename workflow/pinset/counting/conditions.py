"""The games that have so many strikes, spares or balls."""

from collections.abc import Sequence
from operator import add, sub
from typing import NamedTuple

import polars as pl

from pinset.counting.blocks import convolve, opening
from pinset.errors import counted
from pinset.options import Span

Tallies = tuple[int, ...]


class Conditions(NamedTuple):
    """How many of each a game may have; None stands for any number."""

    strikes: Span | None = None
    spares: Span | None = None
    balls: Span | None = None

    @property
    def asked(self) -> dict[str, Span]:
        return {tally: span for tally, span in self._asdict().items() if span is not None}

    def __str__(self) -> str:
        """
        >>> print(Conditions(strikes=Span(1, 1), balls=Span(20, 20)))
        exactly 1 strike and 20 balls
        >>> print(Conditions(Span(3, 5), Span(2, 2), Span(15, None)))
        3 to 5 strikes, exactly 2 spares and 15 or more balls
        """
        parts, was_exact = [], False
        for tally, (least, most) in self.asked.items():
            if least == most:
                parts.append(("" if was_exact else "exactly ") + counted(least, tally[:-1]))
            else:
                parts.append(f"{least} {'or more' if most is None else f'to {most}'} {tally}")
            was_exact = least == most
        *others, last = parts
        return f"{', '.join(others)} and {last}" if others else last


def on_course(frames: Sequence[pl.DataFrame], asked: dict[str, Span]) -> list[set[Tallies]]:
    """Before the game and after each frame, the tallies that can still end as those asked for."""
    gains = [set(frame.select(*asked).iter_rows()) for frame in frames]
    courses = [{(0,) * len(asked)}]
    for of_frame in gains:
        courses.append({tuple(map(add, old, gain)) for old in courses[-1] for gain in of_frame})
    courses[-1] = {end for end in courses[-1] if all(map(Span.holds, asked.values(), end))}
    for played in reversed(range(len(frames))):
        later = courses[played + 1]
        courses[played] &= {tuple(map(sub, new, gain)) for new in later for gain in gains[played]}
    return courses


def games_meeting(conditions: Conditions, frames: Sequence[pl.DataFrame]) -> pl.DataFrame:
    """From each frame's block, the block of the games that meet the conditions. Each frame drops
    the games that no longer can, which keeps the blocks small."""
    asked, block = conditions.asked, opening(frames[0])
    courses = on_course(frames, asked) if asked else []
    if asked and not courses[0]:
        return block.clear()
    for played, frame in enumerate(frames, start=1):
        if played > 1:
            block = convolve(block, frame)
        if asked:
            kept = pl.DataFrame(list(courses[played]), block.select(*asked).schema, orient="row")
            block = block.join(kept, on=list(asked), how="semi", maintain_order="left")
    return block
