"""A league's part of a page: its tables, and the data of its teams' views."""

from collections.abc import Iterator, Mapping
from typing import Any, TypedDict

import polars as pl

from pinset.bowlers.calendar import named_week
from pinset.leagues import wall
from pinset.leagues.book import SIDE
from pinset.leagues.season import Season
from pinset.leagues.tables import odds_table, standings_of, waiting_for
from pinset.leagues.title import title_note, title_table
from pinset.leagues.wall import WaysToScore, as_heading, capitalised
from pinset.options import SETTING, Formula, Points, declared
from pinset.pages.tables import POINTS, Form, PageTable, View, page_table
from pinset.pages.team_views import TeamViews, part_of, team_views, to_come

WITHOUT_TEAMS = ("rules", "handicap", "establish", "handicap_cap")
"""The settings that matter in a league of single bowlers."""


def title_percent(chance: float) -> str:
    """The simulation supports whole percents. It gives 0 or 1 only for what is settled.

    >>> [title_percent(chance) for chance in (0, 0.001, 0.37, 0.999, 1)]
    ['0%', 'under 1%', '37%', 'over 99%', '100%']
    """
    text = f"{chance:.0%}"
    return text if chance in (0, 1) else {"0%": "under 1%", "100%": "over 99%"}.get(text, text)


OF_THE_TITLE: dict[str, tuple[str, Form]] = {
    "title_chance": ("Title chance", title_percent),
    "points": ("Points now", POINTS),
    "expected_points": ("Expected finish", POINTS),
    "p10": ("Poor finish", POINTS),
    "p90": ("Good finish", POINTS),
}


def of_teams(
    league: Season, key: str, title: str, rows: pl.DataFrame, note: str, **more: Any
) -> PageTable:
    """A table with a row for each team, in which each team's name leads to its view."""
    to_teams: tuple[View, list[str]] = "team", league.book.teams
    links = dict.fromkeys(["team", "opponent", "waiting_for"], to_teams)
    return page_table(key, title, rows, "team", note, links=links, **more)


def with_waiting(league: Season, weeks: range, standings: WaysToScore) -> PageTable:
    """On screen there is room to say which matches each team waits for."""
    waiting = map(waiting_for(league, weeks).get, standings.rows["team"])
    rows = standings.rows.with_columns(pl.Series("waiting_for", waiting, pl.List(pl.String)))
    return of_teams(league, *standings._replace(rows=rows))


def earlier_parts(league: Season) -> Iterator[PageTable]:
    """In a season that has restarted: each part that is over, and then all parts together."""
    *over, latest = league.parts
    for number, weeks in enumerate(over, 1):
        standings = wall.standings(league, standings_of(league, weeks))
        title = f"Final standings of part {number}"
        yield with_waiting(league, weeks, standings._replace(key=f"part-{number}", title=title))
    if over:
        whole = range(latest.stop)
        yield with_waiting(
            league, whole, wall.season_standings(league, standings_of(league, whole))
        )


def adjustments(league: Season) -> PageTable | None:
    """Return the adjustments whose week has come, or None if there are none."""
    if league.counted_adjustments.is_empty():
        return None
    with_sign: dict[str, tuple[str, Form]] = {"points": ("Points", "{:+,g}".format)}
    return of_teams(league, *wall.adjustments(league), headings=with_sign)


def title_odds(league: Season) -> PageTable | None:
    table = title_table(league)
    if table.is_empty():
        return None
    note, part = title_note(league, with_advice=False), part_of(league)
    title = f"Title odds for part {part}" if part else "Title odds"
    if not table["title_chance"].count():
        return of_teams(league, "title", title, table.clear(), note)
    if (table["p10"] != table["p90"]).any():
        note += " A finish is in points. Eight seasons in ten end between the poor and the good."
    # The simulation supports whole points, and only a finish that is certain keeps its fraction.
    expected, poor, good = map(pl.col, ("expected_points", "p10", "p90"))
    rounded = [(expected, expected.round()), (poor, poor.floor()), (good, good.ceil())]
    table = table.with_columns(
        pl.when(poor == good).then(exact).otherwise(whole) for exact, whole in rounded
    )
    rows = table.select("team", *OF_THE_TITLE)
    return of_teams(league, "title", title, rows, note, headings=OF_THE_TITLE)


def next_week(league: Season) -> PageTable:
    table = odds_table(league)
    if table.is_empty():
        note = "No match is scheduled after these."
        if league.book.schedule is None:
            note = "The league has no schedule, and so no matches, odds or title odds."
        return of_teams(league, "odds", "Odds", table, note)
    matches = to_come(league).drop("opponent").unique(SIDE)
    rows = table.join(matches, SIDE, "left", maintain_order="left")
    odds = pl.when(~pl.col("is_begun")).then(pl.col("game_chance", "expected_points"))
    no_date = pl.col("lanes").str.replace_all("-", "\N{EN DASH}")  # as 1-2 is to a spreadsheet
    rows = rows.select("team", "opponent", odds, "note", no_date)
    note = "From the forecasts of each team's last line-up, with any handicap. A tie counts half."
    if not rows["game_chance"].count():
        note = "A match has odds if both its teams have bowled before, and neither bowled it ahead."
    return of_teams(league, "odds", f"Odds for {named_week(str(table['week'][0]))}", rows, note)


def leaders(league: Season, table: pl.DataFrame) -> Iterator[PageTable]:
    for key, title, rows, note in wall.leaders(table):
        view: View = "team" if key == "team-leaders" else "bowler"
        names = league.book.teams if view == "team" else list(league.book.entering)
        yield page_table(key, title, rows, "name", note, links={"name": (view, names)})


def meaning(value: object, usual: str) -> str:
    if isinstance(value, Formula):
        return f"{value.percent}% of the pins by which an average is under {value.base}"
    if isinstance(value, Points):
        return f"{usual}: {float(value.game):g} and {float(value.series):g}"
    return usual


def settings(league: Season) -> PageTable:
    """As a Settings worksheet would have them."""
    book, rows = league.book, []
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
            rows.append((as_heading(option.name), written, capitalised(meaning(value, words))))
    table = pl.DataFrame(rows, ["setting", "value", "meaning"], orient="row")
    return page_table("settings", "Settings", table, "setting")


class LeaguePart(TypedDict):
    announcements: list[str]
    standings: PageTable | None
    adjustments: PageTable | None
    title: PageTable | None
    matches: PageTable | None
    """The latest week's, for a reader with no JavaScript."""
    odds: PageTable | None
    views: TeamViews | None
    has_points: bool
    handicap: str | None
    roster_note: str
    others: list[PageTable]


def league_part(league: Season, tables: Mapping[str, pl.DataFrame]) -> LeaguePart:
    """`tables` are those of the wall."""
    has_teams, standings, title, matches = bool(league.book.teams), None, None, None
    if not league.results.is_empty():
        current = wall.standings(league, tables["standings"])
        standings, title = with_waiting(league, league.parts[-1], current), title_odds(league)
        matches = of_teams(league, *wall.results(league, tables["matches"], league.latest or 0))
    return {
        "announcements": wall.announcements(league),
        "standings": standings,
        "adjustments": adjustments(league),
        "title": title,
        "matches": matches,
        "odds": next_week(league) if has_teams else None,
        "views": team_views(league) if has_teams else None,
        "has_points": league.results["points"].count() > 0,
        "handicap": wall.handicap_shown(league),
        "roster_note": wall.NEXT_HANDICAPS if league.book.uses_recorded_handicaps else "",
        "others": [*leaders(league, tables["leaders"]), *earlier_parts(league), settings(league)],
    }
