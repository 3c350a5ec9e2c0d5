from messages import is_refused


def test_a_night_that_is_too_long_is_named(pinset):
    first_week = ["1,Cats,Dogs,A,150", "1,Dogs,Cats,B,140"]
    second_week = ["2,Dogs,Cats,B,141"] + [f"2,Cats,Dogs,A,{150 + game}" for game in range(13)]
    rows = ["Week,Team,Opponent,Player,Score", *first_week, *second_week]
    run = pinset("league", text="\n".join(rows))
    assert is_refused(run, "in.csv ... line 17 ... 'Cats' ... week 2 ... 12"), run.err
