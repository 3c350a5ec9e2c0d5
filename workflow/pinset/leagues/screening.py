"""Finding the entries that cannot count as they stand."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from pinset.bowlers.forecast import LONGEST_SERIES
from pinset.files.errors import InputError
from pinset.leagues.audit import Audit, Spot
from pinset.leagues.entries import Entry

LEAST_HANDICAP = -100
"""Some leagues take pins from their best bowlers."""


def without_games_to_come(entries: Sequence[Entry]) -> list[Entry]:
    """A sheet may list its vacancies and absences ahead, for games that no one has bowled."""
    bowled = [entry for entry in entries if entry.kind in ("bowled", "bad")]
    weeks, games = {entry.week for entry in bowled}, {(e.week, e.number) for e in bowled}
    games |= {(e.week, e.number) for e in entries if e.week in weeks and e.score is not None}
    return [e if (e.week, e.number) in games else e._replace(kind="blank") for e in entries]


def wrong_figure(entry: Entry, top_score: int) -> str | None:
    if not entry.number:
        return "the game's number is blank"
    if entry.average is not None and entry.average > top_score:
        return f"the average {entry.average} is not possible"
    if entry.handicap is not None and not LEAST_HANDICAP <= entry.handicap <= top_score:
        return (
            f"a handicap of {entry.handicap} is not possible for one game. "
            "If the column holds something else, give it --role ignore=COLUMN"
        )
    if entry.handicap_game is not None and entry.score is not None:
        added = entry.handicap_game - entry.score
        if not LEAST_HANDICAP <= added <= top_score:
            return f"a game of {entry.score} cannot be {entry.handicap_game} with handicap"
    return None


def team_totals(entries: Sequence[Entry]) -> Iterator[Spot]:
    """The rows whose every game is the sum of the team's others. One game may be so by chance."""
    lineups, rows = defaultdict(list), defaultdict(list)
    for entry in entries:
        if entry.team and entry.score:
            lineups[entry.week, entry.team, entry.number].append(entry.score)
            rows[entry.week, entry.team, entry.bowler].append(entry)

    def is_sum(entry: Entry) -> bool:
        lineup = lineups[entry.week, entry.team or "", entry.number]
        return len(lineup) > 2 and sum(lineup) == 2 * (entry.score or 0)

    for (_, team, bowler), own in rows.items():
        if all(map(is_sum, own)) and (len(own) > 1 or bowler == team):
            yield from (entry.spot for entry in own)


def screened(entries: Sequence[Entry], top_score: int, audit: Audit) -> list[Entry]:
    """The entries, of which each with a problem is bad, or else has no week or no team."""
    entries = without_games_to_come(entries)
    has_teams, totals = any(entry.team for entry in entries), set(team_totals(entries))
    firsts: dict[tuple[str, str, int], Entry] = {}
    result = [entry for entry in entries if entry.kind == "blank"]
    for entry in (entry for entry in entries if entry.kind != "blank"):
        if entry.team and entry.number > LONGEST_SERIES:
            raise InputError(f"{entry.spot}: a team bowls at most {LONGEST_SERIES} games a night")
        if entry.week is None or (has_teams and entry.team is None):
            audit.problem(entry.spot, f"the {'team' if entry.week else 'week'} is blank")
        problem = wrong_figure(entry, top_score)
        if entry.spot in totals:
            problem = "this row adds up the rest of its team; if it is no bowler's, name it Total"
        elif entry.week and entry.bowler:
            first = firsts.setdefault((entry.week, entry.bowler, entry.number), entry)
            if first is not entry:
                twice = f"{entry.bowler!r} is entered twice in week {entry.week}"
                problem = f"{twice}; see also {first.spot}"
                result.append(first._replace(kind="bad"))  # either may be wrong, so both teams wait
        if problem:
            audit.problem(entry.spot, problem)
        result.append(entry._replace(kind="bad", average=None) if problem else entry)
    return sorted(result, key=lambda entry: entry.spot)
