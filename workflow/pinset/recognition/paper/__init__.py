"""Tables that are laid out like a paper scoresheet. Start at `shapes.recognise_sheet`."""
