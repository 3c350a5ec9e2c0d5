# This schema is for editors that check and complete a config as you type. The workflow never loads
# it: it checks its config against the same schema, as pipeline/config.py builds it.
# Written from workflow/pinset/options.py by: scripts/run python scripts/dev/document_options.py
$schema: https://json-schema.org/draft/2020-12/schema
description: pinset's config; config/README.md explains each key
type: object
additionalProperties: false
properties:
  rule_sets:
    type: array
    items:
      if:
        type: object
      then:
        additionalProperties: false
        required:
        - name
        properties:
          name:
            type: string
            pattern: ^[a-z][a-z0-9_-]{0,39}$(?!\n)
            description: A rule set's name has up to 40 of a-z, 0-9, _ and -, and starts with a letter
          frames:
            type: integer
          pins:
            type: integer
          balls:
            type: integer
          no_tap:
            type:
            - integer
            - 'null'
          current_frame:
            type: boolean
          values: {}
      else:
        type: string
        description: An item is a name, or a mapping that defines one
    uniqueItems: true
    default:
    - tenpin
    - world
    - candlepin
    - notap9
    - fivepin
  deals:
    default: true
    description: count the deals of Set
  strict:
    default: false
    description: fail the build if any row has a problem
  games:
    type: object
    propertyNames:
      pattern: ^\w[\w .-]*$
      maxLength: 100
      description: A name has letters, digits, _, -, . and spaces
    additionalProperties:
      type:
      - object
      - string
      additionalProperties: false
      required:
      - path
      properties:
        path:
          type: string
          pattern: ^[^{}]+$
          description: A path is text without braces, which Snakemake would take for a wildcard
        roles:
          description: what columns hold, by name or by number from 1, such as game=2,3,4
        worksheet:
          description: the worksheets to read, such as "Week *"
        layout:
          description: the table's layout, if it is not recognised; one of game, frame-balls, frames,
            balls, series, bowlers, totals, frame-rows, ball-rows, frames-down
        column:
          description: the column with a game, or a card, in each cell
        by:
          description: the column that names the bowler, or groups cards
        separator:
          description: what parts the cells, if it is not recognised; one character, or tab, comma, semicolon
            or space
        encoding:
          description: 'how a text file is encoded; the name of an encoding, such as cp1252; default:
            utf-8'
        rules:
          description: 'the rule set; one of tenpin, world, candlepin, duckpin, notap9, fivepin; default:
            tenpin'
        filler:
          description: among numbered balls, a 0 after a strike is filler, not a miss
        frames:
          description: add each frame's running total
        escape:
          description: unless turned off, a ' goes before a cell that a spreadsheet would run as a formula
        name:
          description: the bowler of a file that has no such column
        handicap:
          description: a percent of a base less the average; PERCENT:BASE, such as 90:220
        table:
          description: 'the table to write: each bowler''s figures, or their spares by the pins that stood;
            one of bowlers, spares; default: bowlers'
        season:
          description: the season, of a sheet that has several
        since:
          description: the first date or week of a bowler's games; a week or a date
        through:
          description: the last date or week to count; a week or a date
        per:
          description: give a row for each bowler and period, where game is a game's number in its night;
            one of month, year, season, game
  leagues:
    type: object
    propertyNames:
      pattern: ^\w[\w .-]*$
      maxLength: 100
      description: A name has letters, digits, _, -, . and spaces
    additionalProperties:
      type:
      - object
      - string
      additionalProperties: false
      required:
      - path
      properties:
        path:
          type: string
          pattern: ^[^{}]+$
          description: A path is text without braces, which Snakemake would take for a wildcard
        roles:
          description: what columns hold, by name or by number from 1, such as game=2,3,4
        worksheet:
          description: the worksheets to read, such as "Week *"
        layout:
          description: the table's layout, if it is not recognised; one of game, frame-balls, frames,
            balls, series, bowlers, totals, frame-rows, ball-rows, frames-down
        column:
          description: the column with a game, or a card, in each cell
        by:
          description: the column that names the bowler, or groups cards
        separator:
          description: what parts the cells, if it is not recognised; one character, or tab, comma, semicolon
            or space
        encoding:
          description: 'how a text file is encoded; the name of an encoding, such as cp1252; default:
            utf-8'
        rules:
          description: 'the rule set; one of tenpin, world, candlepin, duckpin, notap9, fivepin; default:
            tenpin'
        filler:
          description: among numbered balls, a 0 after a strike is filler, not a miss
        name:
          description: the bowler of a file that has no such column
        handicap:
          description: a percent of a base less the average; PERCENT:BASE, such as 90:220
        season:
          description: the season, of a sheet that has several
        through:
          description: the last date or week to count; a week or a date
        schedule:
          type: string
          pattern: ^[^{}]+$
          description: A path is text without braces, which Snakemake would take for a wildcard
        roster:
          type: string
          pattern: ^[^{}]+$
          description: A path is text without braces, which Snakemake would take for a wildcard
        adjustments:
          type: string
          pattern: ^[^{}]+$
          description: A path is text without braces, which Snakemake would take for a wildcard
        title:
          description: the league's name
        establish:
          description: 'the games that end the use of an entering average; default: 3'
        handicap_cap:
          description: the most handicap that a bowler gets in a game
        points:
          description: 'what a game and the series are worth; GAME:SERIES, such as 2:1 (in quotes in a
            config); default: 1:1'
        bowler_points:
          description: 'the same, between two bowlers in one position; GAME:SERIES, such as 2:1 (in quotes
            in a config); default: 0:0'
        rank_points:
          description: for the week's best team series; points from first place down, such as 3,2,1
        absent_less:
          description: 'an absentee scores their average less this; default: 10'
        vacancy:
          description: a vacancy's score and average; 120 in ten-pin unless given
        lineup:
          description: 'with fewer bowlers present, a team forfeits the game; a whole number from 1 to
            99; default: 1'
        earn_less:
          description: 'to earn a forfeit, reach the averages less this for each bowler; default: 10'
        bye:
          description: 'how a team with a bye gets points; one of none, earn, win; default: none'
        restart:
          description: when the standings start again; weeks, such as 17 or 12,23
        rolloff:
          description: the weeks whose games only settle a tie; weeks, such as 17 or 12,23
        escape:
          description: unless turned off, a ' goes before a cell that a spreadsheet would run as a formula
  triples:
    type: object
    propertyNames:
      pattern: ^\w[\w .-]*$
      maxLength: 100
      description: A name has letters, digits, _, -, . and spaces
    additionalProperties:
      type:
      - object
      - string
      additionalProperties: false
      required:
      - path
      properties:
        path:
          type: string
          pattern: ^[^{}]+$
          description: A path is text without braces, which Snakemake would take for a wildcard
        roles:
          description: what columns hold, by name or by number from 1, such as game=2,3,4
        worksheet:
          description: the worksheets to read, such as "Week *"
        layout:
          description: the table's layout, if it is not recognised; one of cards, attributes, rows, blocks
        column:
          description: the column with a game, or a card, in each cell
        by:
          description: the column that names the bowler, or groups cards
        separator:
          description: what parts the cells, if it is not recognised; one character, or tab, comma, semicolon
            or space
        encoding:
          description: 'how a text file is encoded; the name of an encoding, such as cp1252; default:
            utf-8'
        one_deck:
          description: a repeated card is a problem
        escape:
          description: unless turned off, a ' goes before a cell that a spreadsheet would run as a formula
