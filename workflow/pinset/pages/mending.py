"""What a file needs mended, and what else a page does not count.

A page is for sharing, so it names a file without its folders.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from pinset.bowlers.history import History
from pinset.errors import counted
from pinset.files.ledger import ROWS_KEPT, Ledger, first_few, games_left_out
from pinset.files.names import listed
from pinset.files.rows import problem_text
from pinset.leagues.findings import Findings
from pinset.leagues.season import Season
from pinset.pages.tables import PageTable, page_table

MOST_FINDINGS = 200
"""A page lists at most this many of a league's problems and doubts, and as many of its notes."""
ABOUT_ONE_FILE = r"\b(?:line|row) [0-9]|^not read: "
"""A remark that points into a file, and is of no use without that file's name."""

needs_mending = pl.col("kind").is_in(["invalid", "overlong", "mismatch", "nameless", "repeated"])
is_only_a_note = pl.col("kind") == "note"


def rows_aside(history: History, is_wanted: pl.Expr) -> pl.DataFrame:
    """Return the files' rows whose games do not count, keeping those where `is_wanted` is true.

    A row has its `file`, `line` and `bowler`, its number of `games`, and `why` they do not count.
    Its `kind` is that reason as a code, such as "invalid", which `is_wanted` can test. Blank rows
    are skipped, as they hold no game. At most `ROWS_KEPT` rows are returned.
    """
    return pl.concat(
        ledger.aside.filter(is_wanted, pl.col("kind") != "blank")
        .sort("line", maintain_order=True)
        .with_columns(file=pl.lit(Path(ledger.source).name))
        for ledger in history.ledgers
    ).head(ROWS_KEPT)


def faulty_rows(history: History) -> pl.DataFrame:
    """Return a table of the files' rows that the user needs to mend.

    Its columns say `where` the row is, `what` is wrong, and what happens `meanwhile`.
    """
    rows = rows_aside(history, needs_mending)
    if is_of_several_files(history):
        rows = rows.with_columns(where=pl.format("{}, {}", "file", "where"))
    return rows.select(
        "where",
        what=pl.concat_str("bowler", "why", separator=": ", ignore_nulls=True),
        meanwhile=pl.Series(
            [f"{counted(n, 'game')} left out" for n in rows["games"]], dtype=pl.String
        ),
    )


def files_set_aside(history: History) -> pl.DataFrame:
    """Return a table of the files that were left out whole, as they could not join the others.

    `where` is the file's name, `what` is the reason, and `meanwhile` tells the reader that the file
    is left out. These rows open the page's table "To mend".
    """
    rows = [
        (Path(file).name, why, "the file is left out") for file, why in history.set_aside.items()
    ]
    return pl.DataFrame(
        rows, dict.fromkeys(["where", "what", "meanwhile"], pl.String), orient="row"
    )


def is_of_several_files(history: History) -> bool:
    """Say whether more than one file was given, counting those that were left out whole."""
    return len(history.ledgers) + len(history.set_aside) > 1


def remarks_of(history: History) -> list[str]:
    """Return the remarks that were made while the files were read, with no repeats.

    A remark says what was assumed or not read. If there are several files, one that cites a line, a
    row or an unread part opens with the names of its files, as in "monday.csv: …".
    """
    files = defaultdict(list)
    for ledger in history.ledgers:
        for remark in ledger.remarks:
            files[remark].append(Path(ledger.source).name)
    if not is_of_several_files(history):
        return list(files)
    return [
        f"{first_few(names)}: {remark}" if re.search(ABOUT_ONE_FILE, remark) else remark
        for remark, names in files.items()
    ]


def to_mend(history: History, findings: Findings | None) -> PageTable:
    """Return the page's table "To mend", which lists what the user should check in the files.

    First come the files left out whole, and then the rows that cannot be scored. For a league, the
    `findings` of its audit add their problems and likely slips.
    """
    rows = faulty_rows(history)
    is_cut = len(rows) == ROWS_KEPT
    rows = files_set_aside(history).vstack(rows)
    if findings:
        found = findings.without_folders().table().filter(~is_only_a_note)
        effect = pl.col("kind").replace(
            {"doubt": "counts as written", "problem": "a match may wait"}
        )
        rows = rows.vstack(found.select("where", what="text", meanwhile=effect)[:MOST_FINDINGS])
        is_cut |= len(found) > MOST_FINDINGS
    note = "Check each in the file, mend what is wrong, and make the page again."
    if is_cut:
        note += " There may be more, which will show then."
    return page_table("to-mend", "To mend", rows, "where", note)


def left_out(history: History) -> PageTable:
    """Return the page's table of rows that do not count but need no mending, such as absences.

    Its note sums up everything that the averages and forecasts leave out.
    """
    games = games_left_out(sum((ledger.kinds for ledger in history.ledgers), Counter[str]()))
    note = f"The averages and forecasts leave out {games}." if games else "Every game counts."
    if history.set_aside:
        files = counted(len(history.set_aside), "file")
        note = f"{note if games else ''} The list to mend names {files} left out whole.".strip()
    rows = rows_aside(history, ~needs_mending)
    if any(ledger.problems for ledger in history.ledgers):
        note += " The faulty rows are in the list to mend."
    if len(rows) == ROWS_KEPT:
        note += f" These are the first {ROWS_KEPT} rows; pinset score marks them all."
    if titles := sum(len(ledger.passed_over) for ledger in history.ledgers):
        note += f" Above the table, {counted(titles, 'line')} had no game."
    file = ["file"] if is_of_several_files(history) else []
    rows = rows.select(*file, "line", "bowler", "games", "why")
    return page_table("left-out", "Rows left out", rows, "line", note)


def notes_of(findings: Findings) -> Iterator[str]:
    """Yield a sentence for each note in a league's audit. A note needs no mending.

    After `MOST_FINDINGS` notes, one last sentence says how many more there are.
    """
    notes = findings.without_folders().table().filter(is_only_a_note)
    for where, text in notes.select("where", "text")[:MOST_FINDINGS].rows():
        yield f"At {where}: {text}"
    if more := len(notes[MOST_FINDINGS:]):
        yield f"There are {more:,} more."


def checked_files(league: Season, ledger: Ledger) -> Iterator[tuple[str, int, int, str | None]]:
    """Yield a summary of each table that a league was read from, for the workflow's report.

    A summary is the table's name, its number of rows, its number of faulty rows, and its first
    problem or None. The table of scores comes first, and `ledger` is that table's ledger.
    """
    book = league.book
    line = pl.col("line")
    # The audit numbers its tables by `source`, and source 0 is the table of scores.
    found = book.findings.table().filter(kind="problem")
    faulty = book.sheets[0].games.filter(pl.col("fault").is_not_null())["line"]
    problems = len({*faulty, *found.filter(source=0)["line"]})
    yield ledger.source, ledger.rows, problems, next(iter(ledger.shown), None)
    for source, (file, numbering) in list(enumerate(book.findings.sources))[1:]:
        own = found.filter(source=source)
        lines: set[int] = set()
        for rows in (book.schedule, book.roster, league.adjustments):
            if rows is not None:
                lines.update(rows.filter(source=source)["line"])
        first = own.select(problem_text(numbering.where(line), pl.col("text"))).to_series()
        yield (
            file or f"{ledger.source}, worksheet {listed(numbering.worksheets)}",
            len({*lines, *own["line"]}),
            own["line"].n_unique(),
            next(iter(first), None),
        )
