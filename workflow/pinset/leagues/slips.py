"""Likely typing slips. They are notes, and change no figure."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations

import numpy as np

from pinset.bowlers.forecast import Forecaster
from pinset.counting.chances import mean_score
from pinset.files.tally import counted
from pinset.leagues.audit import Audit, Spot
from pinset.leagues.entries import Entry

RULED_OUT = 1 / 10_000
"""A season has some thousands of games, so few true ones are this far out."""
RARE_NIGHTS = 2
MOST_ALIKE = 50
"""So many names a slip apart are a numbering, and not slips."""
LONGEST_NAME = 60


def near_spellings(name: str) -> Iterator[str]:
    """Two names share one of these if a letter is wrong, missing or swapped, or the words are."""
    text = name.casefold()[:LONGEST_NAME]
    yield " ".join(sorted(re.findall(r"\w+", text))) or text
    for n in range(len(text) + 1):
        yield f"{text[:n]}?{text[n + 1 :]}"
        yield f"{text[:n]}?{text[n:]}"
        yield f"{text[:n]}({''.join(sorted(text[n : n + 2]))}){text[n + 2 :]}"  # in either order


def a_slip_apart(names: Iterable[str]) -> set[tuple[str, str]]:
    sharing = defaultdict(set)
    for name in names:
        for spelling in near_spellings(name):
            sharing[spelling].add(name)
    groups = (group for group in sharing.values() if len(group) <= MOST_ALIKE)
    return {pair for group in groups for pair in permutations(group, 2)}


def is_numbering(one: str, other: str) -> bool:
    return re.sub(r"\d", "0", one) == re.sub(r"\d", "0", other)


def note_names(entries: Sequence[Entry], audit: Audit, *, of_teams: bool) -> None:
    """Note each rare name that is like a commoner one, which is missing on just those nights."""
    weeks, teams, firsts = defaultdict(set), defaultdict(set), dict[str, Spot]()
    for entry in entries:
        if (name := entry.team if of_teams else entry.bowler) and entry.kind != "blank":
            weeks[name].add(entry.week)
            teams[name].add(entry.team or name)
            firsts.setdefault(name, entry.spot)
    for rare, common in a_slip_apart(weeks):
        few, many = len(weeks[rare]), len(weeks[common])
        is_rarer = few < many or (few == many and firsts[rare] > firsts[common])
        if few > RARE_NIGHTS or not is_rarer or weeks[rare] & weeks[common]:
            continue
        # Numbered names are all alike, so it takes a regular of the same team to raise a doubt.
        if is_numbering(rare, common) and not (teams[rare] & teams[common] and many > RARE_NIGHTS):
            continue
        nights = counted(many, "other night")
        audit.note(firsts[rare], f"{rare!r} may be a slip for {common!r}, with {nights}")


def note_unlikely_games(entries: Sequence[Entry], forecaster: Forecaster, audit: Audit) -> None:
    """A forecast all but ignores one stray game, so it can judge the games that it rests on."""
    bowled = defaultdict(list)
    for entry in entries:
        if entry.kind == "bowled":
            bowled[entry.bowler].append(entry)
    for name, chances in forecaster.by_name():
        tails = np.minimum(chances.cumsum(), chances[::-1].cumsum()[::-1])
        for entry in bowled[name]:
            if tails[entry.score] < RULED_OUT:
                audit.note(
                    entry.spot,
                    f"{entry.score} in game {entry.number} is very unlikely for {name!r}, "
                    f"who bowls about {mean_score(chances):.0f}",
                )
