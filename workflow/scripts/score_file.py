from job_setup import job

from pinset.files.output import Destination
from pinset.games.scoring import score_file
from pinset.pipeline.checks import check_of_games, store_checks
from pinset.pipeline.config import job_options
from pinset.pipeline.job import logged

with logged(job.log[0]) as log:
    options, made = job_options("score", job.params.options), job.output
    ledger = score_file(job.input.file, Destination(made.scored, options.escape), options)
    store_checks([check_of_games(job.wildcards.name, ledger, made.scored)], made.check)
    log(ledger)
    if "games" in made.keys():  # noqa: SIM118, as `in` would look among the paths
        from pinset.pipeline.gathering import store_games

        options = job_options("bowlers", job.params.for_bowlers, name=job.wildcards.name)
        store_games(job.input.file, options, made.games)
