"""A league's part of a page: its tables, and the data of its teams' views."""

from collections.abc import Iterator, Mapping
from typing import Any, TypedDict

import polars as pl

from pinset.bowlers.calendar import named_week
from pinset.leagues import wall
from pinset.leagues.entries import SIDE
from pinset.leagues.season import Season
from pinset.leagues.tables import odds_table, standings_of, waiting_for
from pinset.leagues.title import title_note, title_table
from pinset.leagues.wall import TitledTable, as_heading, capitalised
from pinset.option_values import Formula, Points
from pinset.options import SETTING, declared
from pinset.pages.tables import POINTS, Form, PageTable, View, page_table
from pinset.pages.team_views import TeamViews, part_of, team_views, to_come

WITHOUT_TEAMS = ("rules", "handicap", "establish", "handicap_cap")
"""The settings that matter in a league of single bowlers."""


def title_percent(chance: float) -> str:
    """Write a team's chance of the title as a whole percent, which is all the simulation supports.

    "0%" and "100%" are kept for a chance of exactly 0 or 1, which the simulation gives only when
    the matter is settled.

    >>> [title_percent(chance) for chance in (0, 0.001, 0.37, 0.999, 1)]
    ['0%', 'under 1%', '37%', 'over 99%', '100%']
    """
    text = f"{chance:.0%}"
    if chance in (0, 1):
        return text
    if text == "0%":
        return "under 1%"
    if text == "100%":
        return "over 99%"
    return text


OF_THE_TITLE: dict[str, tuple[str, Form]] = {
    "title_chance": ("Title chance", title_percent),
    "points": ("Points now", POINTS),
    "expected_points": ("Expected finish", POINTS),
    "p10": ("Poor finish", POINTS),
    "p90": ("Good finish", POINTS),
}
"""The heading and the form of each column in the table of title odds."""


def table_of_teams(
    league: Season, key: str, title: str, rows: pl.DataFrame, note: str, **more: Any
) -> PageTable:
    """Return a page's table with a row for each team, in which a team's name links to its view.

    `rows` holds the figures, and needs a column `team`. `key` is the table's name in the page's
    address. Any `more` keywords, such as `headings`, are passed to `page_table`.
    """
    to_teams: tuple[View, list[str]] = "team", league.book.teams
    links = dict.fromkeys(["team", "opponent", "waiting_for"], to_teams)
    return page_table(key, title, rows, "team", note, links=links, **more)


def standings_with_waiting(league: Season, weeks: range, standings: TitledTable) -> PageTable:
    """Return standings as a page's table, with a column for the matches that still wait.

    The column lists the matches that have no points yet, being postponed or having a problem.
    `weeks` are the weeks that the standings cover. The printed sheet has no room for this column.
    """
    waiting = map(waiting_for(league, weeks).get, standings.rows["team"])
    rows = standings.rows.with_columns(pl.Series("waiting_for", waiting, pl.List(pl.String)))
    return table_of_teams(league, *standings._replace(rows=rows))


def earlier_parts(league: Season) -> Iterator[PageTable]:
    """Yield the final standings of each finished part of a split season, then the whole season's.

    A season that has not restarted yields nothing.
    """
    *finished, latest = league.parts
    for number, weeks in enumerate(finished, 1):
        standings = wall.standings(league, standings_of(league, weeks))
        title = f"Final standings of part {number}"
        yield standings_with_waiting(
            league, weeks, standings._replace(key=f"part-{number}", title=title)
        )
    if finished:
        whole = range(latest.stop)
        yield standings_with_waiting(
            league, whole, wall.season_standings(league, standings_of(league, whole))
        )


def adjustments(league: Season) -> PageTable | None:
    """Return the table of points given or taken in the weeks so far, or None if there are none."""
    if league.counted_adjustments.is_empty():
        return None
    with_sign: dict[str, tuple[str, Form]] = {"points": ("Points", "{:+,g}".format)}
    return table_of_teams(league, *wall.adjustments(league), headings=with_sign)


def title_odds(league: Season) -> PageTable | None:
    """Return the table of each team's chance of the title and its likely final points.

    The result is None if the league has no title odds. If no chance could be worked out, the table
    has only its note.
    """
    table = title_table(league)
    if table.is_empty():
        return None
    note, part = title_note(league, with_advice=False), part_of(league)
    title = f"Title odds for part {part}" if part else "Title odds"
    if not table["title_chance"].count():
        return table_of_teams(league, "title", title, table.clear(), note)
    if (table["p10"] != table["p90"]).any():
        note += " A finish is in points. Eight seasons in ten end between the poor and the good."
    # The simulation supports whole points, and only a finish that is certain keeps its fraction.
    expected, poor, good = map(pl.col, ("expected_points", "p10", "p90"))
    rounded = [(expected, expected.round()), (poor, poor.floor()), (good, good.ceil())]
    table = table.with_columns(
        pl.when(poor == good).then(exact).otherwise(whole) for exact, whole in rounded
    )
    rows = table.select("team", *OF_THE_TITLE)
    return table_of_teams(league, "title", title, rows, note, headings=OF_THE_TITLE)


def odds_for_next_week(league: Season) -> PageTable:
    """Return the table of each team's odds in the next week's match.

    If there is no next match, the table is empty and its note says why.
    """
    table = odds_table(league)
    if table.is_empty():
        note = "No match is scheduled after these."
        if league.book.schedule is None:
            note = "The league has no schedule, and so no matches, odds or title odds."
        return table_of_teams(league, "odds", "Odds", table, note)
    matches = to_come(league).drop("opponent").unique(SIDE)
    rows = table.join(matches, SIDE, "left", maintain_order="left")
    odds = pl.when(~pl.col("is_begun")).then(pl.col("game_chance", "expected_points"))
    # With a hyphen, a spreadsheet would take lanes 1-2 for a date.
    lanes = pl.col("lanes").str.replace_all("-", "\N{EN DASH}")
    rows = rows.select("team", "opponent", odds, "note", lanes)
    note = "From the forecasts of each team's last line-up, with any handicap. A tie counts half."
    if not rows["game_chance"].count():
        note = "A match has odds if both its teams have bowled before, and neither bowled it ahead."
    return table_of_teams(
        league, "odds", f"Odds for {named_week(str(table['week'][0]))}", rows, note
    )


def leaders(league: Season, table: pl.DataFrame) -> Iterator[PageTable]:
    """Yield a page's table for each list of leaders, with each name linked to its view.

    `table` has a row for each of the first places in each award. It is split into the lists of all
    bowlers, of each group such as juniors, and of the teams.
    """
    for key, title, rows, note in wall.leaders(table):
        view: View = "team" if key == "team-leaders" else "bowler"
        names = league.book.teams if view == "team" else list(league.book.entering)
        yield page_table(key, title, rows, "name", note, links={"name": (view, names)})


def meaning_of_setting(value: object, usual: str) -> str:
    """Return the words that explain a league's setting on its page, given its value.

    For most values, they are the setting's `usual` description. A handicap formula replaces that
    with words such as "90% of the pins by which an average is under 220". The points for a game and
    a series are written after it, as in ": 2 and 1".
    """
    if isinstance(value, Formula):
        return f"{value.percent}% of the pins by which an average is under {value.base}"
    if isinstance(value, Points):
        return f"{usual}: {float(value.game):g} and {float(value.series):g}"
    return usual


def settings(league: Season) -> PageTable:
    """Return the table of a league's settings, each with its value and what that means.

    The values are written as they would be typed in a Settings worksheet.
    """
    book = league.book
    rows = []
    for option in declared("league", SETTING):
        value, words = getattr(book.options, option.field), option.help
        if option.name == "vacancy":
            value, words = book.options.vacancy_score, "a vacancy's score and average"
        written = option.as_written(value) or "none"
        if option.name == "handicap" and value is None:
            words = "all games are scratch"
            if book.uses_recorded_handicaps:
                written, words = "as recorded", "each game has the handicap written beside it"
        if option.name != "title" and (book.has_teams or option.name in WITHOUT_TEAMS):
            rows.append(
                (as_heading(option.name), written, capitalised(meaning_of_setting(value, words)))
            )
    table = pl.DataFrame(rows, ["setting", "value", "meaning"], orient="row")
    return page_table("settings", "Settings", table, "setting")


class LeaguePart(TypedDict):
    """The tables and data that a league's page has beyond those of a page of bowlers."""

    announcements: list[str]
    standings: PageTable | None
    adjustments: PageTable | None
    title: PageTable | None
    """Each team's chance of winning the title."""
    matches: PageTable | None
    """The latest week's results, for a reader with no JavaScript."""
    odds: PageTable | None
    """Each team's odds in its next match."""
    views: TeamViews | None
    has_points: bool
    handicap: str | None
    """Which handicap is shown: "next", "last" or "final". It is None in a scratch league."""
    roster_note: str
    others: list[PageTable]
    """The leaders, the standings of any earlier parts of the season, and the settings."""


def league_part(league: Season, tables: Mapping[str, pl.DataFrame]) -> LeaguePart:
    """Return a league's standings, odds, matches and other tables, as its page shows them.

    `tables` has the league's tables by name, as the printed sheet uses them. It must hold
    "standings", "matches" and "leaders", though the first two are read only once there are results.
    """
    has_teams = bool(league.book.teams)
    standings = title = matches = None
    if not league.results.is_empty():
        current = wall.standings(league, tables["standings"])
        standings = standings_with_waiting(league, league.parts[-1], current)
        title = title_odds(league)
        matches = table_of_teams(
            league, *wall.results(league, tables["matches"], league.latest or 0)
        )
    return {
        "announcements": wall.announcements(league),
        "standings": standings,
        "adjustments": adjustments(league),
        "title": title,
        "matches": matches,
        "odds": odds_for_next_week(league) if has_teams else None,
        "views": team_views(league) if has_teams else None,
        "has_points": league.results["points"].count() > 0,
        "handicap": wall.handicap_shown(league),
        "roster_note": wall.NEXT_HANDICAPS if league.book.uses_recorded_handicaps else "",
        "others": [*leaders(league, tables["leaders"]), *earlier_parts(league), settings(league)],
    }
