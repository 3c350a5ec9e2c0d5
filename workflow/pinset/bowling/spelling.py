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
"""To stand first in a pattern's square brackets."""
SEP = f"[{SEPARATORS}]"
BALL = f"(?:10|[{MARKS}])"
TEEN = "1[0-5]"
LETTERS = "".join(FIRST_BALLS) + "".join(FIRST_BALLS).lower()
LONG_LETTERS = {"HP": "H", "HS": "S", "C/O": "C"}
"""Five-pin's head pin, split and chop-off, as many sheets spell them."""
DASHES = "\u2010\u2011\u2012\u2013\u2014\u2015\u2212"
TIMES = "\u00d7"
LOOKALIKES = {TIMES: STRIKE, **dict.fromkeys(DASHES, MISS)}
WORDS = {"strike": STRIKE, "spare": SPARE, "miss": MISS, "gutter": GUTTER, "foul": FOUL}
WORD = rf"(?i)\b(?:{'|'.join(WORDS)})\b"
NULL = "(?:null|NULL|None|nil|NA|NaN|nan)"
"""As JSON, SQL, Python, Clojure, R and pandas write a ball that was not thrown."""

OPEN, CLOSE, QUOTE = r"[(\[{<]", r"[)\]}>]", "[\"']"
BRACKETS = r"()\[\]{}<>"
"""To stand in a pattern's square brackets."""
WRAPPING = (
    rf"(?:{SEP}{{1,2}}{NULL}){{1,30}} ?{CLOSE}?\s*$"  # the padding of a list
    rf"|^[\s']*{OPEN}{{1,2}}|{CLOSE}{{1,2}}\s*$"  # brackets around the cell
    rf"|[()]|{QUOTE}"  # those of a split, and quotes
)
"""What is ignored under all rules."""
IGNORED = f"{WRAPPING}|[sS]"
"""With a split's letter, which in five-pin is a ball."""
SPLIT_STAR = rf"([2-8])\*|(^|{SEP})\*([2-8])|([2-8][-0-9/])\*({SEP}|$)"
"""As in `8*1`, `*81` or `81*`, with all but the star in groups. In `X*12` it is no split's sign."""


@cache
def marks_of(rules: Rules) -> str:
    return MARKS + LETTERS if has_letters(rules) else MARKS


def ball_pattern(rules: Rules) -> str:
    return f"(?:{TEEN if has_teens(rules) else 10}|[{marks_of(rules)}])"


@cache
def list_opening(rules: Rules) -> str:
    """Return the pattern for how a list of pins begins, whatever slips follow.

    A first ball that is too low for a strike is no frame when it stands alone. A 9 is never taken
    for that sign, since the game may be no-tap. Under rules with `TEENS` the pattern is for a tape.
    """
    if has_teens(rules):
        least = rules.no_tap or rules.rack
        numbers = [str(pins) for pins in range(least, max(least, 15) + 1)]
        strikes = STRIKE + "".join(TEENS.get(number, number) for number in numbers)
        return f"^(?:[{strikes}] )*[^ {strikes}] "
    return f"^(?:10{SEP}+)*[0-{min(rules.no_tap or 9, 9) - 1}]{SEP}"


@cache
def linked_frame(rules: Rules, space: str = "") -> str:
    """Return the pattern for a frame whose balls are linked by a dash or a plus, as in `7-2`.

    A dash is a link only where it cannot be a miss. So `X-2` is three balls, and so is `7-2` in
    candlepin. `space` is the pattern for what may stand on each side of a link.
    """
    ball = f"(?:{TEEN if has_teens(rules) else 10}|[{marks_of(rules).removeprefix(MISS)}])"
    dash, plus = f"{space}[-{DASHES}]{space}", rf"{space}\+{space}"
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
    """`[[10],[7,3]]` or `(10,0),(3,4)`. One pair of brackets around the whole cell is no sign."""
    several_balls = f"{OPEN} ?{QUOTE}?{ball_pattern(rules)}{QUOTE}?{SEP}[^{BRACKETS}]*{CLOSE}"
    return Framing(
        sign=rf"{CLOSE}{SEP}*{OPEN}|[^\s']\s*{several_balls}|{several_balls}\s*\S",
        frame=rf"{OPEN}[^{BRACKETS}]*{CLOSE}|[^{BRACKETS}{SEPARATORS}\s]+",
    )


def frames_in_quotes(rules: Rules) -> Framing:
    """`["10,0", "3,4"]`."""
    ball = ball_pattern(rules)
    return Framing(
        sign=f"{OPEN} ?(?:{QUOTE}[^\"']*{QUOTE}, ?)*{QUOTE}{ball}(?:[ ,]+{ball}){{1,2}}{QUOTE},",
        frame=rf"{QUOTE}[^\"']*{QUOTE}|[^{BRACKETS}{SEPARATORS}\s]+",
    )


def frames_between(outer: str, inner: str, frame: str, rules: Rules) -> Framing:
    """`X | 7 2 | 10 0`: the first frame of several balls shows that `outer` parts the frames."""
    ball, strike = ball_pattern(rules), f"(?:[Xx]|{rules.rack})"
    several_balls = f"(?:{strike}(?:{inner}[-0]){{1,2}}|[-0-9FfGg](?:{inner}{ball}){{1,2}}" + (
        f"|1[0-4](?:{inner}{ball}){{1,2}})" if has_teens(rules) else ")"
    )
    return Framing(
        sign=rf"^[\s'|]*{OPEN}?(?:{strike}{outer})*{several_balls}{outer}",
        frame=frame,
    )


def boxes_with_nulls(rules: Rules) -> Framing:
    """`[10, null, 7, 3]`: a list with a place for each box of a scoresheet."""
    box = f"[^{BRACKETS}{SEPARATORS}]+"
    last_frame = rf"{box}(?:{SEP}+{box}){{2}} ?{CLOSE}?\s*$"
    return Framing(
        sign=f"{SEP}{NULL}{SEP}+{QUOTE}?{ball_pattern(rules)}",
        frame=f"{last_frame}|{box}(?:{SEP}+{box}){{0,{rules.balls - 1}}}",
    )


def linked_frames(rules: Rules) -> Framing:
    """`7-2 X 8-1`. It takes two pieces, since `7-2` alone is a run of marks, as `9-9-` is."""
    linked = f"{QUOTE}?{linked_frame(rules)}{QUOTE}?"
    is_first = rf"^\s*{OPEN}?{linked}{SEP}+[^{SEPARATORS}]"
    is_later = rf"[^{SEPARATORS}]{SEP}+{linked}(?:{SEP}|{CLOSE}|\s*$)"
    return Framing(sign=f"{is_first}|{is_later}", frame=rf"[^\[\]{{}}<>{SEPARATORS}\s]+")


@cache
def framings(rules: Rules) -> list[Framing]:
    """Return the ways to set frames apart. The first whose sign a cell shows applies."""
    return [
        frames_in_brackets(rules),
        frames_in_quotes(rules),
        frames_between(" *[|;] *", "[ ,]+", "[^|;]+", rules),
        frames_between(", +", "(?: +|,)", "(?:[^,]|,[^ ,])+", rules),
        boxes_with_nulls(rules),
        linked_frames(rules),
    ]


@cache
def any_framing(rules: Rules) -> str:
    """Return the pattern for a cell that shows the sign of any of the `framings`."""
    return "|".join(framing.sign for framing in framings(rules))
