"""The column scorer: `tape.read` worked out once as tables, and run down a column of tapes.

Reading a tape can reach only some hundreds of states, each a cursor or a fault. A table with a row
for each state and a column for each letter says which state comes next, and tables of the same
shape say what the letter adds to the score. So a letter of a million games costs two lookups, and
every check that `read` makes comes free with them.
"""

from collections.abc import Iterator
from functools import cache

import polars as pl

from pinset.bowling.counters import COUNTERS_A_WORD, Counter, counters_for, packed, unpacked
from pinset.bowling.faults import FAULT_SCHEMA, Fault, fault_columns
from pinset.bowling.rules import Ball, Position, Rules, best_finish, is_over
from pinset.bowling.tape import (
    ALIASES,
    BREAK,
    FILLER,
    GAP,
    SEPARATORS,
    UNREADABLE,
    Cursor,
    Mode,
    ball_symbols,
    first_cursor,
    overlong,
    read,
)
from pinset.files.cells import repeated

ENDING = pl.Enum(["complete", "partial", "overlong", "invalid"])
ENDING_SCHEMA = pl.Schema({"ending": ENDING, "to_come": pl.Int16(), "begun": pl.Int16()})
LETTERS = 128
"""A tape is ASCII. A table is kept flat, so a move's index is `state * LETTERS + letter`."""
PADDING = "~"
"""Brings every tape to one length, and leads from each state to itself."""

State = Cursor | Fault


class Machine:
    """Every state that a tape can reach, and the move from each for every input."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.inputs = inputs = [*ball_symbols(rules), BREAK, GAP, UNREADABLE, PADDING]
        # A game starts in the state whose number is its `framed`.
        self.states: list[State] = [first_cursor(False, rules), first_cursor(True, rules)]
        self.balls: dict[int, tuple[Position, Ball]] = {}
        """The ball of each move that throws one. Moves are numbered by state, then by input."""
        numbers = {state: number for number, state in enumerate(self.states)}
        next_rows: list[int] = []
        for number, state in enumerate(self.states):  # grows as new states are reached
            if isinstance(state, Fault):  # a game stays at its first fault
                next_rows += [number * LETTERS] * len(inputs)
                continue
            for symbol in inputs:
                step = (state, None) if symbol == PADDING else read(state, symbol, rules)
                after, ball = (step, None) if isinstance(step, Fault) else step
                if ball:
                    self.balls[len(next_rows)] = state.at, ball
                if after not in numbers:
                    numbers[after] = len(self.states)
                    self.states.append(after)
                next_rows.append(numbers[after] * LETTERS)

        self.moves = move_numbers(len(self.states), inputs)
        self.next_row = pl.Series(next_rows, dtype=pl.UInt32)[self.moves]
        endings = [ending_at(state, rules) for state in self.states]
        self.endings = pl.DataFrame(endings, ENDING_SCHEMA, orient="row")
        faults = [tuple(fault_at(state, rules) or [None] * 4) for state in self.states]
        self.faults = pl.DataFrame(faults, FAULT_SCHEMA, orient="row")

    def table(self, value: Counter, dtype: type[pl.DataType], no_ball: int | None = 0) -> pl.Series:
        """The value of the ball that each state and letter throws, to be indexed by `walk`."""
        values = [no_ball] * (len(self.states) * len(self.inputs))
        for move, (at, ball) in self.balls.items():
            values[move] = value(at, ball)
        return pl.Series(values, dtype=dtype)[self.moves]

    def walk(self, tapes: pl.DataFrame) -> Iterator[pl.Series]:
        """For the first letter of the tapes, then the second …, each game's index into a table."""
        row = tapes["framed"].cast(pl.UInt32) * LETTERS
        for letter in letter_columns(shortened(tapes["tape"], self.rules)):
            index = row + letter
            yield index
            row = self.next_row[index]  # three times as quick as `gather`


@cache
def machine(rules: Rules) -> Machine:
    return Machine(rules)


def move_numbers(states: int, inputs: list[str]) -> pl.Series:
    """For each state and letter, the number of the move that reads the letter's symbol."""
    symbols = (ALIASES.get(chr(letter), chr(letter)) for letter in range(LETTERS))
    places = pl.Series([inputs.index(s if s in inputs else UNREADABLE) for s in symbols])
    index = pl.int_range(states * LETTERS, dtype=pl.UInt32, eager=True)
    state, letter = index // LETTERS, index % LETTERS
    return state * len(inputs) + places[letter]


def ending_at(state: State, rules: Rules) -> tuple[str, int | None, int | None]:
    """A row of `ENDING_SCHEMA` for a tape that stops here."""
    if isinstance(state, Fault):
        return "invalid", None, None
    at, mode = state
    ending = "complete" if is_over(at, rules) else "partial"
    begun = at.frame + 1 if at.thrown or at.fills else at.frame
    return "overlong" if mode is Mode.OVERLONG else ending, best_finish(at, rules), begun


def fault_at(state: State, rules: Rules) -> Fault | None:
    if isinstance(state, Fault):
        return state
    return overlong(rules) if state.mode is Mode.OVERLONG else None


def letter_columns(tape: pl.Series) -> Iterator[pl.Series]:
    """Every tape's first letter, then every tape's second …, as bytes."""
    longest = tape.str.len_bytes().max()
    width = longest if isinstance(longest, int) and longest else 1
    padded = tape.str.pad_end(width, PADDING).cast(pl.Binary)
    letters = padded.bin.reinterpret(dtype=pl.Array(pl.UInt8, width)).explode(empty_as_null=False)
    firsts = pl.int_range(0, len(letters), width, dtype=pl.UInt32, eager=True)
    for place in range(width):
        yield letters.slice(place)[firsts]


def shortened(tape: pl.Series, rules: Rules) -> pl.Series:
    """Tapes of a bounded length that end as the given ones do, so that no cell slows its chunk."""
    longest = (rules.frames + 1) * (rules.balls + 1) * 2
    long = (tape.str.len_bytes() > longest).arg_true()
    if long.is_empty():
        return tape
    text = pl.first().str.replace_all(f"[{SEPARATORS}]+", BREAK).str.replace_all(f"{GAP}+", GAP)
    # No legal game reaches the tail: it can only be unreadable, or hold a ball too many.
    tail = text.str.slice(longest)
    ball = "(?i)" + "|".join(pl.escape_regex(s) for s in ball_symbols(rules) if s != FILLER)
    last = pl.coalesce(tail.str.extract(f"[{UNREADABLE}]", 0), tail.str.extract(ball, 0))
    short = pl.concat_str(text.str.head(longest), last, ignore_nulls=True)
    return tape.clone().scatter(long, tape.gather(long).to_frame().select(short).to_series())


@cache
def counter_tables(rules: Rules, by_frame: bool) -> dict[tuple[str, ...], pl.Series]:
    """A table for each word of counters, under their names."""
    counters = counters_for(rules, by_frame)
    names = tuple(counters)
    words = [names[n : n + COUNTERS_A_WORD] for n in range(0, len(names), COUNTERS_A_WORD)]
    return {
        word: machine(rules).table(packed([counters[name] for name in word]), pl.UInt64)
        for word in words
    }


def play(tapes: pl.DataFrame, rules: Rules, *, by_frame: bool = False) -> pl.DataFrame:
    """Score the columns `tape` and `framed` (whether a break ends a frame).

    Adds `score`, `strikes`, `spares`, with `by_frame` each frame's points as `frame_1` …, `ending`,
    `to_come` (the most that later balls can add), `begun` (frames), and the columns of a fault.
    """
    compiled, tables = machine(rules), counter_tables(rules, by_frame)
    sums = dict.fromkeys(tables, repeated(0, len(tapes), pl.UInt64))
    for index in compiled.walk(tapes):
        sums = {names: sums[names] + table[index] for names, table in tables.items()}
    figures = [figure for names, word in sums.items() for figure in unpacked(word, names)]
    last_state = compiled.next_row[index] // LETTERS
    played = tapes.hstack([*figures, *compiled.endings[last_state]])
    if compiled.faults["fault"][last_state].null_count() == len(tapes):
        return played.with_columns(fault_columns(None))
    return played.hstack(compiled.faults[last_state])
