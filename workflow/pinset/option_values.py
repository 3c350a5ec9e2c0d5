"""The kinds of value that options take, and the functions that read and check each kind.

A reader, such as `read_span`, takes a value as a flag's text, from YAML or from Python. It returns
the value in the form that the library uses, and raises ValueError if the value is unfit. A `Kind`
joins a reader to the words that describe its values to a user.

options.py imports this module, so it too loads neither Polars nor NumPy.
"""

import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import date
from fractions import Fraction
from numbers import Integral, Real
from typing import Any, NamedTuple

from pinset.bowling.rules import RULE_SETS, Rules, rule_set
from pinset.errors import InputError

SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "space": " "}
TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}

Roles = dict[str, list[str]]
"""The columns that a user gives each role, by name or by number from 1."""


class Formula(NamedTuple):
    """A league's handicap formula: `percent` of the gap from a bowler's average up to `base`.

    With 90:220, an average of 160 gets 90% of 60, which is 54 pins.
    """

    percent: int
    base: int

    def __str__(self) -> str:
        return f"{self.percent}:{self.base}"


class Points(NamedTuple):
    """The points for winning one game, and the points for winning the series."""

    game: Fraction
    series: Fraction

    def __str__(self) -> str:
        return f"{float(self.game):g}:{float(self.series):g}"


class Span(NamedTuple):
    """The whole numbers from `least` to `most`, or from `least` up."""

    least: int
    most: int | None

    def holds(self, number: int) -> bool:
        """Say whether a number is in the span. Both ends are in it."""
        return self.least <= number and (self.most is None or number <= self.most)


ONE_EACH = Points(game=Fraction(1), series=Fraction(1))
NO_POINTS = Points(game=Fraction(0), series=Fraction(0))
WORTH = r"([0-9]{1,4}(?:\.[0-9]{1,2})?)"
"""Matches a number of points, such as 2 or 0.25."""


# Readers


def require(is_fit: object) -> None:
    """Raise ValueError unless a condition is true. `Kind.checked` supplies the user's message."""
    if not is_fit:
        raise ValueError


def parts_of(value: object, pattern: str) -> tuple[str, ...]:
    """Return the groups of a pattern that matches all of a value's text, or raise ValueError."""
    if match := re.fullmatch(pattern, str(value).strip()):
        return match.groups()
    raise ValueError


def items_of(value: object) -> list[Any]:
    """Return a value as a list. A single value, such as a text, stands for a list of one."""
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping):
        return list(value)
    return [value]


def read_text(value: object) -> str:
    """Return text or a whole number as text, since a name may be a number.

    A number with a decimal point is refused, because YAML would hand over the name 1.10 as 1.1.
    """
    require(isinstance(value, str | Integral) and not isinstance(value, bool))
    return str(value)


def read_names(value: object) -> tuple[str, ...]:
    """Return one name, or a list of names, as a tuple of texts."""
    return tuple(map(read_text, items_of(value)))


def read_week(value: object) -> str | date:
    """Return a week as the user gave it: a date stays a date, and a name or number becomes text."""
    return value if isinstance(value, date) else read_text(value)


def read_truth(value: object) -> bool:
    """Return True for a value of true, yes or 1, and False for false, no or 0. Refuse any other."""
    word = str(value).strip().lower()
    require(word in TRUTHS)
    return TRUTHS[word]


def read_whole(value: object) -> int:
    """Return a whole number from 0 up. It may be written as 3 or, by a spreadsheet, as 3.0."""
    (digits,) = parts_of(value, r"([0-9]{1,40})(?:\.0+)?")
    return int(digits)


def read_span(value: object) -> Span:
    """Return the span that a value names: one number, a range such as 3-5, or 6- for 6 and up.

    >>> [tuple(read_span(value)) for value in (3, "3-5", "6-", range(3, 6))]
    [(3, 3), (3, 5), (6, None), (3, 5)]
    """
    if isinstance(value, range) and value.step == 1:
        value = f"{value.start}-{value.stop - 1}"
    least, dash, most = parts_of(value, r"([0-9.]+) *([-\u2013]?) *([0-9]*)")
    require(dash or not most)
    if most:
        span = Span(read_whole(least), read_whole(most))
    elif dash:
        span = Span(read_whole(least), None)
    else:
        span = Span(read_whole(least), read_whole(least))
    require(span.holds(span.least))
    return span


def read_scores(value: object) -> tuple[int, ...]:
    """Return the scores in a list, or in a text that parts them with commas or spaces."""
    scores = value.replace(",", " ").split() if isinstance(value, str) else items_of(value)
    return tuple(map(read_whole, scores))


def read_rate(value: Any) -> float:
    """Return a rate from 0 to 1, which may be given as a number or as text."""
    require(isinstance(value, str | Real) and not isinstance(value, bool))
    require(0 <= (float(value) if isinstance(value, str) else value) <= 1)
    return float(value)


def read_table(value: object) -> object:
    """Return a value unchanged if it is a path or a data frame, or else raise ValueError."""
    require(isinstance(value, str | os.PathLike) or hasattr(value, "columns"))
    return value


def read_encoding(value: object) -> str:
    """Return the name of a text encoding, if Python knows one by that name."""
    name = read_text(value)
    try:
        "".encode(name)
    except LookupError:
        raise ValueError from None
    return name


def read_separator(value: object) -> str:
    """Return the one character that parts a file's cells. It may be given by name, such as tab."""
    separator = SEPARATOR_NAMES.get(read_text(value).lower(), str(value))
    require(len(separator) == 1 and separator.isascii() and separator not in '"\r\n')
    return separator


def read_roles(value: object) -> Roles:
    """Return the columns that the user gives each role, from a mapping or from ROLE=COLUMN texts.

    >>> read_roles(["game=Spiel 1,Spiel 2", "Bowler=1"]), read_roles({"game": [2, 3]})
    ({'game': ['Spiel 1,Spiel 2'], 'bowler': ['1']}, {'game': ['2', '3']})
    """
    pairs: Iterable[Sequence[object]]
    if isinstance(value, Mapping):
        pairs = value.items()
    else:
        pairs = (parts_of(text, r"(?s)([^=]+)=(.+)") for text in read_names(value))
    roles: dict[str, list[str]] = {}
    for role, columns in pairs:
        roles.setdefault(read_text(role).strip().lower(), []).extend(read_names(columns))
    return roles


def read_rules(value: object) -> Rules:
    """Return the rule set that a value names. A `Rules` may be given instead of a name."""
    return rule_set(value if isinstance(value, Rules) else read_text(value).strip())


def read_formula(value: object) -> Formula:
    """Return the handicap formula in a text such as 90:220 or 90%:220."""
    percent, base = parts_of(value, r"([0-9]{1,3})%?:([0-9]{1,3})")
    require(int(percent) <= 100)
    return Formula(int(percent), int(base))


def read_points(value: object) -> Points:
    """Return the points for a game and for the series, from a text such as 2:1."""
    game, series = parts_of(value, rf"{WORTH}\s*:\s*{WORTH}")
    return Points(Fraction(game), Fraction(series))


def commas_or_list(value: object) -> list[Any]:
    """Return the items of a list, or of a text that parts them with commas or semicolons."""
    return re.split(r"\s*[,;]\s*", value.strip()) if isinstance(value, str) else items_of(value)


def read_rank_points(value: object) -> tuple[Fraction, ...]:
    """Return the points for each place from first down, from a list or a text such as 3,2,1."""
    return tuple(Fraction(*parts_of(item, WORTH)) for item in commas_or_list(value))


def read_weeks(value: object) -> tuple[str, ...]:
    """Return some weeks as texts, from a list or a text such as 12,23. A blank week is refused."""
    weeks = tuple(str(read_week(week)) for week in commas_or_list(value))
    require(all(weeks))
    return weeks


def read_day(value: object) -> date:
    """Return a date that is written as 2026-09-08 is. Any time of day after it is dropped."""
    (day,) = parts_of(value, r"([0-9]{4}-[0-9]{2}-[0-9]{2})(?:[ T].*)?")
    return date.fromisoformat(day)


# Kinds of value


class Kind(NamedTuple):
    """A kind of value that an option takes: how to read it, and how to describe it to a user."""

    read: Callable[[Any], Any]
    placeholder: str
    """What stands for the value in a flag's help, such as N or PATH."""
    expected: str
    """What a fit value is, in words."""
    annotation: str = "str"
    """The type of the option's keyword in the API, as Python source."""
    repeats: bool = False
    """Its flag may be given several times."""

    def checked(self, name: str, value: object) -> Any:
        """Read a value of this kind, or raise an InputError that says what the option `name` takes.

        The error shows the value as a flag would have it, so the message is the same whether the
        value came from a flag, a keyword or a config.
        """
        try:
            return self.read(value)
        except (TypeError, ValueError):
            items = value if isinstance(value, list | tuple) else [value]
            shown = ",".join(map(str, items))[:60]
            raise InputError(f"{name} must be {self.expected}, and not {shown!r}") from None


def one_of(names: Collection[str]) -> Kind:
    """Return the kind of value that is one of these names, in any letter case."""

    def read(value: object) -> str:
        """Return the value in lower case, if it is one of the names."""
        name = read_text(value).strip().lower()
        require(name in names)
        return name

    return Kind(read, "NAME", f"one of {', '.join(names)}")


def whole_from(least: int, most: int) -> Kind:
    """Return the kind of value that is a whole number from `least` to `most`."""

    def read(value: object) -> int:
        """Return the value as a whole number, if it is within the bounds."""
        number = read_whole(value)
        require(least <= number <= most)
        return number

    return Kind(read, "N", f"a whole number from {least} to {most}", "int")


SWITCH = Kind(read_truth, "", "true or false", "bool")
TEXT = Kind(read_text, "NAME", "text", "str | int")
NAMES = Kind(read_names, "NAME", "a name or a list of names", "str | Sequence[str]", repeats=True)
COLUMN = Kind(read_text, "COLUMN", "the name of a column", "str | int")
WEEK = Kind(read_week, "WEEK", "a week or a date", "str | int | date")
GAME = Kind(read_text, "GAME", 'text, such as "X 7/ 9"')
WHOLE = Kind(read_whole, "N", "a whole number from 0 up", "int")
SPAN = Kind(read_span, "N", "a whole number, or a range such as 3-5 or 6-", "int | range | str")
SCORES = Kind(read_scores, "SCORES", "whole numbers, such as 180,205", "str | int | Sequence[int]")
RATE = Kind(read_rate, "RATE", "from 0 to 1 (0.4 for 40%)", "float")
PATH = Kind(read_text, "PATH", "a path")
OUTPUT = Kind(read_text, "PATH", "the path of a file to write")
"""The command checks what each option of this kind would replace."""
TABLE = Kind(read_table, "FILE", "a table's path, or in Python a frame")
ENCODING = Kind(read_encoding, "NAME", "the name of an encoding, such as cp1252")
SEPARATOR = Kind(read_separator, "CHAR", "one character, or tab, comma, semicolon or space")
RULES = Kind(read_rules, "NAME", f"one of {', '.join(RULE_SETS)}", "Rules | str")
FORMULA = Kind(read_formula, "PERCENT:BASE", "PERCENT:BASE, such as 90:220")
POINTS = Kind(read_points, "GAME:SERIES", "GAME:SERIES, such as 2:1 (in quotes in a config)")
RANK_POINTS = Kind(
    read_rank_points,
    "POINTS",
    "points from first place down, such as 3,2,1",
    "str | float | Sequence[float]",
)
WEEKS = Kind(
    read_weeks,
    "WEEKS",
    "weeks, such as 17 or 12,23",
    "str | int | date | Sequence[str | int | date]",
)
DAY = Kind(read_day, "DATE", "a date such as 2026-09-08")
PINS = whole_from(0, 999)
ROLES = Kind(
    read_roles,
    "ROLE=COLUMN[,COLUMN...]",
    "columns under each role (--role takes ROLE=COLUMN[,COLUMN...])",
    "Mapping[str, str | int | Sequence[str | int]] | Sequence[str]",
    repeats=True,
)
