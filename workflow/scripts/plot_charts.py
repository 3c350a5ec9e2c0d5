from typing import TYPE_CHECKING

import job_setup  # noqa: F401

from pinset.charts.pictures import write_charts
from pinset.pipeline.job import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    write_charts(snakemake.input.summary, snakemake.output.charts)
