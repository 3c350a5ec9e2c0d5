"""Set: the classes of small hands, then every deal. These long jobs start first."""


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


rule plot_deals:
    input:
        deals=rules.count_deals.output.deals[0],
    output:
        multiext("results/set/charts/deals", ".svg", ".png"),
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
        rules.plot_deals.output,
    message:
        "set is done; see results/set/"
