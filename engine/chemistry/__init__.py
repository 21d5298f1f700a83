"""From atoms and bonds as drawn to a molecule."""
