"""From boxes and arrows to reactions."""
