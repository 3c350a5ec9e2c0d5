"""The order of bowling: one bowler's pre-bowl, dates that move a night, and what follows them."""

import json
import random
import re
from pathlib import Path

import pytest

import pinset as api
from messages import told
from pinset.options import Options
from pinset.pages.page import section_of
from seasons import as_csv, play, random_league

EXAMPLES = Path(__file__).parents[2] / "examples"
HEADER = "Week,Team,Bowler,Avg,Game 1,After week"
HANDICAP = "--handicap", "90:220", "--establish", 1


@pytest.fixture
def prebowl(pinset, data):
    """Runs the league in which Bowler A bowled week 3 after week 1, with Bowler B's row as given.

    Bowler B bowled 150, 210 and 160.
    """
    sheet = (data / "record/one_prebowl.csv").read_text()
    schedule = data / "record/prebowl_schedule.csv"

    def run(*flags, row="3,Team 1,Bowler B,150,160,", ahead=1, is_before_week_3=False):
        text = sheet.replace("3,Team 1,Bowler B,150,160,", row).replace(",1\n", f",{ahead}\n")
        if is_before_week_3:
            text = re.sub("3,Team 2.*\n", "", text)
        return pinset("league", "--schedule", schedule, *flags, text=text)

    return run


def figure(run, name, **wanted):
    (row,) = (row for row in run.rows if wanted.items() <= row.items())
    return row[name]


def test_a_pre_bowl_that_may_be_one_bowlers_is_a_problem_with_both_mends(prebowl):
    run = prebowl(*HANDICAP, "--table", "matches")
    assert run.status == 1 and told(run.err, "line 11 ... 'Bowler B' ... type 1 ... type 3")
    assert figure(run, "points", week="3", team="Team 1") == ""


@pytest.mark.parametrize(("after", "handicap", "points"), [(3, "36", 0), (1, "63", 2)])
def test_either_mend_settles_the_handicap(prebowl, after, handicap, points):
    row = f"3,Team 1,Bowler B,150,160,{after}"
    recap, matches = (prebowl(*HANDICAP, "--table", name, row=row) for name in ("recap", "matches"))
    assert recap.status == 0 and figure(recap, "handicap", week="3", bowler="Bowler B") == handicap
    assert float(figure(matches, "points", week="3", team="Team 1")) == points


@pytest.mark.parametrize(
    ("flags", "ahead"), [((), 1), (("--handicap", "90:220", "--establish", 9), 1), (HANDICAP, 2)]
)
def test_one_row_is_enough_where_no_handicap_depends_on_it(prebowl, flags, ahead):
    run = prebowl(*flags, ahead=ahead)
    assert run.status == 0 and told(run.err, "note ... line 11 ... 'Team 1' ... week 3")


def test_a_blind_score_may_depend_on_it_in_a_scratch_league(prebowl):
    assert prebowl("--establish", 1, row="3,Team 1,Bowler B,150,abs,").status == 1


@pytest.mark.parametrize("row", ["3,Team 1,Bowler B,150,,", "3,Team 1,Bowler B,150,,3", ""])
def test_team_mates_are_not_missed_before_their_week_comes(prebowl, row):
    run = prebowl(*HANDICAP, "--table", "bowlers", row=row, is_before_week_3=True)
    assert run.status == 0 and not told(run.err, "short")
    assert [figure(run, "games", bowler=name) for name in ("Bowler A", "Bowler B")] == ["3", "2"]
    odds = prebowl(*HANDICAP, "--table", "odds", row=row, is_before_week_3=True)
    assert figure(odds, "game_chance", week="3", team="Team 1") != ""


def test_a_team_mates_blank_row_is_a_problem_once_its_week_has_come(prebowl):
    run = prebowl(*HANDICAP, row="3,Team 1,Bowler B,150,,")
    assert run.status == 1 and told(run.err, "line 11 ... 'Bowler B' ... short")


def test_an_earlier_week_has_the_pre_bowl_and_not_the_team_mates_game(prebowl):
    run = prebowl(*HANDICAP, "--through", 2, "--table", "bowlers", row="3,Team 1,Bowler B,,160,3")
    assert run.status == 0 and not told(run.err, "short")
    assert [figure(run, "games", bowler=name) for name in ("Bowler A", "Bowler B")] == ["3", "2"]


def with_single_prebowls(league, rng):
    """Some bowlers of teams that were on time bowl ahead, each after a night of their own."""
    seen = set()
    for week, team, name, *_ in league.scores:
        if (week, team) in seen and (week, team) not in league.after and name != "Vacant":
            if rng.random() < 0.4:
                league.after[week, team, name] = rng.randrange(week)
        elif name != "Vacant":
            seen.add((week, team))  # this bowler is on time
    return league


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.sweep(seeds=10)
def test_random_seasons_with_single_pre_bowls_agree_with_the_plain_loop(tmp_path, seed):
    rng, league = random.Random(seed), None
    while league is None or not any(len(key) == 3 for key in league.after):
        league = with_single_prebowls(random_league(rng), rng)
    league.settings.update(handicap="90:220", establish=1)
    if seed % 2:  # some of the pre-bowls are for weeks that have yet to come
        league = league.as_it_was(max(1, league.latest - 1))
    with_prebowls = {key[:2] for key in league.after if len(key) == 3}
    rows = []
    for row in league.scores:
        night, is_moved, _ = league.turn(row)
        rows.append([*row, night if is_moved or (*row[:2],) in with_prebowls else ""])
    games = [f"Game {n}" for n in range(1, len(league.scores[0]) - 2)]
    typed = {(*row[:2],) for row in league.scores}
    for key, night in league.after.items():
        if len(key) == 2 and key not in typed and key[0] <= league.latest:
            rows.append([*key, f"Bowler {key[1][-1]}A", *[""] * len(games), night])
    files = {
        "scores": (f"Week,Team,Bowler,{','.join(games)},After week", rows),
        "schedule": ("Week,Lanes,Team,Opponent", league.schedule),
        "roster": ("Team,Bowler,Entering average,Group,First week,Last week", league.roster),
    }
    scores, schedule, roster = paths = [tmp_path / f"{name}.csv" for name in files]
    for path in paths:
        path.write_text(as_csv(*files[path.stem]))
    tables, played = (
        api.league_tables(scores, schedule, roster=roster, **league.settings),
        play(league),
    )

    found = {
        (row["week"], row["team"]): (row["opponent"], row["points"] or 0)
        for row in tables["matches"].to_dicts()
        if row["points"] is not None or (row["week"], row["team"]) in played.matches
    }
    assert found == played.matches
    pins = dict(tables["parts"].filter(part="season")["team", "handicap_pins"].rows())
    assert pins == {team: own["handicap_pins"] for team, own in played.parts["season"].items()}
    handicaps = dict(tables["bowlers"]["bowler", "handicap"].rows())
    assert all(handicaps[name] == seat.handicap for name, seat in played.coming.items())


@pytest.fixture
def tuesday(pinset):
    """Runs the example league, with this text changed on these lines."""

    def run(old="", new="", lines=(), flags=()):
        rows = (EXAMPLES / "tuesday.csv").read_text().splitlines(keepends=True)
        for line in lines:
            rows[line - 1] = rows[line - 1].replace(old, new)
        schedule = "--schedule", EXAMPLES / "tuesday_schedule.csv"
        return pinset("league", *schedule, "--handicap", "90:220", *flags, text="".join(rows))

    return run


def test_one_bowlers_date_does_not_move_the_team(tuesday):
    flags = "--table", "recap"
    run = tuesday("2026-10-13", "2026-09-13", [63], flags)
    assert run.status == 1 and told(run.err, "line 63 ... 2026-09-13 ... 'Gutter Cats'")
    before = [row for row in tuesday(flags=flags).rows if int(row["week"]) < 6]
    assert [row for row in run.rows if int(row["week"]) < 6] == before


def test_a_whole_teams_dates_move_its_night_with_a_note(tuesday):
    run = tuesday("2026-10-13", "2026-09-13", [62, 63, 64])
    assert run.status == 0 and run.out != tuesday().out
    assert len(told(run.err, "note ... 'Gutter Cats' ... week 6 ... after week 1")) == 1


def test_team_mates_may_have_different_dates_in_the_same_turn(tuesday):
    run = tuesday("2026-10-13", "2026-10-11", [63])
    assert (run.status, run.out) == (0, tuesday().out)


@pytest.mark.parametrize(("day", "status"), [("2026-07-14", 0), ("2026-07-13", 1)])
def test_a_date_may_be_eight_weeks_before_the_first_night(tuesday, day, status):
    run = tuesday("2026-10-13", day, [62, 63, 64])
    assert run.status == status and bool(told(run.err, f"{day} ... 2026-09-08")) == bool(status)


def test_a_whole_week_in_the_wrong_year_moves_no_other(pinset):
    days = ["2026-09-01", "2026-09-08", "2025-09-15"]
    rows = [[week, day, t, t, 150] for week, day in enumerate(days, 1) for t in ("Cats", "Dogs")]
    run = pinset("league", text=as_csv("Week,Date,Team,Bowler,Score", rows))
    assert run.status == 1 and told(run.err, "line 6 ... 2025-09-15")
    assert not told(run.err, "taken as bowled")


@pytest.mark.parametrize(("average", "is_noted"), [(15, True), (251, True), (112, False)])
def test_an_unlikely_entering_average_is_noted(tuesday, average, is_noted):
    run = tuesday(",152,", f",{average},", [3])
    noted = told(run.err, f"note ... line 3 ... {average} ... 'Bowler B'")
    assert run.status == 0 and bool(noted) == is_noted


def test_an_unlikely_entering_average_is_noted_on_the_roster(pinset):
    Path("roster.csv").write_text("Team,Bowler,Entering average\nCats,Ann,160\nDogs,Bo,15\n")
    text = "Week,Team,Bowler,Game 1,Game 2,Game 3\n1,Cats,Ann,150,160,170\n1,Dogs,Bo,109,126,189\n"
    run = pinset("league", "--roster", "roster.csv", text=text)
    assert run.status == 0 and told(run.err, "roster.csv ... line 3 ... 15 ... 'Bo' ... 141")


# A bowler's own figures


def rising_season(way):
    """Bowler A gains 15 pins a night for eight nights, and on the second and third bowls ahead.

    Those are weeks 7 and 8. With the way `in turn`, the same games are just weeks 1 to 8.
    """
    weeks = range(1, 9) if way == "in turn" else [1, 7, 8, 2, 3, 4, 5, 6]
    rows = []
    for turn, week in enumerate(weeks):
        is_ahead, on_time = week > 6 and way != "in turn", f"2026-03-{3 * week:02}"
        when = {"date": f"2026-03-{3 + turn:02}" if is_ahead else on_time}.get(way, "")
        marks = {"own row": [1, week], "team-mate": ["", 1]}.get(way) if is_ahead else None
        own, mate = marks or [when, when]
        rows += [
            [week, "Cats", "Bowler A", *[120 + 15 * turn + game for game in range(3)], own],
            [week, "Cats", "Bowler B", 150, 150, 150, mate],
            [week, "Dogs", "Bowler C", 150, 150, 150, on_time if way == "date" else ""],
        ]
    last = "Date" if way == "date" else "After week"
    return as_csv(f"Week,Team,Bowler,Game 1,Game 2,Game 3,{last}", sorted(rows))


def view_of(name, text, **options):
    Path("page.csv").write_text(text)
    section, _ = section_of(["page.csv"], Options(**options), None)
    return section, next(view for view in section["views"] if view["name"] == name)


@pytest.mark.parametrize("way", ["own row", "team-mate", "date"])
def test_a_bowlers_chart_trend_and_odds_follow_the_order_of_bowling(pinset, way):
    Path("schedule.csv").write_text(
        as_csv("Week,Team,Opponent", [[week, "Cats", "Dogs"] for week in range(1, 10)])
    )

    def figures(text):
        _, view = view_of("Bowler A", text)
        odds = pinset("league", "--schedule", "schedule.csv", "--table", "odds", text=text)
        Path("games.csv").write_text(text)
        own_odds = json.loads(pinset("odds", "games.csv", "Bowler A", "--json").out)
        return view["scores"], view["trend"], pinset("bowlers", text=text).out, odds.out, own_odds

    scores, trend, *others = found = figures(rising_season(way))
    assert scores == sorted(scores) and trend == 60 and all(others)
    assert found == figures(rising_season("in turn"))


def test_an_after_week_is_of_its_own_season(pinset):
    rows = [[2025, 1, 100, ""], [2025, 2, 110, ""], [2026, 1, 130, ""], [2026, 2, 150, ""]]
    rows += [[2026, 3, 140, 1], [2026, 4, 120, 0]]
    _, view = view_of("My games", as_csv("Season,Week,Score,After week", rows))
    assert view["scores"] == [100, 110, 120, 130, 140, 150]


@pytest.mark.parametrize(("after", "scores"), [("", [141]), (4, [141]), (1, [141, 262])])
def test_a_heading_and_its_chart_have_one_set_of_games(pinset, after, scores):
    teams = ["Cats", "Dogs", "Elks", "Fish", "Gnus", "Hens"]
    matches = [[week, *teams[n : n + 2]] for week in range(1, 6) for n in (0, 2, 4)]
    Path("schedule.csv").write_text(as_csv("Week,Team,Opponent", matches))
    rows = [[1, team, f"{team} A", "", 141, ""] for team in teams]
    rows.append([3, "Cats", "Cats A", "", 262, after])
    text = as_csv(HEADER, rows)
    _, view = view_of("Cats A", text, schedule="schedule.csv")
    run = pinset("league", "--schedule", "schedule.csv", "--table", "bowlers", text=text)
    assert view["scores"] == scores
    assert int(figure(run, "high_game", bowler="Cats A")) == max(scores)


def test_a_roll_offs_games_count_in_a_bowlers_average(pinset):
    text = "Week,Bowler,Score\n1,Bowler A,100\n2,Bowler A,200\n"
    Path("log.csv").write_text(text)
    _, view = view_of("Bowler A", text, rolloff=("2",))
    assert view["scores"] == [100, 200]
