"""The tape: a game as one symbol for each ball, whatever the layout it came in.

`read` takes one symbol. It adds to the rules what only writing can get wrong: a mark in the wrong
place, a frame cut short, a blank.
"""

from enum import Enum, auto
from typing import NamedTuple

from pinset.bowling.faults import Fault
from pinset.bowling.rules import FIVEPIN, Ball, Position, Rules, can_fall, is_over, start, throw

STRIKE, SPARE, MISS, FOUL, GUTTER, TEN = "X", "/", "-", "F", "G", "T"
BREAK = " "
"""Stands between two pieces."""
GAP = "_"
"""A blank cell with balls after it."""
FILLER = "o"
"""A zero in a ball's own cell: a miss where a ball is due, and otherwise nothing."""
UNREADABLE = "?"

TEENS = {"10": TEN, "11": "K", "12": "M", "13": "N", "14": "P", "15": "Q"}
"""The symbol for each number of two digits."""
FIRST_BALLS = {"H": 5, "S": 8, "C": 10, "A": 11, "L": 13, "R": 13}
"""Five-pin's head pin, split, chop-off, aces, and left and right corner."""

PLAIN_PINS = {**{str(n): n for n in range(10)}, TEN: 10, MISS: 0, FOUL: 0, GUTTER: 0, FILLER: 0}
PINS = PLAIN_PINS | {symbol: int(number) for number, symbol in TEENS.items()} | FIRST_BALLS
SEPARATORS = " ,;|"
ALIASES = {"x": STRIKE, "f": FOUL, "g": GUTTER, **dict.fromkeys(SEPARATORS, BREAK)}
"""With these, a tidy cell of marks is a tape as it stands."""


def has_teens(rules: Rules) -> bool:
    """Where no pin is worth 1, `13` can only be one ball, even in a run of marks such as `13/`."""
    return rules.values is not None and 1 not in rules.values


def has_letters(rules: Rules) -> bool:
    """Whether the rack is five-pin's, whose sheets have `FIRST_BALLS` and no mark for a foul."""
    return rules.values == FIVEPIN.values


def ball_symbols(rules: Rules) -> list[str]:
    """Those that a tape can hold under these rules."""
    teens = [symbol for symbol in TEENS.values() if symbol != TEN and has_teens(rules)]
    return [*PLAIN_PINS, STRIKE, SPARE, *teens, *(FIRST_BALLS if has_letters(rules) else ())]


class Mode(Enum):
    LISTED = auto()
    """Breaks mean nothing."""
    FRAMED = auto()
    """A break ends a frame."""
    CLOSED = auto()
    """Framed, and the frame has just ended: a break is due."""
    OVERLONG = auto()


class Cursor(NamedTuple):
    at: Position
    mode: Mode


Step = tuple[Cursor, Ball | None]
"""Where a symbol leads, and the ball that it adds to the game, if any."""


def first_cursor(framed: bool, rules: Rules) -> Cursor:
    return Cursor(start(rules), Mode.FRAMED if framed else Mode.LISTED)


def ball_for(symbol: str, at: Position, rules: Rules) -> Ball | Fault:
    """The ball that a symbol stands for here, or why it cannot stand here."""
    clearing, frame = throw(at, at.standing, rules), at.frame + 1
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
    possible = can_fall(at, rules)
    if pins in possible:
        return throw(at, pins, rules)
    if not 0 <= pins <= at.standing:
        return Fault("too_many_pins", at.frame + 1, str(pins), str(at.standing))
    *lesser, most = map(str, possible)
    return Fault("no_such_pins", at.frame + 1, str(pins), f"{', '.join(lesser)} or {most}")


def overlong(rules: Rules) -> Fault:
    return Fault("overlong", rules.frames)


def read(cursor: Cursor, symbol: str, rules: Rules) -> Step | Fault:
    """Take one symbol. Only the text behind an `unreadable` one can say more about it."""
    at, mode = cursor
    closed, over = mode is Mode.CLOSED, is_over(at, rules)
    frame = at.frame if closed or over else at.frame + 1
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


class Replay(NamedTuple):
    """What one tape comes to."""

    balls: list[tuple[str, Position, Ball]]
    """Each ball up to the first fault, with its symbol and where it was thrown."""
    fault: Fault | None
    is_complete: bool = False


def play_tape(tape: str, framed: bool, rules: Rules) -> Replay:
    """Read one tape, a symbol at a time."""
    cursor = first_cursor(framed, rules)
    balls: list[tuple[str, Position, Ball]] = []
    for letter in tape:
        symbol = ALIASES.get(letter, letter)
        step = read(cursor, symbol, rules)
        if isinstance(step, Fault):
            return Replay(balls, step)
        after, ball = step
        if ball:
            balls.append((symbol, cursor.at, ball))
        cursor = after
    if cursor.mode is Mode.OVERLONG:
        return Replay(balls, overlong(rules))
    return Replay(balls, None, is_over(cursor.at, rules))


def replay(tape: str, framed: bool, rules: Rules) -> list[tuple[str, Position, Ball]]:
    return play_tape(tape, framed, rules).balls


def mark(pins: int, at: Position, rules: Rules) -> str:
    """How a ball is written in marks, or as pins where no mark says it."""
    ball = throw(at, pins, rules)
    if ball.strike and pins == rules.rack:
        return STRIKE
    return SPARE if ball.spare else str(pins or MISS)
