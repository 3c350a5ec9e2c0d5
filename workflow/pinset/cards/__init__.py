"""The card game Set."""
