from job_setup import job

from pinset.cards.judge import validate_file
from pinset.files.output import Destination
from pinset.pages.triples import review
from pinset.pipeline.checks import check_of, store_checks
from pinset.pipeline.config import job_options
from pinset.pipeline.job import logged

with logged(job.log[0]) as log:
    options, made = job_options("sets", job.params.options), job.output
    tally = validate_file(job.input.file, Destination(made.judged, options.escape), options)
    check = check_of("triples", job.wildcards.name, tally)
    store_checks([check._replace(triples=review(job.input.file, options, made.judged))], made.check)
    log(tally)
