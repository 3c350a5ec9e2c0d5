"""The two scripts are tools of their own."""

import re
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parents[2] / "scripts"
pytestmark = pytest.mark.parametrize("name", ["score_games.py", "validate_sets.py"])


def run(name, *arguments, python=(), text=None):
    command = [sys.executable, *python, SCRIPTS / name, *arguments]
    return subprocess.run(command, input=text, capture_output=True, encoding="utf-8")


def test_the_sample_in_its_help_is_true(name):
    shown = run(name, "--help").stdout
    assert shown.startswith(f"usage: {name} ")
    description, _ = shown.split("positional arguments")
    given, written = map(textwrap.dedent, re.findall(r"(?m)(?:^    .*\n)+", description))
    result = run(name, "-", text=given)
    assert (result.returncode, result.stdout) == (0, written)


@pytest.mark.parametrize("arguments", [["no such file.csv"], ["a.csv", "--no-such-flag"]])
def test_its_messages_bear_its_name(name, arguments):
    result = run(name, *arguments)
    assert result.returncode == 2
    assert result.stderr.splitlines()[-1].startswith(f"{name}: ")


def test_a_python_without_pinset_is_told_how_to_start_it(name):
    result = run(name, "a.csv", python=["-I", "-S"])
    assert (result.returncode, result.stdout) == (2, "")
    assert f"scripts/run python scripts/{name}" in result.stderr
    assert "Traceback" not in result.stderr
