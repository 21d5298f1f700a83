"""From a file to its reactions: the document model and every step that fills it."""
