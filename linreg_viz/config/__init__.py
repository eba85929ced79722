"""YAML to typed, validated settings that remember their line numbers."""
