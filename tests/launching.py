"""Run Snakemake and its jobs quickly, as forks of a process that has loaded their libraries.

Loading them is most of a dry run, and most of a small job. Polars is left for each job to
load, because it starts threads and is not safe to fork.
"""

import atexit
import gc
import multiprocessing
import os
import runpy
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

CAN_FORK = "forkserver" in multiprocessing.get_all_start_methods()
FORKS = multiprocessing.get_context("forkserver" if CAN_FORK else "spawn")
SNAKEMAKE_LOADS = [
    "snakemake.cli",
    "snakemake.profiles",
    "snakemake.report.html_reporter",
    "snakemake.storage",
    "jsonschema",
    "nbformat",
    "pandas",
    "smart_open",
]
JOBS_LOAD = ["altair", "jinja2", "pyarrow.parquet", "xlsxwriter"]
FORKS.set_forkserver_preload([*SNAKEMAKE_LOADS, *JOBS_LOAD, "pytest"])


class Setting(NamedTuple):
    """What Snakemake and its jobs share: where they find modules, and where they print."""

    python_path: list[str]
    out: Path
    err: Path


def as_program(setting, folder, main, *arguments):
    """In a new fork, call `main` as if it were a program that was started in the folder."""
    gc.freeze()  # to search the libraries for garbage, the fork would have to copy them
    os.chdir(folder)
    os.environ["PYTHONPATH"] = os.pathsep.join(setting.python_path)
    sys.path[:0] = setting.python_path
    for number, path in [(1, setting.out), (2, setting.err)]:
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND), number)
    atexit._clear()  # those of the process that this one was forked from
    try:
        main(*arguments)
    finally:
        atexit._run_exitfuncs()  # as a program does, and a forked process does not


def start(setting, folder, main, *arguments):
    process = FORKS.Process(target=as_program, args=(setting, folder, main, *arguments))
    process.start()
    return process


def job_main(script):
    runpy.run_path(script, run_name="__main__")


def snakemake_main(arguments, to_test, forks_jobs):
    from snakemake.cli import main

    if forks_jobs:
        hand_jobs_over(to_test)
    sys.argv = ["snakemake", *arguments]
    main(arguments)


def hand_jobs_over(to_test):
    """Make Snakemake send each job's script to the test's process, instead of to a new Python.

    Snakemake cannot safely fork the job itself, because it has threads.
    """
    from snakemake.script import PythonScript

    one_at_a_time = threading.Lock()

    def execute_script(self, fname, edit=False):
        with one_at_a_time:
            to_test.send((Path.cwd(), fname))
            status = to_test.recv()
        if status != 0:
            raise subprocess.CalledProcessError(status, fname)

    PythonScript.execute_script = execute_script


def run_jobs(to_snakemake, setting):
    """Run each script that Snakemake sends, and answer with its exit status."""
    with suppress(EOFError):  # Snakemake has ended
        while True:
            folder, script = to_snakemake.recv()
            job = start(setting, folder, job_main, script)
            job.join()
            to_snakemake.send(job.exitcode)


def launch(folder, arguments, python_path, forks_jobs):
    """Run Snakemake, and return its exit status, its standard output and its standard error."""
    to_snakemake, to_test = FORKS.Pipe()
    with tempfile.TemporaryDirectory() as scratch, to_snakemake:
        out, err = Path(scratch, "out"), Path(scratch, "err")
        setting = Setting(list(map(str, python_path)), out, err)
        arguments = list(map(str, arguments))
        with to_test:
            process = start(setting, folder, snakemake_main, arguments, to_test, forks_jobs)
        if forks_jobs:
            run_jobs(to_snakemake, setting)
        process.join()
        return process.exitcode, *(path.read_text("utf-8", "replace") for path in (out, err))
