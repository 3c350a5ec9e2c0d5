"""Real bowlers: their figures, a model of their skill, and their chances."""
