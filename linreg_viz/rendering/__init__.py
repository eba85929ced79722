"""Timeline, FuncAnimation, the layered canvas, and one writer per format."""
