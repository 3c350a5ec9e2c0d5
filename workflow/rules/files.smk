"""A job for each of the user's files."""


rule score_games:
    input:
        file=user_file("games"),
        code=library("bowling", "counting", "games"),
    output:
        "results/games/{name}.csv",
    log:
        "logs/games/{name}.log",
    conda:
        ENVIRONMENT
    params:
        options=user_options("games"),
    message:
        "score {input.file}; any bad rows are told in {log}"
    script:
        "../scripts/score_file.py"


rule validate_triples:
    input:
        file=user_file("triples"),
        code=library("cards"),
    output:
        "results/triples/{name}.csv",
    log:
        "logs/triples/{name}.log",
    conda:
        ENVIRONMENT
    params:
        options=user_options("triples"),
    message:
        "judge {input.file}; any bad rows are told in {log}"
    script:
        "../scripts/validate_file.py"
