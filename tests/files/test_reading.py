import re
from pathlib import Path

import pytest

from pinset.files import text as records


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"bowler,game\nA,X\nZo\xeb,X\n", "line 3 is not text.*--encoding"),
        ("bowler,game\nA,X\n".encode("utf-16-le"), "line 1 holds a NUL.*--encoding utf-16"),
        (b"PK\x03\x04\x14\0\x06\0\xff", "binary file"),
        (b'bowler,game\nA,X\n"B,X\nC,X\n', "line 3 opens a quote"),
        (b'bowler,game\n"A,X\n"B",X\n', "line 2 opens a quote"),
        (b"game\nX\n" + b"X" * 100_001, "line 3 has more than the limit of 100,000 characters"),
        (b"bowler,game\nA,X\n" + b"a," * 1001, "line 3 has more than the limit of 1,000 columns"),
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


def test_no_cell_of_a_short_or_long_row_is_lost(pinset):
    run = pinset("score", text='id,game,id\n007,X\n1e3,9-,"a ""b""",more,"x\ny"\n')
    assert run.out.startswith("id,game,id,extra_1,extra_2,score,")
    assert "\n007,X,,,,10," in run.out
    assert '\n1e3,9-,"a ""b""",more,"x\ny",9,' in run.out


@pytest.mark.parametrize("size", [30, 47, 1 << 20])
def test_lines_are_an_editors_wherever_a_chunk_ends(pinset, monkeypatch, size):
    monkeypatch.setattr(records, "CHARACTERS_A_READ", size)
    run = pinset("score", text="Title\r\n\r\nnote,game\r\n" + '"a\r\nb\r\nc",5 6\r\n\r\n' * 25)
    lines = [problem.split(",")[0] for problem in run.column("problem")]
    assert lines == [f"line {4 + 4 * n}" for n in range(25)]
    assert run.err.splitlines()[20] == "... and 5 more problems"


def test_a_name_that_looks_like_a_pattern_is_one_file(pinset):
    Path("week [1]*.csv").write_text("game\nX")
    assert pinset("score", "week [1]*.csv").column("score") == ["10"]
