"""Write results/report.html from every other result."""

from pathlib import Path

from job_setup import job

from pinset.pipeline.job import logged
from pinset.pipeline.report import Count, write_report
from pinset.pipeline.stages import rules_of

with logged(job.log[0]):
    given = job.input
    counts = []
    for keywords, summary, regular, last in zip(
        job.params.keywords, given.summaries, given.regular, given.last, strict=True
    ):
        folder = Path(summary).parent
        blocks = [block for block in given.blocks if Path(block).is_relative_to(folder)]
        counts.append(Count(rules_of(folder.name, keywords), summary, regular, last, blocks))
    leagues = {f"leagues/{Path(file).parent.name}": file for file in given.leagues}
    games = {f"games/{Path(file).parent.name}": file for file in given.bowlers}
    write_report(
        job.output[0],
        counts=counts,
        set_tables=given.set_tables,
        stored_sections=leagues | games,
        stored_checks=given.checks,
        examples=job.params.examples,
        unmatched=job.params.unmatched,
        passed_over=job.params.passed_over,
    )
