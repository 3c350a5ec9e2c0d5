from typing import TYPE_CHECKING

import job_setup  # noqa: F401

from pinset.pipeline.job import logged, rules_of
from pinset.pipeline.stages import write_block

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    rules = rules_of(snakemake.wildcards.rule_set, snakemake.params.keywords)
    write_block(
        snakemake.input.regular, int(snakemake.wildcards.frames), snakemake.output[0], rules
    )
