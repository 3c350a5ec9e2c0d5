"""Frame outcomes, then blocks of 3, 6, 9 … regular frames, then the whole game.

A cluster gets the jobs of one group as one submission; a local build ignores groups. Jobs that the
report waits for have priority over the charts, which then keep the cores busy beside it.
"""

REGULAR = "results/{rule_set}/frames/regular.parquet"
LAST = "results/{rule_set}/frames/last.parquet"
BLOCK = "results/{rule_set}/blocks/{frames}.parquet"
MULTIPLES = "|".join(map(str, range(6, 100, 3)))


wildcard_constraints:
    rule_set="|".join(RULE_SETS),


rule enumerate_frames:
    """List every way to bowl one frame: in ten-pin, 66 for a regular frame and 241 for the last."""
    output:
        "results/{rule_set}/frames/{kind,regular|last}.parquet",
    log:
        "logs/{rule_set}/frames_{kind}.log",
    priority: 1
    group:
        "{rule_set}"
    conda:
        ENVIRONMENT
    params:
        library=LIBRARY,
        keywords=rule_keywords,
    message:
        "{wildcards.rule_set}: list the outcomes of a {wildcards.kind} frame"
    script:
        "../scripts/enumerate_frames.py"


rule build_block:
    """Count the ways to bowl three regular frames, under each carry from the frames before."""
    input:
        regular=REGULAR,
    output:
        "results/{rule_set}/blocks/{frames,3}.parquet",
    log:
        "logs/{rule_set}/block_{frames}.log",
    priority: 1
    group:
        "{rule_set}"
    conda:
        ENVIRONMENT
    params:
        library=LIBRARY,
        keywords=rule_keywords,
    message:
        "{wildcards.rule_set}: build the block of {wildcards.frames} frames"
    script:
        "../scripts/build_block.py"


rule convolve_blocks:
    """Join the block of three frames to the block so far: 3 and 3 make 6, and 6 and 3 make 9."""
    input:
        blocks=lambda wildcards: expand(
            BLOCK, rule_set=wildcards.rule_set, frames=[int(wildcards.frames) - 3, 3]
        ),
        regular=REGULAR,
    output:
        BLOCK,
    wildcard_constraints:
        frames=MULTIPLES,
    log:
        "logs/{rule_set}/block_{frames}.log",
    priority: 1
    group:
        "{rule_set}"
    conda:
        ENVIRONMENT
    params:
        library=LIBRARY,
        keywords=rule_keywords,
    message:
        "{wildcards.rule_set}: convolve blocks into {wildcards.frames} frames"
    script:
        "../scripts/convolve_blocks.py"


rule finish_game:
    """Join the last frame to the frames before it, which counts every whole game."""
    input:
        blocks=lambda wildcards: blocks_of(wildcards.rule_set)[:-1],
        regular=REGULAR,
        last=LAST,
    output:
        "results/{rule_set}/blocks/{frames,10|game}.parquet",
    log:
        "logs/{rule_set}/block_{frames}.log",
    priority: 1
    group:
        "{rule_set}"
    conda:
        ENVIRONMENT
    params:
        library=LIBRARY,
        keywords=rule_keywords,
    message:
        "{wildcards.rule_set}: add the last frame"
    script:
        "../scripts/finish_game.py"
