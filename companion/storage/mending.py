"""Mends games that 0.1.0 and 0.2.0 stored in a state that the pages refuse. No score changes.

The database and the scorebook file share this. It works on plain JSON, so it gives the same result in every release.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import Connection, Table, insert, select

from companion.rules.names import name_key

_LONGEST_GAME = 10_001


def mend_changes(changes: Sequence[dict[str, Any]]) -> list[int]:
    """Mends in place what an edited game CSV could bring in. Returns the people who have a seat at the end."""
    seats: list[dict[str, Any]] = []
    for change in changes:
        if setup := change.get("setup"):
            seats = setup["seats"]
            if sum(not seat.get("left") for seat in seats) < 2:
                for seat in seats:
                    seat.pop("left", None)
            if setup.get("at_least", 0) > _LONGEST_GAME:
                setup["at_least"] = _LONGEST_GAME
        for played in change.get("rounds", ()):
            if played.get("starter", 0) >= len(seats):
                played["starter"] %= len(seats)
    return [seat["person"] for seat in seats]


def told_apart(people: Sequence[str], seated: Iterable[int]) -> list[str]:
    """The names, where a second Ana among those seated is "Ana (2)". The first in `seated` keeps the name."""
    names = list(people)
    seen = set()
    for person in dict.fromkeys(seated):
        if name_key(people[person]) in seen:
            taken = {name_key(name) for name in names}
            numbered = (f"{people[person][:50]} ({number})" for number in range(2, len(names) + 2))
            names[person] = next(name for name in numbered if name_key(name) not in taken)
        seen.add(name_key(people[person]))
    return names


def player_named(connection: Connection, players: Table, scorebook_id: int, name: str) -> int:
    """For migrations: the id of the scorebook's player of that name, who is added if need be."""
    known = select(players.c.id).where(players.c.scorebook_id == scorebook_id, players.c.name_key == name_key(name))
    if connection.scalar(known) is None:
        connection.execute(insert(players).values(scorebook_id=scorebook_id, name=name, name_key=name_key(name)))
    return int(connection.scalars(known).one())
