"""Reading the text of a figure."""
