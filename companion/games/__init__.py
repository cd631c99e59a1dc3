"""One game: its history, and each thing that can be done to it."""
