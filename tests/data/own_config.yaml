rule_sets:
  - {name: score, frames: 2, pins: 1}
  - {name: five-frames, frames: 5, pins: 2, no_tap: 1, current_frame: true}
games:
  empty: {path: empty.csv}
  small: {path: small.csv, rules: score, layout: game}
  liga: {path: liga.xlsx, worksheet: Winter, roles: {bowler: Wer, game: [Erstes, 3]}}
