# What the workflow builds. README.md in this folder explains every key.

# Each is counted into results/NAME/.
rule_sets: [tenpin, world, candlepin, notap9]

# Files of bowling games: each NAME is scored into results/games/NAME.csv.
games:
  games:
    path: examples/games.csv
  league:
    path: examples/league.csv
    frames: true  # add each frame's running total

# Files of Set triples: each NAME is judged into results/triples/NAME.csv.
triples:
  triples:
    path: examples/triples.csv
