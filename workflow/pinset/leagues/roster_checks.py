"""The audit's checks of the entries and the schedule against the roster."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import polars as pl

from pinset.leagues.book import Book
from pinset.leagues.entries import SIDE, is_among, made_bad
from pinset.leagues.findings import SPOT, Findings
from pinset.leagues.likely_slips import a_slip_apart, is_numbering, with_hints
from pinset.leagues.schedule import both_ways

week = pl.col("week")
team = pl.col("team")
bowler = pl.col("bowler")
kind = pl.col("kind")
is_entered = kind != "blank"


def checked_against_roster(
    entries: pl.DataFrame, roster: pl.DataFrame, findings: Findings
) -> pl.DataFrame:
    """Check the entries' teams and names against the roster, and return the entries updated.

    A bowler who is not on the team's roster in that week is marked as a `substitute`.

    An entry becomes bad in three cases. The roster lacks its team; its name looks like a slip for a
    name on the roster; or its bowler's row of the roster has a problem. The first two are added to
    the `findings` as problems. A name that looks like a slip becomes null.
    """
    teams = roster["team"].drop_nulls().unique().to_list()
    # A team that has no bowler of its own, such as Bye, needs no roster.
    is_unlisted = is_entered & ~is_among(team, teams) & bowler.is_not_null().any().over("team")
    rows = entries.filter(is_unlisted).unique(SIDE, keep="first", maintain_order=True)
    findings.problem(with_hints(rows, "team", teams), "the roster has no team named {team!r}{hint}")

    entries = with_names_meant(entries, roster)
    is_slip = is_entered & pl.col("meant").is_not_null()
    findings.problem(
        entries.filter(is_slip),
        "{bowler!r} is on no roster; did you mean {meant!r}? If not, give them a row of the "
        "roster, with no team for a substitute",
    )

    series = [*SIDE, "bowler"]
    on_roster = entries.select(series).unique().join(roster, ["team", "bowler"])
    in_their_weeks = on_roster.filter(week.is_between("first_week", "last_week"))
    regulars = in_their_weeks.select(*series, is_regular=True).unique()
    entries = entries.join(regulars, series, "left", maintain_order="left")
    is_in_doubt = is_entered & is_among(bowler, roster.filter(~pl.col("is_sound"))["bowler"])
    return entries.with_columns(
        made_bad(is_unlisted | is_slip | is_in_doubt),
        bowler=pl.when(~is_slip).then(bowler),
        substitute=bowler.is_not_null() & (pl.col("substitute") | pl.col("is_regular").is_null()),
    ).drop("meant", "is_regular")


def with_names_meant(entries: pl.DataFrame, roster: pl.DataFrame) -> pl.DataFrame:
    """Return the entries with a column `meant`, which suggests a name for each likely slip.

    For example, if the scores have Jon and the roster has John, `meant` is John. Only a team-mate
    or one of the roster's substitutes is suggested. `meant` is null for a name that is on the
    roster, or is like none of those.
    """
    members = set(roster.select("team", "bowler").drop_nulls("bowler").iter_rows())
    is_stranger = is_entered & ~is_among(bowler, roster["bowler"].drop_nulls())
    who = ["team", "bowler", "substitute"]
    strangers = entries.filter(is_stranger).select(who).unique()
    alike = defaultdict(list)
    if len(strangers):
        names = {*strangers["bowler"], *roster["bowler"].drop_nulls()}
        for name, other in sorted(a_slip_apart(names)):
            alike[name].append(other)

    def name_meant(own_team: str, name: str, is_substitute: bool) -> str | None:
        """Return the team-mate, or else the roster's substitute, whose name is like this one.

        A bowler whom the sheet marks as a substitute is not taken for a team-mate. Nor is Sub 2
        taken for Sub 1.
        """
        if not is_substitute:
            for other in alike[name]:
                if (own_team, other) in members:
                    return other
        for other in alike[name]:
            if (None, other) in members and not is_numbering(other, name):
                return other
        return None

    meant = [
        name_meant(row["team"], row["bowler"], row["substitute"])
        for row in strangers.iter_rows(named=True)
    ]
    slips = strangers.with_columns(meant=pl.Series(meant, dtype=pl.String))
    return entries.join(slips, who, "left", maintain_order="left")


def checked_against_weeks(entries: pl.DataFrame, book: Book) -> pl.DataFrame:
    """Return the entries, marking as bad any from before a team joined or after it withdrew.

    The roster's First week and Last week say when a team joins and withdraws. Each bad entry is
    added to the book's findings as a problem. A roll-off's entries are not checked.
    """
    numbers, teams = np.nonzero(~book.is_playing)
    away = pl.DataFrame({"week": numbers, "team": pl.Series(book.teams, dtype=pl.String)[teams]})
    away = (
        away.cast({"week": pl.UInt32}).filter(~week.is_in(book.rolloffs)).with_columns(is_away=True)
    )
    entries = entries.join(away, SIDE, "left", maintain_order="left")
    is_astray = pl.col("is_away").is_not_null() & (kind != "blank")
    book.findings.problem(
        entries.filter(is_astray),
        "{team!r} has games in week {week}, which is outside the roster's First week and Last week",
    )
    return entries.with_columns(made_bad(is_astray)).drop("is_away")


def check_scheduled_teams(
    schedule: pl.DataFrame, teams: Sequence[str], roster: pl.DataFrame, findings: Findings
) -> None:
    """Add to the `findings` each team that is in the schedule or the roster, but not in both.

    `teams` are the names of the schedule's teams. A scheduled team that the roster lacks is a
    problem. A team on the roster that has no match gets only a note.
    """
    on_roster = roster.drop_nulls("team").unique("team", keep="first", maintain_order=True)
    unlisted = both_ways(schedule).filter(is_among(team, teams), ~is_among(team, on_roster["team"]))
    unlisted = unlisted.filter(~team.str.contains("(?i)^bye$")).unique("team", keep="first")
    hinted = with_hints(unlisted, "team", on_roster["team"].to_list())
    findings.problem(hinted, "the roster has no team named {team!r}{hint}")
    findings.note(
        on_roster.filter(~is_among(team, teams)).select(*SPOT, "team"),
        "the schedule has no match for {team!r}",
    )
