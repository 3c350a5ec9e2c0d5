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
from pinset.games.forms import ROSTER
from pinset.games.settings import TEAMS, read_roster
from pinset.leagues.entries import usual
from pinset.leagues.own_columns import FROM_WEEK, REPLACED_BY, with_own_columns_filled
from pinset.leagues.schedule import NO_OPPONENT, PLACE
from pinset.leagues.season import Season
from pinset.leagues.tables import league_bowlers_table, read_league
from pinset.option_values import WHOLE
from pinset.options import FLAG, Options, declared

VACANT = "Vacant"


class Member(NamedTuple):
    """One row of a new book's roster: a bowler or a vacancy, with weeks numbered from 1."""

    name: str
    position: int | None = None
    average: str | None = None
    group: str | None = None
    first_week: int | None = None
    last_week: int | None = None
    others: Sequence[str | None] = ()
    """The cells of the columns that the user added, as in `Roster.other_headings`."""

    def is_in(self, week: int) -> bool:
        """Say whether this member is on the team in a week, going by their first and last weeks."""
        return (self.first_week or 0) <= week and (self.last_week is None or week <= self.last_week)


class Team(NamedTuple):
    """One team of a new book, with its bowlers."""

    name: str
    members: list[Member]
    """The line-up in its order, and then any more."""

    def bowler_at(self, position: int, week: int) -> str:
        """Return the name of the bowler who has this line-up position in a week, or "Vacant"."""
        for member in self.members:
            if member.position == position and member.is_in(week):
                return member.name
        return VACANT


class Roster(NamedTuple):
    """The teams and bowlers that a new book starts with."""

    teams: list[Team]
    positions: int
    """The number of bowlers in a line-up."""
    spares: Sequence[Member] = ()
    """The substitutes, who have no team."""
    other_headings: Sequence[str] = ()
    """The headings of the columns that the user added, which are copied to the new book."""


def unnamed_roster(teams: int, positions: int) -> Roster:
    """Return a roster of stand-in names to type over: Team 1 has Bowler 1A, Bowler 1B and so on."""
    unnamed = []
    for number in range(1, teams + 1):
        members = [
            Member(f"Bowler {number}{letter}", position)
            for position, letter in enumerate(ascii_uppercase[:positions], 1)
        ]
        unnamed.append(Team(f"Team {number}", members))
    return Roster(unnamed, positions)


def given_roster(options: Options) -> Roster:
    """Return the roster in the file that --roster names.

    Refuse a book that already has scores, since its entering averages are an old season's.
    """
    book = as_workbook(options.roster)
    if book and "scores" in map(name_key, book.names):
        season, _ = read_league(book, Options())
        if season.book.entries["score"].count():
            raise InputError(
                f"{options.roster} is a book with scores, and its roster has that season's "
                "entering averages; for the next season, give it with --from in place of --roster"
            )
    given = read_roster(book or options.roster, options)
    rows = with_newcomers(given.rows.drop("line"))
    roster = roster_of(rows, given.table.source, options, options.bowlers)
    return in_order(roster, numbered_teams(book) if book else [])


def final_roster(season: Season, options: Options) -> Roster:
    """Return next season's roster: the teams and substitutes as this season ended.

    Each bowler's final average becomes their entering average. Bowlers and teams that left are
    not on it. Anyone who bowled without being on the roster joins it as a substitute.
    """
    book = season.book
    source = str(options.last_season)
    if book.roster is None or not book.has_teams:
        raise InputError(f"{source} is no book: it needs the worksheets Scores and Roster")
    rows = with_newcomers(rows_at_end(book.roster, season))

    final_averages = league_bowlers_table(season).select("bowler", "average").drop_nulls()
    listed_names = [*book.roster["bowler"].drop_nulls(), *rows["bowler"]]
    unlisted = final_averages.filter(~pl.col("bowler").is_in(listed_names))
    rows = pl.concat([rows, unlisted.select("bowler")], how="diagonal")
    averages = book.entering | dict(final_averages.iter_rows())
    rows = rows.with_columns(average=pl.Series(map(averages.get, rows["bowler"]), dtype=pl.Int32))

    positions = usual(book.entries.group_by("week", "team").agg(pl.max("position"))["position"])
    roster = roster_of(rows.cast(pl.String), source, options, options.bowlers or positions)
    as_on_the_roster = book.roster.sort("line")["team"].drop_nulls()
    return in_order(roster, [*numbered_teams(book.setup.sources[0]), *as_on_the_roster])


def rows_at_end(roster: pl.DataFrame, season: Season) -> pl.DataFrame:
    """Return the roster's rows for those who were still in the league in the season's last week.

    Their first and last weeks are emptied, ready for a new season. The row of an empty place in a
    line-up gets the name Vacant.
    """
    book = season.book
    end = max([season.latest or 0, *season.matches["week"]])
    gone = [name for name, plays in zip(book.teams, book.is_playing[end], strict=True) if not plays]
    rows = with_own_columns_filled(roster).filter(
        pl.col("last_week") >= end, ~pl.col("team").is_in(gone).fill_null(False)
    )
    return rows.drop("source", "line", "is_sound").with_columns(
        pl.col("bowler").fill_null(VACANT), first_week=None, last_week=None
    )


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
    """Return a roster's rows, with each replaced bowler's row changed for their replacement's.

    This is for the books of earlier releases, which name the newcomer under Replaced by and From
    week, in the row of the bowler who left. Those two columns are dropped. A newcomer may have been
    replaced in turn.
    """
    if REPLACED_BY not in rows.columns or FROM_WEEK not in rows.columns:
        return rows
    kept: list[dict[str, Any]] = rows.to_dicts()
    while True:
        replaced = [row for row in kept if row[REPLACED_BY] and row[FROM_WEEK]]
        if not replaced:
            return pl.DataFrame(kept, rows.schema).drop(REPLACED_BY, FROM_WEEK)
        kept = with_one_replaced(kept, replaced[0])


def with_one_replaced(rows: list[dict[str, Any]], leaver: dict[str, Any]) -> list[dict[str, Any]]:
    """Return a roster's rows with the row `leaver` changed for that of the bowler who replaced it.

    The newcomer is named in the leaver's column Replaced by. If the newcomer has a row already, on
    the same team or as a substitute, that row moves here with its average and other cells.
    Otherwise the new row has only a name and a team.
    """
    team = leaver["team"]
    name = leaver[REPLACED_BY]
    own_row = None
    for row in rows:
        is_newcomer = name_key(row["bowler"] or "") == name_key(name)
        if is_newcomer and row["team"] in (team, None) and row is not leaver:
            own_row = row
    blank_row = dict.fromkeys(leaver) | {"bowler": name}
    newcomer = (own_row or blank_row) | {"team": team}
    return [newcomer if row is leaver else row for row in rows if row != own_row]


def roster_of(rows: pl.DataFrame, source: str, options: Options, positions: int | None) -> Roster:
    """Return the `Roster` in a table's rows, with a vacancy in each position that no one holds.

    `rows` has a column of text for each role, such as `team` and `bowler`, and then any columns
    that the user added. `source` names the table in errors. `positions` is the size of a line-up,
    or None for the teams' commonest size.
    """
    other_headings = [name for name in rows.columns if name not in ROSTER.headings]
    teams, spares = teams_and_spares(rows, other_headings, source)

    # The table's sizes must be within the limits that the flags --teams and --bowlers have.
    kinds = {option.name: option.kind for option in declared("start", FLAG)}
    kinds["teams"].checked(f"the number of teams in {source}", len(teams))
    if options.teams not in (None, len(teams)):
        raise InputError(f"--teams is {options.teams}, but {source} has {len(teams)} teams")

    numbered = [numbered_in_order(team) for team in teams]
    sizes = [max((each.position or 0 for each in team.members), default=0) for team in numbered]
    positions = positions or max(multimode(sizes))
    kinds["bowlers"].checked(f"without --bowlers, a team's size in {source}", positions)
    if options.bowlers and not options.last_season and 0 < max(sizes) < positions:
        raise InputError(
            f"--bowlers is {positions}, but no team in {source} has more than {max(sizes)}"
        )
    return Roster(
        teams=[lined_up(team, positions, source) for team in numbered],
        positions=positions,
        spares=[spare for spare in spares if spare.name != VACANT],
        other_headings=other_headings,
    )


def teams_and_spares(
    rows: pl.DataFrame, other_headings: Sequence[str], source: str
) -> tuple[list[Team], list[Member]]:
    """Return a roster's rows gathered into teams, and apart from them the bowlers with no team.

    Refuse a team with a name such as Bye or 1st, which a schedule would read as something else.
    `other_headings` are the columns that the user added, and `source` names the table in errors.
    """
    teams: dict[str, Team] = {}
    spares: list[Member] = []
    for team_key, row in zip(keys_of(rows["team"]), rows.to_dicts(), strict=True):
        team = row["team"]
        if team and (re.match(NO_OPPONENT, team) or re.match(PLACE, team)):
            raise InputError(f"{source}: a schedule cannot have a team named {team!r}")
        members = teams.setdefault(team_key, Team(team, [])).members if team else spares
        if row["bowler"]:
            members.append(member_in(row, other_headings, source))
    return list(teams.values()), spares


def member_in(row: dict[str, Any], other_headings: Sequence[str], source: str) -> Member:
    """Return the bowler in one row of a roster, and refuse a position or week that is no number.

    `other_headings` are the columns that the user added, and `source` names the table in errors.
    """
    name = row["bowler"]
    numbers = {}
    for role in ("lineup_position", "first_week", "last_week"):
        if row[role]:
            numbers[role] = WHOLE.checked(f"in {source}, the {role} of {name!r}", row[role])
    return Member(
        name=name,
        position=numbers.get("lineup_position"),
        average=row["average"],
        group=row["group"],
        first_week=numbers.get("first_week"),
        last_week=numbers.get("last_week"),
        others=[row[heading] for heading in other_headings],
    )


def numbered_in_order(team: Team) -> Team:
    """Return the team with its members given positions 1, 2, 3 and so on, in their order.

    If any member has a position already, the team is returned unchanged.
    """
    if any(member.position for member in team.members):
        return team
    return Team(team.name, [each._replace(position=n) for n, each in enumerate(team.members, 1)])


def lined_up(team: Team, positions: int, source: str) -> Team:
    """Return the team with its members in line-up order, and a vacancy in each empty position.

    Members beyond the line-up's `positions` come last, with no position. Refuse two bowlers who
    hold one position in the same week. `source` names the roster in that error.
    """
    lineup = []
    places = range(1, positions + 1)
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
