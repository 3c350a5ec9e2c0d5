"""The plain parser: from what people write in one cell to a tape, a piece at a time."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import takewhile
from typing import NamedTuple

from pinset.bowling.faults import Fault
from pinset.bowling.rules import TENPIN, Rules
from pinset.bowling.tape import (
    BREAK,
    FIRST_BALLS,
    GAP,
    GUTTER,
    MISS,
    SEPARATORS,
    STRIKE,
    TEENS,
    TEN,
    UNREADABLE,
    Replay,
    has_letters,
    has_teens,
    play_tape,
)
from pinset.files.cells import YEAR, is_date, whole_number

MARKS = "-0-9XxFfGg/"
"""To stand first in a pattern's square brackets."""
SEP = f"[{SEPARATORS}]"
BALL = f"(?:10|[{MARKS}])"
TEEN = "1[0-5]"
LETTERS = "".join(FIRST_BALLS) + "".join(FIRST_BALLS).lower()
LONG_LETTERS = {"HP": "H", "HS": "S", "C/O": "C"}
"""Five-pin's head pin, split and chop-off, as many sheets spell them."""
BRACKETS = r"[()]|\]\s*$|^[\s']*\[?"
"""Those of a split, square ones around the cell, and a spreadsheet's quote."""
IGNORED = f"[sS]|{BRACKETS}"
"""With a split's letter."""
DASHES = "\u2010\u2011\u2012\u2013\u2014\u2015\u2212"
TIMES = "\u00d7"
LOOKALIKES = {TIMES: STRIKE, **dict.fromkeys(DASHES, MISS)}
OPENS_AS_A_LIST = f"^(?:10{SEP}+)*[0-8]{SEP}"
"""A low first ball alone is no frame, so this is a list of pins whatever slips follow."""
TEEN_SYMBOLS = "".join(TEENS.values())
VALUES_OPEN_AS_A_LIST = f"^(?:[{STRIKE}{TEENS['15']}] )*[^ {STRIKE}{TEENS['15']}] "
"""As `OPENS_AS_A_LIST`, for a tape with `TEENS`."""
DIGITS_ALONE = f"^[0-9{TEEN_SYMBOLS}]{{2,}}$"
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


@cache
def marks_of(rules: Rules) -> str:
    return MARKS + LETTERS if has_letters(rules) else MARKS


def ball_pattern(rules: Rules) -> str:
    return f"(?:{TEEN if has_teens(rules) else 10}|[{marks_of(rules)}])"


def slashed_pattern(rules: Rules) -> str:
    """A frame such as `7 / 3` or `10 / 8 / 1`, if its slashes only part the balls."""
    ball = f"(?:{TEEN if has_teens(rules) else 10}|[{re.sub('[Gg/]', '', marks_of(rules))}])"
    return rf"^\s*{ball}(?:\s*/\s*{ball})+\s*$"


def with_teens(marks: str) -> str:
    """Marks as symbols, under rules that have `TEENS`."""
    return re.sub(TEEN, lambda number: TEENS[number[0]], marks.upper())


def in_digits(tape: str) -> str:
    return tape.translate({ord(symbol): number for number, symbol in TEENS.items()})


def means_a_date(cell: str) -> bool:
    """`7/2/26` may be three frames. `7/2/2026` is also legal balls, but nobody means it so."""
    return is_date(cell) and (not is_marks(cell.strip()) or bool(re.search(YEAR, cell)))


def tidy(cell: str, rules: Rules) -> str:
    """A cell without what the notation ignores."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).translate(str.maketrans(LOOKALIKES))
    cell = re.sub(BRACKETS if has_letters(rules) else IGNORED, "", cell)
    if has_letters(rules):
        cell = re.sub(
            "|".join(LONG_LETTERS), lambda mark: LONG_LETTERS[mark[0].upper()], cell, flags=re.I
        )
    return whole_number(re.sub(r"[^\S ]", " ", cell).strip(SEPARATORS))


def legible(pieces: Sequence[str]) -> list[str]:
    """The pieces before the first that cannot be read."""
    marks = list(takewhile(is_marks, pieces))
    if all(map(is_ball, marks)) or re.match(OPENS_AS_A_LIST, BREAK.join(marks)):
        return list(takewhile(is_ball, marks))
    return marks[: marks.index("10")] if "10" in marks else marks  # among frames, X or 1-


def legible_values(pieces: Sequence[str], rules: Rules) -> list[str]:
    """As `legible`, under rules that have `TEENS`, and with each piece as symbols."""
    marks = takewhile(re.compile(f"[{marks_of(rules)}]+").fullmatch, pieces)
    symbols = list(map(with_teens, marks))
    if re.match(VALUES_OPEN_AS_A_LIST, BREAK.join(symbols)):
        return list(takewhile(lambda piece: len(piece) == 1, symbols))
    return symbols


def parse(cell: str, rules: Rules = TENPIN) -> Parsed:
    """A game in a cell, by the first reading that fits, as far as its first unreadable piece.

    >>> parse("10, 7, 3").tape, parse("x|S7/|9Q|81")
    ('T 7 3', Parsed(tape='x 7/ ?', framed=True, culprit='9Q'))
    """
    if means_a_date(cell):
        return Parsed(UNREADABLE, False, cell)
    pieces = pieces_of(tidy(cell, rules))
    if has_teens(rules):
        read = legible_values(pieces, rules)
    else:
        read = [TEN if piece == "10" else piece for piece in legible(pieces)]
    # The pieces are frames, unless each is one ball or there is only one.
    framed = len(read) > 1 and any(len(piece) > 1 for piece in read)
    if len(read) == len(pieces):
        return Parsed(BREAK.join(read), framed)
    return Parsed(BREAK.join([*read, UNREADABLE]), framed, pieces[len(read)])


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
        return Fault("more_than_a_rack", written=text, expected=str(rules.rack))
    if re.fullmatch(f"[{marks_of(rules)}{SEPARATORS}]+", text):
        return Fault("several_balls", written=text)
    if has_letters(rules):
        return Fault("unreadable_value", None, text, f"X, /, - or one of {' '.join(FIRST_BALLS)}")
    return Fault("unreadable", written=text)


def play_cell(cell: str, rules: Rules) -> Replay:
    """Read and play one game. `columnar.play_cells` does the same to a column."""
    tape, framed, culprit = parse(cell, rules)
    game = play_tape(tape, framed, rules)
    if game.is_complete:
        return game
    if frames := between_dashes(tape, rules):
        return play_tape(frames, True, rules)
    if re.match(DIGITS_ALONE, tape):
        return Replay(game.balls, Fault("digits_alone", written=in_digits(tape)))
    if culprit and game.fault and game.fault.code == "unreadable":
        return Replay(game.balls, why_unreadable(culprit, rules)._replace(frame=game.fault.frame))
    return game


def ball_symbol(cell: str, rules: Rules) -> str:
    """The symbol for a cell that should hold one ball."""
    text = tidy(cell, rules).upper()
    if text in ("", "NA", "NAN"):  # as R and pandas write a blank
        return GAP
    return TEENS.get(text, text) if re.fullmatch(ball_pattern(rules), text) else UNREADABLE


def frame_symbols(cell: str, rules: Rules) -> str:
    """The symbols for a cell that should hold one frame, in marks (`7/`) or as pins (`7,3`)."""
    pieces = re.split(f"{SEP}+", tidy(cell, rules))
    symbols = "".join(ball_symbol(piece, rules) for piece in pieces)
    if UNREADABLE not in symbols:
        return symbols
    marks = "".join(pieces).upper()
    if not re.fullmatch(f"[{marks_of(rules)}]+", marks) or means_a_date(cell):
        return UNREADABLE
    if has_teens(rules):
        return "".join(map(with_teens, pieces))
    return UNREADABLE if "10" in pieces else marks


@lru_cache(maxsize=4096)
def marks_in(cell: str, rules: Rules) -> int:
    """How many marks a cell holds, or 0 if it is more like a name, a date or a total."""
    text = tidy(cell, rules)
    letters = re.sub(SEP, "", re.sub(TEEN if has_teens(rules) else r"\b10\b", STRIKE, text))
    marks = len(re.findall(f"[{MARKS}]", letters))
    # Five-pin's letters also spell `Carl` and `R1`, so they count only among other marks.
    if has_letters(rules) and marks and (marks > rules.balls or not play_cell(cell, rules).fault):
        marks += len(re.findall(f"[{LETTERS}]", letters))
    # `G1` and `Gg` are more often a heading or a name, so G is evidence only in a whole game.
    gutters = letters.upper().count(GUTTER)
    if gutters and not play_cell(cell, rules).is_complete:
        marks -= gutters
    fewest_digits = rules.frames * (1 if rules.no_tap else 2)
    is_total = text.isdigit() and rules.balls < len(text) < fewest_digits
    if is_total or means_a_date(cell) or re.search("[.:]", text):
        return 0
    return marks if 4 * marks >= 3 * len(letters) else 0
