"""The workflow's report: every rule set, the user's files and Set on one page."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from pinset.charts.deals import Dealt, sets_on_a_board
from pinset.charts.scores import CHARTS, Counted, cell_values, compared
from pinset.files.atomic import Pathlike, write_bytes
from pinset.files.ledger import counted
from pinset.pages.page import rendered, vega_script
from pinset.pages.tables import PageTable, page_table
from pinset.pages.triples import COUNTS, LISTED, MOST_OF_A_FOLDER, first_listed
from pinset.pipeline.artifacts import read_artifact, read_json, read_results
from pinset.pipeline.checks import Check, headline, read_checks


def faulty_files(checks: Sequence[Check]) -> PageTable:
    """A page is for sharing, so it names a file without its folders."""
    rows = [
        (
            Path(check.file).name,
            check.problems,
            check.rows,
            check.first,
            f"{check.kind}: {check.name}",
        )
        for check in checks
        if check.problems
    ]
    columns = ["file", "rows_with_problems", "rows", "first_problem", "part_of"]
    return page_table(
        "files", "Files with problems", pl.DataFrame(rows, columns, orient="row"), "file"
    )


def triples_tables(files: Sequence[tuple[str, Mapping[str, Any]]]) -> list[PageTable]:
    """Of the files under one name, each with its `review`."""
    counts = [(Path(file).name, *own["counts"]) for file, own in files]
    rows = [(Path(file).name, *row) for file, own in files for row in own["listed"]]
    listed = first_listed(
        pl.DataFrame(rows, {"file": pl.String, **LISTED}, orient="row"), MOST_OF_A_FOLDER
    )
    to_list = sum(own["to_list"] for _, own in files)
    note = "Each triple that is no set, is unreadable or has a problem."
    if not to_list:
        note = "Every triple is a set, and none has a problem."
    elif to_list > len(listed):
        note += (
            f" These are {len(listed):,} of {counted(to_list, 'such triple')}, problems before "
            "the rest; results/triples has them all."
        )
    listed = listed if len(files) > 1 else listed.drop("file")
    return [
        page_table(
            "counts", "Counts", pl.DataFrame(counts, ["file", *COUNTS], orient="row"), "file"
        ),
        page_table("listed", "Triples to look at", listed, "line", note),
    ]


def judged_files(checks: Sequence[Check]) -> dict[str, list[PageTable]]:
    named = defaultdict(list)
    for check in checks:
        if check.triples:
            named[check.name].append((check.file, check.triples))
    return {name: triples_tables(files) for name, files in named.items()}


def write_report(
    summaries: Sequence[Pathlike],
    sections: Sequence[Pathlike],
    deals: Pathlike | None,
    triples: Pathlike | None,
    path: Pathlike,
    stored_checks: Sequence[Pathlike] = (),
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
            sections=[read_json(section) for section in sections],
            headline=headline(checks) if checks else None,
            faulty=faulty_files(checks),
            judged=judged_files(checks),
            dealt=Dealt(read_artifact(deals)) if deals else None,
            triples=read_artifact(triples) if triples else None,
            sets_on_a_board=sets_on_a_board,
            page_table=page_table,
        )
    write_bytes(path, page)
