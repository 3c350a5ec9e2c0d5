"""Refusing the shapes of table that no choice of roles can read, with advice on mending them."""

from bisect import bisect
from itertools import pairwise

from pinset.bowling.notation import marks_in
from pinset.bowling.rules import Rules
from pinset.errors import InputError
from pinset.files.names import (
    key,
)
from pinset.files.roles import IGNORE
from pinset.files.table import Table
from pinset.recognition.headings import (
    IN_A_LINE_UP,
    NAMES,
    OTHER_FIGURES,
    PINS_IN_A_LINE_UP,
    places_like,
)
from pinset.recognition.proposal import (
    GAME_ROLES,
    Proposal,
)


def check_names_above_games(table: Table, rules: Rules) -> None:
    """Refuse a table with no header that has each bowler's name on the line above their game.

    A few such lines may be titles or slips, so they must be at least a quarter of the first rows.
    """
    lone_names = [
        row
        for row, below in pairwise(table.sample)
        if row.filled == 1
        and not marks_in(row.cells[0], rules)
        and marks_in(below.cells[0], rules)
        and marks_in(" ".join(below.cells), rules) >= rules.frames
    ]
    are_many = 4 * len(lone_names) >= len(table.sample)
    if lone_names and are_many and table.passed_over and not table.header:
        where = table.where_is(lone_names[0].line)
        raise InputError(
            f"{where} looks like a name on the line above its game, which "
            "pinset does not read. Put each name and its game on one line, with a comma between"
        )


def check_tables_side_by_side(proposal: Proposal) -> None:
    """Refuse two tables that stand side by side, as under `Name, Score, Name, Score`.

    The sign is that a heading for the bowler comes twice, with the same heading to its right both
    times. The two columns of bowlers must also differ in their names.
    """
    table = proposal.evidence.table
    keys = [key(heading) for heading in proposal.headings]
    bowler_columns = places_like(proposal.headings, "|".join(NAMES["bowler"]))
    for first, second in pairwise(bowler_columns):
        headings_repeat = keys[first : first + 2] == keys[second : second + 2]
        if headings_repeat and table.column(first) != table.column(second):
            raise InputError(
                f"columns {first + 1} and {second + 1} both hold bowlers, so these are tables side "
                "by side, which pinset does not read. Put one below the other"
            )


def check_one_bowler_in_a_row(proposal: Proposal) -> None:
    """Refuse a table whose rows hold several bowlers, each with games of their own.

    Two columns of names do not show this, since they may be a first and a last name. It takes one
    of two signs. Either a name stands between games, as in `Player 1, Score, Player 2, Score`. Or
    each name has a numbered score, as in `Player 1, Player 2, Pins 1, Pins 2`.
    """
    evidence = proposal.evidence
    chosen = proposal.chosen
    line_up = [
        place
        for place in places_like(proposal.headings, IN_A_LINE_UP)
        if place not in chosen.get(IGNORE, ()) and evidence.holds_text(place)
    ]
    names = set(chosen.get("bowler", ()))
    if names <= set(line_up):
        names |= {place for place in line_up if place in proposal.free()}
    if len(names) < 2:
        return
    games = [place for role in GAME_ROLES for place in chosen.get(role, ())]
    if not games:
        unknown = set(proposal.free()) - set(proposal.like(OTHER_FIGURES))
        games = [
            place for place in unknown if evidence.holds_totals(place) or evidence.has_games(place)
        ]
    names_to_the_left = {bisect(sorted(names), place) for place in games}
    has_name_between_games = len(names_to_the_left) > 1
    own_games = set(games) & set(places_like(proposal.headings, PINS_IN_A_LINE_UP))
    parts_of_one_name = set(places_like(proposal.headings, "name[0-9]*"))
    players = (names & set(line_up)) - parts_of_one_name
    if has_name_between_games or 1 < len(players) <= len(own_games):
        raise InputError(
            f"a row holds several bowlers, under {proposal.listed(sorted(names))}, which pinset "
            "does not read. Give each bowler a row of their own, with one column for the name. "
            "If a column of names is no bowler's, add --role ignore=COLUMN"
        )
