"""One bowler's chances in a game or a series, alone or against another. Start with `odds_of`."""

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

RATE_GAIN = 0.05
"""A bowler is told what this much more of strike rate, or of spare rate, would be worth."""


def more_strikes(chances: Floats, rules: Rules) -> Floats:
    """Return a bowler's chances of each ball, with the strike rate five percentage points higher.

    `chances` is over [balls thrown at the rack, pins standing, pins felled]. The other first balls
    keep their proportions, so the spare rate stays as it was.
    """
    first, strike = chances[0, rules.rack], strikes(rules)
    rate = first @ strike
    share = min(1, RATE_GAIN / (1 - rate))
    better = chances.copy()
    better[0, rules.rack] = (1 - share) * first + share * first * strike / rate
    return better


def more_spares(chances: Floats, rules: Rules) -> Floats:
    """Return a bowler's chances of each ball, with the spare rate five percentage points higher.

    `chances` is over [balls thrown at the rack, pins standing, pins felled]. At every leave, the
    same share of the failed attempts is turned into spares.
    """
    first_balls, second_balls = chances[0, rules.rack], chances[1]
    # Reversed, the chance of felling each number of pins is that of leaving each number.
    leaves = (first_balls * (1 - strikes(rules)))[::-1]
    spare_rate = leaves @ np.diagonal(second_balls) / leaves.sum()
    share = min(1, RATE_GAIN / (1 - spare_rate))
    always_a_spare = np.eye(rules.rack + 1)
    better = chances.copy()
    better[1] = (1 - share) * second_balls + share * always_a_spare
    return better


def gains_of_each(styles: Sequence[Floats], rules: Rules) -> list[tuple[float, float]]:
    """Return the pins a game that each bowler would gain by more spares, and by more strikes.

    Each of the `styles` is one bowler's chances of each ball. Each rate is raised by five
    percentage points. This is far quicker than calling `gains` for each bowler.
    """
    cases = [[balls, more_spares(balls, rules), more_strikes(balls, rules)] for balls in styles]
    finals = final_scores(np.concatenate(cases), start(rules), 0, rules)
    return [
        (with_spares - now, with_strikes - now)
        for now, with_spares, with_strikes in mean_score(finals).reshape(len(styles), -1).tolist()
    ]


def gains(chances: Floats, rules: Rules) -> tuple[float, float]:
    """Return the pins a game that a bowler would gain by more spares, and by more strikes.

    The first figure is for a spare rate five percentage points higher, and the second for a strike
    rate that much higher. `chances` has the bowler's chance of each ball, over [balls thrown at the
    rack, pins standing, pins felled].
    """
    return gains_of_each([chances], rules)[0]


def usual_balls(prospects: Prospects) -> Floats:
    """Return each bowler's chance of each ball when they bowl at their usual level.

    The `prospects` must be of bowlers whose games are recorded ball by ball. For such a bowler they
    hold chances at five possible levels, and the middle one is taken as usual. The result is over
    [bowler, balls thrown at the rack, pins standing, pins felled].
    """
    return prospects.balls[:, len(NODES) // 2]


def usual_target(rules: Rules) -> int:
    """Return the score to aim at if the user names none, which is two thirds of a perfect game.

    That is 200 in ten-pin, and 300 in five-pin.
    """
    return 2 * top_score(rules) // 3


class Contender(NamedTuple):
    """A bowler, and what they have bowled tonight."""

    name: str | None
    """The bowler's name, or None for a file's only bowler."""
    bowled: Sequence[int]
    """The scores of the finished games."""
    so_far: str
    """The balls of the game under way, such as "X 7/ 9"."""


@dataclass(frozen=True)
class Outlook:
    """The forecast of one bowler's game or series.

    All scores are without handicap. The fields are the keys of `--json`.
    """

    name: str
    games: int
    """The number of games on which the forecast rests."""
    handicap: int
    """The pins of handicap in each game."""
    so_far: int
    """The pins scored already, in the finished games and the game under way."""
    max_possible: int
    expected: float
    p10: int
    """This, `p50` and `p90` are the 10th, 50th and 90th percentiles of the final total."""
    p50: int
    p90: int
    target_chance: float
    """The chance of reaching the target or better."""
    few_games: bool
    spare_gain: float | None
    """This and `strike_gain` are the bowler's `gains`, or None if only totals are recorded."""
    strike_gain: float | None


@dataclass(frozen=True)
class Odds:
    """The answer of `pinset odds`: a bowler's forecast, and their chances against any opponent."""

    target: int
    """The total to reach, without handicap."""
    bowler: Outlook
    opponent: Outlook | None = None
    win: float | None = None
    tie: float | None = None
    loss: float | None = None
    certain: str | None = None
    """What can no longer change about the result, such as "wins" or "cannot lose"."""
    games: int = 1
    """The number of games in the series."""


def chance_of(part: Floats, whole: Floats, *, can_be: bool, can_fail: bool) -> float:
    """Return the chance of an event, such as a win, without rounding it to a false certainty.

    `whole` has the chances of all results, and `part` has those of the results in which the event
    happens. `can_be` says whether the rules still allow the event, and `can_fail` whether they
    still allow it not to happen.

    The chance is exactly 0 only if the event cannot be, and exactly 1 only if it cannot fail.
    Otherwise it stays between the two, even if it is too near either for a float.
    """
    if not (can_be and can_fail):
        return float(can_be)
    return min(max(float(part.sum() / whole.sum()), nextafter(0, 1)), nextafter(1, 0))


def bowler_number(name: str | None, history: History) -> int:
    """Return the named bowler's number. With no name, the history must have just one bowler."""
    if name is not None:
        return history.find(name)
    if len(history.names) != 1:
        found = listed(history.names) or "none"
        raise InputError(f"name a bowler, since the file does not have just one; found {found}")
    return 0


def check_bowled(contender: Contender, games: int, rules: Rules) -> None:
    """Refuse a finished game with an impossible score, or more games than the series has."""
    possible = np.flatnonzero(scores_by_level(rules).any(axis=0)).tolist()
    for score in contender.bowled:
        if score not in possible:
            raise InputError(f"no game scores {score!r}, so it cannot have been bowled")
    begun = len(contender.bowled) + (1 if contender.so_far else 0)
    if begun > games:
        raise InputError(f"{counted(begun, 'game')} are given, but the series has only {games}")


def outlook(
    forecaster: Forecaster, contender: Contender, games: int, target: int
) -> tuple[Outlook, Floats]:
    """Return a bowler's forecast for a series of this many `games`, and the chance of each total.

    `contender` has the bowler's name and what they have bowled tonight, which the totals include.
    `target` is the total to reach.
    """
    history, rules = forecaster.history, forecaster.rules
    number = bowler_number(contender.name, history)
    name = history.names[number]
    past_games = len(history.games.filter(bowler=number))
    if not past_games:
        raise InputError(f"{name!r} has no finished game, which a forecast needs")
    check_bowled(contender, games, rules)
    try:
        thrown = balls_of(contender.so_far, rules)
    except ValueError as error:
        raise InputError(f"the game so far of {name!r} is wrong in {error}") from None

    position, pins_under_way = standing_after(thrown, rules)
    pins_finished = int(sum(contender.bowled))
    games_left = games - len(contender.bowled)
    prospects = forecaster.of(number, list(map(int, contender.bowled)))
    to_come = prospects.chances(games_left, thrown)[0] if games_left else np.ones(1)
    chances = np.concatenate([np.zeros(pins_finished), to_come])
    so_far = pins_finished + pins_under_way
    best = so_far
    if games_left:
        best += best_finish(position, rules) + (games_left - 1) * top_score(rules)

    spare_gain = strike_gain = None
    has_balls = forecaster.games.filter(bowler=number)["clean"].count() > 0
    if has_balls:
        before_tonight = forecaster.of(number) if contender.bowled else prospects
        spare_gain, strike_gain = gains(usual_balls(before_tonight)[0], rules)
    percentiles = score_ranges(chances)
    forecast = Outlook(
        name=name,
        games=past_games,
        handicap=0 if history.handicaps is None else history.handicaps[number],
        so_far=so_far,
        max_possible=best,
        expected=float(mean_score(chances)),
        p10=int(percentiles["p10"]),
        p50=int(percentiles["p50"]),
        p90=int(percentiles["p90"]),
        target_chance=chance_of(
            chances[target:], chances, can_be=target <= best, can_fail=target > so_far
        ),
        few_games=past_games < FEW_GAMES,
        spare_gain=spare_gain,
        strike_gain=strike_gain,
    )
    return forecast, chances


def lead_chances(ours: Floats, theirs: Floats, head_start: int) -> tuple[Places, Floats]:
    """Return each lead that our side may end with, and the chance of each.

    `ours` and `theirs` have each side's chance of each total of pins. `head_start` is our handicap
    less theirs. A lead below 0 is a loss.
    """
    chances = np.convolve(ours, theirs[::-1])
    return np.arange(len(chances)) - (len(theirs) - 1) + head_start, chances


def certainty(worst: int, best: int) -> str | None:
    """Return what is already certain about a match, such as "wins", or None if nothing is.

    `worst` and `best` are the least and the greatest lead with which the bowler can still end.
    """
    cases = {
        "wins": worst > 0,
        "loses": best < 0,
        "ties": worst == best == 0,
        "cannot lose": worst == 0,
        "cannot win": best == 0,
    }
    return next((words for words, holds in cases.items() if holds), None)


def odds_of(history: History, name: str | None, rival: str | None, options: Options) -> Odds:
    """Return the odds of the named bowler in a game or a series, alone or against a `rival`.

    `name` may be None if the history has just one bowler. The `options` give the target, what is
    already bowled tonight, and the number of games. Without that number, the series is the finished
    games and one more: after two finished games, it has three.
    """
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
    """Return a chance as a percentage, which rounding never makes 0% or 100%.

    >>> percent(0.25), percent(0.00001), percent(1.0)
    ('25.0%', 'under 0.1%', '100%')
    """
    if chance in (0, 1):
        return f"{chance:.0%}"
    text = f"{chance:.1%}"
    return {"0.0%": "under 0.1%", "100.0%": "over 99.9%"}.get(text, text)


def outlook_lines(outlook: Outlook, odds: Odds, rules: Rules) -> Iterator[str]:
    """Yield the lines of text that tell one bowler's forecast, which is `outlook`.

    `odds` is the whole answer, and gives the target and the number of games.
    """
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
    """Return the text of `pinset odds`: each bowler's forecast, then the match's chances."""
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
