"""From a file to the figures on its pages."""
