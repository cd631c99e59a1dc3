"""The checks of an opening, a rack's count, a turn and a table. Each returns a verdict."""
