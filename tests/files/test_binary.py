"""A file that is text in no encoding, under a table's name."""

import gzip
import random

import pytest

from messages import is_refused

TABLE = "bowler,game\nZoë,X\n"
BINARY = {
    "png": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x06\0\0\0",
    "jpeg": b"\xff\xd8\xff\xe0\0\x10JFIF\0\x01\x01\0\0\x01\0\x01\0\0",
    "gif": b"GIF89a\x01\0\x01\0\0\0\0,",
    "pdf": b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n1 0 obj\n",
    "gzip": gzip.compress(TABLE.encode(), mtime=0),
    "noise": random.Random(1).randbytes(5000),
}


@pytest.mark.parametrize("kind", BINARY)
@pytest.mark.parametrize("arguments", [["score"], ["sets"], ["score", "--encoding", "utf-16"]])
def test_a_binary_file_is_not_told_to_change_its_encoding(pinset, kind, arguments):
    run = pinset(*arguments, text=BINARY[kind])
    assert is_refused(run, "in.csv ... binary") and "encoding" not in run.err


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le", "utf-16-be"])
def test_text_in_another_encoding_is_not_called_binary(pinset, encoding):
    run = pinset("score", text=TABLE.encode(encoding))
    assert is_refused(run, "in.csv ... --encoding") and "binary" not in run.err


@pytest.mark.parametrize("characters", [1, 40, 10_000])
def test_a_nul_in_a_cell_of_several_lines_is_told_on_its_own_line(pinset, chunks_of, characters):
    chunks_of(characters)
    text = "game,note\n" + "X 7/,plain\n" * 9 + 'X 9-,"one\ntwo\nthr\0ee"\n'
    assert "line 13 " in pinset("score", text=text).err
