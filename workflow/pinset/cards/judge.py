"""From a file's rows to hands of cards, and each hand's verdict back to its rows."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain, product
from typing import NamedTuple

import polars as pl

from pinset.cards.codes import Codebook
from pinset.cards.deck import (
    ATTRIBUTES,
    DECK,
    SET_SIZE,
    VALUES,
    card_code,
    card_words,
    third_cards,
    third_value,
)
from pinset.cards.recognise import open_cards, parted_triples
from pinset.cards.roles import ANSWER, GROUP, MORE_CARDS, TRIPLES, CardReading, Wanted
from pinset.cards.trial import cards_in_cell
from pinset.cards.words import (
    BLUE_AND_PURPLE,
    CODES_AND_WORDS,
    OWN_CODE,
    could_be_card,
    could_be_words,
    read_card,
    read_claim,
)
from pinset.errors import InputError, past_limit
from pinset.files.cells import (
    as_text,
    distinct_places,
    has_summary_label,
    quoted,
    read_distinct,
    repeated,
    replace_where,
)
from pinset.files.ledger import Ledger
from pinset.files.names import made_room, name_keys
from pinset.files.opening import Source
from pinset.files.output import Destination, table_writer
from pinset.files.roles import UNHEADED, ledger_of
from pinset.files.table import Chunk, Numbering, Table, map_in_order, problem_text
from pinset.options import Options

ONE_OF_EACH = ", but a deck has one of each"
PLACE: dict[str, pl.DataType] = {
    "card": pl.UInt8(),
    "cause": pl.String(),
    "word": pl.Enum(["blue", "purple", "code", OWN_CODE]),
}
"""What lies in one place of each hand, as `read_card` gives it."""


@dataclass(frozen=True)
class Hands:
    """A row for each hand. The first three have a column for each place in it."""

    cards: pl.DataFrame
    causes: pl.DataFrame
    words: pl.DataFrame
    lines: pl.DataFrame
    """The line of each place, or one column if a hand is on one line."""
    size: pl.Series
    """Places up to the last that is filled in."""
    numbering: Numbering
    codebook: Codebook | None

    def says(self, word: str) -> pl.Series:
        return self.words.select(pl.any_horizontal(pl.all() == word).fill_null(False)).to_series()

    def mixture(self) -> pl.Series:
        """Return why each hand's cards cannot be compared, where they are written in two ways."""
        cause = pl.when(self.says("blue") & self.says("purple")).then(pl.lit(BLUE_AND_PURPLE))
        if self.codebook is None:
            return pl.select(cause).to_series()
        in_words = pl.any_horizontal(
            card.is_not_null() & word.ne_missing(OWN_CODE)
            for card, word in zip(self.cards, self.words, strict=True)
        )
        with_codes = cause.when(self.says(OWN_CODE) & in_words).then(pl.lit(CODES_AND_WORDS))
        return pl.select(with_codes).to_series()

    def unreadable(self, least: int) -> pl.Series:
        """The problem with each hand's first card that is unreadable or missing, if any."""
        size = self.size.clip(lower_bound=least)
        blank = (card.is_null() & (size > place) for place, card in enumerate(self.cards))
        first = pl.select(pl.coalesce(pl.when(b).then(n) for n, b in enumerate(blank))).to_series()
        mixture = self.mixture()
        if first.null_count() == mixture.null_count() == len(first):
            return repeated(None, len(first), pl.String)
        why = picked(self.causes, first).fill_null("it is missing")
        cause = pl.when(first.is_not_null()).then(why).otherwise(mixture)
        card = pl.format("card {}", first + 1)
        return pl.select(problem_text(self.where(first), cause, card)).to_series()

    def where(self, places: pl.Series) -> pl.Expr:
        """Where the card in each hand's place is, or else where the hand starts."""
        lines = picked(self.lines, places).fill_null(self.lines.to_series())
        return self.numbering.where(pl.lit(lines))


def repeat_text(where: pl.Expr, repeat: pl.Expr) -> pl.Expr:
    """A repeat names its own cards, so it runs on from the place: "line 7, card 3 repeats …"."""
    return pl.concat_str(where, repeat, separator=", ")


def picked(columns: pl.DataFrame, places: pl.Series) -> pl.Series:
    """For each row, the cell in its place."""
    chosen = (pl.when(places == place).then(name) for place, name in enumerate(columns.columns))
    return columns.select(pl.coalesce(chosen)).to_series()


def hands_from(
    places: Sequence[pl.DataFrame],
    lines: pl.DataFrame,
    size: pl.Series | None,
    numbering: Numbering,
    codebook: Codebook | None,
) -> Hands:
    cards, causes, words = (
        pl.DataFrame(place[name].alias(str(n)) for n, place in enumerate(places)) for name in PLACE
    )
    if size is None:
        used = (place["card"].is_not_null() | place["cause"].is_not_null() for place in places)
        ends = (is_used.cast(pl.Int32) * n for n, is_used in enumerate(used, 1))
        size = pl.select(pl.max_horizontal(ends)).to_series()
    return Hands(cards, causes, words, lines, size, numbering, codebook)


@dataclass(frozen=True, kw_only=True)
class HandQuestion:
    """What is asked of each hand."""

    wanted: Wanted
    judge: Callable[[Hands], pl.DataFrame]
    """The added columns, and `kind` for the ledger."""
    faulty: str
    """The `kind` of a hand that gets no answer."""
    most: int
    """The cards of a hand that need be looked at."""


# What each row of a chunk holds: its cards, a card in the wrong place, or only a summary.


SEVERAL_WORDS = r"\pL\PL+\pL|[1-3]\PL*\pL{3}|\pL{3}\PL*[1-3]\b|\pL{7}"
SHORT_CODE = r"^\W*(?:[0-3](?:\.0)?\W*){4}$|^\W*\pL*[1-3]\pL*\W*$"


def could_be_cards(texts: pl.Series, are_labels: bool = False) -> pl.Series:
    """Most cells that are no card fail a quick pattern, and so are spared the slow test."""
    pattern = SEVERAL_WORDS if are_labels else f"{SEVERAL_WORDS}|{SHORT_CODE}"
    suspects = texts.filter(texts.str.contains(pattern)).unique()
    cards = filter(could_be_words if are_labels else could_be_card, suspects)
    return texts.is_in(list(cards)).fill_null(False)


def joined(columns: Sequence[str]) -> pl.Expr:
    if len(columns) == 1:
        return pl.col(columns[0])
    return pl.concat_str(columns, separator=" ", ignore_nulls=True)


def card_texts(cells: pl.DataFrame, reading: CardReading) -> pl.DataFrame:
    """Return a column of text for each card in a row."""
    if reading.card_end:
        hands = cells.select(cards_in_cell(joined(reading.cards[0]), reading.card_end))
        hand = hands.to_series()
        width = max([SET_SIZE, *hand.list.len().drop_nulls().unique()])
        return pl.DataFrame(hand.list.get(n, null_on_oob=True).alias(str(n)) for n in range(width))
    run_on = [[column] for column in reading.columns(MORE_CARDS)]
    return cells.select(joined(c).alias(str(n)) for n, c in enumerate(reading.cards + run_on))


def read_cards(cells: pl.DataFrame, reading: CardReading) -> list[pl.DataFrame]:
    """For each card in a row, the columns of `PLACE`."""
    texts = card_texts(cells, reading)
    distinct, places = distinct_places(texts)
    readings = [read_card(text, reading.codebook) for text in distinct]
    cards = pl.DataFrame(readings, PLACE, orient="row")
    read = [cards[column] for column in places]
    # Where a board may run on, what could not be a card is a note.
    for n in range(len(read) - len(reading.columns(MORE_CARDS)), len(read)):
        read[n] = read[n].with_columns(pl.when(could_be_cards(texts[:, n])).then("cause"))
    return read


def stray_cards(cells: pl.DataFrame, reading: CardReading, numbering: Numbering) -> pl.Series:
    """The problem of each row that has what could be a card in a column that is not read."""
    unheaded = reading.places[UNHEADED]
    causes = []
    # A card may stand in one cell, or have its attributes in several.
    for places in [*((place,) for place in unheaded), *([unheaded] if unheaded[1:] else [])]:
        texts = cells.select(joined(list(map(str, places)))).to_series()
        is_card = could_be_cards(texts, are_labels=not reading.labels.isdisjoint(places))
        if is_card.any():
            causes.append(pl.when(is_card).then(stray_cause(pl.lit(texts), places)))
    if not causes:
        return repeated(None, len(cells), pl.String)
    return cells.select(
        problem_text(numbering.where(pl.col("line")), pl.coalesce(causes))
    ).to_series()


def stray_cause(text: pl.Expr, places: Sequence[int]) -> pl.Expr:
    numbers = ",".join(str(place + 1) for place in places)
    return quoted(text.str.strip_chars()) + (
        f" could be a card, but no card is read from column {numbers}; move it, "
        f"name all the cards' columns with --role, or add --role ignore={numbers}"
    )


def is_summary(cells: pl.DataFrame, places: Sequence[pl.DataFrame]) -> pl.Series:
    """Whether each row has a label such as Total, and nothing that could be a card."""
    columns = cells.drop("line").columns

    def summary(rows: pl.DataFrame) -> pl.DataFrame:
        labelled = rows.select(has_summary_label(columns)).to_series()
        texts = rows.filter(labelled).select(columns).fill_null("").iter_rows()
        cardless = [not any(map(could_be_card, [*row, " ".join(row)])) for row in texts]
        marks = labelled.scatter(labelled.arg_true(), pl.Series(cardless, dtype=pl.Boolean))
        return marks.to_frame("summary")

    unread = pl.all_horizontal(place["card"].is_null() for place in places)
    return replace_where(cells.with_columns(summary=False), unread, summary)["summary"]


# Which rows are one hand, where a row has one card.


MAX_GROUP = 10_000
"""Rows in one hand, which must all be held until its last is read."""
HOW_TO_GROUP = (
    "name the column that groups the cards with --by, "
    "or add --layout blocks if blank lines part the hands"
)
has_card = ~pl.col("summary")


def clues(cells: pl.DataFrame, reading: CardReading, size: int | None) -> pl.DataFrame:
    """What tells a row's hand: its `label`, or the `breaks` of line inside its cells."""
    if groups := reading.columns(GROUP):
        # A hand's rows repeat its label, which need be folded only once.
        labels = cells[groups[0]]
        keys = labels.rle().struct.unnest().select(name_keys(pl.col("value"))).to_series()
        return cells.select("line", label=keys.gather(labels.rle_id()))
    if reading.layout == "rows" and size:
        return cells.select("line")
    breaks = pl.exclude("line").str.count_matches("\n", literal=True)
    return cells.select("line", breaks=pl.sum_horizontal(breaks))


def block_numbers() -> pl.Expr:
    """A number for each run of rows with no blank line inside it."""
    missed = pl.col("line").cast(int).diff() - 1
    return ((missed > 0) & (missed != pl.col("breaks").shift())).fill_null(False).cum_sum()


def hands_in_a_sheet(reading: CardReading, size: int | None) -> pl.Expr:
    """A number for each run of rows that is one hand. A blank label continues the one above."""
    if reading.columns(GROUP):
        return pl.when(has_card & (pl.col("label") != "")).then("label").forward_fill().rle_id()
    if reading.layout == "blocks":
        return block_numbers()
    return (has_card.cum_sum().cast(int) - 1).clip(0) // (size or 2**62)


def hand_numbers(reading: CardReading, size: int | None, numbering: Numbering) -> pl.Expr:
    """The same through the whole table: no hand runs on into another worksheet."""
    hand = hands_in_a_sheet(reading, size)
    if not numbering.worksheets:
        return hand
    worksheet = numbering.worksheet_of(pl.col("line"))
    return pl.struct(hand=hand.over(worksheet), worksheet=worksheet).rle_id()


def whole_hands(
    chunks: Iterable[pl.DataFrame], hand: pl.Expr, numbering: Numbering
) -> Iterator[pl.DataFrame]:
    """The chunks, cut again so that no hand spans two, with `hand` counting up through the file."""
    held: list[pl.DataFrame] = []
    for chunk in chunks:
        before = held[0]["hand"].first() if held else None
        rows = pl.concat([*(rows.drop("hand") for rows in held), chunk], how="vertical_relaxed")
        rows = rows.with_columns(hand=hand.cast(int) + pl.lit(before or 0))
        last = rows["hand"].search_sorted(rows["hand"][-1], "left") if len(rows) else 0
        held = [rows[last:]]
        if len(held[0]) > MAX_GROUP:
            start = numbering.where_is(held[0]["line"][0])
            raise past_limit(f"the hand that starts on {start}", MAX_GROUP, "rows", HOW_TO_GROUP)
        if last:
            yield rows[:last]
    yield from held


def check_one_board(rows: pl.DataFrame, numbering: Numbering) -> None:
    """Blank lines may part boards or mean nothing. After every card they are only spacing."""
    cards = rows.with_columns(block=block_numbers()).filter(has_card)
    starts = cards.filter(pl.col("block").is_first_distinct())["line"]
    if 1 < len(starts) < len(cards):
        raise InputError(
            f"the blank line above {numbering.where_is(starts[1])} may start another board. "
            "Add --layout blocks if blank lines part the boards, or --layout rows if all is one"
        )


# Each hand's verdict, written on its rows.


class Judged(NamedTuple):
    write: Callable[[], None]
    problems: pl.Series
    rows: pl.DataFrame


Listener = Callable[[pl.DataFrame], None]
"""Is given the hands of each chunk in turn: `line`, a list of `cards`, and the verdict."""


def withheld(verdicts: pl.DataFrame, where: pl.Series, kind: str) -> pl.DataFrame:
    """The verdicts, with some rows left blank and counted as another kind."""
    if not where.any():
        return verdicts
    blanked = verdicts.select(pl.when(~where).then(name) for name in verdicts.columns)
    return blanked.with_columns(pl.col("kind").fill_null(kind))


def doubted(verdicts: pl.DataFrame, stray: pl.Series, question: HandQuestion) -> pl.DataFrame:
    """A hand beside a stray card may not be the whole hand, so it gets no answer."""
    if stray.null_count() == len(stray):
        return verdicts
    blanked = withheld(verdicts, stray.is_not_null(), question.faulty)
    return blanked.with_columns(pl.col("problem").fill_null(stray))


def with_claims_checked(
    rows: pl.DataFrame, reading: CardReading, hand: str, numbering: Numbering
) -> pl.DataFrame:
    """A wrong claim is a problem of its hand, which keeps its verdict. A blank claims nothing."""
    if not (columns := reading.columns(ANSWER)):
        return rows
    written = as_text(rows[columns[0]]).str.strip_chars()
    claim = pl.lit(read_distinct(written.to_frame(), read_claim, pl.Boolean).to_series())
    is_set = pl.col("is_set")
    truth = pl.format(
        ", but these cards are {} set", is_set.replace_strict({True: "a", False: "no"})
    )
    is_unclear = claim.is_null() & (written != "") & is_set.is_not_null()
    fault = pl.when(is_unclear).then(pl.lit(", which is neither yes nor no"))
    cause = "the answer is " + quoted(pl.lit(written)) + fault.when(claim != is_set).then(truth)
    rows = rows.with_columns(wrong=problem_text(numbering.where(pl.col("line")), cause))
    first_wrong = pl.when(is_set.is_not_null()).then(
        pl.col("wrong").drop_nulls().first().over(hand)
    )
    return rows.with_columns(
        pl.col("problem").fill_null(first_wrong), is_wrong=first_wrong.is_not_null()
    )


def hand_in_a_row(
    chunk: Chunk, reading: CardReading, question: HandQuestion, numbering: Numbering
) -> pl.DataFrame:
    """The rows, each with the verdict on its hand."""
    places = read_cards(chunk.cells, reading)
    hands = hands_from(places, chunk.cells.select("line"), None, numbering, reading.codebook)
    verdicts = question.judge(hands)
    verdicts = doubted(verdicts, stray_cards(chunk.cells, reading, numbering), question)
    verdicts = withheld(verdicts, is_summary(chunk.cells, places), "skipped")
    return chunk.given.with_columns(*verdicts, chunk.cells["line"])


def card_in_a_row(
    chunk: Chunk, reading: CardReading, size: int | None, numbering: Numbering
) -> pl.DataFrame:
    places = read_cards(chunk.cells, reading)
    return chunk.given.with_columns(
        *places[0],
        *clues(chunk.cells, reading, size),
        summary=is_summary(chunk.cells, places),
        stray=stray_cards(chunk.cells, reading, numbering),
    )


def hand_down_rows(
    rows: pl.DataFrame, reading: CardReading, question: HandQuestion, numbering: Numbering
) -> pl.DataFrame:
    """The rows, each with the verdict on its hand."""
    cards = rows.select("hand", "line", "summary", *PLACE).filter(has_card)
    runs = cards["hand"].rle().struct.unnest()
    size = runs["len"].cast(pl.Int32)
    first = size.cum_sum() - size
    width = min(max(size.unique(), default=1), question.most)
    places = [
        cards.select(pl.col("line", *PLACE).gather(pl.when(size > place).then(first + place)))
        for place in range(max(width, question.wanted.size or 1))
    ]
    lines = pl.DataFrame(place["line"].alias(str(n)) for n, place in enumerate(places))
    verdicts = question.judge(hands_from(places, lines, size, numbering, reading.codebook))
    verdicts = verdicts.with_columns(hand=runs["value"])
    spread = rows.select("hand").join(verdicts, on="hand", how="left", maintain_order="left")
    stray = rows["stray"]
    if stray.null_count() < len(stray):
        stray = rows.select(pl.col("stray").drop_nulls().first().over("hand")).to_series()
    spread = doubted(spread.drop("hand"), stray, question)
    return rows.hstack(withheld(spread, rows["summary"], "skipped"))


def grouped_rows(
    table: Table, reading: CardReading, options: Options, size: int | None
) -> Iterator[pl.DataFrame]:
    """Runs of whole hands. The first is read at once, so that a refusal comes before any output."""
    cards = table.walk(lambda chunk: card_in_a_row(chunk, reading, size, table.numbering))
    hands = whole_hands(cards, hand_numbers(reading, size, table.numbering), table.numbering)
    first = next(hands)
    if not (size or options.layout or reading.columns(GROUP)):
        for board in first.partition_by("hand"):
            check_one_board(board, table.numbering)
    return chain([first], hands)


def as_written(
    rows: pl.DataFrame, reading: CardReading, wanted: Wanted, numbering: Numbering
) -> pl.DataFrame:
    """A row for each hand, with its line and its cards as the user knows them."""
    rows = rows.filter(pl.col("kind") != "skipped")
    rows = rows.with_columns(as_text(rows[column]) for card in reading.cards for column in card)
    texts = [joined(columns).str.strip_chars() for columns in reading.cards]
    line = pl.col("line")
    verdict = [numbering.where(line).alias("line") if numbering.worksheets else line.cast(str)]
    verdict += map(pl.col, [*wanted.added, "kind"])
    for column in reading.columns(ANSWER):  # any one of a hand's rows may have it
        answer = pl.lit(as_text(rows[column])).str.strip_chars().replace("", None)
        rows = rows.with_columns(answer=answer)
        by_hand = (
            pl.col("answer")
            .drop_nulls()
            .first()
            .over("line" if reading.has_hand_in_a_row else "hand")
        )
        verdict += [by_hand, pl.col("is_wrong")]
    if reading.card_end:
        cards = cards_in_cell(texts[0], reading.card_end)
        return rows.select(*verdict, cards=cards.list.eval(pl.element().str.strip_chars(" ,;|\n")))
    if reading.has_hand_in_a_row:
        return rows.select(*verdict, cards=pl.concat_list(texts))
    hands = rows.select("hand", *verdict, cards=texts[0]).group_by("hand", maintain_order=True)
    return hands.agg(pl.exclude("cards").first(), "cards")


def kinds_of_hands(rows: pl.DataFrame, reading: CardReading) -> pl.Series:
    """Return the kind of each hand, however many rows it takes, and of each skipped row."""
    if reading.has_hand_in_a_row:
        return rows["kind"]
    hand = pl.when(has_card).then("hand").forward_fill()
    return rows.select(pl.col("kind").filter(~has_card | hand.ne_missing(hand.shift())))["kind"]


def judge_file(
    source: Source,
    destination: Destination,
    options: Options,
    question: HandQuestion,
    listener: Listener | None = None,
) -> Ledger:
    """Write the file's rows, each with the verdict on its hand."""
    destination.check([source])
    wanted = question.wanted
    with open_cards(source, options, wanted) as (table, reading):
        destination.check_room(table.count_rows)
        ledger = ledger_of(table, reading)
        if table.sample and not reading.has_hand_in_a_row:
            ledger.unit = wanted.hand
        if (
            wanted.size
            and reading.layout == "rows"
            and not (options.layout or reading.columns(GROUP))
        ):
            ledger.assume(*parted_triples(table))
        # The output has no blank lines, so a column must say what they said.
        is_numbered = options.layout == reading.layout == "blocks"
        numbers = {GROUP: pl.col("hand") + 1} if is_numbered else {}
        names = [*made_room(reading.names, [*numbers]), *numbers, *wanted.added]
        columns = [*map(str, range(table.width)), *numbers.values(), *wanted.added]
        if not reading.has_hand_in_a_row:
            hands = grouped_rows(table, reading, options, wanted.size)
        numbering = table.numbering
        with table_writer(destination, names) as writer:

            def prepared(rows: pl.DataFrame) -> Judged:
                hand = "line" if reading.has_hand_in_a_row else "hand"
                rows = with_claims_checked(rows, reading, hand, numbering)
                # The rows of one hand share its problem, which is told once.
                problems = rows["problem"].drop_nulls()
                problems = problems.filter(problems.ne_missing(problems.shift()))
                return Judged(writer.prepare(rows.select(columns)), problems, rows)

            if reading.has_hand_in_a_row:
                parts = table.walk(
                    lambda chunk: prepared(hand_in_a_row(chunk, reading, question, numbering))
                )
            else:
                parts = map_in_order(
                    lambda rows: prepared(hand_down_rows(rows, reading, question, numbering)), hands
                )
            for write, problems, rows in parts:
                write()
                ledger.add(kinds_of_hands(rows, reading), problems)
                ledger.rows += len(rows)
                if listener:
                    listener(as_written(rows, reading, wanted, numbering))
    ledger.faulty_rows = ledger.problems
    return ledger


# Whether three cards are a set, and if not, why.


UNREADABLE = "unreadable"
REPEATS = [
    None,
    "one card is repeated three times",
    "card 2 repeats card 1",
    "card 3 repeats card 1",
    "card 3 repeats card 2",
]
first, second, third = (pl.col(str(place)).cast(pl.UInt32) for place in range(SET_SIZE))
is_thrice = (first == second) & (second == third)


def failure(name: str, words: Sequence[str], values: tuple[int, ...]) -> str | None:
    """How an attribute, or a place in a code, is neither all alike nor all different."""
    if third_value(*values[:2]) == values[2]:
        return None
    twice, once = (words[value] for value, _ in Counter(values).most_common())
    has = "with " if twice.isdigit() else ""
    return f"{name}: two {has}{twice}, one {has}{once}"


def failures(name: str, words: Sequence[str]) -> list[str | None]:
    """The attribute's failure, or None, for each three values in turn."""
    return [failure(name, words, values) for values in product(range(VALUES), repeat=SET_SIZE)]


def repeat() -> pl.Expr:
    """The place in `REPEATS`."""
    return (
        pl.when(is_thrice)
        .then(1)
        .when(first == second)
        .then(2)
        .when(first == third)
        .then(3)
        .when(second == third)
        .then(4)
        .otherwise(0)
    )


@lru_cache(maxsize=16)
def reason(codebook: Codebook | None) -> pl.Expr:
    """Why a triple is no set. Looking a reason up is quicker than joining its parts on each row."""
    parts: list[list[str | None]] = []
    index = pl.lit(0, pl.UInt32)
    attributes = (
        zip(codebook.place_names, codebook.symbols, strict=True) if codebook else ATTRIBUTES.items()
    )
    for place, (name, words) in enumerate(attributes):
        found = failures(name, words)
        parts.append(list(dict.fromkeys(found)))
        unit = VALUES ** (len(ATTRIBUTES) - 1 - place)
        a, b, c = (card // unit % VALUES for card in (first, second, third))
        part = pl.lit(pl.Series([parts[-1].index(text) for text in found], dtype=pl.UInt32))
        index = index * len(parts[-1]) + part.gather((a * VALUES + b) * VALUES + c)
    reasons = ["; ".join(filter(None, chosen)) or None for chosen in product(*parts, REPEATS)]
    return pl.lit(pl.Series(reasons)).gather(index * len(REPEATS) + repeat())


def judge_triples(hands: Hands, one_deck: bool) -> pl.DataFrame:
    size, problem = pl.col("size"), pl.col("problem")
    completing = pl.lit(pl.Series(third_cards(), dtype=pl.UInt32)).gather(first * DECK + second)
    # A code's digits mean different things to different people, so codes are answered in kind.
    code, write = (OWN_CODE, hands.codebook.code) if hands.codebook else ("code", card_code)
    in_code = (hands.words["0"] == code) & (hands.words["1"] == code)
    names = pl.Series([*map(card_words, range(DECK)), *map(write, range(DECK))])
    rows = hands.cards.with_columns(
        problem=hands.unreadable(SET_SIZE), size=hands.size, line=hands.lines.to_series()
    )
    where = hands.numbering.where(pl.col("line"))
    if (hands.size > SET_SIZE).any():
        too_many = problem_text(where, pl.format("this triple has {} cards", size))
        rows = rows.with_columns(problem=pl.when(size > SET_SIZE).then(too_many).otherwise(problem))
    unsure = hands.mixture().is_not_null() | (size > SET_SIZE)
    is_set = pl.when(problem.is_null()).then(completing == third)
    why = reason(None)
    if hands.codebook:
        why = pl.when(in_code).then(reason(hands.codebook)).otherwise(why)
    name = completing + in_code.fill_null(False).cast(pl.UInt32) * DECK
    rows = rows.with_columns(
        is_set=is_set,
        reason=pl.when(problem.is_null()).then(why),
        completes=pl.when(~unsure).then(pl.lit(names).gather(name)),
    )
    if one_deck:
        cause = pl.lit(pl.Series(REPEATS)).gather(repeat()) + ONE_OF_EACH
        told = pl.when(is_thrice).then(problem_text(where, cause))
        rows = rows.with_columns(problem.fill_null(told.otherwise(repeat_text(where, cause))))
    kind = pl.col("is_set").replace_strict({True: "sets", False: "not sets"}, default=UNREADABLE)
    return rows.select(*TRIPLES.added, kind=kind)


def validate_file(
    source: Source, destination: Destination, options: Options, listener: Listener | None = None
) -> Ledger:
    judge = partial(judge_triples, one_deck=options.one_deck)
    question = HandQuestion(wanted=TRIPLES, judge=judge, faulty=UNREADABLE, most=SET_SIZE)
    return judge_file(source, destination, options, question, listener)
