"""Everything that a build gives, with what `snakemake --report` says of each file."""

SHOWN = {".csv", ".html", ".json", ".svg"}  # the Parquet and PNG files repeat these


def shown(files, caption, category, subcategory=None):
    """The files, marked for the report. A caption is found from workflow/, where `all` is."""
    marked = []
    for file in files:
        path = Path(file)
        if path.suffix in SHOWN and path.name != "section.json" and "_stored" not in path.parts:
            labels = {"file": path.name}
            file = report(file, f"report/{caption}.rst", category, subcategory, labels)
        marked.append(file)
    return marked


def all_results():
    files = shown(["results/report.html"], "page", "Overview")
    files += shown(expand(rules.write_checks.output), "checks", "Overview")
    for name in config["rule_sets"]:
        tables = expand(rules.derive_tables.output, rule_set=name)
        charts = expand(rules.plot_charts.output, rule_set=name)
        files += shown(tables, "count_table", f"All games: {name}", "Tables")
        files += shown(charts, "count_chart", f"All games: {name}", "Charts")
    if config["deals"]:
        files += shown(expand([*rules.count_deals.output, *rules.plot_deals.output]), "deals", "Set")
    scored = each_file("games", rules.score_games.output.scored, rules.score_matched.output.scored)
    files += shown(scored, "games", "Scored games")
    for name in config["games"]:
        files += shown(expand(rules.summarise_bowlers.output, name=name), "bowlers", "Bowlers", name)
    for name in config["leagues"]:
        files += shown(expand(rules.run_league.output, name=name), "league", "Leagues", name)
    judged = rules.validate_triples.output.judged, rules.validate_matched.output.judged
    return files + shown(each_file("triples", *judged), "triples", "Judged triples")
