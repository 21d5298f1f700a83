"""Learning from the open project's corrections, in a child process."""
