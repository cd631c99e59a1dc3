"""A club: its members, its evenings and its season. Each table of an evening is an ordinary game."""
