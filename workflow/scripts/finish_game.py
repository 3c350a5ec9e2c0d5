from job_setup import job

from pinset.pipeline.job import logged
from pinset.pipeline.stages import rules_of, write_game

with logged(job.log[0]):
    rules = rules_of(job.wildcards.rule_set, job.params.keywords)
    given = job.input
    block = given.block[0] if given.block else None
    write_game(block, given.regular, given.last, job.output[0], rules)
