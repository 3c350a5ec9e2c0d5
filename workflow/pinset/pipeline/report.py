"""The workflow's report: every rule set, the user's files and Set on one page."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from pinset.charts.deals import Dealt, sets_on_a_board
from pinset.charts.scores import CHARTS, Counted, compared
from pinset.charts.theme import share_in_words
from pinset.files.atomic import Pathlike, write_bytes
from pinset.pages.page import rendered, vega_script
from pinset.pages.tables import PageTable, page_table
from pinset.pages.triples import triples_tables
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
            sections=[read_json(section) for section in sections],
            headline=headline(checks) if checks else None,
            faulty=faulty_files(checks),
            judged=judged_files(checks),
            dealt=Dealt(read_artifact(deals)) if deals else None,
            triples=read_artifact(triples) if triples else None,
            sets_on_a_board=sets_on_a_board,
            share_in_words=share_in_words,
            page_table=page_table,
        )
    write_bytes(path, page)
