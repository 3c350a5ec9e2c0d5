"""`pinset post`: a league's weekly job, from one reading of its book to a workbook and a page."""

import io
from pathlib import Path
from typing import NamedTuple

from pinset.errors import InputError, counted
from pinset.files.atomic import write_together
from pinset.files.ledger import Ledger
from pinset.files.table import STDIN
from pinset.leagues.posted import posted_beside
from pinset.leagues.posted_pairs import check_posted_pairs
from pinset.leagues.postings import changes_since, fill_workbook
from pinset.leagues.season import Season
from pinset.leagues.tables import offered, read_league, tables_of
from pinset.leagues.wall import week_in_words
from pinset.options import Options
from pinset.pages import page
from pinset.pages.sections import league_section
from pinset.replacing import check_outputs

ROWS_NAMED = ["skipped"]
"""The kinds of unused rows that the secretary is told about, beside the problems.

Blank rows are not among them, as a book is blank in every week to come. The audit tells of any
other unfinished row.
"""


class Outcome(NamedTuple):
    """What came of `pinset post`: whether the files were written, and what to print."""

    is_posted: bool
    lines: list[str]
    """What the secretary is told."""


def post(book: str, options: Options) -> Outcome:
    """Read a league's book, and write beside it the workbook to print and the page to share.

    For `monday.xlsx` they are `monday-posted.xlsx` and `monday-posted.html`. If the audit finds a
    problem, neither is written, and the outcome says what to mend.
    """
    if book == STDIN:
        raise InputError("a posting goes beside its book, so name the book's file")
    workbook_path = posted_beside(book, ".xlsx")
    page_path = posted_beside(book, ".html")
    check_outputs(
        [workbook_path, page_path],
        [book, *options.more_tables],
        force=options.force,
        advice="rename it or move it away, and post again",
    )
    with page.vega_script() as vega:
        season, ledger = read_league(book, options)
        if ledger.problems:
            return Outcome(is_posted=False, lines=what_to_mend(book, season, ledger))
        tables = tables_of(season, offered(season))
        changes = changes_since(workbook_path, season, tables)
        workbook = io.BytesIO()
        fill_workbook(workbook, tables, season, is_posted=True)
        html = page.own_page(league_section(season.book.title, season), vega)
    write_together({workbook_path: workbook.getvalue(), page_path: html})
    where = where_posted(season, workbook_path, page_path)
    return Outcome(is_posted=True, lines=[*ledger.particulars(ROWS_NAMED), *changes, *where])


def what_to_mend(book: str, season: Season, ledger: Ledger) -> list[str]:
    """Return the lines that tell the secretary why nothing is posted, and what to do next.

    `book` is the book's path, and `ledger` has its problems. A position round pairs teams by the
    standings, so a corrected score can change who meets whom after the pairings were posted. That
    may be the cause of the problems, so in that case the lines give the posted pairings too.
    """
    try:
        about_pairs = check_posted_pairs(book, season)
    except InputError as refusal:
        about_pairs = [str(refusal)]
    problems = counted(ledger.problems, "problem")
    last_words = f"Nothing is posted, as {book} has {problems}. Mend it, save it, and post again."
    return [*ledger.particulars(ROWS_NAMED), *about_pairs, last_words]


def where_posted(season: Season, workbook_path: Path, page_path: Path) -> list[str]:
    """Return the lines that say which week is posted, and in which files."""
    when = "before the first night"
    if season.latest is not None:
        when = f"after {week_in_words(season, season.latest)}"
    return [
        f"{season.book.title} is posted as it stands {when}.",
        f"  To print: {workbook_path}",
        f"  To share: {page_path}",
    ]
