"""The tape: a game as one symbol for each ball, whatever the layout it came in.

`read` takes one symbol. It adds to the rules what only writing can get wrong: a mark in the wrong
place, a frame cut short, a blank.
"""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from pinset.bowling.rules import Ball, Position, Rules, choices, is_over, start

STRIKE, SPARE, MISS, FOUL, TEN = "X", "/", "-", "F", "T"
BREAK = " "
"""Stands between two pieces."""
GAP = "_"
"""A blank cell with balls after it."""
FILLER = "o"
"""A zero in a grid: a miss where a ball is due, and otherwise nothing."""
UNREADABLE = "?"

PINS = {**{str(n): n for n in range(10)}, TEN: 10, MISS: 0, FOUL: 0, FILLER: 0}
BALLS = "".join([*PINS, STRIKE, SPARE])
SYMBOLS = BALLS + BREAK + GAP + UNREADABLE
SEPARATORS = " ,;|"
ALIASES = {"x": STRIKE, "f": FOUL, **dict.fromkeys(SEPARATORS, BREAK)}
"""With these, a tidy cell of marks is a tape as it stands."""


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


class Fault(NamedTuple):
    frame: int
    cause: str
    """Empty for an unreadable symbol, which only the text behind it can explain."""

    def __str__(self) -> str:
        return f"frame {self.frame}: {self.cause}"


def first_cursor(framed: bool, rules: Rules) -> Cursor:
    return Cursor(start(rules), Mode.FRAMED if framed else Mode.LISTED)


def ball_for(symbol: str, at: Position, rules: Rules) -> Ball | str:
    """The ball that a symbol stands for here, or why it cannot stand here."""
    balls = choices(at, rules)
    clean = balls[at.standing]
    if symbol == STRIKE and not clean.strike:
        if clean.spare:
            first = rules.pins - at.standing or MISS
            return f"X is for the first ball at a rack; write {first}/ for a spare"
        return "X is for the first ball at a rack; write a third ball as its pins"
    if symbol == SPARE and not clean.spare:
        if clean.strike:
            return "a spare (/) needs a first ball before it at the same rack"
        return "/ is for the second ball at a rack; write a third ball as its pins"
    pins = PINS.get(symbol, at.standing)
    return balls[pins] if pins <= at.standing else too_many(pins, at)


def too_many(pins: int, at: Position) -> str:
    return f"{pins} pins down with only {at.standing} standing"


def read(cursor: Cursor, symbol: str, rules: Rules) -> tuple[Cursor, Ball | None] | Fault:
    """Take one symbol, and give the ball that it adds to the game, if any."""
    at, mode = cursor
    closed, over = mode is Mode.CLOSED, is_over(at, rules)
    frame = at.frame if closed or over else at.frame + 1
    if symbol == UNREADABLE:
        return Fault(frame, "")
    if symbol == BREAK:
        if mode is Mode.FRAMED and at.thrown and not at.fills:
            return Fault(frame, "a ball is missing, but the next frame begins")
        return (Cursor(at, Mode.FRAMED) if closed else cursor), None
    if symbol in (GAP, FILLER) and (closed or over):
        return cursor, None
    if symbol == GAP:
        return Fault(frame, "a ball is blank, but later balls are filled in")
    if over:
        return Cursor(at, Mode.OVERLONG), None
    if closed:
        return Fault(frame, "the frame is over, but it holds another ball")
    ball = ball_for(symbol, at, rules)
    if isinstance(ball, str):
        return Fault(frame, ball)
    closes = mode is Mode.FRAMED and ball.after.frame > at.frame
    return Cursor(ball.after, Mode.CLOSED if closes else mode), ball


def replay(tape: str, framed: bool, rules: Rules) -> Iterator[tuple[str, Position, Ball]]:
    """Each ball of a tape with its symbol and where it was thrown, up to the first fault."""
    cursor = first_cursor(framed, rules)
    for letter in tape:
        symbol = ALIASES.get(letter, letter)
        step = read(cursor, symbol, rules)
        if isinstance(step, Fault):
            return
        at, (cursor, ball) = cursor.at, step
        if ball:
            yield symbol, at, ball


def mark(pins: int, at: Position, rules: Rules) -> str:
    """How a ball is written in marks, or as pins where no mark says it."""
    ball = choices(at, rules)[pins]
    if ball.strike and pins == rules.pins:
        return STRIKE
    return SPARE if ball.spare else str(pins or MISS)
