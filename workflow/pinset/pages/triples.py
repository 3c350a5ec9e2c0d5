"""What a page shows of files of triples: their counts, and the triples that need a second look."""

from collections import Counter
from typing import Any

import polars as pl

MOST_OF_A_FILE, MOST_OF_A_FOLDER = 500, 2_000
LONGEST_CARDS = 300
BETWEEN_CARDS = ";\n"
"""A page shows each card on a line of its own."""
COUNTS = ["triples", "sets", "not_sets", "unreadable", "problems"]
LISTED = pl.Schema(dict.fromkeys(["line", "cards", "verdict", "reason", "problem"], pl.String()))
VERDICTS = {"sets": "set", "not sets": "no set", "unreadable": "unreadable"}

has_problem = pl.col("problem").is_not_null()


def first_listed(rows: pl.DataFrame, most: int) -> pl.DataFrame:
    """If there are too many, problems go before triples that are merely no set."""
    return rows.filter(has_problem.not_().rank("ordinal") <= most)


class Review:
    """A file's counts and listed triples. `validate_file` hands each chunk's triples to `add`."""

    def __init__(self) -> None:
        self.counts, self.listed = Counter[str](), LISTED.to_frame()

    def add(self, triples: pl.DataFrame) -> None:
        self.counts.update(dict(triples["kind"].value_counts().iter_rows()))
        self.counts["problems"] += triples["problem"].count()
        to_list = triples.filter((pl.col("kind") != "sets") | has_problem)
        self.counts["to_list"] += len(to_list)
        rows = first_listed(to_list, MOST_OF_A_FILE).with_columns(
            cards=pl.col("cards").list.join(BETWEEN_CARDS).str.slice(0, LONGEST_CARDS),
            verdict=pl.col("kind").replace(VERDICTS),
        )
        listed = pl.concat([self.listed, rows.select(LISTED.names())])
        self.listed = first_listed(listed, MOST_OF_A_FILE)

    def as_data(self) -> dict[str, Any]:
        kinds = [self.counts[kind] for kind in VERDICTS]
        return {
            "counts": [sum(kinds), *kinds, self.counts["problems"]],
            "to_list": self.counts["to_list"],
            "listed": self.listed.rows(),
        }
