import polars as pl

from pinset.pages.deals import examples


def test_the_examples_are_a_set_and_a_triple_that_fails_in_shading():
    a_set, not_a_set = examples()
    assert [card["words"] for card in a_set.cards] == [
        "1 red full oval",
        "2 purple lined diamond",
        "3 green empty squiggle",
    ]
    assert (a_set.is_set, not_a_set.is_set, not_a_set.failing) == (True, False, ["shading"])


def test_the_section_draws_the_cards_and_gives_the_results(built, open_report):
    section = open_report(built / "results/report.html").locator("#set")
    cards = section.locator(".set-cards svg").all()
    assert [card.locator(".symbol").count() for card in cards] == [1, 2, 3, 1, 2, 3]
    play, details = (
        pl.read_parquet(built / f"results/set/tables/{name}.parquet").row(0, named=True)
        for name in ("play", "play_details")
    )
    in_play = f"{play['probability']:.2%} ± {200 * details['standard_error']:.2f}"
    words = ["1,080", "70,724,320,184,700", "1 in 2,742", "682,344", "100,000", in_play]
    assert [word for word in words if word not in section.inner_text()] == []
