"""How many players sit at each table."""

from collections.abc import Sequence
from itertools import islice
from math import ceil

FULL_TABLE = 4

Table = tuple[int, ...]  # the players' ids
Seating = tuple[Table, ...]  # the tables of one sitting, table 1 first


def table_sizes(players: int) -> tuple[int, ...]:
    """Returns tables of four, then as many of three as are needed. Only two or five players make a table of two."""
    tables = ceil(players / FULL_TABLE)
    return tuple(ceil((players - table) / tables) for table in range(tables))


def fill(players: Sequence[int]) -> Seating:
    """Returns the players at their tables, in the order given."""
    waiting = iter(players)
    return tuple(tuple(islice(waiting, size)) for size in table_sizes(len(players)))


def empty_chairs(table: Sequence[int]) -> int:
    """Returns how many players the table is short of four."""
    return max(FULL_TABLE - len(table), 0)
