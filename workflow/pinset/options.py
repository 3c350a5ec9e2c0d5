"""Every option, declared once. This module imports neither Polars nor NumPy."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from typing import Any, NamedTuple

from pinset.bowling.rules import TENPIN, Rules, rule_set
from pinset.files.errors import InputError

Roles = Mapping[str, str | int | Sequence[str | int]]
"""The columns that a user gives each role, by name or by number from 1."""


class Formula(NamedTuple):
    """A handicap is this percent of the base less the average."""

    percent: int
    base: int


class Points(NamedTuple):
    """What a win is worth."""

    game: Fraction
    series: Fraction


ONE_EACH = Points(Fraction(1), Fraction(1))


def read_formula(text: object) -> Formula:
    parts = re.fullmatch(r"\s*([0-9]{1,3})%?:([0-9]{1,3})\s*", str(text))
    if not parts or int(parts[1]) > 100:
        raise InputError(f"a handicap is PERCENT:BASE, such as 90:220, and not {text!r}")
    return Formula(int(parts[1]), int(parts[2]))


def read_points(text: object) -> Points:
    number = r"\s*([0-9]{1,4}(?:\.[0-9]{1,2})?)\s*"
    if not (parts := re.fullmatch(f"{number}:{number}", str(text))):
        raise InputError(f"points are GAME:SERIES, such as 2:1, and not {text!r}")
    return Points(Fraction(parts[1]), Fraction(parts[2]))


@dataclass(frozen=True, kw_only=True)
class Options:
    """Checked values. `read_options` makes them from what a user gives."""

    encoding: str = "utf-8"
    separator: str | None = None
    worksheet: tuple[str, ...] = ()
    roles: Roles | None = None
    layout: str | None = None
    column: str | None = None
    by: str | None = None
    rules: Rules = TENPIN
    filler: bool | None = None
    frames: bool = False
    name: str | None = None
    handicap: Formula | None = None
    schedule: Any = None
    establish: int = 3
    points: Points = ONE_EACH
    season: str | int | None = None
    through: str | int | date | None = None
    one_deck: bool = False


def read_options(**given: Any) -> Options:
    readers: dict[str, Any] = {
        "rules": rule_set,
        "handicap": read_formula,
        "points": read_points,
        "worksheet": lambda names: (names,) if isinstance(names, str) else tuple(names),
    }
    stated = {name: value for name, value in given.items() if value is not None}
    return Options(**{n: readers[n](v) if n in readers else v for n, v in stated.items()})
