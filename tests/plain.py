"""A plain ball-by-ball scorer, which shares no code with pinset's, and random games for it."""

from functools import cache
from itertools import product
from typing import NamedTuple


class Result(NamedTuple):
    status: str
    score: int | None = None
    strikes: int | None = None
    spares: int | None = None
    frames: list | None = None
    """Each frame's balls, as pairs of pins and mark."""
    standing: int = 0
    racks: list | None = None
    """The balls thrown at each rack."""


def rack_worth(rules):
    return sum(rules.values or [1] * rules.pins)


@cache
def real_racks(values):
    """What one, two or three balls can fell. Each real pin falls to one of them, or stays up."""
    racks = set()
    for fates in product(range(4), repeat=len(values)):
        felled = [sum(v for v, by in zip(values, fates, strict=True) if by == n) for n in range(3)]
        racks |= {tuple(felled[:thrown]) for thrown in (1, 2, 3)}
    return racks


def plain_score(balls, rules):
    full = rack_worth(rules)
    frames, racks, place, standing = [], [], 0, 0
    worth = list(balls)

    def rack(most):
        """Take up to `most` balls at a fresh rack; give them, and the bonus balls earned."""
        nonlocal place, standing
        taken, standing = [], full
        while len(taken) < most and place < len(balls):
            pins, place = balls[place], place + 1
            if pins > standing:
                raise ValueError
            so_far = (*(earlier for earlier, _ in taken), pins)
            if rules.values and so_far not in real_racks(rules.values):
                raise ValueError
            standing -= pins
            if not taken and pins >= (rules.no_tap or full):
                worth[place - 1] = standing = full
                return [(pins, "X" if pins == full else str(pins))], 2
            if len(taken) == 1 and standing == 0:
                standing = full
                return [*taken, (pins, "/")], 1
            taken.append((pins, str(pins or "-")))
        if len(taken) == most:
            standing = full
        return taken, 0

    counted, finished = [], True
    try:
        for frame in range(rules.frames):
            first = place
            taken, bonus = rack(rules.balls)
            racks.append(taken)
            finished = finished and bool(bonus or len(taken) == rules.balls)
            if rules.current_frame:
                counted += [*range(first, place), *[first] * bonus]
                bonus = 0
            else:
                counted += range(first, place + bonus)
            while frame == rules.frames - 1 and bonus and place < len(balls):
                fills, _ = rack(bonus)
                racks.append(fills)
                taken, bonus = taken + fills, bonus - len(fills)
            frames.append(taken)
            if not finished:
                break
    except ValueError:
        return Result("invalid")
    score = sum(worth[ball] for ball in counted if ball < len(balls))
    status = "overlong" if place < len(balls) else "complete"
    status = status if finished and not bonus else "partial"
    strikes = sum(pins >= (rules.no_tap or full) for rack in racks for pins, _ in rack[:1])
    spares = sum(mark == "/" for rack in racks for _, mark in rack)
    return Result(status, score, strikes, spares, [f for f in frames if f], standing, racks)


def every_game(rules, balls=()):
    """Each complete game, found by trying every number of pins for every ball."""
    status = plain_score(balls, rules).status
    if status == "complete":
        yield balls
    elif status == "partial":
        for pins in range(rack_worth(rules) + 1):
            yield from every_game(rules, (*balls, pins))


def finished(balls, rules, choose):
    """The game bowled to its end; `choose` gives each ball's pins from those standing."""
    balls = list(balls)
    while (result := plain_score(balls, rules)).status == "partial":
        balls.append(choose(result.standing))
        if rules.values and plain_score(balls, rules).status == "invalid":
            balls.pop()
    return balls


def random_game(rng, rules):
    clears = rng.random()
    return finished([], rules, lambda up: up if rng.random() < clears else rng.randint(0, up))


def rough_game(rng, rules):
    """A game that is whole, cut off, run on, or wrong in one ball."""
    balls = random_game(rng, rules)
    place, pins = rng.randrange(len(balls)), rng.randint(0, rack_worth(rules))
    wrong = [*balls[:place], pins, *balls[place + 1 :]]
    return rng.choice([balls, balls[:place], [*balls, pins], wrong])


def in_marks(balls, rules):
    """A piece for each frame, or None where a ball has no mark."""
    frames = [[mark for _, mark in frame] for frame in plain_score(balls, rules).frames]
    has_no_mark = not rules.values and any("10" in frame for frame in frames)
    return None if has_no_mark else list(map("".join, frames))
