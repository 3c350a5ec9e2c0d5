from typing import TYPE_CHECKING

import job_setup  # noqa: F401

from pinset.pipeline.job import logged, rules_of
from pinset.pipeline.stages import write_summaries

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    rules = rules_of(snakemake.wildcards.rule_set, snakemake.params.keywords)
    given, made = snakemake.input, snakemake.output
    write_summaries(given.block, given.last, [*made.parquet, *made.csv], made.summary, rules)
