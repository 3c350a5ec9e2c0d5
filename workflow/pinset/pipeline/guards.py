"""What the workflow has written, so that it takes none of it for an input, and names what is stale.

A pattern is a rule's output or log, such as `results/{rule_set}/summary.json`.
"""

import glob
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from pinset.files.errors import InputError, why_it_failed

WILDCARD = re.compile(r"\{[^{}]*\}")
KINDS = ["games", "bowlers", "leagues", "triples"]
"""The folders of results/ that hold the config's entries."""


def on_disk(patterns: Iterable[str]) -> set[Path]:
    """The files that they could stand for. The wildcard `file` may be NAME/STEM."""
    ways = {way for each in patterns for way in (each, each.replace("{file", "{name}/{file"))}
    globs = ("*".join(map(glob.escape, WILDCARD.split(way))) for way in ways)
    return {Path(file) for each in globs for file in glob.glob(each)}  # noqa: PTH207


def identity(file: Path) -> tuple[int, int]:
    status = file.stat()
    return status.st_dev, status.st_ino


def refuse_outputs_as_inputs(
    inputs: Mapping[Path, str], patterns: Iterable[str], is_written: Callable[[str], bool]
) -> None:
    """Snakemake deletes a job's outputs before it runs, and knows a file by its spelling alone.

    Each input comes with its place in the config. `is_written` takes a path with forward slashes.
    """
    files = (file for file in on_disk(patterns) if file.exists() and is_written(file.as_posix()))
    written, here = {identity(file): [file] for file in files}, Path.cwd()
    for path, place in inputs.items():
        if path.exists():
            same = written.get(identity(path), [])
        else:
            whole = [path.absolute(), path.resolve()]
            inside = [way.relative_to(here) for way in whole if way.is_relative_to(here)]
            same = [way for way in (path, *whole, *inside) if is_written(way.as_posix())]
        if same:
            raise InputError(
                f"The config is wrong at {place}: {path} is a file that the workflow writes "
                f"({same[0]}). Copy it out of results/ and logs/, and name the copy."
            )


def refuse_held(outputs: Iterable[str]) -> None:
    """Windows deletes no file that Excel has open, and does not rename one even to itself."""
    for file in filter(Path.exists, map(Path, outputs)):
        try:
            file.replace(file)
        except OSError as error:
            raise InputError(why_it_failed(error)) from None


def left_over(patterns: Iterable[str], wanted: set[Path], results: Path) -> list[Path]:
    """The results that are not wanted: each file, or else the folder that has no wanted one."""
    shared = [results / folder / kind for folder in ("", "_stored") for kind in KINDS]
    in_use = {*shared, *(folder for file in [*wanted, *shared] for folder in file.parents)}
    return sorted({min({file, *file.parents} - in_use) for file in on_disk(patterns) - wanted})
