# What the workflow builds. README.md in this folder explains every key.

# Each is counted into results/NAME/. An item can also define a rule set of your own, such as
# {name: short, frames: 5, pins: 6}.
rule_sets: [tenpin, world, candlepin, notap9, fivepin]

# Whether to count the deals of Set, into results/set/.
deals: true

# Whether the build fails, after writing everything, if a row of your files has a problem.
strict: false

# Files of bowling games: each NAME is scored into results/games/NAME.csv, and its bowlers are
# summed up in results/bowlers/NAME/ and in the report. A path may be a pattern, such as
# data/2026/*.csv, and `NAME: PATH` is short for an entry with only a path.
games:
  league:
    path: examples/league.csv
    frames: true  # add each frame's running total
    handicap: "90:220"  # 90% of 220 less the average
  games:
    path: examples/games.csv
    name: Example bowler  # it has no column of bowlers

# Leagues with teams: each NAME gets its standings and other tables in results/leagues/NAME/.
# A book, such as `pinset start` makes, holds its own settings, roster, schedule and adjustments.
leagues:
  tuesday: examples/tuesday.xlsx

# Files of Set triples: each NAME is judged into results/triples/NAME.csv.
triples:
  triples:
    path: examples/triples.csv
