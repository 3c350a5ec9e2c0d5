"""What a page shows of files of triples: their counts, and the triples that need a second look."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from pinset.cards.deck import SET_SIZE
from pinset.cards.judge import grouped_rows, has_card, joined
from pinset.cards.recognise import TRIPLES, open_cards
from pinset.files.atomic import Pathlike
from pinset.options import Options

MOST_OF_A_FILE, MOST_OF_A_FOLDER = 500, 2_000
LONGEST_CARDS = 300
BETWEEN_CARDS = ";\n"
"""A page shows each card on a line of its own."""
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
        text = pl.concat_str(cards, separator=BETWEEN_CARDS, ignore_nulls=True)
        line, done = pl.col("line"), 0
        where = table.where(line) if table.numbering.worksheets else line.cast(pl.String)
        for part in parts:
            rows = part.with_row_index("row", done).with_columns(line=where, cards=text)
            done += len(part)
            if not reading.has_hand_in_a_row:
                hands = rows.filter(has_card).group_by("hand", maintain_order=True)
                rows = hands.agg(pl.first("row", "line"), pl.col("cards").str.join(BETWEEN_CARDS))
            yield rows.select("row", "line", pl.col("cards").str.slice(0, LONGEST_CARDS))


def first_listed(rows: pl.DataFrame, most: int) -> pl.DataFrame:
    """If there are too many, problems go before triples that are merely no set."""
    return rows.filter(has_problem.not_().rank("ordinal") <= most)


def judged_triples(source: Pathlike, options: Options, judged: Pathlike) -> Iterator[pl.DataFrame]:
    """With their verdicts. The output has the table's rows, so the two are read in step."""
    added = {name: pl.nth(n - len(TRIPLES.added)) for n, name in enumerate(TRIPLES.added)}
    output = pl.scan_csv(Path(judged), infer_schema=False, glob=False).select(**added)
    output = output.with_row_index("row")
    verdict = is_set.replace_strict({"true": "set", "false": "no set"}, default="unreadable")
    batches, held = iter(output.collect_batches()), output.clear().collect()
    for triples in triples_in(source, options):
        if triples.is_empty():
            continue
        last = triples["row"][-1]
        while held.is_empty() or held["row"][-1] < last:
            held = pl.concat([held, next(batches)])
        rows = triples.join(held, on="row", maintain_order="left")
        held = held.filter(pl.col("row") > last)
        yield rows.filter(is_set.is_not_null() | has_problem).with_columns(verdict=verdict)


def review(source: Pathlike, options: Options, judged: Pathlike) -> dict[str, Any]:
    """A file's counts and listed triples, as plain data. `judged` is its output, as a CSV."""
    counts, listed = Counter[str](), LISTED.to_frame()
    for rows in judged_triples(source, options, judged):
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
