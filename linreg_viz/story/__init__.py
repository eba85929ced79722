"""What is told, and when: timelines, beats and wording."""
