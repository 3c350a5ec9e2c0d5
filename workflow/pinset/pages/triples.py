"""What a page shows of files of triples: their counts, and the triples that need a second look."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from pinset.cards.deck import SET_SIZE
from pinset.cards.judge import grouped_rows, has_card, joined
from pinset.cards.recognise import TRIPLES, open_cards
from pinset.files.atomic import Pathlike
from pinset.files.tally import counted
from pinset.options import Options
from pinset.pages.tables import PageTable, page_table

MOST_OF_A_FILE, MOST_OF_A_FOLDER = 500, 2_000
LONGEST_CARDS = 300
COUNTS = ["triples", "sets", "not_sets", "unreadable", "problems"]
LISTED = pl.Schema(dict.fromkeys(["line", "cards", "verdict", "reason", "problem"], pl.String()))

is_set, has_problem = pl.col("is_set"), pl.col("problem").is_not_null()


def triples_in(source: Pathlike, options: Options) -> Iterator[pl.DataFrame]:
    """Each triple's first `row` in the table, its `line` as the user knows it, and its `cards`."""
    with open_cards(source, options, TRIPLES) as (table, reading):
        if reading.has_hand_in_a_row:
            parts = table.walk(lambda chunk: chunk.cells)
        else:
            parts = grouped_rows(table, reading, options, SET_SIZE)
        cards = [joined(columns).cast(pl.String).str.strip_chars() for columns in reading.cards]
        text = pl.concat_str(cards, separator="; ", ignore_nulls=True)
        line, done = pl.col("line"), 0
        where = table.where(line) if table.numbering.worksheets else line.cast(pl.String)
        for part in parts:
            rows = part.with_row_index("row", done).with_columns(line=where, cards=text)
            done += len(part)
            if not reading.has_hand_in_a_row:
                hands = rows.filter(has_card).group_by("hand", maintain_order=True)
                rows = hands.agg(pl.first("row", "line"), pl.col("cards").str.join("; "))
            yield rows.select("row", "line", pl.col("cards").str.slice(0, LONGEST_CARDS))


def first_listed(rows: pl.DataFrame, most: int) -> pl.DataFrame:
    """If there are too many, problems go before triples that are merely no set."""
    return rows.filter(has_problem.not_().rank("ordinal") <= most)


def review(source: Pathlike, options: Options, judged: Pathlike) -> dict[str, Any]:
    """A file's counts and listed triples, as plain data. `judged` is its output, as a CSV."""
    added = {name: pl.nth(n - len(TRIPLES.added)) for n, name in enumerate(TRIPLES.added)}
    output = pl.scan_csv(Path(judged), infer_schema=False, glob=False).select(**added)
    verdict = is_set.replace_strict({"true": "set", "false": "no set"}, default="unreadable")
    output = output.with_row_index("row").filter(is_set.is_not_null() | has_problem)
    verdicts = output.select("row", "reason", "problem", verdict=verdict).collect()
    counts, listed = Counter[str](), LISTED.to_frame()
    for triples in triples_in(source, options):
        near = verdicts.filter(pl.col("row").is_between(triples["row"].min(), triples["row"].max()))
        rows = triples.join(near, on="row", maintain_order="left")
        counts.update(dict(rows["verdict"].value_counts().iter_rows()))
        counts["problems"] += rows["problem"].count()
        rows = rows.filter((pl.col("verdict") != "set") | has_problem)
        counts["to_list"] += len(rows)
        listed = first_listed(pl.concat([listed, rows.select(LISTED.names())]), MOST_OF_A_FILE)
    kinds = [counts[kind] for kind in ("set", "no set", "unreadable")]
    return {
        "counts": [sum(kinds), *kinds, counts["problems"]],
        "to_list": counts["to_list"],
        "listed": listed.rows(),
    }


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
