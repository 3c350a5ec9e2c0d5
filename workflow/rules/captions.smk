"""Everything that a build gives, with what `snakemake --report` says of each file."""

SHOWN = {".csv", ".html", ".json", ".svg"}  # the Parquet and PNG files repeat these


def shown(files, caption, category, subcategory=None):
    """Return these files, marking those that `snakemake --report` should show.

    `caption` names a file in workflow/report/. `category` and `subcategory` place the files in that
    report's menu.
    """
    marked = []
    for file in files:
        path = Path(file)
        if path.suffix in SHOWN and path.name != "section.json" and "_stored" not in path.parts:
            labels = {"file": path.name}
            file = report(file, f"report/{caption}.rst", category, subcategory, labels)
        marked.append(file)
    return marked


def all_results():
    """Return every file that a full build makes, each marked for `snakemake --report`."""
    files = shown(["results/report.html"], "page", "Overview")
    files += shown(expand(rules.write_checks.output), "checks", "Overview")
    for name in config["rule_sets"]:
        for file in results_of(name):
            kind = "chart" if Path(file).parent.name == "charts" else "table"
            files += shown([file], f"count_{kind}", f"All games: {name}", f"{kind.title()}s")
    if config["deals"]:
        files += shown(expand(rules.set.input), "deals", "Set")
    files += shown(expand(rules.score_games.output, file=files_of("games")), "games", "Scored games")
    for name in config["games"]:
        files += shown(expand(rules.summarise_bowlers.output, name=name), "bowlers", "Bowlers", name)
    for name in config["leagues"]:
        files += shown(expand(rules.run_league.output, name=name), "league", "Leagues", name)
    judged = expand(rules.validate_triples.output, file=files_of("triples"))
    return files + shown(judged, "triples", "Judged triples")
