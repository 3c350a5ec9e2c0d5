"""The docs' examples run as written, and their links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("[a-z]*/README.md"), *ROOT.glob("docs/*.md")])
EXAMPLES = [
    pytest.param(command, shown, id=command)
    for page in PAGES
    for command, shown in re.findall(
        r"(?s)```console\n\$ ([^\n]*)\n(.*?)```", page.read_text("utf-8")
    )
]


@pytest.mark.parametrize(("command", "shown"), EXAMPLES)
def test_a_terminal_shows_what_the_docs_do(terminal, tmp_path, command, shown):
    for folder in ("examples", "scripts"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    seen = terminal(["bash", "-c", command], cwd=tmp_path, env={**os.environ, "PATH": path})
    start, is_cut, _ = shown.partition("\n…\n")
    assert (seen[: len(start) + 1] if is_cut else seen) == start + is_cut[:1]


@pytest.mark.parametrize(
    ("script", "command", "example"),
    [("score_games", "score", "games"), ("validate_sets", "sets", "triples")],
)
def test_a_script_does_as_its_command(pinset, script, command, example):
    file = ROOT / f"examples/{example}.csv"
    run = subprocess.run([sys.executable, ROOT / f"scripts/{script}.py", file], capture_output=True)
    assert pinset(command, file) == (run.returncode, run.stdout.decode(), run.stderr.decode())
    assert run.returncode == 1


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files_and_their_headings(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
        target = page.parent / (name or page.name)
        assert target.exists() and (not anchor or anchor in anchors(target)), (name, anchor)


def test_the_chart_in_the_readme_is_the_one_that_is_built(built):
    chart = "results/tenpin/charts/distribution.svg"
    is_current = (ROOT / "docs/distribution.svg").read_bytes() == (built / chart).read_bytes()
    assert is_current, f"build, then run: cp {chart} docs/"
