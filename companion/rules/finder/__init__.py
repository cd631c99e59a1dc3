"""The search for the best opening and the best play. Its "no" is a proof: a search that gives up says so.

`plays` asks the questions, and two searches answer them:

- `cover` takes whole sets out of the tiles until none are left. It is quick on the tables of real games, and keeps
  the old sets where it can, but it counts only tiles, and gives up on some positions.
- `sweep` goes up the numbers and decides only how many copies of each tile go to runs and how many to groups
  (`piles` lists those choices). It answers every question about points, and takes over when the cover gives up.

Both are limited in steps and not in seconds, so that every machine gives the same answer.
"""
