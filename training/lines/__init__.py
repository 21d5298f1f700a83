"""Training the line reader."""
