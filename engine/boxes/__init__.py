"""Finding molecules, text and arrows in a figure."""
