"""What a secretary should know before posting, each thing with its line.

A problem keeps a match from being scored, and a note changes no figure. A doubt is a note of a
likely slip.
"""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, NamedTuple

import polars as pl

from pinset.errors import counted
from pinset.files.ledger import Ledger
from pinset.files.table import Numbering, problem_text

NOTES_SHOWN = 40
SPOT = ["source", "line"]
"""The columns that name a row of a file."""
is_problem = pl.col("kind") == "problem"


Kind = Literal["problem", "note", "doubt"]


class Finding(NamedTuple):
    kind: Kind
    source: int
    line: int
    text: str


@dataclass
class Audit:
    ledger: Ledger
    """That of the last sheet, which takes what is assumed of the whole league."""
    sources: list[tuple[str, Numbering]] = field(default_factory=list)
    """Each table's name, which is empty for a league's one sheet, and how its rows are known."""
    weeks: Sequence[str] = ()
    found: set[Finding] = field(default_factory=set)

    def add(self, kind: Kind, rows: pl.DataFrame, sentence: str) -> None:
        """One for each row, whose columns fill in the sentence."""
        for row in rows.iter_rows(named=True):
            if row.get("week") is not None:
                row["week"] = self.weeks[row["week"]]
            self.found.add(Finding(kind, row["source"], row["line"], sentence.format(**row)))

    def problem(self, rows: pl.DataFrame, sentence: str) -> None:
        self.add("problem", rows, sentence)

    def note(self, rows: pl.DataFrame, sentence: str) -> None:
        self.add("note", rows, sentence)

    def doubt(self, rows: pl.DataFrame, sentence: str) -> None:
        self.add("doubt", rows, sentence)

    def where(self, source: pl.Expr, line: pl.Expr) -> pl.Expr:
        return pl.coalesce(
            pl.when(source == n).then(pl.lit(name and f"{name}, ") + numbering.where(line))
            for n, (name, numbering) in enumerate(self.sources)
        )

    def table(self) -> pl.DataFrame:
        """Each `Finding` and `where` it is: problems and then notes, in the files' order."""
        types = [pl.String, pl.UInt32, pl.UInt32, pl.String]
        schema = list(zip(Finding._fields, types, strict=True))
        rows = pl.DataFrame(list(self.found), schema, orient="row")
        rows = rows.sort(~is_problem, *SPOT, "text", "kind")
        return rows.with_columns(where=self.where(*map(pl.col, SPOT)))

    def without_folders(self) -> "Audit":
        """A page is for sharing."""
        return replace(self, sources=[(Path(name).name, lines) for name, lines in self.sources])

    def told(self) -> Ledger:
        """The ledger with the findings in it, for the secretary."""
        ledger = deepcopy(self.ledger)
        told = self.table().with_columns(told=problem_text(pl.col("where"), pl.col("text")))
        problems = told.filter(is_problem)["told"]
        ledger.add(problems.clear(), problems)
        notes = [f"note: {note}" for note in told.filter(~is_problem)["told"]]
        if (more := len(notes) - NOTES_SHOWN) > 0:
            notes[NOTES_SHOWN:] = [f"... and {counted(more, 'more note')}"]
        ledger.assume(*notes)
        return ledger
