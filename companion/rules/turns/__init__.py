"""The kinds of turn, Rummikub's and RUNO's. Each judges a turn, and states its own rules in words."""
