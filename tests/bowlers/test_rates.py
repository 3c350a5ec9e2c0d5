import random
from collections import Counter
from itertools import pairwise

import polars as pl
import pytest

import pinset as api
from messages import told
from pinset.bowling.rules import RULE_SETS
from pinset.files.own_tables import is_results
from plain import plain_score, rack_worth, random_game

pytestmark = pytest.mark.filterwarnings("ignore:the same as the row above")

RATES = ["single_pin_rate", "open_rate", "double_rate"]


def plain_count(games, rules):
    """Count one bowler's attempts and spares by the pins standing, and work out the three rates."""
    attempts, made, opens, doubles = Counter(), Counter(), [], []
    full = rack_worth(rules)

    def is_strike(balls):
        return balls[0][0] >= (rules.no_tap or full)

    for game in games:
        result = plain_score(game, rules)
        for rack in result.racks:
            if len(rack) > 1:
                attempts[full - rack[0][0]] += 1
                made[full - rack[0][0]] += rack[0][0] + rack[1][0] == full
        opens += [not is_strike(f) and f[0][0] + f[1][0] < full for f in result.frames]
        doubles += [is_strike(rack) for last, rack in pairwise(result.racks) if is_strike(last)]
    singles = [2, 3] if rules.values else [1]
    at_singles = sum(attempts[pins] for pins in singles)
    single_pin_rate = sum(made[pins] for pins in singles) / at_singles if at_singles else None
    spares = [(n, attempts[n], made[n], made[n] / attempts[n]) for n in sorted(attempts)]
    return spares, [single_pin_rate, sum(opens) / len(opens), sum(doubles) / len(doubles)]


@pytest.mark.parametrize("name", RULE_SETS)
def test_spares_and_rates_equal_a_plain_count_across_chunks(pinset, chunks_of, name):
    chunks_of(1000)
    rng, rules = random.Random(name), RULE_SETS[name]
    games = [(rng.choice("AB"), random_game(rng, rules)) for _ in range(80)]
    text = "name,balls\n" + "".join(f"{who},{' '.join(map(str, game))}\n" for who, game in games)
    figures, spares = (
        pl.read_csv(pinset("bowlers", "--rules", name, *flags, text=text).out.encode())
        for flags in ([], ["--table", "spares"])
    )
    assert spares.columns == ["bowler", "standing", "attempts", "made", "rate"]
    assert is_results(spares.columns) and is_results(figures.columns)
    for bowler in "AB":
        rows, rates = plain_count([game for who, game in games if who == bowler], rules)
        assert spares.filter(bowler=bowler).drop("bowler").rows() == rows
        assert list(figures.filter(bowler=bowler).select(RATES).row(0)) == pytest.approx(rates)


@pytest.mark.parametrize(
    ("tenth", "open_rate", "double_rate"),
    [("XXX", 0.9, 1), ("XX9", 0.9, 0.5), ("X9/", 0.9, 0), ("9/X", 0.9, None), ("9-", 1, None)],
)
def test_a_fill_ball_may_double_but_opens_no_frame(tenth, open_rate, double_rate):
    """The game is bowled twice, as a strike that ends one game is nothing to the next."""
    games = pl.DataFrame({"bowler": "A", "game": ["-- " * 9 + tenth] * 2})
    assert api.bowlers_table(games).select(RATES[1:]).rows() == [(open_rate, double_rate)]


def test_clearing_the_rack_with_a_third_ball_is_no_spare(pinset):
    text = "bowler,balls\nA,9 1" + " 9 0 1" * 9 + "\n"
    run = pinset("bowlers", "--rules", "candlepin", "--table", "spares", text=text)
    assert [list(row.values()) for row in run.rows] == [["A", "1", "10", "1", "0.1"]]


def test_totals_have_blank_rates_and_no_spares_and_a_note_says_why(pinset):
    text = "bowler,score\nA,150\n"
    (row,) = pinset("bowlers", text=text).rows
    assert [row[name] for name in RATES] == ["", "", ""]
    run = pinset("bowlers", "--table", "spares", "--forecast", "forecast.csv", text=text)
    assert (run.status, run.out.split()) == (0, ["bowler,standing,attempts,made,rate"])
    assert told(run.err, "spares ... ball by ball")
    assert len(pl.read_csv("forecast.csv")) == 301
