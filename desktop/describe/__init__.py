"""The panel that describes what is selected, and asking a vision-language model from the window."""
