"""Judge one of the user's files of Set triples."""

from job_setup import job

from pinset.cards.judge import validate_file
from pinset.files.output import Destination
from pinset.pages.triples import Review
from pinset.pipeline.checks import check_of, checking_files
from pinset.pipeline.config import job_options
from pinset.pipeline.job import logged

options = job_options("sets", job.params.options)
made = job.output
review = Review()
name = job.wildcards.file.partition("/")[0]  # the entry's, from NAME or NAME/STEM
file = job.params.file[0]
with logged(job.log[0]) as log, checking_files("triples", name, [file], made, log) as checks:
    ledger = validate_file(file, Destination(made.judged, options.escape), options, review.add)
    checks.append(check_of("triples", name, ledger)._replace(**review.as_data()))
    log(ledger)
