"""The verdict on the user's files: each job stores its file's check, and the build tells of all.

The Snakefile calls this on every run, so Polars is loaded only to write.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from pinset.errors import InputError, counted, printable, why_it_failed
from pinset.files.atomic import Pathlike, write_bytes
from pinset.pipeline.guards import other_files
from pinset.pipeline.job import read_json

if TYPE_CHECKING:
    from pinset.files.ledger import Ledger

FILES_TOLD = 10
"""So many fit on the last screen of a build."""


class Check(NamedTuple):
    """The fields up to `unusable` are the columns of checks.csv."""

    kind: str
    name: str
    file: str
    rows: int
    problems: int
    """The rows that have any. A game or a triple that takes several rows counts once."""
    right: int | None = None
    wrong: int | None = None
    blank: int | None = None
    unusable: str | None = None
    """Why the file could not be read at all."""
    first: str | None = None
    """The first problem."""
    remarks: Sequence[str] = ()
    triples: Mapping[str, Any] | None = None
    """What the report shows of a file of triples."""

    def __str__(self) -> str:
        share = f"{self.problems:,} of {counted(self.rows, 'row')}; first at {self.first}"
        return printable(f"{self.file}: {self.unusable or share}")


def check_of(kind: str, name: str, ledger: "Ledger") -> Check:
    first = next(iter(ledger.shown), None)
    counts = ledger.rows, ledger.faulty_rows
    return Check(kind, name, ledger.source, *counts, first=first, remarks=ledger.remarks)


def combined(alone: Check, in_folder: Check) -> Check:
    """Return the check of a file of games that was scored alone, and then read with its folder.

    A file that either job could not use is unusable. Otherwise the problems add up, to at most
    the file's rows, since both jobs may have found fault with one row.
    """
    if alone.unusable:
        return alone
    if in_folder.unusable:
        return in_folder
    return alone._replace(
        problems=min(alone.problems + in_folder.problems, alone.rows),
        first=alone.first or in_folder.first,
        remarks=[*alone.remarks, *in_folder.remarks],
    )


def read_checks(paths: Iterable[Pathlike]) -> list[Check]:
    """Return one check for each of an entry's files, from those that the jobs have stored."""
    stored = [Check(**check) for path in paths for check in read_json(path)["checks"]]
    games: dict[tuple[str, str], Check] = {}
    for check in stored:
        if check.kind == "games":
            entry_file = check.name, check.file
            earlier = games.get(entry_file)
            games[entry_file] = combined(earlier, check) if earlier else check
    return [*games.values(), *(check for check in stored if check.kind != "games")]


@contextmanager
def checking_files(
    kind: str, name: str, files: Sequence[str], outputs: Any, log: Callable[..., None]
) -> Iterator[list[Check]]:
    """A list for a job's checks, which go to `outputs.check`. If a file is unusable, the other
    outputs say why."""
    from polars import DataFrame

    from pinset.files.output import Destination, table_writer

    checks: list[Check] = []
    try:
        yield checks
    except (InputError, OSError) as error:
        if isinstance(error, OSError) and Path(error.filename or "") not in map(Path, files):
            raise  # no file of the user's is at fault: the disk is full, say
        message = why_it_failed(error) if isinstance(error, OSError) else str(error)
        log(f"pinset: {printable(message)}")
        named = [file for file in files if message.startswith((file, str(Path(file))))]
        file = str([*named, *files, name][0])
        cause = message.removeprefix(f"{file}: ")
        checks[:] = [Check(kind, name, file, 0, 1, unusable=cause)] if files else []
        for path in outputs:
            if path.endswith(".json"):
                write_bytes(path, b"{}")
                continue
            with table_writer(Destination(path), ["problem"]) as write:
                write(DataFrame({"problem": [cause]}))
    stored = json.dumps({"checks": [check._asdict() for check in checks]})
    write_bytes(outputs.check, stored.encode())


def write_checks(checks: Sequence[Check], path: Pathlike) -> None:
    from polars import DataFrame

    from pinset.files.output import Destination, table_writer

    columns = Check._fields[: Check._fields.index("unusable") + 1]
    rows = [check[: len(columns)] for check in checks]
    with table_writer(Destination(path), columns) as write:
        write(DataFrame(rows, columns, orient="row", infer_schema_length=None))


def rows_headline(checks: Sequence[Check]) -> str:
    """Say how many rows have problems, in the files that could be used."""
    read = [check for check in checks if not check.unusable]
    files, rows = counted(len(read), "file"), counted(sum(c.rows for c in read), "row")
    if problems := sum(check.problems for check in read):
        have = "has a problem" if problems == 1 else "have problems"
        faulty = sum(check.problems > 0 for check in read)
        return f"{counted(problems, 'row')} {have}, in {faulty:,} of {files}"
    return f"No row has a problem, of {rows} in {files}"


def unusable_headline(unusable: Sequence[Check]) -> str:
    return f"{counted(len(unusable), 'file')} could not be used"


def headline(checks: Sequence[Check]) -> str:
    if unusable := [check for check in checks if check.unusable]:
        return f"{rows_headline(checks)}; {unusable_headline(unusable)}"
    return rows_headline(checks)


def verdict(
    checks: Sequence[Check],
    table: Pathlike,
    unmatched: Sequence[Path],
    passed_over: Sequence[Path],
    left_over: Sequence[Path],
    *,
    is_strict: bool,
) -> str:
    """A build's last lines, of which the very last are the files that could not be used."""

    def some(items: Sequence[object], most: int = FILES_TOLD) -> list[str]:
        more = [f"... and {counted(len(items[most:]), 'more file')}"] if items[most:] else []
        return [f"  {item}" for item in [*items[:most], *more]]

    lines = []
    if left_over:
        lines += [
            "pinset: these results are left over from another config, and are yours to delete:"
        ]
        lines += some(left_over, len(left_over))
    if unmatched:
        lines += [
            "pinset: these tables are beside a pattern's files, and are not read:",
            *some(unmatched),
        ]
    if passed_over:
        lines += [
            "pinset: these tables hold pinset's own results, and are not read:",
            *some(passed_over),
        ]
    if is_strict and any(check.problems for check in checks):
        lines.append("pinset: all results are written, but the config is strict")
    if checks:
        lines.append(f"pinset: {headline(checks)}; see {table}")
        lines += some([check for check in checks if check.problems and not check.unusable])
        lines += some([check for check in checks if check.unusable])
    return "".join(f"{printable(line)}\n" for line in lines)


def clear_departed(stored: Iterable[Pathlike], results: Path, entries: Iterable[str]) -> None:
    """Remove the results of files that a pattern no longer matches, or they would pass for current.

    Each entry is KIND/NAME. A stored check shows that the workflow wrote the result, so nothing
    else is touched.
    """
    found = [path for entry in entries for path in (results / "_stored" / entry).glob("*.json")]
    for check in other_files(found, map(Path, stored)):
        (results / check.relative_to(results / "_stored")).with_suffix(".csv").unlink(
            missing_ok=True
        )
        check.unlink()
