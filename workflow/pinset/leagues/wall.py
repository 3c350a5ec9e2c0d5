"""What a league's bowlers want to read: its announcements, and its tables with titles and notes.

The wall is the sheet that is printed each week and pinned up at the lanes. The first half of this
module gives its words, which a league's page shows too. The second half sets them out for paper:
start reading there at `wall_of`.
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
"""The fuller names that bowlers are shown for some columns of the standings."""
STANDINGS = [
    "place",
    "team",
    "points_won",
    "points_lost",
    "games_won",
    "games_lost",
    "pins_with_handicap",
    "scratch_pins",
    "average",
    "high_game",
    "high_series",
]
"""The columns of the standings that are shown, in their order."""
WORD_COLUMNS = ("team", "opponent", "bowler", "last_games", "note", "reason")
"""The columns that hold words."""
PLACES = {1: "First", 2: "Second", 3: "Third"}
MOST_GAMES_SHOWN = 4
"""With more in a night, a match does not fit on a line, and shows just its series."""
GAME_COLUMNS = "^game_.*$"
"""Selects the columns `game_1`, `game_2` and so on."""
MOST_NAMES_TIED = 4
"""With more names in one place of an award, the list is cut short."""
ROSTER_FIGURES = ("games", "pins", "average", "handicap", "high_game", "high_series", "last_games")
"""The columns that may follow a bowler's name, in their order."""
FROM_TABLES = ("standings", "matches", "schedule", "bowlers", "leaders", "parts")
"""The tables that the sheet is made from."""
ROSTER_TITLES = {
    None: "Averages",
    "next": "Averages, and next week's handicaps",
    "last": "Averages, and the handicaps last used",
    "final": "Final averages and handicaps",
}
"""The title over the teams' bowlers, for each answer of `handicap_shown`."""
NEXT_HANDICAPS = "Each handicap is the last one used, and next week's may differ."


class TitledTable(NamedTuple):
    """A table as bowlers are shown it, on paper or on a page: with a title, and any note."""

    key: str
    """The table's name in a web page's address, such as "standings"."""
    title: str
    rows: pl.DataFrame
    """The figures. `as_heading` turns each column's name into the heading that is shown."""
    note: str = ""


def as_heading(name: str) -> str:
    """Return a column's name as a heading for readers.

    >>> as_heading("high_game")
    'High game'
    """
    return capitalised(name.replace("_", " "))


def name_of_week(season: Season, week: int) -> str:
    """Return what the league calls the week at this place in its calendar, such as "week 6"."""
    return named_week(season.book.calendar.names[week])


def week_in_words(season: Season, week: int) -> str:
    """Return a week's name with its date, such as "week 6, 13 October 2026".

    A week with no date has just its name, and a week that is named by its date has just that.
    """
    name = season.book.calendar.names[week]
    day = season.book.calendar.days[week]
    label = f"week {name}" if name.isdecimal() else name
    if not day:
        return label
    date = f"{day.day} {day:%B %Y}"
    return date if name == day.isoformat() else f"{label}, {date}"


def capitalised(text: str) -> str:
    """Return the text with its first letter as a capital, and the other letters as they are."""
    return text[:1].upper() + text[1:]


def of_week(table: pl.DataFrame, season: Season, week: int) -> pl.DataFrame:
    """Return one week's rows of a table, without the column `week`.

    The table has the weeks' names, and the argument `week` is a place in the calendar, from 0.
    """
    name = season.book.calendar.names[week]
    return table.filter(week=pl.lit(name).cast(table["week"].dtype)).drop("week")


def winners(season: Season) -> Iterator[str]:
    """Yield a sentence for each part of the season that is over: who won it, or is tied for it."""
    for weeks, teams in season.firsts.items():
        what = f"part {season.parts.index(weeks) + 1}" if season.book.restarts else "the season"
        if len(teams) > 1:
            yield f"{in_a_sentence(teams)} are tied for first place in {what}, until a roll-off."
        else:
            yield f"{teams[0]} won {what}."


def championship(season: Season) -> Iterator[str]:
    """Yield a sentence that names a split season's champion, or else who has the most points.

    There is no sentence until the season is over, or for a season of one part.
    """
    if not season.book.restarts or not season.honours.is_over:
        return
    if season.champion is not None:
        yield f"{season.champion} is the champion."
        return
    teams = season.honours.most_points
    has = "has" if len(teams) == 1 else "have"
    yield f"{in_a_sentence(teams)} {has} the most points in the season. There is no champion yet."


def rolloffs(season: Season) -> Iterator[str]:
    """Yield the result of each roll-off that is bowled, with its teams' pins, in words."""
    unit = "pins" if season.book.is_scratch else "pins with handicap"
    for rolloff in season.rolloffs.partition_by("week"):
        week = name_of_week(season, rolloff["week"][0])
        teams, pins = rolloff["team"], rolloff["pins"]  # the best come first
        outcome = "was level" if pins[0] == pins[1] else f"went to {teams[0]}"
        scores = ", ".join(f"{team} {total:,}" for team, total in zip(teams, pins, strict=True))
        yield f"The roll-off of {week} {outcome}. In {unit}: {scores}."


def open_matches(season: Season) -> Iterator[str]:
    """Yield the sentences that list the matches with no points yet.

    One sentence lists the postponed matches, and another those whose scores have a problem.
    """
    # A match has a row for each of its teams, and is listed once.
    is_first_of_match = (pl.col("team") < pl.col("opponent")).fill_null(True)
    waiting = season.results.filter("waits", is_first_of_match)
    for is_postponed, words in ((True, "Postponed"), (False, "Waiting for scores to be checked")):
        rows = waiting.filter(is_postponed=is_postponed).select("week", "team", "opponent")
        matches = []
        for week, team, opponent in rows.rows():
            teams = f"{team} against {opponent}" if opponent else team
            matches.append(f"{name_of_week(season, week)}, {teams}")
        if matches:
            yield f"{words}, with no points yet: {'; '.join(matches)}."


def withdrawals(season: Season) -> dict[str, str]:
    """Return a sentence for each team that has withdrawn, under the team's name."""
    return {
        team: f"{team} withdrew after {name_of_week(season, last_week)}."
        for team, last_week in withdrawn_teams(season).items()
    }


def announcements(season: Season) -> list[str]:
    """Return the league's news that the standings do not show, as sentences for all its bowlers.

    They tell of winners, roll-offs, matches with no points yet, and teams that have withdrawn.
    """
    return [
        *winners(season),
        *championship(season),
        *rolloffs(season),
        *open_matches(season),
        *withdrawals(season).values(),
    ]


def standings(season: Season, table: pl.DataFrame) -> TitledTable:
    """Return a table of standings as bowlers are shown it, with a note on how the teams rank.

    `table` has a row for each team. The result's `title`, and the `key` that names it in a page's
    address, are for the present part of the season. A caller that shows another part's standings
    must replace both.
    """
    title = "Standings"
    if season.latest is not None:
        title += f" after {name_of_week(season, season.latest)}"
    if len(season.parts) > 1:
        title += f", in part {len(season.parts)} of the season"
    rows = table.rename(IN_FULL).select(STANDINGS)
    order = "points, and then by pins" if table["points"].count() else "pins"
    note = f"Teams rank by {order} with handicap. The highs and the average are scratch."
    if season.book.is_scratch:
        rows = rows.drop("pins_with_handicap")
        note = f"Teams rank by {order}."
    if season.firsts:
        note += " Pins do not decide a final first place."
    return TitledTable("standings", title, rows, note)


def season_standings(season: Season, table: pl.DataFrame) -> TitledTable:
    """Return a split season's standings for all its parts together, as bowlers are shown them.

    `table` holds those standings. Once the season is over, a note says what decides the places.
    """
    note = ""
    if season.honours.playoff:
        note = "The playoff's teams take the first places, and the others rank by points."
    elif season.champion is not None:
        note = "The champion is first, and the others rank by points."
    elif season.honours.is_over:
        note = "These places go by points, and do not decide the champion."
    return TitledTable("season", "All parts together", standings(season, table).rows, note)


def adjustments(season: Season) -> TitledTable:
    """Return the adjustments whose week has come, with their reasons."""
    counted = season.counted_adjustments
    weeks = pl.Series(season.book.calendar.names, dtype=pl.String).gather(counted["week"])
    rows = counted.with_columns(week=weeks).select("week", "team", "points", "reason")
    where = "the standings of their week's part" if season.book.restarts else "the standings"
    note = f"These are included in the points won, in {where}."
    return TitledTable("adjustments", "Adjustments", rows, note)


def results(season: Season, matches: pl.DataFrame, week: int) -> TitledTable:
    """Return each team's result in one week, under a title that names the week.

    `matches` has a row for each team in each week, with its opponent, games, series and points.
    `week` is an index in the calendar.
    """
    title = f"Results of {week_in_words(season, week)}"
    if not season.book.is_scratch:
        title += ", with handicap"
    return TitledTable("matches", title, of_week(matches, season, week))


def leaders(table: pl.DataFrame) -> Iterator[TitledTable]:
    """Split the table of leaders into titled tables: the bowlers', each group's and the teams'.

    A row is one place in one award, with its `award`, `place`, `name` and `value`.
    """
    if "group" not in table:
        table = table.with_columns(group=pl.lit(None, pl.String))
    is_of_teams = pl.col("award").str.starts_with("team ")
    award = pl.col("award").str.strip_prefix("team ").map_elements(capitalised, pl.String)
    columns = [award, "place", "name", "value"]
    by_group = table.filter(~is_of_teams).group_by("group", maintain_order=True)
    for number, ((group,), rows) in enumerate(by_group):
        if group is None:
            note = "An average needs two thirds of the games. The most improved is in pins a game."
            yield TitledTable("leaders", "Leaders", rows.select(columns), note)
        else:
            yield TitledTable(f"group-{number}-leaders", f"Leaders: {group}", rows.select(columns))
    of_teams = table.filter(is_of_teams)
    if len(of_teams):
        yield TitledTable("team-leaders", "Team leaders", of_teams.select(columns))


def handicap_shown(season: Season) -> str | None:
    """Say which handicap the lists of bowlers show: "next", "last" or "final".

    It is the "last" one used if the sheet records handicaps and the league gives no formula.
    Otherwise it is the "next" week's, or the "final" one once the schedule has run out.
    A scratch league shows no handicap, and gets None.
    """
    if season.book.is_scratch:
        return None
    if season.book.uses_recorded_handicaps:
        return "last"
    return "final" if season.book.has_schedule and season.next_week is None else "next"


# On paper


def as_printed(value: Cell | None) -> Cell:
    """Return a value for print: 18.0 as 18, a fraction to three places, and None as blank."""
    if isinstance(value, float):
        return int(value) if value.is_integer() else round(value, 3)
    return "" if value is None else value


def filled_columns(table: pl.DataFrame) -> list[str]:
    """Return the names of the table's columns that have at least one value."""
    return [column.name for column in table if column.count()]


def grid_of(columns: Sequence[str], rows: Sequence[Row], **headings: str) -> Grid:
    """Return these columns of the rows as a table to print.

    A column's heading is made from its name, unless a keyword gives another: `bowler="Owls"`.
    """
    return Grid(
        headings=[headings.get(column, as_heading(column)) for column in columns],
        rows=[[as_printed(row.get(column)) for column in columns] for row in rows],
        names=[number for number, column in enumerate(columns) if column in WORD_COLUMNS],
    )


def printed(listing: TitledTable) -> Passage:
    """Return a titled table as a section to print, without its empty columns."""
    grid = grid_of(filled_columns(listing.rows), listing.rows.to_dicts())
    return Passage(listing.title, [grid] if grid.rows else [], listing.note)


def printed_standings(season: Season, tables: Mapping[str, pl.DataFrame]) -> Iterator[Passage]:
    """Yield the sections that open the printed sheet: the standings, news and adjustments.

    `tables` holds the season's tables under their names. A season that has restarted also gets the
    standings of all its parts together.
    """
    yield printed(standings(season, tables["standings"]))
    lines = [[sentence] for sentence in announcements(season)]
    if lines:
        heading = f"After {name_of_week(season, season.latest or 0)}"
        yield Passage("Announcements", [Grid([heading], lines, names=[0])])
    yield printed(adjustments(season))
    if len(season.parts) > 1:
        yield printed(season_standings(season, tables["parts"].filter(part="season")))


def printed_results(season: Season, matches: pl.DataFrame, week: int) -> Passage:
    """Return the section to print with one week's results.

    `matches` has a row for each team in each week, and `week` is an index in the calendar. Each
    match is printed on one line, with its two teams side by side. In a league with no opponents,
    each team has a line.
    """
    listing = results(season, matches, week)
    table = listing.rows
    if len(filled_columns(table.select(GAME_COLUMNS))) > MOST_GAMES_SHOWN:
        table = table.drop(GAME_COLUMNS)
    if not table["opponent"].count():
        return printed(listing._replace(rows=table))

    figures = filled_columns(table.drop("team", "opponent"))
    their_headings = {f"their {column}": as_heading(column) for column in figures}
    postponed = set(season.results.filter("is_postponed", week=week)["team"])
    unprinted = {row["team"]: row for row in table.to_dicts()}
    lines = []
    for team in list(unprinted):
        if team not in unprinted:  # it stands on its opponent's line
            continue
        ours = unprinted.pop(team)
        theirs = unprinted.pop(ours["opponent"], {})
        if team in postponed:
            ours["opponent"] += " (postponed)"
        lines.append(ours | {f"their {column}": cell for column, cell in theirs.items()})
    columns = ["team", *figures, "opponent", *their_headings]
    return Passage(listing.title, [grid_of(columns, lines, **their_headings)])


def note_on_match(teams: Mapping[str, OffNight | None]) -> str | None:
    """Return the note that is printed beside a match that will not be bowled as usual, or None.

    `teams` holds each team of the match, with the reason why it will not bowl as usual, if any.

    >>> note_on_match({"Owls": OffNight.FORFEIT, "Foxes": None})
    'Owls will forfeit'
    """
    if all(why is OffNight.AHEAD for why in teams.values()):
        return capitalised(OffNight.AHEAD)
    return "; ".join(f"{team} {why}" for team, why in teams.items() if why) or None


def printed_lanes(season: Season, schedule: pl.DataFrame, week: int) -> Passage:
    """Return the section to print that lists a coming week's matches and lanes.

    `schedule` has a row for each match of the season, and `week` is an index in the calendar. A
    match that will not be bowled as usual gets a note, such as "Owls will forfeit".
    """
    rows = of_week(schedule, season, week).select("lanes", "team", "opponent")
    unusual = off_nights(season)
    notes = []
    for pair in season.matches.filter(week=week).select("team", "opponent").rows():
        reasons = {team: unusual.get((week, team)) for team in pair if team is not None}
        notes.append(note_on_match(reasons))
    rows = rows.with_columns(note=pl.Series(notes, dtype=pl.String))
    what = "Lanes" if rows["lanes"].count() else "Matches"
    return printed(TitledTable("lanes", f"{what} for {week_in_words(season, week)}", rows))


def present_bowlers(season: Season, bowlers: pl.DataFrame) -> pl.DataFrame:
    """Return the rows of `bowlers`, a table with one for each bowler, for those in the league now.

    A bowler who has left is dropped. One who has yet to join a team is dropped too if they have no
    game, and otherwise is marked as a `substitute`.
    """
    status = season.bowlers.select("bowler", "left", "to_come", "substitute")
    rows = bowlers.drop("left", "to_come", "substitute", strict=False)
    rows = rows.join(status, "bowler", maintain_order="left")
    rows = rows.filter(~pl.col("left"), ~pl.col("to_come") | (pl.col("games") > 0))
    return rows.with_columns(pl.col("substitute") | pl.col("to_come"))


def printed_rosters(season: Season, bowlers: pl.DataFrame) -> Iterator[Passage]:
    """Yield the section with a table of each team's bowlers, and then one for any substitutes.

    `bowlers` has a row for each bowler, with their games, pins, average, handicap and highs. Their
    scores of the latest week are printed beside those. If a bowler's entering average still sets
    the handicap, it is shown with a star instead of the season's average.
    """
    rows = present_bowlers(season, bowlers).to_dicts()
    handicap = handicap_shown(season)
    bowled = season.entries.filter(kind="bowled", week=season.latest or 0)
    last_games = dict(bowled.group_by("bowler").agg("scratch").rows())
    note = NEXT_HANDICAPS if handicap == "last" else ""
    for row in rows:
        row["last_games"] = "  ".join(map(str, last_games.get(row["bowler"], []))) or None
        if handicap != "last" and row["average_used"] not in (None, row["average"]):
            row["average"] = f"{row['average_used']}*"
            note = "* The entering average, which stands until the bowler is established."

    figures = [name for name in ROSTER_FIGURES if any(row[name] is not None for row in rows)]
    if handicap is None and "handicap" in figures:
        figures.remove("handicap")
    columns = ["bowler", *figures]
    headings = {"handicap": "Last handicap"} if handicap == "last" else {}
    if last_games:
        headings["last_games"] = f"Games of {name_of_week(season, season.latest or 0)}"

    grids = [
        grid_of(columns, members, bowler=team, **headings)
        for team, members in regulars_by_team(season, rows).items()
    ]
    title = ROSTER_TITLES[handicap] if "average" in figures else "Bowlers"
    yield Passage(title, grids, note)
    substitutes = [row for row in rows if row["substitute"]]
    if substitutes:
        yield Passage("Substitutes", [grid_of(columns, substitutes, bowler="Bowler", **headings)])


def regulars_by_team(season: Season, bowlers: Sequence[Row]) -> dict[str, list[Row]]:
    """Group the bowlers who are not substitutes under the heading of their team's table.

    The heading is the team's name. In a league with no teams, all come under "Bowler".
    """
    teams: dict[str, list[Row]] = {}
    for row in bowlers:
        if not row["substitute"]:
            heading = (row["team"] or "No team") if season.book.has_teams else "Bowler"
            teams.setdefault(heading, []).append(row)
    return teams


def place_in_words(rows: pl.DataFrame) -> str:
    """Return the text for one place in an award: its figure, and then all who share the place.

    `rows` has their `name` and `value`. A long tie ends in a count, such as "and 3 more".

    >>> place_in_words(pl.DataFrame({"name": ["Bowler A", "Bowler B"], "value": [245, 245]}))
    '245  Bowler A, Bowler B'
    """
    names = rows["name"].to_list()
    if not names:
        return ""
    if len(names) > MOST_NAMES_TIED:
        shown = names[: MOST_NAMES_TIED - 1]
        names = [*shown, f"and {len(names) - len(shown)} more"]
    return f"{rows['value'][0]}  {', '.join(names)}"


def printed_leaders(listing: TitledTable) -> Passage:
    """Return a table of leaders as a section to print, with an award's three places on a line."""
    lines = []
    for rows in listing.rows.partition_by("award"):
        places = [place_in_words(rows.filter(place=place)) for place in PLACES]
        lines.append([rows["award"][0], *places])
    headings = ["Award", *PLACES.values()]
    grid = Grid(headings, lines, names=list(range(len(headings))))
    return Passage(listing.title, [grid], listing.note)


def wall_of(season: Season, tables: Mapping[str, pl.DataFrame]) -> Printout:
    """Return the sheet to print for the league's wall: standings, results, lanes and averages.

    `tables` holds the season's tables under their names. An empty section is left out.
    """
    sections: list[Passage] = []
    latest = season.latest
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
