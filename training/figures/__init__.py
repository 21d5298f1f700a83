"""Composing figures and training MolYOLO on them."""
