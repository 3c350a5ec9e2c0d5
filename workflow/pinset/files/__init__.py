"""Users' tables in and out. Nothing here knows either game."""
