import random
from collections import Counter, defaultdict
from datetime import date, timedelta
from itertools import cycle
from pathlib import Path

import polars as pl
import pytest

import pinset as api
from pinset.bowlers import by_period, history
from pinset.bowling.rules import RULE_SETS, TENPIN
from pinset.options import PERIODS, read_options
from plain import plain_score, random_game

HEADER = "bowler,season,date,game_number,balls\n"
WEEKS = "bowler,week,score\nAnn,1,100\nAnn,2,120\nBob,2,90\nAnn,4,170\n"
SEASONS = "bowler,season,week,score\nAnn,Fall,1,100\nAnn,Fall,2,120\nAnn,Spring,1,170\n"
UNCLEAR = "bowler,date,score\nAnn,3/4/2025,100\nAnn,5/6/2025,120\n"
UNDATED = "bowler,score\nAnn,100\nAnn,120\n"


def seeded_games(rules):
    """Three games a night for two bowlers, over a new year and a change of season."""
    rng, days = (
        random.Random(str(rules)),
        [date(2024, 11, 20) + timedelta(20 * n) for n in range(6)],
    )
    return [
        {
            "bowler": bowler,
            "day": day,
            "month": f"{day:%Y-%m}",
            "year": str(day.year),
            "season": "Winter" if day < date(2025, 2, 1) else "Spring",
            "game": str(number),
            "balls": random_game(rng, rules),
        }
        for day in days
        for bowler in ("Ann", "Bob")
        for number in (1, 2, 3)
    ]


def as_text(games):
    return HEADER + "".join(
        f"{g['bowler']},{g['season']},{g['day']},{g['game']},{' '.join(map(str, g['balls']))}\n"
        for g in games
    )


@pytest.fixture
def in_small_batches(monkeypatch):
    """Makes a short file take the way of a very long one."""
    monkeypatch.setattr(history, "MOST_WITH_DETAILS", 10)
    monkeypatch.setattr(history, "GAMES_A_COUNT", 20)
    monkeypatch.setattr(by_period, "GAMES_A_COUNT", 20)


@pytest.mark.parametrize(("name", "per"), list(zip(RULE_SETS, cycle(PERIODS))))
def test_each_period_equals_a_plain_count(pinset, in_small_batches, name, per):
    rules, results = RULE_SETS[name], defaultdict(list)
    games = seeded_games(rules)
    for game in sorted(games, key=lambda game: game["bowler"]):
        results[game["bowler"], game[per]].append(plain_score(game["balls"], rules))
    rows = pinset("bowlers", "--rules", name, "--per", per, text=as_text(games)).rows
    assert [(row["bowler"], row["period"]) for row in rows] == list(results)
    assert not {"expected", "p50", "trend", "long_trend"} & set(rows[0])
    attempts, made = Counter(), Counter()
    for row, (pair, own) in zip(rows, results.items(), strict=True):
        racks = [rack for result in own for rack in result.racks]
        frames = [rack for result in own for rack in result.racks[: rules.frames]]
        expected = {
            "games": len(own),
            "mean": sum(result.score for result in own) / len(own),
            "strike_rate": sum(result.strikes for result in own) / len(racks),
            "spare_rate": sum(r.spares for r in own) / sum(len(rack) > 1 for rack in racks),
            "open_rate": sum(len(f) > 1 and f[1][1] != "/" for f in frames) / len(frames),
        }
        assert {name: float(row[name]) for name in expected} == pytest.approx(expected)
        for (first, _), (_, mark), *_ in (rack for rack in racks if len(rack) > 1):
            attempts[*pair, rules.rack - first] += 1
            made[*pair, rules.rack - first] += mark == "/"
    spares = api.bowlers_table("in.csv", name, per=per, table="spares").drop("rate")
    assert sorted(spares.rows()) == sorted((*key, attempts[key], made[key]) for key in attempts)


@pytest.mark.parametrize("name", RULE_SETS)
def test_a_period_gives_what_a_file_of_its_games_gives(pinset, in_small_batches, name):
    games = seeded_games(RULE_SETS[name])
    inside = games[6:30]  # both ends fall on a night
    period = ["--since", str(inside[0]["day"]), "--through", str(inside[-1]["day"])]
    expected = pinset("bowlers", "--rules", name, text=as_text(inside)).rows
    run = pinset("bowlers", "--rules", name, *period, text=as_text(games))
    assert (run.status, run.rows) == (0, expected)
    assert "12 of 36 games" in run.err


def test_the_api_and_odds_take_the_same_period(pinset):
    games = seeded_games(TENPIN)
    Path("year.csv").write_text(as_text(game for game in games if game["year"] == "2025"))
    pinset("bowlers", "--since", "2025", "-o", "out.parquet", text=as_text(games))
    with pytest.warns(UserWarning, match="18 of 36 games"):
        table = api.bowlers_table(table="in.csv", since=date(2025, 1, 1))
    with pytest.warns(UserWarning, match="18 of 36 games"):
        odds = api.odds("in.csv", "Ann", since="2025-01", through=2025)
    assert table.equals(pl.read_parquet("out.parquet"))
    assert odds == api.odds("year.csv", "Ann")


@pytest.mark.parametrize(
    ("text", "flags", "means"),
    [
        (WEEKS, "--since 2", [145, 90]),
        (WEEKS, "--since 3", [170]),
        (WEEKS, "--through 3", [110, 90]),
        (SEASONS, "--season fall --since 2", [120]),
        (SEASONS, "--per season", [110, 170]),
        (
            "bowler,season,score\nAnn,Fall,100\nAnn,Fall,120\nAnn,Spring,170\n",
            "--season Fall",
            [110],
        ),
        (UNCLEAR + "Ann,13/6/2025,140\n", "--since 1/5/2025", [130]),
        ("bowler,game1,game2\nAnn,100,120\nAnn,110,140\n", "--per game", [105, 130]),
        ("bowler,week,score\nAnn,1,100\nAnn,1,120\nAnn,2,110\n", "--per game", [105, 120]),
        (
            "bowler,week,game_number,score\nAnn,1,41,100\nAnn,1,42,120\nAnn,2,43,110\n",
            "--per game",
            [105, 120],
        ),
    ],
)
def test_totals_are_chosen_by_week_season_date_and_game(pinset, text, flags, means):
    rows = pinset("bowlers", *flags.split(), text=text).rows
    assert [float(row["mean"]) for row in rows] == means
    assert {row["strike_rate"] for row in rows} == {""}


def test_the_games_of_a_file_with_no_dates_are_accounted_for(pinset):
    Path("dated.csv").write_text("bowler,date,score\nAnn,2025-03-04,150\n")
    Path("undated.csv").write_text(UNDATED)
    rows = pinset("bowlers", "dated.csv", "undated.csv", "--per", "year").rows
    assert [(row["period"], row["games"]) for row in rows] == [("2025", "1"), ("", "2")]
    assert "2 of 2 games" in pinset("bowlers", "dated.csv", "undated.csv", "--since", "2025").err


@pytest.mark.parametrize(
    ("text", "flags", "cause"),
    [
        (WEEKS, "--per month", "needs dates"),
        (WEEKS, "--since 2025-01-01", "needs dates"),
        (WEEKS, "--since 5", "no finished game"),
        (WEEKS, "--since 4 --through 2", "no finished game"),
        (WEEKS, "--since soon", "'soon'"),
        (WEEKS, "--season Fall", "needs seasons"),
        (UNDATED, "--per game", "number in its night"),
        (UNDATED, "--per year", "needs dates"),
        (UNDATED, "--since 2", "no weeks"),
        (SEASONS, "--since 2", "several seasons"),
        (SEASONS, "--season Summer", "'Spring'"),
        (UNCLEAR, "--per month", "day and month"),
        (UNCLEAR, "--since 2025-04-01", "day and month"),
        ("bowler,date,score\nAnn,2025-03-04,100\n", "--since 3/4/2025", "day and month"),
        ("bowler,week,score\n" + "".join(f"A,{n // 2 % 4 + 1},1{n}0\n" for n in range(10)) * 2,
         "--since 2", "come round again"),
    ],
)  # fmt: skip
def test_a_period_that_cannot_be_had_is_refused_with_its_cause(pinset, text, flags, cause):
    run = pinset("bowlers", *flags.split(), text=text)
    assert run.status == 2
    assert cause in run.err


def test_odds_names_the_period_in_which_a_bowler_has_no_game(pinset):
    run = pinset("odds", "Bob", "--since", "3", text=WEEKS)
    assert run.status == 2
    assert "--since 3" in run.err


def test_a_period_does_not_make_a_league_of_a_log(tmp_path, root):
    from pinset.pages.page import section_of

    (log := tmp_path / "log.csv").write_text(WEEKS)
    section, _ = section_of([log], read_options(through="2"), None)
    assert section["league"] is None
    assert any("1 of 4 games" in remark for remark in section["assumptions"])
    league = root / "examples/tuesday.csv"
    assert section_of([league], read_options(through="2"), None)[0]["league"]
    with pytest.raises(ValueError, match="league"):
        section_of([league], read_options(since="2"), None)


@pytest.mark.slow
def test_the_workflow_writes_the_commands_table_and_keeps_its_report(pinset, snakemake, root):
    flags = ["--since", "2024-12-01", "--per", "year", "-o", "out.csv"]
    pinset("bowlers", *flags, text=as_text(seeded_games(TENPIN)))
    entry = "{path: in.csv, since: 2024-12-01, per: year}"
    Path("own.yaml").write_text(f"rule_sets: []\ndeals: false\ngames:\n  log: {entry}\n")
    run = snakemake(Path.cwd(), "--snakefile", str(root / "Snakefile"), "--configfile", "own.yaml")
    assert run.status == 0, run.err
    assert Path("results/bowlers/log/bowlers.csv").read_text() == Path("out.csv").read_text()
    assert "Ann" in Path("results/report.html").read_text("utf-8")
