"""The error that users see, and text that is safe to show them."""

import re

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


def printable(text: str) -> str:
    """Text that cannot steer a terminal."""
    return re.sub(STEERING, " ", text)


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"
