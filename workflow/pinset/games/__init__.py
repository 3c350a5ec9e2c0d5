"""From a user's table of games to a scored table."""
