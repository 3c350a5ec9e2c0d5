"""The error that users see."""


class InputError(ValueError):
    """A file or a request is unusable. The message says why, and what to do about it."""


def past_limit(what: str, limit: int, unit: str, advice: str = "") -> InputError:
    """The refusal of something too large.

    >>> print(past_limit("the schedule", 100_000, "rows", "split it by season"))
    the schedule has more than the limit of 100,000 rows; split it by season
    """
    refusal = f"{what} has more than the limit of {limit:,} {unit}"
    return InputError(f"{refusal}; {advice}" if advice else refusal)
