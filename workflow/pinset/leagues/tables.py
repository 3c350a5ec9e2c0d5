"""The fourth step: a season's tables, and writing them out."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack

import polars as pl

from pinset.bowlers.figures import of_scores
from pinset.bowlers.history import held, read_sheets
from pinset.files.atomic import Pathlike
from pinset.files.ledger import Ledger
from pinset.files.names import made_room, one_spelling
from pinset.files.opening import Source
from pinset.files.output import Destination, table_writer
from pinset.games.settings import LEAGUE_FORMS, read_setup
from pinset.leagues.book import BYE, SIDE, is_among
from pinset.leagues.findings import SPOT
from pinset.leagues.honours import Places
from pinset.leagues.odds import next_odds
from pinset.leagues.own_columns import with_own_columns_filled
from pinset.leagues.season import Season, is_in_weeks, season_of
from pinset.leagues.title import title_table
from pinset.options import LEAGUE_TABLES, Options

WITHOUT_TEAMS = ("bowlers", "leaders")
OF_MATCHES = ["games_won", "games_lost", "points_lost"]
LEADING_PLACES = 3
SHARE_OF_GAMES = 2 / 3
"""Of those that the busiest team has bowled, for an award for an average."""
FIRST_GAMES = 9
"""These stand for an entering average, for a bowler who has none."""

week, team, kind = map(pl.col, ("week", "team", "kind"))
scratch = pl.col("scratch").cast(pl.Int64)
with_handicap = scratch + pl.col("handicap_used")


def team_games(season: Season) -> pl.DataFrame:
    """A row for each game of each sound night: the team's `scratch` and `handicap_used`, which are
    0 unless the game `is_played`."""
    entries = season.entries.join(season.results.filter("is_sound"), SIDE, "semi")
    pins = pl.col("scratch", "handicap_used") * pl.col("is_played")
    return entries.group_by(*SIDE, "number").agg(
        pins.sum(), pl.col("is_played").any(), pl.first("after")
    )


def figures_of(games: pl.DataFrame, who: str, score: pl.Expr, season: Season) -> pl.DataFrame:
    """A series is a night of the league's usual number of games."""
    nights = games.select(who, night="week", series="after", score=score)
    return of_scores(nights, who, season.games_a_night).rename({"high": "high_game"})


def with_week_names(table: pl.DataFrame, season: Season) -> pl.DataFrame:
    """Weeks are numbers, unless some have names or are dates, or have too many digits."""
    names = pl.Series(season.book.calendar.names, dtype=pl.String)
    numbers = names.cast(pl.Int64, strict=False)
    if all(map(str.isdecimal, names)) and not numbers.has_nulls():
        names = numbers
    return table.with_columns(week=names.gather(table["week"]))


def waiting_for(season: Season, weeks: range) -> dict[str, list[str]]:
    """Each team's matches that have no points yet, as a sentence in pieces, so that a page can
    link an opponent's name."""
    results = season.results.filter("waits", is_in_weeks(weeks))
    pieces = defaultdict[str, list[str]](list)
    for when, name, opponent in with_week_names(results, season)[*SIDE, "opponent"].rows():
        pieces[name] += ["; "] if pieces[name] else []
        pieces[name] += [f"week {when} against ", opponent] if opponent else [f"week {when}"]
    return pieces


def place_in_standings(first_places: Places) -> pl.Expr:
    """Return each team's place: by points and then pins with handicap, after the `first_places`."""
    ahead = pl.lit(0)
    for height, teams in enumerate(reversed(first_places), 1):
        ahead = pl.when(is_among(team, teams)).then(height).otherwise(ahead)
    figures = pl.when(ahead == 0).then(pl.col("points", "handicap_pins"))
    merit = pl.struct(ahead.alias("ahead"), figures) if first_places else pl.struct(figures)
    return merit.rank("min", descending=True).cast(pl.Int64)


def standings_of(season: Season, weeks: range) -> pl.DataFrame:
    """Return the standings of one part, or of the whole season.

    Pins do not settle a final first place, and a playoff's teams take the season's first places.
    """
    book, in_weeks = season.book, is_in_weeks(weeks)
    games = team_games(season).filter(in_weeks, "is_played")
    pieces = waiting_for(season, weeks)
    waiting = ["".join(pieces.get(name, "")) or None for name in book.teams]
    table = pl.DataFrame(
        [book.teams, waiting], {"team": pl.String, "waiting": pl.String}, orient="col"
    )
    for figures in (
        season.points.filter(in_weeks).group_by("team").agg(pl.sum("points").round(3)),
        season.results.filter(in_weeks).group_by("team").agg(pl.sum(*OF_MATCHES).round(3)),
        figures_of(games, "team", scratch, season),
        games.group_by("team").agg(handicap_pins=with_handicap.sum()),
    ):
        table = table.join(figures, "team", "left")
    table = table.with_columns(pl.col("points", *OF_MATCHES, "pins", "handicap_pins").fill_null(0))
    if weeks == range(season.parts[-1].stop) and season.honours.is_over:
        first_places = season.honours.first_places
    else:
        first_places = [season.firsts[weeks]] if weeks in season.firsts else []
    table = table.with_columns(place=place_in_standings(first_places))
    table = table.sort("place", -pl.col("handicap_pins"), "team")
    if book.schedule is None:
        has_points = book.options.rank_points or len(season.counted_adjustments)
        unknown = OF_MATCHES if has_points else ["points", *OF_MATCHES]
        table = table.with_columns(pl.lit(None, pl.Float64).alias(name) for name in unknown)
    pins = ["pins", "handicap_pins", "high_game", "high_series"]
    won = ["points", "games_won", "games_lost"]
    return table.select("place", "team", *won, *pins, "waiting", "points_lost", "average")


def standings_table(season: Season) -> pl.DataFrame:
    return standings_of(season, season.parts[-1])


def parts_table(season: Season) -> pl.DataFrame:
    """Each part that has begun, and then the whole season."""
    parts = {str(number): weeks for number, weeks in enumerate(season.parts, 1)}
    parts["season"] = range(season.parts[-1].stop)
    return pl.concat(
        standings_of(season, weeks).select(pl.lit(name).alias("part"), pl.all())
        for name, weeks in parts.items()
    )


def race_table(season: Season) -> pl.DataFrame:
    """Each team's `points` and `place` after each `week` of the latest part."""
    points = season.points.filter(is_in_weeks(season.parts[-1]))
    results = points.group_by(SIDE).agg(pl.sum("points"))
    pins = team_games(season).group_by(SIDE).agg(pins=with_handicap.sum())
    teams = pl.Series("team", season.book.teams, pl.String).to_frame()
    table = results.select(week.unique()).join(teams, how="cross")
    table = table.join(results, SIDE, "left").join(pins, SIDE, "left").sort(SIDE)
    so_far = pl.col("points", "pins").fill_null(0).cum_sum().over("team").round(3)
    place = pl.struct("points", "pins").rank("min", descending=True).over("week").cast(pl.Int64)
    return with_week_names(table.with_columns(so_far).select(*SIDE, "points", place=place), season)


def in_each_game(pins: pl.Expr, games: pl.DataFrame) -> list[pl.Expr]:
    """For a night's games: the columns `game_1`, `game_2` … and `series`."""
    numbers = range(1, max(games["number"], default=0) + 1)
    each = [pins.filter(number=number).first().alias(f"game_{number}") for number in numbers]
    return [*each, pins.sum().alias("series")]


def matches_table(season: Season) -> pl.DataFrame:
    """A row for each team in each week. The pins are with handicap, and 0 in a forfeited game."""
    games = team_games(season)
    pins = games.group_by(SIDE).agg(in_each_game(with_handicap, games))
    opponent = pl.when("has_bye").then(pl.lit(BYE)).otherwise("opponent").alias("opponent")
    table = season.results.select(*SIDE, opponent).join(pins, SIDE, "left", maintain_order="left")
    return with_week_names(table.with_columns(season.results["points"]), season)


def schedule_table(season: Season) -> pl.DataFrame:
    """A row for each match. A position round has its teams once the week before it counts."""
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
    """A row for each bowler in each team's night, with their scratch games."""
    entries = season.entries.filter(team.is_not_null(), kind != "forfeit").sort("number")
    entries = entries.with_columns(pl.coalesce("bowler", "written_name"))
    is_absent, has_points = kind == "absent", any(season.book.options.bowler_points)
    table = entries.group_by(*SIDE, "position", "bowler").agg(
        pl.first("number"),
        pl.coalesce("average_used", "scratch").first().alias("average"),
        pl.first("handicap_used").alias("handicap"),
        *in_each_game(scratch, entries),
        points=pl.when((pl.col("points").count() > 0) & has_points).then(pl.sum("points").round(3)),
        absent=is_absent.any(),
        substitute=pl.col("substitute").any(),
        absent_games=pl.col("number")
        .filter(is_absent)
        .cast(pl.String)
        .str.join(" ")
        .replace("", None),
    )
    order = season.results.select(SIDE).with_row_index("order")
    table = table.join(order, SIDE).sort("order", "position", "number").drop("order", "number")
    return with_week_names(table.cast({pl.Int32: pl.Int64}), season)


def league_bowlers_table(season: Season) -> pl.DataFrame:
    """By team. With a roster, its other columns follow."""
    book, bowled = season.book, season.bowled
    table = season.bowlers.join(
        figures_of(bowled, "bowler", scratch, season), "bowler", "left", maintain_order="left"
    )
    table = table.with_columns(pl.col("games", "pins").fill_null(0)).select(
        *("bowler", "team", "games", "pins", "average", "handicap", "high_game", "high_series"),
        "average_used",
        *(["substitute"] if book.roster is not None or table["substitute"].any() else []),
        *(["left"] if table["left"].any() else []),
    )
    if book.roster is not None:
        own = with_own_columns_filled(book.roster).drop(
            *SPOT, "team", "average", "is_sound", "lineup_position", "first_week", "last_week"
        )
        own = own.unique("bowler", keep="first")
        own = own.select(column.name for column in own if column.count() or column.name == "bowler")
        own.columns = ["bowler", *made_room(own.columns[1:], table.columns)]
        table = table.join(own, "bowler", "left", maintain_order="left")
    return table.sort(pl.int_range(pl.len()).min().over("team"), maintain_order=True)


def awards(season: Season) -> Iterator[tuple[str, pl.DataFrame]]:
    """Each award, with every contender's `name` and `value`. A substitute's games win none,
    and nor do a roll-off's."""
    book, bowled = season.book, season.entries.filter(kind == "bowled")
    held = (
        season.entries.filter(week < season.parts[-1].stop)
        .unique([*SIDE, "number"])
        .group_by("team")
        .len()
    )
    mean = pl.when(pl.col("games") >= SHARE_OF_GAMES * max(held["len"], default=0)).then("mean")
    ways = {"": scratch} | ({} if book.is_scratch else {" with handicap": with_handicap})

    def highs(
        games: pl.DataFrame, own: pl.DataFrame, who: str, title: str
    ) -> Iterator[tuple[str, pl.DataFrame]]:
        """An average is of all the `games`, and the highs are of those that are one's `own`."""
        for way, score in ways.items():
            figures, best = (figures_of(some, who, score, season) for some in (games, own))
            yield f"{title} average{way}", figures.select(name=who, value=mean)
            for what in ("game", "series"):
                yield f"{title} {what}{way}", best.select(name=who, value=f"high_{what}")

    bowled = bowled.join(season.bowlers.filter(~pl.col("substitute")), "bowler", "semi")
    yield from highs(bowled, bowled.filter(~pl.col("substitute")), "bowler", "high")
    first_games = scratch.head(FIRST_GAMES).mean()
    starts = bowled.group_by("bowler").agg(first=first_games)
    figures = figures_of(bowled, "bowler", scratch, season).join(starts, "bowler")
    entering = pl.Series(map(book.entering.get, figures["bowler"]), dtype=pl.Float64)
    gain = (mean - pl.coalesce(entering, "first")).round(9)
    yield "most improved", figures.select(name="bowler", value=pl.when(gain >= 1).then(gain))
    games = team_games(season).filter("is_played")
    yield from highs(games, games, "team", "team high")


def leaders_table(season: Season) -> pl.DataFrame:
    """The league's, and then each group's. An average's fraction is dropped, but breaks a tie."""
    value, roster = pl.col("value"), season.book.roster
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
    return leaders.sort("group", "order", "place", "name").select(
        "award", "place", "name", value.floor().cast(pl.Int64), *(["group"] if has_groups else [])
    )


def odds_table(season: Season) -> pl.DataFrame:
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
    return tuple(LEAGUE_TABLES) if season.book.has_teams else WITHOUT_TEAMS


def tables_of(season: Season, names: Iterable[str]) -> dict[str, pl.DataFrame]:
    return {name: BUILDERS[name](season) for name in names}


def read_league(source: Source, options: Options) -> tuple[Season, Ledger]:
    setup = read_setup([source], options, *LEAGUE_FORMS)
    season = season_of(held(read_sheets(setup)), setup)
    return season, season.book.audit.told()


def post_all(season: Season, outputs: Mapping[str, Destination], workbook: Pathlike) -> None:
    """For the workflow, which wants every table. One that the sheet cannot give has no rows."""
    from pinset.leagues.postings import write_workbook

    tables = tables_of(season, outputs)
    with ExitStack() as stack:
        for name, output in outputs.items():
            stack.enter_context(table_writer(output, tables[name].columns))(tables[name])
        write_workbook(
            {name: tables[name] for name in offered(season)}, season, workbook, is_posted=True
        )
