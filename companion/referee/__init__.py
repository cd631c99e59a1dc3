"""The checks and the rules pages, which anyone may use, with a game's rules or without."""
