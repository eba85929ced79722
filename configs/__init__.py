"""The bundled lessons. The first line of each file gives its place in the course and its point."""
