from job_setup import job

from pinset.cards.judge import validate_file
from pinset.files.output import Destination
from pinset.pages.triples import Review
from pinset.pipeline.checks import check_of, store_checks
from pinset.pipeline.config import job_options
from pinset.pipeline.job import logged

with logged(job.log[0]) as log:
    options, made = job_options("sets", job.params.options), job.output
    destination, review = Destination(made.judged, options.escape), Review()
    ledger = validate_file(job.input.file, destination, options, review.add)
    check = check_of("triples", job.wildcards.name, ledger)
    store_checks([check._replace(triples=review.as_data())], made.check)
    log(ledger)
