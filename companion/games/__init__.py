"""One game: its history, and each thing that can be done to it.

A game is stored as a list of changes (`changes`). Replaying them gives its `history`, and a `game` is that history
with its players' names and its links. A use case is a function from one game to the next, which `store` runs inside
a transaction. `api` and `views` check the link, decode the request and call one use case.
"""
