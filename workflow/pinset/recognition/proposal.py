"""Giving a role to each column of a table of games, by the user's choices and then by heading.

Start at `propose`. It gives roles to the columns that the user has left free, by the steps that
follow it: who and when, then columns of balls, then columns of totals.
"""

import re
from collections.abc import Iterable, Sequence
from functools import partial

from pinset.bowling.notation import marks_in
from pinset.bowling.rules import ball_slots
from pinset.errors import InputError
from pinset.files.cells import is_date, whole_number
from pinset.files.names import (
    NO_HEADING,
    first_named,
    key,
    listed,
    made_room,
    numbered,
)
from pinset.files.roles import UNHEADED, Places, chosen_places, names_in
from pinset.options import Options
from pinset.recognition.evidence import Evidence, most
from pinset.recognition.headerless import guessed_headings
from pinset.recognition.headings import (
    ADDED,
    AVERAGE,
    BALL,
    BALL_ROLES,
    BOWLER_GAME_FLAG,
    ENTERING_AVERAGE,
    FRAME_BALL,
    GAME_FLAG,
    GAME_NAMES,
    HANDICAP,
    HANDICAP_GAME,
    HANDICAP_SERIES,
    IN_TURNS,
    LEAGUE,
    MERGED_NAMES,
    NAMES,
    NUMBERED_BALL,
    NUMBERED_FRAME,
    NUMBERED_GAME,
    ONE_COLUMN,
    OTHER_FIGURES,
    ROLES,
    RUNNING,
    SCRATCH_SERIES,
    TEAM_NUMBERS,
    TOTAL_NAMES,
    TURN_NAMES,
    Basis,
    ask_for,
    is_no_frame,
    name_places,
    places_like,
    spelled_out,
)

TAKEN = "?taken"
"""Stands for the heading of a column that has its role, so that no pattern finds it again."""
GAME_NUMBER = r"(?i)(?:game|gm?|no\.?|#)?\s*\d{1,6}"
"""Matches a cell that numbers a game, such as `2`, `#2` or `Game 2`."""
GAME_ROLES = {"game", "bowler_game", "score", *BALL_ROLES}
"""The roles of the columns that hold the games themselves, as balls or as totals."""
BALL_PATTERNS = {
    "frame_ball": FRAME_BALL,
    "ball": NUMBERED_BALL,
    "frame": NUMBERED_FRAME,
}
"""For each role of columns of balls, the pattern of its headings. They are tried in this order."""


class Proposal:
    """The roles that a table's columns have been given so far.

    A column with no role yet is "free". Each step of `propose` gives roles to some free columns.
    """

    def __init__(self, evidence: Evidence, headings: Sequence[str], chosen: Places) -> None:
        """Begin with the roles that the user has `chosen`, and every other column free."""
        self.evidence = evidence
        self.rules = evidence.rules
        self.headings = headings
        """Each column's heading, as messages and the output show it."""
        self.free_headings = spelled_out(headings, self.rules)
        """The headings in which the steps search. A column that has a role shows `TAKEN`."""
        self.chosen = chosen
        self.places: Places = {}
        """The columns of each role so far."""
        self.assumed: list[str] = []
        """Notes that tell the user what was assumed."""
        self.unsettled: list[str] = []
        """Doubts that only the user can settle."""
        for role, places in chosen.items():
            self.give(role, places)

    def give(self, role: str, places: Iterable[int | None]) -> None:
        """Give a role to the columns at `places`, passing over any None among them.

        Nothing happens if the role already has columns, so the user's choice stands.
        """
        found = tuple(place for place in places if place is not None)
        if found and role not in self.places:
            self.places[role] = found
            for place in found:
                self.free_headings[place] = TAKEN

    def free(self) -> list[int]:
        """Return the columns that have no role yet."""
        return [place for place, name in enumerate(self.free_headings) if name != TAKEN]

    def first(self, keys: Iterable[str]) -> int | None:
        """Return the place of the free column whose heading comes earliest in `keys`, or None.

        `keys` are headings in order of preference, without letter case or spaces, such as
        "teamname".
        """
        return first_named(self.free_headings, keys)

    def like(self, pattern: str) -> list[int]:
        """Return the columns without a role whose headings match a regular expression.

        Each heading is first spelt as a key, so `Team Name` is matched as `teamname`.
        """
        return places_like(self.free_headings, pattern)

    def has_balls(self) -> bool:
        """Say whether columns of balls, of frames or of whole games have been found."""
        return any(role in self.places for role in ("game", *BALL_ROLES))

    def listed(self, places: Iterable[int], most: int = 8) -> str:
        """Return the headings of these columns, quoted for a message; at most `most` are shown."""
        return listed((self.headings[place] for place in places), most)

    def with_advice(self, doubt: str, flags: str) -> str:
        """Return a message that states a doubt, and asks the user to settle it with `flags`."""
        return f"{doubt}. {ask_for(flags, self.headings, self.evidence.table.sample)}"


def proposal_for(evidence: Evidence, options: Options) -> Proposal:
    """Begin a proposal with the roles that the user has given."""
    table = evidence.table
    names = made_room(table.names if table.header else headerless_names(evidence, options), ADDED)
    return Proposal(evidence, names, users_choice(options, names))


def layout_found(proposal: Proposal, wanted: str | None) -> str | None:
    """Return the layout that the proposal's roles amount to, or None if they give no games.

    `wanted` is the layout that the user asked for or the cells proved, if there is one.
    """
    places = proposal.places
    if "bowler_game" in places:
        return "bowlers"
    if is_in_turns(proposal, wanted):
        return "ball-rows" if len(places.get("ball", ())) == 1 else "frame-rows"
    for role, layout in BALL_ROLES.items():
        if role in places:
            return layout
    if games := places.get("game"):
        is_numbered = re.fullmatch("|".join(NUMBERED_GAME), key(proposal.headings[games[0]]))
        is_series = len(games) > 1 or (is_numbered and wanted != "game")
        return "series" if is_series else "game"
    has_totals = "score" in places or "running" in places
    return "totals" if has_totals and wanted in (None, "totals") else None


# What the user has said.


def users_choice(options: Options, names: Sequence[str]) -> Places:
    """Return the columns of each role that the user gave with `--role`, `--by` or `--column`.

    `names` are the table's headings. Choices that cannot go together are refused.
    """
    if options.column and options.layout not in (None, "game", "totals"):
        raise InputError(f"--column goes with the layouts game and totals, not {options.layout}")
    column = "score" if options.layout == "totals" else "game"
    chosen = chosen_places(options, names, ROLES, by="bowler", column=column)
    for role in ONE_COLUMN:
        if len(chosen.get(role, ())) > 1:
            raise InputError(f"the role {role} takes one column; for several games, use game")
    kinds = sorted(chosen.keys() & (GAME_ROLES - {"score"}))
    if len(kinds) > 1:
        raise InputError(f"the roles {' and '.join(kinds)} do not go together; choose one")
    return chosen


def roles_chosen_by_number(options: Options, width: int) -> Places:
    """Return the columns of each role that the user gave by number, as in `--role game=2,3`.

    The user counts from 1, and the result from 0. A role that the user gave by heading is left out.
    `width` is the number of columns in the table.
    """
    roles: dict[str, list[str]] = {}
    if options.by:
        roles["bowler"] = [options.by]
    if options.column:
        roles["score" if options.layout == "totals" else "game"] = [options.column]
    roles.update(options.roles or {})
    by_number = {role: columns for role, columns in roles.items() if not names_in({role: columns})}
    stand_in_headings = [f"column_{place + 1}" for place in range(width)]
    return users_choice(Options(roles=by_number), stand_in_headings)


def headerless_names(evidence: Evidence, options: Options) -> list[str]:
    """Return a heading for each column of a table that has no header.

    A column that the user gave a role by its number is named after that role, such as `game2`.
    The other columns are named after what their cells hold.
    """
    width = evidence.table.width
    chosen = roles_chosen_by_number(options, width)
    taken = {}
    for role, places in chosen.items():
        for number, place in enumerate(places, 1):
            taken[place] = role if len(places) == 1 else f"{role}{number}"
    # In a wide table, there may still be balls to find beside the user's column of scores.
    has_only_scores = "score" in chosen and width < evidence.rules.frames
    games_chosen = has_only_scores or any(role in chosen for role in GAME_ROLES - {"score"})
    names = guessed_headings(evidence, options.layout, taken, games_chosen=games_chosen)
    for place, name in taken.items():
        names[place] = f"column_{place + 1}" if name.startswith("ignore") else name
    return names


# Proposing a role for each column that is still free.


def propose(proposal: Proposal, layout: str | None) -> None:
    """Give roles to the proposal's free columns, by their headings and their first cells.

    `layout` is the one to look for. If it is None, the first layout that fits is used.
    """
    games_chosen = bool(GAME_ROLES & proposal.places.keys())
    propose_who_and_when(proposal)
    if "bowler_game" in proposal.places or layout == "bowlers":
        check_bowlers_columns(proposal)
    else:
        propose_numbered_balls(proposal, layout)
        propose_ball_in_each_row(proposal, layout)
        if not proposal.has_balls():
            propose_games_in_cells(proposal, layout)
        if len(proposal.places.get("game", ())) > 1:
            propose_recorded_series(proposal)
            drop_the_nights_own_mean(proposal)
        elif not is_in_turns(proposal, layout):
            propose_recorded_score(proposal)
    evidence = proposal.evidence
    numbering = [place for place in proposal.like("game") if evidence.holds(place, is_game_number)]
    proposal.give("game_number", numbering)
    proposal.give(UNHEADED, columns_to_watch(proposal, games_chosen=games_chosen))


def columns_to_watch(proposal: Proposal, *, games_chosen: bool) -> list[int]:
    """Return the columns without a role in which a game could go unnoticed further down the file.

    They are those with no heading, and those that are blank in all the first rows. Later, a cell
    there that could be data is reported as a problem.

    `games_chosen` says that the user has named the games' columns. If so, and the table has no
    header at all, only its blank columns are returned.
    """
    evidence = proposal.evidence
    table = evidence.table
    blank = [
        place
        for place in proposal.free()
        if not evidence.cells(place) and place not in proposal.like(OTHER_FIGURES)
    ]
    unheaded = [] if games_chosen and not table.header else proposal.like(NO_HEADING)
    # A column that numbers the rows is harmless. But past the header's end, 7, 8, 8 is more of a
    # long game, and does not number the rows.
    header_end = table.headed_width or table.width
    unheaded = [place for place in unheaded if place >= header_end or not evidence.counts_up(place)]
    return sorted({*blank, *unheaded})


def check_bowlers_columns(proposal: Proposal) -> None:
    """Refuse a table in the layout `bowlers`, a column for each bowler, if a bowler is unknown.

    The user must have given those columns the role `bowler_game`, and each needs its bowler's name
    as a heading.
    """
    header = proposal.evidence.table.header
    games = proposal.places.get("bowler_game")
    if not games:
        raise InputError(
            proposal.with_advice("no column is known to be a bowler's", BOWLER_GAME_FLAG)
        )
    if not header:
        raise InputError("found no header; give --role bowler_game= the bowlers' headings by name")
    for place in games:
        if not header.cells[place].strip():
            raise InputError(f"column {place + 1} needs its bowler's name as a heading")


# Who and when, and what else a row says of its games.


def propose_who_and_when(proposal: Proposal) -> None:
    """Give roles to the columns that describe a row: its bowler, team, date, average and so on."""
    evidence = proposal.evidence
    proposal.give("bowler", name_places(proposal.free_headings))

    # Where opponents are given by number, teams must be too, or no opponent would be a team.
    opponent = proposal.first(NAMES["opponent"])
    if opponent is not None and evidence.holds_numbers(opponent):
        proposal.give("team", [proposal.first(TEAM_NUMBERS)])

    for role, keys in NAMES.items():
        if role == "position" and "team" not in proposal.places:
            continue  # with no teams, Position is where a bowler finished
        proposal.give(role, [proposal.first(keys)])
    if "team" in proposal.places:  # a league's name matters only for telling teams apart
        leagues = [place for place in proposal.like(LEAGUE) if not evidence.holds_totals(place)]
        proposal.give("league", leagues)

    averages = proposal.like(ENTERING_AVERAGE) + proposal.like(AVERAGE)
    proposal.give("average", averages[:1])
    handicaps = proposal.like(f"(?!hand$)[0-9_]*{HANDICAP}")  # Hand alone may be left or right
    proposal.give("handicap", handicaps[:1])

    # Dates, and names in the first column, are known even under a blank heading.
    dates = [place for place in proposal.like(NO_HEADING) if evidence.holds(place, is_date)]
    proposal.give("date", dates[:1])
    if evidence.table.header and 0 in proposal.like(NO_HEADING) and evidence.holds_text(0):
        proposal.give("bowler", [0])


def drop_the_nights_own_mean(proposal: Proposal) -> None:
    """Remove the role `average` from a plain `Avg` column that is the mean of its row's games.

    That role is for the average with which a bowler entered the night. A note in `proposal.assumed`
    tells the user of the removal. If the user gave the role, it is kept.
    """
    if "average" in proposal.chosen:
        return
    for place in proposal.places.get("average", ()):
        is_plain = re.fullmatch(AVERAGE, key(proposal.headings[place]))
        if is_plain and proposal.evidence.is_mean(place, proposal.places["game"]):
            del proposal.places["average"]
            proposal.assumed.append(
                f"{proposal.listed([place])} is the mean of its row's games, so it is not taken "
                f"as an entering average; if it is one, add --role average={place + 1}"
            )


def is_game_number(cell: str) -> bool:
    """Say whether a cell could number a game, as `2`, `#2` and `Game 2` do."""
    return bool(re.fullmatch(GAME_NUMBER, whole_number(cell.strip())))


# Columns of balls: one in a cell, a frame's, or a whole game's.


def are_pins_standing(proposal: Proposal, balls: Iterable[int]) -> bool:
    """Say whether the columns `balls`, though headed as balls, name the pins left standing.

    Some apps write a column for each frame with the pins felled, and then a column for each ball
    with the pins left standing, such as `7,10`.
    """
    evidence = proposal.evidence
    frames = proposal.like(NUMBERED_FRAME)
    has_frames = bool(frames) and all(map(evidence.holds_frames, frames[:-1]))
    return evidence.has_slashes(frames) or (has_frames and any(map(evidence.lists_pins, balls)))


def propose_numbered_balls(proposal: Proposal, layout: str | None) -> None:
    """Give a role to columns headed such as `Frame 1 Ball 2`, `Ball 7` or `Frame 3`.

    It takes at least two such columns. If the `layout` asked for is `series`, and no heading
    numbers a game, they are taken for games instead.

    If no layout was asked for, and the first two columns hold totals such as 150, a doubt goes into
    `proposal.unsettled`.
    """
    is_total = partial(is_no_frame, rules=proposal.rules)
    for role, pattern in BALL_PATTERNS.items():
        places = list(numbered(proposal.free_headings, pattern).values())
        if role == "frame_ball" and not layout and are_pins_standing(proposal, places):
            continue
        if len(places) < 2 or proposal.has_balls():
            continue
        if layout == "series" and not proposal.like("|".join(NUMBERED_GAME)):
            proposal.give("game", places)
        elif layout in (None, BALL_ROLES[role], "frame-rows"):
            proposal.give(role, places)
            first_two = places[:2]
            if not layout and all(proposal.evidence.holds(place, is_total) for place in first_two):
                doubt = f"{proposal.listed(first_two)} hold totals, and not balls"
                proposal.unsettled.append(f"{doubt}; if they are games, add --layout series")


def is_score_of_games(proposal: Proposal, place: int) -> bool:
    """Say whether a column is the recorded score of games that another column holds in marks.

    Such a column, headed Pinfall say, must not be taken for balls even if its numbers are low.
    """
    games = proposal.like("|".join(GAME_NAMES))
    return place == proposal.first(TOTAL_NAMES) and any(map(proposal.evidence.holds_marks, games))


def propose_ball_in_each_row(proposal: Proposal, layout: str | None) -> None:
    """Give a role to a column such as `Pins` that holds one ball, or one frame, in each row.

    If a column numbers the frames, or the user asked for such a `layout`, the column may hold balls
    or frames. Otherwise it must hold balls, and the table must have more rows than a game has
    frames.

    Beside a column of balls, a column headed Ball gets the role `ball_number`.
    """
    if proposal.has_balls() or layout not in (None, *IN_TURNS):
        return
    evidence = proposal.evidence
    is_expected = "frame_number" in proposal.places or bool(layout)
    is_long = len(evidence.table.sample) > proposal.rules.frames
    if not (is_expected or is_long):
        return
    for name in TURN_NAMES:
        place = proposal.first([name])
        if place is None or (not is_expected and is_score_of_games(proposal, place)):
            continue
        if evidence.holds_balls(place) and layout != "frame-rows":
            proposal.give("ball", [place])
            proposal.give("ball_number", proposal.like(BALL)[:1])
            return
        if is_expected and evidence.holds_frames(place):
            proposal.give("frame", [place])
            return


def is_in_turns(proposal: Proposal, layout: str | None) -> bool:
    """Say whether a game takes several rows, with one ball or one frame in each.

    A `layout` that was asked for settles it, and so does a lone column of balls or frames.
    Otherwise a row must have no more balls than a frame, in a table long enough for a game.
    """
    places = proposal.places
    rules = proposal.rules
    ball_columns = len(places.get("ball", ()))
    frame_columns = len(places.get("frame", ()))
    if layout is not None:
        return layout in IN_TURNS and bool(ball_columns or frame_columns)
    if ball_columns == 1 or frame_columns == 1:
        return True
    is_long = "frame_number" in places or len(proposal.evidence.table.sample) >= rules.frames
    return is_long and 0 < ball_columns <= max(ball_slots(rules)) < rules.frames


# Columns with a whole game in a cell, and the totals that are recorded beside games.


def propose_games_in_cells(proposal: Proposal, layout: str | None) -> None:
    """Give the role `game` to the columns that hold a whole game in each cell.

    The heading Game may stand over a game's balls, its total or its number, and only the cells tell
    which. The role goes to the first of these that the table has: games in marks, a series such as
    `Game 1, Game 2`, or a lone column of totals. Failing those, a column may be taken for its
    heading alone.

    `layout` limits the search to the layout that was asked for, unless it is None.
    """
    evidence = proposal.evidence
    named = proposal.like("|".join(GAME_NAMES))
    has_score = "score" in proposal.places
    series = [] if has_score else series_of_games(proposal)
    if layout in (None, "game"):
        proposal.give("game", columns_in_marks(proposal, named))
    if layout in (None, "series"):
        proposal.give("game", series)
    if layout in (None, "game") and not has_score:
        totals = [
            place
            for place in proposal.like("game")
            if evidence.holds_totals(place) and not evidence.counts_up(place)
        ]
        proposal.give("game", totals[:1])
        proposal.give("game", [game_column_by_heading(proposal, named, layout)])


def columns_in_marks(proposal: Proposal, places: Sequence[int]) -> list[int]:
    """Return those of the columns `places` that hold games in marks, such as `X 7/ 9-`.

    If several do, only those with the same heading as the first are returned. A column that numbers
    the games is passed over, though its digits look like marks.
    """
    evidence = proposal.evidence
    headings = proposal.free_headings
    in_marks = [
        place
        for place in places
        if not evidence.holds(place, is_game_number)
        and any(marks_in(cell, proposal.rules) for cell in evidence.cells(place))
    ]
    return [place for place in in_marks if headings[place] == headings[in_marks[0]]]


def game_column_by_heading(
    proposal: Proposal, named: Sequence[int], layout: str | None
) -> int | None:
    """Choose the column of games by its heading alone, when no column's cells look like games.

    Once it is chosen, the scorer can tell the user what is wrong with each of its cells. `named`
    lists the columns with a heading such as Game or Rolls. The first that fits is returned, or else
    None.

    A column with both a 1 and a 2 only numbers the games, and never fits. If the table has a column
    of scores and no `layout` was asked for, only a blank column fits: its balls may begin after the
    first rows.
    """
    must_hold_games = bool(layout) or proposal.first(TOTAL_NAMES) is None
    for place in named:
        cells = proposal.evidence.cells(place)
        numbers_games = {"1", "2"} <= set(map(key, cells))
        if not numbers_games and (must_hold_games or not cells):
            return place
    return None


def series_of_games(proposal: Proposal) -> list[int]:
    """Return the free columns that hold a series, a game in each; the list is empty if none do."""
    return numbered_games(proposal) or games_under_one_heading(proposal)


def numbered_games(proposal: Proposal) -> list[int]:
    """Return the free columns headed such as `Game 1` and `Game 2`, in order of their numbers."""
    for pattern in NUMBERED_GAME:
        try:
            places = list(numbered(proposal.free_headings, pattern).values())
        except InputError as twins:
            raise InputError(proposal.with_advice(str(twins), GAME_FLAG)) from None
        if len(places) > 1:
            return places
        # A lone Game 1 beside a score may number the games instead.
        has_no_score = proposal.first(TOTAL_NAMES) is None
        if places and (has_no_score or proposal.evidence.holds_totals(places[0])):
            return places
    return []


def games_under_one_heading(proposal: Proposal) -> list[int]:
    """Return a run of free columns that share a heading, as under `Score, Score, Score`.

    `Scores` or `Games` may also be merged across its columns, so that blank headings follow it.
    The last of three or more columns is left out if it is the sum of the others.
    """
    keys = [key(heading) for heading in proposal.free_headings]
    for name in [*MERGED_NAMES, "game", *TOTAL_NAMES]:
        if name not in keys:
            continue
        same_heading = {name, ""} if name in MERGED_NAMES else {name}
        games = []
        for place in range(keys.index(name), proposal.evidence.table.headed_width):
            if keys[place] not in same_heading:
                break
            games.append(place)
        if len(games) > 2 and proposal.evidence.is_sum(games[-1], games[:-1]):
            return games[:-1]
        if len(games) > 1:
            return games
    return []


def propose_recorded_score(proposal: Proposal) -> None:
    """Give the role `score` to a column headed such as Total, and `running` to running totals.

    Running totals get their role only if there is a column of them for every frame.
    """
    proposal.give("score", [proposal.first(TOTAL_NAMES)])
    running = numbered(proposal.free_headings, RUNNING).values()
    if len(running) == proposal.rules.frames:
        proposal.give("running", running)


def propose_handicap_games(proposal: Proposal) -> None:
    """Give the role `handicap_game` to columns that repeat each game with its handicap added.

    There must be one such column for each game of the series. Headings such as `Hdcp 1` may also
    stand over each game's handicap alone. So the columns get no role if the first one's numbers are
    mostly lower than the first game's.
    """
    games = proposal.places["game"]
    columns = list(numbered(proposal.free_headings, HANDICAP_GAME).values())
    if len(columns) != len(games):
        return
    first_pairs = proposal.evidence.numbers(columns[0], games[0])
    if not most(figure < game for figure, game in first_pairs):
        proposal.give("handicap_game", columns)


def series_columns(proposal: Proposal) -> list[int]:
    """Return the free columns that record the sum of a row's games, with or without handicap.

    Such a column is known by its heading or, under a blank heading, by its arithmetic.
    """
    evidence = proposal.evidence
    places = proposal.places
    sums = proposal.like("|".join([SCRATCH_SERIES, *TOTAL_NAMES]))
    if "handicap" in places or "handicap_game" in places:
        sums += proposal.like(HANDICAP_SERIES)
        # Beside SS, the scratch series, HS is the handicap series. Alone, it is the high series.
        if proposal.like("ss"):
            sums += proposal.like("hs")
    for place in proposal.like(NO_HEADING):
        bases = evidence.bases(place, places)
        if any(most(evidence.series_matches(place, basis, places)) for basis in bases):
            sums.append(place)
    return sums


def propose_recorded_series(proposal: Proposal) -> None:
    """Give roles to the columns that record a row's series, or repeat its games with handicap.

    A series that is not the sum of the games adds a doubt to `proposal.unsettled`. If the sums show
    that the handicap is added once a series, and not once a game, a note goes into
    `proposal.assumed`.
    """
    evidence = proposal.evidence
    places = proposal.places
    propose_handicap_games(proposal)
    sums = series_columns(proposal)
    if "series" not in places:
        wrong_sums = [place for place in sums if not evidence.bases(place, places)]
        if wrong_sums:
            doubt = f"{proposal.listed(wrong_sums)} is not the sum of the games on most rows"
            flags = f"{GAME_FLAG} if a game is missing, or --role ignore=COLUMN if it is no series"
            proposal.unsettled.append(proposal.with_advice(doubt, flags))
        proposal.give("series", sums)
    series = places.get("series", ())
    if any(evidence.bases(place, places) == (Basis.HANDICAP_ONCE,) for place in series):
        proposal.assumed.append("the handicap is for the whole series, as its sums show")
