"""Finding the files that a `path` in the config stands for, which may be a pattern.

Several functions take `written`: the folders that the workflow writes, results/ and logs/. A
pattern never matches a file in those.
"""

import json
import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from pinset.errors import InputError
from pinset.files.atomic import write_bytes
from pinset.files.own_tables import holds_results
from pinset.files.patterns import by_name, is_pattern, matches
from pinset.pipeline.config import checking
from pinset.pipeline.guards import other_files

LARGE_FILE = 4_000_000
"""In bytes. A larger file gets more threads, and is not read just to see whether it has changed."""
TABLES = (".csv", ".tsv", ".txt", ".parquet", ".xlsx", ".xlsm", ".xls", ".ods")
UNFIT = re.compile(r"[{}\x00-\x1f\x7f\ud800-\udfff]")
"""What a file's path may not hold: a brace, which Snakemake would take for a wildcard; a control
character; or a surrogate, which stands for a byte that is no text."""


def matches_outside(pattern: Path, written: Sequence[str]) -> list[Path]:
    """Return a pattern's files, less those in the folders that the workflow writes.

    The pattern is a path with wildcards, such as `season/*.csv`. `written` names those folders.
    """
    own = {Path(folder).resolve() for folder in written}
    return [
        path for path in matches(pattern) if own.isdisjoint(Path(os.path.realpath(path)).parents)
    ]


def files_matching(pattern: Path, written: Sequence[str]) -> dict[str, Path]:
    """Return the files that a pattern such as `season/*.csv` takes, by stem and in order of name.

    Files in the folders `written`, which the workflow writes, are never taken. Tables of pinset's
    own results, such as a forecast, are taken only if nothing else matches. Their jobs then say why
    they cannot be used.

    A pattern is refused if it matches nothing, if two of its files have the same stem, or if a
    file's path has a brace or an unprintable character.
    """
    found = matches_outside(pattern, written)
    paths = [path for path in found if not holds_results(path)] or found
    if not paths:
        folders = " and ".join(written)
        but = f" outside {folders}, which the workflow writes" if matches(pattern) else ""
        raise InputError(f"no file matches {pattern}{but}")
    files: dict[str, Path] = {}
    for path in paths:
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


def entry_files(kind: str, name: str, text: str, written: Sequence[str]) -> dict[str, Path]:
    """Return the files of one config entry, each under its value of the rules' wildcard `file`.

    `kind` is the entry's section, and `text` is its `path`. A single file is under the entry's
    name. Each file of a pattern is under NAME/STEM, such as season/week1.

    `written` are the folders that the workflow writes, whose files a pattern never takes.
    """
    path = Path(text).expanduser()
    with checking(kind, name, "path"):
        if kind == "leagues" and "*" in text and is_pattern(path):
            raise InputError("a league is one file; only games and triples take a pattern")
        if kind == "leagues" or not is_pattern(path):
            return {name: path}
        return {f"{name}/{stem}": file for stem, file in files_matching(path, written).items()}


def files_of_this_build(
    kind: str, name: str, text: str, written: Sequence[str], shared: Path
) -> dict[str, Path]:
    """Return the files of one config entry, as they were when the build began.

    `kind` is the entry's section, `name` its name and `text` its `path`. `written` are the folders
    that the workflow writes, whose files a pattern never takes. A single file is keyed by NAME, and
    each file of a pattern by NAME/STEM.

    On a cluster, each job reads the Snakefile again, and by then a pattern may match other files.
    So the first call stores the list in `shared`, a folder that only this build and its jobs use.
    Later calls read it from there.
    """
    entry = json.dumps([kind, name, text, *written])
    listing = shared / f"pinset-{sha256(entry.encode()).hexdigest()}.json"
    if listing.exists():
        return {file: Path(path) for file, path in json.loads(listing.read_bytes()).items()}
    files = entry_files(kind, name, text, written)
    if shared.is_dir():
        write_bytes(listing, json.dumps(files, default=str).encode())
    return files


def is_large(path: Path) -> bool:
    """Say whether a path is a file of more than `LARGE_FILE` bytes."""
    return path.is_file() and path.stat().st_size > LARGE_FILE


def fingerprint_of(path: Path) -> str | None:
    """Return a text that changes whenever a file does, or None if it cannot be read.

    As a job's parameter, it makes the job rerun even if the file was replaced by an older one,
    which Snakemake alone would miss. A small file gives a hash of its bytes, and a large one its
    size and times.
    """
    if is_large(path):  # on Unix no program can set ctime back, as `cp -p` does mtime
        status = path.stat()
        return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    if path.is_file():
        with suppress(OSError):  # the file's own job will say why it cannot be read
            return sha256(path.read_bytes()).hexdigest()
    return None


def results_passed_over(
    paths: Iterable[Path], written: Sequence[str], read: Iterable[Path]
) -> list[Path]:
    """Return the tables of pinset's own results that a pattern matches, but that no job reads.

    `paths` are the config's paths, of which only the patterns matter. `written` are the workflow's
    own folders, and `read` are the files that the jobs do read.
    """
    found = [file for path in paths if is_pattern(path) for file in matches_outside(path, written)]
    return sorted(filter(holds_results, other_files(found, read)), key=by_name)


def tables_beside(files: Iterable[Path], read: Iterable[Path]) -> list[Path]:
    """Return the tables that share a folder with one of `files`, but are not among those `read`."""
    found = {path for folder in {file.parent for file in files} for path in matches(folder / "*")}
    tables = (path for path in found if path.suffix.lower() in TABLES)
    return sorted(other_files(tables, read), key=by_name)
