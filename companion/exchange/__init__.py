"""Games in and out: spreadsheets, BG Stats, a game's CSV and the scorebook file.

`uploads` reads a file as games, `matching` compares them with those that are here, and `importing` saves or undoes.
"""
