"""What a secretary should know before posting, each thing with its line.

A problem keeps a match from being scored, and a note changes no figure. A doubt is a note of a
likely slip.
"""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import polars as pl

from pinset.files.errors import counted
from pinset.files.ledger import Ledger
from pinset.files.table import Numbering, problem_text

NOTES_SHOWN = 40
SPOT = ["source", "line"]
"""The columns that name a row of a file."""


class Finding(NamedTuple):
    is_note: bool
    source: int
    line: int
    text: str
    is_doubt: bool


@dataclass
class Findings:
    ledger: Ledger
    """That of the last sheet, which takes what is assumed of the whole league."""
    sources: list[tuple[str, Numbering]] = field(default_factory=list)
    """Each table's name, which is empty for a league's one sheet, and how its rows are known."""
    weeks: Sequence[str] = ()
    found: set[Finding] = field(default_factory=set)

    def problem(
        self, rows: pl.DataFrame, sentence: str, *, is_note: bool = False, is_doubt: bool = False
    ) -> None:
        """One for each row, whose columns fill in the sentence."""
        for row in rows.iter_rows(named=True):
            if row.get("week") is not None:
                row["week"] = self.weeks[row["week"]]
            text = sentence.format(**row)
            self.found.add(Finding(is_note, row["source"], row["line"], text, is_doubt))

    def note(self, rows: pl.DataFrame, sentence: str) -> None:
        self.problem(rows, sentence, is_note=True)

    def doubt(self, rows: pl.DataFrame, sentence: str) -> None:
        self.problem(rows, sentence, is_note=True, is_doubt=True)

    def where(self, source: pl.Expr, line: pl.Expr) -> pl.Expr:
        return pl.coalesce(
            pl.when(source == n).then(pl.lit(name and f"{name}, ") + numbering.where(line))
            for n, (name, numbering) in enumerate(self.sources)
        )

    def table(self) -> pl.DataFrame:
        """Each `Finding` and `where` it is: problems and then notes, in the files' order."""
        types = [pl.Boolean, pl.UInt32, pl.UInt32, pl.String, pl.Boolean]
        schema = list(zip(Finding._fields, types, strict=True))
        rows = pl.DataFrame(sorted(self.found), schema, orient="row")
        return rows.with_columns(where=self.where(*map(pl.col, SPOT)))

    def without_folders(self) -> "Findings":
        """A page is for sharing."""
        return replace(self, sources=[(Path(name).name, lines) for name, lines in self.sources])

    def told(self) -> Ledger:
        """The ledger with the findings in it, for the secretary."""
        ledger = deepcopy(self.ledger)
        told = self.table().with_columns(told=problem_text(pl.col("where"), pl.col("text")))
        problems = told.filter(is_note=False)["told"]
        ledger.add(problems.clear(), problems)
        notes = [f"note: {note}" for note in told.filter(is_note=True)["told"]]
        if (more := len(notes) - NOTES_SHOWN) > 0:
            notes[NOTES_SHOWN:] = [f"... and {counted(more, 'more note')}"]
        ledger.assume(*notes)
        return ledger
