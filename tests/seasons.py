"""Random seasons, and a plain loop that runs them. It shares nothing with the library."""

from collections import Counter, defaultdict
from fractions import Fraction
from statistics import multimode
from typing import NamedTuple

HEADER = "week,team,bowler,avg,game1,game2,game3"


def random_season(rng):
    """A bare sheet's rows, and the schedule's. Scores are coarse, so that there are ties."""
    teams, size = [f"Team {n}" for n in range(rng.choice([2, 4, 6]))], rng.randint(1, 3)
    rows, schedule = [], []
    for week in range(1, rng.randint(2, 12)):
        order = rng.sample(teams, len(teams))
        schedule += [[week, *order[n : n + 2]] for n in range(0, len(order), 2)]
        for team in teams:
            for position, seat in enumerate(rng.sample("ABCD", size)):
                name = f"{team} {seat}"
                is_known = any(row[2] == name for row in rows)
                average = "" if is_known else rng.choice(["", 140, 165, 230])
                games = [rng.choice([150, 160, 171]) for _ in range(3)]
                if position and rng.random() < 0.1:
                    name, average, games = "Vacant", "", [rng.choice(["", 130])] * 3
                elif position and is_known and rng.random() < 0.3:
                    games = [rng.choice([game, "abs", "a135"]) for game in games]
                rows.append([week, team, name, average, *games])
    return rows, schedule


def as_csv(header, rows):
    return "".join(f"{line}\n" for line in [header, *(",".join(map(str, row)) for row in rows)])


class League(NamedTuple):
    settings: dict
    """As they are typed."""
    roster: list
    """Team, bowler, entering average and group, and perhaps the first week and the last."""
    schedule: list
    """Week, lanes, team and opponent."""
    scores: list
    """Week, team, bowler and each game."""
    after: dict
    """The After week, by week and team; or for one bowler's pre-bowl, by week, team and name."""
    adjustments: tuple = ()
    """Week, team, points and reason."""

    @property
    def rolloffs(self):
        return [int(week) for week in numbers(self.settings.get("rolloff", ""), ",")]

    def night(self, week, team):
        return self.after.get((week, team), week)

    def turn(self, row):
        """A row's place in the order of bowling: its night, whether it is moved, and its week."""
        week, team, name, *_ = row
        after = self.after.get((week, team, name), self.after.get((week, team)))
        return (week, False, week) if after is None else (after, True, week)

    def is_playing(self, week, team):
        spans = [row[4:] or ["", ""] for row in self.roster if row[0] == team]
        return any((first or week) <= week <= (last or week) for first, last in spans)

    def as_it_was(self, night):
        """The book as it was typed by the eve of the next night."""
        return self._replace(scores=[row for row in self.scores if self.turn(row)[0] <= night])

    @property
    def latest(self):
        """Each night of these seasons has a game on time, and no match is missing unmarked."""
        on_time = {week for _, is_moved, week in map(self.turn, self.scores) if not is_moved}
        return max(on_time - {*self.rolloffs})


DEFAULTS = {
    "handicap": "0:0",
    "handicap_cap": 999,
    "establish": 3,
    "points": "1:1",
    "bowler_points": "0:0",
    "rank_points": "",
    "absent_less": 10,
    "vacancy": 120,
    "lineup": 1,
    "earn_less": 10,
    "bye": "none",
    "restart": "",
}
PLACES = ["1st", "2nd", "3rd", "4th", "5th", "6th", "7th"]


def random_settings(rng, size, weeks):
    restarts = sorted(rng.sample(range(2, weeks + 1), rng.randint(1, 2)))
    choices = {
        "handicap": ["90:220", "100:200", "80:165"],
        "handicap_cap": [0, 20, 45],
        "establish": [1, 6, 9],
        "points": ["2:1", "1:0", "0.5:3"],
        "bowler_points": ["1:1", "1:0", "0.5:2"],
        "rank_points": ["3,2,1", "1", "2,2,1.5,1,1,1,1,1"],
        "absent_less": [0, 15],
        "vacancy": [150, 160],
        "lineup": range(1, size + 1),
        "earn_less": [0, 5, 20],
        "bye": ["none", "earn", "earn", "win", "win"],
        "restart": [",".join(map(str, restarts))],
    }
    return {name: rng.choice(values) for name, values in choices.items() if rng.random() < 0.7}


def random_night(rng, team, names, games):
    """A team's rows, each a name and its games."""
    if rng.random() < 0.06:
        return [["Forfeit", *[""] * games]]
    rows = []
    for position, name in enumerate(names):
        scores, luck = [rng.choice([150, 160, 170]) for _ in range(games)], rng.random()
        if luck < 0.1:
            scores = ["abs"] * games
        elif luck < 0.22:
            scores[rng.randrange(games)] = rng.choice(["abs", "a135"])
        elif luck < 0.3:
            name = f"Spare {team[-1]}{position}" + rng.choice(["", " (sub)"])
        elif position and luck < 0.38:
            name, scores = "Vacant", [""] * games
        elif position and luck < 0.42:
            continue
        rows.append([name, *scores])
    return rows


def random_league(rng):
    """A book in which anything may happen. Scores are coarse, so that there are ties."""
    teams = [f"Team {n}" for n in range(1, rng.randint(2, 7) + 1)]
    size, games, weeks = rng.randint(1, 4), rng.choice([2, 3, 3, 4]), rng.randint(3, 9)
    settings, latest = random_settings(rng, size, weeks), rng.randint(weeks - 2, weeks)
    names = {team: [f"Bowler {team[-1]}{seat}" for seat in "ABCD"[:size]] for team in teams}
    spans = dict.fromkeys(teams, ("", ""))
    for team in teams[2:]:  # some join late, and some withdraw
        week = rng.randint(2, weeks)
        spans[team] = rng.choice([(week, ""), ("", week - 1), *[("", "")] * 4])
    roster = [
        [team, name, rng.choice(["", 140, 160, 170, 230]), rng.choice(["Men", "Women"]), *span]
        for team, span in spans.items()
        for name in names[team]
    ]
    league = League(settings, roster, [], [], {})
    for week in range(1, weeks + 1):
        by_place = week > 1 and rng.random() < 0.3
        order = [*(PLACES[: len(teams)] if by_place else rng.sample(teams, len(teams))), "Bye"]
        for n in range(0, len(teams), 2):
            league.schedule.append([week, f"{n + 1}-{n + 2}", *order[n : n + 2]])
        on_time, *others = (team for team in teams if league.is_playing(week, team))
        league.scores.extend([week, on_time, name, *[160] * games] for name in names[on_time])
        nights = rng.choices(range(weeks + 1), k=2)  # so that some teams bowl together
        for team in others:
            if rng.random() < 0.25:
                league.after[week, team] = rng.choice(nights)
            rows = random_night(rng, team, rng.sample(names[team], size), games)
            league.scores.extend([week, team, *row] for row in rows)
    return league.as_it_was(latest)


def with_adjustments(rng, league):
    """The league with some adjustments, which may be for weeks to come."""
    teams, weeks = sorted({team for team, *_ in league.roster}), league.schedule[-1][0]
    rows = [
        [rng.randint(1, weeks), rng.choice(teams), rng.choice([-7, -1.5, 0.25, 2, 9]), f"Case {n}"]
        for n in range(rng.randint(1, 6))
    ]
    return league._replace(adjustments=tuple(rows))


def with_rolloff(rng, league, teams):
    """The league with one more week, in which these teams roll off."""
    week, games = max([league.latest, *league.rolloffs]) + 1, len(league.scores[0]) - 3
    rows = [
        [week, team, name, *[rng.choice([150, 290])] * games]
        for team, name, *_ in league.roster
        if team in teams
    ]
    rolloff = ",".join(map(str, [*league.rolloffs, week]))
    return league._replace(
        settings=league.settings | {"rolloff": rolloff}, scores=league.scores + rows
    )


class Seat(NamedTuple):
    """A position on one night. The lists have an item for each game."""

    average: int
    handicap: int
    scores: list
    present: list


class Side(NamedTuple):
    """A team on one night."""

    seats: list
    stands: list
    """For each game, that it is not forfeited."""

    def totals(self, seats, handicap=True):
        return [
            sum(seat.scores[game] + seat.handicap * handicap for seat in seats) if stands else 0
            for game, stands in enumerate(self.stands)
        ]


def numbers(text, separator):
    return [Fraction(part) for part in str(text).split(separator) if part]


def seat_of(name, games, entering, before, rules):
    real = [game for game in games if isinstance(game, int)]
    if name == "Vacant":
        real, average = [], games[0] or None
    elif entering and len(before) < rules["establish"]:
        average = entering
    else:
        average = sum(before or real) // len(before or real) if before or real else None
    absent = rules["vacancy"] if average is None else average - rules["absent_less"]
    average = rules["vacancy"] if average is None else average
    percent, base = numbers(rules["handicap"], ":")
    handicap = min(rules["handicap_cap"], max(0, (base - average) * percent // 100))
    scores = [{"abs": absent, "": absent, "a135": 135}.get(game, game) for game in games]
    return Seat(average, handicap, scores, [bool(real) and isinstance(g, int) for g in games])


def compare(ours, theirs):
    return Fraction(1, 2) if ours == theirs else int(ours > theirs)


def contest(us, seats, them, opposite, able, earn_less):
    """The games and the series that some seats win. Only a game that is `able` can be earned."""
    ours, scratch = us.totals(seats), us.totals(seats, handicap=False)
    theirs, target = them.totals(opposite), sum(seat.average - earn_less for seat in seats)
    opposed = [stands and bool(opposite) for stands in them.stands]
    games = 0
    for game, stands in enumerate(us.stands):
        if stands and opposed[game]:
            games += compare(ours[game], theirs[game])
        elif stands and able[game]:
            games += scratch[game] >= target
    if any(opposed):
        return games, compare(sum(ours), sum(theirs)) if any(us.stands) else 0
    return games, all(us.stands) and all(able) and sum(scratch) >= target * len(ours)


def match(us, them, rules):
    """One team's figures. With a bye, `them` is None."""
    games, bye = len(us.stands), rules["bye"] if them is None else None
    if bye == "none":
        return {}
    them = them or Side([], [False] * games)
    if bye == "win":
        team = sum(us.stands), any(us.stands)
        bowlers = [team] * len(us.seats)
    else:
        team = contest(us, us.seats, them, them.seats, us.stands, rules["earn_less"])
        bowlers = [
            contest(us, [seat], them, them.seats[n : n + 1], seat.present, rules["earn_less"])
            for n, seat in enumerate(us.seats)
        ]

    def worth(setting, won):
        game, series = numbers(rules[setting], ":")
        return won[0] * game + won[1] * series

    points = worth("points", team) + sum(worth("bowler_points", won) for won in bowlers)
    positions = max(len(us.seats), len(them.seats))
    offered = worth("points", (games, 1)) + positions * worth("bowler_points", (games, 1))
    return {
        "points": points,
        "points_lost": offered - points,
        "games_won": team[0],
        "games_lost": games - team[0],
    }


def ranked(part):
    """The teams from first to last."""
    return sorted(
        part, key=lambda team: (-part[team]["points"], -part[team]["handicap_pins"], team)
    )


def usual_lineup(league):
    """The positions for which a row named Forfeit stands."""
    sizes = Counter((week, team) for week, team, name, *_ in league.scores if name != "Forfeit")
    return max(multimode(sizes.values()))


class Played(NamedTuple):
    matches: dict
    """The opponent and the points, by week and team."""
    parts: dict
    """Each team's figures, by the part's name."""
    bowled: dict
    """Each bowler's games."""
    coming: dict
    """Each bowler's seat next week."""
    rolloffs: list
    """For each roll-off, each team's pins with handicap."""


def bowl(league, rules):
    """Each team's side, by week and team, and each bowler's games, in the order of bowling."""
    entering = {name: average for _, name, average, *_ in league.roster}
    games, bowled, lineups = len(league.scores[0]) - 3, defaultdict(list), defaultdict(list)
    seats_of_row = defaultdict(list)
    for number, row in sorted(enumerate(league.scores), key=lambda item: league.turn(item[1])):
        _, _, name, *cells = row
        name, seats = name.removesuffix(" (sub)"), seats_of_row[number]
        if name == "Forfeit":
            seats += [Seat(0, 0, [0] * games, [False] * games)] * usual_lineup(league)
        else:
            seats.append(seat_of(name, cells, entering.get(name), bowled[name], rules))
        if name != "Vacant":
            bowled[name] += [cell for cell in cells if isinstance(cell, int)]
    for number, (week, team, *_) in enumerate(league.scores):
        lineups[week, team] += seats_of_row[number]
    sides = {}
    for side, seats in lineups.items():
        present = [sum(seat.present[game] for seat in seats) for game in range(games)]
        sides[side] = Side(seats, [count >= rules["lineup"] for count in present])
    return sides, {name: scores for name, scores in bowled.items() if scores}


def count(league, rules, sides, opponents, night):
    """The matches and the parts, after this night and what was bowled before the next."""
    matches, number = {}, 1
    parts = defaultdict(lambda: {team: Counter() for team, *_ in league.roster if team})
    for week in range(1, night + 1):
        number += week in numbers(rules["restart"], ",")
        for when, team, points, _ in league.adjustments:
            if when == week:
                parts[str(number)][team]["points"] += Fraction(str(points))
                parts["season"][team]["points"] += Fraction(str(points))
        own = {t: us for (w, t), us in sides.items() if w == week and league.night(w, t) <= night}
        series = {team: sum(us.totals(us.seats)) for team, us in own.items() if any(us.stands)}
        for team, us in own.items():
            opponent, figures = opponents[week, team], Counter()
            if opponent in own or opponent == "Bye":
                figures.update(match(us, own.get(opponent), rules))
                if team in series:
                    better = sum(other > series[team] for other in series.values())
                    figures["points"] += sum(numbers(rules["rank_points"], ",")[better:][:1])
                matches[week, team] = opponent, figures["points"]
            figures["pins"] = sum(us.totals(us.seats, handicap=False))
            figures["handicap_pins"], figures["games"] = series.get(team, 0), sum(us.stands)
            for part in (str(number), "season"):
                parts[part][team].update(figures)
    return matches, parts, str(number)


def play(league):
    rules, opponents = DEFAULTS | league.settings, {}
    sides, bowled = bowl(league, rules)
    for week in range(1, league.latest + 1):
        _, parts, number = count(league, rules, sides, opponents, week - 1)
        playing = [team for team in ranked(parts[number]) if league.is_playing(week, team)]
        meant = {team: team for team in playing} | dict(zip(PLACES, playing, strict=False))
        for _, _, *pair in (row for row in league.schedule if row[0] == week):
            home, away = (meant.get(name, "Bye") for name in pair)
            opponents[week, home], opponents[week, away] = away, home
    matches, parts, _ = count(league, rules, sides, opponents, league.latest)
    entering = {name: average for _, name, average, *_ in league.roster}
    coming = {
        name: seat_of(name, [], entering.get(name), scores, rules)
        for name, scores in bowled.items()
    }
    rolloffs = [
        {team: sum(us.totals(us.seats)) for (when, team), us in sides.items() if when == week}
        for week in league.rolloffs
    ]
    return Played(matches, dict(parts), bowled, coming, rolloffs)


def best_of(figures):
    return {team for team, figure in figures.items() if figure == max(figures.values())}


def crown(played):
    """Of a split season that is over: each part's winners, the champion, and the playoff's pins.

    A team has pins in the playoff for each of its roll-offs, as a level one is bowled again.
    """
    winners = {
        name: best_of({team: figures["points"] for team, figures in part.items()})
        for name, part in played.parts.items()
        if name != "season"
    }
    playoff = defaultdict(list)
    for pins in played.rolloffs:
        tied = [name for name in winners if winners[name] >= pins.keys()]
        if tied and not playoff:
            winners[tied[0]] -= pins.keys() - best_of(pins)
            continue
        for team in pins:
            playoff[team].append(pins[team])
    everyone = set().union(*winners.values())
    if len(everyone) == 1:
        return winners, everyone.pop(), {}
    first = best_of(playoff)
    return winners, first.pop() if len(first) == 1 else None, dict(playoff)


def plain_league(rows, schedule, establish, game_points, series_points):
    """Of a bare sheet at 90% of 220: each team's points, games won and pins; and each average."""
    points = f"{game_points}:{series_points}"
    roster = list({(*row[1:3],): row[1:4] for row in reversed(rows)}.values())
    played = play(
        League(
            {"handicap": "90:220", "establish": establish, "points": points},
            roster,
            [[week, "", *pair] for week, *pair in schedule],
            [row[:3] + row[4:] for row in rows],
            {},
        )
    )
    standings = {
        team: (figures["points"], figures["games_won"], figures["handicap_pins"])
        for team, figures in played.parts["season"].items()
    }
    return standings, {name: sum(games) // len(games) for name, games in played.bowled.items()}
