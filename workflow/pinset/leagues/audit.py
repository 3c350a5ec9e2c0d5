"""The second step: checking a book's entries, line-ups and matches."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import compress, permutations, starmap
from statistics import NormalDist

import numpy as np
import polars as pl

from pinset.bowlers.forecast import LONGEST_SERIES, Forecaster
from pinset.bowlers.handicaps import average_of
from pinset.bowling.rules import top_score
from pinset.counting.chances import mean_score
from pinset.errors import counted, past_limit
from pinset.files.names import listed
from pinset.leagues.book import (
    ENTRIES,
    SIDE,
    VACANT,
    Book,
    both_ways,
    is_among,
    made_bad,
    place_among,
    sides_in,
    usual,
)
from pinset.leagues.findings import SPOT, Audit
from pinset.leagues.order import after, night
from pinset.leagues.prebowls import checked_prebowls, with_lone_prebowls
from pinset.options import Options

UNCALCULATED = (
    "a formula with no stored value is read as blank; if a program has written this workbook, "
    "open it in a spreadsheet and save it"
)
LONGEST_LINEUP = 99
LEAST_HANDICAP = -100
"""Some leagues take pins from their best bowlers."""
RULED_OUT = 1 / 10_000
"""A season has some thousands of games, so few true ones are this far out."""
FIRST_GAMES = 9
"""An entering average is compared with so many games. Later ones may show a real change."""
GAME_SPREAD, SUMMER_SPREAD = 0.1, 0.05
"""Standard deviations, as shares of the top score: of a bowler's games, and of the change in their
level since the entering average was made. In ten-pin they are 30 pins and 15."""
RARE_NIGHTS = 2
MOST_ALIKE = 50
"""So many names a slip apart are a numbering, and not slips."""
LONGEST_NAME = 60

week, team, opponent, bowler = map(pl.col, ("week", "team", "opponent", "bowler"))
kind, score = pl.col("kind"), pl.col("score")


def audited(book: Book) -> Book:
    """The book with each faulty entry marked bad, its line-ups in order, and its `sides`."""
    audit, options, roster, schedule = book.audit, book.options, book.roster, book.schedule
    check_length_of_nights(book)
    entries = checked_entries(book.entries, top_score(options.rules), audit)
    if book.has_teams:
        blank = entries.filter(kind != "blank", week.is_not_null(), team.is_null())
        audit.problem(blank, "the team is blank")
        if len(blank.filter(bowler.is_null())) and any(s.file.table.worksheet for s in book.sheets):
            audit.ledger.assume(UNCALCULATED)
    if roster is not None:
        entries = checked_against_roster(entries, roster, audit) if book.has_teams else entries
        if schedule is not None and book.has_schedule:
            check_scheduled_teams(schedule, book.teams, roster, audit)
    entries = checked_line_ups(with_lone_prebowls(checked_against_weeks(entries, book)), audit)
    entries = with_forfeits(with_positions(entries, options, audit))
    placed = sides_in(entries).select(SIDE)
    if schedule is not None:
        rolloffs = placed.filter(week.is_in(book.rolloffs), is_among(team, book.teams))
        placed = pl.concat([placed_by(book, schedule), rolloffs])
    stated, written = book.entering, entering_averages(entries)
    entering = {name: stated.get(name) or written.get(name) for name in stated | written}
    entries = checked_prebowls(entries, entering, options, audit)
    note_unlikely_averages(entries, entering, book)
    return replace(
        book,
        entering=entering,
        entries=entries,
        sides=checked_sides(entries, placed, book),
    )


# Each entry


def check_length_of_nights(book: Book) -> None:
    """Refuse a book in which a team bowls more games in one night than a series can have."""
    is_extra = (kind != "blank") & team.is_not_null() & (pl.col("number") > LONGEST_SERIES)
    for entry in book.entries.filter(is_extra).head(1).iter_rows(named=True):
        table = book.sheets[entry["source"]].file.table
        night = f"the night of team {entry['team']!r}"
        if entry["week"] is not None:
            night += f" in week {book.audit.weeks[entry['week']]}"
        raise past_limit(
            f"{table.source}, {table.where_is(entry['line'])}: {night}",
            LONGEST_SERIES,
            "games",
            "check that each row has its own week",
        )


def checked_entries(entries: pl.DataFrame, top_score: int, audit: Audit) -> pl.DataFrame:
    """The entries, of which each with a problem is bad, or else has no week or no team."""
    is_entered, number = kind != "blank", pl.col("number")
    audit.problem(entries.filter(is_entered, week.is_null()), "the week is blank")

    def is_impossible(handicap: pl.Expr) -> pl.Expr:
        return ~handicap.is_between(LEAST_HANDICAP, top_score)

    in_a_game, of_a_night = [*SIDE, "number"], [*SIDE, "bowler"]
    is_scored = team.is_not_null() & (score > 0)
    is_sum = (is_scored.sum().over(in_a_game) > 2) & (score.sum().over(in_a_game) == 2 * score)
    entries, is_sum = entries.with_columns(is_sum=is_sum), pl.col("is_sum")
    # One game may be the sum of the team's others by chance.
    is_total = is_scored & (is_sum | ~is_scored).all().over(of_a_night)
    is_total &= (is_scored.sum().over(of_a_night) > 1) | (bowler == team)
    # A score that is written for a vacancy is the same in every game.
    is_vacancy = bowler.is_null() & pl.col("written_name").str.contains(VACANT) & (kind == "absent")
    is_bowled = is_vacancy & (score.drop_nulls().n_unique().over(*SIDE, "written_name", "turn") > 1)
    entries = entries.with_columns(turn=pl.int_range(pl.len()).over(*in_a_game, "written_name"))
    faults = {
        "a vacancy has games; type their bowler's name in place of {written_name!r}": is_bowled,
        "this row adds up the rest of its team; if it is no bowler's, name it Total": is_total,
        "the game's number is blank": (number == 0) & (kind != "forfeit"),
        "the average {average} is not possible": pl.col("average") > top_score,
        "a handicap of {handicap} is not possible for one game. If the column holds something "
        "else, give it --role ignore=COLUMN": is_impossible(pl.col("handicap")),
        "a game of {score} cannot be {handicap_game} with handicap": is_impossible(
            pl.col("handicap_game") - score
        ),
    }
    numbered = (pl.when(is_entered & is_so).then(n) for n, is_so in enumerate(faults.values()))
    entries = entries.with_columns(fault=pl.coalesce(numbered))
    for n, sentence in enumerate(faults):
        audit.problem(entries.filter(fault=n), sentence)
    is_bad = pl.col("fault").is_not_null()
    entries = entries.with_columns(made_bad(is_bad), pl.when(~is_bad).then("average"))
    return without_repeats(entries.drop("fault", "is_sum", "turn"), audit)


def without_repeats(entries: pl.DataFrame, audit: Audit) -> pl.DataFrame:
    """Of a bowler's two rows for one game either may be wrong, so both teams wait. The first
    still counts for the average."""
    game = ["week", "after", "bowler", "number"]
    can_repeat = (kind != "blank") & week.is_not_null() & bowler.is_not_null()
    is_repeat = can_repeat & (can_repeat.cum_sum().over(game) > 1)
    marked = entries.with_columns(is_repeat=is_repeat, row=pl.int_range(pl.len()))
    if not marked["is_repeat"].any():
        return entries
    first = pl.when(can_repeat).then("row").min().over(game)
    repeats = marked.with_columns(first=first).filter("is_repeat")
    firsts = entries[repeats["first"]]
    also = firsts.select(also=audit.where(*map(pl.col, SPOT)))
    audit.problem(
        repeats.hstack(also), "{bowler!r} is entered twice in week {week}; see also {also}"
    )
    entries = entries.with_columns(made_bad(pl.lit(marked["is_repeat"])))
    return pl.concat([entries, firsts.with_columns(made_bad(pl.lit(True)))])


def with_positions(entries: pl.DataFrame, options: Options, audit: Audit) -> pl.DataFrame:
    """As the sheet states them, where it does so for a whole side; or else in order of rows."""
    counts, position = kind.is_in(["bowled", "absent"]) & team.is_not_null(), pl.col("position")
    game = [*SIDE, "number"]
    # A bowler's place is their first row of the night. Two vacancies take theirs in turn.
    rows = entries.with_columns(
        turn=counts.cum_sum().over(*game, "bowler"),
        row_in_turn=pl.when(counts).then(pl.int_range(pl.len())),
        is_fit=position.is_between(1, LONGEST_LINEUP).fill_null(False)
        & (counts.sum().over(*game, "position") == 1),
        size=counts.sum().over(game),
    )
    rows = rows.with_columns(
        seat=pl.when(counts).then(pl.min("row_in_turn").over(*SIDE, "bowler", "turn"))
    )
    rows = rows.with_columns(
        in_turn=pl.col("seat").rank("dense").over(SIDE).cast(pl.Int32),
        is_stated=(pl.col("is_fit") | ~counts).all().over(SIDE),
    )
    if any(options.bowler_points):
        has_column = position.is_not_null().any().over(SIDE)
        is_unfit = counts & has_column & ~pl.col("is_fit")
        audit.problem(rows.filter(is_unfit), "its position is blank, or is another bowler's too")
        is_extra = counts & ~has_column & (pl.col("in_turn") > pl.max("size").over(SIDE))
        audit.problem(
            rows.filter(is_extra),
            "{team!r} changes a bowler in mid-series in week {week}, so bowler points need a "
            "column 'Position' that says whose place it is",
        )
        if len(rows.filter(counts, ~has_column)):
            audit.ledger.assume("a team's positions are taken from the order of its rows")
        rows = rows.with_columns(made_bad(is_unfit | is_extra))
    rows = rows.with_columns(position=pl.when("is_stated").then(position).otherwise("in_turn"))
    return rows.select(ENTRIES.names())


def with_forfeits(entries: pl.DataFrame) -> pl.DataFrame:
    """A row named Forfeit stands for a whole line-up, in each game of the night."""
    forfeits = entries.filter(kind == "forfeit").unique(SIDE, keep="first", maintain_order=True)
    if forfeits.is_empty():
        return entries
    games = entries.filter(kind.is_in(["bowled", "absent"])).group_by(*SIDE, "number").len()
    nights, size = games.group_by(SIDE).len(), usual(games["len"]) or 1
    lengths = [
        usual(nights.filter(week == n)["len"]) or usual(nights["len"]) or 1
        for n in forfeits["week"]
    ]
    forfeits = forfeits.with_columns(
        number=pl.int_ranges(1, pl.Series(lengths) + 1),
        position=pl.int_ranges(1, size + 1),
        score=0,
    )
    for column in ("number", "position"):
        forfeits = forfeits.explode(column, empty_as_null=False)
    return pl.concat([entries.filter(kind != "forfeit"), forfeits.cast(ENTRIES)])


def entering_averages(entries: pl.DataFrame) -> dict[str, int | None]:
    """A bowler's earliest recorded average, unless it is only that of their games before it."""
    average, is_bowled = pl.col("average"), kind == "bowled"
    rows = entries.drop_nulls(["week", "bowler"]).filter((kind != "blank") | (average > 0))
    weeks = rows.group_by("bowler", "week", maintain_order=True).agg(
        average.max(), pins=pl.col("score").filter(is_bowled).sum(), games=is_bowled.sum()
    )
    pins, games = (pl.col(figure).cum_sum().shift() for figure in ("pins", "games"))
    is_running = average.eq_missing(average_of(pins, games))
    first = pl.when(~is_running).then(average).filter(average.is_not_null()).first()
    found = dict(weeks.sort("week").group_by("bowler").agg(entering=first).iter_rows())
    return {name: found[name] for name in weeks["bowler"]}


# The roster


def checked_against_roster(
    entries: pl.DataFrame, roster: pl.DataFrame, audit: Audit
) -> pl.DataFrame:
    """The entries, with those who are not on their team's roster as substitutes."""
    teams, is_entered = roster["team"].drop_nulls().unique().to_list(), kind != "blank"
    # A team that has no bowler of its own, such as Bye, needs no roster.
    is_unlisted = is_entered & ~is_among(team, teams) & bowler.is_not_null().any().over("team")
    rows = entries.filter(is_unlisted).unique(SIDE, keep="first", maintain_order=True)
    audit.problem(with_hints(rows, "team", teams), "the roster has no team named {team!r}{hint}")

    members = set(roster.select("team", "bowler").drop_nulls("bowler").iter_rows())
    is_stranger = is_entered & ~is_among(bowler, roster["bowler"].drop_nulls())
    who = ["team", "bowler", "substitute"]
    strangers, near = entries.filter(is_stranger).select(who).unique(), defaultdict(list)
    if len(strangers):
        for name, other in sorted(a_slip_apart({*strangers["bowler"], *(b for _, b in members)})):
            near[name].append(other)

    def meant(own_team: str, name: str, is_marked: bool) -> str | None:
        """A spare, or for one who is not marked as a substitute, a bowler of the same team."""
        spares = (n for n in near[name] if (None, n) in members and not is_numbering(n, name))
        mates = (n for n in near[name] if (own_team, n) in members and not is_marked)
        return next(mates, None) or next(spares, None)

    slips = strangers.with_columns(
        meant=pl.Series(starmap(meant, strangers.rows()), dtype=pl.String)
    )
    entries = entries.join(slips, who, "left", maintain_order="left")
    is_slip = is_entered & pl.col("meant").is_not_null()
    audit.problem(
        entries.filter(is_slip),
        "{bowler!r} is on no roster; did you mean {meant!r}? If not, give them a row of the "
        "roster, with no team for a substitute",
    )
    stints = entries.select(*SIDE, "bowler").unique().join(roster, ["team", "bowler"])
    regulars = stints.filter(week.is_between("first_week", "last_week")).select(
        *SIDE, "bowler", is_regular=True
    )
    entries = entries.join(regulars.unique(), [*SIDE, "bowler"], "left", maintain_order="left")
    is_in_doubt = is_entered & is_among(bowler, roster.filter(~pl.col("is_sound"))["bowler"])
    return entries.with_columns(
        made_bad(is_unlisted | is_slip | is_in_doubt),
        bowler=pl.when(~is_slip).then(bowler),
        substitute=bowler.is_not_null() & (pl.col("substitute") | pl.col("is_regular").is_null()),
    ).drop("meant", "is_regular")


def checked_against_weeks(entries: pl.DataFrame, book: Book) -> pl.DataFrame:
    """Outside its weeks, a team has no games."""
    numbers, teams = np.nonzero(~book.is_playing)
    away = pl.DataFrame({"week": numbers, "team": pl.Series(book.teams, dtype=pl.String)[teams]})
    away = (
        away.cast({"week": pl.UInt32}).filter(~week.is_in(book.rolloffs)).with_columns(is_away=True)
    )
    entries = entries.join(away, SIDE, "left", maintain_order="left")
    is_astray = pl.col("is_away").is_not_null() & (kind != "blank")
    book.audit.problem(
        entries.filter(is_astray),
        "{team!r} has games in week {week}, which is outside the roster's First week and Last week",
    )
    return entries.with_columns(made_bad(is_astray)).drop("is_away")


def checked_line_ups(entries: pl.DataFrame, audit: Audit) -> pl.DataFrame:
    """A bowler's blank row is a slip if the team has bowled, and is short without them."""
    is_in = kind.is_in(["bowled", "absent", "bad"]) & team.is_not_null()
    rows = entries.with_columns(size=is_in.sum().over(*SIDE, "number"))
    size = usual(rows.filter(is_in).unique([*SIDE, "number"])["size"])
    is_blank = bowler.is_not_null() & (kind == "blank").all().over(*SIDE, "bowler")
    is_blank &= ~pl.col("awaits_team")
    is_left_out = (
        is_blank & pl.col("size").is_between(1, size - 1) & ~(kind == "forfeit").any().over(SIDE)
    )
    rows = rows.with_columns(is_left_out=is_left_out)
    audit.problem(
        rows.filter("is_left_out"),
        "{bowler!r} has no games, and {team!r} is short; type them, or abs, or Vacant as the name",
    )
    return rows.with_columns(made_bad(pl.col("is_left_out"))).select(entries.columns)


def check_scheduled_teams(
    schedule: pl.DataFrame, teams: Sequence[str], roster: pl.DataFrame, audit: Audit
) -> None:
    """The schedule and the roster should have the same teams."""
    on_roster = roster.drop_nulls("team").unique("team", keep="first", maintain_order=True)
    unlisted = both_ways(schedule).filter(is_among(team, teams), ~is_among(team, on_roster["team"]))
    unlisted = unlisted.filter(~team.str.contains("(?i)^bye$")).unique("team", keep="first")
    hinted = with_hints(unlisted, "team", on_roster["team"].to_list())
    audit.problem(hinted, "the roster has no team named {team!r}{hint}")
    audit.note(
        on_roster.filter(~is_among(team, teams)).select(*SPOT, "team"),
        "the schedule has no match for {team!r}",
    )


# Each team's night


def placed_by(book: Book, schedule: pl.DataFrame) -> pl.DataFrame:
    """The weeks and teams that have a match. In a position round, any team may."""
    rounds = pl.Series("week", book.rounds, pl.UInt32).to_frame()
    everyone = rounds.join(pl.Series("team", book.teams, pl.String).to_frame(), how="cross")
    return pl.concat([both_ways(schedule).select(SIDE), everyone])


def checked_sides(entries: pl.DataFrame, placed: pl.DataFrame, book: Book) -> pl.DataFrame:
    """The sides. `placed` are the weeks and teams that have a place in the season.

    A side that is a bowler short is not sound if a row that has no such place could be its own.
    """
    sides = sides_in(entries).join(placed, SIDE, "semi", maintain_order="left")
    games = entries.filter(kind.is_in(["bowled", "absent"]), ~(kind == "forfeit").any().over(SIDE))
    games = games.group_by(*SIDE, "number").len("size")
    games = games.join(sides, SIDE).sort(*SPOT, "number")
    size = usual(games["size"])
    note_odd_sides(games.filter(~week.is_in(book.rolloffs)), size, book.audit)
    astray = entries.filter(kind != "blank", ~pl.col("awaits_team")).join(sides, SIDE, "anti")
    could_own = week.is_in(astray["week"].implode()) | team.is_in(astray["team"].implode())
    could_own |= len(astray.filter(week.is_null(), team.is_null())) > 0
    short = games.filter(pl.col("size") < size, could_own).select(*SIDE, is_short=True).unique()
    sides = sides.join(short, SIDE, "left", maintain_order="left")
    return sides.with_columns(pl.col("is_sound") & pl.col("is_short").is_null()).drop("is_short")


def note_odd_sides(games: pl.DataFrame, size: int, audit: Audit) -> None:
    """Those with more or fewer bowlers than most, or more or fewer games."""
    games = games.with_columns(games=pl.len().over(SIDE))
    length, sound = usual(games.unique(SIDE)["games"]), games.filter("is_sound")
    odd = sound.filter(pl.col("games") != length)
    odd = odd.with_columns(
        has=pl.Series([counted(n, "game") for n in odd["games"]], dtype=pl.String)
    )
    audit.note(odd, f"{{team!r}} has {{has}} in week {{week}}, where most nights have {length}")
    odd = sound.filter(pl.col("size") != size).group_by(*SIDE, *SPOT, "size", "games").agg("number")
    for row in odd.iter_slices(1):
        *_, bowlers, played, numbers = row.row(0)
        which = "" if len(numbers) == played else f"game {' and '.join(map(str, numbers))} of "
        gap = f"{counted(abs(size - bowlers), 'bowler')} {'short' if bowlers < size else 'over'}"
        has = f"it has {bowlers}, where most teams have {size}"
        audit.note(row, f"{{team!r}} is {gap} in {which}week {{week}}: {has}")


# Each match


def check_season(
    book: Book, entries: pl.DataFrame, matches: pl.DataFrame, latest: int | None
) -> None:
    """What only the weeks as played can show: the entries that count, and each week as paired."""
    options, audit = book.options, book.audit
    if book.schedule is not None:
        sides, scheduled = sides_in(book.entries), both_ways(matches)
        unplaced = sides.filter(~week.is_in(book.rolloffs)).join(scheduled, SIDE, "anti")
        if not book.is_playing.all():  # then it has its problem already
            plays = np.hstack([book.is_playing, np.ones((len(book.is_playing), 1), bool)])
            numbers = unplaced.select(place_among(team, book.teams)).to_series()
            unplaced = unplaced.filter(plays[unplaced["week"], numbers])
        check_unplaced(unplaced, book.teams, audit, has_schedule=book.has_schedule)
        played = scheduled.filter(week <= (-1 if latest is None else latest))
        counted_sides = book.sides.join(entries, SIDE, "semi")
        check_filled(played, sides, book)
        check_games_of_matches(counted_sides, entries, played, audit)
        note_idle_teams(book, scheduled)
    in_teams = entries.filter(team.is_not_null(), bowler.is_not_null())
    uses_average = score.is_null() | bool(options.handicap)
    audit.note(
        in_teams.filter(pl.col("average_used").is_null(), uses_average),
        "{bowler!r} is absent with no average, and counts as a vacancy",
    )
    if book.uses_recorded_handicaps:
        lacks = pl.all_horizontal(pl.col("handicap", "handicap_game").is_null())
        lacking = entries.filter(lacks, kind != "forfeit")
        audit.note(lacking, "no handicap is recorded, so this row counts without one")
    if book.roster is None:
        note_rare_names(book.entries, "bowler", audit)
        if not book.has_schedule:
            note_rare_names(book.entries, "team", audit)
    audit.ledger.assume(*assumptions_of(book, entries, latest))


def assumptions_of(book: Book, entries: pl.DataFrame, latest: int | None) -> list[str]:
    """What the figures rest on, beside the order of the weeks."""
    assumed, formula = [], book.options.handicap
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
    if rounds := [
        book.calendar.names[n] for n in book.rounds if latest is not None and n <= latest
    ]:
        assumed.append(
            f"the position round of week {', '.join(rounds)} is paired from today's scores"
        )
    return assumed


def check_pairs(matches: pl.DataFrame, audit: Audit) -> None:
    """`matches` has a row for each team in each match."""
    rivals = matches.group_by(SIDE).agg(pl.last(*SPOT), rivals=opponent.fill_null("a bye"))
    twice = rivals.filter(pl.col("rivals").list.len() > 1)
    twice = twice.with_columns(rivals=pl.Series(map(listed, twice["rivals"]), dtype=pl.String))
    audit.problem(twice, "{team!r} plays twice in week {week}: against {rivals}")
    itself = matches.filter(team == opponent).join(twice, SIDE, "anti")
    audit.problem(itself, "{team!r} plays itself in week {week}")


def check_filled(matches: pl.DataFrame, sides: pl.DataFrame, book: Book) -> None:
    """Of the weeks that count. A match that is blank, or has an After week, is postponed."""
    moved, audit = book.moved.select(*SIDE, is_moved=True), book.audit
    matches = matches.join(moved, SIDE, "left", maintain_order="left")
    matches = matches.with_columns(pl.col("is_moved").any().over(SPOT))
    missing = matches.filter(pl.len().over(SIDE) == 1).join(
        sides, SIDE, "anti", maintain_order="left"
    )
    if book.options.bye != "none":
        audit.note(
            missing.filter(opponent.is_null()), "{team!r} has no games for its bye in week {week}"
        )
    missing = missing.filter(team != opponent)
    is_postponed = (pl.len().over(SPOT) == 2) | pl.col("is_moved")
    audit.problem(
        missing.filter(~is_postponed),
        "the sheet has no games of {team!r} in week {week}; if they come later, give an After week",
    )
    audit.note(
        missing.filter(is_postponed).unique(SPOT, keep="first"),
        "{team!r} against {opponent!r} in week {week} has no games, and is taken as postponed",
    )


def check_order(book: Book, waiting: pl.DataFrame, latest: int | None) -> None:
    """Of the entries that do not count yet, since the season has not come so far."""
    sides = sides_in(waiting.filter((kind == "bowled").any().over(SIDE))).join(
        book.sides, SIDE, "semi"
    )
    unplaced, last = (
        sides.filter(after.is_null()),
        "0" if latest is None else book.calendar.names[latest],
    )
    book.audit.note(
        sides.drop_nulls("after"),
        "the games of {team!r} in week {week} wait for their After week to come",
    )
    beyond = "the games of {team!r} in week {week} wait, as that week is beyond the latest"
    if not book.options.handicap:
        book.audit.note(unplaced, beyond)
        return
    book.audit.problem(
        unplaced.with_columns(last=pl.lit(last)),
        beyond + ". If they were bowled ahead, type {last} under After week. If the week's other "
        "matches were postponed, give each of those an After week",
    )


def note_idle_teams(book: Book, scheduled: pl.DataFrame) -> None:
    """A schedule that lists no byes leaves out one team each week, and that is no slip."""
    least = 1 if scheduled["opponent"].has_nulls() else 2
    for (number,), rows in (
        scheduled.partition_by("week", as_dict=True).items() if book.has_schedule else []
    ):
        idle = sorted({*compress(book.teams, book.is_playing[number])} - {*rows["team"]})
        if len(idle) >= least:
            first = rows.head(1).with_columns(idle=pl.lit(listed(idle)))
            book.audit.note(first, "week {week} has no match and no bye for {idle}")


def check_games_of_matches(
    sides: pl.DataFrame, entries: pl.DataFrame, matches: pl.DataFrame, audit: Audit
) -> None:
    sound = sides.filter("is_sound")
    games = entries.join(sound, SIDE, "semi").select(*SIDE, "number").unique()
    theirs = matches.select(*SIDE, "opponent").join(
        games.rename({"team": "opponent"}), ["week", "opponent"]
    )
    lacking = theirs.join(games, [*SIDE, "number"], "anti").join(sound, SIDE)
    audit.problem(lacking, "{team!r} has no game {number} in week {week}, but its opponent has")


def check_unplaced(
    sides: pl.DataFrame, teams: Sequence[str], audit: Audit, *, has_schedule: bool
) -> None:
    """Of the sides that have no match."""
    if not has_schedule:
        audit.problem(sides, "{team!r} has no opponent in week {week}")
        return
    is_known = is_among(team, teams)
    lacks = "the schedule has no match for {team!r} in week {week}"
    audit.problem(sides.filter(is_known), f"{lacks}; for a week off, its opponent is Bye")
    unknown = with_hints(sides.filter(~is_known), "team", teams)
    audit.problem(unknown, "the schedule has no team named {team!r}{hint}")


def with_hints(rows: pl.DataFrame, column: str, known: Sequence[str]) -> pl.DataFrame:
    """The rows with a `hint`: the known name that is nearest to this column's, if any is near."""
    hints = {
        name: "".join(f"; did you mean {near!r}?" for near in get_close_matches(name, known, 1))
        for name in rows[column].unique()
    }
    return rows.with_columns(hint=pl.Series(map(hints.get, rows[column]), dtype=pl.String))


# Likely typing slips


def near_spellings(name: str) -> Iterator[str]:
    """Two names share one of these if a letter is wrong, missing or swapped, or the words are."""
    text = name.casefold()[:LONGEST_NAME]
    yield " ".join(sorted(re.findall(r"\w+", text))) or text
    for n in range(len(text) + 1):
        yield f"{text[:n]}?{text[n + 1 :]}"
        yield f"{text[:n]}?{text[n:]}"
        yield f"{text[:n]}({''.join(sorted(text[n : n + 2]))}){text[n + 2 :]}"  # in either order


def a_slip_apart(names: Iterable[str]) -> set[tuple[str, str]]:
    sharing = defaultdict(set)
    for name in names:
        for spelling in near_spellings(name):
            sharing[spelling].add(name)
    groups = (group for group in sharing.values() if len(group) <= MOST_ALIKE)
    return {pair for group in groups for pair in permutations(group, 2)}


def is_numbering(one: str, other: str) -> bool:
    return re.sub(r"\d", "0", one) == re.sub(r"\d", "0", other)


def note_rare_names(entries: pl.DataFrame, column: str, audit: Audit) -> None:
    """Note each rare name that is like a commoner one, which is missing on just those nights."""
    rows = entries.filter(kind != "blank").with_columns(name=column).drop_nulls("name").sort(SPOT)
    names = rows.group_by("name", maintain_order=True).agg(
        pl.first(*SPOT), weeks=week.unique(), teams=team.unique()
    )
    place = {name: n for n, name in enumerate(names["name"])}
    weeks, teams = (
        dict(zip(place, map(set, names[c].to_list()), strict=True)) for c in ("weeks", "teams")
    )
    for rare, common in a_slip_apart(place):
        few, many = len(weeks[rare]), len(weeks[common])
        is_rarer = few < many or (few == many and place[rare] > place[common])
        if few > RARE_NIGHTS or not is_rarer or weeks[rare] & weeks[common]:
            continue
        # Numbered names are all alike, so it takes a regular of the same team to raise a doubt.
        is_regular = (teams[rare] & teams[common]) - {None} and many > RARE_NIGHTS
        if is_regular or not is_numbering(rare, common):
            row = names[place[rare]].with_columns(common=pl.lit(common))
            nights = counted(many, "other night")
            audit.doubt(row, f"{{name!r}} may be a slip for {{common!r}}, with {nights}")


def note_unlikely_averages(
    entries: pl.DataFrame, entering: dict[str, int | None], book: Book
) -> None:
    """Note each entering average that its bowler's first games all but rule out."""
    if not any(entering.values()):
        return
    games = entries.lazy().filter(kind == "bowled").sort(night, maintain_order=True)
    first = score.head(FIRST_GAMES)
    starts = games.group_by("bowler").agg(mean=first.mean(), games=first.len()).collect()
    starts = starts.with_columns(
        average=pl.Series(map(entering.get, starts["bowler"]), dtype=pl.Int32)
    )
    spread = (SUMMER_SPREAD**2 + GAME_SPREAD**2 / pl.col("games")).sqrt()
    widest_gap = NormalDist().inv_cdf(1 - RULED_OUT) * spread * top_score(book.options.rules)
    unlikely = starts.filter((pl.col("average") - pl.col("mean")).abs() > widest_gap)
    if unlikely.is_empty():
        return
    tables = [table for table in (book.roster, entries) if table is not None]
    written = pl.concat(table.select(*SPOT, "bowler", "average") for table in tables)
    rows = written.join(unlikely, ["bowler", "average"], maintain_order="left")
    book.audit.doubt(
        rows.unique("bowler", keep="first"),
        "an entering average of {average} is very unlikely for {bowler!r}, whose first games "
        "average {mean:.0f}",
    )


def note_unlikely_games(entries: pl.DataFrame, forecaster: Forecaster, audit: Audit) -> None:
    """A forecast all but ignores one stray game, so it can judge the games that it rests on."""
    for bowlers, chances in forecaster.everyone():
        tails = np.minimum(chances.cumsum(axis=1), chances[:, ::-1].cumsum(axis=1)[:, ::-1])
        names = forecaster.history.names[bowlers].to_frame("bowler").with_row_index("nth")
        games = entries.filter(kind == "bowled").join(
            names.with_columns(about=mean_score(chances)), "bowler"
        )
        audit.doubt(
            games.filter(tails[games["nth"], games["score"]] < RULED_OUT),
            "{score} in game {number} is very unlikely for {bowler!r}, who bowls about {about:.0f}",
        )
