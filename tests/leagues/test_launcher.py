"""The launcher that `pinset start` writes. No test opens a browser or waits for a key."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

from messages import told
from pinset.leagues.launcher import launcher_beside, launcher_script

SIZE = ["--teams", 2, "--bowlers", 1, "--weeks", 2, "--games", 1]
AWKWARD = """-Zoë's "A" & 100% $(touch ran) `touch ran`; [1]"""
needs_sh = pytest.mark.skipif(sys.platform == "win32", reason="these launchers need sh")


def recorder(path, log):
    """Write a program that only adds its arguments to a log, one to a line."""
    path.write_text(f"#!/bin/sh\nprintf '%s\\n' \"$@\" >> {shlex.quote(str(log))}\n")
    path.chmod(0o755)


@pytest.fixture
def double_click(tmp_path):
    """Runs a launcher with no pinset on the PATH. Gives its status, words and opened pages."""
    tools, log = tmp_path / "tools", tmp_path / "opened"
    tools.mkdir()
    for opener in ("open", "xdg-open"):
        recorder(tools / opener, log)

    def run(launcher):
        log.write_text("")
        done = subprocess.run(
            [launcher.absolute()],
            env={**os.environ, "PATH": str(tools)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        return done.returncode, done.stdout + done.stderr, log.read_text().splitlines()

    return run


def type_games(book, games):
    workbook = openpyxl.load_workbook(book, data_only=True)
    for row, game in enumerate(games, 2):
        workbook["Scores"].cell(row, 5, game)
    workbook.save(book)


@needs_sh
@pytest.mark.sweep
def test_two_weeks_are_posted_by_the_launcher_alone(pinset, tmp_path, double_click):
    book = tmp_path / AWKWARD / f"{AWKWARD}.xlsx"
    book.parent.mkdir()
    assert pinset("start", book, *SIZE).status == 0
    launcher, page = launcher_beside(book), book.with_name(f"{AWKWARD}-posted.html")
    type_games(book, [150, 140])
    assert double_click(launcher)[::2] == (0, [str(page)])
    first_page = page.read_bytes()

    type_games(book, [150, 140, 1600, 130])
    status, words, opened = double_click(launcher)
    assert (status, opened, page.read_bytes()) == (1, [], first_page)
    assert told(words, "row 4 ... 1600")

    type_games(book, [150, 141, 160, 130])
    status, words, opened = double_click(launcher)
    assert (status, opened) == (0, [str(page)]) and told(words, "week 1 ... 140 ... 141")
    matches = openpyxl.load_workbook(page.with_suffix(".xlsx"))["matches"]
    assert sorted(row[-2] for row in matches.values if row[0] == 2) == [130, 160]
    assert not list(tmp_path.rglob("ran"))


@needs_sh
@pytest.mark.parametrize(("system", "ending"), [("linux", ".sh"), ("darwin", ".command")])
def test_a_renamed_copy_serves_any_book(tmp_path, double_click, monkeypatch, system, ending):
    monkeypatch.chdir(tmp_path)
    python, log = tmp_path / f"python {AWKWARD}", tmp_path / "arguments"
    recorder(python, log)
    launcher = tmp_path / f"{AWKWARD}-post{ending}"
    launcher.write_bytes(launcher_script(system, str(python)))
    launcher.chmod(0o755)
    assert double_click(launcher)[::2] == (0, [f"{tmp_path / AWKWARD}-posted.html"])
    assert log.read_text().splitlines()[-2:] == ["post", f"{tmp_path / AWKWARD}.xlsx"]

    python.unlink()
    status, words, opened = double_click(launcher)
    assert (status, opened) == (2, []) and told(words, "Python ... pinset start")
    status, words, opened = double_click(launcher.rename(tmp_path / f"copy{ending}"))
    assert (status, opened) == (2, []) and told(words, f"-post{ending}")
    assert not Path("ran").exists()


def test_cmd_takes_the_path_of_python_as_it_is():
    script = launcher_script("win32", r"C:\投手ë🎳 & 100%\python.exe").decode()
    assert script.index("65001") < script.index('set "python=C:\\投手ë🎳 & 100%%\\python.exe"\r\n')


def test_a_file_with_the_launchers_name_is_kept(pinset):
    launcher = launcher_beside("book.xlsx")
    launcher.write_text("my own")
    run = pinset("start", "book.xlsx", *SIZE)
    assert run.status == 0 and told(run.err, f"{launcher} ... exists")
    assert launcher.read_text() == "my own" and not told(run.err, "double-click")


def test_a_new_book_has_adjustments_and_starts_from_the_double_click(pinset):
    assert told(pinset("start", "book.xlsx", *SIZE).err, "double-click ... book-post")
    book = openpyxl.load_workbook("book.xlsx")
    assert list(book["Adjustments"].values) == [("Week", "Team", "Points", "Reason")]
    assert "double-click" in book["How to"]["B2"].value
