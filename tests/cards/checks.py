"""Checks of what pinset wrote for a file of cards, made without its reader."""

import csv
import io
import re
from itertools import groupby

ATTRIBUTES = {
    "color": ["red", "purple", "green"],
    "number": ["1", "2", "3"],
    "shading": ["empty", "lined", "full"],
    "shape": ["squiggle", "oval", "diamond"],
}
LONG_NOTE = "z" * 5_000
"""A thousand rows with this are more than pinset reads at once."""
WORDS = r"[\s,;\"']+".join(f"({'|'.join(words)})" for words in ATTRIBUTES.values())
CARD_HEADING = r"(card|colou?r|number|count|shading|fill|shape|symbol|extra)[ _]?[0-9]*"


def names(message, *parts):
    """Whether a message has each of these lines, values or flags, whole."""
    return all(re.search(rf"(?<!\w){re.escape(part)}(?!\w)", message) for part in parts)


def is_refused(run):
    return run.status == 2 and not run.out and run.err.startswith("pinset: in.csv: ")


def assert_accounts_for(text, run, answer):
    """Each row has an answer or a problem, and each card that is whole in the text has a row."""
    assert all(bool(row[answer]) != bool(row["problem"]) for row in run.rows), text
    assert run.status == any(run.column("problem")), text
    rows = csv.reader(io.StringIO(run.out, newline=""))
    written = re.findall(WORDS, " | ".join(map(" ".join, rows)))
    for line in text.decode().splitlines():
        assert set(re.findall(WORDS, line)) <= set(written), text


def readable_runs(pinset, command, texts, answer):
    """Each text that is not refused with its run, once that is seen to account for every card."""
    for text in texts:
        if not is_refused(run := pinset(command, text=text)):
            assert_accounts_for(text, run, answer)
            yield text, run


def cards_in(row):
    """A row's cards, or None unless each is written just as the tests write them."""
    text = " ".join(c for h, c in row.items() if re.fullmatch(CARD_HEADING, h.strip().lower()))
    if re.fullmatch(r"(\s*[0-2]{4}\b)+\s*", text):
        return [tuple(code) for code in text.split()]
    return re.findall(WORDS, text) if re.fullmatch(rf"(\s*{WORDS})+\s*", text) else None


def hands_in(run, size=None):
    """Each hand's cards (or None) with its rows, if the groups' names are undamaged."""
    if "layout: rows" not in run.err:
        hands = [[row] for row in run.rows]
    elif "grouped by" in run.err:
        labels = [next(iter(row.values())).removesuffix(".0") for row in run.rows]
        runs = groupby(zip(labels, run.rows, strict=True), key=lambda pair: pair[0])
        hands = [[row for _, row in pairs] for _, pairs in runs]
        hands = hands if all(map(str.isdigit, labels)) else []
    else:
        rows = run.rows
        hands = [rows[n : n + size] for n in range(0, len(rows), size)] if size else [rows]
    for rows in hands:
        cards = list(map(cards_in, rows))
        yield (None if None in cards else [card for some in cards for card in some]), rows
