import re
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"bowler,game\nA,X\nZo\xeb,X\n", "line 3 .*CSV UTF-8.*--encoding"),
        ("bowler,game\nA,X\n".encode("utf-16-le"), "line 1 .*--encoding utf-16"),
        (b"PK\x03\x04\x14\0\x06\0\xff", "binary"),
        (b'bowler,game\nA,X\n"B,X\nC,X\n', "line 3 .*quote"),
        (b'bowler,game\n"A,X\n"B",X\n', "line 2 .*quote"),
        (b"game\nX\n" + b"X" * 100_001, "line 3 .* 100,000 characters"),
        (b"bowler,game\nA,X\n" + b"a," * 1001, "line 3 .* 1,000 columns"),
    ],
    ids=["cp1252", "utf-16", "workbook", "quote", "swallowing quote", "long", "wide"],
)
def test_an_unusable_file_is_refused_before_any_output(pinset, text, message):
    run = pinset("score", text=text)
    assert (run.status, run.out) == (2, "")
    assert re.search(message, run.err)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_can_be_named(pinset, encoding):
    run = pinset("score", "--encoding", encoding, text="bowler,game\nZoë,X".encode(encoding))
    assert run.column("bowler") == ["Zoë"]


@pytest.mark.parametrize(("encoding", "status"), [("utf-8-sig", 0), ("utf-16", 2)])
def test_only_the_byte_order_mark_of_utf_8_needs_no_flag(pinset, encoding, status):
    run = pinset("score", text="bowler,game\nZoë,X".encode(encoding))
    assert (run.status, run.column("bowler")) == (status, [] if status else ["Zoë"])


def test_no_cell_of_a_short_or_long_row_is_lost(pinset):
    run = pinset("score", text='id,game,id\n007,X\n1e3,9-,"a ""b""",more,"x\ny"\n')
    assert run.out.startswith("id,game,id,extra_1,extra_2,score,")
    assert "\n007,X,,,,10," in run.out
    assert '\n1e3,9-,"a ""b""",more,"x\ny",9,' in run.out


@pytest.mark.parametrize("length", [1, 45_000], ids=["short", "several megabytes"])
def test_lines_are_an_editors_after_quoted_line_ends_and_blank_rows(pinset, length):
    note = "\n".join(["a" * length, "b", "c" * length])
    text = "Title\n\nnote,game\n" + f'"{note}",5 6\n\n' * 50
    run = pinset("score", text=text.replace("\n", "\r\n"))
    lines = [problem.split(",")[0] for problem in run.column("problem")]
    assert lines == [f"line {4 + 4 * n}" for n in range(50)]
    assert run.column("note") == [note] * 50
    assert " 30 " in run.err.splitlines()[20]


def test_quotes_as_people_type_them_lose_no_row(pinset):
    run = pinset("score", text='note,game\n6" tall,X\n "a, b", "9-"\n"Ace" A,8-\n5" 2,7-\n')
    assert run.column("note") == ['6" tall', "a, b", "Ace A", '5" 2']
    assert run.column("score") == ["10", "9", "8", "7"]


@pytest.mark.unix
def test_a_name_that_looks_like_a_pattern_is_one_file(pinset):
    Path("week [1]*.csv").write_text("game\nX")
    assert pinset("score", "week [1]*.csv").column("score") == ["10"]
