"""The plain parser: from what people write in one cell to a tape, a piece at a time."""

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
"""A tape that must make a whole game, since `145` may be a total."""
FILLER_OF_A_STRIKE = rf"\b([{STRIKE}{TEN}])[{FILLER}{GAP}]+{BREAK}"
"""On a tape. Before another frame it is no ball, even in the tenth: `[10,0],[7,2]` ends a game."""

is_ball = re.compile(BALL).fullmatch
is_marks = re.compile(f"[{MARKS}]+").fullmatch
pieces_of = re.compile(f"[^{SEPARATORS}]+").findall


class Parsed(NamedTuple):
    tape: str
    framed: bool
    """Whether a break ends a frame."""
    culprit: str | None = None
    """The text that could not be read, at which the tape ends."""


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
    cell = re.sub(WRAPPING if has_letters(rules) else IGNORED, "", cell)
    if "*" in cell:
        cell = re.sub(SPLIT_STAR, lambda split: split[0].replace("*", ""), cell)
    if has_letters(rules):
        cell = re.sub(
            "|".join(LONG_LETTERS), lambda mark: LONG_LETTERS[mark[0].upper()], cell, flags=re.I
        )
    return whole_number(re.sub(r"[^\S ]", " ", cell).strip(SEPARATORS))


def words_as_marks(cell: str) -> str:
    """Return a cell with a mark for each word such as `Strike`."""
    return re.sub(WORD, lambda word: WORDS.get(word[0].lower(), word[0]), cell)


def legible(pieces: Sequence[str], rules: Rules) -> list[str]:
    """The pieces before the first that cannot be read."""
    marks = list(takewhile(is_marks, pieces))
    if all(map(is_ball, marks)) or re.match(list_opening(rules), BREAK.join(marks)):
        return list(takewhile(is_ball, marks))
    return marks[: marks.index("10")] if "10" in marks else marks  # among frames, X or 1-


def legible_values(pieces: Sequence[str], rules: Rules) -> list[str]:
    """As `legible`, under rules that have `TEENS`, and with each piece as symbols."""
    marks = takewhile(re.compile(f"[{marks_of(rules)}]+").fullmatch, pieces)
    symbols = list(map(with_teens, marks))
    if re.match(list_opening(rules), BREAK.join(symbols)):
        return list(takewhile(lambda piece: len(piece) == 1, symbols))
    return symbols


def frames_set_apart(cell: str, rules: Rules) -> list[str]:
    """Return the text of each frame, if the cell is written in one of the `framings`.

    >>> frames_set_apart("[[10], [7, 3]]", TENPIN), frames_set_apart("[10, 7, 3]", TENPIN)
    (['[10]', '[7, 3]'], [])
    """
    for framing in framings(rules):
        if re.search(framing.sign, cell):
            return re.findall(framing.frame, cell)
    return []


def parse_frames(frames: Sequence[str], rules: Rules) -> Parsed:
    """Return the tape of a game that is given frame by frame, as far as it can be read."""
    ten_is_unclear = not has_teens(rules) and any(is_run_together(f, rules) for f in frames)
    read, culprit = [], None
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
    """A game in a cell, by the first reading that fits, as far as its first unreadable piece.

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
    """Return the pattern for a tape whose dashes may only part its frames, or its balls."""
    frame = f"[^{MISS}{SEPARATORS}]{{1,3}}"
    whole_game = f"^{frame}(?:{MISS}{frame}){{{max(1, rules.frames - 1)},}}$"
    pins_with_a_ten = f"^(?:[0-9]{MISS})*10(?:{MISS}(?:10|[0-9]))*$"
    return f"{whole_game}|{pins_with_a_ten}"


def between_dashes(tape: str, rules: Rules) -> Parsed | None:
    """Return the tape with its dashes read as breaks, if that is what they must be.

    They are if the game is then complete. So they are among pins with a 10, as in `10-7-3`, since
    nobody who writes a dash for a miss means a 1 and a miss by that.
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
    if not framed and (parted := between_dashes(tape, rules)):
        return play_tape(parted.tape, parted.framed, rules)
    if not framed and re.match(DIGITS_ALONE, tape):
        return Replay(game.balls, Fault("digits_alone", written=in_digits(tape)))
    if culprit and game.fault and game.fault.code == "unreadable":
        return Replay(game.balls, why_unreadable(culprit, rules)._replace(frame=game.fault.frame))
    return game


def ball_symbol(cell: str, rules: Rules) -> str:
    """The symbol for a cell that should hold one ball."""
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
    """Return whether a frame is in marks, such as `72` or `9-`, and not in pins."""
    return any(
        ball_symbol(piece, rules) == UNREADABLE and frame_symbols(piece, rules) != UNREADABLE
        for piece in pieces_of_a_frame(cell, rules)
    )


def frame_symbols(cell: str, rules: Rules) -> str:
    """Return the symbols for a cell that should hold one frame, in marks (`7/`) or as pins (`7,3`).

    Among pins, a zero may only fill a box in which no ball was thrown, as in `10,0`.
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
    """Return a tidy cell, less what only links the balls of a frame or sets frames apart.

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
    """How many marks a cell holds, or 0 if it is more like a name, a date or a total."""
    text = written_balls(cell, rules)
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
