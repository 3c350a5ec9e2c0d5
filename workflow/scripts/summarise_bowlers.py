"""Give the figures and forecasts of the bowlers in one entry's files of games."""

from functools import partial

from job_setup import job

from pinset.bowlers.figures import bowler_figures, write_bowlers
from pinset.bowlers.history import read_folder, read_history
from pinset.errors import InputError
from pinset.files.output import Destination
from pinset.pages.sections import bowlers_section, write_section
from pinset.pipeline.checks import checking_files, read_checks
from pinset.pipeline.config import job_options
from pinset.pipeline.job import logged
from pinset.pipeline.joining import checks_of_joining

options = job_options("bowlers", job.params.options)
made = job.output
name = job.wildcards.name
with logged(job.log[0]) as log:
    scored = read_checks(job.input.checks)
    files = [check.file for check in scored if not check.unusable]
    # If an entry's only file names no bowler, its bowler is called by the entry's name.
    read = read_folder if len(scored) > 1 else partial(read_history, anyone=name)
    with checking_files("games", name, files, made, log) as checks:
        if not files:
            raise InputError("no file of games could be used")
        figures, forecaster = write_bowlers(
            files,
            options,
            [Destination(made.csv, options.escape), Destination(made.parquet)],
            forecast=Destination(made.forecast),
            scores=Destination(made.scores),
            spares=Destination(made.spares, options.escape),
            read=read,
        )
        if options.per or options.bowlers_table != "bowlers":  # the report needs the usual table
            figures = bowler_figures(forecaster)
        write_section(bowlers_section(name, figures, forecaster), made.section)
        checks += checks_of_joining(name, forecaster.history)
        log(*forecaster.history.ledgers, *(check for check in checks if check.unusable), sep="\n")
