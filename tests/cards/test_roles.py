import polars as pl
import pytest

from cards.checks import names

SET = ["1 red full oval", "2 red full ovals", "3 red full ovals"]
TRIPLE = ",".join(SET)
BY_ATTRIBUTE = "\n".join(card.replace(" ", ",") for card in SET)


def test_a_fourth_card_is_refused_until_the_user_leaves_it_out(pinset):
    refused = pinset("sets", text=f"Tipp,Erste,Zweite,Dritte\n0000,{TRIPLE}")
    assert refused.status == 2
    assert names(refused.err, "4 cards", "'Tipp'", "'Dritte'", "--role ignore")
    assert pinset("sets", "in.csv", "--role", "ignore=Tipp").column("is_set") == ["true"]


@pytest.mark.parametrize(
    ("text", "roles"),
    [
        (f"A,B,C\n{TRIPLE}", ["card=A,B", "card=C"]),
        (f"number,Farbe,fill,shape\n{BY_ATTRIBUTE}", ["color=Farbe"]),
        ("Tisch,Karte\n" + "\n".join(f"x,{card}" for card in SET), ["card=Karte", "group=Tisch"]),
        (f"card1,card2,card3,card4\n0000,{TRIPLE}", ["ignore=card1"]),
        ("\n".join(f"0000,{card}" for card in SET), ["ignore=1"]),
    ],
)
def test_roles_win_over_recognition(pinset, text, roles):
    run = pinset("boards", *(f"--role={role}" for role in roles), text=text)
    assert (run.status, set(run.column("found"))) == (0, {"1 2 3"})


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--role game=1", ["'game'"]),
        ("--role card=1,2", ["2 cards"]),
        ("--role card=1 --role color=2", ["card", "color"]),
        ("--role card=1 --column card2", ["--column", "--role card"]),
        ("--role card=1,2 --role group=3", ["2 cards", "group"]),
    ],
)
def test_roles_that_cannot_be_met_are_refused(pinset, flags, message):
    run = pinset("sets", *flags.split(), text=f"card1,card2,card3\n{TRIPLE}")
    assert (run.status, run.out) == (2, "")
    assert names(run.err, *message)


def test_inspect_shows_the_roles_and_drops_added_columns(pinset):
    text = f"board,card,note,,sets,found,problem\nb,{SET[0]},x,,0,,\n"
    run = pinset("inspect", "--cards", "--role", "ignore=note", text=text)
    assert run.column("role") == ["group", "card", "ignore", "unheaded"]


def test_parquet_columns_come_back_with_their_types(pinset):
    given = pl.DataFrame({"triple": [7] * 3, "card": [[n] * 4 for n in range(3)], "seconds": 1.5})
    given.write_parquet("in.parquet")
    assert pinset("sets", "in.parquet", "-o", "out.parquet").status == 0
    judged = pl.read_parquet("out.parquet")
    assert judged[:, :3].schema == given.schema and judged[:, :3].equals(given)
    assert judged["is_set"].to_list() == [True] * 3


def test_a_workbook_that_pinset_wrote_is_read_back(pinset):
    text = f"card1,card2,card3\n{TRIPLE}\n0000,0001,0011"
    pinset("sets", "-o", "out.xlsx", text=text)
    assert pinset("sets", "out.xlsx").out == pinset("sets", text=text).out


@pytest.mark.parametrize("labels", [["Board 01", "board  1", "BOARD 1"], ["7", "7.00", "7."]])
def test_a_hand_is_named_as_loosely_as_a_bowler(pinset, labels):
    rows = [f"{label},{card}" for label, card in zip(labels, SET, strict=True)]
    run = pinset("boards", text="\n".join(["board,card", *rows]))
    assert run.column("sets") == ["1"] * 3
