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
    """Refuse the season if a position round that has been bowled now has other pairs than posted.

    The posting is the workbook that `pinset post` wrote beside the `book`, if there is one.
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
    """Yield a refusal for each bowled position round whose pairs now differ from those posted.

    Each refusal gives the posted pairs, for the secretary to type into the schedule.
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
    """Return a week's matches as they were posted, whether as results or as next week's lanes."""
    name = season.book.calendar.names[week]
    rows = [row for row in posting.tables["schedule"] if row["week"] == name]
    return [(row["team"], row["opponent"]) for row in rows]


def present_pairs(season: Season, week: int) -> list[Pair]:
    """Return a week's matches as the season now has them."""
    matches = season.matches.filter(week=week)
    return [(team, opponent or BYE) for team, opponent in matches["team", "opponent"].rows()]


def differ(posted: Sequence[Pair], present: Sequence[Pair], season: Season) -> bool:
    """Say whether a position round's pairs have changed since they were posted.

    The order of the matches, and of a match's teams, does not matter. A round whose places had no
    teams yet, either then or now, has not changed.
    """
    if not (is_paired(posted, season) and is_paired(present, season)):
        return False
    # A name that is in only one of the posting and the league may have been changed since.
    known = {team for pair in posted for team in pair} & {BYE, *season.book.teams}
    return meetings(posted, known) != meetings(present, known)


def is_paired(pairs: Sequence[Pair], season: Season) -> bool:
    """Say whether a week has matches, with no place such as `1st` still standing for a team."""
    others = {side for pair in pairs for side in pair} - set(season.book.teams)
    return bool(pairs) and not any(re.match(PLACE, side) for side in others)


def meetings(pairs: Sequence[Pair], known: Collection[str]) -> list[list[str]]:
    """Return the pairs sorted, so that two lists of the same matches compare as equal.

    A team that is not among the `known` names has been renamed, and cannot be told by its bowlers.
    It could be any such team, so its name is made blank.

    >>> meetings([("Owls", "Foxes"), ("Bats", "Elks")], known={"Owls", "Foxes", "Elks"})
    [['', 'Elks'], ['Foxes', 'Owls']]
    """
    return sorted(sorted(team if team in known else "" for team in pair) for pair in pairs)


def in_words(pairs: Sequence[Pair]) -> str:
    """Return some matches as text, such as "Owls against Foxes; Bats against Elks"."""
    return "; ".join(f"{team} against {opponent}" for team, opponent in pairs)
