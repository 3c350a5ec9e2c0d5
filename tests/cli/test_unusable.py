import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from messages import told


@pytest.mark.parametrize(
    ("command", "expected"),
    [("score", "`game`"), ("bowlers", "`game`"), ("sets", "striped"), ("boards", "striped")],
)
@pytest.mark.parametrize(
    ("text", "found"),
    [
        (None, "no such file"),
        ("", "empty"),
        ("\n , \n", "empty"),
        ("fruit,price\napple,3\npear,4\n", "'fruit' ... 'price'"),
        ("Dear all,\nthe league starts on Monday.\n", "found"),
    ],
)
def test_says_what_was_found_and_what_is_expected(pinset, command, expected, text, found):
    Path("out.csv").write_text("earlier")
    absent = ["absent.csv"] if text is None else []
    run = pinset(command, *absent, "-o", "out.csv", "--force", text=text)
    assert (run.status, run.out) == (2, "")
    assert told(run.err, found)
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


@pytest.mark.unix
@pytest.mark.parametrize("command", ["score", "bowlers"])
@pytest.mark.parametrize(
    ("output", "cause"),
    [
        ("self.csv", "loop"),
        ("ping.csv", "loop"),
        ("self.csv/out.csv", "loop"),
        ("in.csv/out.csv", "folder"),
        ("x" * 300 + ".csv", "too long"),
    ],
    ids=["itself", "two links", "folder", "through a file", "long name"],
)
def test_an_output_path_that_leads_nowhere_is_refused(pinset, command, output, cause):
    for link, target in [("self", "self"), ("ping", "pong"), ("pong", "ping")]:
        Path(f"{link}.csv").symlink_to(f"{target}.csv")
    run = pinset(command, "-o", output, text="bowler,game\nBowler A,X")
    assert run.status == 2
    assert run.err.startswith(f"pinset: cannot write {output}: ")
    assert cause in run.err


@pytest.fixture
def without(tmp_path, monkeypatch):
    """Runs a command with some of its standard streams closed."""
    if os.name != "posix":
        pytest.skip("this test needs Unix")
    monkeypatch.chdir(tmp_path)
    Path("in.csv").write_text("game\nX\n")

    def run(streams, *arguments):
        return subprocess.run(
            [sys.executable, "-m", "pinset", *arguments],
            preexec_fn=lambda: [os.close(stream) for stream in streams],
            capture_output=True,
            text=True,
        )

    return run


@pytest.mark.parametrize("arguments", ["score in.csv", "score in.csv --sheet", "ways 300", "-h"])
def test_a_closed_standard_output_is_an_error_where_it_is_needed(without, arguments):
    done = without([1], *arguments.split())
    assert done.returncode == 2
    assert re.fullmatch("pinset: .*standard output is closed.*\n", done.stderr)


@pytest.mark.parametrize("streams", [[1], [2], [0, 1, 2]])
def test_writing_a_file_needs_no_standard_stream(without, streams):
    assert without(streams, "score", "in.csv", "-o", "out.csv").returncode == 0
    assert Path("out.csv").read_text().splitlines()[1].startswith("X,10,")


def test_messages_for_a_closed_standard_error_stay_out_of_the_table(without):
    done = without([2], "score", "in.csv")
    assert (done.returncode, len(done.stdout.splitlines())) == (0, 2)
    done = without([2], "score", "absent.csv")
    assert (done.returncode, done.stdout) == (2, "")


def test_an_output_is_checked_though_standard_input_is_closed(without):
    done = without([0], "bowlers", "-", "in.csv", "-o", "in.csv")
    assert done.returncode == 2 and told(done.stderr, "in.csv ... input")
    assert Path("in.csv").read_text() == "game\nX\n"


def test_an_unknown_argument_cannot_steer_a_terminal(pinset):
    run = pinset("score", "a\u202eb\x1b[2J.csv", text="game\nX")
    assert run.status == 2
    assert run.err.endswith("unrecognized arguments: a b [2J.csv\n")
