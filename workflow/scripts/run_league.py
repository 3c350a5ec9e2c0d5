from pathlib import Path
from typing import TYPE_CHECKING

import job_setup  # noqa: F401

from pinset.files.output import Destination
from pinset.leagues.posting import post_all, read_league
from pinset.options import read_options
from pinset.pages.sections import league_section, write_section
from pinset.pipeline.job import logged, with_defined_rules

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]) as log:
    options, given, made = (
        with_defined_rules(snakemake.params.options),
        snakemake.input,
        snakemake.output,
    )
    escape = options.pop("escape", True)
    outputs = {Path(path).stem: Destination(path, escape) for path in made.tables}
    chosen = read_options(schedule=given.schedule or None, **options)
    league, tally = read_league(given.file, chosen)
    post_all(league, outputs, made.workbook)
    write_section(league_section(snakemake.wildcards.name, league), made.section)
    log(tally)
