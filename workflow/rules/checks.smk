"""The verdict on the user's files: in a table, in a build's last lines, and in its exit status."""

import atexit


rule write_checks:
    input:
        checks=all_checks(),
        code=code_of("write_checks"),
    output:
        table="results/checks.csv",
        verdict="results/_stored/verdict.txt",
    log:
        "logs/checks.log",
    group:
        "report"
    priority: 1
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    conda:
        ENVIRONMENT
    params:
        folders=[f"{RESULTS}/_stored/{kind}/{name}" for kind, name in MATCHED],
    message:
        "list the problems of each file in {output.table}"
    script:
        "../scripts/write_checks.py"


# It waits for every result. A failure leaves it no output, so the next build fails too.
rule enforce_checks:
    input:
        results=lambda wildcards: all_results(),
        checks=all_checks(),
        code=code_of("enforce_checks"),
    output:
        "results/_stored/passed",
    log:
        "logs/strict.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    conda:
        ENVIRONMENT
    message:
        "strict: fail if any row has a problem"
    script:
        "../scripts/enforce_checks.py"


# Snakemake's own hooks are not called on an idle run, nor in a module, and it speaks after them.
if workflow.is_main_process:
    atexit.register(tell_verdict, str(rules.write_checks.output.verdict))
