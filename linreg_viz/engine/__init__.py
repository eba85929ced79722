"""The maths: fits, training histories and tests. Knows nothing of drawing or YAML."""
