"""Training the network that judges the roles."""
