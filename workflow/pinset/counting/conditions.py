"""The games that have so many strikes, spares or balls."""

from collections.abc import Sequence
from operator import add, sub
from typing import NamedTuple

import polars as pl

from pinset.counting.blocks import convolve, opening
from pinset.errors import counted
from pinset.option_values import Span

Tallies = tuple[int, ...]


class Conditions(NamedTuple):
    """How many strikes, spares and balls a game must have. None stands for any number."""

    strikes: Span | None = None
    spares: Span | None = None
    balls: Span | None = None

    @property
    def asked(self) -> dict[str, Span]:
        """Return the conditions that were given, by name: "strikes", "spares" or "balls"."""
        return {tally: span for tally, span in self._asdict().items() if span is not None}

    def __str__(self) -> str:
        """Return the conditions in words, for a message.

        >>> print(Conditions(strikes=Span(1, 1), balls=Span(20, 20)))
        exactly 1 strike and 20 balls
        >>> print(Conditions(Span(3, 5), Span(2, 2), Span(15, None)))
        3 to 5 strikes, exactly 2 spares and 15 or more balls
        """
        parts = []
        was_exact = False
        for tally, (least, most) in self.asked.items():
            if least == most:
                amount = counted(least, tally.removesuffix("s"))
                parts.append(amount if was_exact else f"exactly {amount}")
            elif most is None:
                parts.append(f"{least} or more {tally}")
            else:
                parts.append(f"{least} to {most} {tally}")
            was_exact = least == most
        *others, last = parts
        return f"{', '.join(others)} and {last}" if others else last


def tallies_that_can_succeed(
    frames: Sequence[pl.DataFrame], asked: dict[str, Span]
) -> list[set[Tallies]]:
    """Return the running tallies from which a game can still end with those that are `asked` for.

    `frames` has a block for each frame. Item n of the result is for a game after n frames, and
    each tuple in it has a number for each key of `asked`. For example, a ten-pin game that must
    have exactly 11 strikes needs 8 or 9 of them after nine frames.

    `asked` maps a tally's name, such as "strikes", to the range in which it must end.
    """
    gains = [set(frame.select(*asked).iter_rows()) for frame in frames]
    # Go forwards, to find all the tallies that a game can have after each frame.
    after = [{(0,) * len(asked)}]
    for frame_gains in gains:
        after.append({tuple(map(add, old, gain)) for old in after[-1] for gain in frame_gains})
    # Keep the endings that are asked for. Then go backwards, and keep only what leads to them.
    after[-1] = {end for end in after[-1] if all(map(Span.holds, asked.values(), end))}
    for played in reversed(range(len(frames))):
        later = after[played + 1]
        after[played] &= {tuple(map(sub, new, gain)) for new in later for gain in gains[played]}
    return after


def games_meeting(conditions: Conditions, frames: Sequence[pl.DataFrame]) -> pl.DataFrame:
    """Return the block of the whole games that have the strikes, spares and balls asked for.

    `frames` has one block for each frame of the game, in order, and they are convolved in turn.
    After each frame, the games that can no longer meet the conditions are dropped. That keeps the
    blocks small.
    """
    asked = conditions.asked
    block = opening(frames[0])
    hopeful = tallies_that_can_succeed(frames, asked) if asked else []
    if asked and not hopeful[0]:
        return block.clear()
    for played, frame in enumerate(frames, start=1):
        if played > 1:
            block = convolve(block, frame)
        if asked:
            kept = pl.DataFrame(list(hopeful[played]), block.select(*asked).schema, orient="row")
            block = block.join(kept, on=list(asked), how="semi", maintain_order="left")
    return block
