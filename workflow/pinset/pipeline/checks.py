"""The verdict on the user's files, with which a build ends.

Each job that reads a user's file stores a check of it, as JSON. The build gathers those checks into
results/checks.csv and its own last lines. The Snakefile imports this module on every run, so Polars
is loaded only by the functions that write tables.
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
"""The most files in each list of the verdict, so that it fits on one screen."""


class Check(NamedTuple):
    """How one of the user's files fared in the job that read it.

    The fields up to `unusable` are the columns of checks.csv.
    """

    kind: str
    """The section of the config: games, leagues or triples."""
    name: str
    """The name of the entry in that section."""
    file: str
    rows: int
    problems: int
    """How many rows have a problem. A game or a triple that takes several rows counts once."""
    right: int | None = None
    """For triples with a column of answers, how many are right. `wrong` and `blank` go with it."""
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
        """Return one line with the file's name, and its problems or why it could not be used."""
        share = f"{self.problems:,} of {counted(self.rows, 'row')}; first at {self.first}"
        return printable(f"{self.file}: {self.unusable or share}")


def check_of(kind: str, name: str, ledger: "Ledger") -> Check:
    """Return a file's check from its ledger. `kind` and `name` say which config entry has it."""
    first = next(iter(ledger.shown), None)
    return Check(
        kind,
        name,
        ledger.source,
        rows=ledger.rows,
        problems=ledger.faulty_rows,
        first=first,
        remarks=ledger.remarks,
    )


def combined(alone: Check, in_folder: Check) -> Check:
    """Return one check for a file of games, from the checks of the two jobs that read it.

    `alone` is from the job that scored the file. `in_folder` is from the job that read it together
    with the other files of its config entry.

    A file that either job could not use is unusable. Otherwise the problems add up, to at most the
    file's rows, since both jobs may have found fault with one row.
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
    """Read the checks that jobs stored as JSON at `paths`, and return one for each entry's file.

    A file of games may have been checked by two jobs, and then its two checks are combined.
    """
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
    """Give a job a list for the checks of its files, and store them when the job ends.

    `kind` and `name` say which entry of the config the job serves, and `files` are the user's files
    that it reads. `outputs` are Snakemake's outputs of the job, and the checks go to
    `outputs.check`.

    If one of the files is unusable, the job does not fail, so that the rest of the build goes on.
    The file gets a check that says why, and each of the job's other outputs gets a stand-in.
    """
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
        checks.clear()
        if files:
            checks.append(Check(kind, name, file, rows=0, problems=1, unusable=cause))
        write_stand_ins(outputs, cause)
    stored = json.dumps({"checks": [check._asdict() for check in checks]})
    write_bytes(outputs.check, stored.encode())


def write_stand_ins(outputs: Iterable[str], cause: str) -> None:
    """Write each output of a job whose file was unusable, since Snakemake requires them all.

    A table gets one row, whose `problem` is the cause. A JSON file is left empty.
    """
    from polars import DataFrame

    from pinset.files.output import Destination, table_writer

    for path in outputs:
        if path.endswith(".json"):
            write_bytes(path, b"{}")
        else:
            with table_writer(Destination(path), ["problem"]) as write:
                write(DataFrame({"problem": [cause]}))


def write_checks(checks: Sequence[Check], path: Pathlike) -> None:
    """Write checks.csv, which has a row for each of the user's files and says how it fared."""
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
    """Return the words that say how many files could not be used."""
    return f"{counted(len(unusable), 'file')} could not be used"


def headline(checks: Sequence[Check]) -> str:
    """Return the verdict in one line: the rows with problems, and any unusable files."""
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
    """Return the last lines of a build, which tell the user how their files fared.

    `table` is the path of checks.csv. `unmatched` are tables beside a pattern's files that it does
    not match. `passed_over` are tables of pinset's own results that a pattern does match.
    `left_over` are results that the present config does not make. `is_strict` is the config's
    `strict`: if a file has a problem, it adds a line to say that the results are still written.

    The unusable files come last, where they are sure to be on the screen.
    """

    def some(items: Sequence[object], most: int = FILES_TOLD) -> list[str]:
        """Return an indented line for each of the first items, and one for any others."""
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
    """Delete the results of files that a pattern in the config no longer matches.

    They would otherwise pass for current results. `results` is the workflow's folder of results,
    and `entries` are the config's entries to clear, each as KIND/NAME.

    Each file that the workflow has read leaves a check, a JSON file under `_stored`. `stored` are
    the paths of this build's checks. Any other check of those entries is deleted, with its CSV
    result. A file that has no check is never deleted, as the workflow may not have written it.
    """
    found = [path for entry in entries for path in (results / "_stored" / entry).glob("*.json")]
    for check in other_files(found, map(Path, stored)):
        result = (results / check.relative_to(results / "_stored")).with_suffix(".csv")
        result.unlink(missing_ok=True)
        check.unlink()
