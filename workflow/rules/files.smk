"""A job for each of the user's files."""


rule score_games:
    input:
        file=user_file("games"),
        code=code_of("score_file"),
    output:
        "results/games/{name}.csv",
    log:
        "logs/games/{name}.log",
    threads: user_threads("games")
    resources:
        mem_mb=4000,
        runtime=60,
    conda:
        ENVIRONMENT
    params:
        fingerprint=fingerprint("games"),
        options=user_options("games", "score"),
    message:
        "score {input.file}; any bad rows are told in {log}"
    script:
        "../scripts/score_file.py"


rule summarise_bowlers:
    input:
        file=user_file("games"),
        code=code_of("summarise_bowlers"),
    output:
        csv="results/bowlers/{name}/bowlers.csv",
        parquet="results/bowlers/{name}/bowlers.parquet",
        forecast="results/bowlers/{name}/forecast.parquet",
        scores="results/bowlers/{name}/scores.parquet",
        section="results/bowlers/{name}/section.json",
    log:
        "logs/bowlers/{name}.log",
    threads: user_threads("games")
    resources:
        mem_mb=4000,
        runtime=60,
    conda:
        ENVIRONMENT
    params:
        fingerprint=fingerprint("games"),
        options=user_options("games", "bowlers"),
    message:
        "sum up the bowlers of {input.file}"
    script:
        "../scripts/summarise_bowlers.py"


rule run_league:
    input:
        file=user_file("leagues"),
        schedule=user_file("leagues", "schedule"),
        code=code_of("run_league"),
    output:
        tables=expand(
            "results/leagues/{{name}}/{table}.csv",
            table=["standings", "matches", "bowlers", "leaders", "odds"],
        ),
        workbook="results/leagues/{name}/league.xlsx",
        section="results/leagues/{name}/section.json",
    log:
        "logs/leagues/{name}.log",
    threads: user_threads("leagues")
    resources:
        mem_mb=4000,
        runtime=60,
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
        "results/triples/{name}.csv",
    log:
        "logs/triples/{name}.log",
    threads: user_threads("triples")
    resources:
        mem_mb=4000,
        runtime=60,
    conda:
        ENVIRONMENT
    params:
        fingerprint=fingerprint("triples"),
        options=user_options("triples", "sets"),
    message:
        "judge {input.file}; any bad rows are told in {log}"
    script:
        "../scripts/validate_file.py"
