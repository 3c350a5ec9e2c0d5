"""What a run tells of each file: what is wrong, what was assumed, and what was not used."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

import polars as pl

from pinset.errors import counted, printable

PROBLEMS_SHOWN, ROWS_SHOWN, ROWS_KEPT = 20, 3, 500
ASIDE = pl.Schema(
    {
        "line": pl.UInt32(),
        **dict.fromkeys(["where", "bowler", "kind", "why"], pl.String()),
        "games": pl.UInt32(),
    }
)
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
    """
    >>> first_few(["line 2", "line 5", "line 6", "line 9"])
    'line 2, line 5, line 6 and more'
    """
    first, *others = places[:ROWS_SHOWN]
    worksheet = first.rpartition(", ")[0] + ", "
    named = ", ".join([first, *(place.removeprefix(worksheet) for place in others)])
    return f"{named} and more" if len(places) > ROWS_SHOWN else named


def games_left_out(kinds: Counter[str]) -> str:
    """How many, and why; empty if there are none."""
    reasons = ", ".join(f"{kinds[kind]:,} {why}" for kind, why in REASONS.items() if kinds[kind])
    return reasons and f"{counted(sum(kinds[kind] for kind in REASONS), 'game')}: {reasons}"


@dataclass
class Ledger:
    """Every output tells from this, and from nothing else, how a file went."""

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
        self.kinds.update(dict(kinds.value_counts().iter_rows()))
        problems = problems.drop_nulls()
        self.problems += len(problems)
        self.shown += problems.head(PROBLEMS_SHOWN - len(self.shown)).to_list()

    def assume(self, *assumptions: str) -> None:
        self.assumed = list(dict.fromkeys([*self.assumed, *assumptions]))

    @property
    def remarks(self) -> list[str]:
        """What a reader of the figures should know, even if nothing is wrong."""
        return [*self.assumed, *([f"not read: {'; '.join(self.unread)}"] if self.unread else [])]

    @property
    def tally(self) -> str:
        ranked = sorted(self.kinds.items(), key=lambda kind: (-kind[1], kind[0]))
        kinds = ", ".join(
            f"{count:,} {SINGULARS.get(kind, kind) if count == 1 else kind}"
            for kind, count in ranked
        )
        tally = f"{self.source}: {counted(self.kinds.total(), self.unit)}"
        tally += f" ({kinds}); layout: {self.layout}" if kinds else f"; layout: {self.layout}"
        if self.passed_over:
            tally += f"; passed over {counted(len(self.passed_over), 'line')} above the table"
        return tally

    def particulars(self, kinds: Sequence[str] = EASILY_MISSED) -> list[str]:
        """Return the lines that tell of the problems, the remarks, and the rows of these kinds."""
        lines = list(self.shown)
        if more := self.problems - len(self.shown):
            lines.append(f"... and {counted(more, 'more problem')}")
        lines += self.remarks
        for kind in kinds:
            if (
                places := self.aside.filter(kind=kind)["where"]
                .unique(maintain_order=True)
                .to_list()
            ):
                lines.append(f"{REASONS.get(kind, kind)}: {first_few(places)}")
        return lines

    def __str__(self) -> str:
        lines = self.particulars()
        if len(self.aside) and (games := games_left_out(self.kinds)):
            lines.append(f"left out {games}")
        return "\n".join(map(printable, [*lines, self.tally]))


@contextmanager
def progress(total: int, unit: str = "rows") -> Iterator[Callable[[int], object]]:
    """A function to call with each amount done. A terminal gets a bar after the first second."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield lambda amount: None
        return
    from tqdm import tqdm  # slow to load, and only a terminal needs it

    with tqdm(total=total, unit=f" {unit}", unit_scale=True, delay=1, leave=False) as bar:
        yield bar.update
