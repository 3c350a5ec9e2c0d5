import random
from math import sqrt

import numpy as np
import polars as pl
import pytest

import pinset
from pinset.bowlers.forecast import final_scores
from pinset.bowlers.register import LeagueOptions, read_league
from pinset.bowlers.skill import FORM_SHARES, fit, normalised, pooled, skills_of, uniform
from pinset.bowling.rules import RULE_SETS, TENPIN, choices, is_over, start
from pinset.bowling.scoring import balls_of

SCORES = np.arange(301)


def moments(chances):
    mean = chances @ SCORES
    return mean, sqrt(chances @ (SCORES - mean) ** 2)


def counts(game, times=1):
    own = np.zeros_like(uniform(TENPIN))
    for at, ball in balls_of(game, TENPIN):
        own[at.thrown, at.standing, ball.pins] += times
    return own[None]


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


@pytest.mark.parametrize(
    ("name", "so_far"),
    [
        (name, so_far)
        for name in ("tenpin", "world", "candlepin", "notap9")
        for so_far in ([], [10, 10, 7])
    ]
    + [("tenpin", [10] * 10 + [3]), ("tenpin", [1] * 18 + [6]), ("candlepin", [10, 3, 4])],
)
def test_a_forecast_agrees_with_a_simulation_through_the_scorer(root, name, so_far):
    rng, rules, games = random.Random(7), RULE_SETS[name], 8000
    league = read_league([root / "examples/league.csv"], LeagueOptions())
    skills = skills_of(league.balls.filter(bowler=1), pooled(league.balls, rules), rules)
    forms = rng.choices(skills.chances[0].tolist(), FORM_SHARES, k=games)
    balls, weights = zip(*(bowled(rng, form, so_far, rules) for form in forms), strict=True)
    scored = pinset.score_table(pl.DataFrame({"game": list(balls)}), rules, column="game")
    simulated = np.bincount(scored["score"], weights, len(SCORES)) / sum(weights)
    (exact,) = skills.forecast(balls_of(so_far, rules))
    assert np.abs(exact.cumsum() - simulated.cumsum()).max() < 0.025
    assert exact[simulated > 0].all()


def test_more_games_narrow_the_forecast():
    game = "X 7/ 9- X -8 8/ -6 72 9/ X81"
    few, many = (fit(counts(game, n), counts(game, 100), TENPIN).forecast()[0] for n in (1, 100))
    assert moments(few)[1] > 1.1 * moments(many)[1]


def test_a_few_games_are_drawn_towards_the_others_and_many_are_not():
    expert, novices = "X X 9/ X X 8/ X 9- X X9/", counts("61 -7 5/ 32 8- 16 72 4- X 53", 200)
    few, many = (
        moments(fit(counts(expert, n), novices, TENPIN).forecast()[0])[0] for n in (1, 100)
    )
    assert few < many - 10
    own = normalised(counts(expert) + 1e-9 * uniform(TENPIN))
    unshrunk, _ = moments(final_scores(own, start(TENPIN), 0, TENPIN)[0])
    assert many == pytest.approx(unshrunk, abs=5)


@pytest.mark.parametrize("game", ["X" * 12, "--" * 10])
@pytest.mark.parametrize("times", [1, 1000])
def test_no_score_is_ruled_out_for_a_bowler_alone(game, times):
    (chances,) = fit(counts(game, times), counts(game, 0), TENPIN).forecast(balls_of("3", TENPIN))
    assert chances.sum() == pytest.approx(1)
    assert chances[3:291].all()
