"""Finding the columns of cards by their cells, where no heading says which they are.

Start at `by_looks`. A `place` is a column's index, from 0, and `Places` maps each role to its
columns. Only the table's first rows are looked at.
"""

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations, groupby, pairwise, takewhile

from pinset.cards.codes import PLACES, SYMBOL
from pinset.cards.deck import ATTRIBUTES, SET_SIZE, VALUES
from pinset.cards.resemblance import could_be_card, has_whole_card
from pinset.cards.roles import CARD, TRIPLES, card_columns_in, cards_in, free_places
from pinset.cards.trial import Trial, tried
from pinset.cards.words import ATTRIBUTE_NAMES, attribute_of, words_in
from pinset.files.cells import whole_number
from pinset.files.roles import Places
from pinset.files.rows import Cells
from pinset.files.table import Table

MOST_SPARE_COLUMNS = 3
"""The most columns of small numbers that may stand beside the cards' own numbers.

They may be a hand's number, a card's position, and a verdict.
"""
LABELS = {*TRIPLES.groups, "id", "index", "answer", "expected"}
"""Words that show a heading to be no attribute's."""


def mostly(test: Callable[[str], bool], cells: Cells) -> bool:
    """Say whether more than half of the cells pass a test."""
    return 2 * sum(map(test, cells)) > len(cells)


def is_full(table: Table, place: int) -> bool:
    """Say whether a column is filled in on more than half of the table's first rows."""
    return 2 * len(table.column(place)) > len(table.sample)


# A column for each card.


def are_serial_numbers(cells: Cells) -> bool:
    """Say whether some cells look like years or serial numbers, and not like codes of cards.

    They do if all have four digits and begin with the same two, as 2021, 2022 and 1001, 1002 do. A
    leading 0 is a sign of a code.
    """
    is_number = all(re.fullmatch("[1-9][0-9]{3}", cell.strip()) for cell in cells)
    return is_number and len({cell.strip()[:2] for cell in cells}) == 1


def counts_up(cells: Cells) -> bool:
    """Say whether cells are four-digit numbers that rise by one, such as 1000, 1001, 1002, 1003.

    At least four cells are needed, since three codes can rise so: 0120, 0121, 0122.
    """
    if len(cells) <= VALUES or not all(re.fullmatch("[0-9]{4}", cell.strip()) for cell in cells):
        return False
    return all(int(later) - int(earlier) == 1 for earlier, later in pairwise(cells))


def columns_like_cards(table: Table, among: Sequence[int]) -> list[int]:
    """Return those of the columns `among` in which most cells could be cards.

    Columns of digits are left out if they look like years or row numbers, and not like codes.
    """
    places = [place for place in among if mostly(could_be_card, table.column(place))]
    in_digits = [
        place for place in places if all(cell.strip().isdigit() for cell in table.column(place))
    ]
    if are_serial_numbers([cell for place in in_digits for cell in table.column(place)]):
        not_cards = in_digits
    else:
        not_cards = [place for place in in_digits if counts_up(table.column(place))]
    return [place for place in places if place not in not_cards]


def card_columns(table: Table, among: Sequence[int]) -> tuple[int, ...]:
    """Return the columns that seem to hold a card each, chosen from the indexes `among`.

    They run from the first column that looks like cards to the last. Those between are included, so
    that a column of badly written cards is not dropped. But if only one column of cards is mostly
    filled in, that column alone is returned.
    """
    places = columns_like_cards(table, among)
    full = [place for place in places if is_full(table, place)]
    # A few rows with a second card do not make each of the others a hand of one.
    if len(full) == 1:
        return tuple(full)
    return tuple(place for place in among if places and places[0] <= place <= places[-1])


def headed_card_columns(table: Table, among: Sequence[int]) -> tuple[int, ...]:
    """Return the columns that seem to hold a card each, in a table that has a header.

    They are chosen from the indexes `among`. A column of notes such as "two red, one green" looks
    like cards too. So the columns in which some cell has all four attributes are preferred, if
    there are any.
    """
    places = columns_like_cards(table, among)
    sure = [place for place in places if any(map(has_whole_card, table.column(place)))]
    return card_columns(table, sure or places)


# A column for each attribute. Other small numbers may stand beside the cards' own.


def could_be_counter(table: Table, place: int) -> bool:
    """Say whether a column of small numbers could be something other than part of a card.

    It could if it is mostly blank, or has only 0 and 1, as a verdict does. It could also if it
    numbers the rows or hands (1, 1, 1, 2, 2, 2), or the cards of each triple (1, 2, 3, 1, 2, 3).
    """
    cells = [whole_number(cell.strip()) for cell in table.column(place)]
    if not is_full(table, place) or set(cells) <= {"0", "1"}:
        return True
    if cells[0] not in ("0", "1") or not all(re.fullmatch("[0-9]{1,9}", cell) for cell in cells):
        return False
    numbers = [int(cell) - int(cells[0]) for cell in cells]
    goes_round = all(number == row % SET_SIZE for row, number in enumerate(numbers))
    return goes_round or all(later - earlier in (0, 1) for earlier, later in pairwise(numbers))


def heading_merit(table: Table, place: int) -> int:
    """Return how strongly a column's heading suggests that it holds part of a card: 1, 0 or -1.

    A heading with a number, such as "n1", gets 1. Otherwise one with a label's word, such as "Hand"
    or "ID", gets -1, and one with an attribute's name, such as "Count", gets 1. Any other heading
    gets 0, and so does a table with no header.
    """
    words = words_in(table.header.cells[place]) if table.header else []
    if any(word.isdigit() for word in words):
        return 1
    if LABELS.intersection(words):
        return -1
    return 1 if any(word in ATTRIBUTE_NAMES for word in words) else 0


def likeliest(table: Table, readings: Sequence[Places]) -> list[Places]:
    """Return the best of several choices of the cards' columns: those that no other beats.

    Each of `readings` is one choice, which maps the four attributes to their columns. A choice has
    three merits: its headings are like attributes', few of its columns could be row numbers or the
    like, and its columns stand side by side. It beats another choice if it is better in one merit,
    and worse in none.
    """
    columns = {place for places in readings for place in card_columns_in(places)}
    headings = {place: heading_merit(table, place) for place in columns}
    counters = {place for place in columns if could_be_counter(table, place)}

    def merits(places: Places) -> tuple[int, int, bool]:
        """Return the three merits of one choice of columns. Higher is better in each."""
        taken = card_columns_in(places)
        are_together = taken[-1] - taken[0] + 1 == len(taken)
        return sum(headings[n] for n in taken), -len(counters.intersection(taken)), are_together

    all_merits = list(map(merits, readings))
    distinct_merits = set(all_merits)

    def is_beaten(own: tuple[int, ...]) -> bool:
        """Say whether another choice's merits differ from these, and are nowhere lower."""
        rivals = (other for other in distinct_merits if other != own)
        return any(all(a >= b for a, b in zip(other, own, strict=True)) for other in rivals)

    best = [places for places, own in zip(readings, all_merits, strict=True) if not is_beaten(own)]
    # With no header to ask, the first column is the likeliest to be a label.
    without_first = [places for places in best if 0 not in card_columns_in(places)]
    return without_first if without_first and not table.header and 0 in counters else best


def is_value_of(attribute: str, cell: str) -> bool:
    """Say whether a cell is just one value of an attribute, as "red" is of "color"."""
    return attribute_of(cell) == attribute


def without_stray_words(table: Table, places: Places) -> Places:
    """Return each attribute's columns, without those that hold only a stray word of a card.

    `places` maps each attribute to the columns in which its words were found. For example, a note
    of "red" beside three cards gives color a fourth column, where the other attributes have three.
    Such an extra column stays only if it is mostly filled in.
    """
    whole = min(map(len, places.values()))
    return {
        name: columns[:whole] + tuple(n for n in columns[whole:] if is_full(table, n))
        for name, columns in places.items()
    }


def word_columns(table: Table, chosen: Places) -> list[Places]:
    """Find each attribute's columns, in a table that gives each word of a card a cell of its own.

    Return the likeliest choices, each of which maps the four attributes to their columns. There may
    be several, because other columns of 1, 2 and 3 look like a card's number. There is always at
    least one, though it may lack an attribute.

    `chosen` maps each role that the user gave to its columns. An attribute in it keeps those.
    """
    free = free_places(table, chosen)
    places = {
        name: chosen.get(name)
        or tuple(n for n in free if mostly(partial(is_value_of, name), table.column(n)))
        for name in ATTRIBUTES
    }
    cards = min(len(places[name]) for name in ATTRIBUTES if name != "number")
    spare = len(places["number"]) - cards
    if not cards or "number" in chosen or not 0 < spare <= MOST_SPARE_COLUMNS:
        return [without_stray_words(table, places)]
    choices = combinations(places["number"], cards)
    readings = [without_stray_words(table, places | {"number": numbers}) for numbers in choices]
    return likeliest(table, readings) if cards_in(readings[0]) else readings[:1]


def is_symbol(cell: str) -> bool:
    """Say whether a cell could be one symbol of a code: up to three letters, or a digit to 3."""
    text = whole_number(cell.strip(" \t[](){}'\""))
    return bool(re.fullmatch(SYMBOL, text)) and (text.isalpha() or int(text) <= VALUES)


def common_prefix_length(texts: Cells) -> int:
    """Return how many characters at the start are the same in all the texts."""
    characters_by_position = map(set, zip(*texts, strict=False))
    return len(list(takewhile(lambda characters: len(characters) == 1, characters_by_position)))


def go_by_attribute(headings: Cells) -> bool:
    """Say whether the headings of some cards' columns are grouped by attribute, and not by card.

    There are four headings for each card. `f1, f2, f3, n1, n2, n3 …` are grouped by attribute, and
    `f1, n1, s1, c1, f2 …` by card.

    To tell, the headings are cut into four equal runs. They are grouped by attribute if each run
    has a beginning of its own, as f1, f2, f3 have "f". An ending of its own will do as well. With
    one, two or four cards the answer is always no, since a run could then be the parts of one card.
    """
    cards = len(headings) // PLACES
    backwards = [heading[::-1] for heading in headings]
    for texts in (list(headings), backwards):
        runs = [texts[start : start + cards] for start in range(0, len(texts), cards)]
        if all(common_prefix_length(run) > common_prefix_length(texts) for run in runs):
            # A run of two or four like headings could equally be the parts of one card.
            return cards not in (1, 2, PLACES)
    return False


def as_attributes(table: Table, columns: Sequence[int]) -> Places:
    """Share out columns that each hold one symbol of a code among the four attributes.

    The columns run card by card, unless their headings show otherwise. Which attribute is which
    changes no verdict.

    The result maps each attribute to its columns. Card by card, the columns 0 to 7 give the first
    attribute (0, 4), the second (1, 5), and so on.
    """
    cards = len(columns) // PLACES
    if table.header and go_by_attribute([table.header.cells[place] for place in columns]):
        groups = [columns[n * cards : (n + 1) * cards] for n in range(PLACES)]
    else:
        groups = [columns[n::PLACES] for n in range(PLACES)]
    return dict(zip(ATTRIBUTES, map(tuple, groups), strict=True))


def symbol_columns(table: Table, free: Sequence[int]) -> list[Places]:
    """Find the columns of cards that are written as codes, with each symbol in a cell of its own.

    For example, the cells 0, 1, 2, 0 in four columns are the card `0120`. Return the likeliest
    choices, each of which maps the four attributes to their columns. The list is empty if no choice
    gives cards.

    `free` holds the indexes of the columns with no role. Among those, the longest run of
    neighboring columns of symbols is taken, four to a card. Any columns that are left over at the
    run's ends must look like labels.
    """
    symbols = {place for place in free if mostly(is_symbol, table.column(place))}
    stretches = groupby(range(table.width), key=lambda place: place in symbols)
    runs = [list(stretch) for has_symbols, stretch in stretches if has_symbols]
    run = max(runs, key=len, default=[])
    left_over = len(run) % PLACES
    width = len(run) - left_over
    if not width:
        return []
    readings = []
    for start in range(left_over + 1):
        columns = run[start : start + width]
        places = as_attributes(table, columns)
        # Ones and zeros alone are some other table, and so are digits that nothing explains.
        values = {cell.strip() for place in columns for cell in table.column(place)}
        others = [place for place in run if place not in columns]
        if len(values) >= VALUES and all(could_be_label(table, place) for place in others):
            readings.append(places)
    return likeliest(table, [places for places in readings if tried(table, places).is_proof])


def could_be_label(table: Table, place: int) -> bool:
    """Say whether a column of digits or letters could be a label or counter beside the cards."""
    has_letters = any(cell.strip().isalpha() for cell in table.column(place))
    return has_letters or could_be_counter(table, place) or heading_merit(table, place) < 0


# All of those together.


def by_looks(table: Table, chosen: Places) -> list[Trial]:
    """Find a table's cards by what its cells look like. Return a trial for each choice of columns.

    A card may fill one column, or have a word in each of four, or a symbol in each of four.
    `chosen` has the roles that the user gave, which are kept.

    There is always at least one trial, though its cards may be unreadable or lack an attribute.
    Several trials mean that each gives cards, and that nothing tells which is right.
    """
    free = free_places(table, chosen)
    by_words = [tried(table, places | chosen) for places in word_columns(table, chosen)]
    if chosen.keys() & ATTRIBUTES.keys():
        return differing_trials(by_words)
    columns = headed_card_columns(table, free) if table.header else card_columns(table, free)
    if columns:
        by_cards = tried(table, {CARD: columns} | chosen)
        if not by_words[0].is_proof:
            return [by_cards]
        if by_cards.is_proof:
            # If both give equally many cards, they are taken for the same cards, written twice.
            is_twice = len(columns) == len(cards_in(by_words[0].places))
            return [by_cards] if is_twice else [*by_words, by_cards]
    if cards_in(by_words[0].places):
        return differing_trials(by_words)
    by_symbols = [tried(table, places | chosen) for places in symbol_columns(table, free)]
    return differing_trials(by_symbols) or by_words


def differing_trials(trials: Sequence[Trial]) -> list[Trial]:
    """Return the first trial, and each later one whose cards' texts differ from the first one's.

    Two choices of columns that give the very same cards leave the user nothing to choose between.
    """
    return [*trials[:1], *(trial for trial in trials[1:] if trial.texts != trials[0].texts)]


def label_runs(table: Table, place: int) -> list[int]:
    """Return how many rows each label of a column lasts. A blank continues the label above.

    For example, the cells A, A, blank, B give [3, 1]. Only the table's first rows are looked at.
    """
    runs: list[int] = []
    label = None
    for row in table.sample:
        cell = row.cells[place].strip()
        if not runs or cell not in ("", label):
            runs.append(0)
            label = cell
        runs[-1] += 1
    return runs


def hand_labels(table: Table, free: Sequence[int], size: int | None) -> int | None:
    """Return the first of the `free` columns whose cells seem to name the hands, or else None.

    The table has one card to a row, so such a column reads like A, A, A, B, B, B. `free` holds the
    indexes of the columns with no role, and `size` is the number of cards in a hand.

    At least half of the column's labels must last for one hand: `size` rows, or three or more if
    `size` is None. A label that lasts for six rows covers two triples, so its column names no
    triples.
    """
    for place in free:
        runs = label_runs(table, place)
        if size is None:
            hands = [run for run in runs if run >= SET_SIZE]
        elif any(run > size and run % size == 0 for run in runs):
            continue
        else:
            hands = [run for run in runs if run == size]
        if len(runs) > 1 and 2 * len(hands) >= len(runs) and not is_remark(table, place):
            return place
    return None


def is_remark(table: Table, place: int) -> bool:
    """Say whether a column holds remarks, in a table where it might instead name each row's hand.

    `place` is the column's index. It holds remarks if its first row is blank. It also does if a
    text comes back after a different one, as in A, B, A, since a hand's rows stand together.
    """
    labels = [label for label, _ in groupby(cell.strip() for cell in table.column(place))]
    return not table.sample[0].cells[place].strip() or len(set(labels)) < len(labels)
