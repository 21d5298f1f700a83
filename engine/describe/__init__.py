"""Saying what a molecule is: its groups, its name and a few sentences. No network is involved."""
