import random
from math import ceil
from pathlib import Path
from string import ascii_uppercase

import pytest

from messages import is_refused, told
from pinset.bowling.rules import RULE_SETS, TENPIN
from plain import in_marks, plain_score, random_game
from saved import NAMES, damaged, one_row_damaged, saved

FRAMES = range(1, 11)
BALLS = ",".join(f"ball{n}" for n in range(1, 22))
GRID = ",".join(f"f{n}_t{ball}" for n in FRAMES for ball in (1, 2)) + ",f10_t3"


def frame_pins(game, rules):
    return [[pins for pins, _ in frame] for frame in plain_score(game, rules).frames]


def grid(name, filler):
    def cells(game, rules):
        widths = [rules.balls] * 9 + [2 if rules.current_frame else 3]
        return {
            name.format(n, ball + 1): [*pins, filler, filler][ball]
            for n, pins, width in zip(FRAMES, frame_pins(game, rules), widths, strict=True)
            for ball in range(width)
        }

    return cells


def numbered(name, cells):
    return lambda game, rules: {name.format(n): c for n, c in enumerate(cells(game, rules), 1)}


def listed_frames(game, rules):
    return [",".join(map(str, pins)) for pins in frame_pins(game, rules)]


LAYOUTS = {
    "marks": lambda game, rules: {"game": " ".join(in_marks(game, rules))},
    "pins": lambda game, _: {"rolls": ",".join(map(str, game))},
    "grid": grid("f{}_t{}", ""),
    "grid with filler": grid("Frame{}Ball{}", 0),
    "grid in words": grid("frame {} roll {}", ""),
    "balls": numbered("roll_{}", lambda game, _: game),
    "frames": numbered("frame{}", in_marks),
    "frames as pins": numbered("frame_{}", listed_frames),
}
HEADERLESS = ["marks", "balls", "frames", "frames as pins"]


def random_file(rng, layout, rules, has_header):
    games = [game for _ in range(12) if in_marks(game := random_game(rng, rules), rules)]
    scores = [plain_score(game, rules).score for game in games]
    rows = [
        {"bowler": rng.choice(NAMES), **({"score": score} if has_header else {})}
        | LAYOUTS[layout](game, rules)
        for game, score in zip(games, scores, strict=True)
    ]
    header = list(max(rows, key=len)) if has_header else []
    return saved(rng, header, [list(row.values()) for row in rows]), scores


@pytest.mark.parametrize(
    ("layout", "has_header"), [(name, True) for name in LAYOUTS] + [(n, False) for n in HEADERLESS]
)
@pytest.mark.sweep(seeds=12)
def test_every_layout_and_dialect_gives_the_same_scores(pinset, layout, has_header, seeds):
    rng = random.Random(layout)
    rounds_of_every_rule_set = ceil(len(seeds) / 6)
    for name in ["tenpin"] * len(seeds) + [*RULE_SETS] * rounds_of_every_rule_set:
        text, scores = random_file(rng, layout, RULE_SETS[name], has_header)
        run = pinset("score", "--rules", name, *["--no-filler"] * (layout == "balls"), text=text)
        assert run.status == 0, (text, run.err)
        assert run.column("score") == list(map(str, scores)), text
        assert set(run.column("status")) == {"complete"}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.sweep(seeds=30)
def test_a_damaged_file_is_scored_or_refused_and_never_crashes(pinset, layout, seeds):
    rng, scored = random.Random(layout), 0
    for _ in seeds:
        text = damaged(rng, random_file(rng, layout, TENPIN, rng.random() < 0.7)[0])
        run = pinset("score", *rng.choice([[], ["--frames"], ["--sheet"]]), text=text)
        assert is_refused(run) or (run.status in (0, 1) and told(run.err, "in.csv")), text
        scored += "complete" in run.out
    assert scored >= len(seeds) / 6


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.sweep(seeds=25)
def test_damage_to_one_row_changes_no_other_rows_score_in_silence(pinset, layout, seeds):
    rng, true_scores = random.Random(layout), 0
    for _ in seeds:
        games = [game for _ in range(12) if in_marks(game := random_game(rng, TENPIN), TENPIN)]
        rows = [
            {"bowler": f"Bowler {name}"} | LAYOUTS[layout](game, TENPIN)
            for name, game in zip(ascii_uppercase, games, strict=False)
        ]
        has_header = layout not in HEADERLESS or rng.random() < 0.5
        header = list(max(rows, key=len)) if has_header else []
        text, hit = one_row_damaged(rng, header, [list(row.values()) for row in rows])
        run = pinset("score", *["--no-filler"] * (layout == "balls"), text=text)
        if run.status == 2:
            assert is_refused(run), text
            continue
        found = {next(iter(row.values())): row for row in run.rows}
        for place, (row, game) in enumerate(zip(rows, games, strict=True)):
            scored = found.get(row["bowler"], {})
            is_true = scored.get("score") == str(plain_score(game, TENPIN).score)
            is_owned = run.status == 1 and (not scored or scored["problem"])
            assert place == hit or is_true or is_owned, (text, run.err)
            true_scores += is_true
    assert true_scores >= 4 * len(seeds)  # of about 12 games in each file


def test_an_apps_export_is_read_unedited(pinset, data):
    run = pinset("score", data / "app_export.csv")
    assert run.column("status") == ["skipped", *["complete"] * 3, "mismatch", "complete"]
    assert told(run.rows[4]["problem"], "line 7 ... frame 6")
    assert "frame-balls" in run.err


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (f"{GRID}\n7,,3,4", "frame 1 ... blank"),
        (f"{GRID}\n7,2,,,3,4", "frame 2 ... blank"),
        (f"{GRID}\n10,3,3,4", "frame 1 ... over"),
        (f"{BALLS}\n7,2,,3,4", "frame 2 ... blank"),
        (f"{BALLS}\n7,2,01,4", "frame 2 ... '01'"),
        ("frame1,frame2,frame3\nX,7-Feb,9-", "frame 2 ... '7-Feb' ... date"),
        ("frame1,frame2,frame3\nX,7,9-", "frame 2 ... missing"),
        ("game\n7/2/2026", "'7/2/2026' ... date"),
        ("game\nX 7Q 9-", "frame 2 ... '7Q'"),
        ("game,note\n10,7,3,9,0", "line 2 ... columns"),
    ],
)
def test_a_slip_is_named_and_never_scored(pinset, text, problem):
    (row,) = pinset("score", text=text).rows
    assert (row["status"], row["score"]) == ("invalid", "")
    assert told(row["problem"], problem)


@pytest.mark.parametrize(
    ("balls", "flags", "score"),
    [
        ("10,0," * 9 + "10,10,10", [], "300"),
        ("10,0,5" + ",4,4" * 8, [], "84"),
        ("10,0,10,0" + ",4,4" * 7 + ",10,5,0", ["--filler"], "113"),
        ("10,0,10,0,4" + ",4,4" * 6 + ",4,6,0", ["--no-filler"], "92"),
        ("10,0" + ",0,0" * 8 + ",0,0", [], "10"),
        ("10,0" + ",4,4" * 7 + ",4,4,6,0", ["--filler"], "88"),
    ],
)
def test_a_zero_after_a_strike_is_filler_only_where_it_must_be(pinset, balls, flags, score):
    (row,) = pinset("score", *flags, text=f"{BALLS}\n{balls}").rows
    assert (row["score"], row["status"]) == (score, "complete")


def test_two_complete_readings_are_a_problem_that_names_the_flag(pinset):
    text = f"{BALLS}\n10,0" + ",4,4" * 7 + ",4,5,5,0"
    assert "--filler" in pinset("score", text=text).rows[0]["problem"]
    assert pinset("score", "--filler", text=text).column("score") == ["88"]
    assert pinset("score", "--no-filler", text=text).column("score") == ["84"]


def test_a_game_column_that_numbers_the_games_is_passed_over(pinset):
    assert pinset("score", text="game,rolls\n1,X X\n2,9-").column("score") == ["30", "9"]
    run = pinset("score", text="game,score\n1,150\n2,99")
    assert run.column("status") == ["total_only"] * 2


@pytest.mark.parametrize("row", ["Total,37,9,41,12,8", "Average:,7.4,2,8.2,1.5,8", "All Events"])
def test_a_summary_row_is_skipped(pinset, row):
    run = pinset("score", text=f"bowler,{BALLS}\nA,7,2\n{row}\nTotal,7,2")
    assert (run.status, run.column("status")) == (0, ["partial", "skipped", "partial"])


@pytest.mark.parametrize("nothing", ["NA", "n/a", "NaN", "-"])
def test_a_missing_total_is_no_mismatch(pinset, nothing):
    assert pinset("score", text=f"game,score\nX,{nothing}").column("status") == ["partial"]


def test_flags_override_what_is_recognised(pinset):
    text = "who|mine|game\nA|X X|9-"
    assert pinset("score", "--separator", "|", text=text).column("score") == ["9"]
    run = pinset("score", "--separator", "|", "--column", "Mine", "--frames", text=text)
    assert [run.rows[0][f"running_{n}"] for n in (1, 2, 3)] == ["20", "30", ""]
    Path("in.csv").write_text("A,10,,7,3\n")
    assert pinset("score", "in.csv", "--layout", "frame-balls").column("score") == ["30"]


@pytest.mark.parametrize(
    "text",
    [
        "Ann,150,72,170\nBob,99,120,101",
        "Ann,1,150,72,170,392\nBob,1,99,120,101,320",
        "Ann,150,72,170,392\nBob,99,120,101,320",
        "Name,1,2,3,Total\nAnn,150,72,170,392\nBob,99,120,101,320",
    ],
)
def test_a_series_needs_no_names_for_its_games(pinset, text):
    run = pinset("score", text=text)
    assert [run.column(f"score_{n}") for n in (1, 2, 3)] == [
        ["150", "99"],
        ["72", "120"],
        ["170", "101"],
    ]


def test_a_column_that_sums_a_series_is_no_game(pinset):
    run = pinset("score", text="Ann,120,130,250\nBob,99,101,200")
    assert (run.column("score_2"), "score_3" in run.rows[0]) == (["130", "101"], False)


def test_totals_that_could_be_frames_are_read_as_the_flag_says(pinset):
    run = pinset("score", "--layout", "series", text="Ann,72,81")
    assert (run.column("score_1"), run.column("score_2")) == (["72"], ["81"])


@pytest.mark.parametrize("text", ["150\n72\n", "Ann,150\nBob,72\n"])
def test_totals_need_no_header(pinset, text):
    run = pinset("score", text=text)
    assert (run.column("score"), run.column("status")) == (["150", "72"], ["total_only"] * 2)
