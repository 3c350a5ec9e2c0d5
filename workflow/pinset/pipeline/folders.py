"""The files that a `path` in the config stands for. The Snakefile calls this on every run."""

import glob
import os
import re
from collections.abc import Sequence
from pathlib import Path

from pinset.files.errors import InputError

MAGIC = re.compile(r"[*?\[]")
NOT_DATA = (".", "~$")
"""How a hidden file's name begins, and that of the lock on an open workbook."""
UNFIT = re.compile(r"[{}\x00-\x1f\x7f\ud800-\udfff]")
"""Snakemake takes braces for a wildcard. A surrogate stands for a byte that is no text."""


def is_pattern(path: Path) -> bool:
    return bool(MAGIC.search(str(path))) and not os.path.lexists(path)


def by_name(path: Path) -> tuple[list[str | int], str]:
    """The order of names, in which a number goes by its value.

    >>> [path.stem for path in sorted(map(Path, ["week 10.csv", "Week 9.csv"]), key=by_name)]
    ['Week 9', 'week 10']
    """
    parts = re.split(r"([0-9]+)", str(path.with_suffix("")).casefold())
    return [int(part) if n % 2 else part for n, part in enumerate(parts)], str(path)


def matches(pattern: Path) -> set[Path]:
    """A folder that exists as written is no part of the pattern, even with a `[` in its name."""
    folder = next(parent for parent in pattern.parents if parent.is_dir())
    rest = str(pattern.relative_to(folder))
    names = glob.glob(rest, root_dir=folder, recursive=True)  # noqa: PTH207, skips hidden folders
    paths = {folder / name for name in names}
    return {path for path in paths if not path.name.startswith(NOT_DATA) and not path.is_dir()}


def files_matching(pattern: Path, written: Sequence[str]) -> dict[str, Path]:
    """Each file under its stem, in order of name. None is in the folders that are `written`."""
    found, own = matches(pattern), tuple(os.path.realpath(folder) + os.sep for folder in written)
    paths = [path for path in found if not os.path.realpath(path).startswith(own)]
    if not paths:
        but = f" outside {' and '.join(written)}, which the workflow writes" if found else ""
        raise InputError(f"no file matches {pattern}{but}")
    files: dict[str, Path] = {}
    for path in sorted(paths, key=by_name):
        if UNFIT.search(str(path)):
            raise InputError(
                f"{str(path)!r} has a brace or a character that cannot be printed; rename it"
            )
        # Some file systems do not tell capitals apart.
        if (other := files.setdefault(path.stem.casefold(), path)) != path:
            raise InputError(
                f"{other} and {path} would both give the result {path.stem}.csv; "
                "rename one, or narrow the pattern"
            )
    return {path.stem: path for path in files.values()}
