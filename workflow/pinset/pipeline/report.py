"""The workflow's report: every rule set, the user's files and Set on one page."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from pinset.charts.deals import Dealt, sets_on_a_board
from pinset.charts.scores import CHARTS, Counted, cell_values, compared
from pinset.files.atomic import Pathlike, write_bytes
from pinset.pages.page import rendered, vega_script
from pinset.pages.tables import PageTable, page_table
from pinset.pages.triples import COUNTS, LISTED, MARKS, MOST_OF_A_FOLDER
from pinset.pipeline.artifacts import read_artifact, read_results
from pinset.pipeline.checks import Check, read_checks, rows_headline, unusable_headline
from pinset.pipeline.job import read_json

FILES_IN_BANNER = 3
"""So many names leave the banner short on a phone. The table below it has them all."""


def naming(words: str, names: Sequence[str]) -> str:
    """Return a sentence of the banner, which ends with the files that its words are about.

    >>> naming("4 files could not be used", ["a.csv", "b.csv", "c.csv", "d.csv"])
    '4 files could not be used: a.csv, b.csv, c.csv and others.'
    """
    if not names:
        return f"{words}."
    others = " and others" if len(names) > FILES_IN_BANNER else ""
    return f"{words}: {', '.join(names[:FILES_IN_BANNER])}{others}."


def banner(checks: Sequence[Check]) -> list[str]:
    """Return the verdict's sentences: one on the unusable files, and one on the others' rows."""
    unusable = [check for check in checks if check.unusable]
    usable = [check for check in checks if not check.unusable]
    sentences = []
    if unusable:
        names = [Path(check.file).name for check in unusable]
        sentences.append(naming(unusable_headline(unusable), names))
    if usable:
        faulty = [check for check in usable if check.problems]
        names = [f"{Path(check.file).name} ({check.problems:,})" for check in faulty]
        sentences.append(naming(rows_headline(usable), names))
    return sentences


def faulty_files(checks: Sequence[Check]) -> PageTable:
    """A page is for sharing, so it names a file without its folders."""
    rows = [
        (
            Path(check.file).name,
            check.problems,
            check.rows,
            check.unusable or check.first,
            f"{check.kind}: {check.name}",
        )
        for check in checks
        if check.problems
    ]
    columns = ["file", "rows_with_problems", "rows", "first_problem", "part_of"]
    return page_table(
        "files", "Files with problems", pl.DataFrame(rows, columns, orient="row"), "file"
    )


def triples_tables(checks: Sequence[Check]) -> list[PageTable]:
    """Of the files under one name."""
    counts, listed = [], []
    for check in checks:
        file, own = (
            Path(check.file).name,
            check.triples or {"counts": [None] * len(COUNTS), "listed": []},
        )
        note = check.unusable or "; ".join(check.remarks) or None
        counts.append((file, check.right, check.wrong, check.blank, *own["counts"], note))
        listed += [(file, *row) for row in own["listed"]]
    book = pl.DataFrame(
        counts, ["file", *MARKS, *COUNTS, "note"], orient="row", infer_schema_length=None
    )
    rows = pl.DataFrame(
        listed[:MOST_OF_A_FOLDER], dict.fromkeys(["file", *LISTED], pl.String), orient="row"
    )
    problems = sum(book["problems"].drop_nulls())
    note = (
        "Each triple that is wrongly answered or unreadable."
        if problems
        else "No triple has a problem."
    )
    if problems > len(rows):
        note += f" These are the first {len(rows):,} of {problems:,}; results/triples has them all."
    return [
        page_table("counts", "Gradebook" if book["right"].count() else "Counts", book, "file"),
        page_table(
            "listed", "Triples to look at", rows if checks[1:] else rows.drop("file"), "line", note
        ),
    ]


def judged_files(checks: Sequence[Check]) -> dict[str, list[PageTable]]:
    named = defaultdict(list)
    for check in checks:
        if check.kind == "triples":
            named[check.name].append(check)
    return {name: triples_tables(files) for name, files in named.items()}


def write_report(
    summaries: Sequence[Pathlike],
    sections: Sequence[Pathlike],
    deals: Pathlike | None,
    triples: Pathlike | None,
    path: Pathlike,
    stored_checks: Sequence[Pathlike] = (),
    unmatched: Sequence[str] = (),
    passed_over: Sequence[str] = (),
) -> None:
    checks = read_checks(stored_checks)
    with vega_script() as vega:
        page = rendered(
            "report.html",
            vega,
            rule_sets=[Counted(**read_results(summary)) for summary in summaries],
            charts=CHARTS.values(),
            compared=compared,
            cell_values=cell_values,
            sections=list(filter(None, map(read_json, sections))),
            unmatched=unmatched,
            passed_over=passed_over,
            banner=banner(checks),
            faulty=faulty_files(checks),
            judged=judged_files(checks),
            dealt=Dealt(read_artifact(deals)) if deals else None,
            triples=read_artifact(triples) if triples else None,
            sets_on_a_board=sets_on_a_board,
            page_table=page_table,
        )
    write_bytes(path, page)
