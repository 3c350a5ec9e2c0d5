"""The verdict on the user's files: each job stores its file's check, and one job lists them all."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from pinset.files.atomic import Pathlike, write_bytes
from pinset.files.errors import printable
from pinset.files.ledger import Ledger, counted
from pinset.files.output import Destination, table_writer
from pinset.pipeline.artifacts import read_json

COLUMNS = pl.Schema(
    dict.fromkeys(["kind", "name", "file"], pl.String())
    | dict.fromkeys(["rows", "problems"], pl.Int64())
)
FILES_TOLD = 10
"""So many fit on the last screen of a build."""


class Check(NamedTuple):
    kind: str
    name: str
    file: str
    rows: int
    problems: int
    """The rows that have any. A game or a triple that takes several rows counts once."""
    first: str | None
    """The first problem."""
    triples: Mapping[str, Any] | None = None
    """What the report shows of a file of triples."""


def check_of(kind: str, name: str, ledger: Ledger) -> Check:
    first = next(iter(ledger.shown), None)
    return Check(kind, name, ledger.source, ledger.rows, ledger.faulty_rows, first)


def store_checks(checks: Iterable[Check], path: Pathlike) -> None:
    write_bytes(path, json.dumps({"checks": [check._asdict() for check in checks]}).encode())


def read_checks(paths: Iterable[Pathlike]) -> list[Check]:
    return [Check(**check) for path in paths for check in read_json(path)["checks"]]


def headline(checks: Sequence[Check]) -> str:
    files, rows = counted(len(checks), "file"), counted(sum(c.rows for c in checks), "row")
    if not (problems := sum(check.problems for check in checks)):
        return f"No row has a problem, of {rows} in {files}"
    have = "has a problem" if problems == 1 else "have problems"
    faulty = sum(check.problems > 0 for check in checks)
    return f"{counted(problems, 'row')} {have}, in {faulty:,} of {files}"


def verdict(checks: Sequence[Check], table: Pathlike) -> str:
    """A build's last lines. A build with none of the user's files has none."""
    faulty = [check for check in checks if check.problems]
    lines = [f"pinset: {headline(checks)}; see {table}"]
    for check in faulty[:FILES_TOLD]:
        share = f"{check.problems:,} of {counted(check.rows, 'row')}"
        lines.append(f"  {check.file}: {share}; first at {check.first}")
    if more := len(faulty[FILES_TOLD:]):
        lines.append(f"  ... and {counted(more, 'more file')}")
    return "".join(f"{printable(line)}\n" for line in lines) if checks else ""


def write_checks(checks: Sequence[Check], table: Pathlike, told: Pathlike) -> None:
    rows = pl.DataFrame([check[: len(COLUMNS)] for check in checks], COLUMNS, orient="row")
    with table_writer(Destination(table), rows.columns) as write:
        write(rows)
    write_bytes(told, verdict(checks, table).encode())


def clear_departed(stored: Iterable[Pathlike], folders: Iterable[Pathlike]) -> None:
    """Remove the results of files that a pattern no longer matches, or they would pass for current.

    Each folder is `results/_stored/KIND/NAME`. A check there shows that the workflow wrote the
    result, so nothing else is touched.
    """
    current = set(map(Path, stored))
    for folder in map(Path, folders):
        results = folder.parents[2].joinpath(*folder.parts[-2:])
        for check in set(folder.glob("*.json")) - current:
            for file in (results / f"{check.stem}.csv", check):
                file.unlink(missing_ok=True)
