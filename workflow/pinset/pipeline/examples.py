"""Telling the examples that come with pinset from the user's own files."""

from collections.abc import Sequence
from pathlib import Path

SHIPPED = {
    "boards.csv",
    "games.csv",
    "league.csv",
    "sheet.csv",
    "triples.csv",
    "tuesday.csv",
    "tuesday.xlsx",
    "tuesday_schedule.csv",
}
"""The files of examples/. They are named, since a user may put a file of their own beside them."""


def are_examples(paths: Sequence[Path], home: Path) -> bool:
    """Say whether an entry of the config reads shipped examples, and nothing else.

    `home` is the folder that holds the workflow.
    """
    shipped = {(home / "examples" / name).resolve() for name in SHIPPED}
    return bool(paths) and all(path.resolve() in shipped for path in paths)
