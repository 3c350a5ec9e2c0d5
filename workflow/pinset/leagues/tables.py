"""The third step: a season's tables, and writing them out."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path

import polars as pl

from pinset.bowlers.figures import of_scores
from pinset.bowlers.handicaps import handicap_of
from pinset.bowlers.history import read_sheets
from pinset.files.atomic import Pathlike, atomic
from pinset.files.errors import InputError
from pinset.files.opening import Source
from pinset.files.output import Destination, table_writer
from pinset.files.tally import Tally
from pinset.leagues.audit import SIDE, usual
from pinset.leagues.odds import next_odds
from pinset.leagues.season import NONE, Season, season_of
from pinset.options import LEAGUE_TABLES, Options

WITHOUT_TEAMS = ("bowlers", "leaders")
OF_MATCHES = ["points", "games_won", "games_lost"]
LEADING_PLACES = 3
SHARE_OF_GAMES = 2 / 3
"""Of those that the busiest team has bowled, for an award for an average."""
FIRST_GAMES = 9
"""These stand for an entering average, for a bowler who has none."""

week, team, kind = map(pl.col, ("week", "team", "kind"))
scratch = pl.col("scratch").cast(pl.Int64)
with_handicap = scratch + pl.col("handicap_used")


def team_games(season: Season) -> pl.DataFrame:
    """A row for each game of each sound night, with the team's `scratch` and `handicap_used`."""
    entries = season.entries.join(season.results.filter("is_sound"), SIDE, "semi")
    return entries.group_by(*SIDE, "number").agg(pl.sum("scratch", "handicap_used"))


def games_a_night(season: Season) -> int:
    """For most teams; 0 before any has bowled."""
    return usual(season.results.filter("is_sound")["games"])


def figures_of(games: pl.DataFrame, who: str, score: pl.Expr) -> pl.DataFrame:
    return of_scores(games.select(who, night="week", score=score), who).rename(
        {"high": "high_game"}
    )


def with_week_names(table: pl.DataFrame, season: Season) -> pl.DataFrame:
    """Weeks are numbers, unless some have names or are dates."""
    names = pl.Series(season.book.calendar.names, dtype=pl.String)
    if all(map(str.isdecimal, names)):
        names = names.cast(pl.Int64)
    return table.with_columns(week=names.gather(table["week"]))


def standings_table(season: Season) -> pl.DataFrame:
    """Teams rank by points, and then by pins with handicap."""
    games, results = team_games(season), with_week_names(season.results, season)
    match = pl.concat_str(
        pl.format("week {}", week), "opponent", separator=" against ", ignore_nulls=True
    )
    table = results.group_by("team").agg(
        pl.sum(*OF_MATCHES).round(3), waiting=match.filter("waits").str.join("; ").replace("", None)
    )
    handicap_pins = games.group_by("team").agg(handicap_pins=with_handicap.sum())
    for figures in (figures_of(games, "team", scratch), handicap_pins):
        table = table.join(figures, "team", "left")
    table = table.with_columns(pl.col("pins", "handicap_pins").fill_null(0))
    place = pl.struct("points", "handicap_pins").rank("min", descending=True).cast(pl.Int64)
    table = table.with_columns(place=place).sort("place", "team")
    if season.book.schedule is None:
        table = table.with_columns(pl.lit(None, pl.Float64).alias(name) for name in OF_MATCHES)
    pins = ["pins", "handicap_pins", "high_game", "high_series"]
    return table.select("place", "team", *OF_MATCHES, *pins, "waiting")


def matches_table(season: Season) -> pl.DataFrame:
    """A row for each team in each week. The pins are with handicap."""
    games = team_games(season)
    numbers = range(1, max(games["number"], default=0) + 1)
    pins = games.group_by(SIDE).agg(
        *(with_handicap.filter(number=n).first().alias(f"game_{n}") for n in numbers),
        series=with_handicap.sum(),
    )
    table = season.results.select(*SIDE, "opponent").join(pins, SIDE, "left", maintain_order="left")
    return with_week_names(table.with_columns(season.results["points"]), season)


def league_bowlers_table(season: Season) -> pl.DataFrame:
    """By team. A bowler's team is the one that they have most games for, or of several the last."""
    book, bowled = season.book, season.entries.filter(kind == "bowled")
    in_use = season.so_far.averages_in_use(book.options)[0, :-1]
    table = pl.DataFrame(
        {"bowler": pl.Series(book.entering.keys(), dtype=pl.String), "in_use": in_use}
    )
    games = (
        book.entries.drop_nulls(SIDE)
        .group_by("bowler", "team")
        .agg((kind != "blank").sum(), week.max())
    )
    teams = games.sort("kind", "week", "team").group_by("bowler").agg(team.last())
    last_handicap = pl.coalesce("handicap", "handicap_used").sort_by("week", "number").last()
    recorded = bowled.group_by("bowler").agg(handicap=last_handicap)
    for figures in (teams, figures_of(bowled, "bowler", scratch), recorded):
        table = table.join(figures, "bowler", "left", maintain_order="left")
    if formula := book.options.handicap:
        average = pl.col("in_use")
        table = table.with_columns(
            handicap=pl.when(average != NONE).then(handicap_of(average, formula))
        )
    table = table.sort(pl.int_range(pl.len()).min().over("team"), maintain_order=True)
    table = table.with_columns(
        pl.col("games", "pins").fill_null(0), pl.col("handicap").cast(pl.Int64)
    )
    return table.select(
        "bowler", "team", "games", "pins", "average", "handicap", "high_game", "high_series"
    )


def awards(season: Season) -> Iterator[tuple[str, pl.DataFrame]]:
    """Each award, with every contender's `name` and `value`."""
    book, bowled = season.book, season.entries.filter(kind == "bowled")
    held = book.entries.filter(kind != "blank").unique([*SIDE, "number"]).group_by("team").len()
    mean = pl.when(pl.col("games") >= SHARE_OF_GAMES * max(held["len"], default=0)).then("mean")
    values = {"average": mean, "game": pl.col("high_game"), "series": pl.col("high_series")}
    ways = {"": scratch} | ({} if book.is_scratch else {" with handicap": with_handicap})

    def highs(games: pl.DataFrame, who: str, title: str) -> Iterator[tuple[str, pl.DataFrame]]:
        for way, score in ways.items():
            figures = figures_of(games, who, score)
            for what, value in values.items():
                yield f"{title} {what}{way}", figures.select(name=who, value=value)

    yield from highs(bowled, "bowler", "high")
    first_games = scratch.sort_by("week", "number").head(FIRST_GAMES).mean()
    starts = bowled.group_by("bowler").agg(first=first_games)
    figures = figures_of(bowled, "bowler", scratch).join(starts, "bowler")
    entering = pl.Series(map(book.entering.get, figures["bowler"]), dtype=pl.Float64)
    gain = (mean - pl.coalesce(entering, "first")).round(9)
    yield "most improved", figures.select(name="bowler", value=pl.when(gain >= 1).then(gain))
    yield from highs(team_games(season), "team", "team high")


def leaders_table(season: Season) -> pl.DataFrame:
    """An average's fraction is dropped, but it still breaks a tie."""
    value = pl.col("value")
    return pl.concat(
        contenders.drop_nulls()
        .select(
            award=pl.lit(award),
            place=value.rank("min", descending=True).cast(pl.Int64),
            name="name",
            value=value.floor().cast(pl.Int64),
        )
        .filter(pl.col("place") <= LEADING_PLACES)
        .sort("place", "name")
        for award, contenders in awards(season)
    )


def odds_table(season: Season) -> pl.DataFrame:
    handicaps = dict(league_bowlers_table(season).select("bowler", "handicap").iter_rows())
    return with_week_names(next_odds(season, handicaps, games_a_night(season)), season)


BUILDERS: dict[str, Callable[[Season], pl.DataFrame]] = {
    "standings": standings_table,
    "matches": matches_table,
    "bowlers": league_bowlers_table,
    "leaders": leaders_table,
    "odds": odds_table,
}


def offered(season: Season) -> tuple[str, ...]:
    return tuple(LEAGUE_TABLES) if season.book.has_teams else WITHOUT_TEAMS


def tables_of(season: Season, names: Iterable[str]) -> dict[str, pl.DataFrame]:
    return {name: BUILDERS[name](season) for name in names}


def read_league(source: Source, options: Options) -> tuple[Season, Tally]:
    (sheet,) = read_sheets([source], options)
    season = season_of([sheet], options)
    return season, season.book.audit.added_to(sheet.file.tally)


def write_workbook(tables: Mapping[str, pl.DataFrame], season: Season, path: Pathlike) -> None:
    from pinset.files.worksheets import Worksheet, open_workbook  # slow to load

    if assumptions := season.book.audit.assumptions:
        tables = {**tables, "assumptions": pl.DataFrame({"the figures assume": assumptions})}
    with atomic(path) as file, open_workbook(file) as book:
        for name, table in tables.items():
            worksheet = Worksheet(book, name, table.columns, rounded=True)
            worksheet.fit_to_paper()
            worksheet.prepare(table)()


def post(source: Source, options: Options, name: str | None, output: Destination) -> Tally:
    """Write one table. With no name, a workbook gets all of them and anything else the first."""
    output.check([source, *([] if options.schedule is None else [options.schedule])])
    season, tally = read_league(source, options)
    names = offered(season) if name is None else [name]
    if names[0] not in offered(season):
        raise InputError(f"the {name} need teams; name their column with --role team=COLUMN")
    if name == "odds" and season.book.schedule is None:
        raise InputError("the odds are for the next week of a schedule; add --schedule FILE")
    if name == "odds" and season.upcoming.is_empty():
        tally.notes.append("no odds, as the schedule has no week left; try --through WEEK")
    if output.path and Path(output.path).suffix.lower() == ".xlsx":
        write_workbook(tables_of(season, names), season, output.path)
    else:
        table = BUILDERS[names[0]](season)
        with table_writer(output, table.columns) as write:
            write(table)
    return tally


def post_all(season: Season, outputs: Mapping[str, Destination], workbook: Pathlike) -> None:
    """For the workflow, which wants every table. One that the sheet cannot give has no rows."""
    tables = tables_of(season, outputs)
    with ExitStack() as stack:
        for name, output in outputs.items():
            stack.enter_context(table_writer(output, tables[name].columns))(tables[name])
        write_workbook({name: tables[name] for name in offered(season)}, season, workbook)
