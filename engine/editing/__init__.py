"""Reviewing what was read: corrections as pure functions, one place that applies them with undo, and what to check."""
