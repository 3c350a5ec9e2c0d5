functions:
  Rules:
    arguments: []
    keywords: [frames, pins, balls, no_tap, current_frame]
  ball_scores:
    arguments: [game, rules]
    keywords: []
  boards_table:
    arguments: [table]
    keywords: [roles, by, worksheet, separator, encoding, layout, column]
  bowlers_table:
    arguments: [table, rules]
    keywords: [games, roles, by, worksheet, separator, encoding, layout, column, filler, name, handicap]
  chart:
    arguments: [table]
    keywords: [log, title]
  distribution:
    arguments: [rules]
    keywords: [strikes, spares, balls, strike_rate, spare_rate]
  frame_starts:
    arguments: [game, rules]
    keywords: []
  handicap:
    arguments: [average, percent, base]
    keywords: []
  is_set:
    arguments: [first, second, third]
    keywords: []
  league_tables:
    arguments: [table, schedule]
    keywords: [rules, roles, by, worksheet, separator, encoding, layout, column, filler, name, handicap,
      establish, points, season, through]
  odds:
    arguments: [table, bowler, opponent]
    keywords: [rules, games, target, bowled, so_far, opponent_bowled, opponent_so_far, roles, by, worksheet,
      separator, encoding, layout, column, filler, name, handicap]
  score:
    arguments: [game, rules]
    keywords: [strict]
  score_table:
    arguments: [table, rules]
    keywords: [layout, column, filler, frames, roles, by, worksheet, separator, encoding]
  sets_table:
    arguments: [table]
    keywords: [one_deck, roles, by, worksheet, separator, encoding, layout, column]
  ways:
    arguments: [score, rules]
    keywords: [strikes, spares, limit]
flags:
  score: [-o PATH, --output PATH, --no-escape, --frames, --sheet, --rules tenpin, --rules world, --rules
      candlepin, --rules duckpin, --rules notap9, '--role ROLE=COLUMN[,COLUMN...]', --worksheet NAME,
    --layout game, --layout frame-balls, --layout frames, --layout balls, --layout series, --layout totals,
    --layout frame-rows, --layout ball-rows, --column NAME, --separator CHAR, --encoding NAME, --filler,
    --no-filler]
  inspect: [--cards, --by COLUMN, -o PATH, --output PATH, --no-escape, --rules tenpin, --rules world,
    --rules candlepin, --rules duckpin, --rules notap9, '--role ROLE=COLUMN[,COLUMN...]', --worksheet
      NAME, --layout game, --layout frame-balls, --layout frames, --layout balls, --layout series, --layout
      totals, --layout frame-rows, --layout ball-rows, --layout cards, --layout attributes, --layout rows,
    --layout blocks, --column NAME, --separator CHAR, --encoding NAME, --filler, --no-filler]
  distribution: [-o PATH, --output PATH, --no-escape, --chart PATH, --log, --rules tenpin, --rules world,
    --rules candlepin, --rules duckpin, --rules notap9, --frames N, --pins N, --strikes N, --spares N,
    --balls N, --strike-rate P, --spare-rate Q]
  ways: [--limit N, -o PATH, --output PATH, --no-escape, --rules tenpin, --rules world, --rules candlepin,
    --rules duckpin, --rules notap9, --strikes N, --spares N]
  bowlers: [-o PATH, --output PATH, --no-escape, --forecast PATH, --games N, --by COLUMN, --name NAME,
    '--handicap PERCENT:BASE', --rules tenpin, --rules world, --rules candlepin, --rules duckpin, --rules
      notap9, '--role ROLE=COLUMN[,COLUMN...]', --worksheet NAME, --layout game, --layout frame-balls,
    --layout frames, --layout balls, --layout series, --layout totals, --layout frame-rows, --layout ball-rows,
    --column NAME, --separator CHAR, --encoding NAME, --filler, --no-filler]
  odds: [--target SCORE, --games N, --bowled SCORES, --so-far GAME, --opponent-bowled SCORES, --opponent-so-far
      GAME, --json, --by COLUMN, --name NAME, '--handicap PERCENT:BASE', --rules tenpin, --rules world,
    --rules candlepin, --rules duckpin, --rules notap9, '--role ROLE=COLUMN[,COLUMN...]', --worksheet
      NAME, --layout game, --layout frame-balls, --layout frames, --layout balls, --layout series, --layout
      totals, --layout frame-rows, --layout ball-rows, --column NAME, --separator CHAR, --encoding NAME,
    --filler, --no-filler]
  league: [-o PATH, --output PATH, --no-escape, --table standings, --table matches, --table bowlers, --table
      leaders, --table odds, --schedule FILE, --establish N, '--points GAME:SERIES', --season NAME, --through
      WEEK, --by COLUMN, --name NAME, '--handicap PERCENT:BASE', --rules tenpin, --rules world, --rules
      candlepin, --rules duckpin, --rules notap9, '--role ROLE=COLUMN[,COLUMN...]', --worksheet NAME,
    --layout game, --layout frame-balls, --layout frames, --layout balls, --layout series, --layout totals,
    --layout frame-rows, --layout ball-rows, --column NAME, --separator CHAR, --encoding NAME, --filler,
    --no-filler]
  report: [-o PATH, --output PATH, --games N, --schedule FILE, --establish N, '--points GAME:SERIES',
    --season NAME, --through WEEK, --by COLUMN, --name NAME, '--handicap PERCENT:BASE', --rules tenpin,
    --rules world, --rules candlepin, --rules duckpin, --rules notap9, '--role ROLE=COLUMN[,COLUMN...]',
    --worksheet NAME, --layout game, --layout frame-balls, --layout frames, --layout balls, --layout series,
    --layout totals, --layout frame-rows, --layout ball-rows, --column NAME, --separator CHAR, --encoding
      NAME, --filler, --no-filler]
  sets: [-o PATH, --output PATH, --no-escape, '--role ROLE=COLUMN[,COLUMN...]', --worksheet NAME, --layout
      cards, --layout attributes, --layout rows, --layout blocks, --column NAME, --separator CHAR, --encoding
      NAME, --by NAME, --one-deck]
  boards: [-o PATH, --output PATH, --no-escape, '--role ROLE=COLUMN[,COLUMN...]', --worksheet NAME, --layout
      cards, --layout attributes, --layout rows, --layout blocks, --column NAME, --separator CHAR, --encoding
      NAME, --by NAME]
config:
  games: [path, rules, layout, column, separator, encoding, worksheet, roles, filler, frames, by, name,
    handicap, escape]
  leagues: [path, schedule, handicap, establish, points, season, through, rules, layout, column, separator,
    encoding, worksheet, roles, filler, by, name, escape]
  triples: [path, layout, column, by, separator, encoding, worksheet, roles, one_deck, escape]
columns:
  score_table: [label, game, input_score, score, status, strikes, spares, max_possible, percentile, problem,
    running_1, running_2, running_3, running_4, running_5, running_6, running_7, running_8, running_9,
    running_10]
  bowlers_table: [bowler, games, average, mean, high, low, strike_rate, spare_rate, first_ball_mean, clean_games,
    p10, p50, p90, handicap, expected, high_series, trend]
  sets_table: [card1, card2, card3, is_set, reason, completes, problem]
  boards_table: [board, card, sets, found, problem]
  distribution: [score, games, probability, cumulative]
  ways: [game]
  odds: [target, bowler, opponent, win, tie, loss, certain, games]
  outlook: [name, games, handicap, so_far, max_possible, expected, p10, p50, p90, target_chance, few_games,
    spare_gain, strike_gain]
