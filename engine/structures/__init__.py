"""DoubleCheck: from the picture of a molecule to its atoms and bonds."""
