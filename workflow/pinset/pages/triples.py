"""What a page shows of files of triples: their counts, and the triples that need a second look."""

from collections import Counter
from typing import Any

import polars as pl

MOST_OF_A_FILE = 500
"""The most triples that the report lists from one file."""
MOST_OF_A_FOLDER = 2_000
"""The most triples that the report lists from a folder of files."""
LONGEST_CARDS = 300
"""The text of a triple's cards is cut to this many characters."""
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
"""The test for each grade of an answer in the file. Answers to unreadable cards get no grade."""


class Review:
    """A running summary of one file of Set triples: its counts, and the triples with problems.

    The workflow's `validate_file` passes each chunk's judged triples to `add`.
    """

    def __init__(self) -> None:
        self.counts, self.marks = Counter[str](), Counter[str]()
        self.listed: list[tuple[str | None, ...]] = []

    def add(self, triples: pl.DataFrame) -> None:
        """Count a chunk of judged triples, and list those with a problem while there is room.

        `triples` has each triple's `line`, `cards`, `reason` and `problem`, and its `kind`, which
        is a key of `VERDICTS`. If the file has a written `answer`, the right, wrong and blank ones
        are counted too.
        """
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
        """Return the summary as plain data, which the workflow stores with the file's check.

        Under "triples", "counts" has the numbers of triples, sets, triples that are no set,
        unreadable triples and problems. "listed" has the line, cards, answer, verdict, reason and
        problem of each triple that is listed.

        If the file has written answers, "right", "wrong" and "blank" count those.
        """
        kinds = [self.counts[kind] for kind in VERDICTS]
        counts = [sum(kinds), *kinds, self.counts["problems"]]
        return {**self.marks, "triples": {"counts": counts, "listed": self.listed}}
