"""Reading many files: which ones, in which processes, and what need not be read again."""
