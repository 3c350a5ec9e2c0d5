"""What Windows lacks or does otherwise, simulated on any system."""

import errno
import os
import re
import subprocess
import sys
import venv
from functools import partial
from pathlib import Path

import pytest

from messages import is_refused, told
from pinset.pipeline.config import check_config
from pinset.pipeline.guards import refuse_held

AS_ON_WINDOWS = """
import os, signal, subprocess, sys
for module, name in [(signal, "SIGHUP"), (signal, "SIGPIPE"), (os, "execv")]:
    vars(module).pop(name, None)
for stream in (sys.stdout, sys.stderr):
    stream.reconfigure(encoding="cp1252", newline="\\r\\n")
from pinset.cli import main
if sys.argv[1] == "build":  # other commands load libraries that would believe it
    sys.platform = "win32"
sys.exit(main())
"""
GAMES = "bowler,score\nBowler A,150\n"


def on_windows(folder, *arguments, python=sys.executable):
    command = [python, "-c", AS_ON_WINDOWS, *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True)


@pytest.fixture
def windows(monkeypatch, pinset):
    pinset("score", "-o", "first.xlsx", text=GAMES)  # libraries ask for the system as they load
    monkeypatch.setattr(sys, "platform", "win32")


def test_a_pipe_gets_the_same_bytes_as_on_any_system(pinset, tmp_path):
    here = pinset("score", "--sheet", text="bowler,game,Größe\n投手,X 7/ 9-,1\n")
    there = on_windows(tmp_path, "score", "in.csv", "--sheet")
    assert "投手" in here.out and "┌" in here.out and "Größe" in here.err
    assert (there.returncode, there.stdout, there.stderr) == (0, *map(str.encode, here[1:]))


def test_a_workbook_has_the_same_bytes_as_on_any_system(pinset, monkeypatch):
    pinset("score", "-o", "here.xlsx", text='note,score\n"two\nlines",150\n')
    monkeypatch.setattr(os, "linesep", "\r\n")
    monkeypatch.setattr("xlsxwriter.xmlwriter.open", partial(open, newline="\r\n"), raising=False)
    pinset("score", "in.csv", "-o", "there.xlsx")
    assert Path("there.xlsx").read_bytes() == Path("here.xlsx").read_bytes()


@pytest.mark.slow
def test_build_gives_the_exit_status_where_folders_and_python_have_a_space(tmp_path):
    folder = tmp_path / "my league"
    venv.create(folder / "my tools")
    python = next(folder.glob("my tools/[bS]*/python*"))
    (next(folder.glob("my tools/**/site-packages")) / "all.pth").write_text("\n".join(sys.path))
    (folder / "week 1.csv").write_text(GAMES)
    (folder / "mine.yaml").write_text("games: {mine: week 1.csv}")
    build = ["build", "results/games/mine.csv", "--configfile", "mine.yaml"]
    run = on_windows(folder, *build, python=python)
    assert run.returncode == 0, run.stderr
    assert "Bowler A,150,150,total_only" in (folder / "results/games/mine.csv").read_text()
    (folder / "week 1.csv").write_text("")
    assert on_windows(folder, *build, python=python).returncode == 1


def test_a_command_expands_a_pattern_in_order_of_name(pinset):
    Path("nights").mkdir()
    for name, score in [("week 10.CSV", 100), ("week 9.csv", 200), ("~$week 9.csv", 300)]:
        Path("nights", name).write_text(f"bowler,score\nBowler A,{score}\n")
    run = pinset("bowlers", Path("nights/*.csv"))
    assert run == pinset("bowlers", Path("nights/week 9.csv"), Path("nights/week 10.CSV"))
    assert run.column("average") == ["150"]
    assert pinset("score", "nights/*9.csv").column("score") == ["200"]
    assert is_refused(pinset("score", "nights/*.csv"), "nights/*.csv ... 2 files")
    assert is_refused(pinset("bowlers", "days/*.csv"), "no file ... days/*.csv")


def test_a_name_that_exists_is_no_pattern(pinset):
    Path("week [1].csv").write_text(GAMES)
    Path("week 1.csv").write_text(GAMES.replace("150", "90"))
    assert pinset("bowlers", "week [1].csv").column("average") == ["150"]


def test_a_workbook_that_is_open_in_excel_is_named_and_kept(pinset, windows, monkeypatch):
    def deny(draft, target):
        raise PermissionError(errno.EACCES, "Access is denied", str(draft), None, str(target))

    Path("week.xlsx").write_text("earlier")
    monkeypatch.setattr(Path, "replace", deny)
    run = pinset("score", "in.csv", "-o", "week.xlsx", "--force")
    assert is_refused(run, "week.xlsx ... Excel ... close")
    assert (Path("week.xlsx").read_text(), list(Path().glob(".*"))) == ("earlier", [])
    with pytest.raises(ValueError, match=r"week\.xlsx.*Excel"):
        refuse_held(["not built yet.csv", "week.xlsx"])


def test_a_closed_pipe_is_quiet(pinset, windows, monkeypatch):
    def fail(*_):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr("pinset.files.writers.write_all", fail)
    assert pinset("score", "in.csv") == (141, "", "")


@pytest.mark.parametrize(
    "config",
    [
        {"games": {"aux": "a.csv"}},
        {"games": {"COM1.old": "a.csv"}},
        {"leagues": {"Mon.": "a.csv"}},
        {"leagues": {"Monday ": "a.csv"}},
        {"triples": {"class a": "a.csv", "Class A": "b.csv"}},
        {"rule_sets": [{"name": "con", "frames": 2}]},
    ],
)
def test_a_name_that_cannot_be_a_folder_is_refused_there_alone(monkeypatch, config):
    (section,) = config
    monkeypatch.setattr(sys, "platform", "linux")
    check_config(dict(config))
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(ValueError, match=f"{section}: .*folder"):
        check_config(dict(config))
    check_config({"games": {"auxiliary": "a.csv", "Mon. 2": "b.csv"}})


@pytest.mark.parametrize(
    ("book", "argument"),
    [("a.xlsx", "a.xlsx"), ("Men's & Co.xlsx", '"Men\'s & Co.xlsx"'), ("100%.xlsx", "BOOK.xlsx")],
)
def test_a_suggested_command_suits_every_shell(pinset, book, argument):
    run = pinset("start", book, "--teams", 2, "--bowlers", 1, "--weeks", 1)
    assert told(run.err, f"pinset post {argument}")


def test_no_flag_in_the_docs_or_the_library_is_given_single_quotes(root):
    paths = [*root.glob("*.md"), *root.glob("[a-z]*/*.md"), *root.glob("workflow/pinset/**/*.py")]
    text = "\n".join(path.read_text("utf-8") for path in paths)
    assert '--worksheet "Week *"' in text
    assert re.findall(r"(?m)(?:\s|`)--[a-z-]+[ =]'.*|^\$ .* '.*", text) == []
