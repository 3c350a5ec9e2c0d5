"""The error that users see, and text that is safe to show them."""

import re
import sys

STEERING = (
    r"[\x00-\x1f\x7f-\x9f\u2028\u2029"  # control characters, and the ends of lines
    r"\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"  # changes of direction
    r"\u200b\u2061-\u2065\u206a-\u206f\ufeff\ufff9-\ufffb\U0001d173-\U0001d17a\U000e0001]"
)
"""Matches a character that can steer a terminal, or hide in its text.

The joiners and tags that names and emoji need are harmless, and are not matched.
"""


class InputError(ValueError):
    """A file or a request is unusable. The message says why, and what to do about it."""


def past_limit(what: str, limit: int, unit: str, advice: str = "") -> InputError:
    """Return the error that refuses something too large, and names the limit.

    >>> print(past_limit("the schedule", 100_000, "rows", "split it by season"))
    the schedule has more than the limit of 100,000 rows; split it by season
    """
    refusal = f"{what} has more than the limit of {limit:,} {unit}"
    return InputError(f"{refusal}; {advice}" if advice else refusal)


def why_it_failed(error: OSError) -> str:
    """Return the message for a file that could not be read or written: its name, and the cause.

    Windows says only "Access is denied" of a file that another program holds, so advice replaces
    that.
    """
    cause = error.strerror or str(error)
    if sys.platform == "win32" and isinstance(error, PermissionError):
        cause = "Windows refuses it; if it is open in Excel, close it there and try again"
    return f"{error.filename or 'cannot write'}: {cause}"


def as_argument(path: str, otherwise: str) -> str:
    """Return a path as it can be typed in a command, quoted alike for cmd, PowerShell and sh.

    If one of those shells would expand a part of it even in quotes, return `otherwise` instead.

    >>> [as_argument(path, "BOOK.xlsx") for path in ("a.xlsx", "Men's A.xlsx", "$5.xlsx")]
    ['a.xlsx', '"Men\\'s A.xlsx"', 'BOOK.xlsx']
    """
    if re.fullmatch(r"[\w./-]+", path):
        return path
    return otherwise if re.search(r'["\u201c-\u201e$`%!]', path) else f'"{path}"'


def printable(text: str) -> str:
    """Return text that is safe to print, with a space for each character that steers a terminal."""
    return re.sub(STEERING, " ", text)


def counted(number: int, thing: str) -> str:
    """Return a number with its noun, in the singular or the plural.

    >>> counted(1, "game"), counted(1200, "game")
    ('1 game', '1,200 games')
    """
    return f"{number:,} {thing}{'' if number == 1 else 's'}"
