from typing import TYPE_CHECKING

import job_setup  # noqa: F401

from pinset.pipeline.job import logged
from pinset.pipeline.stages import write_deals

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    write_deals(snakemake.input.classes, snakemake.output.deals, snakemake.output.triples)
