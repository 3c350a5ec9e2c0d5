"""A season's tables, such as its standings, matches, bowlers and leaders.

`BUILDERS`, near the end, names the function that makes each table. `read_league` reads the season
that they are made from.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack

import polars as pl

from pinset.bowlers.figures import of_scores
from pinset.bowlers.sheets import held, read_sheets
from pinset.files.atomic import Pathlike
from pinset.files.ledger import Ledger
from pinset.files.names import made_room, one_spelling
from pinset.files.opening import Source
from pinset.files.output import Destination, table_writer
from pinset.games.settings import LEAGUE_FORMS, read_setup
from pinset.leagues.entries import SIDE, is_among
from pinset.leagues.findings import SPOT
from pinset.leagues.honours import Places
from pinset.leagues.odds import next_odds
from pinset.leagues.own_columns import with_own_columns_filled
from pinset.leagues.schedule import BYE
from pinset.leagues.season import Season, is_in_weeks, season_of
from pinset.leagues.title import title_table
from pinset.options import LEAGUE_TABLES, Options

WITHOUT_TEAMS = ("bowlers", "leaders")
"""The tables that a league with no teams can have."""
OF_MATCHES = ["games_won", "games_lost", "points_lost"]
"""The columns of the standings that only matches can fill."""
BOWLER_FIGURES = (
    "bowler",
    "team",
    "games",
    "pins",
    "average",
    "handicap",
    "high_game",
    "high_series",
)
"""The first columns of the table of bowlers, which a league's page shows too."""
LEADING_PLACES = 3
"""How many places of each award are listed."""
SHARE_OF_GAMES = 2 / 3
"""An award for an average needs this share of the games that the busiest team has bowled."""
FIRST_GAMES = 9
"""A bowler with no entering average is judged most improved against so many first games."""

Award = tuple[str, pl.DataFrame]
"""An award's name, and the `name` and `value` of everyone who competes for it."""

week, team, kind = map(pl.col, ("week", "team", "kind"))
scratch = pl.col("scratch").cast(pl.Int64)
with_handicap = scratch + pl.col("handicap_used")


def team_games(season: Season) -> pl.DataFrame:
    """Return a row for each game that a team bowled on a night with no problem.

    A row has the `week`, `team`, the game's `number`, any `after` week, and the team's `scratch`
    and `handicap_used`. Those two are 0 unless the game `is_played`, as a forfeited game is not.
    """
    entries = season.entries.join(season.results.filter("is_sound"), SIDE, "semi")
    pins = pl.col("scratch", "handicap_used") * pl.col("is_played")
    return entries.group_by(*SIDE, "number").agg(
        pins.sum(), pl.col("is_played").any(), pl.first("after")
    )


def figures_of(games: pl.DataFrame, who: str, score: pl.Expr, season: Season) -> pl.DataFrame:
    """Return each bowler's or team's games, pins, average, high game and high series.

    `who` names the column of `games` to group by: "bowler" or "team". `score` gives each game's
    pins, scratch or with handicap. Only a night of the league's usual length counts as a series.
    """
    # `after` keeps games that were bowled out of turn in a series of their own.
    nights = games.select(who, night="week", series="after", score=score)
    return of_scores(nights, who, season.games_a_night).rename({"high": "high_game"})


def with_week_names(table: pl.DataFrame, season: Season) -> pl.DataFrame:
    """Return the table with each `week` as the league names it, and not as its place from 0.

    The column holds integers if every week's name is a number that fits one, and otherwise text.
    """
    names = pl.Series(season.book.calendar.names, dtype=pl.String)
    numbers = names.cast(pl.Int64, strict=False)
    if all(map(str.isdecimal, names)) and not numbers.has_nulls():
        names = numbers
    return table.with_columns(week=names.gather(table["week"]))


def waiting_for(season: Season, weeks: range) -> dict[str, list[str]]:
    """Return the words for each team's matches that have no points yet, under the team's name.

    The words come in pieces, so that a page can link each opponent's name. An example is
    `["week 3 against ", "Owls", "; ", "week 5 against ", "Foxes"]`.
    """
    waiting = with_week_names(season.results.filter("waits", is_in_weeks(weeks)), season)
    pieces = defaultdict[str, list[str]](list)
    for week_name, name, opponent in waiting.select(*SIDE, "opponent").rows():
        if pieces[name]:
            pieces[name].append("; ")
        if opponent:
            pieces[name] += [f"week {week_name} against ", opponent]
        else:
            pieces[name].append(f"week {week_name}")
    return pieces


def place_in_standings(first_places: Places) -> pl.Expr:
    """Return an expression for each team's place in the standings, from 1.

    The teams in `first_places` come first, in that order, whatever their figures. The others rank
    by the column `points`, and then by `handicap_pins`. Teams that are level share a place.
    """
    # `ahead` is greatest for the winner, less for each later of `first_places`, and 0 for the rest.
    ahead = pl.lit(0)
    for height, teams in enumerate(reversed(first_places), 1):
        ahead = pl.when(is_among(team, teams)).then(height).otherwise(ahead)
    figures = pl.when(ahead == 0).then(pl.col("points", "handicap_pins"))
    merit = pl.struct(ahead.alias("ahead"), figures) if first_places else pl.struct(figures)
    return merit.rank("min", descending=True).cast(pl.Int64)


def first_places_in(season: Season, weeks: range) -> Places:
    """Return the teams that have won the top places in these weeks, as a list for each place.

    `weeks` are those of one part, or of the whole season. For example, `[["Owls"], ["Foxes"]]`
    means that Owls came first and Foxes second. Tied teams share a list. The result is empty until
    the places are final.
    """
    if weeks == range(season.weeks_counted) and season.honours.is_over:
        return season.honours.first_places
    if weeks in season.firsts:
        return [season.firsts[weeks]]
    return []


def standings_of(season: Season, weeks: range) -> pl.DataFrame:
    """Return the standings over these weeks, which are those of one part or of the whole season.

    Teams rank by points, and then by pins with handicap, with two exceptions. Once a part is over,
    teams that are level on points share first place unless a roll-off has parted them. And in the
    whole season's standings, a playoff's teams take the first places.

    Without a schedule, the figures that need matches are blank.
    """
    book = season.book
    in_weeks = is_in_weeks(weeks)
    games = team_games(season).filter(in_weeks, "is_played")
    pieces = waiting_for(season, weeks)
    waiting = ["".join(pieces.get(name, [])) or None for name in book.teams]
    table = pl.DataFrame(
        {"team": book.teams, "waiting": waiting}, {"team": pl.String, "waiting": pl.String}
    )
    for figures in (
        season.points.filter(in_weeks).group_by("team").agg(pl.sum("points").round(3)),
        season.results.filter(in_weeks).group_by("team").agg(pl.sum(*OF_MATCHES).round(3)),
        figures_of(games, "team", scratch, season),
        games.group_by("team").agg(handicap_pins=with_handicap.sum()),
    ):
        table = table.join(figures, "team", "left")
    table = table.with_columns(pl.col("points", *OF_MATCHES, "pins", "handicap_pins").fill_null(0))
    table = table.with_columns(place=place_in_standings(first_places_in(season, weeks)))
    table = table.sort("place", -pl.col("handicap_pins"), "team")
    if book.schedule is None:
        has_points = book.options.rank_points or len(season.counted_adjustments)
        unknown = OF_MATCHES if has_points else ["points", *OF_MATCHES]
        table = table.with_columns(pl.lit(None, pl.Float64).alias(name) for name in unknown)
    return table.select(
        "place",
        "team",
        "points",
        "games_won",
        "games_lost",
        "pins",
        "handicap_pins",
        "high_game",
        "high_series",
        "waiting",
        "points_lost",
        "average",
    )


def standings_table(season: Season) -> pl.DataFrame:
    """Return the standings of the present part of the season."""
    return standings_of(season, season.parts[-1])


def parts_table(season: Season) -> pl.DataFrame:
    """Return the standings of each part that has begun, and then those of the whole season.

    The first column, `part`, says which standings a row belongs to: "1", "2" and on, or "season".
    """
    parts = {str(number): weeks for number, weeks in enumerate(season.parts, 1)}
    parts["season"] = range(season.weeks_counted)
    return pl.concat(
        standings_of(season, weeks).select(pl.lit(name).alias("part"), pl.all())
        for name, weeks in parts.items()
    )


def race_table(season: Season) -> pl.DataFrame:
    """Return each team's running `points` and its `place` after each `week` of the present part."""
    points = season.points.filter(is_in_weeks(season.parts[-1]))
    results = points.group_by(SIDE).agg(pl.sum("points"))
    pins = team_games(season).group_by(SIDE).agg(pins=with_handicap.sum())
    teams = pl.Series("team", season.book.teams, pl.String).to_frame()
    table = results.select(week.unique()).join(teams, how="cross")
    table = table.join(results, SIDE, "left").join(pins, SIDE, "left").sort(SIDE)
    so_far = pl.col("points", "pins").fill_null(0).cum_sum().over("team").round(3)
    place = pl.struct("points", "pins").rank("min", descending=True).over("week").cast(pl.Int64)
    table = table.with_columns(so_far).select(*SIDE, "points", place=place)
    return with_week_names(table, season)


def in_each_game(pins: pl.Expr, games: pl.DataFrame) -> list[pl.Expr]:
    """Return the aggregations that turn a night's rows into `game_1`, `game_2` … and `series`.

    They are for a `group_by` of `games`, in which each group is one team's or one bowler's night.
    `pins` is the expression for a game's score. The highest `number` in `games` sets how many
    columns of games there are.
    """
    numbers = range(1, max(games["number"], default=0) + 1)
    each = [pins.filter(number=number).first().alias(f"game_{number}") for number in numbers]
    return [*each, pins.sum().alias("series")]


def matches_table(season: Season) -> pl.DataFrame:
    """Return each team's opponent, games, series and points in each week so far.

    The pins are with handicap, and are 0 in a forfeited game.
    """
    games = team_games(season)
    pins = games.group_by(SIDE).agg(in_each_game(with_handicap, games))
    opponent = pl.when("has_bye").then(pl.lit(BYE)).otherwise("opponent").alias("opponent")
    table = season.results.select(*SIDE, opponent).join(pins, SIDE, "left", maintain_order="left")
    return with_week_names(table.with_columns(season.results["points"]), season)


def schedule_table(season: Season) -> pl.DataFrame:
    """Return the week, date, lanes and teams of each match in the season.

    A position round shows places, such as 1st, until it is the next week. Then it shows teams.
    """
    days = pl.Series(season.book.calendar.days, dtype=pl.Date)
    table = season.matches.select(
        "week",
        date=pl.coalesce(pl.col("day").cast(pl.Date), days.gather(season.matches["week"])),
        lanes=pl.col("lanes").cast(pl.String),
        team="team",
        opponent=pl.col("opponent").fill_null(BYE),
    )
    return with_week_names(table, season)


def recap_table(season: Season) -> pl.DataFrame:
    """Return a row for each bowler in each team's night, with their scratch games.

    A row also has the average and handicap that were used, and any points that the bowler won.
    `absent_games` lists the numbers of the games that the bowler missed, such as "1 2".
    """
    entries = season.entries.filter(team.is_not_null(), kind != "forfeit").sort("number")
    entries = entries.with_columns(pl.coalesce("bowler", "written_name"))
    is_absent = kind == "absent"
    has_points = (pl.col("points").count() > 0) & any(season.book.options.bowler_points)
    missed_games = pl.col("number").filter(is_absent).cast(pl.String)
    table = entries.group_by(*SIDE, "position", "bowler").agg(
        pl.first("number"),
        pl.coalesce("average_used", "scratch").first().alias("average"),
        pl.first("handicap_used").alias("handicap"),
        *in_each_game(scratch, entries),
        points=pl.when(has_points).then(pl.sum("points").round(3)),
        absent=is_absent.any(),
        substitute=pl.col("substitute").any(),
        absent_games=missed_games.str.join(" ").replace("", None),
    )
    order = season.results.select(SIDE).with_row_index("order")
    table = table.join(order, SIDE).sort("order", "position", "number").drop("order", "number")
    return with_week_names(table.cast({pl.Int32: pl.Int64}), season)


def league_bowlers_table(season: Season) -> pl.DataFrame:
    """Return each bowler's games, pins, average, handicap and highs, with team-mates together.

    Any further columns of the roster, such as a phone number, follow those figures.
    """
    roster = season.book.roster
    figures = figures_of(season.bowled, "bowler", scratch, season)
    table = season.bowlers.join(figures, "bowler", "left", maintain_order="left")
    columns = [*BOWLER_FIGURES, "average_used"]
    if roster is not None or table["substitute"].any():
        columns.append("substitute")
    if table["left"].any():
        columns.append("left")
    table = table.with_columns(pl.col("games", "pins").fill_null(0)).select(columns)
    if roster is not None:
        extras = extra_roster_columns(roster, taken=table.columns)
        table = table.join(extras, "bowler", "left", maintain_order="left")
    first_row_of_team = pl.int_range(pl.len()).min().over("team")
    return table.sort(first_row_of_team, maintain_order=True)


def extra_roster_columns(roster: pl.DataFrame, taken: list[str]) -> pl.DataFrame:
    """Return a row for each `bowler`, with the roster's further columns, such as a phone number.

    An empty column is left out. A column whose name is among those `taken` gets another name.
    """
    extras = with_own_columns_filled(roster).drop(
        *SPOT, "team", "average", "is_sound", "lineup_position", "first_week", "last_week"
    )
    extras = extras.unique("bowler", keep="first")
    in_use = [column.name for column in extras if column.count() or column.name == "bowler"]
    extras = extras.select(in_use)
    extras.columns = ["bowler", *made_room(extras.columns[1:], taken)]
    return extras


def awards(season: Season) -> Iterator[Award]:
    """Yield each award's title, with a table of the `name` and `value` of all who compete for it.

    A bowler who is only a substitute wins no award, and a roll-off's games count in none. If a
    regular bowls as a substitute, those games count for their average, but not for their high game
    or high series.
    """
    qualifying_mean = mean_with_enough_games(season)
    regulars = season.bowlers.filter(~pl.col("substitute"))
    bowled = season.entries.filter(kind == "bowled").join(regulars, "bowler", "semi")
    for_own_team = bowled.filter(~pl.col("substitute"))
    yield from high_awards(season, "bowler", bowled, for_own_team, qualifying_mean)
    yield "most improved", improvements(season, bowled, qualifying_mean)
    games = team_games(season).filter("is_played")
    yield from high_awards(season, "team", games, games, qualifying_mean)


def mean_with_enough_games(season: Season) -> pl.Expr:
    """Return an expression for a mean score, which is null if it has too few games for an award.

    The expression reads a bowler's or team's columns `mean` and `games`. An award needs
    `SHARE_OF_GAMES` of the games that the busiest team has bowled.
    """
    entries = season.entries.filter(week < season.weeks_counted)
    games_by_team = entries.unique([*SIDE, "number"]).group_by("team").len()["len"]
    games_needed = SHARE_OF_GAMES * max(games_by_team, default=0)
    return pl.when(pl.col("games") >= games_needed).then("mean")


def high_awards(
    season: Season,
    who: str,
    for_average: pl.DataFrame,
    for_highs: pl.DataFrame,
    qualifying_mean: pl.Expr,
) -> Iterator[Award]:
    """Yield the awards for high average, game and series: scratch, and then with any handicap.

    `who` is "bowler" or "team". `for_average` holds the games that count for the average, and
    `for_highs` the games that count for the high game and series. `qualifying_mean` is an
    expression for the mean score, which is null for anyone with too few games to compete.
    """
    title = "team high" if who == "team" else "high"
    scores = {"": scratch}
    if not season.book.is_scratch:
        scores[" with handicap"] = with_handicap
    for ending, score in scores.items():
        averages = figures_of(for_average, who, score, season)
        highs = figures_of(for_highs, who, score, season)
        yield f"{title} average{ending}", averages.select(name=who, value=qualifying_mean)
        yield f"{title} game{ending}", highs.select(name=who, value="high_game")
        yield f"{title} series{ending}", highs.select(name=who, value="high_series")


def improvements(season: Season, bowled: pl.DataFrame, qualifying_mean: pl.Expr) -> pl.DataFrame:
    """Return each bowler's `name`, and as the `value` how many pins a game they have improved by.

    `bowled` has the entries that count. `qualifying_mean` is an expression for a bowler's mean
    score, which is null if they have too few games to compete.

    That mean is compared with the entering average. A bowler who has none is compared with their
    own first games. The value is null for a gain under one pin, or too few games.
    """
    starts = bowled.group_by("bowler").agg(first_games=scratch.head(FIRST_GAMES).mean())
    figures = figures_of(bowled, "bowler", scratch, season).join(starts, "bowler")
    entering = pl.Series(map(season.book.entering.get, figures["bowler"]), dtype=pl.Float64)
    gain = (qualifying_mean - pl.coalesce(entering, "first_games")).round(9)
    return figures.select(name="bowler", value=pl.when(gain >= 1).then(gain))


def leaders_table(season: Season) -> pl.DataFrame:
    """Return the first three places in each award: for the whole league, and then for each group.

    A group is a set of bowlers that the roster names, such as juniors.
    An average is shown without its fraction, but the fraction still breaks a tie.
    """
    value = pl.col("value")
    roster = season.book.roster
    contenders = pl.concat(
        figures.select(order=order, award=pl.lit(award), name="name", value=value.cast(pl.Float64))
        for order, (award, figures) in enumerate(awards(season))
    )
    contenders = contenders.drop_nulls().with_columns(group=pl.lit(None, pl.String))
    has_groups = roster is not None and roster["group"].count() > 0
    if roster is not None and has_groups:
        groups = roster.select(name="bowler", group="group").drop_nulls()
        of_bowlers = contenders.filter(~pl.col("award").str.starts_with("team")).drop("group")
        groups = groups.with_columns(pl.col("group").replace(one_spelling(groups["group"])))
        contenders = pl.concat([contenders, of_bowlers.join(groups.unique(), "name")])
    place = value.rank("min", descending=True).over("group", "award").cast(pl.Int64)
    leaders = contenders.with_columns(place=place).filter(pl.col("place") <= LEADING_PLACES)
    table = leaders.sort("group", "order", "place", "name").select(
        "award", "place", "name", value.floor().cast(pl.Int64), "group"
    )
    return table if has_groups else table.drop("group")


def odds_table(season: Season) -> pl.DataFrame:
    """Return each team's chance to win a game next week, and the points that it can expect."""
    return with_week_names(next_odds(season), season)


BUILDERS: dict[str, Callable[[Season], pl.DataFrame]] = {
    "standings": standings_table,
    "matches": matches_table,
    "bowlers": league_bowlers_table,
    "leaders": leaders_table,
    "odds": odds_table,
    "schedule": schedule_table,
    "recap": recap_table,
    "parts": parts_table,
    "title": title_table,
}


def offered(season: Season) -> tuple[str, ...]:
    """Return the names of the tables that this league can have. Most of the tables need teams."""
    return tuple(LEAGUE_TABLES) if season.book.has_teams else WITHOUT_TEAMS


def tables_of(season: Season, names: Iterable[str]) -> dict[str, pl.DataFrame]:
    """Build the season's tables that have these names, and return each under its name."""
    return {name: BUILDERS[name](season) for name in names}


def read_league(source: Source, options: Options) -> tuple[Season, Ledger]:
    """Read a league's book or sheet, and return its season and the ledger of problems and notes."""
    setup = read_setup([source], options, *LEAGUE_FORMS)
    season = season_of(held(read_sheets(setup)), setup)
    return season, season.book.findings.told()


def post_all(season: Season, outputs: Mapping[str, Destination], workbook: Pathlike) -> None:
    """Write all of a league's files for the workflow: each table, and the workbook to post.

    `outputs` says where to write each table, under the table's name, and must name them all.
    `workbook` is the posting's path. A table that this league cannot have is written with no rows,
    and is left out of the workbook.
    """
    from pinset.leagues.postings import write_workbook

    tables = tables_of(season, outputs)
    with ExitStack() as stack:
        for name, output in outputs.items():
            write = stack.enter_context(table_writer(output, tables[name].columns))
            write(tables[name])
        posted_tables = {name: tables[name] for name in offered(season)}
        write_workbook(posted_tables, season, workbook, is_posted=True)
