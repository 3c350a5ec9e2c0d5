"""List every outcome of a regular frame, or of the last one."""

from job_setup import job

from pinset.pipeline.job import logged
from pinset.pipeline.stages import rules_of, write_frames

with logged(job.log[0]):
    rules = rules_of(job.wildcards.rule_set, job.params.keywords)
    write_frames(job.output[0], rules, last=job.wildcards.kind == "last")
