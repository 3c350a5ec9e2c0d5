from job_setup import job

from pinset.bowlers.figures import write_bowlers
from pinset.files.output import Destination
from pinset.pages.sections import bowlers_section, write_section
from pinset.pipeline.config import job_options
from pinset.pipeline.job import logged

with logged(job.log[0]) as log:
    options, made = job_options("bowlers", job.params.options), job.output
    figures, forecaster = write_bowlers(
        job.input.files,
        options,
        [Destination(made.csv, options.escape), Destination(made.parquet)],
        forecast=Destination(made.forecast),
        scores=Destination(made.scores),
        anyone=job.wildcards.name,
    )
    write_section(bowlers_section(job.wildcards.name, figures, forecaster), made.section)
    log(*forecaster.history.ledgers)
