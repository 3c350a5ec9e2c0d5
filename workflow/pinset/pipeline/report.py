"""The workflow's report: every rule set, the user's files and Set on one page."""

from collections.abc import Sequence

from pinset.charts.deals import Dealt, sets_on_a_board
from pinset.charts.scores import CHARTS, Counted, compared
from pinset.charts.theme import share_in_words
from pinset.files.atomic import Pathlike, write_bytes
from pinset.pages.page import rendered, vega_script
from pinset.pages.tables import page_table
from pinset.pipeline.artifacts import read_artifact, read_json, read_results


def write_report(
    summaries: Sequence[Pathlike],
    sections: Sequence[Pathlike],
    deals: Pathlike,
    triples: Pathlike,
    path: Pathlike,
) -> None:
    with vega_script() as vega:
        page = rendered(
            "report.html",
            vega,
            rule_sets=[Counted(**read_results(summary)) for summary in summaries],
            charts=CHARTS.values(),
            compared=compared,
            sections=[read_json(section) for section in sections],
            dealt=Dealt(read_artifact(deals)),
            triples=read_artifact(triples),
            sets_on_a_board=sets_on_a_board,
            share_in_words=share_in_words,
            page_table=page_table,
        )
    write_bytes(path, page)
