"""The verdict on the user's files, and one page that holds it all."""

DEAL_TABLES = [rules.count_deals.output.deals[0], rules.count_deals.output.triples[0]]


rule write_checks:
    input:
        checks=all_checks(),
    output:
        "results/checks.csv",
    log:
        "logs/checks.log",
    group:
        "report"
    priority: 1
    conda:
        ENVIRONMENT
    params:
        library=LIBRARY,
        entries=[f"{kind}/{name}" for kind in ("games", "triples") for name in config[kind]],
    message:
        "list the problems of each file in {output}"
    script:
        "../scripts/write_checks.py"


rule write_report:
    input:
        tables=expand(rules.derive_tables.output.parquet, rule_set=config["rule_sets"]),
        summaries=expand(rules.derive_tables.output.summary, rule_set=config["rule_sets"]),
        leagues=expand(rules.run_league.output.section, name=config["leagues"]),
        bowlers=expand(rules.summarise_bowlers.output.section, name=config["games"]),
        checks=all_checks(),
        deals=DEAL_TABLES if config["deals"] else [],
    output:
        "results/report.html",
    log:
        "logs/report.log",
    group:
        "report"
    priority: 1
    conda:
        ENVIRONMENT
    params:
        library=LIBRARY,
        unmatched=[path.name for path in unmatched_tables()],
        passed_over=[path.name for path in passed_over()],
    message:
        "write {output}"
    script:
        "../scripts/write_report.py"
