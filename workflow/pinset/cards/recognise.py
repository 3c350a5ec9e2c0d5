"""Recognising a table of cards: its layout, and the roles of its columns.

Start at `recognise_cards`. Throughout, `names` is the table's headings, a `place` is a column's
index from 0, and `places` maps each role to its columns.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from itertools import accumulate, pairwise, takewhile

from pinset.cards.answers import (
    answer_places,
    unmarked_answers,
)
from pinset.cards.codes import UNSEEN, Codebook
from pinset.cards.deck import ATTRIBUTES, SET_SIZE
from pinset.cards.headings import by_headings, free_names, headings_known
from pinset.cards.looks import by_looks, card_columns, hand_labels, mostly
from pinset.cards.refusals import (
    KNOWN_WORDS,
    cards_down_columns,
    columns_named,
    no_cards,
    several_readings,
    unreadable_cards,
    wrong_size,
)
from pinset.cards.resemblance import (
    card_words_in_row,
    could_be_card,
    could_be_row,
    has_whole_card,
    is_code,
)
from pinset.cards.roles import (
    ANSWER,
    BOARDS,
    CARD,
    EITHER,
    GROUP,
    MORE_CARDS,
    ROLES,
    TRIPLES,
    CardReading,
    Wanted,
    card_columns_in,
    cards_in,
    free_places,
    taken_in,
)
from pinset.cards.trial import Trial, tried
from pinset.errors import InputError
from pinset.files.names import (
    KEPT,
    first_named,
    is_unheaded,
    key,
    listed,
    made_room,
    own_places,
)
from pinset.files.opening import Source, open_table
from pinset.files.roles import (
    IGNORE,
    UNHEADED,
    Places,
    chosen_places,
    names_in,
)
from pinset.files.rows import Cells, Row
from pinset.files.start import LIKELY_DATA, TableKind
from pinset.files.table import Table
from pinset.options import CARD_LAYOUTS, Options

GROUP_ENDINGS = ["", "id", "no", "num", "number"]
"""What may follow a word such as "board" in the heading of a column that names the hands."""


# A role for each column: from the user first, and then from its heading or its looks.


def holds_labels(table: Table, place: int) -> bool:
    """Say whether a column is mostly filled with things that are not cards, such as row numbers."""
    return 2 * sum(not could_be_card(cell) for cell in table.column(place)) > len(table.sample)


def names_from(places: Places, width: int) -> list[str]:
    """Return headings for a table that has none, under which it would be read with these roles.

    >>> names_from({"card": (1, 2, 3)}, width=4)
    ['column_1', 'card1', 'card2', 'card3']
    """
    names = [f"column_{place + 1}" for place in range(width)]
    cards = places.get(CARD, ()) + places.get(MORE_CARDS, ())
    for role in (CARD, *ATTRIBUTES, GROUP, ANSWER):
        columns = cards if role == CARD else places.get(role, ())
        for number, place in enumerate(columns, 1):
            names[place] = f"{role}{number}" if len(columns) > 1 else role
    return names


def card_layout(places: Places) -> str:
    """Return the layout that the cards' columns imply.

    It is "rows" if a row has one card. Otherwise it is "cards" if each card has one column, and
    "attributes" if not.
    """
    if len(cards_in(places)) == 1:
        return "rows"
    return "cards" if CARD in places else "attributes"


def heading_proposals(table: Table, names: Cells, chosen: Places) -> Iterator[Places]:
    """Yield each choice of the cards' columns that the headings suggest, the likeliest first.

    A choice maps roles to columns, as `{"card": (1, 2, 3)}` does. `names` are the table's headings.
    `chosen` has the roles that the user gave, and no choice uses their columns.
    """
    free = free_names(names, chosen)
    for places in filter(taken_in, by_headings(free)):
        if len(places.get(CARD, ())) == 1:
            # A merged heading is saved as one heading, and blanks after it.
            first = places[CARD][0]
            covered = takewhile(lambda n: is_unheaded(free[n]), range(first + 1, table.width))
            last = max(card_columns(table, [first, *covered]), default=first)
            yield {CARD: tuple(range(first, last + 1))}
        yield places


def fits_layout(trial: Trial, layout: str | None) -> bool:
    """Say whether a trial's columns agree with the layout that the user asked for, if any.

    A whole hand in one cell agrees with any layout.
    """
    shape = "rows" if layout == "blocks" else layout
    return shape in (None, card_layout(trial.places)) or bool(trial.card_end)


def headed_cards(table: Table, names: Cells, chosen: Places, layout: str | None) -> Trial:
    """Return the trial of the columns that a table's headings suggest for its cards.

    `names` are the headings. `chosen` has the roles that the user gave, and `layout` is the layout
    that the user asked for, if any. Both are respected.

    The likeliest choice that gives all four attributes of each card is taken. If there is none, the
    trial that is returned lacks an attribute, or has no columns of cards.
    """
    found = [places | chosen for places in heading_proposals(table, names, chosen)]
    if chosen.keys() & ATTRIBUTES.keys():
        found = [places for places in found if CARD not in places]
    trials = [tried(table, places) for places in found]
    fitting = [trial for trial in trials if fits_layout(trial, layout)]
    for trial in fitting:
        if cards_in(trial.places):
            return trial
    return fitting[0] if fitting else tried(table, dict(chosen))


def find_cards(
    table: Table, names: Cells, chosen: Places, layout: str | None, wanted: Wanted
) -> tuple[Trial, bool]:
    """Find the columns that hold a table's cards, or refuse a table that has none.

    Return the trial of those columns, and whether they were found by their cells alone. `names` are
    the table's headings, and `layout` is the layout that the user asked for, if any. `wanted` says
    whether triples or boards are sought.

    The roles that the user gave, `chosen`, come first, and then the headings. If those give no
    hands, columns whose cells look like cards are taken, provided that most of their rows can be
    read. A table with no header need not pass that test: there, a card that cannot be read is just
    its row's problem.
    """
    if cards_in(chosen):
        return tried(table, dict(chosen)), False
    from_headings = headed_cards(table, names if table.header else [], chosen, layout)
    if from_headings.readable and from_headings.fits(wanted.size):
        return from_headings, False

    from_cells, *rivals = by_looks(table, chosen)
    cards_seen = len(cards_in(from_cells.places))
    cells_give_cards = cards_seen > 0 and fits_layout(from_cells, layout)
    if cells_give_cards and (from_cells.is_proof or not table.header):
        if rivals:
            raise InputError(several_readings(from_cells, rivals[0]))
        if cards_seen > 1 and (fault := cards_down_columns(table, from_cells.places)):
            raise InputError(fault)
        if from_cells.fits(wanted.size) or not from_headings.readable:
            return from_cells, True
    if cards_in(from_headings.places):
        return from_headings, False

    if cells_give_cards:
        raise InputError(unreadable_cards(table, from_cells))
    if cards_seen:
        columns = columns_named(table, names, card_columns_in(from_cells.places))
        raise InputError(f"the cards in {columns} do not fit the layout {layout}")
    raise InputError(no_cards(table, names, from_cells.places, wanted))


def group_places(table: Table, names: Cells, places: Places, groups: Sequence[str]) -> Places:
    """Return the role `group` for the column that names each row's hand, or no role if none does.

    The column's heading must be one of `groups`, perhaps with an ending, as in "board id". With no
    header, the first column names the hands if it repeats itself.

    `names` are the table's headings, and `places` has the columns that already have a role. The
    result is such as `{"group": (0,)}`, or is empty.
    """
    if table.header:
        headings = [stem + ending for stem in groups for ending in GROUP_ENDINGS]
        place = first_named(free_names(names, places), headings)
        return {} if place is None else {GROUP: (place,)}
    labels = [row.cells[0] for row in table.sample]
    repeats = 2 * len(set(labels)) <= len(labels)
    return {GROUP: (0,)} if repeats and 0 not in taken_in(places) else {}


def proposed_names(table: Table) -> list[str]:
    """Return the names by which a user can speak of the columns of a table that has no header.

    The names come from what the cells look like, as in `column_1`, `card1`, `card2` and `card3`.
    """
    places = by_looks(table, {})[0].places
    if card_layout(places) == "rows":
        places |= group_places(table, [], places, [])
    return names_from(places, table.width)


def run_on_places(table: Table, names: Cells, places: Places) -> tuple[int, ...]:
    """Return the unheaded columns, to the right of the cards, into which a long board may run.

    Boards differ in size, so a row may have more cards than there are headings. A column that is
    full of other things, such as notes, is not returned. With no header, only columns that are
    blank in the first rows are returned. `names` are the table's headings, and `places` maps each
    role to its columns, counted from 0.
    """
    later = [place for place in free_places(table, places) if place > max(places[CARD])]
    if not table.header:
        return tuple(place for place in later if not table.column(place))
    return tuple(n for n in later if is_unheaded(names[n]) and not holds_labels(table, n))


def unexplained_columns(table: Table, names: Cells, places: Places) -> list[int]:
    """Return the columns that have no role, and that must be checked for cards that are not read.

    `names` are the table's headings, and `places` maps each role to its columns, counted from 0.

    Two kinds of column may rightly hold cards that are not read, and so are not returned. The first
    is a column that `pinset sets` adds, such as `completes`. The second is a copy of the cards in
    another notation, such as a column `code` beside a column `card`. Columns are taken for such a
    copy if their headings name as many cards as are being read.
    """
    explained = set[int]()
    for others in by_headings(free_names(names, places)):
        if table.header and len(cards_in(others)) == len(cards_in(places)):
            explained |= taken_in(others)
    added = f"(?:{key(KEPT)})*(?:{'|'.join(map(key, TRIPLES.added))})"
    left = (place for place in free_places(table, places) if place not in explained)
    return [place for place in left if not re.fullmatch(added, key(names[place]))]


def unread_card_messages(table: Table, names: Cells, places: Places) -> Iterator[str]:
    """Yield a message for each column that is mostly cards, but has no role.

    A cell of four digits is taken for a card only if the file's other cards are codes too. Beside
    cards in words, 2021 is a year.

    `names` are the table's headings, and `places` maps each role to its columns, counted from 0.
    """
    in_code = any(mostly(is_code, table.column(place)) for place in places.get(CARD, ()))

    def is_card(cell: str) -> bool:
        """Say whether a cell of an unread column looks like a card."""
        return (in_code or not is_code(cell)) and card_words_in_row([cell]) >= LIKELY_DATA

    for place in unexplained_columns(table, names, places):
        cells = table.column(place)
        if mostly(is_card, cells) and any(map(has_whole_card, cells)):
            yield (
                f"the cards in column {place + 1}, {listed([names[place]])}, are not read; "
                f"name all the cards' columns with --role {CARD}=..., "
                f"or add --role {IGNORE}={place + 1}"
            )


def assumptions(table: Table, names: Cells, trial: Trial, by_cells: bool) -> Iterator[str]:
    """Yield a note for each thing that had to be assumed in order to read a table's cards.

    `trial` has the columns that were chosen for the cards, and the first rows as those columns give
    them. `names` are the table's headings.

    `by_cells` is true if the cards' columns were found by their cells, and not by their headings.
    """
    cards, texts = cards_in(trial.places), [text for row in trial.texts for text in row]
    if by_cells and table.header:
        columns = columns_named(table, names, card_columns_in(trial.places))
        yield f"the cards were found by their cells, in {columns}"
    if by_cells and len(cards) > 1 and CARD not in trial.places and mostly(is_code, texts):
        yield f"the first card is taken to be in {columns_named(table, names, cards[0])}"
    if table.sample and not trial.readable:
        yield KNOWN_WORDS
    for symbols in trial.codebook.symbols if trial.codebook else ():
        if set(symbols) in ({"S", "O", UNSEEN}, {"S", "E", UNSEEN}):
            yield (
                "S is taken for one value in each place of a code; "
                "if it is both solid and striped, give one of them another letter"
            )


def named_codebook(trial: Trial, by_cells: bool) -> Codebook | None:
    """Return a trial's codebook, with the names that messages should give to a code's four places.

    The codebook has the symbols of the file's own codes. Return None if the file has no such codes.

    Messages usually speak of a code's "place 1" to "place 4". If each attribute has its own
    columns, known from the headings or the user's roles, they say "color", "number" and so on
    instead. `by_cells` is true if the columns were found by their cells alone, so that nothing
    tells which attribute is which.
    """
    if trial.codebook and CARD not in trial.places and not by_cells:
        return replace(trial.codebook, place_names=tuple(ATTRIBUTES))
    return trial.codebook


# All of those in turn, from a file to its reading.


def open_cards(
    source: Source, options: Options, wanted: Wanted = EITHER
) -> AbstractContextManager[tuple[Table, CardReading]]:
    """Open a file of cards, for a `with` statement that gives its table and the table's reading."""
    column = options.column
    kind = TableKind(
        header=headings_known,
        data=card_words_in_row,
        resembles=could_be_row,
        expected=wanted.expected,
        wanted=[*names_in(options.roles), *(names_in({CARD: [column]}) if column else [])],
        forced=options.layout is not None or bool(options.roles),
        keeps_any_header=bool(options.roles),
        reads_json=True,
        worksheet_roles=(),
    )
    return open_table(
        source, kind, options, partial(recognise_cards, options=options, wanted=wanted)
    )


def with_grouping(
    table: Table,
    names: Cells,
    layout: str,
    places: Places,
    options: Options,
    wanted: Wanted,
    by_cells: bool,
) -> tuple[str, Places]:
    """Find how a table with one card to a row is divided into hands. Return its layout and roles.

    If a column names the hands, it gains the role `group`. If blank lines part the hands, the
    layout becomes `blocks`. `by_cells` says that the cards were found by their cells alone.

    `layout` and `places` are the layout and the roles that have been found so far, and `names` are
    the table's headings. `wanted` gives the size of a hand, and the headings that may name one.
    """
    group = group_places(table, names, places, wanted.groups)
    blocks = block_sizes(table.sample)
    has_blank_lines = len(blocks) > 1
    if not group and not has_blank_lines and (wanted.size or (by_cells and table.header)):
        label = hand_labels(table, free_places(table, places), wanted.size)
        group = {} if label is None else {GROUP: (label,)}
    # Output made from blocks has no blank lines, but a column that says what they said.
    if group and (layout == "rows" or (table.header and not has_blank_lines)):
        return "rows", places | group
    if not options.layout and are_hands(blocks, wanted.size):
        return "blocks", places
    return layout, places


def layout_description(layout: str, card_end: str | None, names: Cells, places: Places) -> str:
    """Describe a layout for the user, naming any column of hands' labels or of people's answers.

    `card_end` is None unless a whole hand stands in one cell. `names` are the table's headings, and
    `places` maps each role to its columns, counted from 0.
    """
    shape = "a whole hand in one cell" if card_end else CARD_LAYOUTS[layout]
    grouping = "".join(f", grouped by {listed([names[n]])}" for n in places.get(GROUP, ()))
    answers = "".join(f", answers in {listed([names[n]])}" for n in places.get(ANSWER, ()))
    return f"{layout} ({shape}){grouping}{answers}"


def recognise_cards(table: Table, options: Options, wanted: Wanted) -> tuple[Table, CardReading]:
    """Work out how a table holds its cards, or refuse it.

    Return the table, less any columns that an earlier run of pinset added, and its reading.

    `wanted` says whether triples or boards are sought. Any roles and layout in `options` are
    obeyed. The reading has the layout, the columns of each role, and notes of what was assumed.
    """
    table = without_added(table, options, wanted)
    names = made_room(table.names, wanted.added) if table.header else proposed_names(table)
    chosen = users_places(names, options)
    asked_layout = users_layout(options, chosen)

    # First come the cards' own columns, and the layout.
    trial, by_cells = find_cards(table, names, chosen, asked_layout, wanted)
    places = dict(trial.places)
    # A whole hand may stand in one cell, unless the user has said that a row holds one card.
    card_end = None if GROUP in chosen or options.layout in ("rows", "blocks") else trial.card_end
    if card_end:
        layout = "cards"
    else:
        layout = asked_layout or card_layout(places)
        check_cards(table, names, layout, places, wanted)

    # Then come the columns beside the cards.
    if wanted is not BOARDS and ANSWER not in places:  # before Set? is taken to name the triples
        places[ANSWER] = answer_places(table, names, places)
    if layout in ("rows", "blocks") and GROUP not in places:
        layout, places = with_grouping(table, names, layout, places, options, wanted, by_cells)
    if layout == "cards" and wanted.size is None and not card_end:
        places[MORE_CARDS] = run_on_places(table, names, places)
    if wanted is BOARDS and ANSWER in places:
        raise InputError(f"the role {ANSWER} is for `pinset sets`, and boards have none")
    if not (table.header or options.by):
        names = names_from(places, table.width)

    # Last come the columns that are not read, which must hide no card or answer.
    unmarked = () if wanted is BOARDS else tuple(unmarked_answers(table, names, places))
    unread = unexplained_columns(table, names, places)
    places[UNHEADED] = tuple(n for n in unread if is_unheaded(names[n]) or not table.column(n))
    return table, CardReading(
        header_line=table.header.line if table.header else None,
        layout=layout,
        description=layout_description(layout, card_end, names, places),
        names=tuple(names),
        places=places,
        assumed=(*dict.fromkeys(assumptions(table, names, trial, by_cells)), *unmarked),
        card_end=card_end,
        codebook=named_codebook(trial, by_cells),
        labels=frozenset(n for n in places[UNHEADED] if holds_labels(table, n)),
        data=tuple(place for card in cards_in(places) for place in card),
        unsettled=() if cards_in(chosen) else tuple(unread_card_messages(table, names, places)),
    )


def without_added(table: Table, options: Options, wanted: Wanted) -> Table:
    """Return the table without the columns that an earlier run of pinset added to it.

    `wanted` says whose columns to look for: those of `pinset sets`, of `pinset boards`, or of both.
    The table is returned whole if the roles in `options` cannot be applied without those columns,
    as when a role names one of them.
    """
    rest = table
    for command in (TRIPLES, BOARDS) if wanted is EITHER else (wanted,):
        if own := own_places(rest.names, command.added):
            rest = rest.without(own)
    try:
        # In pinset's output the user's `is_set` is `input_is_set`, and a role still means that.
        users_places(rest.names, options)
    except InputError:
        return table
    return rest


def users_places(names: Cells, options: Options) -> Places:
    """Return the columns of each role that the user gave, and refuse roles that conflict.

    `--column` gives the role `card`, and `--by` gives the role `group`.
    """
    chosen = chosen_places(options, names, ROLES, by=GROUP, column=CARD)
    if CARD in chosen and chosen.keys() & ATTRIBUTES.keys():
        raise InputError(f"give either the role {CARD} or the roles {', '.join(ATTRIBUTES)}")
    for role in (GROUP, ANSWER):
        if len(chosen.get(role, ())) > 1:
            raise InputError(f"the role {role} takes one column")
    return chosen


def users_layout(options: Options, chosen: Places) -> str | None:
    """Return the layout that the user's options state or imply, or None if they leave it open.

    `chosen` maps each role that the user gave to its columns. `--column` and the role `group` each
    imply the layout `rows`. An unknown layout is refused, and so is one that conflicts with either
    of those.
    """
    if options.layout not in (None, *CARD_LAYOUTS):
        raise InputError(f"choose a layout from {', '.join(CARD_LAYOUTS)}")
    if GROUP in chosen and options.layout not in (None, "rows"):
        raise InputError(f"--by and the role {GROUP} need rows as the layout")
    if options.column and options.layout not in (None, "rows", "blocks"):
        raise InputError("--column needs rows or blocks as the layout")
    return options.layout or ("rows" if GROUP in chosen or options.column else None)


def check_cards(table: Table, names: Cells, layout: str, places: Places, wanted: Wanted) -> None:
    """Refuse a table whose columns do not make the hands that are wanted.

    A layout with one card to a row must have just one card's columns. A layout with a hand in each
    row must have `wanted.size` cards, if that is fixed. `names` are the table's headings, and
    `places` maps each role to its columns, counted from 0.
    """
    cards = len(cards_in(places))
    if layout in ("rows", "blocks") and cards > 1:
        raise InputError(
            f"{cards} cards in a row do not fit the layout {layout}, --by or the role {GROUP}"
        )
    if layout in ("cards", "attributes") and wanted.size not in (None, cards):
        raise InputError(wrong_size(table, names, places))


def block_sizes(rows: Sequence[Row]) -> list[int]:
    """Return the length of each run of rows between blank lines. There is always one run."""
    starts = [
        index
        for index, (above, row) in enumerate(pairwise(rows), 1)
        if row.line > above.last_line + 1
    ]
    return [end - start for start, end in pairwise([0, *starts, len(rows)])]


def are_hands(blocks: Sequence[int], size: int | None) -> bool:
    """Say whether blank lines part most of the rows into hands of `size` cards.

    `blocks` has the length of each run of rows between blank lines.

    For triples, [3, 3, 3, 2] passes and [6, 6] does not. With a `size` of None, nothing passes.
    """
    return len(blocks) > 1 and 2 * sum(block for block in blocks if block == size) > sum(blocks)


def parted_triple_notes(table: Table) -> Iterator[str]:
    """Yield a note if the rows are taken in threes, and a blank line falls inside a triple."""
    if any(rows % SET_SIZE for rows in accumulate(block_sizes(table.sample)[:-1])):
        yield (
            "a blank line falls inside a triple; "
            "add --layout blocks if blank lines part the triples, or --layout rows if not"
        )
