"""What a page shows of files of triples: their counts, and the triples that need a second look."""

from collections import Counter
from typing import Any

import polars as pl

MOST_OF_A_FILE, MOST_OF_A_FOLDER = 500, 2_000
LONGEST_CARDS = 300
BETWEEN_CARDS = ";\n"
"""A page shows each card on a line of its own."""
COUNTS = ["triples", "sets", "not_sets", "unreadable", "problems"]
LISTED = ["line", "cards", "answer", "verdict", "reason", "problem"]
VERDICTS = {"sets": "set", "not sets": "no set", "unreadable": "unreadable"}

is_blank = pl.col("answer").is_null()
MARKS = {
    "right": ~is_blank & ~pl.col("is_wrong") & pl.col("is_set").is_not_null(),
    "wrong": pl.col("is_wrong"),
    "blank": is_blank,
}
"""An answer to cards that cannot be read is none of these."""


class Review:
    """A file's counts and listed triples. `validate_file` hands each chunk's triples to `add`."""

    def __init__(self) -> None:
        self.counts, self.marks = Counter[str](), Counter[str]()
        self.listed: list[tuple[str | None, ...]] = []

    def add(self, triples: pl.DataFrame) -> None:
        self.counts.update(dict(triples["kind"].value_counts().iter_rows()))
        self.counts["problems"] += triples["problem"].count()
        if "answer" in triples.columns:
            self.marks.update(triples.select(**MARKS).sum().row(0, named=True))
        rows = triples.drop_nulls("problem").head(MOST_OF_A_FILE - len(self.listed))
        rows = rows.with_columns(
            answer=rows.get_column("answer", default=None),
            cards=pl.col("cards").list.join(BETWEEN_CARDS).str.slice(0, LONGEST_CARDS),
            verdict=pl.col("kind").replace(VERDICTS),
        )
        self.listed += rows.select(LISTED).rows()

    def as_data(self) -> dict[str, Any]:
        """The fields that it gives a check."""
        kinds = [self.counts[kind] for kind in VERDICTS]
        counts = [sum(kinds), *kinds, self.counts["problems"]]
        return {**self.marks, "triples": {"counts": counts, "listed": self.listed}}
