"""A job for each of the user's files, whether an entry names it or its pattern matches it."""

from pinset.options import LEAGUE_TABLES

ONE_PART = "[^/]+"


rule score_games:
    input:
        file=user_file("games"),
        code=code_of("score_file"),
    output:
        scored="results/games/{name}.csv",
        check="results/_stored/games/{name}.json",
    wildcard_constraints:
        name=ONE_PART,
    log:
        "logs/games/{name}.log",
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
        fingerprint=fingerprint("games"),
        options=user_options("games", "score"),
    message:
        "score {input.file}; any bad rows are told in {log}"
    script:
        "../scripts/score_file.py"


rule score_matched:
    input:
        file=user_file("games"),
        code=code_of("score_file")[:1],
    output:
        scored="results/games/{name}/{stem}.csv",
        check="results/_stored/games/{name}/{stem}.json",
    wildcard_constraints:
        name=ONE_PART,
        stem=ONE_PART,
    log:
        "logs/games/{name}/{stem}.log",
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
        code=code_digest("score_file"),
        fingerprint=fingerprint("games"),
        options=user_options("games", "score"),
    message:
        "score {input.file}; any bad rows are told in {log}"
    script:
        "../scripts/score_file.py"


rule summarise_bowlers:
    input:
        files=games_files,
        code=code_of("summarise_bowlers"),
    output:
        csv="results/bowlers/{name}/bowlers.csv",
        parquet="results/bowlers/{name}/bowlers.parquet",
        forecast="results/bowlers/{name}/forecast.parquet",
        scores="results/bowlers/{name}/scores.parquet",
        section="results/bowlers/{name}/section.json",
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
        fingerprint=fingerprint("games"),
        options=user_options("games", "bowlers"),
    message:
        "sum up the bowlers of {wildcards.name}"
    script:
        "../scripts/summarise_bowlers.py"


rule run_league:
    input:
        file=user_file("leagues"),
        schedule=user_file("leagues", "schedule"),
        roster=user_file("leagues", "roster"),
        code=code_of("run_league"),
    output:
        tables=expand(
            "results/leagues/{{name}}/{table}.csv",
            table=LEAGUE_TABLES,
        ),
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
        fingerprint=fingerprint("leagues"),
        options=user_options("leagues", "league"),
    message:
        "run the league of {input.file}; its audit is in {log}"
    script:
        "../scripts/run_league.py"


rule validate_triples:
    input:
        file=user_file("triples"),
        code=code_of("validate_file"),
    output:
        judged="results/triples/{name}.csv",
        check="results/_stored/triples/{name}.json",
    wildcard_constraints:
        name=ONE_PART,
    log:
        "logs/triples/{name}.log",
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
        fingerprint=fingerprint("triples"),
        options=user_options("triples", "sets"),
    message:
        "judge {input.file}; any bad rows are told in {log}"
    script:
        "../scripts/validate_file.py"


rule validate_matched:
    input:
        file=user_file("triples"),
        code=code_of("validate_file")[:1],
    output:
        judged="results/triples/{name}/{stem}.csv",
        check="results/_stored/triples/{name}/{stem}.json",
    wildcard_constraints:
        name=ONE_PART,
        stem=ONE_PART,
    log:
        "logs/triples/{name}/{stem}.log",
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
        code=code_digest("validate_file"),
        fingerprint=fingerprint("triples"),
        options=user_options("triples", "sets"),
    message:
        "judge {input.file}; any bad rows are told in {log}"
    script:
        "../scripts/validate_file.py"
