"""A club: its members, its evenings and its season.

An *evening* is a row of *sittings*. In each, the players are seated at *tables*, and every table plays an ordinary
game. A *final* is a sitting for the best players alone. The *season* adds up the evenings of a period.

`seating`, `mixing` and `ranking` are pure functions. `evening` and `season` read from the database, and `club` and
`organising` change it. What the core knows of all this is in `companion.games.at_table`.
"""
