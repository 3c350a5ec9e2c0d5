"""The audit's checks of matches, which need the season as it was played.

Start with `check_season`.
"""

from collections.abc import Sequence
from itertools import compress

import numpy as np
import polars as pl

from pinset.files.names import listed
from pinset.leagues.book import Book
from pinset.leagues.entries import SIDE, is_among, place_among, sides_in
from pinset.leagues.findings import SPOT, Findings
from pinset.leagues.likely_slips import note_rare_names, with_hints
from pinset.leagues.order import after
from pinset.leagues.schedule import both_ways

week = pl.col("week")
team = pl.col("team")
opponent = pl.col("opponent")
bowler = pl.col("bowler")
kind = pl.col("kind")
score = pl.col("score")


def check_season(
    book: Book, entries: pl.DataFrame, matches: pl.DataFrame, latest: int | None
) -> None:
    """Add to the book's findings the problems and notes that need the averages and the standings.

    They include games with no match, matches that lack games, absentees with no average, missing
    handicaps and likely slips in names. What the figures assume is added to the ledger.

    `entries` are those that count so far, each with its `average_used`. `matches` is the schedule,
    with each place such as 1st replaced by its team. `latest` is the last week that counts, or None
    before the first.
    """
    findings = book.findings
    if book.schedule is not None:
        check_matches(book, entries, matches, latest)
    in_teams = entries.filter(team.is_not_null(), bowler.is_not_null())
    needs_average = score.is_null() | bool(book.options.handicap)
    findings.note(
        in_teams.filter(pl.col("average_used").is_null(), needs_average),
        "{bowler!r} is absent with no average, and counts as a vacancy",
    )
    if book.uses_recorded_handicaps:
        lacks_handicap = pl.all_horizontal(pl.col("handicap", "handicap_game").is_null())
        lacking = entries.filter(lacks_handicap, kind != "forfeit")
        findings.note(lacking, "no handicap is recorded, so this row counts without one")
    if book.roster is None:
        note_rare_names(book.entries, "bowler", findings)
        if not book.has_schedule:
            note_rare_names(book.entries, "team", findings)
    findings.ledger.assume(*assumptions_of(book, entries, latest))


def check_matches(
    book: Book, entries: pl.DataFrame, matches: pl.DataFrame, latest: int | None
) -> None:
    """Report games that have no match, and matches through week `latest` that lack games.

    `entries` are the entries that count so far. `matches` is the schedule, with each place such as
    1st replaced by its team. `latest` is None before the first night.
    """
    sides = sides_in(book.entries)
    scheduled = both_ways(matches)
    unmatched = sides.filter(~week.is_in(book.rolloffs)).join(scheduled, SIDE, "anti")
    if not book.is_playing.all():
        # Games outside a team's weeks have their problem already. A team that the league does not
        # know has the number -1, which picks the added last column, and so is kept.
        plays = np.hstack([book.is_playing, np.ones((len(book.is_playing), 1), bool)])
        numbers = unmatched.select(place_among(team, book.teams)).to_series()
        unmatched = unmatched.filter(plays[unmatched["week"], numbers])
    report_unmatched(unmatched, book.teams, book.findings, has_schedule=book.has_schedule)

    played = scheduled.filter(week <= (-1 if latest is None else latest))
    counted_sides = book.sides.join(entries, SIDE, "semi")
    check_filled(played, sides, book)
    check_games_of_matches(counted_sides, entries, played, book.findings)
    note_idle_teams(book, scheduled)


def assumptions_of(book: Book, entries: pl.DataFrame, latest: int | None) -> list[str]:
    """Return a sentence for each thing that the league's figures assume, such as a scratch league.

    `entries` are those that count, and `latest` is the last week that counts. What is assumed about
    the order of the weeks is told by the calendar.
    """
    assumed = []
    formula = book.options.handicap
    entered = set(entries["bowler"].drop_nulls())
    newcomers = [name for name, average in book.entering.items() if not average and name in entered]
    if formula and newcomers:
        who = listed(newcomers) if len(newcomers) < len(entered) else "every bowler"
        assumed.append(f"with no entering average, the first night sets the handicap of {who}")
    if book.roster is not None and newcomers and not book.roster["average"].count():
        assumed.append("the roster gives no entering average; its heading is 'Entering average'")
    if formula and len(book.entries.filter(kind="bad")):
        assumed.append("mending a bad row may change the handicaps of later weeks too")
    if len(book.sides) and book.is_scratch:
        assumed.append(
            "the league is scratch; for handicaps, add --handicap PERCENT:BASE "
            "or --role handicap=COLUMN"
        )
    if book.uses_recorded_handicaps:
        assumed.append(
            "the handicaps are as recorded, so each bowler's is the last one used; "
            "to compute next week's, add --handicap PERCENT:BASE"
        )
    if len(book.sides) and book.schedule is None:
        by = "rank points" if book.options.rank_points else "pins"
        assumed.append(f"nothing names opponents, so teams rank by {by}; add --schedule FILE")
    rounds = [book.calendar.names[n] for n in book.rounds if latest is not None and n <= latest]
    if rounds:
        assumed.append(
            f"the position round of week {', '.join(rounds)} is paired from today's scores"
        )
    return assumed


def check_pairs(matches: pl.DataFrame, findings: Findings) -> None:
    """Report each team that plays twice in one week, or that plays itself.

    `matches` has a row for each team in each match, with its `week`, `team` and `opponent`.
    """
    rivals = matches.group_by(SIDE).agg(pl.last(*SPOT), rivals=opponent.fill_null("a bye"))
    twice = rivals.filter(pl.col("rivals").list.len() > 1)
    twice = twice.with_columns(rivals=pl.Series(map(listed, twice["rivals"]), dtype=pl.String))
    findings.problem(twice, "{team!r} plays twice in week {week}: against {rivals}")
    itself = matches.filter(team == opponent).join(twice, SIDE, "anti")
    findings.problem(itself, "{team!r} plays itself in week {week}")


def check_filled(matches: pl.DataFrame, sides: pl.DataFrame, book: Book) -> None:
    """Report each team that has a match in a week that counts, but has no games.

    `matches` has a row for each team in each such match, and `sides` are the teams' nights that
    have entries.

    Missing games are a problem, unless the match is taken as postponed, which gets only a note. It
    is taken so if both teams are blank, or if it has an After week.
    """
    findings = book.findings
    moved = book.moved.select(*SIDE, is_moved=True)
    matches = matches.join(moved, SIDE, "left", maintain_order="left")
    matches = matches.with_columns(pl.col("is_moved").any().over(SPOT))
    has_one_match = pl.len().over(SIDE) == 1
    missing = matches.filter(has_one_match).join(sides, SIDE, "anti", maintain_order="left")
    if book.options.bye != "none":
        findings.note(
            missing.filter(opponent.is_null()), "{team!r} has no games for its bye in week {week}"
        )
    missing = missing.filter(team != opponent)
    # A match's two rows come from one line of the schedule, so they share their `SPOT`.
    both_are_missing = pl.len().over(SPOT) == 2
    is_postponed = both_are_missing | pl.col("is_moved")
    findings.problem(
        missing.filter(~is_postponed),
        "the sheet has no games of {team!r} in week {week}; if they come later, give an After week",
    )
    findings.note(
        missing.filter(is_postponed).unique(SPOT, keep="first"),
        "{team!r} against {opponent!r} in week {week} has no games, and is taken as postponed",
    )


def check_order(book: Book, waiting: pl.DataFrame, latest: int | None) -> None:
    """Report each team's night that has games but does not count yet, as its week is to come.

    An example is one team's games of week 9, while the league is at week 5. `waiting` are the
    entries that do not count yet, and `latest` is the last week that does.

    A night with an After week gets a note. A night without one is a problem if handicaps come from
    a formula, since they then depend on the order of bowling. Otherwise it gets a note too.
    """
    with_games = waiting.filter((kind == "bowled").any().over(SIDE))
    sides = sides_in(with_games).join(book.sides, SIDE, "semi")
    unplaced = sides.filter(after.is_null())
    last = "0" if latest is None else book.calendar.names[latest]
    book.findings.note(
        sides.drop_nulls("after"),
        "the games of {team!r} in week {week} wait for their After week to come",
    )
    beyond = "the games of {team!r} in week {week} wait, as that week is beyond the latest"
    if not book.options.handicap:
        book.findings.note(unplaced, beyond)
        return
    book.findings.problem(
        unplaced.with_columns(last=pl.lit(last)),
        beyond + ". If they were bowled ahead, type {last} under After week. If the week's other "
        "matches were postponed, give each of those an After week",
    )


def note_idle_teams(book: Book, scheduled: pl.DataFrame) -> None:
    """Add a note for each week in which the schedule leaves out teams that are in the league.

    `scheduled` has a row for each team in each match. A schedule that lists no byes may leave out
    one team each week, and that is no slip.
    """
    if not book.has_schedule:
        return
    lists_byes = scheduled["opponent"].has_nulls()
    least = 1 if lists_byes else 2
    for (number,), rows in scheduled.partition_by("week", as_dict=True).items():
        playing = set(compress(book.teams, book.is_playing[number]))
        idle = sorted(playing - set(rows["team"]))
        if len(idle) >= least:
            first = rows.head(1).with_columns(idle=pl.lit(listed(idle)))
            book.findings.note(first, "week {week} has no match and no bye for {idle}")


def check_games_of_matches(
    sides: pl.DataFrame, entries: pl.DataFrame, matches: pl.DataFrame, findings: Findings
) -> None:
    """Report each team that lacks a game, such as game 3, which its opponent has bowled.

    `sides` has a row for each team's night, and only the nights with no problem are compared.
    `entries` has their games, and `matches` has a row for each team in each match.
    """
    sound = sides.filter("is_sound")
    games = entries.join(sound, SIDE, "semi").select(*SIDE, "number").unique()
    theirs = matches.select(*SIDE, "opponent").join(
        games.rename({"team": "opponent"}), ["week", "opponent"]
    )
    lacking = theirs.join(games, [*SIDE, "number"], "anti").join(sound, SIDE)
    findings.problem(lacking, "{team!r} has no game {number} in week {week}, but its opponent has")


def report_unmatched(
    sides: pl.DataFrame, teams: Sequence[str], findings: Findings, *, has_schedule: bool
) -> None:
    """Report a problem for each of these sides, which have games in a week but no match.

    `teams` are the league's teams, so that a name that is not among them can get a hint.
    `has_schedule` is false if the opponents come from a column of the sheet.
    """
    if not has_schedule:
        findings.problem(sides, "{team!r} has no opponent in week {week}")
        return
    is_known = is_among(team, teams)
    lacks = "the schedule has no match for {team!r} in week {week}"
    findings.problem(sides.filter(is_known), f"{lacks}; for a week off, its opponent is Bye")
    unknown = with_hints(sides.filter(~is_known), "team", teams)
    findings.problem(unknown, "the schedule has no team named {team!r}{hint}")
