"""A message is checked by what it names, so that its wording is free to change."""

import re

EDGE = r"(?!(?<=\d)\d)"
"""Anywhere but between two digits."""


def told(text, facts):
    """The lines that name all the facts, in any order. `...` parts them, and a number is whole.

    So `line 2 ... '15O'` is told by "line 2: '15O' is no average", and not by line 29.
    """
    patterns = [EDGE + re.escape(fact) + EDGE for fact in facts.split(" ... ")]
    return [line for line in text.splitlines() if all(re.search(p, line) for p in patterns)]


def is_refused(run, facts="in.csv"):
    return (run.status, run.out) == (2, "") and bool(told(run.err, facts))
