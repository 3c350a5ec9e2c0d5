from typing import TYPE_CHECKING

import job_setup  # noqa: F401

from pinset.pipeline.job import logged
from pinset.pipeline.report import write_report

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    given = snakemake.input
    write_report(given.summaries, given.sections, given.deals, given.triples, snakemake.output[0])
