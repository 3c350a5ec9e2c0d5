"""Working out how a table holds its games, from its headings, its first rows and the options.

Start at `recognise_games`. The headings give a proposal of roles (`proposal.py`), which the cells
may overrule (`overrule.py`). This module then refuses a table with no games, and describes any
other as a Reading.
"""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from pinset.bowling.rules import ball_slots
from pinset.errors import InputError, counted
from pinset.files.names import (
    key,
    listed,
    numbered,
    own_places,
)
from pinset.files.roles import IGNORE, UNHEADED, names_in
from pinset.files.start import TableKind, start_of
from pinset.files.table import Table, table_from
from pinset.options import GAME_LAYOUTS, Options
from pinset.recognition.evidence import Evidence, most
from pinset.recognition.headings import (
    ADDED,
    BALL_ROLES,
    BOWLER_GAME_FLAG,
    EXPECTED,
    GAME_FLAG,
    GAME_NAMES,
    IN_TURNS,
    MORE_ADDED,
    OTHER_FIGURES,
    ROW_ROLES,
    TOTAL_NAMES,
    Basis,
    GameReading,
    could_be_games,
    game_headings_in,
    is_setting,
    marks_in_row,
    spelled_out,
)
from pinset.recognition.overrule import put_to_the_proof
from pinset.recognition.proposal import (
    BALL_PATTERNS,
    GAME_ROLES,
    Proposal,
    layout_found,
    proposal_for,
    propose,
)
from pinset.recognition.ragged import with_totals_lined_up
from pinset.recognition.refusals import (
    check_names_above_games,
    check_one_bowler_in_a_row,
    check_tables_side_by_side,
)


def games_kind(options: Options) -> TableKind:
    """Return the tests by which a file's reader tells titles, a header and games apart."""
    rules = options.rules
    column = names_in({"game": [options.column]}) if options.column else []
    return TableKind(
        header=partial(game_headings_in, rules=rules),
        data=partial(marks_in_row, rules=rules),
        resembles=partial(could_be_games, rules=rules),
        is_title=is_setting,
        expected=EXPECTED,
        wanted=[*column, *names_in(options.roles)],
        forced=bool(options.layout or options.roles),
        keeps_any_header=bool(options.roles),
        worksheet="Scores",
    )


def recognise_games(table: Table, options: Options) -> tuple[Table, GameReading]:
    """Return the table and its Reading: its layout, and the role of each column.

    The table loses any columns that pinset added to it in an earlier run.
    A table in which no games can be found is refused, with advice.
    """
    rules = options.rules
    wanted = options.layout
    if wanted is not None and wanted not in GAME_LAYOUTS:
        raise InputError(f"no layout is named {wanted!r}; choose from {', '.join(GAME_LAYOUTS)}")
    if added_by_pinset := own_places(table.names, ADDED, MORE_ADDED):
        table = table.without(added_by_pinset)
    check_names_above_games(table, rules)
    table = with_totals_lined_up(table, rules)
    evidence = Evidence(table, rules)
    proposal = proposal_for(evidence, options)
    games_chosen = bool(GAME_ROLES & proposal.chosen.keys())
    if not games_chosen:
        check_tables_side_by_side(proposal)
    check_one_bowler_in_a_row(proposal)
    if wanted is None and not games_chosen:
        proposal, wanted = put_to_the_proof(proposal, options)
    else:
        propose(proposal, wanted)
    layout = layout_found(proposal, wanted)
    if layout is None:
        raise no_games(proposal, options)
    drop_unused_roles(proposal, layout)
    check_column_counts(proposal, layout)
    return table, reading_of(proposal, layout, options)


def no_games(proposal: Proposal, options: Options) -> InputError:
    """Return the refusal of a table in which no column is known to hold games."""
    evidence = proposal.evidence
    wanted = options.layout
    if wanted:
        seen = f"found no games in the layout {wanted} ({GAME_LAYOUTS[wanted]})"
        return InputError(proposal.with_advice(seen, GAME_FLAG))
    if reads_with_spaces(evidence.table, options):
        return InputError(
            "found no games, but spaces seem to part the cells; add --separator space"
        )
    flags = f"--role bowler=COLUMN {GAME_FLAG}"
    totals = [place for place in proposal.free() if evidence.holds_totals(place)]
    if not totals:
        seen = "found no games: no column holds whole games, or has a heading such as `game`"
        return InputError(proposal.with_advice(seen, flags))
    if len(totals) > 1 and "bowler" not in proposal.places:
        flags += f", or if each bowler has a column {BOWLER_GAME_FLAG}"
    seen = f"found no games, as no heading says that there are scores in {proposal.listed(totals)}"
    return InputError(proposal.with_advice(seen, flags))


def reads_with_spaces(table: Table, options: Options) -> bool:
    """Say whether a table of one column would have games if spaces parted its cells."""
    rows = [row for row in [*table.above, table.header, *table.sample] if row]
    rows = [row._replace(cells=row.text.split()) for row in rows]
    if table.width > 1 or not most(len(row.cells) > 1 for row in rows):
        return False
    start = start_of(rows, games_kind(options))
    width = max(len(row.cells) for row in rows)
    try:
        recognise_games(
            table_from(start, width, len(rows), table.loaders, table.numbering), options
        )
    except InputError:
        return False
    return True


def reading_of(proposal: Proposal, layout: str, options: Options) -> GameReading:
    """Return the GameReading of a table, from its finished proposal of roles and its `layout`.

    The reading is what the rest of pinset reads the table by. It includes the proposal's notes and
    doubts, and one more doubt if columns without a role may hold games.
    """
    evidence = proposal.evidence
    places = proposal.places
    header = evidence.table.header
    games = places.get("game") or places.get("bowler_game", ())
    has_several_games_a_row = layout in ("series", "bowlers")
    mostly_totals = (
        bool(games)
        and not any(map(evidence.has_games, games))
        and (has_several_games_a_row or evidence.holds_totals(games[0]))
    )
    series = places.get("series", ()) if games else ()
    data_roles = (*BALL_ROLES, "bowler_game", "game", "score", "running")
    data_role = next(role for role in data_roles if role in places)
    return GameReading(
        header_line=header.line if header else None,
        layout=layout,
        description=layout_in_words(layout, proposal, mostly_totals),
        names=tuple(proposal.headings),
        places=places,
        assumed=tuple(proposal.assumed),
        data=places[data_role],
        unsettled=(*proposal.unsettled, *doubts_about_unread_games(proposal)),
        headings=tuple(header.cells) if header else (),
        frame_sizes=frame_sizes(proposal),
        mostly_totals=mostly_totals,
        mixes_totals=has_several_games_a_row or "game" in (options.roles or {}),
        slashes=evidence.has_slashes(places.get("frame", ())),
        bases=tuple(evidence.bases(place, places) or (Basis.SCRATCH,) for place in series),
    )


def layout_in_words(layout: str, proposal: Proposal, mostly_totals: bool) -> str:
    """Return the phrase that tells the user the layout, and where the games and totals are.

    `mostly_totals` says that the `game` column holds totals rather than balls.
    """
    places = proposal.places
    description = f"{layout} ({GAME_LAYOUTS[layout]})"
    if layout == "game":
        contents = "totals" if mostly_totals else "games"
        description += f", {contents} in {proposal.listed(places['game'])}"
    if layout == "series" and not proposal.evidence.table.header:
        columns = ",".join(str(place + 1) for place in places["game"])
        description += f", no header, so read as --role game={columns}"
    if "score" in places:
        description += f", totals in {proposal.listed(places['score'])}"
    return description


def unused_roles(proposal: Proposal, layout: str) -> set[str]:
    """Return the proposal's roles that mean nothing in this layout."""
    places = proposal.places
    if layout == "bowlers":
        return places.keys() - {*ROW_ROLES, "bowler_game", IGNORE, UNHEADED}
    games = places.get("game", ())
    unused = set()
    if len(games) > 1 or any(map(proposal.evidence.holds_totals, games)):
        unused |= {"score", "running"}  # these are checked against the balls of one game
    if not games:
        unused.add("series")
    if layout not in IN_TURNS:
        unused.add("frame_number")
    if layout != "ball-rows":
        unused.add("ball_number")
    return unused & places.keys()


def drop_unused_roles(proposal: Proposal, layout: str) -> None:
    """Remove from the proposal each role that means nothing in this layout.

    For example, `frame_number` means nothing if each row is a whole game. Left in, such a role
    would let the user believe that its column was checked. If the user gave the role, an error is
    raised instead.
    """
    for role in sorted(unused_roles(proposal, layout)):
        if role in proposal.chosen:
            raise InputError(f"the role {role} has no use in the layout {layout}")
        for place in proposal.places.pop(role):
            proposal.free_headings[place] = proposal.headings[place]


def check_column_counts(proposal: Proposal, layout: str) -> None:
    """Refuse the wrong number of columns for games with handicap, or for running totals."""
    places = proposal.places
    games_a_row = max(1, len(places.get("game", ())))
    if len(places.get("handicap_game", ())) not in (0, games_a_row):
        raise InputError("the role handicap_game takes one column for each game")
    running = 1 if layout in IN_TURNS else proposal.rules.frames
    if len(places.get("running", ())) not in (0, running):
        raise InputError(
            f"the role running takes {counted(running, 'column')} in the layout {layout}"
        )


def may_be_unread_games(proposal: Proposal, place: int) -> bool:
    """Say whether the column `place`, which has no role, looks as if it held games.

    The answer is always False if the table's balls or frames already have columns of their own.
    Otherwise a column of games in marks, such as `X 7/ 9- …`, gives True.

    A column of totals gives True only if the games that are read are totals too. It gives False if
    it has a heading such as Average, if it is the sum of the games, or if it just counts up.
    """
    evidence = proposal.evidence
    places = proposal.places
    has_ball_columns = any(role in places for role in BALL_ROLES)
    if evidence.holds_marks(place):
        return not has_ball_columns
    heading = key(proposal.headings[place])
    if re.fullmatch(OTHER_FIGURES, heading) and heading not in (*GAME_NAMES, *TOTAL_NAMES):
        return False
    games = places.get("game") or places.get("score", ())
    with_handicap = [*games, *places.get("handicap", ())]
    if evidence.is_sum(place, games) or evidence.is_sum(place, with_handicap):
        return False
    if has_ball_columns or not evidence.holds_totals(place) or evidence.counts_up(place):
        return False
    return not any(map(evidence.has_games, games))


def doubts_about_unread_games(proposal: Proposal) -> Iterator[str]:
    """Yield a message for the user if columns that will not be read may hold games.

    There is no doubt if the user has named the games' columns, or the table has no header.
    """
    if not proposal.evidence.table.header or GAME_ROLES & proposal.chosen.keys():
        return
    unread = [place for place in proposal.free() if may_be_unread_games(proposal, place)]
    if unread:
        doubt = f"there could be games under {proposal.listed(unread)}, which would not be read"
        flags = f"{GAME_FLAG} for all the games, --role average=COLUMN for an entering average"
        yield proposal.with_advice(doubt, f"{flags}, or --role ignore=COLUMN")


def check_sequence(names: Sequence[str], numbers: Sequence[int], what: str) -> None:
    """Refuse numbered headings that skip a number, as later balls would slide into the gap.

    `numbers` may start at 0 or 1. `what` is the thing numbered, such as "frame". It goes into
    the message, with the headings, `names`.
    """
    for expected, number in enumerate(numbers, min(numbers[0], 1)):
        if number != expected:
            raise InputError(f"there is no column for {what} {expected}; found {listed(names)}")


def checked_balls_a_frame(names: Sequence[str]) -> tuple[int, ...]:
    """Return how many balls each frame has, among headings such as `Frame 1 Ball 2`.

    Headings that skip a frame, or a ball of a frame, are refused.
    """
    balls_by_frame: dict[int, list[int]] = {}
    for frame, ball in numbered(names, BALL_PATTERNS["frame_ball"]):
        balls_by_frame.setdefault(frame, []).append(ball)
    check_sequence(names, list(balls_by_frame), "frame")
    for frame, balls in balls_by_frame.items():
        check_sequence(names, balls, f"frame {frame}, ball")
    return tuple(len(balls) for balls in balls_by_frame.values())


def frame_sizes(proposal: Proposal) -> tuple[int, ...]:
    """Return how many columns of balls each frame has, such as 2, 2, … 2, 3 in ten-pin.

    If the headings are such as `Frame 1 Ball 2`, they give the sizes. If the user gave the role
    `frame_ball` to 30 columns, in ten-pin, every frame has 3. Otherwise each frame has as many as
    it has boxes on a scoresheet.

    Numbered headings of balls or frames that skip a number are refused.
    """
    rules = proposal.rules
    headings = spelled_out(proposal.headings, rules)
    roles_from_headings = proposal.places.keys() - proposal.chosen.keys()
    for role in BALL_ROLES.keys() & roles_from_headings:
        names = [headings[place] for place in proposal.places[role]]
        if role == "frame_ball":
            return checked_balls_a_frame(names)
        numbers = [number for (number,) in numbered(names, BALL_PATTERNS[role])]
        if numbers:
            check_sequence(names, numbers, role)
    boxes = ball_slots(rules)
    last_frames_boxes = boxes[-1]
    if len(proposal.chosen.get("frame_ball", ())) == rules.frames * last_frames_boxes:
        return (last_frames_boxes,) * rules.frames
    return tuple(boxes)
