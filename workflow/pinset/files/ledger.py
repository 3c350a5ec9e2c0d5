"""What a run tells of each file: what is wrong, what was assumed, and what was not used."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

import polars as pl

from pinset.errors import counted, printable

PROBLEMS_SHOWN = 20
"""How many of a file's problems are printed. The rest are only counted."""
ROWS_SHOWN = 3
"""How many rows of one kind a message names."""
ROWS_KEPT = 500
"""How many rows of one kind are kept in `Ledger.aside`."""
ASIDE = pl.Schema(
    {
        "line": pl.UInt32(),
        "where": pl.String(),
        "bowler": pl.String(),
        "kind": pl.String(),
        "why": pl.String(),
        "games": pl.UInt32(),
    }
)
"""The columns of `Ledger.aside`, which lists the rows that give no one a game."""
EASILY_MISSED = ("skipped", "blank", "partial")
"""The kinds that are no problem, but may be a slip, so their first rows are named."""
REASONS = {
    "absent": "absent",
    "partial": "unfinished",
    "invalid": "invalid",
    "overlong": "overlong",
    "mismatch": "at odds with a recorded total",
    "nameless": "without a name",
    "repeated": "already in another file",
}
"""The kinds of game that do not count, each with its reason."""
SINGULARS = {"sets": "set", "not sets": "not a set"}
"""The kinds that are named in the plural, each with its name for just one."""


def first_few(places: Sequence[str]) -> str:
    """Return the first few of some rows' locations as a phrase for a message.

    If the later rows are in the first row's worksheet, its name is not repeated.

    >>> first_few(["line 2", "line 5", "line 6", "line 9"])
    'line 2, line 5, line 6 and more'
    """
    first, *others = places[:ROWS_SHOWN]
    worksheet = first.rpartition(", ")[0] + ", "
    named = ", ".join([first, *(place.removeprefix(worksheet) for place in others)])
    return f"{named} and more" if len(places) > ROWS_SHOWN else named


def games_left_out(kinds: Counter[str]) -> str:
    """Return a phrase that says how many games do not count, and why; or "" if all count.

    >>> games_left_out(Counter(complete=9, absent=2, partial=1))
    '3 games: 2 absent, 1 unfinished'
    """
    reasons = [f"{kinds[kind]:,} {why}" for kind, why in REASONS.items() if kinds[kind]]
    if not reasons:
        return ""
    total = sum(kinds[kind] for kind in REASONS)
    return f"{counted(total, 'game')}: {', '.join(reasons)}"


@dataclass
class Ledger:
    """The record of how reading one file went: its problems, and what was assumed or not used.

    Every output takes its account of a file from this record, and from nothing else.
    """

    source: str
    layout: str
    passed_over: list[int]
    """The lines above the table."""
    unread: list[str]
    """Such as "columns 'Lane', 'Age'", or "worksheet 'Notes'"."""
    assumed: list[str]
    """What the figures rest on and the file does not state."""
    unit: str = "row"
    kinds: Counter[str] = field(default_factory=Counter)
    """How many there are of each kind, such as "complete" or "invalid", counted in `unit`."""
    rows: int = 0
    faulty_rows: int = 0
    """A game or a hand that takes several rows counts once."""
    repeated_rows: int = 0
    """The faulty rows whose only fault is that an earlier file has their night."""
    problems: int = 0
    shown: list[str] = field(default_factory=list)
    """The first problems."""
    aside: pl.DataFrame = field(default_factory=ASIDE.to_frame)
    """The rows that give no one a game: up to `ROWS_KEPT` of each kind."""

    def add(self, kinds: pl.Series, problems: pl.Series) -> None:
        """Add some more rows or games to the ledger's counts, and record their problems.

        `kinds` says what became of each, such as "complete" or "invalid". `problems` holds
        sentences, and is null where nothing is wrong. Every problem is counted, but only the first
        few are kept to be printed.
        """
        self.kinds.update(dict(kinds.value_counts().iter_rows()))
        problems = problems.drop_nulls()
        self.problems += len(problems)
        self.shown += problems.head(PROBLEMS_SHOWN - len(self.shown)).to_list()

    def assume(self, *assumptions: str) -> None:
        """Record these assumptions, leaving out any that are already recorded."""
        self.assumed = list(dict.fromkeys([*self.assumed, *assumptions]))

    @property
    def remarks(self) -> list[str]:
        """Return what was assumed and what was not read, which matter even if nothing is wrong."""
        remarks = list(self.assumed)
        if self.unread:
            remarks.append(f"not read: {'; '.join(self.unread)}")
        return remarks

    @property
    def tally(self) -> str:
        """Return the line that sums up the file, with the commonest kind first.

        An example is "a.csv: 5 rows (4 complete, 1 invalid); layout: …".
        """
        counts = []
        for kind in sorted(self.kinds, key=lambda kind: (-self.kinds[kind], kind)):
            count = self.kinds[kind]
            name = SINGULARS.get(kind, kind) if count == 1 else kind
            counts.append(f"{count:,} {name}")
        tally = f"{self.source}: {counted(self.kinds.total(), self.unit)}"
        if counts:
            tally += f" ({', '.join(counts)})"
        tally += f"; layout: {self.layout}"
        if self.passed_over:
            tally += f"; passed over {counted(len(self.passed_over), 'line')} above the table"
        return tally

    def particulars(self, kinds: Sequence[str] = EASILY_MISSED) -> list[str]:
        """Return the lines that tell of the problems, the remarks, and the rows of these kinds.

        A kind is what became of a row, such as "skipped" or "blank". Each kind that the file has
        gets one line, such as "skipped: line 9, line 14".
        """
        lines = list(self.shown)
        if more := self.problems - len(self.shown):
            lines.append(f"... and {counted(more, 'more problem')}")
        lines += self.remarks
        for kind in kinds:
            places = self.aside.filter(kind=kind)["where"].unique(maintain_order=True).to_list()
            if places:
                lines.append(f"{REASONS.get(kind, kind)}: {first_few(places)}")
        return lines

    def __str__(self) -> str:
        """Return all that a command prints about the file, with the tally as the last line."""
        lines = self.particulars()
        if len(self.aside) and (games := games_left_out(self.kinds)):
            lines.append(f"left out {games}")
        return "\n".join(map(printable, [*lines, self.tally]))


@contextmanager
def progress(total: int, unit: str = "rows") -> Iterator[Callable[[int], object]]:
    """Show a progress bar during the block, and give a function to call with each amount done.

    Only a terminal gets the bar, and only after the first second.
    """
    if sys.stderr is None or not sys.stderr.isatty():
        yield lambda amount: None
        return
    from tqdm import tqdm  # slow to load, and only a terminal needs it

    with tqdm(total=total, unit=f" {unit}", unit_scale=True, delay=1, leave=False) as bar:
        yield bar.update
