from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("command", "expected"),
    [("score", "`game`"), ("bowlers", "`game`"), ("sets", "card1"), ("boards", "card1")],
)
@pytest.mark.parametrize(
    ("text", "found"),
    [
        (None, "no such file"),
        ("", "empty"),
        ("\n , \n", "empty"),
        ("fruit,price\napple,3\npear,4\n", "found 'fruit', 'price'"),
        ("Dear all,\nthe league starts on Monday.\n", "found"),
    ],
)
def test_says_what_was_found_and_what_is_expected(pinset, command, expected, text, found):
    Path("out.csv").write_text("earlier")
    run = pinset(command, *(["absent.csv"] if text is None else []), "-o", "out.csv", text=text)
    assert (run.status, run.out) == (2, "")
    assert found in run.err
    assert expected in run.err
    assert Path("out.csv").read_text() == "earlier"


@pytest.mark.parametrize(
    ("command", "header"),
    [
        ("score", "game"),
        ("sets", "card1,card2,card3"),
        ("boards", "card1,card2"),
        ("boards", "card"),
    ],
)
@pytest.mark.parametrize("output", ["out.csv", "out.parquet"])
def test_a_header_alone_is_a_table_of_no_rows(pinset, command, header, output):
    run = pinset(command, "-o", output, text=header)
    assert run.status == 0
    assert "0 rows" in run.err
    assert b"problem" in Path(output).read_bytes()
