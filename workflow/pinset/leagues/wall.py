"""The wall: what a league's bowlers want to read, in words.

A `WaysToScore` is a table that a page shows on screen too. `wall_of` sets them all out for paper.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import polars as pl

from pinset.bowlers.calendar import named_week
from pinset.files.names import in_a_sentence
from pinset.leagues.printout import Cell, Grid, Passage, Printout
from pinset.leagues.season import Season
from pinset.leagues.upcoming import OffNight, off_nights, withdrawn_teams

Row = dict[str, Any]

IN_FULL = {"points": "points_won", "handicap_pins": "pins_with_handicap", "pins": "scratch_pins"}
STANDINGS = [
    *("place", "team", "points_won", "points_lost", "games_won", "games_lost"),
    *("pins_with_handicap", "scratch_pins", "average", "high_game", "high_series"),
]
NAMES = ("team", "opponent", "bowler", "last_games", "note", "reason")
"""The columns that hold words."""
PLACES = {1: "First", 2: "Second", 3: "Third"}
MOST_GAMES_SHOWN = 4
"""With more in a night, a match does not fit on a line, and shows just its series."""
MOST_NAMES_TIED = 4
FROM_TABLES = ("standings", "matches", "schedule", "bowlers", "leaders", "parts")
"""The tables that the sheet is made from."""
ROSTER_TITLES = {
    None: "Averages",
    "next": "Averages, and next week's handicaps",
    "last": "Averages, and the handicaps last used",
    "final": "Final averages and handicaps",
}
NEXT_HANDICAPS = "Each handicap is the last one used, and next week's may differ."


class WaysToScore(NamedTuple):
    key: str
    """Its name in a page's address."""
    title: str
    rows: pl.DataFrame
    """Its columns' names are their headings, by `as_heading`."""
    note: str = ""


def as_heading(name: str) -> str:
    return capitalised(name.replace("_", " "))


def name_of_week(season: Season, week: int) -> str:
    return named_week(season.book.calendar.names[week])


def week_in_words(season: Season, week: int) -> str:
    """Such as "week 6, 13 October 2026"."""
    name, day = season.book.calendar.names[week], season.book.calendar.days[week]
    date = [f"{day.day} {day:%B %Y}"] if day else []
    if day and name == day.isoformat():
        return date[0]
    return ", ".join([f"week {name}" if name.isdecimal() else name, *date])


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def of_week(table: pl.DataFrame, season: Season, week: int) -> pl.DataFrame:
    name = season.book.calendar.names[week]
    return table.filter(week=pl.lit(name).cast(table["week"].dtype)).drop("week")


def winners(season: Season) -> Iterator[str]:
    """Yield who won, or is tied for, each part that is over. A season of one part is named so."""
    for weeks, teams in season.firsts.items():
        what = f"part {season.parts.index(weeks) + 1}" if season.book.restarts else "the season"
        if len(teams) > 1:
            yield f"{in_a_sentence(teams)} are tied for first place in {what}, until a roll-off."
        else:
            yield f"{teams[0]} won {what}."


def championship(season: Season) -> Iterator[str]:
    """Yield a split season's champion, once it is over, or else who has the most points."""
    if not season.book.restarts or not season.honours.is_over:
        return
    if season.champion is not None:
        yield f"{season.champion} is the champion."
        return
    teams = season.honours.most_points
    has = "has" if len(teams) == 1 else "have"
    yield f"{in_a_sentence(teams)} {has} the most points in the season. There is no champion yet."


def rolloffs(season: Season) -> Iterator[str]:
    """Yield the result of each roll-off that is bowled."""
    unit = "pins" if season.book.is_scratch else "pins with handicap"
    for rolloff in season.rolloffs.partition_by("week"):
        week, teams, pins = rolloff["week"][0], rolloff["team"].to_list(), rolloff["pins"]
        outcome = "was level" if pins[0] == pins[1] else f"went to {teams[0]}"
        scores = ", ".join(f"{team} {n:,}" for team, n in zip(teams, pins, strict=True))
        yield f"The roll-off of {name_of_week(season, week)} {outcome}. In {unit}: {scores}."


def open_matches(season: Season) -> Iterator[str]:
    """Those with no points yet: the postponed, and those whose scores have a problem."""
    is_once = (pl.col("team") < pl.col("opponent")).fill_null(True)
    waiting = season.results.filter("waits", is_once)
    for is_postponed, words in ((True, "Postponed"), (False, "Waiting for scores to be checked")):
        rows = waiting.filter(is_postponed=is_postponed).select("week", "team", "opponent")
        matches = [
            f"{name_of_week(season, week)}, {' against '.join(filter(None, teams))}"
            for week, *teams in rows.rows()
        ]
        if matches:
            yield f"{words}, with no points yet: {'; '.join(matches)}."


def withdrawals(season: Season) -> dict[str, str]:
    """Return a sentence for each team that has withdrawn, under the team's name."""
    return {
        team: f"{team} withdrew after {name_of_week(season, last_week)}."
        for team, last_week in withdrawn_teams(season).items()
    }


def announcements(season: Season) -> list[str]:
    """What the standings' figures do not tell, in sentences that anyone in the league may read."""
    return [
        *winners(season),
        *championship(season),
        *rolloffs(season),
        *open_matches(season),
        *withdrawals(season).values(),
    ]


def standings(season: Season, table: pl.DataFrame) -> WaysToScore:
    """Of the current part. Another part's need a key and a title of their own."""
    title = "Standings"
    if season.latest is not None:
        title += f" after {name_of_week(season, season.latest)}"
    if len(season.parts) > 1:
        title += f", in part {len(season.parts)} of the season"
    rows = table.rename(IN_FULL).select(STANDINGS)
    order = "points, and then by pins" if table["points"].count() else "pins"
    note = f"Teams rank by {order} with handicap. The highs and the average are scratch."
    if season.book.is_scratch:
        rows, note = rows.drop("pins_with_handicap"), f"Teams rank by {order}."
    if season.firsts:
        note += " Pins do not decide a final first place."
    return WaysToScore("standings", title, rows, note)


def season_standings(season: Season, table: pl.DataFrame) -> WaysToScore:
    """Return the standings of all the parts of a split season together."""
    note = ""
    if season.honours.playoff:
        note = "The playoff's teams take the first places, and the others rank by points."
    elif season.champion is not None:
        note = "The champion is first, and the others rank by points."
    elif season.honours.is_over:
        note = "These places go by points, and do not decide the champion."
    return WaysToScore("season", "All parts together", standings(season, table).rows, note)


def adjustments(season: Season) -> WaysToScore:
    """Return the adjustments whose week has come, with their reasons."""
    counted = season.counted_adjustments
    weeks = pl.Series(season.book.calendar.names, dtype=pl.String).gather(counted["week"])
    rows = counted.with_columns(week=weeks).select("week", "team", "points", "reason")
    where = "the standings of their week's part" if season.book.restarts else "the standings"
    note = f"These are included in the points won, in {where}."
    return WaysToScore("adjustments", "Adjustments", rows, note)


def results(season: Season, matches: pl.DataFrame, week: int) -> WaysToScore:
    title = f"Results of {week_in_words(season, week)}"
    title += "" if season.book.is_scratch else ", with handicap"
    return WaysToScore("matches", title, of_week(matches, season, week))


def leaders(table: pl.DataFrame) -> Iterator[WaysToScore]:
    """The bowlers', each group's and the teams'. A row is one place in one award."""
    if "group" not in table:
        table = table.with_columns(group=pl.lit(None, pl.String))
    is_of_teams = pl.col("award").str.starts_with("team ")
    award = pl.col("award").str.strip_prefix("team ").map_elements(capitalised, pl.String)
    columns = [award, "place", "name", "value"]
    by_group = table.filter(~is_of_teams).group_by("group", maintain_order=True)
    for number, ((group,), rows) in enumerate(by_group):
        if group is None:
            note = "An average needs two thirds of the games. The most improved is in pins a game."
            yield WaysToScore("leaders", "Leaders", rows.select(columns), note)
        else:
            yield WaysToScore(f"group-{number}-leaders", f"Leaders: {group}", rows.select(columns))
    if len(rows := table.filter(is_of_teams)):
        yield WaysToScore("team-leaders", "Team leaders", rows.select(columns))


def handicap_shown(season: Season) -> str | None:
    """Which one a roster has: that of the `next` week, the `last` one used, or the `final`."""
    if season.book.is_scratch:
        return None
    if season.book.uses_recorded_handicaps:
        return "last"
    return "final" if season.book.has_schedule and season.next_week is None else "next"


# On paper


def as_printed(value: Cell | None) -> Cell:
    """18 points, not 18.0."""
    if isinstance(value, float):
        return int(value) if value.is_integer() else round(value, 3)
    return "" if value is None else value


def in_use(table: pl.DataFrame) -> list[str]:
    return [column.name for column in table if column.count()]


def grid_of(columns: Sequence[str], rows: Sequence[Row], **headings: str) -> Grid:
    """Any `headings` go before the columns' own."""
    return Grid(
        [headings.get(column, as_heading(column)) for column in columns],
        [[as_printed(row.get(column)) for column in columns] for row in rows],
        [n for n, column in enumerate(columns) if column in NAMES],
    )


def printed(listing: WaysToScore) -> Passage:
    grid = grid_of(in_use(listing.rows), listing.rows.to_dicts())
    return Passage(listing.title, [grid] if grid.rows else [], listing.note)


def printed_standings(season: Season, tables: Mapping[str, pl.DataFrame]) -> Iterator[Passage]:
    """Yield the current part's standings, the announcements, the adjustments, and the totals of a
    season that has restarted."""
    yield printed(standings(season, tables["standings"]))
    if lines := [[sentence] for sentence in announcements(season)]:
        heading = f"After {name_of_week(season, season.latest or 0)}"
        yield Passage("Announcements", [Grid([heading], lines, [0])])
    yield printed(adjustments(season))
    if len(season.parts) > 1:
        yield printed(season_standings(season, tables["parts"].filter(part="season")))


def printed_results(season: Season, matches: pl.DataFrame, week: int) -> Passage:
    """A line for each match, or for each team where there are no opponents."""
    listing = results(season, matches, week)
    table = listing.rows
    if len(in_use(table.select("^game_.*$"))) > MOST_GAMES_SHOWN:
        table = table.drop("^game_.*$")
    if not table["opponent"].count():
        return printed(listing._replace(rows=table))
    ours = in_use(table.drop("opponent"))
    theirs = {f"their {column}": as_heading(column) for column in ours[1:]}
    sides, rows = {row["team"]: row for row in table.to_dicts()}, []
    postponed = set(season.results.filter("is_postponed", week=week)["team"])
    while sides:
        side = sides.pop(next(iter(sides)))
        other = sides.pop(side["opponent"], {})
        if side["team"] in postponed:
            side["opponent"] += " (postponed)"
        rows.append(side | {f"their {column}": cell for column, cell in other.items()})
    return Passage(listing.title, [grid_of([*ours, "opponent", *theirs], rows, **theirs)])


def note_on_match(teams: Mapping[str, OffNight | None]) -> str | None:
    """Return what the lanes say of a match that will not be bowled as usual, or else None."""
    if all(why is OffNight.AHEAD for why in teams.values()):
        return capitalised(OffNight.AHEAD)
    return "; ".join(f"{team} {why}" for team, why in teams.items() if why) or None


def printed_lanes(season: Season, schedule: pl.DataFrame, week: int) -> Passage:
    """Return a line for each match of a week to come, with a note on any that is unusual."""
    rows = of_week(schedule, season, week).select("lanes", "team", "opponent")
    unusual = off_nights(season)
    notes = [
        note_on_match({team: unusual.get((week, team)) for team in pair if team is not None})
        for pair in season.matches.filter(week=week).select("team", "opponent").rows()
    ]
    rows = rows.with_columns(note=pl.Series(notes, dtype=pl.String))
    what = "Lanes" if rows["lanes"].count() else "Matches"
    return printed(WaysToScore("lanes", f"{what} for {week_in_words(season, week)}", rows))


def present_bowlers(season: Season, bowlers: pl.DataFrame) -> pl.DataFrame:
    """None who has left. One who is yet to join a team is a substitute, once they have a game."""
    status = season.bowlers.select("bowler", "left", "to_come", "substitute")
    rows = bowlers.drop(status.columns[1:], strict=False)
    rows = rows.join(status, "bowler", maintain_order="left")
    rows = rows.filter(~pl.col("left"), ~pl.col("to_come") | (pl.col("games") > 0))
    return rows.with_columns(pl.col("substitute") | pl.col("to_come"))


def printed_rosters(season: Season, bowlers: pl.DataFrame) -> Iterator[Passage]:
    """A table for each team, under its name, and then the substitutes."""
    rows, handicap = present_bowlers(season, bowlers).to_dicts(), handicap_shown(season)
    bowled = season.entries.filter(kind="bowled", week=season.latest or 0)
    games = dict(bowled.group_by("bowler").agg("scratch").rows())
    note = NEXT_HANDICAPS if handicap == "last" else ""
    for row in rows:
        row["last_games"] = "  ".join(map(str, games.get(row["bowler"], []))) or None
        if handicap != "last" and row["average_used"] not in (None, row["average"]):
            row["average"] = f"{row['average_used']}*"
            note = "* The entering average, which stands until the bowler is established."
    figures = ["games", "pins", "average", *(["handicap"] if handicap else [])]
    figures += ["high_game", "high_series", "last_games"]
    figures = [name for name in figures if any(row[name] is not None for row in rows)]
    title = ROSTER_TITLES[handicap] if "average" in figures else "Bowlers"
    headings = {"handicap": "Last handicap"} if handicap == "last" else {}
    if games:
        headings["last_games"] = f"Games of {name_of_week(season, season.latest or 0)}"

    def table(name: str, members: Sequence[Row]) -> Grid:
        return grid_of(["bowler", *figures], members, bowler=name, **headings)

    teams: dict[str, list[Row]] = {}
    for row in rows:
        if not row["substitute"]:
            name = (row["team"] or "No team") if season.book.has_teams else "Bowler"
            teams.setdefault(name, []).append(row)
    yield Passage(title, [table(*team) for team in teams.items()], note)
    if substitutes := [row for row in rows if row["substitute"]]:
        yield Passage("Substitutes", [table("Bowler", substitutes)])


def tied(rows: pl.DataFrame) -> str:
    """Such as "245  Bowler A, Bowler B"."""
    names = rows["name"].to_list()
    if len(names) > MOST_NAMES_TIED:
        names[MOST_NAMES_TIED - 1 :] = [f"and {len(names) - MOST_NAMES_TIED + 1} more"]
    return f"{rows['value'][0]}  {', '.join(names)}" if names else ""


def printed_leaders(listing: WaysToScore) -> Passage:
    """A line for each award."""
    lines = [
        [award, *(tied(rows.filter(place=n)) for n in PLACES)]
        for (award,), rows in listing.rows.group_by("award", maintain_order=True)
    ]
    headings = ["Award", *PLACES.values()]
    return Passage(listing.title, [Grid(headings, lines, [*range(len(headings))])], listing.note)


def wall_of(season: Season, tables: Mapping[str, pl.DataFrame]) -> Printout:
    """From the tables that the season offers. A section with nothing to say is left out."""
    sections, latest = list[Passage](), season.latest
    if season.book.has_teams:
        sections += printed_standings(season, tables)
        if latest is not None:
            sections.append(printed_results(season, tables["matches"], latest))
        if season.next_week is not None:
            sections.append(printed_lanes(season, tables["schedule"], season.next_week))
    sections += printed_rosters(season, tables["bowlers"])
    sections += map(printed_leaders, leaders(tables["leaders"]))
    week = "before the first night" if latest is None else week_in_words(season, latest)
    sections = [section for section in sections if section.tables]
    return Printout(season.book.title, capitalised(week), sections)
