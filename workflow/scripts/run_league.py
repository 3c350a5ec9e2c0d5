from pathlib import Path

from job_setup import job

from pinset.files.output import Destination
from pinset.leagues.tables import post_all, read_league
from pinset.pages.mending import checked_files
from pinset.pages.sections import league_section, write_section
from pinset.pipeline.checks import Check, store_checks
from pinset.pipeline.config import job_options
from pinset.pipeline.job import logged

with logged(job.log[0]) as log:
    tables = {"schedule": job.input.schedule or None, "roster": job.input.roster or None}
    options = job_options("league", job.params.options, **tables)
    outputs = {Path(path).stem: Destination(path, options.escape) for path in job.output.tables}
    league, ledger = read_league(job.input.file, options)
    post_all(league, outputs, job.output.workbook)
    write_section(
        league_section(league.book.options.title or job.wildcards.name, league), job.output.section
    )
    files = checked_files(league, ledger)
    store_checks([Check("leagues", job.wildcards.name, *file) for file in files], job.output.check)
    log(ledger)
