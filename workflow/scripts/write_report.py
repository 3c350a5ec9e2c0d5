from job_setup import job

from pinset.pipeline.job import logged
from pinset.pipeline.report import write_report

with logged(job.log[0]):
    given = job.input
    deals, triples = given.deals or (None, None)
    sections, unmatched = [*given.leagues, *given.bowlers], job.params.unmatched
    write_report(given.summaries, sections, deals, triples, job.output[0], given.checks, unmatched)
