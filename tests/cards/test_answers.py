"""A class's claims about its triples."""

import pytest

import pinset as api
from cards.checks import names
from messages import told

SET = "1 red full oval,2 red full ovals,3 red full ovals"
NO_SET = "1 red full oval,2 red full ovals,3 green full ovals"


@pytest.mark.parametrize(("heading", "flags"), [("Answer", []), ("Ja?", ["--role", "answer=4"])])
def test_a_wrong_claim_is_a_problem_and_the_verdict_stays(pinset, heading, flags):
    claims = [(SET, "Yes"), (SET, "no"), (NO_SET, "SET"), (NO_SET, "not a set"), (SET, "")]
    rows = "".join(f"{cards},{claim}\n" for cards, claim in [*claims, (SET, "maybe")])
    run = pinset("sets", *flags, text=f"card1,card2,card3,{heading}\n{rows}")
    assert run.column("is_set") == ["true", "true", "false", "false", "true", "true"]
    problems = {line: text for line, text in enumerate(run.column("problem"), 2) if text}
    assert (run.status, list(problems)) == (1, [3, 4, 7])
    for line, claim in {3: "'no'", 4: "'SET'", 7: "'maybe'"}.items():
        assert names(problems[line], f"line {line}", claim)
    assert pinset("sets", *flags, text=run.out).out == run.out


def test_a_claim_on_one_row_of_a_triple_is_told_once(pinset):
    rows = zip(SET.split(","), ["", "", "no"], strict=True)
    run = pinset("sets", text="card,answer\n" + "".join(f"{a},{b}\n" for a, b in rows))
    assert [names(text, "line 4", "'no'") for text in run.column("problem")] == [True] * 3
    assert run.err.count("line 4") == 1


def test_a_heading_makes_a_column_answers_whatever_it_holds(pinset):
    run = pinset("sets", text=f"card1,card2,card3,answer\n{SET},color\n")
    assert (run.status, run.column("is_set")) == (1, ["true"])
    assert names(run.rows[0]["problem"], "line 2", "'color'")
    assert pinset("sets", "in.csv", "--role", "ignore=answer").status == 0


def test_answers_is_a_heading_too(pinset, data):
    run = pinset("sets", data / "cards/answers_heading.csv")
    assert (run.status, run.column("is_set")) == (1, ["true", "false"])
    first, second = run.column("problem")
    assert names(first, "line 2", "'no'") and names(second, "line 3", "'yes'")


@pytest.mark.parametrize("role", ["answer=is_set", "answer=4"])
def test_a_column_with_a_role_is_not_taken_for_pinsets_own(pinset, data, role):
    run = pinset("sets", data / "cards/own_is_set.csv", "--role", role)
    assert (run.status, run.column("is_set")) == (1, ["true", "false"])
    first, second = run.column("problem")
    assert names(first, "line 2", "'false'") and names(second, "line 3", "'true'")
    assert run.column("input_is_set") == ["false", "true"]
    assert run.column("input_reason") == ["my own reason", "mine"]
    assert pinset("sets", "--role", role, text=run.out).out == run.out


def test_boards_take_no_answer(pinset):
    run = pinset("boards", "--role", "answer=4", text=f"card1,card2,card3,answer\n{SET},yes\n")
    assert run.status == 2 and names(run.err, "answer", "pinset sets")


def test_a_card_may_be_a_tuple_or_a_list():
    cards = [(1, "red", "full", "oval"), ["ovals", "red", 2, "solid"], "3 red full ovals"]
    assert api.is_set(*cards) and api.is_set(cards)
    assert not api.is_set((0, 0, 0, 0), (1, 1, 1, 1), [2, 2, 2, 1])
    with pytest.raises(ValueError, match="card 2"):
        api.is_set(cards[0], ("red", "oval"), cards[2])


@pytest.mark.parametrize(
    "heading",
    ["Answer (yes/no)", "Answer Y/N", "Set?", "Set", "Is set?", "Is it a set? (yes or no)"],
)
def test_a_classes_own_heading_is_marked(pinset, data, heading):
    text = (data / "cards/answer_heading.csv").read_text().replace("Answer (yes/no)", heading)
    run = pinset("sets", text=text)
    first, second = run.column("problem")
    assert (run.status, names(first, "line 2", "'no'"), second) == (1, True, "")
    assert pinset("sets", text=run.out).out == run.out


def test_a_question_does_not_name_the_triples(pinset):
    rows = "".join(f"{card},yes\n" for card in f"{SET},{NO_SET}".split(","))
    run = pinset("sets", text=f"card,Set?\n{rows}")
    assert (run.status, run.column("is_set")) == (1, ["true"] * 3 + ["false"] * 3)


@pytest.mark.parametrize("header", ["card1,card2,card3,Mine\n", "card1,card2,card3,is_set\n", ""])
def test_yes_and_no_that_are_not_marked_are_told_with_advice_that_marks_them(pinset, header):
    run = pinset("sets", text=f"{header}{SET},no\n{NO_SET},yes\n")
    assert run.status == 0 and told(run.err, "nothing was marked ... --role answer=4")
    marked = pinset("sets", "in.csv", "--role", "answer=4")
    assert marked.status == 1 and all(marked.column("problem"))
    ignored = pinset("sets", "in.csv", "--role", "ignore=4")
    assert "marked" not in marked.err + ignored.err


def test_a_column_of_ones_is_no_answers(pinset):
    run = pinset("sets", text=f"card1,card2,card3,Page\n{SET},1\n{NO_SET},1\n")
    assert run.status == 0 and "marked" not in run.err


def test_the_workflows_report_says_that_nothing_was_marked(snakemake, root, tmp_path):
    (tmp_path / "pupil.csv").write_text(f"card1,card2,card3,Mine\n{SET},no\n")
    (tmp_path / "config").mkdir()
    config = "rule_sets: []\ndeals: false\ntriples: {class: pupil.csv}\n"
    (tmp_path / "config/config.yaml").write_text(config)
    everything = "rule all:\n    input: rules.pinset_all.input\n"
    (tmp_path / "Snakefile").write_text(f"include: {str(root / 'Snakefile')!r}\n{everything}")
    run = snakemake(tmp_path)
    assert run.status == 0, run.err
    page = (tmp_path / "results/report.html").read_text(encoding="utf-8")
    assert told(page, "nothing was marked ... Mine ... roles: {answer: 4}")
