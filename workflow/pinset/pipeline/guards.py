"""Guarding the user's files against the workflow, and finding what it has left behind.

In this module a pattern is a rule's output or log with its wildcards, such as
`results/{rule_set}/summary.json`.
"""

import glob
import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from pinset.errors import InputError, why_it_failed
from pinset.files.atomic import is_same_file

WILDCARD = re.compile(r"\{[^{}]*\}")
KINDS = ["games", "bowlers", "leagues", "triples"]
"""The folders of results/ that hold the config's entries."""
ABANDONED_AFTER = 24 * 60 * 60
"""In seconds. No command or job that is still at work leaves its file untouched for a day."""


def on_disk(patterns: Iterable[str]) -> set[Path]:
    """Return the existing files that fit any of these patterns of Snakemake's outputs.

    A pattern is a path with wildcards, such as `results/games/{file}.csv`. Each wildcard stands for
    the name of one file or folder. `{file}` may also stand for a folder and a file in it, such as
    season/week1.
    """
    files: set[Path] = set()
    for pattern in patterns:
        for form in {pattern, pattern.replace("{file", "{name}/{file")}:
            fixed_parts = map(glob.escape, WILDCARD.split(form))
            files.update(map(Path, glob.glob("*".join(fixed_parts))))  # noqa: PTH207
    return files


def same_files(paths: Iterable[Path], others: Iterable[Path]) -> dict[Path, Path]:
    """Find which of `paths` are the same file as one of `others`, by a link or another spelling.

    The result maps each such path to its match among `others`. Only files of equal size and time
    are compared, so a large folder takes linear time.
    """

    def size_and_time(path: Path) -> tuple[int, int]:
        status = path.stat()
        return status.st_size, status.st_mtime_ns

    alike = defaultdict(list)
    for other in others:
        with suppress(OSError):  # a file that is not there is no other file
            alike[size_and_time(other)].append(other)
    same = {}
    for path in paths:
        with suppress(OSError):
            for other in alike[size_and_time(path)]:
                if is_same_file(path, other):
                    same[path] = other
    return same


def other_files(found: Iterable[Path], known: Iterable[Path]) -> set[Path]:
    """Return the files that were `found`, less those that are `known` under any spelling.

    On macOS and Windows, a folder may list `Week1.csv` for the file that is known as `week1.csv`.
    """
    known = set(known)
    others = set(found) - known
    return others - same_files(others, known).keys() if others else others


def refuse_outputs_as_inputs(
    inputs: Mapping[Path, str], patterns: Iterable[str], is_written: Callable[[str], bool]
) -> None:
    """Refuse a config that names one of the workflow's own outputs as a user's file.

    Snakemake deletes a job's outputs before it runs, so that file would be lost. Snakemake knows a
    file only by its spelling, so links and other spellings are checked here.

    `inputs` maps each of the user's files to its place in the config. `patterns` are the rules'
    outputs and logs. `is_written` says whether a path, with forward slashes, fits one of them.
    """
    outputs = [file for file in on_disk(patterns) if is_written(file.as_posix())]
    written, here = same_files(inputs, outputs), Path.cwd()
    for path, place in inputs.items():
        if path.exists():
            same = [written[path]] if path in written else []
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
    """Refuse to start a build on Windows while a program has one of its outputs open.

    Windows cannot delete a file that Excel has open. Renaming a file to itself fails in the same
    case, and is otherwise harmless, so it serves as the test.
    """
    for file in filter(Path.exists, map(Path, outputs)):
        try:
            file.replace(file)
        except OSError as error:
            raise InputError(why_it_failed(error)) from None


def left_over(patterns: Iterable[str], wanted: set[Path], results: Path) -> list[Path]:
    """Return the files in `results` that some rule could have made, but that are not `wanted` now.

    `patterns` are the rules' outputs, with their wildcards. A folder that holds no wanted file is
    returned in place of its files.
    """
    shared = [results / folder / kind for folder in ("", "_stored") for kind in KINDS]
    in_use = {*shared, *(folder for file in [*wanted, *shared] for folder in file.parents)}
    unwanted = other_files(on_disk(patterns), wanted)
    # Of a file and the unused folders above it, the least path is the outermost.
    return sorted({min({file, *file.parents} - in_use) for file in unwanted})


def clear_abandoned_drafts(results: Path) -> None:
    """Remove the unfinished files that a killed run left in `results`.

    A recent one is kept, since a command may be writing it now, perhaps on another machine.
    """
    for draft in results.rglob(".pinset-*.part"):
        with suppress(OSError):  # it has just been finished, or it is another user's
            if time.time() - draft.stat().st_mtime > ABANDONED_AFTER:
                draft.unlink()
