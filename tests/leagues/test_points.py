import io
import random
from pathlib import Path

import numpy as np
import openpyxl
import polars as pl
import pytest

import pinset as api
from seasons import HEADER, as_csv, plain_league, random_season


def table(run):
    assert run.status == 0, run.err
    return pl.read_csv(io.StringIO(run.out))


def test_the_known_season_has_its_standings_and_averages(league, data):
    standings = pl.read_csv(data / "league/expected_standings.csv")
    assert table(league()).select(standings.columns).rows() == standings.rows()
    averages = pl.read_csv(data / "league/expected_averages.csv")
    assert table(league("--table", "bowlers")).select(averages.columns).rows() == averages.rows()


@pytest.mark.filterwarnings("ignore:with no entering average", "ignore:.*note")
@pytest.mark.sweep(seeds=20)
def test_random_seasons_agree_with_a_plain_loop_and_give_every_point_once(tmp_path, seed):
    rng = random.Random(seed)
    (rows, schedule), establish = random_season(rng), rng.choice([1, 3, 9])
    game, series = rng.choice([(1, 1), (2, 1), (1, 0), (0.5, 3)])
    standings, averages = plain_league(rows, schedule, establish, game, series)
    listed = schedule + [[week, b, a] for week, a, b in schedule if seed % 2]
    (tmp_path / "sheet.csv").write_text(as_csv(HEADER, rows))
    (tmp_path / "schedule.csv").write_text(as_csv("week,team,opponent", listed))
    options = {"handicap": "90:220", "establish": establish, "points": f"{game}:{series}"}
    tables = api.league_tables(tmp_path / "sheet.csv", tmp_path / "schedule.csv", **options)
    found = tables["standings"].select("team", "points", "games_won", "handicap_pins").rows()
    assert {team: tuple(figures) for team, *figures in found} == standings
    assert found == sorted(found, key=lambda row: (-row[1], -row[3]))
    assert dict(tables["bowlers"].select("bowler", "average").rows()) == averages
    points = {
        (week, team): won for week, team, won in tables["matches"]["week", "team", "points"].rows()
    }
    assert len(points) == len(tables["matches"]) == 2 * len(schedule)
    assert {points[week, a] + points[week, b] for week, a, b in schedule} == {3 * game + series}


@pytest.mark.parametrize(
    ("columns", "cells", "flags", "pins"),
    [
        ("", "", [], 300),
        (",hdcp", ",20", [], 340),
        (",hdcp,hdcp1,hdcp2", ",20,171,172", [], 343),
        (",hdcp,hdcp1,hdcp2", ",20,171,172", ["--handicap", "100:200"], 400),
    ],
)
def test_handicaps_are_computed_or_else_recorded_or_else_none(pinset, columns, cells, flags, pins):
    text = f"week,team,bowler,game1,game2{columns}\n1,T,A,149,151{cells}\n"
    assert table(pinset("league", *flags, text=text))["handicap_pins"].to_list() == [pins]


def test_a_row_of_zeros_is_an_absence_at_the_average_less_ten(league, sheet):
    assert league(sheet=sheet.replace("abs,abs,abs", "0,0,0")).out == league().out


def test_without_opponents_teams_rank_by_pins(league):
    standings = table(league(schedule=None))
    assert standings["team"].to_list() == ["Team 4", "Team 3", "Team 2", "Team 1"]
    assert standings["points"].null_count() == 4


def test_a_bye_is_no_match_and_no_problem(league, schedule):
    byes = schedule.replace("5,Team 1,Team 3", "5,Team 1,BYE\n5,,Team 3")
    standings = table(league(schedule=byes))
    assert (standings["points"].sum(), standings["waiting"].count()) == (36, 0)


def test_through_gives_what_the_sheet_gave_that_week(league, sheet):
    earlier = sheet[: sheet.index("\n4,")]
    for name in ("standings", "bowlers", "odds"):
        assert (
            league("--table", name, "--through", 3).out
            == league("--table", name, sheet=earlier).out
        )


def test_the_bowlers_handicap_is_next_weeks(league):
    """Bowler 1A entered with 176, and has 1,132 pins after six games and 1,657 after nine."""
    for week, handicap in [(2, 39), (3, 32)]:
        assert table(league("--table", "bowlers", "--through", week))["handicap"][0] == handicap


def test_an_award_for_an_average_needs_two_thirds_of_the_games_and_its_fraction_breaks_a_tie(
    pinset,
):
    games = {"A": [150, 150, 150], "B": [150, 151], "C": [200], "D": [150, 150]}
    rows = [[n + 1, name, score] for name, own in games.items() for n, score in enumerate(own)]
    leaders = table(pinset("league", "--table", "leaders", text=as_csv("week,bowler,score", rows)))
    assert leaders.filter(award="high average").drop("award").rows() == [
        (1, "B", 150),
        (2, "A", 150),
        (2, "D", 150),
    ]


def test_the_leaders_of_the_known_season(league):
    firsts = table(league("--table", "leaders")).filter(place=1)
    found = {award: (name, value) for award, _, name, value in firsts.rows()}
    assert len(found) == 13
    assert found["high game"] == ("Bowler 4A", 263)
    assert found["high series"] == ("Bowler 4A", 215 + 230 + 254)
    assert found["high game with handicap"] == ("Bowler 4B", 251 + 36)
    assert found["team high game"] == ("Team 4", 211 + 204 + 234)
    assert found["most improved"] == ("Bowler 2B", 168 - 156)


def test_odds_agree_with_a_simulation_from_the_bowlers_forecasts(league, pinset, sheet):
    rng, sheet, totals = np.random.default_rng(0), sheet[: sheet.index("\n5,")], {}
    bowlers = table(league("--table", "bowlers", sheet=sheet))
    for games in (1, 3):
        pinset("bowlers", "--games", games, "--forecast", "f.csv", text=sheet)
        for name, team, handicap in bowlers.select("bowler", "team", "handicap").rows():
            chances = pl.read_csv("f.csv").filter(bowler=name)["probability"].to_numpy()
            pins = rng.choice(len(chances), 40_000, p=chances) + games * handicap
            totals[team, games] = totals.get((team, games), 0) + pins
    odds = table(league("--table", "odds", "--points", "2:1", sheet=sheet))
    assert odds["week"].to_list() == [5] * 4
    for _, team, opponent, chance, points in odds.rows():
        game, series = (
            np.sign(totals[team, n] - totals[opponent, n]).mean() / 2 + 0.5 for n in (1, 3)
        )
        assert chance == pytest.approx(game, abs=0.008)
        assert points == pytest.approx(6 * game + series, abs=0.05)


def test_without_teams_there_are_still_bowlers_and_leaders(pinset):
    text = "date,bowler,game1,game2\n2026-01-06,A,150,161\n"
    assert pinset("league", text=text).column("high_series") == ["311"]
    assert list(api.league_tables("in.csv")) == ["bowlers", "leaders"]
    assert "--role team=" in pinset("league", "--table", "standings", text=text).err


def test_a_workbook_has_every_table_ready_to_print_and_names_stay_text(league, sheet):
    hostile = sheet.replace("Bowler 1A", "=1+1")
    assert league("-o", "league.xlsx", "--through", 4, sheet=hostile).status == 0
    book = openpyxl.load_workbook("league.xlsx")
    assert book.sheetnames[:5] == ["standings", "matches", "bowlers", "leaders", "odds"]
    for page in book.worksheets[:8]:
        assert page.max_row > 4
        assert (page.sheet_properties.pageSetUpPr.fitToPage, page.print_title_rows) == (
            True,
            "$1:$1",
        )
    assert (book["bowlers"]["A2"].value, book["bowlers"]["A2"].data_type) == ("=1+1", "s")


def test_the_schedule_is_never_the_output(league, schedule):
    assert league("-o", "schedule.csv").status == 2
    assert Path("schedule.csv").read_text() == schedule


def test_the_workflow_builds_what_the_examples_workbook_gives(built):
    book = built / "examples/tuesday.xlsx"
    with pytest.warns(UserWarning, match="blank"):
        tables = api.league_tables(book, book, handicap="90:220")
    for name, expected in tables.items():
        written = pl.read_csv(built / f"results/leagues/tuesday/{name}.csv", schema=expected.schema)
        assert len(written) and written.equals(expected)
