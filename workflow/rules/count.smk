"""Frame outcomes, then blocks of 3, 6, 9 and 10 frames."""

REGULAR = "results/{rule_set}/frames/regular.parquet"
LAST = "results/{rule_set}/frames/last.parquet"
HALVES = {"6": (3, 3), "9": (6, 3)}


wildcard_constraints:
    rule_set="|".join(RULE_SETS),


rule enumerate_frames:
    input:
        code=library("bowling", "counting"),
    output:
        "results/{rule_set}/frames/{kind,regular|last}.parquet",
    log:
        "logs/{rule_set}/frames_{kind}.log",
    conda:
        ENVIRONMENT
    message:
        "{wildcards.rule_set}: list the outcomes of a {wildcards.kind} frame"
    script:
        "../scripts/enumerate_frames.py"


rule build_block:
    input:
        regular=REGULAR,
        code=library("bowling", "counting"),
    output:
        "results/{rule_set}/blocks/{frames,3}.parquet",
    log:
        "logs/{rule_set}/block_{frames}.log",
    conda:
        ENVIRONMENT
    message:
        "{wildcards.rule_set}: build the block of {wildcards.frames} frames"
    script:
        "../scripts/build_block.py"


rule convolve_blocks:
    input:
        blocks=lambda wildcards: expand(
            "results/{rule_set}/blocks/{half}.parquet",
            rule_set=wildcards.rule_set,
            half=HALVES[wildcards.frames],
        ),
        regular=REGULAR,
        code=library("bowling", "counting"),
    output:
        "results/{rule_set}/blocks/{frames,6|9}.parquet",
    log:
        "logs/{rule_set}/block_{frames}.log",
    conda:
        ENVIRONMENT
    message:
        "{wildcards.rule_set}: convolve blocks into {wildcards.frames} frames"
    script:
        "../scripts/convolve_blocks.py"


rule finish_game:
    input:
        block="results/{rule_set}/blocks/9.parquet",
        regular=REGULAR,
        last=LAST,
        code=library("bowling", "counting"),
    output:
        "results/{rule_set}/blocks/10.parquet",
    log:
        "logs/{rule_set}/block_10.log",
    conda:
        ENVIRONMENT
    message:
        "{wildcards.rule_set}: add the last frame"
    script:
        "../scripts/finish_game.py"
