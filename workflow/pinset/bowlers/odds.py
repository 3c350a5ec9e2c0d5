"""One bowler's chances in a game or a series, alone or against another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import nextafter
from typing import NamedTuple

import numpy as np

from pinset.bowlers.forecast import FEW_GAMES, NODES, Forecaster, Prospects, check_games
from pinset.bowlers.history import History
from pinset.bowlers.model import Places, scores_by_level
from pinset.bowling.rules import Rules, best_finish, start, top_score
from pinset.bowling.scoring import balls_of, standing_after
from pinset.counting.chances import Floats, final_scores, mean_score, score_ranges, strikes
from pinset.errors import InputError, counted, printable
from pinset.files.names import listed
from pinset.options import Options

POINTS = 0.05


def more_strikes(chances: Floats, rules: Rules) -> Floats:
    """The other first balls keep their proportions, so the spare rate stays as it was."""
    first, strike = chances[0, rules.rack], strikes(rules)
    rate = first @ strike
    share = min(1, POINTS / (1 - rate))
    better = chances.copy()
    better[0, rules.rack] = (1 - share) * first + share * first * strike / rate
    return better


def more_spares(chances: Floats, rules: Rules) -> Floats:
    """The same share of the misses at every leave become spares."""
    leaves = (chances[0, rules.rack] * (1 - strikes(rules)))[::-1]
    rate = leaves @ np.diagonal(chances[1]) / leaves.sum()
    share = min(1, POINTS / (1 - rate))
    better = chances.copy()
    better[1] = (1 - share) * chances[1] + share * np.eye(rules.rack + 1)
    return better


def gains_of_each(styles: Sequence[Floats], rules: Rules) -> list[tuple[float, float]]:
    """Return the `gains` of several bowlers, which is far quicker than asking for each alone."""
    cases = [[balls, more_spares(balls, rules), more_strikes(balls, rules)] for balls in styles]
    finals = final_scores(np.concatenate(cases), start(rules), 0, rules)
    return [
        (with_spares - now, with_strikes - now)
        for now, with_spares, with_strikes in mean_score(finals).reshape(len(styles), -1).tolist()
    ]


def gains(chances: Floats, rules: Rules) -> tuple[float, float]:
    """Return the pins a game that five more points of spare rate would add, and of strike rate."""
    return gains_of_each([chances], rules)[0]


def usual_balls(prospects: Prospects) -> Floats:
    """Return each bowler's chances of a ball at the middle one of the levels that they may have."""
    return prospects.balls[:, len(NODES) // 2]


def usual_target(rules: Rules) -> int:
    """Two thirds of a perfect game: 200 in ten-pin, and 300 in five-pin."""
    return 2 * top_score(rules) // 3


class Contender(NamedTuple):
    """A bowler, and what they have bowled tonight."""

    name: str | None
    bowled: Sequence[int]
    so_far: str


@dataclass(frozen=True)
class Outlook:
    """A bowler's game or series. All scores are scratch; the fields are the keys of `--json`."""

    name: str
    games: int
    """Those on which the forecast rests."""
    handicap: int
    """For each game."""
    so_far: int
    max_possible: int
    expected: float
    p10: int
    p50: int
    p90: int
    target_chance: float
    few_games: bool
    spare_gain: float | None
    strike_gain: float | None


@dataclass(frozen=True)
class Odds:
    target: int
    bowler: Outlook
    opponent: Outlook | None = None
    win: float | None = None
    tie: float | None = None
    loss: float | None = None
    certain: str | None = None
    games: int = 1


def chance_of(part: Floats, whole: Floats, *, can_be: bool, can_fail: bool) -> float:
    """Exactly 0 or 1 only where the rules say so: a chance may be too small for a float."""
    if not (can_be and can_fail):
        return float(can_be)
    return min(max(float(part.sum() / whole.sum()), nextafter(0, 1)), nextafter(1, 0))


def number_of(name: str | None, history: History) -> int:
    if name is not None:
        return history.find(name)
    if len(history.names) != 1:
        found = listed(history.names) or "none"
        raise InputError(f"name a bowler, since the file does not have just one; found {found}")
    return 0


def check_bowled(contender: Contender, games: int, rules: Rules) -> None:
    possible = np.flatnonzero(scores_by_level(rules).any(axis=0)).tolist()
    for score in contender.bowled:
        if score not in possible:
            raise InputError(f"no game scores {score!r}, so it cannot have been bowled")
    if (begun := len(contender.bowled) + bool(contender.so_far)) > games:
        raise InputError(f"{counted(begun, 'game')} are given, but the series has only {games}")


def outlook(
    forecaster: Forecaster, contender: Contender, games: int, target: int
) -> tuple[Outlook, Floats]:
    history, rules = forecaster.history, forecaster.rules
    number = number_of(contender.name, history)
    name, own = history.names[number], history.games.filter(bowler=number)
    if own.is_empty():
        raise InputError(f"{name!r} has no finished game, which a forecast needs")
    check_bowled(contender, games, rules)
    try:
        thrown = balls_of(contender.so_far, rules)
    except ValueError as error:
        raise InputError(f"the game so far of {name!r} is wrong in {error}") from None
    at, score = standing_after(thrown, rules)
    bowled, left = int(sum(contender.bowled)), games - len(contender.bowled)
    prospects = forecaster.of(number, list(map(int, contender.bowled)))
    to_come = prospects.chances(left, thrown)[0] if left else np.ones(1)
    chances = np.concatenate([np.zeros(bowled), to_come])
    so_far = best = bowled + score
    if left:
        best += best_finish(at, rules) + (left - 1) * top_score(rules)
    spare_gain = strike_gain = None
    if forecaster.games.filter(bowler=number)["clean"].count():
        usual = forecaster.of(number) if contender.bowled else prospects
        spare_gain, strike_gain = gains(usual_balls(usual)[0], rules)
    p10, p50, p90 = map(int, score_ranges(chances).values())
    return Outlook(
        name=name,
        games=len(own),
        handicap=0 if history.handicaps is None else history.handicaps[number],
        so_far=so_far,
        max_possible=best,
        expected=float(mean_score(chances)),
        p10=p10,
        p50=p50,
        p90=p90,
        target_chance=chance_of(
            chances[target:], chances, can_be=target <= best, can_fail=target > so_far
        ),
        few_games=len(own) < FEW_GAMES,
        spare_gain=spare_gain,
        strike_gain=strike_gain,
    ), chances


def lead_chances(ours: Floats, theirs: Floats, head_start: int) -> tuple[Places, Floats]:
    """Each lead that we may end with, and its chance, from the chances of each side's pins."""
    chances = np.convolve(ours, theirs[::-1])
    return np.arange(len(chances)) - (len(theirs) - 1) + head_start, chances


def certainty(worst: int, best: int) -> str | None:
    """From the least and the greatest lead that the rules allow."""
    cases = {
        "wins": worst > 0,
        "loses": best < 0,
        "ties": worst == best == 0,
        "cannot lose": worst == 0,
        "cannot win": best == 0,
    }
    return next((words for words, holds in cases.items() if holds), None)


def odds_of(history: History, name: str | None, rival: str | None, options: Options) -> Odds:
    """Unless told, the series ends with the game after those bowled."""
    if rival is None and (options.opponent_so_far or options.opponent_bowled):
        raise InputError(
            "--opponent-so-far and --opponent-bowled need an OPPONENT, named after the BOWLER"
        )
    games = options.games
    if games is None:
        games = 1 + max(len(options.bowled), len(options.opponent_bowled))
    check_games(games)
    target = usual_target(history.rules) * games if options.target is None else options.target
    forecaster = Forecaster(history)
    bowler = Contender(name, options.bowled, options.so_far)
    ours, our_chances = outlook(forecaster, bowler, games, target)
    if rival is None:
        return Odds(target, ours, games=games)
    opponent = Contender(rival, options.opponent_bowled, options.opponent_so_far)
    theirs, their_chances = outlook(forecaster, opponent, games, target)
    head_start = games * (ours.handicap - theirs.handicap)
    lead, chances = lead_chances(our_chances, their_chances, head_start)
    worst = ours.so_far - theirs.max_possible + head_start
    best = ours.max_possible - theirs.so_far + head_start
    win = chance_of(chances[lead > 0], chances, can_be=best > 0, can_fail=worst <= 0)
    tie = chance_of(chances[lead == 0], chances, can_be=worst <= 0 <= best, can_fail=worst < best)
    loss = chance_of(chances[lead < 0], chances, can_be=worst < 0, can_fail=best >= 0)
    return Odds(target, ours, theirs, win, tie, loss, certainty(worst, best), games)


# Odds as a bowler would be told them.


def percent(chance: float | None) -> str:
    """Never 0% or 100% by rounding."""
    if chance in (0, 1):
        return f"{chance:.0%}"
    text = f"{chance:.1%}"
    return {"0.0%": "under 0.1%", "100.0%": "over 99.9%"}.get(text, text)


def outlook_lines(outlook: Outlook, odds: Odds, rules: Rules) -> Iterator[str]:
    basis = f"from {counted(outlook.games, 'game')}"
    if outlook.handicap:
        basis += f", handicap {outlook.handicap}{' a game' if odds.games > 1 else ''}"
    yield f"{outlook.name} ({basis})"
    if outlook.so_far == outlook.max_possible:
        yield f"  has finished with {outlook.so_far}"
    else:
        span, kind = (f" in {odds.games} games", "series") if odds.games > 1 else ("", "games")
        yield f"  has {outlook.so_far} so far, and can reach {outlook.max_possible} at best{span}"
        usual = f"8 {kind} in 10 end from {outlook.p10} to {outlook.p90}"
        yield f"  expect {outlook.expected:.0f}; {usual}"
    chance = {0.0: "out of reach", 1.0: "certain"}.get(outlook.target_chance)
    if odds.games == 1 and odds.target > top_score(rules):
        chance = "out of reach in one game; for a series, add --games 3"
    yield f"  {odds.target} or better: {chance or percent(outlook.target_chance)}"
    if outlook.few_games:
        yield "  with so few games, this forecast is rough"
    if outlook.spare_gain is not None:
        yield (
            f"  five more points of spare rate would add {outlook.spare_gain:.1f} pins to the "
            f"average, and of strike rate {outlook.strike_gain:.1f}"
        )


def in_words(odds: Odds, rules: Rules) -> str:
    lines = [*outlook_lines(odds.bowler, odds, rules)]
    if odds.opponent:
        name = odds.bowler.name
        lines += outlook_lines(odds.opponent, odds, rules)
        lines.append(
            f"{name} against {odds.opponent.name}: win {percent(odds.win)}, "
            f"tie {percent(odds.tie)}, loss {percent(odds.loss)}"
        )
        if odds.certain:
            lines.append(f"Whatever follows, {name} {odds.certain}.")
    return "\n".join(map(printable, lines))
