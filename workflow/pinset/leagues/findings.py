"""The record of findings: what a secretary should know before posting, each with its line.

This module only keeps findings and words them. The checks that make them start in `audit`.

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
from pinset.files.rows import Numbering, problem_text

NOTES_SHOWN = 40
"""The most notes that a run prints. Any more are only counted."""
SPOT = ["source", "line"]
"""The columns that name a row of a file."""
is_problem = pl.col("kind") == "problem"


Kind = Literal["problem", "note", "doubt"]


class Finding(NamedTuple):
    """One problem, note or doubt: the number of its table, its line there, and its sentence."""

    kind: Kind
    source: int
    line: int
    text: str


@dataclass
class Findings:
    """All that the checks have found in one league so far: its problems, notes and doubts.

    Each check is handed this record, and adds to it with `problem`, `note` or `doubt`.
    """

    ledger: Ledger
    """The last sheet's ledger, which also takes what is assumed of the whole league."""
    sources: list[tuple[str, Numbering]] = field(default_factory=list)
    """Each table's name, which is empty for a league's one sheet, and how it numbers its rows."""
    weeks: Sequence[str] = ()
    """The name of each week of the calendar."""
    found: set[Finding] = field(default_factory=set)

    def add(self, kind: Kind, rows: pl.DataFrame, sentence: str) -> None:
        """Record a finding of this kind for each of the rows, which have a `source` and a `line`.

        `sentence` is a format string that each row's columns fill in, such as "{team!r} is short".
        A `week` is shown by its name, and not by its place in the calendar.
        """
        for row in rows.iter_rows(named=True):
            if row.get("week") is not None:
                row["week"] = self.weeks[row["week"]]
            self.found.add(Finding(kind, row["source"], row["line"], sentence.format(**row)))

    def problem(self, rows: pl.DataFrame, sentence: str) -> None:
        """Record a problem, which keeps a match from being scored, for each of the rows.

        Each row's columns fill in `sentence`, which is a format string.
        """
        self.add("problem", rows, sentence)

    def note(self, rows: pl.DataFrame, sentence: str) -> None:
        """Record a note, which changes no figure, for each of the rows.

        Each row's columns fill in `sentence`, which is a format string.
        """
        self.add("note", rows, sentence)

    def doubt(self, rows: pl.DataFrame, sentence: str) -> None:
        """Record a doubt, which is a note of a likely slip, for each of the rows.

        Each row's columns fill in `sentence`, which is a format string.
        """
        self.add("doubt", rows, sentence)

    def where(self, source: pl.Expr, line: pl.Expr) -> pl.Expr:
        """Return the words that lead a user to each row, such as "roster.csv, line 7".

        `source` is the number of the row's table. A league's only sheet goes without its name.
        """
        places = []
        for number, (name, numbering) in enumerate(self.sources):
            prefix = f"{name}, " if name else ""
            places.append(pl.when(source == number).then(pl.lit(prefix) + numbering.where(line)))
        return pl.coalesce(places)

    def table(self) -> pl.DataFrame:
        """Return a row for each finding, with its `kind`, `source`, `line`, `text` and `where`.

        `where` is the finding's place in words, such as "roster.csv, line 7". The problems come
        first, and then the notes and doubts, each in the order of the files.
        """
        schema = {"kind": pl.String, "source": pl.UInt32, "line": pl.UInt32, "text": pl.String}
        rows = pl.DataFrame(list(self.found), schema, orient="row")
        rows = rows.sort(~is_problem, *SPOT, "text", "kind")
        return rows.with_columns(where=self.where(pl.col("source"), pl.col("line")))

    def without_folders(self) -> "Findings":
        """Return these findings with each file named without its folder, for a page to share."""
        return replace(self, sources=[(Path(name).name, lines) for name, lines in self.sources])

    def told(self) -> Ledger:
        """Return a copy of the ledger with the problems and notes added, to show the secretary.

        Each says where it is, such as "line 7". Doubts are shown as notes, and any notes beyond
        `NOTES_SHOWN` are only counted.
        """
        ledger = deepcopy(self.ledger)
        told = self.table().with_columns(told=problem_text(pl.col("where"), pl.col("text")))
        problems = told.filter(is_problem)["told"]
        ledger.add(problems.clear(), problems)
        notes = [f"note: {note}" for note in told.filter(~is_problem)["told"]]
        more = len(notes) - NOTES_SHOWN
        if more > 0:
            notes[NOTES_SHOWN:] = [f"... and {counted(more, 'more note')}"]
        ledger.assume(*notes)
        return ledger
