"""Real labelled pictures: other people's formats, and what a person confirmed in a project."""
