"""The error that users see, and text that is safe to show them."""

import re
import sys

STEERING = (
    r"[\x00-\x1f\x7f-\x9f\u2028\u2029"  # control characters, and the ends of lines
    r"\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"  # changes of direction
    r"\u200b\u2061-\u2065\u206a-\u206f\ufeff\ufff9-\ufffb\U0001d173-\U0001d17a\U000e0001]"
)
"""What can steer a terminal, or hide in it. The joiners and tags of names and emoji cannot."""


class InputError(ValueError):
    """A file or a request is unusable. The message says why, and what to do about it."""


def past_limit(what: str, limit: int, unit: str, advice: str = "") -> InputError:
    """The refusal of something too large.

    >>> print(past_limit("the schedule", 100_000, "rows", "split it by season"))
    the schedule has more than the limit of 100,000 rows; split it by season
    """
    refusal = f"{what} has more than the limit of {limit:,} {unit}"
    return InputError(f"{refusal}; {advice}" if advice else refusal)


def why_it_failed(error: OSError) -> str:
    """Windows says only "Access is denied" of a file that another program holds."""
    cause = error.strerror or str(error)
    if sys.platform == "win32" and isinstance(error, PermissionError):
        cause = "Windows refuses it; if it is open in Excel, close it there and try again"
    return f"{error.filename or 'cannot write'}: {cause}"


def as_argument(path: str, otherwise: str) -> str:
    """As cmd, PowerShell and sh all take it, unless one of them would expand a part of it.

    >>> [as_argument(path, "BOOK.xlsx") for path in ("a.xlsx", "Men's A.xlsx", "$5.xlsx")]
    ['a.xlsx', '"Men\\'s A.xlsx"', 'BOOK.xlsx']
    """
    if re.fullmatch(r"[\w./-]+", path):
        return path
    return otherwise if re.search(r'["\u201c-\u201e$`%!]', path) else f'"{path}"'


def printable(text: str) -> str:
    """Text that cannot steer a terminal."""
    return re.sub(STEERING, " ", text)


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"
