"""Convolve two blocks into the block of a game's first 6, 9 … frames."""

from job_setup import job

from pinset.pipeline.job import logged
from pinset.pipeline.stages import rules_of, write_convolved

with logged(job.log[0]):
    rules = rules_of(job.wildcards.rule_set, job.params.keywords)
    given, wildcards = job.input, job.wildcards
    write_convolved(given.blocks, given.regular, int(wildcards.frames), job.output[0], rules)
