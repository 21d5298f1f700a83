"""Accuracy on labelled sets, and speed beside other readers. Nothing here needs torch."""
