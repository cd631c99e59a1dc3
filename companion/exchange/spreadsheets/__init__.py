"""Reads the scoresheets that people keep by hand.

`grid` turns a file into cells. `columns` finds the players, `rows` the rounds with their `dates`, and `scores` how the
numbers are meant. `reading` takes these steps in turn, and puts the rounds together as games.
"""
