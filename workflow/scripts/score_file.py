from job_setup import job

from pinset.files.output import Destination
from pinset.games.scoring import score_file
from pinset.pipeline.checks import check_of, store_checks
from pinset.pipeline.config import job_options
from pinset.pipeline.job import logged

with logged(job.log[0]) as log:
    options, made = job_options("score", job.params.options), job.output
    ledger = score_file(
        job.input.file, Destination(made.scored, options.escape), options, for_bowlers=True
    )
    store_checks([check_of("games", job.wildcards.name, ledger)], made.check)
    log(ledger)
