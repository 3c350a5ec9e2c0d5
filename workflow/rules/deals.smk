"""Set: every deal, the hands with no set, and simulated games. These long jobs start first."""


rule classify_hands:
    output:
        "results/set/classes.parquet",
    log:
        "logs/set/classes.log",
    priority: 2
    group:
        "set"
    conda:
        ENVIRONMENT
    params:
        library=LIBRARY,
    message:
        "set: sort the small hands into classes"
    script:
        "../scripts/classify_hands.py"


rule count_deals:
    input:
        classes=rules.classify_hands.output[0],
    output:
        deals=multiext("results/set/tables/deals", ".parquet", ".csv"),
        triples=multiext("results/set/tables/triples", ".parquet", ".csv"),
    log:
        "logs/set/tables.log",
    priority: 2
    group:
        "set"
    conda:
        ENVIRONMENT
    params:
        library=LIBRARY,
    message:
        "set: count the deals"
    script:
        "../scripts/count_deals.py"


rule count_no_set:
    input:
        deals=rules.count_deals.output.deals[0],
    output:
        no_set=multiext("results/set/tables/no_set", ".parquet", ".csv"),
    log:
        "logs/set/no_set.log",
    priority: 2
    group:
        "set"
    conda:
        ENVIRONMENT
    params:
        library=LIBRARY,
    message:
        "set: count the hands with no set"
    script:
        "../scripts/count_no_set.py"


rule play_games:
    output:
        play=multiext("results/set/tables/play", ".parquet", ".csv"),
        details=multiext("results/set/tables/play_details", ".parquet", ".csv"),
        endings=multiext("results/set/tables/endings", ".parquet", ".csv"),
    log:
        "logs/set/play.log",
    priority: 2
    group:
        "set"
    conda:
        ENVIRONMENT
    params:
        library=LIBRARY,
        games=100_000,
        seed=0,
    message:
        "set: play {params.games} simulated games"
    script:
        "../scripts/play_games.py"


# What the charts and the report are made from.
SET_TABLES = [
    rules.count_deals.output.deals[0],
    rules.count_deals.output.triples[0],
    rules.count_no_set.output.no_set[0],
    rules.play_games.output.play[0],
    rules.play_games.output.details[0],
    rules.play_games.output.endings[0],
]


rule plot_deals:
    input:
        SET_TABLES,
    output:
        deals=multiext("results/set/charts/deals", ".svg", ".png"),
        no_set=multiext("results/set/charts/no_set", ".svg", ".png"),
        play=multiext("results/set/charts/play", ".svg", ".png"),
        endings=multiext("results/set/charts/endings", ".svg", ".png"),
    log:
        "logs/set/charts.log",
    group:
        "set"
    conda:
        ENVIRONMENT
    params:
        library=LIBRARY,
    message:
        "set: plot the deals"
    script:
        "../scripts/plot_deals.py"


rule set:
    input:
        rules.classify_hands.output,
        rules.count_deals.output,
        rules.count_no_set.output,
        rules.play_games.output,
        rules.plot_deals.output,
    message:
        "set is done; see results/set/"
