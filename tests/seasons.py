"""Random seasons, and a plain loop that runs them. It shares nothing with the library."""

from collections import defaultdict

HEADER = "week,team,bowler,avg,game1,game2,game3"


def random_season(rng):
    """The sheet's rows, and the schedule's. Scores are coarse, so that there are ties."""
    teams, size = [f"Team {n}" for n in range(rng.choice([2, 4, 6]))], rng.randint(1, 3)
    rows, schedule = [], []
    for week in range(1, rng.randint(2, 12)):
        order = rng.sample(teams, len(teams))
        schedule += [[week, *order[n : n + 2]] for n in range(0, len(order), 2)]
        for team in teams:
            for seat in rng.sample("ABCD", size):
                name = f"{team} {seat}"
                is_known = any(row[2] == name for row in rows)
                average = "" if is_known else rng.choice(["", 140, 165, 230])
                games = [rng.choice([150, 160, 171]) for _ in range(3)]
                if team != teams[0] and rng.random() < 0.1:
                    name, average, games = "Vacant", "", [rng.choice(["", 130])] * 3
                elif team != teams[0] and is_known and rng.random() < 0.3:
                    games = [rng.choice([game, "abs", "a135"]) for game in games]
                rows.append([week, team, name, average, *games])
    return rows, schedule


def as_csv(header, rows):
    return "".join(f"{line}\n" for line in [header, *(",".join(map(str, row)) for row in rows)])


def plain_league(rows, schedule, establish, game_points, series_points):
    """Each team's points, games won and pins with a handicap of 90% of 220; and each average."""
    bowled, entering, totals = defaultdict(list), {}, defaultdict(lambda: [0, 0, 0])
    for week, team, name, recorded, *games in rows:
        real = [game for game in games if isinstance(game, int)]
        entering.setdefault(name, recorded)
        if name == "Vacant":
            average = games[0] or 120
            scores = [average] * 3
        else:
            so_far = bowled[name] or real
            average = sum(so_far) // len(so_far)
            if len(bowled[name]) < establish and entering[name]:
                average = entering[name]
            scores = [{"abs": average - 10, "a135": 135}.get(game, game) for game in games]
            bowled[name] += real
        for number, score in enumerate(scores):
            totals[week, team][number] += score + max(0, (220 - average) * 90 // 100)
    standings = defaultdict(lambda: [0, 0, 0])
    for week, *pair in schedule:
        for team, opponent in (pair, pair[::-1]):
            ours, theirs = totals[week, team], totals[week, opponent]
            won = sum((a > b) + (a == b) / 2 for a, b in zip(ours, theirs, strict=True))
            series = (sum(ours) > sum(theirs)) + (sum(ours) == sum(theirs)) / 2
            standings[team][0] += won * game_points + series * series_points
            standings[team][1] += won
            standings[team][2] += sum(ours)
    averages = {name: sum(games) // len(games) for name, games in bowled.items()}
    return {team: tuple(figures) for team, figures in standings.items()}, averages
