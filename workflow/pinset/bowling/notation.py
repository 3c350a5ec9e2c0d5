"""The plain parser: from what people write in one cell to a tape.

Start at `parse`, which reads a whole game. `frame_symbols` and `ball_symbol` read a cell that holds
one frame or one ball. A "piece" is what stands between two separators.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from pinset.bowling.faults import Fault
from pinset.bowling.rules import TENPIN, Rules
from pinset.bowling.spelling import (
    BALL,
    IGNORED,
    LETTERS,
    LONG_LETTERS,
    LOOKALIKES,
    MARKS,
    NULL,
    SEP,
    SPLIT_STAR,
    TEEN,
    WORD,
    WORDS,
    WRAPPING,
    ball_pattern,
    framings,
    linked_frame,
    list_opening,
    marks_of,
    two_digit_ball,
)
from pinset.bowling.tape import (
    BREAK,
    FILLER,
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

TEEN_SYMBOLS = "".join(TEENS.values())
DIGITS_ALONE = f"^[0-9{TEEN_SYMBOLS}]{{2,}}$"
"""Matches a tape of digits with no breaks. It must make a whole game, as `145` may be a total."""
FILLER_OF_A_STRIKE = rf"\b([{STRIKE}{TEN}])[{FILLER}{GAP}]+{BREAK}"
"""Matches, on a tape, a strike with the zeros or blanks that fill its frame before another frame.

Those are no balls, even in the tenth frame: `[10,0],[7,2]` ends a game.
"""
LEAST_SHARE_OF_MARKS = 0.75
"""Of a cell's characters. A game may have a slip or two, but a name has only a stray X or F."""

is_ball = re.compile(BALL).fullmatch
is_marks = re.compile(f"[{MARKS}]+").fullmatch
pieces_of = re.compile(f"[^{SEPARATORS}]+").findall


class Parsed(NamedTuple):
    """The tape that was read from one cell, with any text that stopped the reading."""

    tape: str
    framed: bool
    """Whether a break ends a frame."""
    culprit: str | None = None
    """The text that could not be read, at which the tape ends."""


def slashed_pattern(rules: Rules) -> str:
    """Return the pattern for a frame whose slashes separate its balls, as in `7 / 3`."""
    marks = re.sub("[Gg/]", "", marks_of(rules))
    ball = f"(?:{two_digit_ball(rules)}|[{marks}])"
    return rf"^\s*{ball}(?:\s*/\s*{ball})+\s*$"


def with_teens(marks: str) -> str:
    """Return marks in capitals, with each number from 10 to 15 as its one-letter symbol.

    >>> with_teens("13/x")
    'N/X'
    """
    return re.sub(TEEN, lambda number: TEENS[number[0]], marks.upper())


def in_digits(tape: str) -> str:
    """Return a tape with its letters for 10 to 15 written as numbers again, to show to a user.

    For example, `T7` becomes `107`.
    """
    return tape.translate({ord(symbol): number for number, symbol in TEENS.items()})


def means_a_date(cell: str) -> bool:
    """Say whether a cell is meant as a date, and not as balls.

    If the text could also be balls, it counts as a date only with a four-digit year. `7/2/26` may
    be three frames, but nobody means `7/2/2026` as balls.
    """
    return is_date(cell) and (not is_marks(cell.strip()) or bool(re.search(YEAR, cell)))


def tidy(cell: str, rules: Rules) -> str:
    """Return a cell's text in plain characters, and without the signs that the notation ignores.

    Those signs are quotes, brackets around the cell, and what marks a split. A whole number such as
    `7.0` loses its decimals, and five-pin's longer marks, such as `HP`, become one letter.

    >>> tidy("[X, (8)1, S7/]", TENPIN)
    'X, 81, 7/'
    """
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).translate(str.maketrans(LOOKALIKES))
    cell = re.sub(WRAPPING if has_letters(rules) else IGNORED, "", cell)
    if "*" in cell:
        cell = re.sub(SPLIT_STAR, lambda split: split[0].replace("*", ""), cell)
    if has_letters(rules):
        cell = re.sub(
            "|".join(LONG_LETTERS), lambda mark: LONG_LETTERS[mark[0].upper()], cell, flags=re.I
        )
    return whole_number(re.sub(r"[^\S ]", " ", cell).strip(SEPARATORS))


def words_as_marks(cell: str) -> str:
    """Return a cell's text with each word such as `Strike` or `miss` replaced by its mark."""
    return re.sub(WORD, lambda word: WORDS.get(word[0].lower(), word[0]), cell)


def legible(pieces: Sequence[str], rules: Rules) -> list[str]:
    """Return the pieces of a game's text that come before the first one that cannot be read.

    Every piece must be made of marks. In a list of balls, each must also be a single ball.
    Among frames, a lone 10 cannot be read, since it could be X or 1-.

    >>> legible(["7", "2", "81", "5"], TENPIN), legible(["X", "7/", "10", "9-"], TENPIN)
    (['7', '2'], ['X', '7/'])
    """
    marks = list(takewhile(is_marks, pieces))
    is_list = all(map(is_ball, marks)) or re.match(list_opening(rules), BREAK.join(marks))
    if is_list:
        return list(takewhile(is_ball, marks))
    return list(takewhile(lambda piece: piece != "10", marks))


def legible_values(pieces: Sequence[str], rules: Rules) -> list[str]:
    """Return the pieces of a game's text that come before the first one that cannot be read.

    This is for rules such as five-pin's, where a number up to 15 is one ball. Each piece is
    returned as a tape's symbols, so `13` becomes the one letter `N`. A piece can be read if it is
    made of marks. In a game that is a list of balls, it must also be a single ball.
    """
    marks = takewhile(re.compile(f"[{marks_of(rules)}]+").fullmatch, pieces)
    symbols = list(map(with_teens, marks))
    if re.match(list_opening(rules), BREAK.join(symbols)):
        return list(takewhile(lambda piece: len(piece) == 1, symbols))
    return symbols


def frames_set_apart(cell: str, rules: Rules) -> list[str]:
    """Return the text of each frame, if the cell sets its frames apart, as with brackets.

    `spelling.framings` lists the ways to do so. A cell that uses none of them gives an empty list.

    >>> frames_set_apart("[[10], [7, 3]]", TENPIN), frames_set_apart("[10, 7, 3]", TENPIN)
    (['[10]', '[7, 3]'], [])
    """
    for framing in framings(rules):
        if re.search(framing.sign, cell):
            return re.findall(framing.frame, cell)
    return []


def parse_frames(frames: Sequence[str], rules: Rules) -> Parsed:
    """Return the tape of a game from the text of each frame, as far as the first unreadable frame.

    A frame written as `10` is unreadable if another frame has its balls run together, as `72` does.
    The `10` could then be a strike, or a 1 and a miss.
    """
    ten_is_unclear = not has_teens(rules) and any(is_run_together(f, rules) for f in frames)
    read = []
    culprit = None
    for frame in frames:
        symbols = frame_symbols(frame, rules)
        if symbols == UNREADABLE or (symbols == TEN and ten_is_unclear):
            read.append(UNREADABLE)
            culprit = "10" if symbols == TEN else frame
            break
        read.append(symbols)
    tape = BREAK.join(read).rstrip(GAP + BREAK)
    return Parsed(re.sub(FILLER_OF_A_STRIKE, rf"\1{BREAK}", tape), True, culprit)


def parse(cell: str, rules: Rules = TENPIN) -> Parsed:
    """Turn the game in one cell into a tape, as far as the first piece that cannot be read.

    Frames that are set apart, as with brackets, are read one by one. A date is unreadable.
    Any other text is split at its separators into balls or frames.

    >>> parse("10, 7, 3").tape, parse("x|S7/|9Q|81")
    ('T 7 3', Parsed(tape='x 7/ ?', framed=True, culprit='9Q'))
    """
    if frames := frames_set_apart(cell, rules):
        return parse_frames(frames, rules)
    if means_a_date(cell):
        return Parsed(UNREADABLE, False, cell)
    pieces = pieces_of(tidy(words_as_marks(cell), rules))
    if has_teens(rules):
        read = legible_values(pieces, rules)
    else:
        read = [TEN if piece == "10" else piece for piece in legible(pieces, rules)]
    # The pieces are frames, unless each is one ball or there is only one.
    framed = len(read) > 1 and any(len(piece) > 1 for piece in read)
    if len(read) == len(pieces):
        return Parsed(BREAK.join(read), framed)
    return Parsed(BREAK.join([*read, UNREADABLE]), framed, pieces[len(read)])


def dashed_pattern(rules: Rules) -> str:
    """Return the pattern for a tape whose dashes might be separators, and not misses.

    It matches a whole game of frames with dashes between them, as `X-7/-81-…`, and it matches pins
    with a 10 among them, as `10-7-3`.
    """
    frame = f"[^{MISS}{SEPARATORS}]{{1,3}}"
    whole_game = f"^{frame}(?:{MISS}{frame}){{{max(1, rules.frames - 1)},}}$"
    pins_with_a_ten = f"^(?:[0-9]{MISS})*10(?:{MISS}(?:10|[0-9]))*$"
    return f"{whole_game}|{pins_with_a_ten}"


def between_dashes(tape: str, rules: Rules) -> Parsed | None:
    """Return the tape with its dashes read as separators, or None if they should stay misses.

    The dashes are separators if that makes the game complete, as in twelve strikes written
    `X-X-X-…`.

    They are also separators in a list of pins that has a 10, such as `10-7-3`. Read with misses,
    that would begin with a 1, a 0 and a miss, and nobody writes a miss in two ways.
    """
    if not re.match(dashed_pattern(rules), tape):
        return None
    pieces = tape.split(MISS)
    are_balls = all(len(piece) == 1 or piece == "10" for piece in pieces)
    if "10" in pieces and not are_balls:
        return None
    parted = Parsed(BREAK.join(TEN if piece == "10" else piece for piece in pieces), not are_balls)
    if "10" in pieces or play_tape(parted.tape, parted.framed, rules).is_complete:
        return parted
    return None


def why_unreadable(culprit: str, rules: Rules) -> Fault:
    """Return the fault that best says why a text is no ball and no frame.

    `culprit` is the text, which may be a whole cell or a piece of one. For example, `7/2/2026` is a
    date, and `11` is more pins than a rack has. The fault has no frame yet.
    """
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
    """Read the game in one cell, and return its balls and its first fault.

    If the game is not complete, its dashes may be separators and not misses, as in `10-7-3`, so
    that reading is tried too. Digits alone that make no whole game are a fault, since `145` may be
    a total. `columnar.play_cells` does the same for a whole column.
    """
    tape, framed, culprit = parse(cell, rules)
    game = play_tape(tape, framed, rules)
    if game.is_complete:
        return game
    if not framed and (parted := between_dashes(tape, rules)):
        return play_tape(parted.tape, parted.framed, rules)
    if not framed and re.match(DIGITS_ALONE, tape):
        return Replay(game.balls, Fault("digits_alone", written=in_digits(tape)))
    if culprit and game.fault and game.fault.code == "unreadable":
        return Replay(game.balls, why_unreadable(culprit, rules)._replace(frame=game.fault.frame))
    return game


def ball_symbol(cell: str, rules: Rules) -> str:
    """Return the tape's symbol for a cell that should hold one ball.

    A blank cell gives `GAP`, and a cell that is not one ball gives `UNREADABLE`.

    >>> [ball_symbol(cell, TENPIN) for cell in ("7", "10", "strike", "", "72")]
    ['7', 'T', 'X', '_', '?']
    """
    text = tidy(words_as_marks(cell), rules).upper()
    if not text or re.fullmatch(NULL, text, flags=re.I):
        return GAP
    return TEENS.get(text, text) if re.fullmatch(ball_pattern(rules), text) else UNREADABLE


def pieces_of_a_frame(cell: str, rules: Rules) -> list[str]:
    """Return the parts of one frame's text: `7,2` and `7-2` have two, and `72` has one."""
    text = tidy(words_as_marks(cell), rules)
    if re.fullmatch(linked_frame(rules, space=" *"), text):
        return re.split("[-+ ]+", text)
    return re.split(f"{SEP}+", text)


def is_run_together(cell: str, rules: Rules) -> bool:
    """Say whether a frame's balls are run together, as in `72` or `9-`, but not in `7,2`."""
    return any(
        ball_symbol(piece, rules) == UNREADABLE and frame_symbols(piece, rules) != UNREADABLE
        for piece in pieces_of_a_frame(cell, rules)
    )


def frame_symbols(cell: str, rules: Rules) -> str:
    """Return the tape's symbols for a cell that should hold one frame, or else `UNREADABLE`.

    The frame may be in marks (`7/`) or in pins (`7,3`). Among pins, a zero after the first ball
    becomes `FILLER`, since it may just fill a box in which no ball was thrown.

    >>> [frame_symbols(cell, TENPIN) for cell in ("7/", "7,3", "10,0", "Ann")]
    ['7/', '73', 'To', '?']
    """
    pieces = pieces_of_a_frame(cell, rules)
    first, *later = (ball_symbol(piece, rules) for piece in pieces)
    if UNREADABLE not in (first, *later):
        return first + "".join(FILLER if symbol in ("0", MISS) else symbol for symbol in later)
    marks = "".join(pieces).upper()
    if not re.fullmatch(f"[{marks_of(rules)}]+", marks) or means_a_date(cell):
        return UNREADABLE
    if has_teens(rules):
        return "".join(map(with_teens, pieces))
    return UNREADABLE if "10" in pieces else marks


def written_balls(cell: str, rules: Rules) -> str:
    """Return a cell's text with only its balls and plain separators, so that they can be counted.

    The brackets around frames, the dashes that link a frame's balls, and nulls are taken out.

    >>> written_balls("10-8-1", TENPIN), written_balls("[[10,null],[7,3]]", TENPIN)
    ('10 8 1', '10 7,3')
    """
    balls = []
    for part in frames_set_apart(cell, rules) or [cell]:
        text = tidy(part, rules)
        is_linked = re.fullmatch(linked_frame(rules, space=" *"), text)
        balls.append(" ".join(pieces_of_a_frame(text, rules)) if is_linked else text)
    return " ".join(text for text in balls if not re.fullmatch(NULL, text))


@lru_cache(maxsize=4096)
def marks_in(cell: str, rules: Rules) -> int:
    """Count the marks in a cell, or return 0 if it looks more like a name, a date or a total.

    The count is evidence that a cell holds balls. The balls need not make a legal game.

    >>> [marks_in(cell, TENPIN) for cell in ("X 7/ 9-", "10 7 3", "Alex", "187")]
    [5, 3, 0, 0]
    """
    text = written_balls(cell, rules)
    # Each ball of two digits becomes one character, so that it is counted once.
    two_digits = TEEN if has_teens(rules) else r"\b10\b"
    characters = re.sub(SEP, "", re.sub(two_digits, STRIKE, text))
    marks = len(re.findall(f"[{MARKS}]", characters))
    # Five-pin's letters also spell `Carl` and `R1`, so they count only among other marks.
    if has_letters(rules) and marks and (marks > rules.balls or not play_cell(cell, rules).fault):
        marks += len(re.findall(f"[{LETTERS}]", characters))
    # `G1` and `Gg` are more often a heading or a name, so G is evidence only in a whole game.
    gutters = characters.upper().count(GUTTER)
    if gutters and not play_cell(cell, rules).is_complete:
        marks -= gutters
    # A total has too many digits for one frame, and too few for a whole game.
    fewest_digits = rules.frames * (1 if rules.no_tap else 2)
    is_total = text.isdigit() and rules.balls < len(text) < fewest_digits
    is_decimal_or_time = re.search("[.:]", text)
    if is_total or means_a_date(cell) or is_decimal_or_time:
        return 0
    return marks if marks >= LEAST_SHARE_OF_MARKS * len(characters) else 0
