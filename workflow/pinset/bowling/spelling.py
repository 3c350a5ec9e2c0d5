"""How games are spelt: patterns for a ball, for what is ignored, and for frames that are set apart.

Python and Polars both read these patterns, so that the plain parser and the column scorer agree.
"""

from functools import cache
from typing import NamedTuple

from pinset.bowling.rules import Rules
from pinset.bowling.tape import (
    FIRST_BALLS,
    FOUL,
    GUTTER,
    MISS,
    SEPARATORS,
    SPARE,
    STRIKE,
    TEENS,
    has_letters,
    has_teens,
)

MARKS = "-0-9XxFfGg/"
"""The characters of marks. They must come first in a pattern's square brackets, for the dash."""
SEP = f"[{SEPARATORS}]"
BALL = f"(?:10|[{MARKS}])"
"""Matches one ball, under rules with no number above 10."""
TEEN = "1[0-5]"
LETTERS = "".join(FIRST_BALLS) + "".join(FIRST_BALLS).lower()
LONG_LETTERS = {"HP": "H", "HS": "S", "C/O": "C"}
"""Five-pin's head pin, split and chop-off, as many sheets spell them."""
DASHES = "\u2010\u2011\u2012\u2013\u2014\u2015\u2212"
TIMES = "\u00d7"
LOOKALIKES = {TIMES: STRIKE, **dict.fromkeys(DASHES, MISS)}
WORDS = {"strike": STRIKE, "spare": SPARE, "miss": MISS, "gutter": GUTTER, "foul": FOUL}
WORD = rf"(?i)\b(?:{'|'.join(WORDS)})\b"
"""Matches a word that stands for a mark, such as Strike."""
NULL = "(?:null|NULL|None|nil|NA|NaN|nan)"
"""Matches a ball that was not thrown, as JSON, SQL, Python, Clojure, R and pandas write it."""

OPEN = r"[(\[{<]"
CLOSE = r"[)\]}>]"
QUOTE = "[\"']"
BRACKETS = r"()\[\]{}<>"
"""Every bracket, escaped so as to stand inside a pattern's square brackets."""
WRAPPING = (
    rf"(?:{SEP}{{1,2}}{NULL}){{1,30}} ?{CLOSE}?\s*$"  # the padding of a list
    rf"|^[\s']*{OPEN}{{1,2}}|{CLOSE}{{1,2}}\s*$"  # brackets around the cell
    rf"|[()]|{QUOTE}"  # those of a split, and quotes
)
"""Matches what is ignored under all rules."""
IGNORED = f"{WRAPPING}|[sS]"
"""Matches `WRAPPING`, and also the S of a split. This is not for five-pin, where S is a ball."""
SPLIT_STAR = rf"([2-8])\*|(^|{SEP})\*([2-8])|([2-8][-0-9/])\*({SEP}|$)"
"""Matches the star of a split, as in `8*1`, `*81` or `81*`, but not the star in `X*12`.

All but the star is captured in groups, so that a replacement can keep it.
"""


@cache
def marks_of(rules: Rules) -> str:
    """Return the characters that can be a ball under these rules, such as the digits, X and /.

    They are written to stand first inside the square brackets of a regular expression.
    """
    return MARKS + LETTERS if has_letters(rules) else MARKS


def two_digit_ball(rules: Rules) -> str:
    """Return the pattern for a ball of two digits: 10, or in a game such as five-pin, 10 to 15."""
    return TEEN if has_teens(rules) else "10"


def ball_pattern(rules: Rules) -> str:
    """Return the pattern for one ball under these rules, as a number or as a mark."""
    return f"(?:{two_digit_ball(rules)}|[{marks_of(rules)}])"


@cache
def list_opening(rules: Rules) -> str:
    """Return the pattern for the start of a game that is written ball by ball, and not in frames.

    After any strikes, such a game has a lone ball that is too low for a strike, as the 7 is in `10
    7 3`. That ball cannot be a whole frame, so the game is a list of balls whatever slips follow. A
    lone 9 does not show this, since it is a whole frame in a no-tap game.

    Under rules such as five-pin's, where 13 is one ball, match the pattern against the tape, in
    which 13 is one letter. Under other rules, match it against the cell's text.
    """
    if has_teens(rules):
        least = rules.no_tap or rules.rack
        numbers = [str(pins) for pins in range(least, max(least, 15) + 1)]
        strikes = STRIKE + "".join(TEENS.get(number, number) for number in numbers)
        return f"^(?:[{strikes}] )*[^ {strikes}] "
    most_without_a_strike = min(rules.no_tap or 9, 9) - 1
    return f"^(?:10{SEP}+)*[0-{most_without_a_strike}]{SEP}"


@cache
def linked_frame(rules: Rules, space: str = "") -> str:
    """Return the pattern for a frame whose balls are linked by a dash or a plus, as in `7-2`.

    A dash is a link only where it cannot be a miss. In ten-pin, `7-2` is a 7 and a 2, since a frame
    has no room for a miss between them. In candlepin it has, so `7-2` is three balls. `X-2` is
    three balls too, as in a last frame.

    `space` is the pattern for what may stand on each side of a link.
    """
    marks_but_a_miss = marks_of(rules).removeprefix(MISS)
    ball = f"(?:{two_digit_ball(rules)}|[{marks_but_a_miss}])"
    dash = f"{space}[-{DASHES}]{space}"
    plus = rf"{space}\+{space}"
    forms = [f"{ball}{dash}{ball}{dash}{ball}", f"{ball}(?:{plus}{ball}){{1,2}}"]
    if not has_teens(rules):
        forms.append(f"10[-{DASHES}]{ball}")
    if rules.balls == 2:
        most_without_a_strike = min((rules.no_tap or rules.rack) - 1, 9)
        forms.append(f"[0-{most_without_a_strike}FfGg]{dash}{ball}")
    return f"(?:{'|'.join(forms)})"


class Framing(NamedTuple):
    """One way to set a game's frames apart in a cell, where a frame may have separators inside."""

    sign: str
    """The pattern that shows a cell to be written in this way."""
    frame: str
    """The pattern that then finds each frame."""


def frames_in_brackets(rules: Rules) -> Framing:
    """Return the patterns that spot a game with brackets around its frames, and find each frame.

    Examples are `[[10],[7,3]]` and `(10,0),(3,4)`. A cell with just one pair of brackets around it
    all, such as `[10, 7, 3]`, is not in this form.
    """
    several_balls = f"{OPEN} ?{QUOTE}?{ball_pattern(rules)}{QUOTE}?{SEP}[^{BRACKETS}]*{CLOSE}"
    return Framing(
        sign=rf"{CLOSE}{SEP}*{OPEN}|[^\s']\s*{several_balls}|{several_balls}\s*\S",
        frame=rf"{OPEN}[^{BRACKETS}]*{CLOSE}|[^{BRACKETS}{SEPARATORS}\s]+",
    )


def frames_in_quotes(rules: Rules) -> Framing:
    """Return the patterns for a game that is a list of quoted frames, as in `["10,0", "3,4"]`."""
    ball = ball_pattern(rules)
    return Framing(
        sign=f"{OPEN} ?(?:{QUOTE}[^\"']*{QUOTE}, ?)*{QUOTE}{ball}(?:[ ,]+{ball}){{1,2}}{QUOTE},",
        frame=rf"{QUOTE}[^\"']*{QUOTE}|[^{BRACKETS}{SEPARATORS}\s]+",
    )


def frames_between(*, outer: str, inner: str, frame: str, rules: Rules) -> Framing:
    """Return the patterns for a game with two kinds of separator, as in `X | 7 2 | 10 0`.

    `outer` is the pattern between two frames, `inner` the pattern between a frame's balls, and
    `frame` the pattern that finds each frame's text. A cell is in this form if it opens with any
    number of strikes, then a frame of several balls, and then `outer`.
    """
    ball = ball_pattern(rules)
    strike = f"(?:[Xx]|{rules.rack})"
    strike_with_filler = f"{strike}(?:{inner}[-0]){{1,2}}"
    later_balls = f"(?:{inner}{ball}){{1,2}}"
    forms = [strike_with_filler, f"[-0-9FfGg]{later_balls}"]
    if has_teens(rules):
        forms.append(f"1[0-4]{later_balls}")
    several_balls = f"(?:{'|'.join(forms)})"
    return Framing(
        sign=rf"^[\s'|]*{OPEN}?(?:{strike}{outer})*{several_balls}{outer}",
        frame=frame,
    )


def boxes_with_nulls(rules: Rules) -> Framing:
    """Return the patterns that spot a game such as `[10, null, 7, 3]`, and find its frames.

    Such a list has an item for each box of a scoresheet, with a null where no ball was thrown. A
    cell is in this form if it has a null with a ball after it.
    """
    box = f"[^{BRACKETS}{SEPARATORS}]+"
    last_frame = rf"{box}(?:{SEP}+{box}){{2}} ?{CLOSE}?\s*$"
    return Framing(
        sign=f"{SEP}{NULL}{SEP}+{QUOTE}?{ball_pattern(rules)}",
        frame=f"{last_frame}|{box}(?:{SEP}+{box}){{0,{rules.balls - 1}}}",
    )


def linked_frames(rules: Rules) -> Framing:
    """Return the patterns that spot a game such as `7-2 X 8-1`, and find each of its frames.

    In such a game a dash links the balls of a frame, and is no miss. The cell must have a linked
    frame and at least one other piece, since `7-2` alone may be a 7, a miss and a 2.
    """
    linked = f"{QUOTE}?{linked_frame(rules)}{QUOTE}?"
    is_first = rf"^\s*{OPEN}?{linked}{SEP}+[^{SEPARATORS}]"
    is_later = rf"[^{SEPARATORS}]{SEP}+{linked}(?:{SEP}|{CLOSE}|\s*$)"
    return Framing(sign=f"{is_first}|{is_later}", frame=rf"[^\[\]{{}}<>{SEPARATORS}\s]+")


@cache
def framings(rules: Rules) -> list[Framing]:
    """Return every way in which a cell may set its frames apart, such as with brackets.

    A cell is read in the first of these ways whose `sign` it matches.
    """
    return [
        frames_in_brackets(rules),
        frames_in_quotes(rules),
        # As in `X | 7 2 | 9 0`, and then as in `X, 7 2, 9 0`.
        frames_between(outer=" *[|;] *", inner="[ ,]+", frame="[^|;]+", rules=rules),
        frames_between(outer=", +", inner="(?: +|,)", frame="(?:[^,]|,[^ ,])+", rules=rules),
        boxes_with_nulls(rules),
        linked_frames(rules),
    ]


@cache
def any_framing(rules: Rules) -> str:
    """Return one pattern that matches any cell whose frames are set apart, as in `[[10],[7,3]]`.

    `framings` lists the ways to set frames apart.
    """
    return "|".join(framing.sign for framing in framings(rules))
