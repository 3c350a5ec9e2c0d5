"""Imports run one way, in every module of the library."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

WORKFLOW = Path(__file__).parents[1] / "workflow"
ORDER = [
    *["__main__", "cli", "__init__", "api", "keywords", "post", "replacing", "pipeline"],
    *["pages", "charts"],
    *["leagues", "bowlers", "games", "recognition", "cards", "counting", "bowling", "files"],
    "errors",
]
"""Each may import itself, those after it, and the modules of `OPTIONS`."""
OPTIONS = {
    "options": ("pinset.option_values.", "pinset.bowling.rules.", "pinset.errors."),
    "option_values": ("pinset.bowling.rules.", "pinset.errors."),
}
"""All that each may import from the library, since the Snakefile must load them without Polars."""


def imported(path):
    """The full name of everything that a module imports, in its functions too."""
    package = ".".join(path.parent.relative_to(WORKFLOW).parts)
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def may_import(part, name):
    top, *rest = name.split(".")
    if top != "pinset":
        return top != "snakemake"
    if part == "errors":
        return False
    if part in OPTIONS:
        return name.startswith(OPTIONS[part])
    other = rest[0] if rest and rest[0] in [*ORDER, *OPTIONS] else "__init__"
    return other in [*ORDER[ORDER.index(part) :], *OPTIONS]


@pytest.mark.parametrize("part", [*ORDER, *OPTIONS])
def test_imports_run_one_way_and_never_reach_snakemake(part):
    paths = [*WORKFLOW.glob(f"pinset/{part}.py"), *WORKFLOW.glob(f"pinset/{part}/**/*.py")]
    names = [(path.name, name) for path in paths for name in imported(path)]
    assert paths
    assert [(file, name) for file, name in names if not may_import(part, name)] == []


def test_every_module_has_its_place_in_the_order():
    library = WORKFLOW / "pinset"
    parts = {path.relative_to(library).with_suffix("").parts[0] for path in library.rglob("*.py")}
    assert parts == {*ORDER, *OPTIONS}


def test_no_modules_import_each_other_in_a_circle():
    paths = {
        ".".join(path.relative_to(WORKFLOW).with_suffix("").parts): path
        for path in WORKFLOW.glob("pinset/**/*.py")
    }
    needs = {
        module: {found for name in imported(path) for found in (name, name.rpartition(".")[0])}
        & {*paths}
        for module, path in paths.items()
    }
    assert "pinset.leagues.book" in needs["pinset.leagues.audit"]
    TopologicalSorter(needs).prepare()  # raises CycleError, which names the circle
