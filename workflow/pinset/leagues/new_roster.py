"""A new book's roster: of stand-in names, from a table, or as last season ended."""

import re
from collections.abc import Sequence
from itertools import combinations
from statistics import multimode
from string import ascii_uppercase
from typing import Any, NamedTuple

import polars as pl

from pinset.errors import InputError
from pinset.files.cells import whole_number
from pinset.files.names import keys_of, name_key
from pinset.files.opening import Source, as_workbook
from pinset.games.settings import ROSTER, TEAMS, read_roster
from pinset.leagues.book import NO_OPPONENT, PLACE, usual
from pinset.leagues.own_columns import FROM_WEEK, REPLACED_BY, with_own_columns_filled
from pinset.leagues.season import Season
from pinset.leagues.tables import league_bowlers_table, read_league
from pinset.options import FLAG, WHOLE, Options, declared

VACANT = "Vacant"


class Member(NamedTuple):
    """A row of the roster."""

    name: str
    position: int | None = None
    average: str | None = None
    group: str | None = None
    first_week: int | None = None
    last_week: int | None = None
    others: Sequence[str | None] = ()

    def is_in(self, week: int) -> bool:
        return (self.first_week or 0) <= week and (self.last_week is None or week <= self.last_week)


class Team(NamedTuple):
    name: str
    members: list[Member]
    """The line-up in its order, and then any more."""

    def bowler_at(self, position: int, week: int) -> str:
        holders = (each for each in self.members if each.position == position and each.is_in(week))
        return next(holders, Member(VACANT)).name


class Roster(NamedTuple):
    teams: list[Team]
    positions: int
    spares: Sequence[Member] = ()
    other_headings: Sequence[str] = ()


def unnamed_roster(teams: int, positions: int) -> Roster:
    def team(number: int) -> Team:
        letters = enumerate(ascii_uppercase[:positions], 1)
        return Team(f"Team {number}", [Member(f"Bowler {number}{own}", n) for n, own in letters])

    return Roster([team(number) for number in range(1, teams + 1)], positions)


def given_roster(options: Options) -> Roster:
    book = as_workbook(options.roster)
    if book and "scores" in map(name_key, book.names):
        season, _ = read_league(book, Options())
        if season.book.entries["score"].count():
            raise InputError(
                f"{options.roster} is a book with scores, and its roster has that season's "
                "entering averages; for the next season, give it with --from in place of --roster"
            )
    rows, table, _ = read_roster(book or options.roster, options)
    roster = roster_of(with_newcomers(rows.drop("line")), table.source, options, options.bowlers)
    return in_order(roster, numbered_teams(book) if book else [])


def final_roster(season: Season, options: Options) -> Roster:
    """The teams of the last week, and the substitutes. Those who left are not on it."""
    book, source = season.book, str(options.last_season)
    if book.roster is None or not book.has_teams:
        raise InputError(f"{source} is no book: it needs the worksheets Scores and Roster")
    end = max([season.latest or 0, *season.matches["week"]])
    gone = [name for name, plays in zip(book.teams, book.is_playing[end], strict=True) if not plays]
    rows = with_own_columns_filled(book.roster).filter(
        pl.col("last_week") >= end, ~pl.col("team").is_in(gone).fill_null(False)
    )
    rows = rows.drop("source", "line", "is_sound").with_columns(
        pl.col("bowler").fill_null(VACANT), first_week=None, last_week=None
    )
    rows = with_newcomers(rows)
    bowlers = league_bowlers_table(season).select("bowler", "average")
    unlisted = bowlers.drop_nulls().filter(
        ~pl.col("bowler").is_in([*book.roster["bowler"].drop_nulls(), *rows["bowler"]])
    )
    rows = pl.concat([rows, unlisted.select("bowler")], how="diagonal")
    averages = book.entering | dict(bowlers.drop_nulls().iter_rows())
    rows = rows.with_columns(average=pl.Series(map(averages.get, rows["bowler"]), dtype=pl.Int32))
    positions = usual(book.entries.group_by("week", "team").agg(pl.max("position"))["position"])
    roster = roster_of(rows.cast(pl.String), source, options, options.bowlers or positions)
    as_on_the_roster = book.roster.sort("line")["team"].drop_nulls()
    return in_order(roster, [*numbered_teams(book.setup.sources[0]), *as_on_the_roster])


def numbered_teams(source: Source) -> list[str]:
    """Return the names on a book's worksheet Teams, in the order of their numbers.

    The numbers outlast any sorting of the rows. A book without that worksheet gives no names.
    """
    book = as_workbook(source)
    if not book or TEAMS not in book.names:
        return []
    numbers: dict[str, int] = {}
    for cells in book.cells(TEAMS).drop("line").rows():
        match cells:
            case (str(number), str(name), *_) if whole_number(number).isdecimal():
                numbers[name] = int(whole_number(number))
    return sorted(numbers, key=lambda name: numbers[name])


def in_order(roster: Roster, names: Sequence[str]) -> Roster:
    """Return the roster with its teams in the order of these names, and any others after them."""
    keys = keys_of([*names, *(team.name for team in roster.teams)])
    teams = sorted(roster.teams, key=lambda team: keys.index(name_key(team.name)))
    return roster._replace(teams=teams)


def with_newcomers(rows: pl.DataFrame) -> pl.DataFrame:
    """Each newcomer's row in the place of the one that they replaced."""
    if not {REPLACED_BY, FROM_WEEK} <= {*rows.columns}:
        return rows
    kept: list[dict[str, Any]] = rows.to_dicts()
    while left := next((row for row in kept if row[REPLACED_BY] and row[FROM_WEEK]), None):
        team, name = left["team"], left[REPLACED_BY]
        own = [
            row
            for row in kept
            if name_key(row["bowler"] or "") == name_key(name)
            and row["team"] in (team, None)
            and row is not left
        ]
        newcomer = (own[-1] if own else dict.fromkeys(left) | {"bowler": name}) | {"team": team}
        kept = [newcomer if row is left else row for row in kept if row not in own[-1:]]
    return pl.DataFrame(kept, rows.schema).drop(REPLACED_BY, FROM_WEEK)


def roster_of(rows: pl.DataFrame, source: str, options: Options, positions: int | None) -> Roster:
    """`rows` has text for each of a roster's roles, and then any other columns."""
    more = [name for name in rows.columns if name not in ROSTER.headings]
    teams: dict[str, Team] = {}
    spares: list[Member] = []
    for team_key, row in zip(keys_of(rows["team"]), rows.to_dicts(), strict=True):
        team = row["team"]
        if team and (re.match(NO_OPPONENT, team) or re.match(PLACE, team)):
            raise InputError(f"{source}: a schedule cannot have a team named {team!r}")
        members = teams.setdefault(team_key, Team(team, [])).members if team else spares
        if name := row["bowler"]:
            position, first, last = (
                row[role] and WHOLE.checked(f"in {source}, the {role} of {name!r}", row[role])
                for role in ("lineup_position", "first_week", "last_week")
            )
            others = [row[heading] for heading in more]
            members.append(
                Member(name, position, row["average"], row["group"], first, last, others)
            )

    kinds = {option.name: option.kind for option in declared("start", FLAG)}
    kinds["teams"].checked(f"the number of teams in {source}", len(teams))
    if options.teams not in (None, len(teams)):
        raise InputError(f"--teams is {options.teams}, but {source} has {len(teams)} teams")
    numbered = list(map(numbered_in_order, teams.values()))
    sizes = [max((each.position or 0 for each in team.members), default=0) for team in numbered]
    positions = positions or max(multimode(sizes))
    kinds["bowlers"].checked(f"without --bowlers, a team's size in {source}", positions)
    if options.bowlers and not options.last_season and 0 < max(sizes) < positions:
        raise InputError(
            f"--bowlers is {positions}, but no team in {source} has more than {max(sizes)}"
        )
    spares = [spare for spare in spares if spare.name != VACANT]
    return Roster([lined_up(team, positions, source) for team in numbered], positions, spares, more)


def numbered_in_order(team: Team) -> Team:
    """If the roster gives the team none, its rows are in their order."""
    if any(member.position for member in team.members):
        return team
    return Team(team.name, [each._replace(position=n) for n, each in enumerate(team.members, 1)])


def lined_up(team: Team, positions: int, source: str) -> Team:
    """With a vacancy in each position that no one holds."""
    lineup, places = [], range(1, positions + 1)
    for position in places:
        holders = [member for member in team.members if member.position == position]
        for one, other in combinations(holders, 2):
            if one.is_in(other.first_week or 1) or other.is_in(one.first_week or 1):
                raise InputError(
                    f"{source}: {one.name!r} and {other.name!r} both have position {position} of "
                    f"{team.name!r}; give one of them another, or a Last week"
                )
        lineup += holders or [Member(VACANT, position)]
    more = [each._replace(position=None) for each in team.members if each.position not in places]
    return Team(team.name, lineup + more)
