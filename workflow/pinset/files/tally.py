"""What a run tells its user: progress, the first problems, and a count of the rows."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

import polars as pl

from pinset.files.errors import printable

PROBLEMS_SHOWN = 20


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


@dataclass
class Tally:
    source: str
    layout: str
    passed_over: list[int]
    unit: str = "row"
    kinds: Counter[str] = field(default_factory=Counter)
    problems: int = 0
    shown: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    doubts: Sequence[str] = ()

    def add(self, kinds: pl.Series, problems: pl.Series) -> None:
        self.kinds.update(dict(kinds.value_counts().iter_rows()))
        problems = problems.drop_nulls()
        self.problems += len(problems)
        self.shown += problems.head(PROBLEMS_SHOWN - len(self.shown)).to_list()

    def __str__(self) -> str:
        lines = list(self.shown)
        if more := self.problems - len(self.shown):
            lines.append(f"... and {counted(more, 'more problem')}")
        ranked = sorted(self.kinds.items(), key=lambda kind: (-kind[1], kind[0]))
        kinds = ", ".join(f"{rows:,} {kind}" for kind, rows in ranked)
        tally = f"{self.source}: {counted(self.kinds.total(), self.unit)}"
        if kinds:
            tally += f" ({kinds})"
        tally += f"; layout: {self.layout}"
        if self.passed_over:
            tally += f"; passed over {counted(len(self.passed_over), 'line')} above the table"
        return "\n".join(map(printable, [*lines, *self.doubts, *self.notes, tally]))


@contextmanager
def progress(total: int, unit: str = "rows") -> Iterator[Callable[[int], object]]:
    """A function to call with each amount done. A terminal gets a bar after the first second."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield lambda amount: None
        return
    from tqdm import tqdm  # slow to load, and only a terminal needs it

    with tqdm(total=total, unit=f" {unit}", unit_scale=True, delay=1, leave=False) as bar:
        yield bar.update
