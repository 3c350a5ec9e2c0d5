from job_setup import job

from pinset.pipeline.job import logged
from pinset.pipeline.report import write_report

with logged(job.log[0]):
    given = job.input
    write_report(given.summaries, given.sections, given.deals, given.triples, job.output[0])
