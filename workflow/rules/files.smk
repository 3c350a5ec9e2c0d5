"""A job for each of the user's files, whether an entry names it or its pattern matches it.

`file` is the entry's name, or for a pattern's file NAME/STEM. An unusable file fails no job, so that
the verdict and the report can name it; `finish_build` then fails the build. A missing file is
unusable too, and is no input, so a job takes its files' paths from its parameters.
"""

from pinset.options import LEAGUE_TABLES

ONE_FILE = "[^/]+(/[^/]+)?"


rule score_games:
    """Score each game of one file, and note its problems for the verdict."""
    input:
        file=user_files("games"),
        renamed=rerun_if_renamed("games"),
    output:
        scored="results/games/{file}.csv",
        check="results/_stored/games/{file}.json",
    wildcard_constraints:
        file=ONE_FILE,
    log:
        "logs/games/{file}.log",
    group:
        by_size("games", "files", None)
    priority: 1
    threads: by_size("games", 1, 8)
    resources:
        mem_mb=by_size("games", 1000, 4000),
        runtime=by_size("games", 5, 60),
    conda:
        ENVIRONMENT
    params:
        library=LIBRARY,
        fingerprint=fingerprint("games"),
        file=named_files("games"),
        options=user_options("games", "score"),
    message:
        "score {params.file[0]}; any bad rows are told in {log}"
    script:
        "../scripts/score_file.py"


rule summarise_bowlers:
    """Give each bowler's figures, spares and forecast, from all the files of one entry."""
    input:
        files=user_files("games"),
        checks=lambda wildcards: expand(
            rules.score_games.output.check, file=files_of("games", wildcards.name)
        ),
    output:
        csv="results/bowlers/{name}/bowlers.csv",
        parquet="results/bowlers/{name}/bowlers.parquet",
        forecast="results/bowlers/{name}/forecast.parquet",
        scores="results/bowlers/{name}/scores.parquet",
        spares="results/bowlers/{name}/spares.csv",
        section="results/bowlers/{name}/section.json",
        check="results/_stored/bowlers/{name}.json",
    log:
        "logs/bowlers/{name}.log",
    group:
        by_size("games", "report", None)
    priority: 1
    threads: by_size("games", 1, 8)
    resources:
        mem_mb=4000,
        runtime=60,
    conda:
        ENVIRONMENT
    params:
        library=LIBRARY,
        fingerprint=fingerprint("games"),
        options=user_options("games", "bowlers"),
    message:
        "sum up the bowlers of {wildcards.name}"
    script:
        "../scripts/summarise_bowlers.py"


rule run_league:
    """Work out one league's standings and other tables."""
    input:
        file=user_files("leagues"),
        schedule=user_files("leagues", "schedule"),
        roster=user_files("leagues", "roster"),
        adjustments=user_files("leagues", "adjustments"),
    output:
        tables=expand("results/leagues/{{name}}/{table}.csv", table=LEAGUE_TABLES),
        workbook="results/leagues/{name}/league.xlsx",
        section="results/leagues/{name}/section.json",
        check="results/_stored/leagues/{name}.json",
    log:
        "logs/leagues/{name}.log",
    group:
        by_size("leagues", "files", None)
    priority: 1
    threads: by_size("leagues", 1, 8)
    resources:
        mem_mb=by_size("leagues", 1000, 4000),
        runtime=by_size("leagues", 5, 60),
    conda:
        ENVIRONMENT
    params:
        library=LIBRARY,
        fingerprint=fingerprint("leagues"),
        file=named_files("leagues"),
        schedule=named_files("leagues", "schedule"),
        roster=named_files("leagues", "roster"),
        adjustments=named_files("leagues", "adjustments"),
        options=user_options("leagues", "league"),
    message:
        "run the league of {params.file[0]}; its audit is in {log}"
    script:
        "../scripts/run_league.py"


rule validate_triples:
    """Say whether each triple of cards in one file is a set."""
    input:
        file=user_files("triples"),
        renamed=rerun_if_renamed("triples"),
    output:
        judged="results/triples/{file}.csv",
        check="results/_stored/triples/{file}.json",
    wildcard_constraints:
        file=ONE_FILE,
    log:
        "logs/triples/{file}.log",
    group:
        by_size("triples", "files", None)
    priority: 1
    threads: by_size("triples", 1, 8)
    resources:
        mem_mb=by_size("triples", 1000, 4000),
        runtime=by_size("triples", 5, 60),
    conda:
        ENVIRONMENT
    params:
        library=LIBRARY,
        fingerprint=fingerprint("triples"),
        file=named_files("triples"),
        options=user_options("triples", "sets"),
    message:
        "judge {params.file[0]}; any bad rows are told in {log}"
    script:
        "../scripts/validate_file.py"
