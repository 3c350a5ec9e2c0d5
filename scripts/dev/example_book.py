"""Renew examples/tuesday.xlsx: a new book, filled in from the same league's CSV files."""

import csv
from collections import defaultdict
from pathlib import Path

from pinset.files.atomic import atomic
from pinset.files.worksheets import from_text
from pinset.leagues.new_book import Pair, Plan, write_book
from pinset.leagues.new_roster import Member, Roster, Team, numbered_in_order
from pinset.leagues.start import with_usual_settings
from pinset.options import read_options

EXAMPLES = Path(__file__).parents[2] / "examples"
GAMES = ["Game 1", "Game 2", "Game 3"]


def rows_of(name: str) -> list[dict[str, str]]:
    """Return the rows of the CSV file with this name in examples/, each as its cells by heading."""
    return list(csv.DictReader((EXAMPLES / name).read_text().splitlines()))


def main() -> None:
    """Write examples/tuesday.xlsx from tuesday.csv and tuesday_schedule.csv.

    The roster has the bowlers of week 1, with that week's averages as their entering averages.
    """
    scores, schedule = rows_of("tuesday.csv"), rows_of("tuesday_schedule.csv")
    members: dict[str, list[Member]] = defaultdict(list)
    for row in scores:
        if row["Week"] == "1":
            members[row["Team"]].append(Member(row["Bowler"], average=row["Avg"]))
    names = list(members)
    roster = Roster(
        [numbered_in_order(Team(name, members[name])) for name in names], len(members[names[0]])
    )
    weeks: dict[str, list[Pair]] = defaultdict(list)
    for row in schedule:
        weeks[row["Week"]].append((names.index(row["Team"]), names.index(row["Opponent"])))
    bowled = {
        (int(row["Week"]), row["Bowler"]): [from_text(row[game]) for game in GAMES]
        for row in scores
    }
    given = read_options(title="Tuesday league", handicap="90:220", first_night=schedule[0]["Date"])
    options = with_usual_settings(given, roster.positions)
    with atomic(EXAMPLES / "tuesday.xlsx") as file:
        write_book(file, Plan(options, roster, len(GAMES), list(weeks.values()), bowled))


if __name__ == "__main__":
    main()
