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


def title_of(*tables, **settings):
    return league_tables(*tables, **settings)["title"].rows_by_key("team", named=True, unique=True)


def gain(row):
    return row["expected_points"] - row["points"]


def roster_of(*rows):
    columns = ["team", "bowler", "entering average", "first week", "last week"]
    return pl.DataFrame(rows, columns, orient="row")


def test_a_lucky_start_is_no_lasting_edge_over_a_recorded_handicap():
    """Sixteen bowlers enter at their true averages, from 110 to 185. A starts 20 pins above."""
    averages = {name: 110 + 5 * n for n, name in enumerate("BCDEFGHIAJKLMNOP")}
    sheet = steady(2, **{**averages, "A": averages["A"] + 20})
    entering = pl.col("team").replace_strict(averages)
    sheet = sheet.with_columns(entering_avg=entering, handicap=220 - entering)
    schedule = meetings(12, "AJ", "BC", "DE", "FG", "HI", "KL", "MN", "OP")
    # Of the 40 points to come, an even match gives 20.
    assert gain(title_of(sheet, schedule)["A"]) < 24
    assert gain(title_of(sheet.drop("entering_avg"), schedule)["A"]) > 26


def test_one_odd_recorded_handicap_does_not_stand_for_the_season():
    is_odd = (pl.col("team") == "B") & (pl.col("week") == 8)
    sheet = steady(8, A=240, B=120).with_columns(handicap=pl.when(is_odd).then(230).otherwise(0))
    # A loses only where B has that handicap, which is on one night in eight, of 40 points.
    assert gain(title_of(sheet, meetings(18, "AB"))["A"]) == pytest.approx(35, abs=2)


def test_a_team_is_as_often_short_of_its_best_bowler_as_it_has_been():
    sheet = steady(8, A=240, B=150)
    is_away = (pl.col("team") == "A") & pl.col("week").is_in([2, 5])
    with_spare = sheet.with_columns(
        pl.when(is_away).then(pl.lit("Spare (sub)")).otherwise("bowler").alias("bowler"),
        *(
            pl.when(is_away).then(60).otherwise(game).alias(game)
            for game in ("game1", "game2", "game3")
        ),
    )
    always, mostly = (title_of(each, meetings(18, "AB"))["A"] for each in (sheet, with_spare))
    assert gain(always) > 38
    assert gain(mostly) == pytest.approx(30, abs=3)  # three nights in four, of 40 points
    assert mostly["p90"] - mostly["p10"] >= 12


def test_one_blind_score_in_the_last_week_does_not_stand_for_the_season():
    sheet = steady(8, A=220, B=150).vstack(steady(8, A=220, B=150).with_columns(bowler="team"))
    is_blind = (pl.col("bowler") == "A") & (pl.col("week") == 8)
    sheet = sheet.with_columns(
        pl.when(is_blind).then(pl.lit("Blind")).otherwise("bowler").alias("bowler"),
        *(
            pl.when(is_blind).then(20).otherwise(game).alias(game)
            for game in ("game1", "game2", "game3")
        ),
    )
    assert gain(title_of(sheet, meetings(18, "AB"))["A"]) == pytest.approx(35, abs=2)


@pytest.mark.parametrize(
    ("last_week", "successor", "points", "game_chance"),
    [
        (None, None, 40, 1),
        (4, None, 0, 0),  # the place is vacant
        (9, None, 20, 1),  # for five more weeks of the ten
        (4, 250, 40, 1),
        (4, 60, 0, 0),
    ],
)
def test_a_bowler_who_has_left_is_not_simulated(last_week, successor, points, game_chance):
    mates = steady(4, A=100, B=100).with_columns(bowler="Mate " + pl.col("team"))
    rows = [("A", "Bowler A", 250, None, last_week), ("B", "Bowler B", 160, None, None)]
    rows += [(team, f"Mate {team}", 100, None, None) for team in "AB"]
    if successor:
        rows.append(("A", "Newcomer", successor, 5, None))
    sheet = steady(4, A=250, B=160).vstack(mates)
    tables = league_tables(sheet, meetings(14, "AB"), roster=roster_of(*rows), vacancy=60)
    assert gain(tables["title"].row(by_predicate=pl.col("team") == "A", named=True)) == (
        pytest.approx(points, abs=3)
    )
    assert tables["odds"].filter(team="A")["game_chance"][0] == pytest.approx(game_chance, abs=0.1)


@pytest.mark.parametrize(
    ("weeks", "adjustment", "chances", "b_ends_with"),
    [
        (5, (2, "B", 4), [0.999, 0.001], 4),  # without it, A could not be caught
        (5, (5, "B", 4), [0.999, 0.001], 4),
        (5, (5, "B", 21), [0, 1], 21),
        (5, (4, "A", -21), [0, 1], 0),
        (6, (6, "A", 1), [1, 0], 0),  # without it, B could still draw level
        (7, (5, "B", 30), [0, 1], 30),  # in a week with no match
    ],
)
def test_adjustments_count_in_the_title_odds(weeks, adjustment, chances, b_ends_with):
    """A leads by 12 to 0 after three weeks, and wins nearly every game."""
    schedule = meetings(weeks, "AB")
    if weeks == 7:
        schedule = schedule.with_columns(
            pl.when(pl.col("week") != 5).then(pl.col("team", "opponent"))
        )
    adjustments = pl.DataFrame([adjustment], ["week", "team", "points"], orient="row")
    title = title_of(steady(3, A=220, B=90), schedule, adjustments=adjustments)
    assert [title[team]["title_chance"] for team in "AB"] == chances
    assert title["B"]["expected_points"] == pytest.approx(b_ends_with, abs=0.2)


def test_an_adjustment_to_come_is_no_part_of_next_weeks_expected_points():
    adjustments = pl.DataFrame({"week": 4, "team": "B", "points": 10})
    tables = league_tables(
        steady(3, A=220, B=90), meetings(5, "AB"), adjustments=adjustments, rank_points="1"
    )
    assert tables["odds"].sort("team")["expected_points"].to_list() == [5, 0]
