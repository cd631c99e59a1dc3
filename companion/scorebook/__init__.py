"""A household's games together: lists, players, saved rules and standings."""
