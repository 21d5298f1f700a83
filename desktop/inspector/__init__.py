"""The panel in which one box is checked and corrected."""
