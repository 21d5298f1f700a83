"""The list of reactions."""
