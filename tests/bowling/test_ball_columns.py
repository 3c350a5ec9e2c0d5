import pytest

from messages import told


@pytest.fixture
def played(pinset):
    def run(balls, *flags):
        header = ",".join(f"ball{n + 1}" for n in range(max(21, balls.count(",") + 1)))
        (row,) = pinset("score", *flags, text=f"bowler,{header}\nA,{balls}").rows
        return row

    return run


@pytest.mark.parametrize("flags", [[], ["--no-filler"]])
@pytest.mark.parametrize(
    ("balls", "status", "score"),
    [
        ("10,7,3,9,0,10,0,8,8,2,0,6,10,10,10,8,1,0,0,0,0", "complete", 167),
        ("10," * 12 + "0," * 8 + "0", "complete", 300),
        ("10," * 12 + "0,0,1", "overlong", 300),
        ("10," * 12 + "0," * 90 + "1", "overlong", 300),
        ("10," * 12 + "0," * 90 + "0", "complete", 300),
    ],
)
def test_zeros_after_the_end_of_a_game_are_padding(played, balls, status, score, flags):
    game = played(balls, *flags)
    assert (game["status"], game["score"]) == (status, str(score))


def test_a_row_that_is_whole_with_padding_and_with_filler_is_a_doubt(played):
    game = played("10,0" + ",4,4" * 8 + ",4,0,0")
    assert game["status"] == "invalid" and told(game["problem"], "82 ... 86 ... --filler")


def test_each_frame_gets_its_points(played):
    game = played("10,7,3,9,0,10,0,8,8,2,0,6,10,10,10,8,1", "--frames")
    running = [int(game[f"running_{n}"]) for n in range(1, 11)]
    assert running == [20, 39, 48, 66, 74, 84, 90, 120, 148, 167]


def test_a_row_with_no_balls_is_a_game_not_yet_begun(played):
    game = played("")
    assert (game["status"], game["score"], game["max_possible"]) == ("partial", "0", "300")
