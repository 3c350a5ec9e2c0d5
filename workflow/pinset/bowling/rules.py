"""A rule set, and what one ball does under it.

`throw` is the only statement of the rules: the scorer, the counter and the forecasts all call it.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import NamedTuple

MAX_FRAMES = MAX_PINS = 100
MAX_VALUED_PINS = 10
"""Pins with values are told apart, so each one more doubles the ways that a ball can go."""


@dataclass(frozen=True, kw_only=True)
class Rules:
    """A kind of bowling; ten-pin by default.

    >>> Rules(frames=2, pins=3).frames
    2
    >>> Rules(pins=3, values=(2, 5, 2)).rack
    9
    """

    frames: int = 10
    pins: int = 10
    balls: int = 2
    """Balls a frame, fill balls aside. Only the first can be a strike, and the second a spare."""
    no_tap: int | None = None
    """This many pins with the first ball at a rack count as all of them."""
    current_frame: bool = False
    """A mark's bonus repeats its own first ball, so no frame waits for a later one."""
    values: tuple[int, ...] | None = None
    """What each pin is worth, if not 1. Balls, `no_tap` and what stands are then given by value."""

    def __post_init__(self) -> None:
        """Refuse numbers that are out of range, and keep `values` as a tuple."""
        limits = {"frames": (1, MAX_FRAMES), "pins": (1, MAX_PINS), "balls": (2, 3)}
        if self.values is not None:
            object.__setattr__(self, "values", checked_values(self.values, self.pins))
        if self.no_tap is not None:
            limits["no_tap"] = (1, self.rack)
        for name, (least, most) in limits.items():
            value = getattr(self, name)
            if not isinstance(value, int) or not least <= value <= most:
                raise ValueError(f"{name} must be a whole number from {least} to {most}")

    @property
    def rack(self) -> int:
        """Return what a full rack of pins is worth: 10 in ten-pin, and 15 in five-pin."""
        return sum(self.values) if self.values else self.pins


def checked_values(values: object, pins: int) -> tuple[int, ...]:
    """Return the pins' values as a tuple, or refuse them unless each pin has a valid one."""
    if not isinstance(values, list | tuple) or not all(type(v) is int and v > 0 for v in values):
        raise ValueError("values must be a list of whole numbers from 1, one for each pin")
    if not 1 <= len(values) <= MAX_VALUED_PINS or sum(values) > MAX_PINS:
        raise ValueError(
            f"values must be those of 1 to {MAX_VALUED_PINS} pins, and add up to {MAX_PINS} at most"
        )
    if len(values) != pins:
        raise ValueError(
            f"the pins of this game are worth {', '.join(map(str, values))}, "
            f"so pins must be {len(values)} and not {pins}"
        )
    return tuple(values)


TENPIN = Rules()
FIVEPIN = Rules(pins=5, balls=3, values=(2, 3, 5, 3, 2))
RULE_SETS = {
    "tenpin": TENPIN,
    "world": Rules(current_frame=True),
    "candlepin": Rules(balls=3),
    "duckpin": Rules(balls=3),
    "notap9": Rules(no_tap=9),
    "fivepin": FIVEPIN,
}


def rule_set(rules: Rules | str) -> Rules:
    """Return the rule set with this name. A `Rules` is returned as it is."""
    if isinstance(rules, Rules):
        return rules
    if str(rules).lower() not in RULE_SETS:
        raise ValueError(f"no rule set is named {rules!r}; choose from {', '.join(RULE_SETS)}")
    return RULE_SETS[rules.lower()]


Carry = tuple[int, int]
"""How many earlier frames are owed the next ball, and how many the ball after it."""

CARRIES: dict[str, Carry] = {"open": (0, 0), "spare": (1, 0), "strike": (1, 1), "double": (2, 1)}
"""What is owed after an open frame, a spare, a strike, and two strikes in a row."""

Leaves = frozenset[tuple[int, ...]]
"""Each set of pins that may be standing, as their values in order."""


class Position(NamedTuple):
    """All that matters about a game between two balls, its score aside."""

    frame: int
    """Frames finished."""
    standing: int
    """The pins that stand, or their value where pins have values."""
    thrown: int = 0
    """Balls thrown at this rack."""
    carry: Carry = (0, 0)
    fills: int = 0
    """Fill balls still to come."""
    leaves: Leaves | None = None
    """Which pins may be standing, once a ball has been thrown at pins with values.

    The value alone may not say: a 10 in five-pin leaves the 5, or a 2 and a 3.
    """


class Ball(NamedTuple):
    """One ball that was thrown: what it felled, what it scores, and the position after it."""

    pins: int
    """The pins that really fell."""
    worth: int
    """The pins that it counts as, which are the whole rack for a no-tap strike."""
    points: int
    """What its own frame gains."""
    bonuses: int
    """How many of the frames before gain its worth too."""
    strike: bool
    spare: bool
    after: Position

    @property
    def score(self) -> int:
        """Return what the ball adds to the game: its own points, and earlier frames' bonuses."""
        return self.points + self.bonuses * self.worth


def start(rules: Rules) -> Position:
    """Return the position before the first ball of a game."""
    return Position(frame=0, standing=rules.rack)


def is_over(at: Position, rules: Rules) -> bool:
    """Say whether the game has ended, fill balls and all."""
    return at.frame == rules.frames


@cache
def falls(leaves: Leaves) -> dict[int, Leaves]:
    """Map each value that a ball can fell from one of these leaves to the leaves that may remain.

    This is for pins with values, as in five-pin. A leave is the values of the pins that stand. From
    the leave (2, 3), a ball worth 2 leaves the 3:

    >>> falls(frozenset([(2, 3)]))[2]
    frozenset({(3,)})
    """
    left: dict[int, set[tuple[int, ...]]] = {}
    for leave in leaves:
        for size in range(len(leave) + 1):
            for rest in combinations(leave, size):
                left.setdefault(sum(leave) - sum(rest), set()).add(rest)
    return {value: frozenset(left[value]) for value in sorted(left)}


def leaves_at(at: Position, values: tuple[int, ...]) -> Leaves:
    """Return each set of pins that may be standing at a position, where pins have values.

    `values` is what each pin of a full rack is worth, and a set is given as its pins' values.
    Before the first ball at a rack, the only set is the full rack.
    """
    return at.leaves or frozenset([tuple(sorted(values))])


def can_fall(at: Position, rules: Rules) -> Collection[int]:
    """Return each number of pins, or each value, that the next ball can fell, from none to all."""
    return falls(leaves_at(at, rules.values)) if rules.values else range(at.standing + 1)


@cache
def throw(at: Position, pins: int, rules: Rules) -> Ball:
    """Return the ball that fells `pins` from the position `at`: its score, and where it leads.

    `pins` must be one of the numbers that `can_fall` gives.

    >>> ball = throw(start(TENPIN), 10, TENPIN)
    >>> ball.strike, ball.score, ball.after.frame
    (True, 10, 1)
    """
    strike = at.thrown == 0 and pins >= (rules.no_tap or rules.rack)
    spare = at.thrown == 1 and pins == at.standing
    points = worth = rules.rack if strike else pins
    earned = 2 if strike else 1 if spare else 0  # how many bonus balls this frame is owed
    if rules.current_frame:
        first_ball = worth if strike else rules.rack - at.standing
        points += earned * first_ball
        earned = 0

    # This ball pays the frames that were owed it. A mark earns fill balls, or adds to the carry.
    bonuses, later = at.carry
    carry = (later, 0)
    fills = 0
    if at.fills:
        fills = at.fills - 1
    elif at.frame == rules.frames - 1:
        fills = earned
    else:
        carry = (later + (earned >= 1), int(earned == 2))

    rack_is_done = strike or spare or at.thrown + 1 == rules.balls or at.fills == 1
    if not rack_is_done:
        leaves = falls(leaves_at(at, rules.values))[pins] if rules.values else None
        after = Position(at.frame, at.standing - pins, at.thrown + 1, carry, fills, leaves)
    elif fills:
        after = Position(at.frame, rules.rack, 0, carry, fills)
    else:
        after = Position(at.frame + 1, rules.rack, 0, carry)
    return Ball(pins, worth, points, bonuses, strike, spare, after)


@cache
def choices(at: Position, rules: Rules) -> tuple[Ball, ...]:
    """Return every ball that can be thrown from this position, with the fewest pins first."""
    return tuple(throw(at, pins, rules) for pins in can_fall(at, rules))


def outcomes(at: Position, rules: Rules) -> Iterator[tuple[int, ...]]:
    """Yield every way to finish the current frame, as the pins felled by each of its balls."""
    for ball in choices(at, rules):
        if ball.after.frame > at.frame:
            yield (ball.pins,)
        else:
            yield from ((ball.pins, *rest) for rest in outcomes(ball.after, rules))


@cache
def best_finish(at: Position, rules: Rules) -> int:
    """Return the most that the balls still to come can add, if each fells all that stands."""
    if is_over(at, rules):
        return 0
    ball = throw(at, at.standing, rules)
    return ball.score + best_finish(ball.after, rules)


def ball_slots(rules: Rules) -> list[int]:
    """Return the most balls that each frame can hold: in ten-pin, nine 2s and then a 3."""
    last = Position(rules.frames - 1, rules.rack)
    with_fills = 1 + throw(last, rules.rack, rules).after.fills
    return [rules.balls] * (rules.frames - 1) + [max(rules.balls, with_fills)]


def top_score(rules: Rules) -> int:
    """Return the score of a perfect game, such as 300 in ten-pin."""
    return best_finish(start(rules), rules)
