"""Derive a rule set's tables and headline figures from the whole game's block."""

from job_setup import job

from pinset.pipeline.job import logged
from pinset.pipeline.stages import rules_of, write_summaries

with logged(job.log[0]):
    rules = rules_of(job.wildcards.rule_set, job.params.keywords)
    given, made = job.input, job.output
    write_summaries(given.block, given.last, [*made.parquet, *made.csv], made.summary, rules)
