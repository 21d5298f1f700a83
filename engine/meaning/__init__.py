"""What a scheme means: compound labels, conditions, and the cases of a generic reaction."""
