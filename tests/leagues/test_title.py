"""The title odds, on made-up leagues whose scores come from a model that is not pinset's own."""

import numpy as np
import openpyxl
import polars as pl
import pytest

from benchmarks.title_odds import a_third_of_the_way, errors, made_up, share_inside
from messages import told
from pinset import league_tables
from pinset.leagues.title import rounded_chances

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.mark.parametrize("settings", [{}, {"handicap": "90:220", "bowler_points": "1:1"}])
@pytest.mark.sweep
def test_a_third_of_the_way_in_the_range_holds_about_four_ends_in_five(settings):
    teams = a_third_of_the_way(12, **settings)
    assert 0.74 <= share_inside(teams) <= 0.92
    assert teams.group_by("seed").agg(pl.sum("title_chance"))[:, 1].to_list() == pytest.approx(
        [1] * 12
    )
    assert teams["title_chance"].is_between(0, 1, "none").all()
    if not settings:  # at scratch, the expected points beat calling every match even
        ours, theirs = errors(teams)
        assert ours <= 0.3 * theirs


def steady(weeks, **averages):
    """Teams of one, each of which bowls about its average."""
    rows = [
        (week, team, f"Bowler {team}", average - 9, average + week, average + 9)
        for week in range(1, weeks + 1)
        for team, average in averages.items()
    ]
    return pl.DataFrame(rows, ["week", "team", "bowler", "game1", "game2", "game3"], orient="row")


def meetings(weeks, *pairs):
    rows = [(week, *pair) for week in range(1, weeks + 1) for pair in pairs]
    return pl.DataFrame(rows, ["week", "team", "opponent"], orient="row")


@pytest.mark.parametrize(
    ("weeks", "settings", "chances"),
    [
        (3, {}, [1, 0]),
        (5, {}, [1, 0]),
        (6, {}, [0.999, 0.001]),
        (5, {"bowler_points": "1:1", "rank_points": "5"}, [1, 0]),
        (6, {"bowler_points": "1:1", "rank_points": "5"}, [0.999, 0.001]),
        (30, {"restart": 6}, [1, 0]),
    ],
)
def test_a_chance_is_0_or_1_only_when_no_result_could_change_it(weeks, settings, chances):
    title = league_tables(steady(3, A=220, B=90), meetings(weeks, "AB"), **settings)["title"]
    assert title.select("team", "title_chance").rows() == list(zip("AB", chances, strict=True))


def test_teams_that_end_level_in_points_and_pins_share_the_title():
    title = league_tables(steady(2, A=150, B=150), meetings(2, "AB"))["title"]
    assert title.drop("team").rows() == [(4, 4, 4, 4, 0.5)] * 2


def test_a_postponed_match_is_still_to_be_won():
    sheet = steady(3, A=220, B=90, C=200, D=95).filter(
        ~pl.col("team").is_in(["A", "B"]) | (pl.col("week") != 2)
    )
    title = league_tables(sheet, meetings(3, "AB", "CD"))["title"].sort("team")
    assert title.select("team", "points", "expected_points", "title_chance").rows() == [
        ("A", 8, 12, 0.5),  # its pins do not settle a tie
        ("B", 0, 0, 0),
        ("C", 12, 12, 0.5),
        ("D", 0, 0, 0),
    ]


def test_a_position_round_is_paired_from_the_simulated_standings():
    sheet = steady(1, A=240, B=180, C=120, D=60)
    rounds = [(1, "A", "D"), (1, "B", "C"), (2, "1st", "2nd"), (2, "3rd", "4th")]
    rounds += [(3, "1st", "4th"), (3, "2nd", "3rd")]
    schedule = pl.DataFrame(rounds, ["week", "team", "opponent"], orient="row")
    title = league_tables(sheet, schedule)["title"].sort("team")
    assert title["expected_points"].to_list() == pytest.approx([12, 8, 4, 0], abs=0.9)


def test_handicaps_follow_the_simulated_scores():
    """A false entering average helps for one more week, and no longer."""
    sheet = steady(3, A=170, B=170).with_columns(avg=pl.Series([70, 170] * 3))
    tables = league_tables(sheet, meetings(14, "AB"), handicap="100:220", establish=12)
    gains = tables["title"].sort("team").select(pl.col("expected_points") - pl.col("points"))
    assert gains[:, 0].to_list() == pytest.approx([24, 20], abs=1)


def test_the_same_book_gives_the_same_odds():
    first, second = (league_tables(*made_up(0), through=19)["title"] for _ in range(2))
    assert first.equals(second)


@pytest.mark.parametrize("teams", [2, 24, 2_000])
def test_rounding_keeps_every_team_in_the_race_and_the_whole_at_1(teams):
    for seed in range(20):
        shares = np.random.default_rng(seed).dirichlet([0.2] * teams)
        chances = rounded_chances(shares, np.ones(teams, bool))
        assert (chances.sum(), chances.min() > 0) == (pytest.approx(1), True)
        assert chances == pytest.approx(shares, abs=0.02)


@pytest.mark.parametrize(
    ("sheet", "flags", "cause"),
    [
        (steady(1, A=150, B=150), ["--schedule", "s.csv"], "'C' ... 'D'"),
        (steady(1, A=150, B=150).with_columns(opponent=pl.Series(["B", "A"])), [], "--schedule"),
    ],
)
def test_odds_that_cannot_be_known_are_blank_with_the_cause(pinset, tmp_path, sheet, flags, cause):
    meetings(3, "AB", "CD").write_csv(tmp_path / "s.csv")
    run = pinset("league", "--table", "title", *flags, text=sheet.write_csv())
    assert (run.status, set(run.column("title_chance"))) == (0, {""})
    assert told(run.err, cause)


def test_a_workbook_shows_a_long_shot_as_more_than_0(pinset, tmp_path):
    meetings(6, "AB").write_csv(tmp_path / "s.csv")
    pinset("league", "--schedule", "s.csv", "-o", "w.xlsx", text=steady(3, A=220, B=90).write_csv())
    cells = openpyxl.load_workbook(tmp_path / "w.xlsx")["title"]["F"][1:]
    assert [(cell.value, cell.number_format) for cell in cells] == [
        (0.999, "General"),
        (0.001, "General"),
    ]
