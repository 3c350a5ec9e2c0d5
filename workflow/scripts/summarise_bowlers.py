from typing import TYPE_CHECKING

import job_setup  # noqa: F401

from pinset.bowlers.figures import write_bowlers
from pinset.files.output import Destination
from pinset.options import read_options
from pinset.pages.sections import bowlers_section, write_section
from pinset.pipeline.job import logged, with_defined_rules

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]) as log:
    options, made = with_defined_rules(snakemake.params.options), snakemake.output
    escape = options.pop("escape", True)
    figures, forecaster = write_bowlers(
        [snakemake.input.file],
        read_options(**{"name": snakemake.wildcards.name, **options}),
        [Destination(made.csv, escape), Destination(made.parquet)],
        forecast=Destination(made.forecast),
        scores=Destination(made.scores),
    )
    write_section(bowlers_section(snakemake.wildcards.name, figures, forecaster), made.section)
    log(*forecaster.history.tallies)
