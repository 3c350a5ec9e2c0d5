"""Averages and handicaps from week to week, and what each game counts for its team.

The rules follow the United States Bowling Congress's playing rules 100, 108 and 112.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pinset.bowlers.handicaps import average_of, handicap_of
from pinset.leagues.audit import Audit
from pinset.leagues.entries import Entry
from pinset.options import Formula

ABSENCE_PENALTY, VACANCY_SCORE = 10, 120


class Credit(NamedTuple):
    """What an entry counts."""

    entry: Entry
    scratch: int
    handicap: int

    @property
    def with_handicap(self) -> int:
        return self.scratch + self.handicap


@dataclass
class Record:
    """A bowler's season so far."""

    entering: int | None
    games: list[Credit] = field(default_factory=list)
    """Those really bowled."""

    @property
    def scores(self) -> list[int]:
        return [game.scratch for game in self.games]

    @property
    def average(self) -> int | None:
        return average_of(self.scores)

    def average_in_use(self, establish: int) -> int | None:
        """The average that sets the next handicap."""
        is_established = len(self.games) >= max(establish, 1)
        return self.average if is_established or self.entering is None else self.entering


@dataclass
class Averages:
    """Every bowler's record, kept a week at a time."""

    formula: Formula | None
    establish: int
    is_recorded: bool
    """The sheet has handicaps of its own."""
    audit: Audit
    records: dict[str, Record] = field(default_factory=dict)

    @property
    def uses_recorded(self) -> bool:
        return self.is_recorded and not self.formula

    @property
    def is_scratch(self) -> bool:
        return not self.is_recorded and not self.formula

    def count_week(self, entries: Sequence[Entry]) -> list[Credit]:
        """What each of a week's games counts. Then the week joins the records."""
        tonight: dict[str, list[int]] = defaultdict(list)
        for entry in entries:
            if entry.bowler and (entry.kind != "blank" or entry.average):
                self.records.setdefault(entry.bowler, Record(entry.average))
            if entry.bowler and entry.kind == "bowled" and entry.score is not None:
                tonight[entry.bowler].append(entry.score)
        games = [
            self.count(entry, tonight.get(entry.bowler or "", []))
            for entry in entries
            if entry.kind in ("bowled", "absent")
        ]
        for game in games:
            if game.entry.bowler and game.entry.kind == "bowled":
                self.records[game.entry.bowler].games.append(game)
        return games

    def count(self, entry: Entry, tonight: Sequence[int]) -> Credit:
        average = self.average_for(entry, tonight)
        if entry.score is not None:
            scratch = entry.score
        else:
            scratch = VACANCY_SCORE if average is None else max(0, average - ABSENCE_PENALTY)
        if self.formula:
            handicap = handicap_of(scratch if average is None else average, self.formula)
            return Credit(entry, scratch, handicap or 0)
        return Credit(entry, scratch, self.recorded_handicap(entry, scratch))

    def average_for(self, entry: Entry, tonight: Sequence[int]) -> int | None:
        """None for a vacancy, whose score serves as its average."""
        if entry.bowler is None:
            return entry.average
        average = self.records[entry.bowler].average_in_use(self.establish)
        if average is None and tonight:
            return average_of(tonight)
        if average is None and entry.team and (self.formula or entry.score is None):
            self.audit.note(
                entry.spot, f"{entry.bowler!r} is absent with no average, and counts as a vacancy"
            )
        return average

    def recorded_handicap(self, entry: Entry, scratch: int) -> int:
        if entry.handicap_game is not None:
            return entry.handicap_game - scratch
        if entry.handicap is None and self.is_recorded:
            self.audit.note(entry.spot, "no handicap is recorded, so this row counts without one")
        return entry.handicap or 0

    def next_handicap(self, bowler: str) -> int | None:
        """Where the sheet's own handicaps are used, the latest stands for the next."""
        record = self.records[bowler]
        if self.formula:
            return handicap_of(record.average_in_use(self.establish), self.formula)
        if not record.games:
            return None
        last = record.games[-1]
        return last.handicap if last.entry.handicap is None else last.entry.handicap
