import pytest

import pinset as api


@pytest.mark.parametrize(("score", "games", "strikes"), [(280, 26, 270), (281, 15, 150)])
def test_lists_every_game_with_a_score(pinset, score, games, strikes):
    """Figures from Balmoral Software, "All About Bowling Scores"."""
    run = pinset("ways", score)
    listed = run.column("game")
    assert len(set(listed)) == len(listed) == games
    assert "".join(listed).count("X") == strikes
    assert {api.score(game) for game in listed} == {score}
    assert f"{games} games with a score of {score}" in run.err


@pytest.mark.parametrize("score", [0, 1, 77, 299])
def test_its_list_reads_back_with_that_score(pinset, score):
    listed = pinset("ways", score, "--limit", 30).out
    rows = pinset("score", text=listed).rows
    assert len(rows) == min(30, api.distribution()["games"][score])
    assert {(row["score"], row["status"]) for row in rows} == {(str(score), "complete")}


def test_a_common_score_is_cut_at_the_default_limit(pinset):
    run = pinset("ways", 77)
    assert len(run.rows) == 100
    assert "172,542,309,343,731,946 games" in run.err


def test_the_function_warns_of_a_list_that_is_cut():
    with pytest.warns(UserWarning, match="100 of 406") as caught:
        assert len(api.ways(270)) == 100
    assert caught[0].filename == __file__
    assert len(api.ways(270, limit=406)) == 406


@pytest.mark.parametrize("score", ["301", "-1", "many"])
def test_a_score_out_of_range_is_refused(pinset, score):
    run = pinset("ways", score)
    assert (run.status, run.out) == (2, "")


def test_a_tapped_strike_is_another_game(pinset):
    games = pinset("ways", 300, "--rules", "notap9", "--limit", 5000).column("game")
    assert len(set(games)) == len(games) == 4096
    assert games[-1] == "9 9 9 9 9 9 9 9 9 999"


@pytest.mark.parametrize("rules", ["world", "candlepin", "notap9"])
@pytest.mark.parametrize("score", [10, 100, 280])
def test_its_list_reads_back_under_other_rules(pinset, rules, score):
    listed = pinset("ways", score, "--rules", rules, "--limit", 300).out
    rows = pinset("score", "--rules", rules, text=listed).rows
    assert {(row["score"], row["status"]) for row in rows} == {(str(score), "complete")}
