from typing import TYPE_CHECKING

from pinset.counting.stages import write_summaries
from pinset.files.job import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    made = snakemake.output
    write_summaries(
        snakemake.input.block,
        [*made.parquet, *made.csv],
        made.summary,
        snakemake.wildcards.rule_set,
    )
