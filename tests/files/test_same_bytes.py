from datetime import datetime

import pytest
import xlsxwriter.core


@pytest.mark.parametrize(
    ("command", "example"), [("score", "games.csv"), ("league", "tuesday.csv")]
)
def test_a_workbook_has_the_same_bytes_in_any_year(
    pinset, root, tmp_path, monkeypatch, command, example
):
    class Later(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime(2100, 1, 1, tzinfo=tz)

    pinset(command, root / "examples" / example, "-o", "now.xlsx")
    monkeypatch.setattr(xlsxwriter.core, "datetime", Later)
    pinset(command, root / "examples" / example, "-o", "later.xlsx")
    assert (tmp_path / "now.xlsx").read_bytes() == (tmp_path / "later.xlsx").read_bytes()
