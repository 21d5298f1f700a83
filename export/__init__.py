"""Writing reactions to files."""
