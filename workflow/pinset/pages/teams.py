"""A league's part of a page: its tables, and the data of its teams' views."""

from collections.abc import Iterator
from typing import Any, TypedDict

import polars as pl

from pinset.bowlers.calendar import named_week
from pinset.leagues.season import Season
from pinset.leagues.tables import (
    leaders_table,
    matches_table,
    odds_table,
    standings_of,
    waiting_for,
    with_week_names,
)
from pinset.leagues.title import title_note, title_table
from pinset.leagues.wall import NEXT_HANDICAPS, capitalised
from pinset.options import SETTING, Formula, Points, declared
from pinset.pages.tables import POINTS, Form, PageTable, View, page_table
from pinset.pages.team_views import TeamViews, lanes_of, team_views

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
    links = dict.fromkeys(["team", "opponent", "waiting"], to_teams)
    return page_table(key, title, rows, "team", note, links=links, **more)


def latest_name(league: Season) -> str:
    return league.book.calendar.names[league.latest or 0]


def standings_in(league: Season, weeks: range, key: str, title: str) -> PageTable:
    table = standings_of(league, weeks)
    order = "points, and then by pins" if table["points"].count() else "pins"
    note = f"Teams rank by {order} with handicap. The highs and the average are scratch."
    if league.book.is_scratch:
        table, note = table.drop("handicap_pins"), f"Teams rank by {order}. There are no handicaps."
    if table["waiting"].count():
        note += " A match that waits has no points until its scores are entered or mended."
    waiting = map(waiting_for(league, weeks).get, table["team"])
    table = table.drop("waiting").with_columns(pl.Series("waiting", waiting, pl.List(pl.String)))
    return of_teams(
        league, key, title, table, note, headings={"points_lost": ("Points lost", POINTS)}
    )


def standings(league: Season) -> PageTable:
    title = f"Standings after {named_week(latest_name(league))}"
    if len(league.parts) > 1:
        title += f", in part {len(league.parts)} of the season"
    return standings_in(league, league.parts[-1], "standings", title)


def earlier_parts(league: Season) -> Iterator[PageTable]:
    """In a season that has restarted: each part that is over, and then all parts together."""
    *over, latest = league.parts
    for number, weeks in enumerate(over, 1):
        yield standings_in(league, weeks, f"part-{number}", f"Final standings of part {number}")
    if over:
        yield standings_in(league, range(latest.stop), "season", "All parts together")


def title_odds(league: Season) -> PageTable | None:
    table = title_table(league)
    if table.is_empty():
        return None
    note = title_note(league)
    if not table["title_chance"].count():
        return of_teams(league, "title", "Title odds", table.clear(), note)
    if (table["p10"] != table["p90"]).any():
        note += " A finish is in points. Eight seasons in ten end between the poor and the good."
    # The simulation supports whole points, and only a finish that is certain keeps its fraction.
    expected, poor, good = map(pl.col, ("expected_points", "p10", "p90"))
    rounded = [(expected, expected.round()), (poor, poor.floor()), (good, good.ceil())]
    table = table.with_columns(
        pl.when(poor == good).then(exact).otherwise(whole) for exact, whole in rounded
    )
    rows = table.select("team", *OF_THE_TITLE)
    return of_teams(league, "title", "Title odds", rows, note, headings=OF_THE_TITLE)


def latest_matches(league: Season) -> PageTable:
    table = matches_table(league).filter(pl.col("week").cast(pl.String) == latest_name(league))
    title = f"Matches of {named_week(latest_name(league))}"
    note = "Pins are scratch." if league.book.is_scratch else "Pins are with handicap."
    first = ["team", "opponent", "points"]
    rows = table.select(*first, pl.exclude("week", *first))
    return of_teams(league, "matches", title, rows, note)


def next_week(league: Season) -> PageTable:
    table = odds_table(league)
    if table.is_empty():
        note = "No match is scheduled after these."
        if league.book.schedule is None:
            note = "The league has no schedule, and so no matches, odds or title odds."
        return of_teams(league, "odds", "Odds", table, note)
    lanes = with_week_names(lanes_of(league), league)
    rows = table.join(lanes, ["week", "team"], "left", maintain_order="left")
    no_date = pl.col("lanes").str.replace_all("-", "\N{EN DASH}")  # as 1-2 is to a spreadsheet
    rows = rows.select("team", "opponent", "game_chance", "expected_points", no_date)
    note = "From the forecasts of each team's last line-up, with any handicap. A tie counts half."
    if not table["game_chance"].count():
        note = "A match has odds once both its teams have bowled."
    return of_teams(league, "odds", f"Odds for {named_week(str(table['week'][0]))}", rows, note)


def leaders(league: Season) -> Iterator[PageTable]:
    """The bowlers', each group's and the teams'. A row is one place in one award."""
    book, table = league.book, leaders_table(league)
    if "group" not in table.columns:
        table = table.with_columns(group=pl.lit(None, pl.String))

    def shown(key: str, title: str, rows: pl.DataFrame, view: View, note: str = "") -> PageTable:
        awards = [capitalised(award.removeprefix("team ")) for award in rows["award"]]
        rows = rows.select(pl.Series("award", awards), "place", "name", "value")
        names = book.teams if view == "team" else list(book.entering)
        return page_table(key, title, rows, "name", note, links={"name": (view, names)})

    is_of_teams = pl.col("award").str.starts_with("team ")
    groups = table.filter(~is_of_teams).group_by("group", maintain_order=True)
    for number, ((group,), rows) in enumerate(groups):
        if group is None:
            note = "An average needs two thirds of the games. The most improved is in pins a game."
            yield shown("leaders", "Leaders", rows, "bowler", note)
        else:
            yield shown(f"group-{number}-leaders", f"Leaders: {group}", rows, "bowler")
    if len(rows := table.filter(is_of_teams)):
        yield shown("team-leaders", "Team leaders", rows, "team")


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
            name = option.name.replace("_", " ").capitalize()
            rows.append((name, written, capitalised(meaning(value, words))))
    table = pl.DataFrame(rows, ["setting", "value", "meaning"], orient="row")
    return page_table("settings", "Settings", table, "setting")


class LeaguePart(TypedDict):
    standings: PageTable | None
    title: PageTable | None
    matches: PageTable | None
    """The latest week's, for a reader with no JavaScript."""
    odds: PageTable | None
    views: TeamViews | None
    has_points: bool
    handicap: str | None
    """Which one a roster shows: that of the `next` week, the `last` one used, or the `final`."""
    roster_note: str
    others: list[PageTable]


def handicap_shown(league: Season) -> str | None:
    if league.book.is_scratch:
        return None
    if league.book.uses_recorded_handicaps:
        return "last"
    return "final" if league.book.has_schedule and league.next_week is None else "next"


def league_part(league: Season) -> LeaguePart:
    has_teams, has_begun = bool(league.book.teams), not league.results.is_empty()
    return {
        "standings": standings(league) if has_begun else None,
        "title": title_odds(league) if has_begun else None,
        "matches": latest_matches(league) if has_begun else None,
        "odds": next_week(league) if has_teams else None,
        "views": team_views(league) if has_teams else None,
        "has_points": league.results["points"].count() > 0,
        "handicap": handicap_shown(league),
        "roster_note": NEXT_HANDICAPS if league.book.uses_recorded_handicaps else "",
        "others": [*leaders(league), *earlier_parts(league), settings(league)],
    }
