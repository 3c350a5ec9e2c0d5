from job_setup import job

from pinset.bowlers.figures import write_bowlers
from pinset.files.errors import InputError
from pinset.files.output import Destination
from pinset.pages.sections import bowlers_section, write_section
from pinset.pipeline.checks import checking_files, read_checks
from pinset.pipeline.config import job_options
from pinset.pipeline.job import logged

options, made, name = job_options("bowlers", job.params.options), job.output, job.wildcards.name
with logged(job.log[0]) as log:
    files = [check.file for check in read_checks(job.input.checks) if not check.unusable]
    with checking_files("games", name, files, made, log):
        if not files:
            raise InputError("no file of games could be used")
        figures, forecaster = write_bowlers(
            files,
            options,
            [Destination(made.csv, options.escape), Destination(made.parquet)],
            forecast=Destination(made.forecast),
            scores=Destination(made.scores),
            anyone=name,
        )
        write_section(bowlers_section(name, figures, forecaster), made.section)
        log(*forecaster.history.ledgers, sep="\n")
