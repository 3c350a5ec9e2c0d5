"""The files that a pattern such as `nights/*.csv` stands for, in the config or in a command."""

import glob
import os
import re
from pathlib import Path

MAGIC = re.compile(r"[*?\[]")
"""Matches a character that makes a path a pattern."""
NOT_DATA = (".", "~$")
"""How a hidden file's name begins, and that of the lock on an open workbook."""


def is_pattern(path: Path) -> bool:
    """Say whether a path is a pattern: it holds `*`, `?` or `[`, and no file has that very name."""
    return bool(MAGIC.search(str(path))) and not os.path.lexists(path)


def by_name(path: Path) -> tuple[list[str | int], str]:
    """Return a key that sorts files by name, in any letter case and with numbers by their value.

    >>> [path.stem for path in sorted(map(Path, ["week 10.csv", "Week 9.csv"]), key=by_name)]
    ['Week 9', 'week 10']
    """
    parts = re.split(r"([0-9]+)", path.with_suffix("").as_posix().casefold())
    # The split gives text and digits in turn, beginning with text.
    text_and_numbers = [int(part) if index % 2 else part for index, part in enumerate(parts)]
    return text_and_numbers, path.as_posix()


def matches(pattern: Path) -> list[Path]:
    """Return the files that fit a pattern, in order of name.

    Hidden files and the locks of open workbooks are left out. A folder that exists as written is no
    part of the pattern, even with a `[` in its name.
    """
    folder = next(filter(os.path.isdir, pattern.parents), Path(pattern.anchor))
    rest = str(pattern.relative_to(folder))
    if pattern.suffix[1:].isalnum():  # an ending matches in any letter case
        any_case = "".join(f"[{letter.lower()}{letter.upper()}]" for letter in pattern.suffix)
        rest = rest.removesuffix(pattern.suffix) + any_case
    names = glob.glob(rest, root_dir=folder, recursive=True)  # noqa: PTH207, skips hidden folders
    paths = {folder / name for name in names}
    files = (path for path in paths if not path.name.startswith(NOT_DATA) and not path.is_dir())
    return sorted(files, key=by_name)
