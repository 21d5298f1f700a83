"""What the window shows and does, apart from how it looks."""
