"""Score one of the user's files of games."""

from job_setup import job

from pinset.files.output import Destination
from pinset.games.scoring import score_file
from pinset.pipeline.checks import check_of, checking_files
from pinset.pipeline.config import job_options
from pinset.pipeline.job import logged

options = job_options("score", job.params.options)
made = job.output
name = job.wildcards.file.partition("/")[0]  # the entry's, from NAME or NAME/STEM
file = job.params.file[0]
with logged(job.log[0]) as log, checking_files("games", name, [file], made, log) as checks:
    ledger = score_file(file, Destination(made.scored, options.escape), options, for_bowlers=True)
    checks.append(check_of("games", name, ledger))
    log(ledger)
