"""Who wins a split season, and what a roll-off counts for."""

from pathlib import Path

import pytest

from pinset.leagues.tables import read_league, tables_of
from pinset.options import KEYWORD, options_for
from seasons import as_csv

TEAMS = ["Cats", "Dogs", "Elks", "Fish"]
CATS_THEN_DOGS = [[200, 100, 190, 150], [100, 200, 190, 150]]
"""Each team's game in each week. Elks are second in both halves, and have the most points."""


@pytest.fixture
def season_of(tmp_path):
    """Runs a season of two one-week halves for rank points, and then these roll-offs."""

    def run(weeks, *rolloffs, after="", **settings):
        rows = [
            [week, team, f"{team} A", game, ""]
            for week, games in enumerate(weeks, 1)
            for team, game in zip(TEAMS, games, strict=True)
        ]
        rows += [
            [week, team, f"{team} A", game, after]
            for week, games in enumerate(rolloffs, 3)
            for team, game in games.items()
        ]
        matches = [[week, *TEAMS[n : n + 2]] for week in (1, 2) for n in (0, 2)]
        scores, schedule = Path(tmp_path, "scores.csv"), Path(tmp_path, "schedule.csv")
        scores.write_text(as_csv("Week,Team,Bowler,Game 1,After week", rows))
        schedule.write_text(as_csv("Week,Team,Opponent", matches))
        usual = {"points": "0:0", "rank_points": "4,3,1", "restart": 2, "rolloff": "3,4,5"}
        keywords = usual | settings | {"schedule": schedule}
        return read_league(scores, options_for("league", KEYWORD, keywords))[0]

    return run


def table(season, name):
    return tables_of(season, [name])[name]


def places(season, part="season"):
    return dict(table(season, "parts").filter(part=part)["team", "place"].rows())


def test_the_most_points_make_no_champion(season_of):
    season = season_of(CATS_THEN_DOGS)
    assert list(season.firsts.values()) == [["Cats"], ["Dogs"]]
    assert season.champion is None and season.honours.most_points == ["Elks"]


def test_the_winner_of_every_part_is_champion_but_not_before_the_end(season_of):
    weeks = [[200, 100, 190, 150]] * 2
    assert season_of(weeks).champion == "Cats" and season_of(weeks[:1]).champion is None
    season = season_of(weeks, {"Cats": 100, "Elks": 200})
    assert season.champion == "Cats" and places(season)["Cats"] == 1
    assert season.book.findings.table()["text"].str.contains("settles nothing").sum() == 1


@pytest.mark.parametrize(
    ("rolloffs", "champion", "expected"),
    [
        ([{"Cats": 170, "Dogs": 180}], "Dogs", [2, 1, 3, 4]),
        ([{"Cats": 170, "Dogs": 170}], None, [1, 1, 3, 4]),
        ([{"Cats": 170, "Dogs": 170}, {"Cats": 150, "Dogs": 140}], "Cats", [1, 2, 3, 4]),
        ([{"Cats": 170, "Dogs": 150, "Fish": 160}], "Cats", [1, 3, 4, 2]),
        # A second roll-off for second place takes nothing from the winner.
        (
            [{"Cats": 170, "Dogs": 150, "Elks": 150}, {"Dogs": 200, "Elks": 210}],
            "Cats",
            [1, 3, 2, 4],
        ),
        # A semi-final, and then the final.
        ([{"Dogs": 150, "Fish": 160}, {"Cats": 170, "Fish": 180}], "Fish", [2, 3, 4, 1]),
    ],
)
def test_a_playoffs_teams_take_the_first_places(season_of, rolloffs, champion, expected):
    season = season_of(CATS_THEN_DOGS, *rolloffs)
    assert season.champion == champion
    assert places(season) == dict(zip(TEAMS, expected, strict=True))
    assert places(season, "2") == {"Dogs": 1, "Elks": 2, "Fish": 3, "Cats": 4}


@pytest.mark.parametrize(("cats", "champion"), [(200, "Cats"), (100, None)])
def test_a_roll_off_that_settles_a_part_is_no_playoff(season_of, cats, champion):
    season = season_of([[200, 100, 190, 150], [200, 200, 190, 150]], {"Cats": cats, "Dogs": 150})
    assert season.champion == champion and not season.honours.playoff


def test_a_roll_off_in_mid_season_is_no_playoff(season_of):
    season = season_of(CATS_THEN_DOGS, {"Cats": 170, "Elks": 180}, after=1)
    assert season.champion is None and season.honours.idle_rolloffs == [2]


def test_a_season_of_one_part_has_a_champion_too(season_of):
    assert season_of(CATS_THEN_DOGS, restart=None).champion == "Elks"
    season = season_of(CATS_THEN_DOGS, {"Elks": 150, "Fish": 160}, restart=None)
    assert season.champion == "Fish"
    assert table(season, "standings")["team"].to_list()[:2] == ["Fish", "Elks"]


def test_a_roll_offs_games_count_in_averages_and_in_no_award(season_of):
    before = season_of(CATS_THEN_DOGS, handicap="100:220")
    after = season_of(CATS_THEN_DOGS, {"Cats": 300, "Dogs": 180}, handicap="100:220")
    cats = table(after, "bowlers").filter(team="Cats")
    assert cats["games", "pins", "average", "handicap"].row(0) == (3, 600, 200, 20)
    assert table(after, "leaders").equals(table(before, "leaders"))
    figures = (table(each, "parts").drop("place").sort("part", "team") for each in (before, after))
    assert next(figures).equals(next(figures))


def test_a_roll_off_in_mid_season_moves_the_later_handicaps(season_of):
    season = season_of(CATS_THEN_DOGS, {"Cats": 100, "Elks": 180}, after=1, handicap="100:220")
    recap = table(season, "recap").filter(week=2, team="Cats")
    assert recap["average", "handicap"].row(0) == (150, 70)
