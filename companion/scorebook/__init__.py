"""A household's games together: Home, the history, players, saved rules, standings and records."""
