rule_sets:
  - tenpin
  - {name: short, frames: 3, pins: 10, balls: 2, no_tap: 8, current_frame: false}
games:
  liga:
    path: liga.xlsx
    worksheet: Winter
    roles: {bowler: Wer, game: [Erstes, 3]}
    handicap: "80:200"
  short:
    path: short.csv
    rules: short
    layout: game
    column: game
    by: bowler
    name: Bowler Z
    separator: comma
    encoding: cp1252
    filler: false
    frames: true
    escape: false
leagues:
  teams:
    path: sheet.csv
    schedule: schedule.csv
    handicap: "90:220"
    establish: 2
    points: "2:1"
    through: 2
