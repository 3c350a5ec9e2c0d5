import random
from collections import Counter
from itertools import accumulate
from math import comb, prod

import polars as pl
import pytest

import pinset
from pinset import Rules
from pinset.bowling.rules import RULE_SETS
from pinset.counting.chances import rated_chances
from plain import every_game, plain_score


def chances(strike_rate, spare_rate, rules="tenpin", **conditions):
    table = pinset.distribution(rules, strike_rate=strike_rate, spare_rate=spare_rate, **conditions)
    assert table["games"].null_count() == len(table)
    return table["probability"].to_list()


def next_shot(balls, rules):
    """The balls thrown at this rack and the pins standing, by the plain scorer."""
    result = plain_score(balls, rules)
    rack = result.racks[-1] if result.racks else []
    is_done = len(rack) == rules.balls or (rack and rack[-1][1] in "X/")
    is_tapped = rack and rack[0][0] >= (rules.no_tap or rules.pins)
    return 0 if is_done or is_tapped else len(rack), result.standing


@pytest.mark.parametrize("rate", [0, 0.01, 0.3, 0.9, 1])
@pytest.mark.parametrize(("rules", "strikes"), [("tenpin", 12), ("notap9", 12), ("world", 10)])
def test_a_perfect_game_takes_a_strike_at_every_rack(rate, rules, strikes):
    assert chances(rate, 0.5, rules)[300] == pytest.approx(rate**strikes, rel=1e-12, abs=0)


@pytest.mark.parametrize(
    ("rates", "low", "high"), [((0, 0), 0, 90), ((0, 1), 100, 190), ((1, 0), 300, 300)]
)
def test_rates_of_0_and_1_leave_just_the_scores_that_they_allow(rates, low, high):
    possible = [score for score, chance in enumerate(chances(*rates)) if chance]
    assert possible == list(range(low, high + 1))


@pytest.mark.parametrize("name", ["tenpin", "candlepin", "notap9"])
@pytest.mark.sweep
def test_a_seeded_simulation_has_the_rates_and_the_distribution(name):
    rules, rng, games = RULE_SETS[name], random.Random(1), 1200
    shots, played = rated_chances(0.35, 0.6, rules).tolist(), []
    for _ in range(games):
        balls = []
        while plain_score(balls, rules).status == "partial":
            thrown, standing = next_shot(balls, rules)
            balls += rng.choices(range(11), shots[thrown][standing])
        played.append(balls)
    scores = Counter(plain_score(balls, rules).score for balls in played)
    simulated = accumulate(scores[score] / games for score in range(301))
    exact = accumulate(chances(0.35, 0.6, rules))
    # Kolmogorov's bound, which a right distribution passes 99 times in 100.
    assert max(abs(a - b) for a, b in zip(simulated, exact, strict=True)) < 1.63 / games**0.5
    league = pl.DataFrame({"bowler": "A", "game": [" ".join(map(str, game)) for game in played]})
    rates = pinset.bowlers_table(league, name).select("strike_rate", "spare_rate").row(0)
    assert rates == pytest.approx((0.35, 0.6), abs=0.015)


@pytest.mark.parametrize("rules", [Rules(frames=3, pins=2), Rules(frames=2, pins=3, balls=3)])
def test_rates_with_a_condition_equal_brute_force(rules):
    shots, weights = rated_chances(0.2, 0.7, rules), Counter()
    for game in every_game(rules):
        if (result := plain_score(game, rules)).strikes == 1:
            balls = (shots[*next_shot(game[:n], rules), pins] for n, pins in enumerate(game))
            weights[result.score] += prod(balls)
    expected = [weights[score] / weights.total() for score in range(19)]
    with pytest.warns(UserWarning, match=f"1 strike .* {weights.total():.6g}$"):
        table = pinset.distribution(rules, strike_rate=0.2, spare_rate=0.7, strikes=1)
    assert table["probability"].to_list() == pytest.approx(expected)
    assert table["at_least"].to_list() == pytest.approx([sum(expected[s:]) for s in range(19)])


@pytest.mark.parametrize(
    ("flags", "chance"),
    [
        ("--strikes 12", 0.4**12),
        ("--strikes 0 --spares 0", (0.6 * 0.3) ** 10),
        ("--rules world --strikes 3", comb(10, 3) * 0.4**3 * 0.6**7),
    ],
)
def test_the_command_says_how_likely_a_condition_is(pinset, flags, chance):
    run = pinset("distribution", "--strike-rate", 0.4, "--spare-rate", 0.7, *flags.split())
    assert run.status == 0
    assert float(run.err.split()[-1]) == pytest.approx(chance, rel=1e-5, abs=0)


def test_rates_alone_bring_no_warning_and_a_true_far_tail():
    at_least = pinset.distribution(strike_rate=0.01, spare_rate=0.5)["at_least"]
    assert at_least[0] == 1
    assert at_least[290] > at_least[300] == pytest.approx(0.01**12, rel=1e-12, abs=0)


@pytest.mark.filterwarnings("ignore:at these rates")
def test_a_better_bowler_leaves_fewer_pins():
    def mean_of_open_games(*rates):
        return sum(s * p for s, p in enumerate(chances(*rates, strikes=0, spares=0)))

    assert mean_of_open_games(0.05, 0.2) + 10 < mean_of_open_games(0.5, 0.7)
