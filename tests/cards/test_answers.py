"""A class's claims about its triples."""

import pytest

import pinset as api

SET = "1 red full oval,2 red full ovals,3 red full ovals"
NO_SET = "1 red full oval,2 red full ovals,3 green full ovals"


@pytest.mark.parametrize(("heading", "flags"), [("Answer", []), ("Ja?", ["--role", "answer=4"])])
def test_a_wrong_claim_is_a_problem_and_the_verdict_stays(pinset, heading, flags):
    claims = [(SET, "Yes"), (SET, "no"), (NO_SET, "SET"), (NO_SET, "not a set"), (SET, "")]
    rows = "".join(f"{cards},{claim}\n" for cards, claim in [*claims, (SET, "maybe")])
    run = pinset("sets", *flags, text=f"card1,card2,card3,{heading}\n{rows}")
    assert run.column("is_set") == ["true", "true", "false", "false", "true", "true"]
    assert (run.status, run.column("problem")) == (
        1,
        [
            "",
            "line 3: the answer is 'no', but these cards are a set",
            "line 4: the answer is 'SET', but these cards are no set",
            "",
            "",
            "line 7: the answer is 'maybe', which is neither yes nor no",
        ],
    )
    assert pinset("sets", *flags, text=run.out).out == run.out


def test_a_claim_on_one_row_of_a_triple_is_told_once(pinset):
    rows = zip(SET.split(","), ["", "", "no"], strict=True)
    run = pinset("sets", text="card,answer\n" + "".join(f"{a},{b}\n" for a, b in rows))
    assert run.column("problem") == ["line 4: the answer is 'no', but these cards are a set"] * 3
    assert run.err.count("the answer is") == 1


def test_an_answer_that_is_no_claim_is_carried_through(pinset):
    assert pinset("sets", text=f"card1,card2,card3,answer\n{SET},color\n").status == 0


def test_boards_take_no_answer(pinset):
    run = pinset("boards", "--role", "answer=4", text=f"card1,card2,card3,answer\n{SET},yes\n")
    assert run.status == 2 and "is for `pinset sets`" in run.err


def test_a_card_may_be_a_tuple_or_a_list():
    cards = [(1, "red", "full", "oval"), ["ovals", "red", 2, "solid"], "3 red full ovals"]
    assert api.is_set(*cards) and api.is_set(cards)
    assert not api.is_set((0, 0, 0, 0), (1, 1, 1, 1), [2, 2, 2, 1])
    with pytest.raises(ValueError, match="card 2"):
        api.is_set(cards[0], ("red", "oval"), cards[2])
