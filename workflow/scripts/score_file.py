from job_setup import job

from pinset.files.output import Destination
from pinset.games.scoring import score_file
from pinset.pipeline.config import job_options
from pinset.pipeline.job import logged

with logged(job.log[0]) as log:
    options = job_options("score", job.params.options)
    log(score_file(job.input.file, Destination(job.output[0], options.escape), options))
