"""Whole seasons, against known answers and against a plain loop."""

import csv
import io
import random
from functools import partial

import openpyxl
import polars as pl
import pytest

import pinset as api
from pinset.leagues.tables import league_bowlers_table, parts_table, read_league
from pinset.options import KEYWORD, options_for
from seasons import (
    League,
    as_csv,
    best_of,
    crown,
    play,
    random_league,
    ranked,
    with_adjustments,
    with_rolloff,
)

FIGURES = ["points", "points_lost", "games_won", "games_lost", "pins", "handicap_pins"]


def rows_of(path):
    rows = csv.reader(path.read_text().splitlines())
    return [[int(cell) if cell.isdecimal() else cell for cell in row] for row in rows]


TABLES = ["settings", "roster", "schedule", "scores"]


def files_in(folder):
    """A known season's files, each as rows under its headings."""
    return {path.stem: rows_of(path) for path in folder.glob("*.csv")}


@pytest.fixture
def known(data):
    return files_in(data / "season")


def test_the_plain_loop_gives_the_known_season(known):
    settings, *tables = (known[name][1:] for name in TABLES)
    played = play(League(dict(settings), *tables, {}))
    matches = [[*side, *result] for side, result in played.matches.items()]
    assert sorted(matches) == sorted(known["expected_matches"][1:])
    (_, *columns), *standings = known["expected_standings"]
    part = played.parts["2"]
    assert [[team, *(part[team][name] for name in columns)] for team in ranked(part)] == standings


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_known_season_of_make_ups_by_the_plain_loop_and_by_pinset(data):
    known, folder = files_in(data / "make_ups"), data / "make_ups"
    settings, roster, schedule, scores = (known[name][1:] for name in TABLES)
    after = {(week, team): row[-1] for week, team, *row in scores if row[-1] != ""}
    league = League(dict(settings), roster, schedule, [row[:-1] for row in scores], after)
    matches = sorted(map(tuple, known["expected_matches"][1:]))
    assert sorted((*side, *result) for side, result in play(league).matches.items()) == matches

    files = folder / "scores.csv", folder / "schedule.csv"
    tables = partial(api.league_tables, *files, roster=folder / "roster.csv", **league.settings)
    assert sorted(tables()["matches"][*known["expected_matches"][0]].rows()) == matches
    standings = pl.read_csv(folder / "expected_standings.csv")
    for (through,), rows in standings.partition_by("through", as_dict=True).items():
        found = tables(through=through)["standings"].select(rows.columns[1:])
        assert sorted(found.rows()) == sorted(rows.drop("through").rows())


@pytest.mark.parametrize("table", ["standings", "matches"])
@pytest.mark.parametrize("form", ["files", "book"])
def test_the_known_season_as_files_with_flags_and_as_one_book(pinset, data, known, form, table):
    if form == "files":
        arguments = [data / "season/scores.csv"]
        given = [(name, data / f"season/{name}.csv") for name in ("roster", "schedule")]
        for name, value in given + known["settings"][1:]:
            arguments += ["--" + name.replace("_", "-"), value]
    else:
        arguments, book = ["book.xlsx"], openpyxl.Workbook()
        book.remove(book.active)
        for name in TABLES:
            worksheet = book.create_sheet(name.title())
            for row in known[name]:
                worksheet.append([None if cell == "" else cell for cell in row])
        book.save("book.xlsx")
    run = pinset("league", *arguments, "--table", table)
    assert run.status == 0, run.err
    columns, *expected = known[f"expected_{table}"]
    found = [list(row) for row in pl.read_csv(io.StringIO(run.out)).select(columns).rows()]
    assert found == expected if table == "standings" else sorted(found) == sorted(expected)


def written(league, folder):
    """Write a league's files, and return the path of its scores and the keywords for the rest.

    A night that is still to be made up has a blank row, with its After week.
    """
    games = [f"Game {n}" for n in range(1, len(league.scores[0]) - 2)]
    after = dict(league.after)
    rows = []
    for week, team, *row in league.scores:
        written = after.pop((week, team), "")  # one row is enough for a make-up
        if league.night(week, team) < week:
            written = league.night(week, team)
        rows.append([week, team, *row, written])
    rows += [
        [week, team, f"Bowler {team[-1]}A", *[""] * len(games), night]
        for (week, team), night in after.items()
        if week <= league.latest
    ]
    files = {
        "scores": (f"Week,Team,Bowler,{','.join(games)},After week", rows),
        "schedule": ("Week,Lanes,Team,Opponent", league.schedule),
        "roster": ("Team,Bowler,Entering average,Group,First week,Last week", league.roster),
        "adjustments": ("Week,Team,Points,Reason", league.adjustments),
    }
    paths = {name: folder / f"{name}.csv" for name in files}
    for name, path in paths.items():
        path.write_text(as_csv(*files[name]))
    return paths.pop("scores"), paths | league.settings


def tables_of(league, folder):
    scores, keywords = written(league, folder)
    return api.league_tables(scores, **keywords)


def posted(tables):
    matches = tables["matches"].select("week", "team", "opponent", "points").rows()
    return {(week, team): (opponent, points) for week, team, opponent, points in matches}


def check_standings(table, part):
    assert table["team"].to_list() == ranked(part)
    keys = [(figures["points"], figures["handicap_pins"]) for figures in part.values()]
    for row in table.iter_rows(named=True):
        figures = part[row["team"]]
        assert {name: row[name] for name in FIGURES} == {name: figures[name] for name in FIGURES}
        assert row["average"] == (figures["pins"] // figures["games"] if figures["games"] else None)
        by_pins = 1 + sum(key > (row["points"], row["handicap_pins"]) for key in keys)
        assert row["place"] in ({1, by_pins} if row["points"] == max(keys)[0] else {by_pins})


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.sweep(seeds=24)
def test_random_seasons_under_random_settings_agree_with_the_plain_loop(tmp_path, seed):
    rng = random.Random(seed)
    league = random_league(rng)
    if seed % 3:
        league = with_adjustments(rng, league)
    played, tables = play(league), tables_of(league, tmp_path)

    found = {
        side: (opponent, points or 0)
        for side, (opponent, points) in posted(tables).items()
        if points is not None or side in played.matches
    }
    assert found == played.matches

    check_standings(tables["standings"], played.parts[max(played.parts.keys() - {"season"})])
    for name, part in played.parts.items():
        check_standings(tables["parts"].filter(part=name), part)

    bowlers = {
        row["bowler"]: row for row in tables["bowlers"].iter_rows(named=True) if row["games"]
    }
    assert bowlers.keys() == played.bowled.keys()
    for name, games in played.bowled.items():
        row, seat = bowlers[name], played.coming[name]
        assert (row["games"], row["average"]) == (len(games), sum(games) // len(games))
        assert (row["average_used"], row["handicap"] or 0) == (seat.average, seat.handicap)
        assert row["substitute"] == name.startswith("Spare")

    # Only rank points may change once they are posted.
    if "rank_points" in league.settings:
        del league.settings["rank_points"]
        tables = tables_of(league, tmp_path)
    earlier = league.as_it_was(random.Random(seed).randint(1, max(1, league.latest - 1)))
    then = posted(tables_of(earlier, tmp_path)).items()
    assert {match for match in then if match[1][1] is not None} <= posted(tables).items()


def finished_split_season(rng):
    """A random season of several parts, with every match bowled and no team gone."""
    while True:
        league = with_adjustments(rng, random_league(rng))
        is_over = league.latest == league.schedule[-1][0]
        has_all_teams = not any(last for *_, last in league.roster)
        if is_over and has_all_teams and "restart" in league.settings:
            return league


def with_playoff(rng, league):
    """The league with a roll-off for each tied part, and then perhaps a playoff."""
    while tied := [teams for teams in crown(play(league))[0].values() if len(teams) > 1]:
        league = with_rolloff(rng, league, tied[0])
    teams = sorted({team for team, *_ in league.roster})
    if rng.random() < 0.8:
        league = with_rolloff(rng, league, rng.sample(teams, rng.randint(2, len(teams))))
    if len(level := best_of(crown(play(league))[2])) > 1:
        league = with_rolloff(rng, league, level)
    return league


@pytest.mark.sweep(seeds=16)
def test_random_playoffs_agree_with_the_plain_loop(tmp_path, seed):
    rng = random.Random(seed)
    league = with_playoff(rng, finished_split_season(rng))
    played = play(league)
    winners, champion, playoff = crown(played)
    scores, keywords = written(league, tmp_path)
    season, _ = read_league(scores, options_for("league", KEYWORD, keywords))

    assert [set(teams) for teams in season.firsts.values()] == list(winners.values())
    assert season.champion == champion
    whole = played.parts["season"]
    ahead = playoff or ({champion: [0]} if champion else {})
    order = sorted(ranked(whole), key=lambda team: ahead.get(team, []), reverse=True)
    table = parts_table(season).filter(part="season")
    places = dict(table["team", "place"].rows())
    assert [places[team] for team in order] == sorted(places.values())
    for team, pins in ahead.items():
        assert places[team] == 1 + sum(other > pins for other in ahead.values())
    assert dict(table["team", "points"].rows()) == {team: whole[team]["points"] for team in whole}

    bowlers = league_bowlers_table(season).filter(pl.col("games") > 0)
    assert set(bowlers["bowler", "pins", "average_used"].rows()) == {
        (name, sum(games), played.coming[name].average) for name, games in played.bowled.items()
    }


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.sweep(seeds=8)
def test_the_team_that_goes_on_to_lead_was_never_ruled_out(tmp_path, seeds):
    with_odds = 0
    for seed in seeds:
        league = random_league(random.Random(seed))
        league.settings.pop("restart", None)
        teams = tables_of(league, tmp_path)["standings"]["team"]
        league.settings["through"] = max(1, league.latest - 2)
        title = tables_of(league, tmp_path)["title"]
        assert sorted(title["team"]) == sorted(teams), seed
        if title["title_chance"].is_null().all():  # some team has not yet bowled
            continue
        with_odds += 1
        assert title["title_chance"].sum() == pytest.approx(1), seed
        assert title.filter(team=teams[0])["title_chance"].item() > 0, seed
        assert (title["points"] <= title["p10"]).all(), seed
    assert with_odds >= len(seeds) * 3 // 4
