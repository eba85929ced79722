"""One scene class per file, found by the file's name."""
