from typing import TYPE_CHECKING

from pinset.counting.stages import write_block
from pinset.files.job import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    wildcards = snakemake.wildcards
    write_block(
        snakemake.input.regular, int(wildcards.frames), snakemake.output[0], wildcards.rule_set
    )
