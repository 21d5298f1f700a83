"""One module for each format, with a `write(job)`."""
