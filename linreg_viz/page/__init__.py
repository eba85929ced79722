"""Theme, layout, text, panels and scales. It knows nothing of regression."""
