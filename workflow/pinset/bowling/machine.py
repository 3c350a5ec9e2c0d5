"""The column scorer: `tape.read` compiled to a table, and run down a column of tapes.

A game has a few hundred cursors. So a step for a million games is one lookup of the next cursor
and one of what the ball adds, and every check that `read` makes comes free with it.
"""

from collections.abc import Iterator, Sequence
from functools import cache

import polars as pl

from pinset.bowling.rules import Ball, Position, Rules, best_finish, is_over
from pinset.bowling.tape import (
    ALIASES,
    BALLS,
    BREAK,
    GAP,
    SEPARATORS,
    SYMBOLS,
    UNREADABLE,
    Cursor,
    Fault,
    Mode,
    first_cursor,
    read,
)

BYTES = 128
"""A tape is ASCII. A cursor's row in a table starts at a multiple of this, so a byte indexes it."""
PADDING = "~"
TALLY_BITS, TALLIES_A_WORD = 16, 4
"""Tallies travel packed in 64-bit words, so that one addition keeps four of them."""


def credits(at: Position, ball: Ball) -> Iterator[tuple[int, int]]:
    """The frames, counted from 1, that a ball adds to, each with its points."""
    yield at.frame + 1, ball.points
    yield from ((at.frame - back, ball.worth) for back in range(ball.bonuses))


class Machine:
    """Every move from cursor to cursor. Cursor 0 is where a faulty game stays."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.cursors = [first_cursor(False, rules), first_cursor(True, rules)]
        self.balls: dict[int, tuple[Position, Ball]] = {}
        self.faults: dict[int, Fault] = {}
        numbers = {cursor: number for number, cursor in enumerate(self.cursors, 1)}
        targets = [0] * (len(SYMBOLS) + 1)
        for cursor in self.cursors:  # grows as new cursors are reached
            for symbol in SYMBOLS:
                step = read(cursor, symbol, rules)
                if isinstance(step, Fault):
                    self.faults[len(targets)] = step
                    targets.append(0)
                    continue
                after, ball = step
                if ball:
                    self.balls[len(targets)] = cursor.at, ball
                if after not in numbers:
                    self.cursors.append(after)
                    numbers[after] = len(self.cursors)
                targets.append(numbers[after])
            targets.append(numbers[cursor])  # padding

        symbols = SYMBOLS + PADDING
        letters = (ALIASES.get(chr(byte), chr(byte)) for byte in range(BYTES))
        offsets = [symbols.index(c if c in symbols else UNREADABLE) for c in letters]
        cell = pl.int_range((len(self.cursors) + 1) * BYTES, dtype=pl.UInt32, eager=True)
        self.size = len(targets)
        self.moves = cell // BYTES * len(symbols) + pl.Series(offsets)[cell % BYTES]
        """The number of the move for each cursor and byte."""
        self.targets = (pl.Series(targets, dtype=pl.UInt32) * BYTES)[self.moves]
        self.endings = pl.DataFrame(
            [("invalid", None, None), *map(self.ending, self.cursors)],
            schema={"ending": pl.String, "to_come": pl.Int16, "begun": pl.Int16},
            orient="row",
        )

    def ending(self, cursor: Cursor) -> tuple[str, int, int]:
        at, mode = cursor
        ending = "complete" if is_over(at, self.rules) else "partial"
        begun = at.frame + bool(at.thrown or at.fills)
        return "overlong" if mode is Mode.OVERLONG else ending, best_finish(at, self.rules), begun

    def lookups(self, tapes: pl.DataFrame) -> Iterator[pl.Series]:
        """For each place along the tapes, each game's index into the tables."""
        tape = shortened(tapes["tape"], self.rules)
        width = tape.str.len_bytes().max()
        width = width if isinstance(width, int) and width else 1
        grid = tape.str.pad_end(width, PADDING).cast(pl.Binary)
        letters = grid.bin.reinterpret(dtype=pl.Array(pl.UInt8, width)).explode(empty_as_null=False)
        firsts = pl.int_range(0, len(letters), width, dtype=pl.UInt32, eager=True)
        row = (tapes["framed"].cast(pl.UInt32) + 1) * BYTES
        for place in range(width):
            index = row + letters.slice(place)[firsts]
            yield index
            row = self.targets[index]  # three times as quick as `gather`


@cache
def machine(rules: Rules) -> Machine:
    return Machine(rules)


@cache
def tally_words(rules: Rules, by_frame: bool) -> tuple[list[str], list[pl.Series], pl.Series]:
    """The tallies' names, their packed tables, and the message for each number of a fault."""
    compiled = machine(rules)
    frames = range(1, rules.frames + 1) if by_frame else ()
    names = ["score", "strikes", "spares", "fault", *(f"frame_{frame}" for frame in frames)]
    words = [[0] * compiled.size for _ in names[::TALLIES_A_WORD]]

    def add(move: int, tally: int, amount: int) -> None:
        word, place = divmod(tally, TALLIES_A_WORD)
        words[word][move] += amount << place * TALLY_BITS

    for move, (at, ball) in compiled.balls.items():
        for tally, amount in enumerate((ball.score, ball.strike, ball.spare)):
            add(move, tally, amount)
        for frame, points in credits(at, ball) if by_frame else ():
            add(move, 3 + frame, points)
    # A game has one fault at most, so the sum of its faults' numbers is that fault's number.
    numbers: dict[Fault, int] = {}
    for move, fault in compiled.faults.items():
        add(move, 3, numbers.setdefault(fault, len(numbers) + 1))
    tables = [pl.Series(word, dtype=pl.UInt64)[compiled.moves] for word in words]
    return names, tables, pl.Series([None, *map(str, numbers)])


def shortened(tape: pl.Series, rules: Rules) -> pl.Series:
    """Tapes of a bounded length that end as the given ones do, so that no cell slows its chunk."""
    longest = (rules.frames + 1) * (rules.balls + 1) * 2
    long = (tape.str.len_bytes() > longest).arg_true()
    if long.is_empty():
        return tape
    text = pl.first().str.replace_all(f"[{SEPARATORS}]+", BREAK).str.replace_all(f"{GAP}+", GAP)
    # No legal game reaches the tail: it can only be unreadable, or hold a ball too many.
    tail = text.str.slice(longest)
    ball = "|".join(map(pl.escape_regex, BALLS + "xf"))
    last = pl.coalesce(tail.str.extract(f"[{UNREADABLE}]", 0), tail.str.extract(ball, 0))
    short = pl.concat_str(text.str.head(longest), last, ignore_nulls=True)
    return tape.clone().scatter(long, tape.gather(long).to_frame().select(short).to_series())


def unpacked(names: Sequence[str], sums: Sequence[pl.Series]) -> Iterator[pl.Expr]:
    for tally, name in enumerate(names):
        word, place = divmod(tally, TALLIES_A_WORD)
        bits = pl.lit(sums[word]) // 2 ** (place * TALLY_BITS) & 2**TALLY_BITS - 1
        yield bits.cast(pl.Int64).alias(name)


def play(tapes: pl.DataFrame, rules: Rules, *, by_frame: bool = False) -> pl.DataFrame:
    """Score the columns `tape` and `framed` (whether a break ends a frame).

    Adds `score`, `strikes`, `spares`, `fault`, `ending` (a status), `to_come` (the most that later
    balls can add) and `begun` (frames), and with `by_frame` each frame's points as `frame_1` ….
    """
    compiled = machine(rules)
    names, tables, messages = tally_words(rules, by_frame)
    sums = [pl.zeros(len(tapes), pl.UInt64, eager=True)] * len(tables)
    for index in compiled.lookups(tapes):
        sums = [total + table[index] for total, table in zip(sums, tables, strict=True)]
    played = tapes.with_columns(
        *unpacked(names, sums), *compiled.endings[compiled.targets[index] // BYTES]
    )
    return played.with_columns(fault=messages[played["fault"]])
