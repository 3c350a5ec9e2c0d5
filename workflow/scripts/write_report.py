from job_setup import job

from pinset.pipeline.job import logged
from pinset.pipeline.report import write_report

with logged(job.log[0]):
    given = job.input
    deals, triples = given.deals or (None, None)
    write_report(
        given.summaries,
        [*given.leagues, *given.bowlers],
        deals,
        triples,
        job.output[0],
        given.checks,
        job.params.unmatched,
        job.params.passed_over,
    )
