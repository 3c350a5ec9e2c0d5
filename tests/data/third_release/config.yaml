rule_sets: []
deals: false
strict: false
games:
  scored:
    path: scored.p*
    handicap: "90:220"
leagues:
  monday: book.xlsx
triples:
  judged:
    path: judged.csv
    roles: {answer: claim}
