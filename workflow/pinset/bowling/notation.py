"""The plain parser: from what people write in one cell to a tape, a piece at a time."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from pinset.bowling.faults import Fault
from pinset.bowling.rules import Rules
from pinset.bowling.tape import (
    BREAK,
    GAP,
    GUTTER,
    MISS,
    SEPARATORS,
    STRIKE,
    TEN,
    UNREADABLE,
    Replay,
    play_tape,
)
from pinset.files.cells import YEAR, is_date, whole_number

MARKS = "-0-9XxFfGg/"
"""To stand first in a pattern's square brackets."""
SEP = f"[{SEPARATORS}]"
BALL = f"(?:10|[{MARKS}])"
IGNORED = r"[sS()]|^[\s']*\[?|\]\s*$"
"""A split's letter or brackets, square brackets around the cell, and a spreadsheet's quote."""
DASHES = "\u2010\u2011\u2012\u2013\u2014\u2015\u2212"
TIMES = "\u00d7"
LOOKALIKES = {TIMES: STRIKE, **dict.fromkeys(DASHES, MISS)}
OPENS_AS_A_LIST = f"^(?:10{SEP}+)*[0-8]{SEP}"
"""A low first ball alone is no frame, so this is a list of pins whatever slips follow."""
SLASHED = r"^\s*(?:10|[-0-9XxFf])(?:\s*/\s*(?:10|[-0-9XxFf]))+\s*$"
"""A frame such as `7 / 3` or `10 / 8 / 1`, if its slashes only part the balls."""
DIGITS_ALONE = "^[0-9]{2,}$"
"""A tape that must make a whole game, since `145` may be a total."""

is_ball = re.compile(BALL).fullmatch
is_marks = re.compile(f"[{MARKS}]+").fullmatch
pieces_of = re.compile(f"[^{SEPARATORS}]+").findall


class Parsed(NamedTuple):
    tape: str
    framed: bool
    """Whether a break ends a frame."""
    culprit: str | None = None
    """The text that could not be read, at which the tape ends."""


def means_a_date(cell: str) -> bool:
    """`7/2/26` may be three frames. `7/2/2026` is also legal balls, but nobody means it so."""
    return is_date(cell) and (not is_marks(cell.strip()) or bool(re.search(YEAR, cell)))


def tidy(cell: str) -> str:
    """A cell without what the notation ignores."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).translate(str.maketrans(LOOKALIKES))
    return whole_number(re.sub(r"[^\S ]", " ", re.sub(IGNORED, "", cell)).strip(SEPARATORS))


def legible(pieces: Sequence[str]) -> list[str]:
    """The pieces before the first that cannot be read."""
    marks = list(takewhile(is_marks, pieces))
    if all(map(is_ball, marks)) or re.match(OPENS_AS_A_LIST, BREAK.join(marks)):
        return list(takewhile(is_ball, marks))
    return marks[: marks.index("10")] if "10" in marks else marks  # among frames, X or 1-


def parse(cell: str) -> Parsed:
    """A game in a cell, by the first reading that fits, as far as its first unreadable piece.

    >>> parse("10, 7, 3").tape, parse("x|S7/|9Q|81")
    ('T 7 3', Parsed(tape='x 7/ ?', framed=True, culprit='9Q'))
    """
    if means_a_date(cell):
        return Parsed(UNREADABLE, False, cell)
    pieces = pieces_of(tidy(cell))
    read = legible(pieces)
    if all(map(is_ball, read)):  # every piece is one ball
        symbols, framed = [ball.replace("10", TEN) for ball in read], False
    elif len(read) == 1:  # one piece of marks
        symbols, framed = read, False
    else:  # every piece is one frame
        symbols, framed = read, True
    if len(read) == len(pieces):
        return Parsed(BREAK.join(symbols), framed)
    return Parsed(BREAK.join([*symbols, UNREADABLE]), framed, pieces[len(read)])


def dashed_pattern(rules: Rules) -> str:
    """A tape that could be a whole game's frames with a dash between each two."""
    frame = f"[^{MISS}{SEPARATORS}]{{1,3}}"
    return f"^{frame}(?:{MISS}{frame}){{{max(1, rules.frames - 1)},}}$"


def between_dashes(tape: str, rules: Rules) -> str | None:
    """The framed tape, if reading the dashes as breaks gives a complete game."""
    if not re.match(dashed_pattern(rules), tape):
        return None
    frames = tape.split(MISS)
    framed = BREAK.join(frames)
    return framed if "10" not in frames and play_tape(framed, True, rules).is_complete else None


def why_unreadable(culprit: str, rules: Rules) -> Fault:
    """The fault, less its frame, for a cell or a piece that is no ball and no frame."""
    text = culprit.strip()
    if means_a_date(text):
        return Fault("date", written=text)
    if re.fullmatch("0[0-9]+", text):
        return Fault("leading_zero", written=text)
    if text == "10":
        return Fault("unclear_ten", written=text)
    if re.fullmatch("[0-9]+", text):
        return Fault("more_than_a_rack", written=text, expected=str(rules.pins))
    if re.fullmatch(f"[{MARKS}{SEPARATORS}]+", text):
        return Fault("several_balls", written=text)
    return Fault("unreadable", written=text)


def play_cell(cell: str, rules: Rules) -> Replay:
    """Read and play one game. `columnar.play_cells` does the same to a column."""
    tape, framed, culprit = parse(cell)
    game = play_tape(tape, framed, rules)
    if game.is_complete:
        return game
    if frames := between_dashes(tape, rules):
        return play_tape(frames, True, rules)
    if re.match(DIGITS_ALONE, tape):
        return Replay(game.balls, Fault("digits_alone", written=tape))
    if culprit and game.fault and game.fault.code == "unreadable":
        return Replay(game.balls, why_unreadable(culprit, rules)._replace(frame=game.fault.frame))
    return game


def ball_symbol(cell: str) -> str:
    """The symbol for a cell that should hold one ball."""
    text = tidy(cell).upper()
    if not text:
        return GAP
    return text.replace("10", TEN) if is_ball(text) else UNREADABLE


def frame_symbols(cell: str) -> str:
    """The symbols for a cell that should hold one frame, in marks (`7/`) or as pins (`7,3`)."""
    pieces = re.split(f"{SEP}+", tidy(cell))
    symbols = "".join(map(ball_symbol, pieces))
    if UNREADABLE not in symbols:
        return symbols
    marks = "".join(pieces).upper()
    return (
        marks if is_marks(marks) and "10" not in pieces and not means_a_date(cell) else UNREADABLE
    )


@lru_cache(maxsize=4096)
def marks_in(cell: str, rules: Rules) -> int:
    """How many marks a cell holds, or 0 if it is more like a name, a date or a total."""
    text = tidy(cell)
    letters = re.sub(SEP, "", re.sub(r"\b10\b", STRIKE, text))
    marks = len(re.findall(f"[{MARKS}]", letters))
    # `G1` and `Gg` are more often a heading or a name, so G is evidence only in a whole game.
    gutters = letters.upper().count(GUTTER)
    if gutters and not play_cell(cell, rules).is_complete:
        marks -= gutters
    fewest_digits = rules.frames * (1 if rules.no_tap else 2)
    is_total = text.isdigit() and rules.balls < len(text) < fewest_digits
    if is_total or means_a_date(cell) or re.search("[.:]", text):
        return 0
    return marks if 4 * marks >= 3 * len(letters) else 0
