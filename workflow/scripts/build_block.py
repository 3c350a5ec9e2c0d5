"""Build the block of three regular frames."""

from job_setup import job

from pinset.pipeline.job import logged
from pinset.pipeline.stages import rules_of, write_block

with logged(job.log[0]):
    rules = rules_of(job.wildcards.rule_set, job.params.keywords)
    write_block(job.input.regular, int(job.wildcards.frames), job.output[0], rules)
