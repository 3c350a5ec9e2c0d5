"""One page that holds it all."""

DEAL_TABLES = [rules.count_deals.output.deals[0], rules.count_deals.output.triples[0]]


rule write_report:
    input:
        tables=expand(rules.derive_tables.output.parquet, rule_set=config["rule_sets"]),
        summaries=expand(rules.derive_tables.output.summary, rule_set=config["rule_sets"]),
        sections=[
            *expand(rules.run_league.output.section, name=config["leagues"]),
            *expand(rules.summarise_bowlers.output.section, name=config["games"]),
        ],
        checks=all_checks(),
        deals=DEAL_TABLES if config["deals"] else [],
        code=code_of("write_report", "pages/templates/[a-z]*", "pages/scripts/[a-z]*"),
    output:
        "results/report.html",
    log:
        "logs/report.log",
    group:
        "report"
    priority: 1
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    conda:
        ENVIRONMENT
    message:
        "write {output}"
    script:
        "../scripts/write_report.py"
