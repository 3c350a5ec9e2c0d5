"""Run one of the user's leagues, and write its tables and its section of the report."""

from pathlib import Path

from job_setup import job

from pinset.files.output import Destination
from pinset.leagues.tables import post_all, read_league
from pinset.pages.mending import checked_files
from pinset.pages.sections import league_section, write_section
from pinset.pipeline.checks import Check, checking_files
from pinset.pipeline.config import job_options
from pinset.pipeline.job import logged

given, made, name = job.params, job.output, job.wildcards.name
# Each of these parameters is a list of one path, or is empty.
tables = {table: next(iter(given[table]), None) for table in ("schedule", "roster", "adjustments")}
files = [*given.file, *given.schedule, *given.roster, *given.adjustments]
options = job_options("league", job.params.options, **tables)
with logged(job.log[0]) as log, checking_files("leagues", name, files, made, log) as checks:
    league, ledger = read_league(given.file[0], options)
    outputs = {Path(path).stem: Destination(path, options.escape) for path in made.tables}
    post_all(league, outputs, made.workbook)
    write_section(league_section(league.book.options.title or name, league), made.section)
    for file, rows, problems, first in checked_files(league, ledger):
        checks.append(Check("leagues", name, file, rows, problems, first=first))
    log(ledger)
