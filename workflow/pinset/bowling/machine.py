"""The column scorer: `tape.read` worked out once as tables, and run down a column of tapes.

Reading a tape can reach only some hundreds of states, each a cursor or a fault. A table with a row
for each state and a column for each letter says which state comes next, and tables of the same
shape say what the letter adds to the score. So a letter of a million games costs two lookups, and
every check that `read` makes comes free with them.

Start at `play`. A "letter" is a character of a tape, and a "move" is one state reading one symbol.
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
"""How a game ends, the most that later balls can add, and how many frames it has begun."""
LETTERS = 128
"""A tape is ASCII. A table is kept flat, so a move's index is `state * LETTERS + letter`."""
PADDING = "~"
"""Brings every tape to one length, and leads from each state to itself."""

State = Cursor | Fault


class Machine:
    """The rules of reading a tape, worked out as lookup tables for Polars to score a column.

    A "state" is how far a tape has been read: a cursor, or the fault that stopped it. A "move" is
    one state reading one symbol. Each table is a flat column with `LETTERS` values for each state,
    one for each ASCII character. Those values are the state's "row".
    """

    def __init__(self, rules: Rules) -> None:
        """Work out every state and move under these rules, and lay them out as tables."""
        self.rules = rules
        self.inputs = [*ball_symbols(rules), BREAK, GAP, UNREADABLE, PADDING]
        """The symbols that a state can read."""
        self.states: list[State] = [first_cursor(False, rules), first_cursor(True, rules)]
        """A state's number is its index here. A framed tape starts in 1, and any other in 0."""
        self.balls: dict[int, tuple[Position, Ball]] = {}
        """The ball of each move that throws one. Moves are numbered by state, then by input."""
        next_rows = self.explore()

        self.moves = move_numbers(len(self.states), self.inputs)
        """The number of the move for each state and letter."""
        self.next_row = pl.Series(next_rows, dtype=pl.UInt32)[self.moves]
        """For each state and letter, the index at which the next state's row starts."""
        endings = [ending_at(state, rules) for state in self.states]
        self.endings = pl.DataFrame(endings, ENDING_SCHEMA, orient="row")
        """For each state, how a game ends if its tape stops there."""
        no_fault = [None] * len(FAULT_SCHEMA)
        faults = [tuple(fault_at(state, rules) or no_fault) for state in self.states]
        self.faults = pl.DataFrame(faults, FAULT_SCHEMA, orient="row")
        """For each state, the fault of a game whose tape stops there."""

    def explore(self) -> list[int]:
        """Find every state that a tape can reach, by trying each symbol in each state found.

        The states are added to `self.states`, and the balls that are thrown to `self.balls`.

        The result says where each move leads, a move being one state reading one symbol. It gives
        the next state's number times `LETTERS`, which is where that state's values start in a flat
        lookup table.
        """
        numbers = {state: number for number, state in enumerate(self.states)}
        next_rows: list[int] = []
        for number, state in enumerate(self.states):  # grows as new states are reached
            if isinstance(state, Fault):  # a game stays at its first fault
                next_rows += [number * LETTERS] * len(self.inputs)
                continue
            for symbol in self.inputs:
                step = (state, None) if symbol == PADDING else read(state, symbol, self.rules)
                after, ball = (step, None) if isinstance(step, Fault) else step
                if ball:
                    move = len(next_rows)
                    self.balls[move] = (state.at, ball)
                if after not in numbers:
                    numbers[after] = len(self.states)
                    self.states.append(after)
                next_rows.append(numbers[after] * LETTERS)
        return next_rows

    def table(self, value: Counter, dtype: type[pl.DataType], no_ball: int | None = 0) -> pl.Series:
        """Return a lookup table of what `value` says of each ball, such as the points it scores.

        `value` is called with a position and the ball thrown from it. The table has an item for
        each state and each character that a tape may have next, and `walk` yields indexes into it.
        For a character that throws no ball, such as a space, the item is `no_ball`.
        """
        values = [no_ball] * (len(self.states) * len(self.inputs))
        for move, (at, ball) in self.balls.items():
            values[move] = value(at, ball)
        return pl.Series(values, dtype=dtype)[self.moves]

    def walk(self, tapes: pl.DataFrame) -> Iterator[pl.Series]:
        """Read all the tapes side by side, and yield a column of indexes for each character.

        `tapes` has the columns `tape` and `framed`. The first column yielded is for every tape's
        first character, and so on. Each value stands for a game's state and the character that it
        reads there, and is an index into any lookup table that `table` makes.
        """
        row = tapes["framed"].cast(pl.UInt32) * LETTERS
        for letter in letter_columns(shortened(tapes["tape"], self.rules)):
            index = row + letter
            yield index
            row = self.next_row[index]  # three times as quick as `gather`


@cache
def machine(rules: Rules) -> Machine:
    """Return the lookup tables that score a column of tapes under these rules, built only once."""
    return Machine(rules)


def move_numbers(state_count: int, inputs: list[str]) -> pl.Series:
    """Return a table that says which move each state makes on reading each ASCII character.

    A move is one of the machine's states reading one of the symbols `inputs`. Moves are numbered by
    state, and then by the place of their symbol in `inputs`. The table's index is `state * LETTERS
    + character`.

    Several characters may make the same move, as `x` and `X` do. A character that stands for none
    of the inputs is read as `UNREADABLE`.
    """
    input_of_letter = []
    for letter in map(chr, range(LETTERS)):
        symbol = ALIASES.get(letter, letter)
        input_of_letter.append(inputs.index(symbol if symbol in inputs else UNREADABLE))
    index = pl.int_range(state_count * LETTERS, dtype=pl.UInt32, eager=True)
    state = index // LETTERS
    return state * len(inputs) + pl.Series(input_of_letter)[index % LETTERS]


def ending_at(state: State, rules: Rules) -> tuple[str, int | None, int | None]:
    """Return how a game stands if its tape stops in this `state`, which is a cursor or a fault.

    The first result is "complete", "partial", "overlong" or "invalid". The second is the most that
    later balls can add, and the third is the number of frames begun. Those two are None for an
    invalid game.
    """
    if isinstance(state, Fault):
        return "invalid", None, None
    at = state.at
    if state.mode is Mode.OVERLONG:
        ending = "overlong"
    elif is_over(at, rules):
        ending = "complete"
    else:
        ending = "partial"
    begun = at.frame + 1 if at.thrown or at.fills else at.frame
    return ending, best_finish(at, rules), begun


def fault_at(state: State, rules: Rules) -> Fault | None:
    """Return the fault of a game whose tape stops in this state, or None if it has none."""
    if isinstance(state, Fault):
        return state
    return overlong(rules) if state.mode is Mode.OVERLONG else None


def letter_columns(tape: pl.Series) -> Iterator[pl.Series]:
    """Yield a column with every tape's first letter, then one with every second letter, and so on.

    Each letter is given as its ASCII code. A tape that has run out gives `PADDING`.
    """
    longest = tape.str.len_bytes().max()
    width = longest if isinstance(longest, int) and longest else 1
    padded = tape.str.pad_end(width, PADDING).cast(pl.Binary)
    # All the tapes' letters end to end, so that tape n starts at n * width.
    letters = padded.bin.reinterpret(dtype=pl.Array(pl.UInt8, width)).explode(empty_as_null=False)
    firsts = pl.int_range(0, len(letters), width, dtype=pl.UInt32, eager=True)
    for place in range(width):
        yield letters.slice(place)[firsts]


def shortened(tape: pl.Series, rules: Rules) -> pl.Series:
    """Cut down any tape that is far longer than a game, in a way that leaves its result the same.

    All tapes are read for as many letters as the longest has, so one huge cell would slow them all.
    """
    longest = (rules.frames + 1) * (rules.balls + 1) * 2
    too_long = (tape.str.len_bytes() > longest).arg_true()
    if too_long.is_empty():
        return tape
    # A run of breaks, or of gaps, means no more than a single one.
    text = pl.first().str.replace_all(f"[{SEPARATORS}]+", BREAK).str.replace_all(f"{GAP}+", GAP)
    # No legal game reaches the tail: it can only be unreadable, or hold a ball too many.
    tail = text.str.slice(longest)
    balls = [pl.escape_regex(symbol) for symbol in ball_symbols(rules) if symbol != FILLER]
    any_ball = "(?i)" + "|".join(balls)
    last = pl.coalesce(tail.str.extract(f"[{UNREADABLE}]", 0), tail.str.extract(any_ball, 0))
    short = pl.concat_str(text.str.head(longest), last, ignore_nulls=True)
    short_tapes = tape.gather(too_long).to_frame().select(short).to_series()
    return tape.clone().scatter(too_long, short_tapes)


@cache
def counter_tables(rules: Rules, by_frame: bool) -> dict[tuple[str, ...], pl.Series]:
    """Return the lookup tables of what each ball adds to a game's score, strikes and spares.

    With `by_frame`, they also cover each frame's points. To save lookups, each integer in a table
    holds up to `COUNTERS_A_WORD` figures side by side in its bits. The result's keys name each
    table's figures, as in ("score", "strikes", "spares"). `Machine.walk` yields the indexes to look
    up.
    """
    counters = counters_for(rules, by_frame)
    all_names = tuple(counters)
    tables = {}
    for first in range(0, len(all_names), COUNTERS_A_WORD):
        names = all_names[first : first + COUNTERS_A_WORD]
        counter = packed([counters[name] for name in names])
        tables[names] = machine(rules).table(counter, pl.UInt64)
    return tables


def play(tapes: pl.DataFrame, rules: Rules, *, by_frame: bool = False) -> pl.DataFrame:
    """Score a table of tapes, and return it with each game's figures added.

    `tapes` has the columns `tape` and `framed`, which says whether a break ends a frame. It gains:
    - `score`, `strikes` and `spares`;
    - with `by_frame`, each frame's points, as `frame_1`, `frame_2` and so on;
    - `ending`, which is complete, partial, overlong or invalid;
    - `to_come`, the most that later balls can add, and `begun`, the number of frames begun;
    - `fault`, `frame`, `written` and `expected`, which say what is wrong, or are null.
    """
    compiled = machine(rules)
    tables = counter_tables(rules, by_frame)
    sums = dict.fromkeys(tables, repeated(0, len(tapes), pl.UInt64))
    for index in compiled.walk(tapes):
        sums = {names: sums[names] + table[index] for names, table in tables.items()}
    figures = [figure for names, word in sums.items() for figure in unpacked(word, names)]
    # `index` is now each game's last move. Even empty tapes make one, for their padding.
    last_state = compiled.next_row[index] // LETTERS
    played = tapes.hstack([*figures, *compiled.endings[last_state]])
    if compiled.faults["fault"][last_state].null_count() == len(tapes):
        return played.with_columns(fault_columns(None))
    return played.hstack(compiled.faults[last_state])
