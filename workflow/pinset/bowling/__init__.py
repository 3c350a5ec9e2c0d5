"""Rule sets, notation and scoring."""
