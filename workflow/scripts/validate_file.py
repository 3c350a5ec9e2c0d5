from job_setup import job

from pinset.cards.judge import validate_file
from pinset.files.output import Destination
from pinset.pipeline.config import job_options
from pinset.pipeline.job import logged

with logged(job.log[0]) as log:
    options = job_options("sets", job.params.options)
    log(validate_file(job.input.file, Destination(job.output[0], options.escape), options))
