"""Recognising a table of cards: its layout, and the roles of its columns."""

import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from itertools import accumulate, pairwise, takewhile

from pinset.cards.codes import UNSEEN, Codebook
from pinset.cards.deck import ATTRIBUTES, SET_SIZE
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
from pinset.cards.words import (
    ATTRIBUTE_NAMES,
    could_be_card,
    could_be_row,
    has_whole_card,
    is_code,
    read_claim,
    row_data,
)
from pinset.errors import InputError
from pinset.files.names import (
    KEPT,
    NO_HEADING,
    count_named,
    first_named,
    key,
    listed,
    made_room,
    numbered,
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
from pinset.files.table import LIKELY_DATA, Cells, Row, Table, TableKind
from pinset.options import CARD_LAYOUTS, Options

# Which columns hold cards, by their headings.


N = "[0-9]{1,2}"
NUMBERED_CARD = f"(?:card|c){N}"
ONE_CARD = ["card", "cards", "code"]
CHOICES = "(?:y(?:es)?(?:or)?no?|t(?:rue)?(?:or)?f(?:alse)?|(?:set)?or(?:not|no)|setnot?set)"
"""What a heading adds to say how to answer, such as yes/no or T or F."""
ANSWER_HEADING = f"(?:my|your|students?)?(?:answers?|claim){CHOICES}?"
QUESTION = f"(?:{key(KEPT)})?(?:is(?:it|this)?)?a?set{CHOICES}?"
"""Such as Set? or Is it a set (Y/N). A plain Set may instead name each row's triple."""
GROUP_ENDINGS = ["", "id", "no", "num", "number"]


def names_for(attribute: str) -> list[str]:
    return [name for name, meant in ATTRIBUTE_NAMES.items() if meant == attribute]


def attribute_pattern(names: Sequence[str]) -> str:
    name = f"(?:{'|'.join(names)})"
    return f"(?:card|c)?{N}{name}|(?:card)?{name}(?:card)?{N}"


KNOWN = "|".join(
    [NUMBERED_CARD, attribute_pattern([*ATTRIBUTE_NAMES]), *ONE_CARD, *ATTRIBUTE_NAMES]
)


def headings_known(cells: Cells) -> int:
    """None in a row that is rather a card beside its label, as in `card 1,2 red full ovals`."""
    known, cards = count_named(cells, KNOWN), sum(map(could_be_card, cells))
    holds_a_card = cards > 0 or row_data(cells) >= LIKELY_DATA
    return 0 if holds_a_card and known <= max(1, cards) else known


def is_unheaded(name: str) -> bool:
    return bool(re.fullmatch(NO_HEADING, key(name)))


def all_named(names: Cells, keys: Sequence[str]) -> tuple[int, ...]:
    """The columns with the first of these keys that any has."""
    first = first_named(names, keys)
    if first is None:
        return ()
    return tuple(place for place, name in enumerate(names) if key(name) == key(names[first]))


def numbered_attributes(names: Cells) -> Places:
    """Each attribute's columns, or none if some card lacks it."""
    found = {name: numbered(names, attribute_pattern(names_for(name))) for name in ATTRIBUTES}
    numbers = sorted({number for places in found.values() for number in places})
    return {
        name: tuple(places.values()) if list(places) == numbers else ()
        for name, places in found.items()
    }


def by_headings(names: Cells) -> Iterator[Places]:
    """Each way that the headings give cards, the likeliest first. It may lack some attribute."""
    yield {CARD: tuple(numbered(names, NUMBERED_CARD).values())}
    yield numbered_attributes(names)
    yield {attribute: all_named(names, names_for(attribute)) for attribute in ATTRIBUTES}
    for heading in ONE_CARD:
        yield {CARD: all_named(names, [heading])}


# A role for each column: from the user first, and then from its heading or its looks.


def holds_labels(table: Table, place: int) -> bool:
    """Whether most rows have something there that is no card, such as the row's number."""
    return 2 * sum(not could_be_card(cell) for cell in table.column(place)) > len(table.sample)


def names_from(places: Places, width: int) -> list[str]:
    """Headings for a table that has none, under which it would be read in the same way."""
    names = [f"column_{place + 1}" for place in range(width)]
    cards = places.get(CARD, ()) + places.get(MORE_CARDS, ())
    for role in (CARD, *ATTRIBUTES, GROUP, ANSWER):
        columns = cards if role == CARD else places.get(role, ())
        for number, place in enumerate(columns, 1):
            names[place] = f"{role}{number}" if len(columns) > 1 else role
    return names


def free_names(names: Cells, places: Places) -> list[str]:
    """The names, with one that means nothing for each column that has its role already."""
    taken = taken_in(places)
    return ["taken" if place in taken else name for place, name in enumerate(names)]


def card_layout(places: Places) -> str:
    if len(cards_in(places)) == 1:
        return "rows"
    return "cards" if CARD in places else "attributes"


def proposals(table: Table, names: Cells, chosen: Places) -> Iterator[Places]:
    """Yield each way that the headings left free by the user give cards, the likeliest first."""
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
    shape = "rows" if layout == "blocks" else layout
    return shape in (None, card_layout(trial.places)) or bool(trial.card_end)


def headed_cards(table: Table, names: Cells, chosen: Places, layout: str | None) -> Trial:
    """Return the reading that the headings give. It may fall short of a card."""
    found = [places | chosen for places in proposals(table, names, chosen)]
    if chosen.keys() & ATTRIBUTES.keys():
        found = [places for places in found if CARD not in places]
    trials = [tried(table, places) for places in found]
    fitting = [trial for trial in trials if fits_layout(trial, layout)]
    whole = [trial for trial in fitting if cards_in(trial.places)]
    return [*whole, *fitting, tried(table, dict(chosen))][0]


def find_cards(
    table: Table, names: Cells, chosen: Places, layout: str | None, wanted: Wanted
) -> tuple[Trial, bool]:
    """Return the reading of the cards, and whether only their cells showed where they are.

    The user's roles come first, and then the headings. If those give no hands, the cells may
    prove another reading. With no header, cards that cannot be read are their rows' problems.
    """
    if cards_in(chosen):
        return tried(table, dict(chosen)), False
    headed = headed_cards(table, names if table.header else [], chosen, layout)
    if headed.readable and headed.fits(wanted.size):
        return headed, False
    seen, *rivals = by_looks(table, chosen)
    is_whole = bool(cards_in(seen.places)) and fits_layout(seen, layout)
    if is_whole and (seen.is_proof or not table.header):
        if rivals:
            raise InputError(several_readings(seen, rivals[0]))
        if len(cards_in(seen.places)) > 1 and (fault := cards_down_columns(table, seen.places)):
            raise InputError(fault)
        if seen.fits(wanted.size) or not headed.readable:
            return seen, True
    if cards_in(headed.places):
        return headed, False
    if is_whole:
        raise InputError(unreadable_cards(table, seen))
    if cards_in(seen.places):
        columns = columns_named(table, names, card_columns_in(seen.places))
        raise InputError(f"the cards in {columns} do not fit the layout {layout}")
    raise InputError(no_cards(table, names, seen.places, wanted))


def group_places(table: Table, names: Cells, places: Places, groups: Sequence[str]) -> Places:
    """With no header, the first column names the hands if it repeats itself."""
    if table.header:
        headings = [stem + ending for stem in groups for ending in GROUP_ENDINGS]
        place = first_named(free_names(names, places), headings)
        return {} if place is None else {GROUP: (place,)}
    labels = [row.cells[0] for row in table.sample]
    repeats = 2 * len(set(labels)) <= len(labels)
    return {GROUP: (0,)} if repeats and 0 not in taken_in(places) else {}


def holds_yes_and_no(table: Table, place: int) -> bool:
    """Return whether a column is mostly claims. Digits count only if both 1 and 0 are there."""
    cells = table.column(place)
    claims = {cell: read_claim(cell) for cell in cells if read_claim(cell) is not None}
    has_words = any(not cell.strip()[0].isdigit() for cell in claims)
    has_both = len(set(claims.values())) > 1
    return mostly(claims.__contains__, cells) and (has_words or has_both)


def answer_places(table: Table, names: Cells, places: Places) -> tuple[int, ...]:
    """Return the column of a class's answers, if a heading says which it is."""
    free = free_names(names, places)
    for place, name in enumerate(free):
        if re.fullmatch(ANSWER_HEADING, key(re.sub(r"\(.*\)", "", name))):
            return (place,)
    for place, name in enumerate(free):
        if re.fullmatch(QUESTION, key(name)):
            asks = "?" in name or re.search(f"{CHOICES}$", key(name))
            in_words = not any(cell.strip()[0].isdigit() for cell in table.column(place))
            # A plain is_set is pinset's own heading, so it may hold an earlier verdict.
            is_own = key(name).endswith("isset")
            if asks or (in_words and not is_own and holds_yes_and_no(table, place)):
                return (place,)
    return ()


def unmarked_answers(table: Table, names: Cells, places: Places) -> Iterator[str]:
    """Say that nothing was marked, if a column that is not read could hold the answers."""
    if places.get(ANSWER):
        return
    for place in free_places(table, places):
        if holds_yes_and_no(table, place):
            heading = f", {listed([table.names[place]])}," if table.header else ""
            yield (
                f"nothing was marked, but column {place + 1}{heading} holds yes and no. "
                f"To mark it, head it Answer, or add --role {ANSWER}={place + 1} "
                f"(in a workflow's config, roles: {{{ANSWER}: {place + 1}}})"
            )


def proposed_names(table: Table) -> list[str]:
    """The names by which a user can speak of the columns of a table that has no header."""
    places = by_looks(table, {})[0].places
    if card_layout(places) == "rows":
        places |= group_places(table, [], places, [])
    return names_from(places, table.width)


def run_on_places(table: Table, names: Cells, places: Places) -> tuple[int, ...]:
    """The unheaded columns in which a board that outgrows its own may go on."""
    later = [place for place in free_places(table, places) if place > max(places[CARD])]
    if not table.header:
        return tuple(place for place in later if not table.column(place))
    return tuple(n for n in later if is_unheaded(names[n]) and not holds_labels(table, n))


def unexplained(table: Table, names: Cells, places: Places) -> list[int]:
    """The columns with no role, but for those whose headings say why they may hold cards.

    These are what `pinset sets` adds, and as many cards again, as `code` is beside `card`.
    """
    explained = set[int]()
    for others in by_headings(free_names(names, places)):
        if table.header and len(cards_in(others)) == len(cards_in(places)):
            explained |= taken_in(others)
    added = f"(?:{key(KEPT)})*(?:{'|'.join(map(key, TRIPLES.added))})"
    left = (place for place in free_places(table, places) if place not in explained)
    return [place for place in left if not re.fullmatch(added, key(names[place]))]


def unread_cards(table: Table, names: Cells, places: Places) -> Iterator[str]:
    """Four digits are a card only beside codes: elsewhere 2021 is a year."""
    in_code = any(mostly(is_code, table.column(place)) for place in places.get(CARD, ()))

    def is_card(cell: str) -> bool:
        return (in_code or not is_code(cell)) and row_data([cell]) >= LIKELY_DATA

    for place in unexplained(table, names, places):
        cells = table.column(place)
        if mostly(is_card, cells) and any(map(has_whole_card, cells)):
            yield (
                f"the cards in column {place + 1}, {listed([names[place]])}, are not read; "
                f"name all the cards' columns with --role {CARD}=..., "
                f"or add --role {IGNORE}={place + 1}"
            )


def assumptions(table: Table, names: Cells, trial: Trial, by_cells: bool) -> Iterator[str]:
    """Yield what the reading of the cards rests on, where the file does not state it."""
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
    """Return the file's codebook, with the attributes' names if their columns are known."""
    if trial.codebook and CARD not in trial.places and not by_cells:
        return replace(trial.codebook, place_names=tuple(ATTRIBUTES))
    return trial.codebook


# All of those in turn, from a file to its reading.


def open_cards(
    source: Source, options: Options, wanted: Wanted = EITHER
) -> AbstractContextManager[tuple[Table, CardReading]]:
    column = options.column
    kind = TableKind(
        header=headings_known,
        data=row_data,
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


def recognise_cards(table: Table, options: Options, wanted: Wanted) -> tuple[Table, CardReading]:
    table = without_added(table, options, wanted)
    names = made_room(table.names, wanted.added) if table.header else proposed_names(table)
    chosen = users_places(names, options)
    layout = users_layout(options, chosen)
    trial, by_cells = find_cards(table, names, chosen, layout, wanted)
    places = dict(trial.places)
    # A whole hand may stand in one cell, unless the user has said that a row holds one card.
    card_end = None if GROUP in chosen or options.layout in ("rows", "blocks") else trial.card_end
    layout = "cards" if card_end else layout or card_layout(places)
    if not card_end:
        check_cards(table, names, layout, places, wanted)
    if wanted is not BOARDS and ANSWER not in places:  # before Set? is taken to name the triples
        places[ANSWER] = answer_places(table, names, places)
    if layout in ("rows", "blocks") and GROUP not in places:
        group = group_places(table, names, places, wanted.groups)
        blocks = block_sizes(table.sample)
        if not group and len(blocks) == 1 and (wanted.size or (by_cells and table.header)):
            label = hand_labels(table, free_places(table, places), wanted.size)
            group = {} if label is None else {GROUP: (label,)}
        # Output made from blocks has no blank lines, but a column that says what they said.
        if group and (layout == "rows" or (table.header and len(blocks) == 1)):
            layout, places = "rows", places | group
        elif not options.layout and are_hands(blocks, wanted.size):
            layout = "blocks"
    if layout == "cards" and wanted.size is None and not card_end:
        places[MORE_CARDS] = run_on_places(table, names, places)
    if wanted is BOARDS and ANSWER in places:
        raise InputError(f"the role {ANSWER} is for `pinset sets`, and boards have none")
    if not (table.header or options.by):
        names = names_from(places, table.width)
    unmarked = () if wanted is BOARDS else tuple(unmarked_answers(table, names, places))
    left = unexplained(table, names, places)
    places[UNHEADED] = tuple(n for n in left if is_unheaded(names[n]) or not table.column(n))

    grouping = "".join(f", grouped by {listed([names[n]])}" for n in places.get(GROUP, ()))
    answers = "".join(f", answers in {listed([names[n]])}" for n in places.get(ANSWER, ()))
    shape = "a whole hand in one cell" if card_end else CARD_LAYOUTS[layout]
    return table, CardReading(
        header_line=table.header.line if table.header else None,
        layout=layout,
        description=f"{layout} ({shape}){grouping}{answers}",
        names=tuple(names),
        places=places,
        assumed=(*dict.fromkeys(assumptions(table, names, trial, by_cells)), *unmarked),
        card_end=card_end,
        codebook=named_codebook(trial, by_cells),
        labels=frozenset(n for n in places[UNHEADED] if holds_labels(table, n)),
        data=tuple(place for card in cards_in(places) for place in card),
        unsettled=() if cards_in(chosen) else tuple(unread_cards(table, names, places)),
    )


def without_added(table: Table, options: Options, wanted: Wanted) -> Table:
    """The table less the columns that an earlier run added, unless a role names one of them."""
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
    """The user's roles. `--column` and `--by` are other ways to give two of them."""
    chosen = chosen_places(options, names, ROLES, by=GROUP, column=CARD)
    if CARD in chosen and chosen.keys() & ATTRIBUTES.keys():
        raise InputError(f"give either the role {CARD} or the roles {', '.join(ATTRIBUTES)}")
    for role in (GROUP, ANSWER):
        if len(chosen.get(role, ())) > 1:
            raise InputError(f"the role {role} takes one column")
    return chosen


def users_layout(options: Options, chosen: Places) -> str | None:
    if options.layout not in (None, *CARD_LAYOUTS):
        raise InputError(f"choose a layout from {', '.join(CARD_LAYOUTS)}")
    if GROUP in chosen and options.layout not in (None, "rows"):
        raise InputError(f"--by and the role {GROUP} need rows as the layout")
    if options.column and options.layout not in (None, "rows", "blocks"):
        raise InputError("--column needs rows or blocks as the layout")
    return options.layout or ("rows" if GROUP in chosen or options.column else None)


def check_cards(table: Table, names: Cells, layout: str, places: Places, wanted: Wanted) -> None:
    """Refuse a table whose columns do not make the hands that are wanted."""
    cards = len(cards_in(places))
    if layout in ("rows", "blocks") and cards > 1:
        raise InputError(
            f"{cards} cards in a row do not fit the layout {layout}, --by or the role {GROUP}"
        )
    if layout in ("cards", "attributes") and wanted.size not in (None, cards):
        raise InputError(wrong_size(table, names, places))


def block_sizes(rows: Sequence[Row]) -> list[int]:
    """How many rows stand between one blank line and the next."""
    starts = [n for n, (a, b) in enumerate(pairwise(rows), 1) if b.line > a.last_line + 1]
    return [end - start for start, end in pairwise([0, *starts, len(rows)])]


def are_hands(blocks: Sequence[int], size: int | None) -> bool:
    """Whether blank lines part most of the rows into hands of the right size."""
    return len(blocks) > 1 and 2 * sum(block for block in blocks if block == size) > sum(blocks)


def parted_triples(table: Table) -> Iterator[str]:
    if any(rows % SET_SIZE for rows in accumulate(block_sizes(table.sample)[:-1])):
        yield (
            "a blank line falls inside a triple; "
            "add --layout blocks if blank lines part the triples, or --layout rows if not"
        )
