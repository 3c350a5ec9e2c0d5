"""The verdict on the user's files, and one page that holds it all."""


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
        regular=expand(REGULAR, rule_set=config["rule_sets"]),
        last=expand(LAST, rule_set=config["rule_sets"]),
        blocks=[block for rule_set in config["rule_sets"] for block in blocks_of(rule_set)],
        leagues=expand(rules.run_league.output.section, name=config["leagues"]),
        bowlers=expand(rules.summarise_bowlers.output.section, name=config["games"]),
        checks=all_checks(),
        set_tables=SET_TABLES if config["deals"] else [],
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
        keywords=[DEFINED.get(rule_set) for rule_set in config["rule_sets"]],
        examples=example_entries(),
        unmatched=[path.name for path in unmatched_tables()],
        passed_over=[path.name for path in passed_over()],
    message:
        "write {output}"
    script:
        "../scripts/write_report.py"
