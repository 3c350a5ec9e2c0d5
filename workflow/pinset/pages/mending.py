"""What a file needs mended, and what else a page does not count.

A page is for sharing, so it names a file without its folders.
"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from pinset.bowlers.history import MOST_LEFT_OUT, Bowlers, History, games_left_out, needs_mending
from pinset.files.ledger import Ledger, counted
from pinset.files.names import listed
from pinset.files.table import problem_text
from pinset.leagues.audit import Audit
from pinset.leagues.season import Season
from pinset.pages.tables import PageTable, page_table

MOST_FINDINGS = 200

is_only_a_note = pl.col("is_note") & ~pl.col("is_doubt")


def faulty_rows(history: History) -> pl.DataFrame:
    """`where` each is, `what` is wrong, and what happens `meanwhile`."""
    rows = history.left_out.filter(needs_mending)
    if len(history.ledgers) > 1:
        files = pl.Series([Path(source).name for source in rows["source"]], dtype=pl.String)
        rows = rows.with_columns(where=files + ", " + rows["where"])
    return rows.select(
        "where",
        what=pl.concat_str("bowler", "why", separator=": ", ignore_nulls=True),
        meanwhile=pl.Series(
            [f"{counted(n, 'game')} left out" for n in rows["games"]], dtype=pl.String
        ),
    )


def to_mend(history: History, audit: Audit | None) -> PageTable:
    """The rows that cannot be scored and a league's problems, and then its likely slips."""
    rows = faulty_rows(history)
    is_cut = len(rows) == MOST_LEFT_OUT
    if audit:
        found = audit.without_folders().findings().filter(~is_only_a_note)
        effect = pl.col("is_doubt").replace_strict(
            {True: "counts as written", False: "a match may wait"}
        )
        rows = rows.vstack(found.select("where", what="text", meanwhile=effect)[:MOST_FINDINGS])
        is_cut |= len(found) > MOST_FINDINGS
    note = "Check each in the file, mend what is wrong, and make the page again."
    note += " There may be more, which will show then." if is_cut else ""
    return page_table("to-mend", "To mend", rows, "where", note)


def left_out(history: History) -> PageTable:
    """The rows that need no mending of their own, such as absences."""
    games = games_left_out(sum((ledger.kinds for ledger in history.ledgers), Counter[str]()))
    note = f"The averages and forecasts leave out {games}." if games else "Every game counts."
    rows = history.left_out.filter(~needs_mending)
    if len(rows) < len(history.left_out):
        note += " The faulty rows are in the list to mend."
    if len(rows) == MOST_LEFT_OUT:
        note += f" These are the first {MOST_LEFT_OUT} rows; pinset score marks them all."
    if titles := sum(len(ledger.passed_over) for ledger in history.ledgers):
        note += f" Above the table, {counted(titles, 'line')} had no game."
    files = pl.Series("file", [Path(source).name for source in rows["source"]], pl.String)
    rows = rows.select("line", "bowler", "games", "why")
    if len(history.ledgers) > 1:
        rows = rows.insert_column(0, files)
    return page_table("left-out", "Rows left out", rows, "line", note)


def notes_of(audit: Audit) -> Iterator[str]:
    notes = audit.without_folders().findings().filter(is_only_a_note)
    for where, text in notes.select("where", "text")[:MOST_FINDINGS].rows():
        yield f"At {where}: {text}"
    if more := len(notes[MOST_FINDINGS:]):
        yield f"There are {more:,} more."


def checked_files(league: Season, ledger: Ledger) -> Iterator[tuple[str, int, int, str | None]]:
    """The sheet, and any schedule or roster: its name, rows, faulty rows and first problem."""
    book, line = league.book, pl.col("line")
    found = book.audit.findings().filter(is_note=False)
    games = Bowlers().in_games(book.sheets[0].games)
    # Weeks after the last that counts have no entries, and are not checked.
    is_checked = line.is_in(book.entries["line"].implode()) | (pl.col("status") == "skipped")
    faulty = games.filter(is_checked, pl.col("fault").is_not_null())["line"]
    problems = len({*faulty, *found.filter(source=0)["line"]})
    yield ledger.source, games["line"].n_unique(), problems, next(iter(ledger.shown), None)
    for source, (file, numbering) in list(enumerate(book.audit.sources))[1:]:
        own = found.filter(source=source)
        stated = [rows for rows in (book.schedule, book.roster) if rows is not None]
        lines = {line for rows in stated for line in rows.filter(source=source)["line"]}
        first = own.select(problem_text(numbering.where(line), pl.col("text"))).to_series()
        yield (
            file or f"{ledger.source}, worksheet {listed(numbering.worksheets)}",
            len({*lines, *own["line"]}),
            own["line"].n_unique(),
            next(iter(first), None),
        )
