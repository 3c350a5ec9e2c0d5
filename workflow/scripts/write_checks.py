"""Gather the checks of all the user's files into checks.csv."""

from pathlib import Path

from job_setup import job

from pinset.pipeline.checks import clear_departed, read_checks, write_checks
from pinset.pipeline.job import logged

with logged(job.log[0]):
    clear_departed(job.input.checks, Path(job.output[0]).parent, job.params.entries)
    write_checks(read_checks(job.input.checks), job.output[0])
