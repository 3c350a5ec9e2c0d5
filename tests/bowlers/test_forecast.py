import random
from math import sqrt

import numpy as np
import polars as pl
import pytest

import pinset
from forecasting import history_of
from pinset.bowlers.forecast import Forecaster
from pinset.bowling.rules import RULE_SETS, TENPIN, choices, is_over, start
from pinset.bowling.scoring import balls_of
from pinset.counting.chances import final_scores, uniform
from plain import plain_score, random_game

SCORES = np.arange(301)
ROLES = {"game": "game"}
MIXED = "X 7/ 9- X -8 8/ -6 X X X81"


def moments(chances):
    mean = chances @ SCORES
    return mean, sqrt(chances @ (SCORES - mean) ** 2)


def table_of(**games):
    rows = [(name, str(game)) for name, own in games.items() for game in own]
    return pl.DataFrame(rows, ["bowler", "game"], orient="row")


def prospects_of(rules=TENPIN, **games):
    """Of the first bowler."""
    return Forecaster(history_of(table_of(**games), rules=rules, roles=ROLES)).of(0)


def forecast(so_far="", **games):
    return prospects_of(**games).chances(1, balls_of(so_far, TENPIN))[0]


def test_random_balls_have_the_known_mean_and_deviation():
    (chances,) = final_scores(uniform(TENPIN)[None], start(TENPIN), 0, TENPIN)
    assert moments(chances) == (pytest.approx(2787355 / 30492), pytest.approx(17.53215, abs=1e-5))


def bowled(rng, chances, so_far, rules):
    """A game that begins with these balls, and the chance of that beginning."""
    at, balls, likelihood = start(rules), [], 1
    while not is_over(at, rules):
        weights = chances[at.thrown][at.standing]
        if len(balls) < len(so_far):
            balls.append(so_far[len(balls)])
            likelihood *= weights[balls[-1]]
        else:
            balls += rng.choices(range(len(weights)), weights)
        at = choices(at, rules)[balls[-1]].after
    return balls, likelihood


def likely_levels(rng, prospects, done, so_far, nights):
    """Levels drawn by Bayes' rule: each is weighed by the chance of what was bowled."""
    levels = prospects.balls[0].tolist()
    weights = [
        share * np.prod(finals[done]) * bowled(rng, level, so_far, prospects.rules)[1]
        for level, share, finals in zip(
            levels, prospects.shares[0], prospects.finals[0], strict=True
        )
    ]
    return rng.choices(levels, weights, k=nights)


@pytest.mark.parametrize(
    ("name", "so_far"),
    [
        (name, so_far)
        for name in ("tenpin", "world", "candlepin", "notap9")
        for so_far in ([], [10, 10, 7])
    ]
    + [("tenpin", [10] * 10 + [3]), ("tenpin", [1] * 18 + [6]), ("candlepin", [10, 3, 4])],
)
@pytest.mark.sweep
def test_a_forecast_agrees_with_a_simulation_through_the_scorer(name, so_far):
    rng, rules, games = random.Random(7), RULE_SETS[name], 8000
    past = [" ".join(map(str, random_game(rng, rules))) for _ in range(6)]
    prospects = prospects_of(rules, A=past)
    levels = likely_levels(rng, prospects, [], so_far, games)
    balls = [bowled(rng, level, so_far, rules)[0] for level in levels]
    scored = pinset.score_table(pl.DataFrame({"game": balls}), rules, column="game")
    simulated = np.bincount(scored["score"], minlength=len(SCORES)) / games
    (exact,) = prospects.chances(1, balls_of(so_far, rules))
    assert np.abs(exact.cumsum() - simulated.cumsum()).max() < 0.03
    assert exact[simulated > 0].all()


@pytest.mark.parametrize("past", [[150, 171, 140], [MIXED, 140, 171] * 4])
@pytest.mark.parametrize(("done", "so_far"), [([], []), ([215], []), ([215], [10, 7])])
@pytest.mark.filterwarnings("ignore:with a total but no balls")
@pytest.mark.sweep
def test_a_series_agrees_with_a_simulation(past, done, so_far):
    """Each simulated night keeps one level."""
    rng, sums = random.Random(3), []
    for level in likely_levels(rng, prospects_of(A=past), done, so_far, nights=3000):
        starts = [so_far] + [[]] * (2 - len(done))
        games = [bowled(rng, level, balls, TENPIN)[0] for balls in starts]
        sums.append(sum(done) + sum(plain_score(game, TENPIN).score for game in games))
    for target in (440, 500, 560):
        asked = {"bowled": done, "so_far": " ".join(map(str, so_far)), "target": target}
        answer = pinset.odds(table_of(A=past), "A", games=3, roles=ROLES, **asked)["bowler"]
        simulated = np.mean(np.array(sums) >= target)
        assert answer["target_chance"] == pytest.approx(simulated, abs=0.035)


@pytest.mark.parametrize("game", [MIXED, 167])
def test_more_games_narrow_the_forecast(game):
    few, many = (forecast(A=[game] * n) for n in (1, 100))
    assert moments(few)[1] > 1.1 * moments(many)[1]


@pytest.mark.parametrize("expert", ["X X 9/ X X 8/ X 9- X X9/", 225])
def test_a_few_games_are_drawn_towards_the_others_and_many_are_not(expert):
    novices = {f"N{n}": ["61 -7 5/ 32 8- 16 72 4- X 53"] * 9 for n in range(12)}
    few, many = (moments(forecast(A=[expert] * n, **novices))[0] for n in (1, 100))
    assert few < many - 10
    assert many == pytest.approx(225, abs=10)


def test_recent_games_count_for_more_than_old_ones():
    rising, falling = (
        moments(forecast(A=[a] * 40 + [b] * 40))[0] for a, b in [(130, 180), (180, 130)]
    )
    assert (rising, falling) == (pytest.approx(178, abs=6), pytest.approx(132, abs=6))


def test_one_slip_among_many_games_moves_the_forecast_little():
    steady, slipped = (moments(forecast(A=[180] * 20 + [last]))[0] for last in (180, 18))
    assert slipped == pytest.approx(steady, abs=1)


def test_totals_alone_have_the_lumps_of_real_scores():
    chances = forecast(A=[215] * 30)
    assert chances[257] > 3 * chances[250]


@pytest.mark.parametrize("game", ["X" * 12, "--" * 10, 300, 100])
@pytest.mark.parametrize("times", [1, 1000])
def test_no_score_is_ruled_out_for_a_bowler_alone(game, times):
    chances = forecast("3", A=[game] * times)
    assert chances.sum() == pytest.approx(1)
    assert chances[3:291].all()
