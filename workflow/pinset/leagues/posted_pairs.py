"""Posted pairs stand: a position round that has games keeps the pairs that were posted.

The pairs of a position round follow from the standings. So a score that is mended later could
pair the round anew, and score teams against others that they never met.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import polars as pl

from pinset.errors import InputError
from pinset.files.atomic import Pathlike
from pinset.leagues.posted import (
    NotComparableError,
    Posting,
    posted_beside,
    read_posting,
)
from pinset.leagues.schedule import BYE, PLACE
from pinset.leagues.season import Season

Pair = tuple[str, str]


def check_posted_pairs(book: Pathlike, season: Season) -> list[str]:
    """Raise an InputError if a bowled position round now has other matches than were posted.

    That can happen when a mended score changes the standings. The posting is the workbook that
    `pinset post` wrote beside the `book`. If there is none, nothing is checked.

    Return a list of notes, which is empty unless that posting cannot be compared with the season.
    """
    path = posted_beside(book)
    if not rounds_with_games(season) or not Path(path).is_file():
        return []
    try:
        posting = read_posting(path, season)
    except NotComparableError as reason:
        return [f"the position rounds are not checked against {path}, because {reason}"]
    refusals = list(rounds_paired_anew(posting, season))
    if refusals:
        raise InputError(f"the pairs that {path} has posted stand. {'. '.join(refusals)}")
    return []


def rounds_with_games(season: Season) -> list[int]:
    """Return the weeks of the position rounds in which anyone has bowled."""
    if not season.book.rounds:
        return []
    begun = set(season.book.entries.filter(pl.col("kind").is_in(["bowled", "bad"]))["week"])
    return [week for week in season.book.rounds if week in begun]


def rounds_paired_anew(posting: Posting, season: Season) -> Iterator[str]:
    """Yield an error message for each bowled position round whose matches have since changed.

    A mended score can change the standings, and so pair the `season`'s teams differently from the
    earlier `posting`. Each message gives the posted matches, for the secretary to type into the
    schedule.
    """
    for week in rounds_with_games(season):
        posted, present = posted_pairs(posting, season, week), present_pairs(season, week)
        if differ(posted, present, season):
            yield (
                f"The position round of week {season.book.calendar.names[week]} would be paired "
                f"anew: on the schedule, type over its places the posted pairs, {in_words(posted)}"
            )


def lanes_paired_anew(posting: Posting, season: Season) -> Iterator[str]:
    """Yield a line of news for each position round to come whose pairs differ from those posted.

    No one has bowled such a round yet, so the change is allowed. The line gives the week, the pairs
    in the earlier `posting`, and the pairs that the `season` has now.
    """
    for week in sorted(set(season.book.rounds) - set(rounds_with_games(season))):
        posted, present = posted_pairs(posting, season, week), present_pairs(season, week)
        if differ(posted, present, season):
            name = season.book.calendar.names[week]
            yield f"week {name}, pairs: {in_words(posted)} is now {in_words(present)}"


def posted_pairs(posting: Posting, season: Season, week: int) -> list[Pair]:
    """Return the two teams' names in each match of a week, by an earlier posting's schedule.

    `week` is an index in the season's calendar. It may have been past or still to come when the
    posting was made.
    """
    name = season.book.calendar.names[week]
    rows = [row for row in posting.tables["schedule"] if row["week"] == name]
    return [(row["team"], row["opponent"]) for row in rows]


def present_pairs(season: Season, week: int) -> list[Pair]:
    """Return the two teams' names in each match of a week, by the season's present schedule.

    `week` is an index in the calendar. A team with no opponent is paired with "Bye".
    """
    matches = season.matches.filter(week=week)
    return [(team, opponent or BYE) for team, opponent in matches["team", "opponent"].rows()]


def differ(posted: Sequence[Pair], present: Sequence[Pair], season: Season) -> bool:
    """Say whether a position round's matches have changed since they were posted.

    `posted` and `present` have the two names in each match, then and now. The order of the matches,
    and of a match's teams, does not matter. The answer is no if either list is empty, or still has
    a place such as "1st" instead of a team.
    """
    if not (is_paired(posted, season) and is_paired(present, season)):
        return False
    # A name that is in only one of the posting and the league may have been changed since.
    known = {team for pair in posted for team in pair} & {BYE, *season.book.teams}
    return meetings(posted, known) != meetings(present, known)


def is_paired(pairs: Sequence[Pair], season: Season) -> bool:
    """Say whether a week has matches, and all of their teams are known.

    `pairs` has the two names in each match. A position round's teams are not known while it still
    has a place, such as "1st", instead of a team's name.
    """
    others = {side for pair in pairs for side in pair} - set(season.book.teams)
    return bool(pairs) and not any(re.match(PLACE, side) for side in others)


def meetings(pairs: Sequence[Pair], known: Collection[str]) -> list[list[str]]:
    """Return the pairs sorted, so that two lists of the same matches compare as equal.

    `known` has the names that are in both the posting and the league. Any other name is made blank,
    so that a team which has only been renamed does not count as a different opponent.

    >>> meetings([("Owls", "Foxes"), ("Bats", "Elks")], known={"Owls", "Foxes", "Elks"})
    [['', 'Elks'], ['Foxes', 'Owls']]
    """
    return sorted(sorted(team if team in known else "" for team in pair) for pair in pairs)


def in_words(pairs: Sequence[Pair]) -> str:
    """Return some matches as text, such as "Owls against Foxes; Bats against Elks"."""
    return "; ".join(f"{team} against {opponent}" for team, opponent in pairs)
