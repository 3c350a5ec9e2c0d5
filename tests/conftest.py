import compileall
import csv
import gc
import io
import json
import os
import re
import shutil
import sqlite3
import subprocess
from contextlib import ExitStack, closing, nullcontext, suppress
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import jinja2
import pytest

from launching import launch
from pinset.cli import main
from pinset.pages.page import vega_script

ROOT = Path(__file__).parents[1]
FEW_SEEDS = 5
"""Enough for a sweep to meet each of the variants that it picks by a seed's remainder."""
LONGEST = (
    "tests/workflow/",
    "tests/leagues/test_launcher.py",
    "tests/leagues/test_secretary.py",
    "tests/test_types.py",
)
"""These run first, so that no worker is left with a long test after the others have finished."""


def pytest_xdist_auto_num_workers(config):
    """The whole suite takes every core. Chosen tests run sooner without workers."""
    is_whole = config.args_source == config.ArgsSource.TESTPATHS and not config.option.keyword
    return None if is_whole else 0  # None leaves the count to xdist


def pytest_addoption(parser):
    parser.addoption(
        "--seeds",
        default=str(FEW_SEEDS),
        metavar="N",
        help=f"how many seeded cases each sweep runs (default: {FEW_SEEDS}), "
        "or 'all' for the number that the sweep's own mark gives",
    )


def seeds_of(test):
    """Return the seeds to run for a test that is marked `sweep(seeds=N)`."""
    asked = test.config.getoption("seeds")
    if asked == "all":
        return range(test.get_closest_marker("sweep").kwargs["seeds"])
    return range(int(asked))


def pytest_generate_tests(metafunc):
    """Run a sweep that takes `seed` once for each seed."""
    if "seed" in metafunc.fixturenames and metafunc.definition.get_closest_marker("sweep"):
        metafunc.parametrize("seed", seeds_of(metafunc.definition))


@pytest.fixture
def seeds(request):
    """The seeds of a sweep that has its own loop, because it adds something up over its cases."""
    return seeds_of(request.node)


def pytest_sessionstart():
    """Where Python is set to keep no bytecode, each job and command would compile it anew."""
    compileall.compile_dir(ROOT / "workflow/pinset", quiet=1)


def pytest_collection_finish():
    """What is loaded by now lives to the end, and need not be searched for garbage."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        launches = {"snakemake", "browser", "soffice"} & {*item.fixturenames}
        if launches or item.get_closest_marker("sweep"):
            item.add_marker("slow")
        if item.get_closest_marker("unix") and os.name != "posix":
            item.add_marker(pytest.mark.skip(reason="this test needs Unix"))
    items.sort(key=lambda item: not item.nodeid.startswith(LONGEST))


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def rows(self):
        return list(csv.DictReader(io.StringIO(self.out, newline="")))

    def column(self, name):
        return [row[name] for row in self.rows]


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def data():
    return ROOT / "tests" / "data"


@pytest.fixture
def pinset(capfd, tmp_path, monkeypatch):
    """Runs a command in an empty folder. `text` is saved as in.csv, and named after the command."""
    monkeypatch.chdir(tmp_path)

    def run(command, *arguments, text=None):
        if text is not None:
            Path("in.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
            arguments = ("in.csv", *arguments)
        try:
            status = main([command, *map(str, arguments)])
        except SystemExit as stop:
            status = stop.code
        return Run(status, *capfd.readouterr())

    return run


@pytest.fixture(scope="session", autouse=True)
def packed_once():
    """The chart library is the same for every page, and takes as long as the rest of one."""

    @cache
    def packed():
        with vega_script() as script:
            return script()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("pinset.pages.page.vega_script", partial(nullcontext, packed))
        yield


@pytest.fixture(scope="session", autouse=True)
def templates_compiled_once(tmp_path_factory):
    """Every page would otherwise compile the same templates anew."""
    compiled = jinja2.FileSystemBytecodeCache(tmp_path_factory.mktemp("templates"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jinja2, "Environment", partial(jinja2.Environment, bytecode_cache=compiled))
        yield


@pytest.fixture
def chunks_of(monkeypatch):
    """Sets the characters read at a time, so that a small file crosses the edges of chunks."""
    return partial(monkeypatch.setattr, "pinset.files.text.CHARACTERS_A_READ")


@pytest.fixture(scope="session")
def terminal():
    """Runs a program on a terminal, and gives what it showed. Progress bars erase themselves."""
    pty = pytest.importorskip("pty", reason="this system has no terminals for a program to open")

    def run(command, **options):
        screen, device = pty.openpty()
        with subprocess.Popen(command, stdout=device, stderr=device, **options):
            os.close(device)
            shown = b""
            with suppress(OSError):  # how Linux ends a terminal's output
                while more := os.read(screen, 4096):
                    shown += more
        os.close(screen)
        return re.sub(r".*\r", "", shown.decode().replace("\r\n", "\n"))

    return run


@pytest.fixture(scope="session")
def snakemake():
    """Runs a workflow. A copy of the project runs on that copy's own library.

    Its jobs are forks, as launching.py explains. With `forks_jobs=False`, each job is a new
    Python as it is for a user, and data/probe records it.
    """

    def run(folder, *arguments, forks_jobs=True):
        python_path = [folder / "workflow", ROOT / "workflow", ROOT / "tests/data/probe"]
        return Run(*launch(folder, ["--cores", "all", *arguments], python_path, forks_jobs))

    return run


@pytest.fixture(scope="session")
def build_once(tmp_path_factory, snakemake):
    """Builds the folder that `prepare` makes, once for all workers."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base

    def build(name, prepare, *targets, **options):
        folder, outcome = base / name, base / f"{name}.json"
        with closing(sqlite3.connect(base / f"{name}.lock", timeout=3600)) as lock:
            lock.execute("BEGIN EXCLUSIVE")  # the one lock on a file that Python has everywhere
            if not outcome.exists():
                prepare(folder)
                outcome.write_text(json.dumps(snakemake(folder, *targets, **options)))
        run = Run(*json.loads(outcome.read_text()))
        assert run.status == 0, run.err
        return folder

    return build


def copy_project(folder):
    for part in ("config", "examples", "profiles", "workflow"):
        shutil.copytree(ROOT / part, folder / part)
    shutil.copy(ROOT / "Snakefile", folder)


@pytest.fixture(scope="session")
def built(build_once):
    """A copy of the project, fully built as a user would. Tests that change it take `project`."""
    return build_once("built", copy_project, forks_jobs=False)


@pytest.fixture(scope="session")
def built_to_order(build_once):
    """The report under data/own_config.yaml, and the charts of its smallest rule set alone."""

    def configure(folder):
        import openpyxl

        copy_project(folder)
        shutil.copy(ROOT / "tests/data/own_config.yaml", folder / "config/config.yaml")
        (folder / "empty.csv").write_text("game\n")
        (folder / "small.csv").write_text("game\n1 1 1 1\n")
        book = openpyxl.Workbook()
        for name, first in [("Herbst", 100), ("Winter", 150)]:
            sheet = book.create_sheet(name)
            sheet.append(["Wer", "Erstes", "Zweites"])
            sheet.append(["Zoë", first, 161])
        book.save(folder / "liga.xlsx")

    return build_once("built_to_order", configure, "results/report.html", "score")


@pytest.fixture
def project(built, tmp_path):
    return shutil.copytree(built, tmp_path / "project")


def installed(*names):
    program = next(filter(None, map(shutil.which, names)), None)
    if not program and not os.environ.get("CI"):
        pytest.skip(f"this test needs {names[0]} on the PATH")
    return program


@pytest.fixture(scope="session")
def soffice():
    return installed("soffice")


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    program = installed("chromium", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="session")
def tabs(browser):
    """For each kind of device, its window and its idle tabs. A tab takes longer to open than a page
    to load, and a page keeps nothing in it."""
    return cache(lambda **device: (browser.new_context(offline=True, **device), []))


@pytest.fixture
def open_report(tabs):
    """Opens a page offline. Anything in the console, a dialog or a request fails the test."""
    faults = []

    def open_page(path, width=1200, state="", **device):
        window, idle = tabs(**device)
        page = idle.pop() if idle else window.new_page()
        afterwards.callback(idle.append, page)
        afterwards.callback(page.goto, "about:blank")
        own = (path.as_uri(), "blob:")
        for event, watch in {
            "pageerror": lambda error: faults.append(error),
            "console": lambda message: faults.append(message.text),
            "dialog": lambda dialog: (faults.append(dialog.message), dialog.dismiss()),
            "request": lambda sent: sent.url.startswith(own) or faults.append(sent.url),
        }.items():
            page.on(event, watch)
            afterwards.callback(page.remove_listener, event, watch)
        page.bring_to_front()  # behind another, it would draw once a second
        page.mouse.move(0, 0)
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(f"{path.as_uri()}#{state}")
        page.wait_for_function(
            """() => [...document.querySelectorAll(".chart")]
                .every(chart => !chart.offsetParent || chart.querySelector("svg path"))"""
        )
        return page

    with ExitStack() as afterwards:
        yield open_page
    assert not faults
