"""The tape: a game as one symbol for each ball, whatever the layout it came in.

For example, `X 7/ 9-` and `T 7 3 9 0` are tapes of the same balls. The first is "framed", which
means that each of its breaks ends a frame. In the second, the breaks mean nothing.

Start at `read`, which takes one symbol. It adds to the rules what only writing can get wrong: a
mark in the wrong place, a frame cut short, a blank.
"""

from enum import Enum, auto
from typing import NamedTuple

from pinset.bowling.faults import Fault
from pinset.bowling.rules import FIVEPIN, Ball, Position, Rules, can_fall, is_over, start, throw

STRIKE = "X"
SPARE = "/"
MISS = "-"
FOUL = "F"
GUTTER = "G"
TEN = "T"
"""Ten pins that were written as the number 10, which may be a strike or a spare."""
BREAK = " "
"""Stands between two frames, or between two balls of a list."""
GAP = "_"
"""A blank cell with balls after it."""
FILLER = "o"
"""A zero in a ball's own cell: a miss where a ball is due, and otherwise nothing."""
UNREADABLE = "?"
"""Stands for text that is no ball and no frame."""

TEENS = {"10": TEN, "11": "K", "12": "M", "13": "N", "14": "P", "15": "Q"}
"""The symbol for each number of two digits."""
FIRST_BALLS = {"H": 5, "S": 8, "C": 10, "A": 11, "L": 13, "R": 13}
"""The value of each five-pin letter: head pin, split, chop-off, aces, left and right corner."""

PLAIN_PINS = {**{str(n): n for n in range(10)}, TEN: 10, MISS: 0, FOUL: 0, GUTTER: 0, FILLER: 0}
"""The pins for each symbol that all rule sets have. Those of X and / depend on what stands."""
PINS = PLAIN_PINS | {symbol: int(number) for number, symbol in TEENS.items()} | FIRST_BALLS
"""The pins for each symbol of any rule set, X and / aside."""
SEPARATORS = " ,;|"
ALIASES = {"x": STRIKE, "f": FOUL, "g": GUTTER, **dict.fromkeys(SEPARATORS, BREAK)}
"""Other characters that are read as symbols, so that a tidy cell of marks is a tape already."""


def has_teens(rules: Rules) -> bool:
    """Say whether the numbers 11 to 15 are single balls under these rules, as in five-pin.

    Where no pin is worth 1, `13` can only be one ball, even in a run of marks such as `13/`.
    """
    return rules.values is not None and 1 not in rules.values


def has_letters(rules: Rules) -> bool:
    """Say whether the rack is five-pin's, whose sheets use the letters of `FIRST_BALLS`.

    Those sheets have no mark for a foul.
    """
    return rules.values == FIVEPIN.values


def ball_symbols(rules: Rules) -> list[str]:
    """Return every symbol that can stand for a ball on a tape, under these rules."""
    symbols = [*PLAIN_PINS, STRIKE, SPARE]
    if has_teens(rules):
        symbols += [symbol for symbol in TEENS.values() if symbol != TEN]
    if has_letters(rules):
        symbols += FIRST_BALLS.keys()
    return symbols


class Mode(Enum):
    """How the next symbols of a tape are to be read."""

    LISTED = auto()
    """Breaks mean nothing."""
    FRAMED = auto()
    """A break ends a frame."""
    CLOSED = auto()
    """Framed, and the frame has just ended: a break is due."""
    OVERLONG = auto()
    """A ball has been read after the end of the game."""


class Cursor(NamedTuple):
    """How far the reading of a tape has come: the game's position, and how to read what follows."""

    at: Position
    mode: Mode


Step = tuple[Cursor, Ball | None]
"""Where a symbol leads, and the ball that it adds to the game, if any."""


def first_cursor(framed: bool, rules: Rules) -> Cursor:
    """Return the cursor at the start of a tape. `framed` says whether its breaks end frames."""
    return Cursor(start(rules), Mode.FRAMED if framed else Mode.LISTED)


def ball_for(symbol: str, at: Position, rules: Rules) -> Ball | Fault:
    """Return the ball that a tape's symbol stands for at this position, or else the fault.

    For example, `/` after a 7 is a ball that fells 3 pins, but `/` as a first ball is a fault.
    """
    clearing = throw(at, at.standing, rules)  # the ball that would fell all that stands
    frame = at.frame + 1
    # On a third ball, X is candlepin's ten-box: it fells what stands, and earns no bonus.
    if symbol == STRIKE and clearing.spare:
        first_ball = rules.rack - at.standing
        return Fault("misplaced_strike", frame, expected=f"{first_ball or MISS}{SPARE}")
    if symbol == SPARE and not clearing.spare:
        return Fault("early_spare" if clearing.strike else "late_spare", frame)
    if symbol == FOUL and has_letters(rules):
        return Fault("foul_penalty", frame)
    if symbol in FIRST_BALLS and at.thrown:
        return Fault("late_letter", frame, symbol)
    return ball_felling(PINS.get(symbol, at.standing), at, rules)


def ball_felling(pins: int, at: Position, rules: Rules) -> Ball | Fault:
    """Return the ball that fells this many pins from this position, or the fault if none can."""
    possible = can_fall(at, rules)
    if pins in possible:
        return throw(at, pins, rules)
    if not 0 <= pins <= at.standing:
        return Fault("too_many_pins", at.frame + 1, str(pins), str(at.standing))
    *lesser, most = map(str, possible)
    return Fault("no_such_pins", at.frame + 1, str(pins), f"{', '.join(lesser)} or {most}")


def overlong(rules: Rules) -> Fault:
    """Return the fault of a game that has more balls after its last frame has ended."""
    return Fault("overlong", rules.frames)


def read(cursor: Cursor, symbol: str, rules: Rules) -> Step | Fault:
    """Read one symbol of a tape, and return the next cursor with the ball thrown, or else a fault.

    The ball is None for a symbol that throws none, such as a break.
    An `unreadable` fault has only its frame. The caller, who has the text, can say more about it.
    """
    at, mode = cursor
    closed = mode is Mode.CLOSED
    over = is_over(at, rules)
    frame = at.frame if closed or over else at.frame + 1  # the frame to name in a fault, from 1
    if symbol == UNREADABLE:
        return Fault("unreadable", frame)
    if symbol == BREAK:
        if mode is Mode.FRAMED and at.thrown and not at.fills:
            return Fault("missing_ball", frame)
        return (Cursor(at, Mode.FRAMED) if closed else cursor), None
    if symbol in (GAP, FILLER) and (closed or over):
        return cursor, None
    if symbol == GAP:
        return Fault("blank_ball", frame)
    if over:
        return Cursor(at, Mode.OVERLONG), None
    if closed:
        return Fault("extra_ball", frame)
    ball = ball_for(symbol, at, rules)
    if isinstance(ball, Fault):
        return ball
    closes = mode is Mode.FRAMED and ball.after.frame > at.frame
    return Cursor(ball.after, Mode.CLOSED if closes else mode), ball


class WrittenBall(NamedTuple):
    """One ball of a tape, with the symbol for it and the position that it was thrown from."""

    symbol: str
    at: Position
    ball: Ball


class Replay(NamedTuple):
    """The result of reading one tape: its balls, its first fault, and whether it is complete."""

    balls: list[WrittenBall]
    """Each ball up to the first fault."""
    fault: Fault | None
    is_complete: bool = False


def play_tape(tape: str, framed: bool, rules: Rules) -> Replay:
    """Read a whole tape, a symbol at a time, and return its balls and its first fault.

    `framed` says whether a break in the tape ends a frame.
    """
    cursor = first_cursor(framed, rules)
    balls: list[WrittenBall] = []
    for letter in tape:
        symbol = ALIASES.get(letter, letter)
        step = read(cursor, symbol, rules)
        if isinstance(step, Fault):
            return Replay(balls, step)
        after, ball = step
        if ball:
            balls.append(WrittenBall(symbol, cursor.at, ball))
        cursor = after
    if cursor.mode is Mode.OVERLONG:
        return Replay(balls, overlong(rules))
    return Replay(balls, None, is_over(cursor.at, rules))


def replay(tape: str, framed: bool, rules: Rules) -> list[WrittenBall]:
    """Return the balls of a tape up to its first fault. `framed` says whether breaks end frames."""
    return play_tape(tape, framed, rules).balls


def mark(pins: int, at: Position, rules: Rules) -> str:
    """Return what a scoresheet shows for a ball that fells `pins` from here: X, /, - or the number.

    A no-tap strike that leaves a pin standing is shown as its number.
    """
    ball = throw(at, pins, rules)
    if ball.strike and pins == rules.rack:
        return STRIKE
    return SPARE if ball.spare else str(pins or MISS)
