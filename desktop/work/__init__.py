"""Work that must not hold up the window: threads, child processes, and what runs in those."""
