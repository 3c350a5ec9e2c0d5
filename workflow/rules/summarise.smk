"""The tables and charts that derive from a whole game's block."""

TABLES = ["distribution", "percentiles", "strikes_spares", "by_score", "last_frame"]
CHARTS = ["distribution", "distribution_log", "cumulative", "contours", "marks", "balls", "whale"]
CHART = "results/{{rule_set}}/charts/{name}.{ending}"


rule derive_tables:
    input:
        block=whole_game,
        last=LAST,
        code=code_of("derive_tables"),
    output:
        parquet=expand("results/{{rule_set}}/tables/{name}.parquet", name=TABLES),
        csv=expand("results/{{rule_set}}/tables/{name}.csv", name=TABLES),
        summary="results/{rule_set}/summary.json",
    log:
        "logs/{rule_set}/tables.log",
    priority: 1
    group:
        "{rule_set}"
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    conda:
        ENVIRONMENT
    params:
        keywords=rule_keywords,
    message:
        "{wildcards.rule_set}: derive the tables"
    script:
        "../scripts/derive_tables.py"


rule plot_charts:
    input:
        tables=rules.derive_tables.output.parquet,
        summary=rules.derive_tables.output.summary,
        code=code_of("plot_charts"),
    output:
        charts=expand(CHART, name=CHARTS, ending=["svg", "png"]),
    log:
        "logs/{rule_set}/charts.log",
    group:
        "{rule_set}"
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    conda:
        ENVIRONMENT
    message:
        "{wildcards.rule_set}: plot the charts"
    script:
        "../scripts/plot_charts.py"


RULE_SET_FILES = [*rules.derive_tables.output, *rules.plot_charts.output]

for rule_set in RULE_SETS:

    rule:
        name:
            rule_set
        input:
            expand(RULE_SET_FILES, rule_set=rule_set),
        message:
            f"{rule_set} is done; see results/{rule_set}/"
