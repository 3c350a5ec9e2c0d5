"""Snakemake's command line, forked from a process that has loaded it: that is most of a dry run."""

import atexit
import multiprocessing
import os
import sys
import tempfile
from pathlib import Path

CAN_FORK = "forkserver" in multiprocessing.get_all_start_methods()
FORKS = multiprocessing.get_context("forkserver" if CAN_FORK else "spawn")
FORKS.set_forkserver_preload(
    ["snakemake.cli", "snakemake.report.html_reporter", "jsonschema", "pandas", "pytest"]
)


def as_snakemake(folder, arguments, python_path, streams):
    from snakemake.cli import main

    os.chdir(folder)
    os.environ["PYTHONPATH"] = os.pathsep.join(python_path)
    sys.path[:0] = python_path
    sys.argv = ["snakemake", *arguments]
    for number, path in enumerate(streams, start=1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND), number)
    atexit._clear()  # those of the process that this one was forked from
    try:
        main(arguments)
    finally:
        atexit._run_exitfuncs()  # as a program does, and a forked process does not


def launch(folder, arguments, python_path):
    """The exit status, the standard output and the standard error."""
    with tempfile.TemporaryDirectory() as scratch:
        streams = [Path(scratch, "out"), Path(scratch, "err")]
        given = (folder, list(map(str, arguments)), list(map(str, python_path)), streams)
        process = FORKS.Process(target=as_snakemake, args=given)
        process.start()
        process.join()
        return process.exitcode, *(path.read_text("utf-8", "replace") for path in streams)
