"""Nothing that could be a card is lost in silence."""

from itertools import product

import pytest

from cards.checks import ATTRIBUTES, LONG_NOTE, names

DECK = [" ".join(card) for card in product(*ATTRIBUTES.values())]
SET = ["1 red full oval", "2 red full ovals", "3 red full ovals"]
TRIPLE, OTHER = ",".join(SET), "1 green empty diamond"


def lines(*rows):
    return "\n".join(rows) + "\n"


def test_a_misspelt_first_card_does_not_shift_the_triples(pinset, data):
    run = pinset("sets", data / "cards/cards_first_misspelt.txt")
    assert (run.status, run.column("is_set")) == (1, [""] * 3 + ["true"] * 3)
    assert names(run.rows[0]["problem"], "line 1", "card 1", "rd")


@pytest.mark.parametrize(
    ("first", "rest"),
    [
        ("1redfullovl", SET),
        ("gren ovls", SET),
        ("102", ["0000", "1111", "2222"]),
        ("01x2", ["0000", "1111", "2222"]),
        ("1,rd,fll,ovl", [card.replace(" ", ",") for card in SET]),
    ],
)
def test_no_damaged_first_card_is_taken_for_a_title(pinset, first, rest):
    run = pinset("sets", text=lines("Tuesday club", first, *rest[1:], *rest))
    assert (run.status, run.column("is_set")) == (1, [""] * 3 + ["true"] * 3), run.err


@pytest.mark.parametrize("title", ["Set night 2", "2024", "Open table, round 1 of the club's cup"])
def test_a_title_is_still_passed_over(pinset, title):
    run = pinset("sets", text=lines(title, "card", *SET))
    assert (run.status, run.column("is_set")) == (0, ["true"] * 3)


@pytest.mark.parametrize("card", [OTHER, "1 rd fll ovl"])
def test_a_card_above_the_header_is_refused(pinset, card):
    run = pinset("sets", text=lines(card, "card1,card2,card3", TRIPLE))
    assert (run.status, run.out) == (2, "")
    assert names(run.err, "line 1", card)


@pytest.mark.parametrize("separator", [" ", ","])
def test_a_card_beside_a_label_is_no_header(pinset, separator):
    rows = [f"card {n},{card.replace(' ', separator)}" for n, card in enumerate(SET, 1)]
    run = pinset("sets", text=lines(*rows))
    assert (run.status, run.column("is_set")) == (0, ["true"] * 3)


def test_blank_headings_after_cards_hold_more_cards(pinset, data):
    run = pinset("boards", data / "cards/cards_blank_headers.csv")
    assert (run.status, run.column("sets"), run.column("found")) == (0, ["1"], ["1 2 3"])
    assert pinset("boards", text=run.out).out == run.out


@pytest.mark.parametrize(
    "header", ["id,cards", "id,card,card,card", "id,card1,,", "id,cards,Unnamed: 2,Unnamed: 3"]
)
@pytest.mark.parametrize(("command", "answer"), [("sets", "true"), ("boards", "1")])
def test_a_merged_or_repeated_heading_covers_each_card(pinset, header, command, answer):
    run = pinset(command, text=lines(header, f"a,{TRIPLE}"))
    assert (run.status, run.column("is_set" if command == "sets" else "sets")) == (0, [answer])


def test_repeated_attribute_headings_are_several_cards(pinset):
    header = ",".join(["number,color,shading,shape"] * 3)
    run = pinset("boards", text=lines(header, TRIPLE.replace(" ", ",")))
    assert (run.status, run.column("found")) == (0, ["1 2 3"])


@pytest.mark.parametrize("stray", [OTHER, "1 gren emty diamnd", "0120"])
@pytest.mark.parametrize("header", ["card1,card2,card3", "card1,card2,card3,crad4", ""])
def test_a_stray_card_after_the_first_hundred_rows_is_a_problem(pinset, header, stray):
    text = lines(header, *[TRIPLE] * 150, f"{TRIPLE},{stray}", f"{TRIPLE},a fine red-letter day")
    run = pinset("sets", text=text)
    assert (run.status, run.column("is_set")) == (1, ["true"] * 150 + ["", "true"])
    assert names(run.rows[150]["problem"], "line 152", stray, "--role ignore=4")
    assert pinset("sets", "--role", "ignore=4", text=text).column("is_set") == ["true"] * 152


@pytest.mark.parametrize("header", ["board,card", ""])
@pytest.mark.parametrize("stray", [OTHER, OTHER.replace(" ", ",")])
@pytest.mark.parametrize("boards", [2, 50])
def test_a_stray_card_withholds_its_whole_boards_count(pinset, header, stray, boards):
    rows = [f"b{board},{card}" for board in range(boards) for card in SET]
    run = pinset("boards", text=lines(header, *rows[:-1], f"{rows[-1]},{stray}"))
    assert (run.status, run.column("sets")) == (1, ["1"] * (len(rows) - 3) + [""] * 3)


@pytest.mark.parametrize("header", ["card1,card2,card3", "card1,card2,card3,,", ""])
def test_a_board_runs_on_into_columns_with_no_heading(pinset, header):
    endings = [",,", ",a good one", ",1 gren emty diamnd", ",2 green full ovals,3 blue full ovals"]
    run = pinset("boards", text=lines(header, *[TRIPLE] * 120, *(TRIPLE + e for e in endings)))
    assert run.column("found")[120:] == ["1 2 3", "1 2 3", "", "1 2 3; 1 4 5"]


def test_stray_words_beside_attributes_spoil_only_their_own_triple(pinset):
    rows = [card.replace(" ", ",") for card in SET * 2]
    run = pinset("sets", text=lines(*rows[:-1], f"{rows[-1]},empty,diamond"))
    assert (run.status, run.column("is_set")) == (1, ["true"] * 3 + [""] * 3)


def test_a_rows_number_is_not_taken_for_a_code(pinset):
    rows = [f"{number},0000,1111,2222" for number in range(1100)]
    run = pinset("sets", text=lines(",card1,card2,card3", *rows))
    assert (run.status, set(run.column("is_set"))) == (0, {"true"})


def test_cards_under_the_users_own_heading_are_named_until_they_are_ignored(pinset):
    run = pinset("sets", text=lines("card1,card2,card3,guess", f"{TRIPLE},{OTHER}"))
    assert names(run.err, "guess", "--role ignore=4")
    run = pinset("sets", "in.csv", "--role", "ignore=4")
    assert (run.status, run.column("is_set"), run.column("guess")) == (0, ["true"], [OTHER])
    assert "guess" not in run.err


def test_a_summary_word_does_not_hide_a_misspelt_card(pinset):
    rows = ["card,note", "1 rd fll ovl,total", *SET[1:], *SET, "Total,6"]
    run = pinset("sets", text=lines(*rows))
    assert run.column("is_set") == [""] * 3 + ["true"] * 3 + [""]
    assert "1 skipped" in run.err


def test_blank_lines_between_a_boards_cards_are_settled_by_the_user(pinset, data):
    file = data / "cards/cards_blank_line.txt"
    run = pinset("boards", file)
    assert (run.status, run.out) == (2, "")
    assert names(run.err, "line 5", "--layout blocks", "--layout rows")
    assert pinset("boards", file, "--layout", "rows").column("sets") == ["2"] * 6
    run = pinset("boards", file, "--layout", "blocks")
    assert (run.status, run.column("sets")) == (0, ["0"] * 6)
    assert pinset("boards", "--layout", "blocks", text=run.out).out == run.out
    assert pinset("boards", text=run.out).out == run.out


def test_blocks_may_span_chunks(pinset):
    rows = [f"{card},{LONG_NOTE}" for card in DECK * 12]
    blocks = (lines(*rows[n : n + 9]) for n in range(0, len(rows), 9))
    run = pinset("boards", "--layout", "blocks", text="card,note\n" + "\n".join(blocks))
    assert run.column("group") == [str(n // 9 + 1) for n in range(len(rows))]
    assert set(run.column("sets")) == {"12"}


@pytest.mark.parametrize(
    "text", ["\n\n".join(SET), lines("card,note", f'{SET[0]},"two\nlines"', *SET[1:], "", "Total")]
)
def test_double_spacing_and_long_notes_do_not_part_a_board(pinset, text):
    run = pinset("boards", text=text)
    assert (run.status, run.column("sets")[:3]) == (0, ["1"] * 3)


def test_a_short_triple_between_blank_lines_does_not_shift_the_next(pinset):
    run = pinset("sets", text=lines(*SET, "", *SET[:2], "", *SET))
    assert (run.status, run.column("is_set")) == (1, ["true"] * 3 + [""] * 2 + ["true"] * 3)


def test_minus_one_is_not_read_as_one(pinset, data):
    file = data / "cards/cards_minus_one.csv"
    run = pinset("sets", file)
    assert (run.status, run.column("is_set")) == (1, [""] * 3)
    assert names(run.rows[0]["problem"], "2", "-1")
    assert pinset("sets", text=file.read_text().replace("-1", "2")).column("is_set") == ["true"] * 3


@pytest.mark.parametrize(
    ("card", "is_set"),
    [
        ("[0, -1, 0, 1]", ""),
        ("\N{MINUS SIGN}1 1 1 1", ""),
        ("-1 red full oval", ""),
        ("1-1-1-1", "true"),
        ("- 2-purple-lined-oval", "true"),
    ],
)
def test_a_dash_is_a_minus_sign_only_before_a_number(pinset, card, is_set):
    run = pinset("sets", text=lines("card1;card2;card3", f"0000;2222;{card}"))
    assert run.column("is_set") == [is_set]


def test_a_blank_line_inside_a_triple_is_pointed_out(pinset):
    text = lines(*SET[:2], "", SET[2], *SET)
    assert "--layout blocks" in pinset("sets", text=text).err
    assert "--layout blocks" not in pinset("sets", "--layout", "rows", text=text).err


@pytest.mark.parametrize(
    "text",
    [
        lines("card,code", *(f"{card},0{n}21" for n, card in enumerate(SET))),
        lines("number,color,shading,shape,card", *(f"{c.replace(' ', ',')},{c}" for c in SET)),
        lines("card1,card2,card3,completes", f"{TRIPLE},{SET[2]}"),
        lines("card1,card2,card3,year", f"{TRIPLE},2021"),
    ],
)
@pytest.mark.parametrize("command", ["sets", "boards"])
def test_the_same_cards_twice_or_a_year_need_no_flag(pinset, command, text):
    run = pinset(command, text=text)
    assert run.status == 0 and "--role" not in run.err


def test_the_first_column_of_a_short_file_is_no_cards_number(pinset):
    run = pinset("sets", text=lines(*(f"{n},{c.replace(' ', ',')}" for n in (1, 2) for c in SET)))
    assert (run.column("group"), run.column("is_set")) == (list("111222"), ["true"] * 6)
