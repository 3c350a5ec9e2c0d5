"""Names: when two people's or two columns' are the same, and how columns make room for more."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

import polars as pl

from pinset.errors import InputError, printable
from pinset.files.cells import whole_number
from pinset.files.escaping import unescaped

KEPT = "input_"
"""What goes before the heading of a user's column when pinset adds a column of the same name."""
NO_HEADING = "(?:(?:extra|column|unnamed)[0-9]+)?"
"""The key of a blank heading, or of what pinset and other programs write in place of one."""


def tidy_name(cell: str) -> str:
    """Return a name as it is shown, without what a spreadsheet or a slip has added to it.

    That is stray spaces, the `.0` after a number, and the `'` that keeps text from being a formula.

    >>> tidy_name("  Ann   Lee "), tidy_name("7.0")
    ('Ann Lee', '7')
    """
    return whole_number(" ".join(unicodedata.normalize("NFC", unescaped(cell)).split()))


def name_keys(names: pl.Expr) -> pl.Expr:
    """Return the key of each name: the form in which names are compared.

    Two bowlers, teams, seasons or hands are the same if their names have the same key. Case,
    spacing, apostrophes, a last full stop and a number's spare zeros make no difference.
    """
    folded = names.str.normalize("NFKC").str.to_lowercase()
    folded = folded.str.replace_many({"ß": "ss", "ς": "\u03c3", "'": "", "\u2019": ""})
    spaced = folded.str.replace_all(r"\s{2,}|[^\S ]", " ").str.strip_chars()
    unpadded = spaced.str.replace_all(r"(^|[^0-9.])0+([0-9])", "${1}${2}")
    return unpadded.str.replace(r"(\w)\.0*$", "${1}")


def keys_of(names: Iterable[str | None]) -> list[str]:
    """Return the form in which each of these names is compared. It is empty for a blank name.

    >>> keys_of(["TEAM  01", "O'Brien", "7.0", None])
    ['team 1', 'obrien', '7', '']
    """
    cells = pl.DataFrame({"name": list(names)}, {"name": pl.String})
    return cells.select(name_keys(pl.col("name").fill_null("")))["name"].to_list()


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """Return the form in which one bowler's or team's name is compared: "TEAM 01" is "team 1"."""
    return keys_of([name])[0]


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """Return the form in which a heading is compared: without its case, spacing or punctuation.

    An underscore keeps two numbers apart.

    >>> key("Frame 1 - Ball 2"), key("F1_2")
    ('frame1ball2', 'f1_2')
    """
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", name).casefold())
    return re.sub(r"(?<!\d)_|_(?!\d)", "", "_".join(words))


def listed(names: Iterable[str], most: int = 8) -> str:
    """Return a user's words as a list for a message, each in quotes and cut short if it is long.

    >>> listed(["Lane", "Age", "Notes"], most=2)
    "'Lane', 'Age' and 1 more"
    """
    shown = [repr(printable(name.strip())[:40]) for name in names]
    more = f" and {len(shown) - most} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + more


def in_a_sentence(names: Sequence[str]) -> str:
    """Join names with commas and "and", for a sentence. No name is quoted or cut short.

    >>> in_a_sentence(["Aces", "Jo's Team", "Kings"])
    "Aces, Jo's Team and Kings"
    """
    *others, last = map(printable, names)
    return f"{', '.join(others)} and {last}" if others else last


def first_named(names: Sequence[str], keys: Iterable[str]) -> int | None:
    """Return the index of the heading that has one of these keys, or None if no heading has.

    The keys are in order of preference.

    >>> first_named(["Name", "Bowler"], ["bowler", "name"])
    1
    """
    present = [key(name) for name in names]
    return next((present.index(wanted) for wanted in keys if wanted in present), None)


def named(names: Sequence[str], wanted: str) -> int:
    """Return the index of the column whose heading the user gave, or refuse if there is none.

    A column that pinset has renamed, such as `input_score`, is still found as `score`.
    """
    place = first_named(names, [key(wanted), key(KEPT + wanted)])
    if place is None:
        raise InputError(f"no column is named {wanted!r}; found {listed(names, most=30)}")
    return place


def numbered(names: Sequence[str], pattern: str) -> dict[tuple[int, ...], int]:
    """Find numbered columns, such as Game 1 and Game 2, and return the index of each.

    A column is found if its heading, without case, spacing or punctuation, matches the regular
    expression `pattern`. The result maps the numbers in each heading to the column's index, in the
    order of those numbers. Two headings with the same numbers are refused.

    >>> numbered(["Game 2", "Name", "Game 1"], "game[0-9]+")
    {(1,): 2, (2,): 0}
    """
    places: dict[tuple[int, ...], int] = {}
    for place, name in enumerate(names):
        if re.fullmatch(pattern, key(name)):
            numbers = tuple(int(digits[:9]) for digits in re.findall("[0-9]+", key(name)))
            if places.setdefault(numbers, place) != place:
                twins = listed([names[places[numbers]], name])
                raise InputError(f"two columns mean the same ({twins}); rename one of them")
    return dict(sorted(places.items()))


def count_named(names: Iterable[str], pattern: str) -> int:
    """Return how many of these headings match the regular expression `pattern`.

    A heading is matched whole, in lower case and without its spacing or punctuation. So "Game 1"
    matches `game[0-9]+`.
    """
    return sum(bool(re.fullmatch(pattern, key(name))) for name in names)


def own_places(names: Sequence[str], added: Sequence[str], optional: str = "(?!)") -> set[int]:
    """Return the indexes of the columns that pinset added, if the table is its own earlier output.

    `names` are the table's headings, and `added` are those that pinset adds. These must stand side
    by side and in order, or the result is empty. Each may have a 1 after it, as in `score_1` and
    `status_1`, provided that all do.

    The columns straight after them are included too, for as long as their headings' keys match the
    regular expression `optional`. The default matches nothing.

    >>> sorted(own_places(["game", "score", "status", "note"], ["score", "status"]))
    [1, 2]
    """
    if not added:
        return set()
    keys = [key(name) for name in names]
    added_keys = [key(name) for name in added]
    first_of_several = [f"{name}1" for name in added_keys]
    for first in range(len(keys)):
        end = first + len(added_keys)
        if keys[first:end] in (added_keys, first_of_several):
            while end < len(keys) and re.fullmatch(optional, keys[end]):
                end += 1
            return set(range(first, end))
    return set()


def made_room(names: Sequence[str], added: Sequence[str]) -> list[str]:
    """Return a table's headings, with `input_` before each one that an added column would repeat.

    >>> made_room(["game", "score"], added=["score", "status"])
    ['game', 'input_score']
    """
    present = {key(name) for name in names}
    taken = {key(name) for name in added}
    moved = set()
    for name in taken:
        while name in present:  # `input_score` in turn makes room for `score`
            moved.add(name)
            name = key(KEPT + name)
    return [KEPT + name.strip() if key(name) in moved else name for name in names]


def distinct(names: Sequence[str]) -> list[str]:
    """Return headings with none blank or repeated, for a format such as Parquet that needs this.

    A heading that must change gets its column's number. Letter case makes no difference.

    >>> distinct(["Game", "", "game"])
    ['Game', 'column_2', 'game_3']
    """
    taken = {name.casefold() for name in names}  # a new heading must be none of these
    used: set[str] = set()  # the headings of the result so far
    result = []
    for place, name in enumerate(names, 1):
        if not name.strip() or name.casefold() in used:
            name = f"{name.strip() or 'column'}_{place}"
            while name.casefold() in taken:
                name += "_"
        result.append(name)
        used.add(name.casefold())
        taken.add(name.casefold())
    return result


def one_spelling(names: Iterable[str]) -> dict[str, str]:
    """Map each spelling of a name to the commonest spelling of that name.

    Of spellings that are equally common, the first is taken.

    >>> one_spelling(["ann", "Ann", "Ann"])
    {'Ann': 'Ann', 'ann': 'Ann'}
    """
    spellings = [name for name, _ in Counter(names).most_common()]
    commonest_of_key: dict[str, str] = {}
    chosen = {}
    for spelling, its_key in zip(spellings, keys_of(spellings), strict=True):
        chosen[spelling] = commonest_of_key.setdefault(its_key, spelling)
    return chosen


def is_unheaded(heading: str) -> bool:
    """Say whether a heading is blank, or is what a program writes for a blank one."""
    return bool(re.fullmatch(NO_HEADING, key(heading)))
