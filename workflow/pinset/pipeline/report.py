"""The workflow's report: an article on the count and on Set, then the user's files and examples."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from pinset.bowling.rules import TENPIN, Rules
from pinset.bowling.tape import has_teens
from pinset.charts.counted import Counted
from pinset.charts.scores import CHARTS, compared
from pinset.charts.strikes_spares import cell_values
from pinset.counting.ways import MOST_GAMES_OF_A_RARE_SCORE
from pinset.files.atomic import Pathlike, write_bytes
from pinset.pages.article import Article
from pinset.pages.deals import set_results
from pinset.pages.method import Method, block_size
from pinset.pages.page import rendered, vega_script
from pinset.pages.tables import PageTable, page_table
from pinset.pages.triples import COUNTS, LISTED, MARKS, MOST_OF_A_FOLDER
from pinset.pipeline.artifacts import read_artifact, read_results
from pinset.pipeline.checks import Check, read_checks, rows_headline, unusable_headline
from pinset.pipeline.job import read_json
from pinset.pipeline.stages import stored_frames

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
    """Return the sentences of the report's banner, which says how the user's files fared.

    One sentence names any files that could not be used. Another counts the rows with problems in
    the other files.
    """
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
    """Return the report's table of the files that have problems.

    A page is for sharing, so it names each file without its folders.
    """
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
    """Return the report's two tables for the files of one entry of triples.

    The first has a row of counts for each file, and is a gradebook if the files have answers. The
    second lists the triples that are wrongly answered or unreadable.
    """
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


class Files(NamedTuple):
    """The part of the report that shows the user's own files, or the part that shows the examples.

    `sections` has the section of each entry of games or leagues. `triples` has the name and the
    tables of each entry of triples. Both are keyed by a number for use in the page's address, which
    runs on through the two parts. `faulty` is the table of files with problems.
    """

    sections: dict[int, Any]
    triples: dict[int, tuple[str, list[PageTable]]]
    faulty: PageTable
    banner: list[str]


def entry_of(check: Check) -> str:
    """Return the entry of the config that a file belongs to, as KIND/NAME."""
    return f"{check.kind}/{check.name}"


def files_part(
    entries: Collection[str], sections: Mapping[str, Any], checks: Sequence[Check]
) -> Files:
    """Return the part of the report that shows the files of some of the config's entries.

    `entries` are the ones to show, each as KIND/NAME, such as games/tuesday. `sections` has what
    the page shows for each entry of games or leagues, keyed in the same way. `checks` says how each
    file fared. Both cover the whole config, and only what belongs to `entries` is used.
    """
    judged = defaultdict(list)
    for check in checks:
        if check.kind == "triples":
            judged[entry_of(check)].append(check)
    chosen_checks = [check for check in checks if entry_of(check) in entries]
    return Files(
        {
            number: section
            for number, (entry, section) in enumerate(sections.items(), 1)
            if entry in entries
        },
        {
            number: (files[0].name, triples_tables(files))
            for number, (entry, files) in enumerate(judged.items(), 1)
            if entry in entries
        },
        faulty_files(chosen_checks),
        banner(chosen_checks),
    )


class Count(NamedTuple):
    """A rule set, and the paths of the results of counting its games.

    `summary` is its summary.json. `regular` and `last` are the tables of a regular frame's outcomes
    and of the last frame's.
    """

    rules: Rules
    summary: Pathlike
    regular: Pathlike
    last: Pathlike
    blocks: Sequence[Pathlike]
    """The blocks' paths. The last is the whole game's, and the others are named by their frames."""


def read_article(count: Count) -> Article:
    """Read one rule set's results, and return the article that explains them."""
    *shorter, whole = count.blocks
    sizes = [block_size(int(Path(block).stem), read_artifact(block)) for block in shorter]
    sizes.append(block_size(count.rules.frames, read_artifact(whole)))
    method = Method(count.rules, stored_frames(count.regular), stored_frames(count.last), sizes)
    return Article(Counted(**read_results(count.summary)), method)


def write_report(
    path: Pathlike,
    *,
    counts: Sequence[Count] = (),
    set_tables: Sequence[Pathlike] = (),
    stored_sections: Mapping[str, Pathlike] = {},
    stored_checks: Sequence[Pathlike] = (),
    examples: Collection[str] = (),
    unmatched: Sequence[str] = (),
    passed_over: Sequence[str] = (),
) -> None:
    """Write the HTML report to `path`, from the files that the workflow's other jobs wrote.

    `counts` has each rule set's results, and `set_tables` are those of the card game.
    `stored_sections` and `stored_checks` are the JSON files from the jobs that read the user's
    files.

    `examples` are the config's entries that read only shipped examples. They, and the keys of
    `stored_sections`, are written as KIND/NAME.

    `unmatched` and `passed_over` name tables that no entry reads. An unmatched table lies beside a
    pattern's files, but does not match it. One that is passed over matches, but holds pinset's own
    results.
    """
    with vega_script() as vega:
        checks = read_checks(stored_checks)
        stored = {entry: read_json(file) for entry, file in stored_sections.items()}
        sections = {entry: section for entry, section in stored.items() if section}
        # An example that cannot be used fails the build, so the verdict must tell of it.
        shipped = set(examples) - {entry_of(check) for check in checks if check.unusable}
        own = {*sections, *map(entry_of, checks)} - shipped
        of_set = {Path(table).stem: read_artifact(table) for table in set_tables}
        page = rendered(
            "report.html",
            vega,
            articles=[read_article(count) for count in counts],
            tenpin=TENPIN,
            has_teens=has_teens,
            most_rare_games=MOST_GAMES_OF_A_RARE_SCORE,
            charts=CHARTS,
            compared=compared,
            cell_values=cell_values,
            set_results=set_results(of_set) if of_set else None,
            own=files_part(own, sections, checks),
            examples=files_part(shipped, sections, checks),
            unmatched=unmatched,
            passed_over=passed_over,
        )
    write_bytes(path, page)
