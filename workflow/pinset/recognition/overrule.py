"""Overruling a table's headings by its cells, where the headings fall short.

Start at `put_to_the_proof`. It keeps three rules:

1. A header never makes a file harder to read: a reading that the rules of bowling prove is taken.
2. A reading that finishes no game, and leaves columns of balls unread, is refused.
3. Advice is tried on the first rows before it is given.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile

from pinset.bowling.tape import SPARE
from pinset.errors import InputError
from pinset.files.roles import UNHEADED, Places
from pinset.options import Options
from pinset.recognition.headings import (
    IN_TURNS,
    OTHER_FIGURES,
    places_like,
)
from pinset.recognition.proof import Search
from pinset.recognition.proposal import (
    GAME_ROLES,
    Proposal,
    is_game_number,
    layout_found,
    proposal_for,
    propose,
)
from pinset.recognition.trial import Candidate, Trial


def put_to_the_proof(proposal: Proposal, options: Options) -> tuple[Proposal, str | None]:
    """Give each column a role by its heading, unless other columns make more complete games.

    `proposal` begins with only the roles that the user gave. Return the finished proposal, with its
    layout if the cells overruled the headings, or else with None.

    A table that makes complete games in two different ways is refused.
    """
    # A refusal of the headings waits, since the cells may yet prove a reading.
    refusal = None
    try:
        propose(proposal, None)
    except InputError as error:
        refusal = error
    by_headings = None if refusal else candidate_of(proposal)
    search = search_beside(proposal)
    trial = search.try_candidate(by_headings) if by_headings else None
    trials = rival_trials(search, trial, proposal)
    if proved := search.proved(trials):
        best, *rivals = (each.candidate for each in proved)
        if rivals:
            raise two_readings(proposal, best, rivals)
        best = Candidate(best.layout, search.bowler_beside(best) | best.places)
        return proved_proposal(proposal, best, options), best.layout
    if refusal:
        raise refusal
    if not (trial and trial.complete):
        check_no_balls_are_left(proposal, search, by_headings, trials)
    return proposal, None


def candidate_of(proposal: Proposal) -> Candidate | None:
    """Return the proposal's layout and roles as a Candidate, so that its balls can be played.

    Return None if the proposal has found no games, or only their totals.
    """
    evidence = proposal.evidence
    layout = layout_found(proposal, None)
    if layout is None or not proposal.has_balls():
        return None
    candidate = Candidate(layout, proposal.places)
    first = candidate.columns[0]
    if candidate.role == "game" and evidence.holds_totals(first) and not evidence.has_games(first):
        return None
    return candidate


def search_beside(proposal: Proposal) -> Search:
    """Return a Search for balls, among the columns that are not known to hold something else.

    Columns such as the bowler's and the date's are left out of the search, as are those that the
    user named. Columns that the proposal took for games or totals, by their headings, are searched
    too.
    """
    about_games = {*GAME_ROLES, "series", "running", "handicap_game", UNHEADED}
    known = {
        role: places
        for role, places in proposal.places.items()
        if role not in about_games or role in proposal.chosen
    }
    if proposal.evidence.table.header:
        for place in places_like(proposal.headings, "game"):
            if proposal.evidence.holds(place, is_game_number):
                known.setdefault("game_number", (place,))
    taken = {place for places in known.values() for place in places}
    free = [place for place in range(len(proposal.headings)) if place not in taken]
    return Search(proposal.evidence, free, known)


def rival_trials(search: Search, headed: Trial | None, proposal: Proposal) -> list[Trial]:
    """Return trials of other columns that may hold the balls, in case the headings mislead.

    `headed` is the trial of the columns that the headings name, or None if they name no balls.
    `search` makes the other trials, and `proposal` has the roles that the headings gave.

    A trial is returned only if more of its rows are in complete games than those of `headed` are.
    The exception is when `headed` reads one ball from each row, and its numbers are so low that any
    order of them is legal. For example, a column headed Ball may just count 1, 2, 1, 2.
    """
    if headed is None:
        is_series = len(proposal.places.get("game", ())) > 1
        return search.trials(in_turns=not is_series)
    table = search.table
    role = headed.candidate.role
    columns = headed.candidate.columns
    runs_past_header = columns[-1] + 1 == table.headed_width and table.headed_width < table.width
    if role == "game" and (headed.complete or runs_past_header):
        return []
    if headed.is_mostly_complete and not table.header:
        return []  # that reading was by the cells already
    # Ball may head each ball's number, and 1, 2, 1, 2 … makes legal games.
    is_doubtful = headed.candidate.layout == "ball-rows" and headed.chance() == 1
    all_are_complete = bool(headed.games) and len(headed.complete) == len(headed.games)
    if all_are_complete and not is_doubtful:
        return []
    if role == "game" or len(columns) == 1:
        trials = search.trials(in_turns=True)
    else:
        trials = trials_that_keep_every_ball(search, headed)
    return [trial for trial in trials if is_doubtful or trial.complete_rows > headed.complete_rows]


def trials_that_keep_every_ball(search: Search, headed: Trial) -> list[Trial]:
    """Return the trials that read all the columns that the headings call balls, and perhaps more.

    `headed` is the trial of just those columns. A trial that dropped one of them could make a game
    with too many balls look complete. With no header, though, columns at the start that only number
    the rows may be dropped.
    """
    columns = headed.candidate.columns
    if not search.table.header:
        columns = tuple(dropwhile(search.evidence.numbers_rows, columns))
    # The same columns as a grid are no rival: numbered balls settle each row's filler themselves.
    as_grid = Candidate("frame-balls", {"frame_ball": headed.candidate.columns})
    in_turns = headed.candidate.layout in IN_TURNS or not headed.complete
    return [
        trial
        for trial in search.trials(in_turns=in_turns)
        if set(columns) <= set(trial.candidate.columns) and trial.candidate != as_grid
    ]


def roles_by_number(places: Places) -> dict[str, list[str]]:
    """Return each role's columns as a user would type them: counted from 1, and not from 0.

    >>> roles_by_number({"ball": (2, 3)})
    {'ball': ['3', '4']}
    """
    return {role: [str(place + 1) for place in columns] for role, columns in places.items()}


def flags_for(candidate: Candidate) -> str:
    """Return the flags that give a candidate's roles, such as `--role frame=2,3,4`."""
    roles = roles_by_number(candidate.places)
    return " ".join(f"--role {role}={','.join(columns)}" for role, columns in roles.items())


def proved_proposal(headed: Proposal, proved: Candidate, options: Options) -> Proposal:
    """Return a new proposal, made as if the user had given the roles that a trial has proved.

    `proved` is the candidate under which the first rows make complete games. The result takes the
    place of `headed`, the proposal by the headings, and has a note that tells the user which
    columns were taken.
    """
    roles = {**(options.roles or {}), **roles_by_number(proved.places)}
    proposal = proposal_for(headed.evidence, replace(options, roles=roles))
    propose(proposal, proved.layout)
    taken = "; ".join(
        f"{proposal.listed(places, most=3)} as {role}" for role, places in proved.places.items()
    )
    proposal.assumed.append(f"took {taken}, since the first rows then make complete games")
    return proposal


def two_readings(proposal: Proposal, best: Candidate, rivals: Sequence[Candidate]) -> InputError:
    """Return the error for a table whose columns make complete games in more than one way.

    Its message gives the flags with which the user can choose between `best` and its `rivals`.
    """
    if all(candidate.layout == "game" for candidate in (best, *rivals)):
        places = sorted(candidate.columns[0] for candidate in (best, *rivals))
        columns = ",".join(str(place + 1) for place in places)
        return InputError(
            f"there are different games under {proposal.listed(places)}. Add --role game={columns} "
            f"if they are one bowler's, or --role bowler_game={columns} if each heading is a bowler"
        )
    return InputError(
        f"the balls under {proposal.listed(best.columns, most=3)} are not the only ones that make "
        f"games. Say which are meant, with {flags_for(best)} or {flags_for(rivals[0])}"
    )


def unread_balls(proposal: Proposal, search: Search, headed: Candidate | None) -> list[int]:
    """Return the columns that look as if they held balls, but that the headings leave unread.

    `headed` is how the headings read the balls, or None if they name none. A blank column is left
    out, and so is one with a heading such as Lane.
    """
    read = headed.columns if headed else ()
    explained = {*read, *places_like(proposal.headings, OTHER_FIGURES)}
    return [
        place
        for place in search.like_balls
        if place not in explained and proposal.evidence.cells(place)
    ]


def takes_numbers_for_games(proposal: Proposal) -> bool:
    """Say whether the proposal has mistaken a column of game numbers for the games themselves.

    That happens under a heading such as Game, with cells such as 1, 2 and 3.
    """
    evidence = proposal.evidence
    games = proposal.places.get("game", ())
    if len(games) != 1 or evidence.table.width > evidence.table.headed_width:
        return False  # it may be the first ball of a game that runs past the header
    return evidence.holds(games[0], is_game_number) and not evidence.holds_totals(games[0])


def check_no_balls_are_left(
    proposal: Proposal, search: Search, headed: Candidate | None, trials: Sequence[Trial]
) -> None:
    """Refuse a table that seems to have balls in columns that would not be read.

    This is for a table whose headings led to no complete game. `headed` has the columns that the
    headings call balls, or is None. `search` knows which columns look like balls, and `trials` are
    its attempts to score them.

    Small numbers may be anything, so the unread columns are taken for balls only in three cases.
    There are several of them, and one has a spare's `/`. Or there are several, and the table
    numbers its frames but no heading names its balls. Or the column that was taken for games holds
    only game numbers.

    If one of `trials` has a spare's `/` and no faulty game, the error gives the flags that choose
    its columns. That error is also raised when the headings led to no columns of games at all.
    """
    unread = unread_balls(proposal, search, headed)
    has_spares = any(search.has_marks(place, SPARE) for place in unread)
    has_bare_frames = "frame_number" in proposal.places and headed is None
    has_grid_of_balls = len(unread) > 1 and (has_spares or has_bare_frames)
    is_wrong = has_grid_of_balls or (bool(unread) and takes_numbers_for_games(proposal))
    if not is_wrong and layout_found(proposal, None):
        return
    # Advice is tried first: under it, the first rows have marks, and not one problem.
    legal = [trial for trial in trials if trial.has_spare_marks and not trial.faults]
    if legal:
        best = max(legal, key=lambda trial: len(trial.candidate.columns)).candidate
        raise InputError(
            f"there are balls under {proposal.listed(best.columns, most=3)}, but too few complete "
            f"games to be sure of them. If those are the games, add {flags_for(best)}"
        )
    if is_wrong:
        seen = (
            f"there seem to be balls under {proposal.listed(unread, most=3)}, but no complete games"
        )
        flags = "--role ball=COLUMN,... or --role frame=COLUMN,..., or --role ignore=COLUMN"
        raise InputError(proposal.with_advice(seen, flags))
