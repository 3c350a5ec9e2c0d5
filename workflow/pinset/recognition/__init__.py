"""From the headings and first rows of a table of games to the role of each column."""
