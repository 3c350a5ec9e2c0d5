import re

import pytest

import pinset as api


@pytest.mark.parametrize(
    ("rules", "game", "expected"),
    [
        ("world", "X 7/ 9-", ("56", "partial", "266")),
        ("world", "X" * 10, ("300", "complete", "300")),
        ("world", "X" * 12, ("300", "overlong", "300")),
        ("candlepin", "721 5/ 3-2", ("28", "partial", "238")),
        ("duckpin", "0 0 10", ("10", "partial", "280")),
        ("candlepin", "X 523 ---", ("27", "partial", "237")),
        ("candlepin", "72/", ("", "invalid", "")),
        ("candlepin", "--X", ("10", "partial", "280")),
        ("notap9", "9" * 12, ("300", "complete", "300")),
        ("notap9", "9 -9 8/", ("38", "partial", "258")),
        ("notap9", "9/", ("", "invalid", "")),
    ],
)
def test_each_rule_set_scores_in_its_own_way(pinset, rules, game, expected):
    (row,) = pinset("score", "--rules", rules, text=f"game\n{game}").rows
    assert (row["score"], row["status"], row["max_possible"]) == expected


def test_a_total_is_ranked_and_checked_under_its_rules(pinset):
    run = pinset("score", "--rules", "world", text="score\n90\n295")
    assert run.column("status") == ["total_only", "invalid"]
    expected = 100 * api.distribution("world")["cumulative"][90]
    assert float(run.rows[0]["percentile"]) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "hints"),
    [
        ("game\n721 5/ 3-2", ["candlepin"]),
        ("game\n72X 72X", ["candlepin"]),
        ("game\n9 9 8/ 72", ["notap9"]),
        ("game,score\nX 7/ 9-,56", ["world"]),
        ("game\nX 78", []),
        ("game\n" + "X 9/ 72\n" * 20 + "721", []),
    ],
)
def test_a_file_that_is_legal_under_other_rules_gets_a_hint(pinset, text, hints):
    last_row = text.splitlines()[-1]
    run = pinset("score", text=f"{text}\n{last_row}")  # a hint needs two rows
    assert run.status == 1
    assert re.findall(r"--rules (\w+)", run.err) == hints
