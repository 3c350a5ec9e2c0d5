import os
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import polars as pl
import pytest

SCORE = [sys.executable, "-m", "pinset", "score", "in.csv", "--force"]
FORMULAS = ["=1+1", "+cmd", "-2+3", "@SUM(A1)", " =A1", "\tx"]
PLAIN = ["-5", "+1.5", "-", "a=b"]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Many games, and an earlier output."""
    monkeypatch.chdir(tmp_path)
    Path("in.csv").write_text("game\n" + "X 7/ 9-\n" * 20_000)
    Path("out.csv").write_text("earlier")
    return tmp_path


def is_untouched(folder):
    names = sorted(path.name for path in folder.iterdir())
    return names == ["in.csv", "out.csv"] and (folder / "out.csv").read_text() == "earlier"


def test_formulas_are_escaped_and_read_back(pinset):
    text = "=note,game\n" + "".join(f'"{cell}",-9 X\n' for cell in FORMULAS + PLAIN)
    run = pinset("score", text=text)
    assert run.column("'=note") == ["'" + cell for cell in FORMULAS] + PLAIN
    assert set(run.column("game")) == {"'-9 X"}
    assert pinset("score", text=run.out).out == run.out
    assert pinset("score", "--no-escape", text=text).column("=note") == FORMULAS + PLAIN


def test_parquet_has_types_and_no_escapes_and_reads_back(pinset):
    pinset("score", "-o", "out.parquet", text="a,a,game\n=1,2,X")
    table = pl.read_parquet("out.parquet")
    assert table.select("a", "a_2", "score").row(0) == ("=1", "2", 10)
    assert pinset("score", "out.parquet").column("score") == ["10"]


@pytest.mark.parametrize(
    "output", ["in.csv", "link.csv", "absent/../in.csv", "out.xls", "absent/out.csv"]
)
def test_the_input_or_a_wrong_path_is_refused_as_output(pinset, output):
    Path("in.csv").touch()
    link = os.symlink if os.name == "posix" else os.link  # few users of Windows may make the first
    link("in.csv", "link.csv")
    assert pinset("score", "-o", output, text="game\nX").status == 2
    assert Path("in.csv").read_text() == "game\nX"
    assert sorted(path.name for path in Path().iterdir()) == ["in.csv", "link.csv"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_no_partial_file(pinset, folder, monkeypatch, number):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would ignore it
    monkeypatch.setattr(Path, "replace", lambda *_: signal.raise_signal(number))
    run = pinset("score", "in.csv", "-o", "out.csv", "--force")
    assert (run.status, run.err) == (128 + number, "")
    assert is_untouched(folder)


@pytest.mark.parametrize("output", ["out.csv", "out.parquet", "out.xlsx"])
def test_a_failed_write_leaves_no_partial_file(folder, output):
    resource = pytest.importorskip("resource")
    no_room = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (500, 500))
    done = subprocess.run([*SCORE, "-o", output], preexec_fn=no_room, capture_output=True)
    assert (done.returncode, done.stderr) == (2, f"pinset: {output}: File too large\n".encode())
    assert is_untouched(folder)


def test_a_closed_pipe_is_quiet(folder):
    with subprocess.Popen(SCORE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"game,score")
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_cell_cannot_steer_a_terminal(folder, terminal):
    Path("in.csv").write_text("bowler,game\n\x1b[2JA,\x1b[31mX\n")
    shown = terminal(SCORE) + terminal([*SCORE, "--sheet"])
    assert shown.count("[2JA") == 2
    assert "\x1b" not in shown


def test_marks_between_semicolons_score_the_same_when_read_back(pinset):
    run = pinset("score", text='note,game\n"a;=1+1","9-;X;-/;--"\n')
    assert (run.column("game"), run.column("score")) == (["9-;X;-/;--"], ["39"])
    assert pinset("score", text=run.out).out == run.out
