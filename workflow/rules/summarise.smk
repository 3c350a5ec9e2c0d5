"""The tables and charts that derive from a whole game's block."""

TABLES = [
    "distribution",
    "percentiles",
    "strikes_spares",
    "by_score",
    "by_balls",
    "last_frame",
    "rare_games",
]
CHARTS = ["distribution", "distribution_log", "cumulative", "contours", "marks", "balls", "whale"]
CHART = "results/{{rule_set}}/charts/{name}.{ending}"


rule derive_tables:
    """Sum the whole game's block by score, strikes, spares and balls, and list the rare games."""
    input:
        block=lambda wildcards: blocks_of(wildcards.rule_set)[-1],
        last=LAST,
    output:
        parquet=expand("results/{{rule_set}}/tables/{name}.parquet", name=TABLES),
        csv=expand("results/{{rule_set}}/tables/{name}.csv", name=TABLES),
        summary="results/{rule_set}/summary.json",
    log:
        "logs/{rule_set}/tables.log",
    priority: 1
    group:
        "{rule_set}"
    conda:
        ENVIRONMENT
    params:
        library=LIBRARY,
        keywords=rule_keywords,
    message:
        "{wildcards.rule_set}: derive the tables"
    script:
        "../scripts/derive_tables.py"


rule plot_charts:
    """Draw a rule set's tables, as SVG and PNG."""
    input:
        tables=rules.derive_tables.output.parquet,
        summary=rules.derive_tables.output.summary,
    output:
        charts=expand(CHART, name=CHARTS, ending=["svg", "png"]),
    log:
        "logs/{rule_set}/charts.log",
    group:
        "{rule_set}"
    conda:
        ENVIRONMENT
    params:
        library=LIBRARY,
    message:
        "{wildcards.rule_set}: plot the charts"
    script:
        "../scripts/plot_charts.py"


for rule_set in RULE_SETS:

    rule:
        name:
            rule_set
        input:
            results_of(rule_set),
        message:
            f"{rule_set} is done; see results/{rule_set}/"
