from pathlib import Path

from job_setup import job

from pinset.files.errors import InputError
from pinset.pipeline.checks import headline, read_checks
from pinset.pipeline.job import logged

with logged(job.log[0]):
    checks = read_checks(job.input.checks)
    if any(check.problems for check in checks):
        raise InputError(f"{headline(checks)}, and the config is strict. All results are written")
    Path(job.output[0]).touch()
