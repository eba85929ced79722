"""One file for each bundled language."""
