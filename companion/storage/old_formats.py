"""Brings games that earlier releases stored up to date. The migrations and the scorebook file share this.

It works on plain JSON and asks the rules nothing, so that it gives the same result in every later release.
"""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Table, insert, select

from companion.rules.names import name_key

Json = dict[str, Any]

_LONGEST_GAME = 10_001


def series_of(games: Iterable[tuple[str, str | None]]) -> dict[str, str]:
    """For each uid, that of the first game in its line of rematches. `games` are uids with their rematch's."""
    series: dict[str, str] = {}
    for uid, rematch in games:
        series.setdefault(uid, uid)
        if rematch:
            series.setdefault(rematch, series[uid])
    return series


def upgraded(game: Json, edition: Json) -> Json:
    """Returns the people, changes and taps of a game of the first format."""
    seats = range(len(game["seats"]))
    rules = edition | game["house_rules"]
    rounds, dealt = _rounds(game, rules)

    setup = {name: game[name] for name in ("house_rules", "starter", "ended", "date", "title", "note")}
    setup["edition"] = _edition(edition)
    setup["seats"] = [{"person": seat} for seat in seats]
    setup |= _length(game, dealt)
    openings = [each | {"needed": rules["opening_points"], "wrap": rules["wrap"]} for each in game["openings"]]
    changes = [{"at": _began_at(game), "setup": setup, "openings": openings}]
    for revision in game["revisions"]:
        saved = rounds[revision["id"]]
        if revision["round"]:
            saved["entry"] = revision["round"]
        changes.append({"at": revision["at"], "rounds": [saved | {"removed": not revision["round"]}]})

    turn_order = [(game["starter"] + dealt + seat) % len(seats) for seat in seats]
    taps = [[tap["action"], tap["at"], turn_order if tap["action"] == "start" else []] for tap in game["taps"]]

    # The name that the board showed becomes the player. Of two alike, the one that was no alias keeps it.
    shown_names = [seat["alias"] or seat["player"] for seat in game["seats"]]
    own_names_first = sorted(seats, key=lambda seat: bool(game["seats"][seat]["alias"]))
    return {"people": told_apart(shown_names, own_names_first), "changes": changes, "taps": taps}


def _rounds(game: Json, rules: Json) -> tuple[dict[str, Json], int]:
    """Returns each round by its id, still without its racks, and how many of them count."""
    is_lone = game["rounds"] == 1
    replays_blocked = rules["blocked"] == "family" and not is_lone
    latest = {revision["id"]: revision["round"] for revision in game["revisions"]}
    rounds = {}
    dealt = 0
    for position, (round_id, entry) in enumerate(latest.items()):
        starter = (game["starter"] + dealt) % len(game["seats"])
        rounds[round_id] = {"id": round_id, "position": position, "starter": starter, "lone": is_lone}
        if entry and not (replays_blocked and entry.get("ending") == "blocked"):
            dealt += 1
    return rounds, dealt


def _began_at(game: Json) -> float:
    """The time of the first round, or else noon on the game's day, but never in the future."""
    if game["revisions"]:
        return float(game["revisions"][0]["at"])
    noon = datetime.fromisoformat(game["date"]).replace(hour=12, tzinfo=UTC)
    return max(0, min(noon, datetime.now(UTC)).timestamp())


def _edition(old: Json) -> Json:
    dropped = ("name", "source", "box", "tiles", "one_tile_turns", "house")
    edition = {name: value for name, value in old.items() if name not in dropped}
    edition["box"] = [3, 4] if old["tiles"] == 160 else [2, 2]
    if old["one_tile_turns"]:
        edition |= {"turn": "runo", "has_opening": False, "unlock_rule": True}
    return edition


def _length(game: Json, dealt: int) -> Json:
    """After "One more round" the length is again what was announced, and a finished game stays finished."""
    announced = game["announced"]
    rounds = game["rounds"]
    unchanged = {"rounds": rounds, "target": game["target"]}
    if not announced or not rounds:
        return unchanged
    if (announced["target"] and dealt > rounds) or (announced["rounds"] or 0) > rounds:
        return unchanged
    length = {"rounds": announced["rounds"], "target": announced["target"], "at_least": rounds}
    if announced["target"] and dealt == rounds:
        length["ended"] = True
    return length


def mend_changes(changes: Sequence[Json]) -> list[int]:
    """Mends in place what an edited game CSV could bring in up to 0.2.0, and the pages refuse. No score changes.

    Returns the people who have a seat at the end.
    """
    seats: list[Json] = []
    for change in changes:
        setup = change.get("setup")
        if setup:
            seats = setup["seats"]
            if sum(not seat.get("left") for seat in seats) < 2:
                for seat in seats:
                    seat.pop("left", None)
            if setup.get("at_least", 0) > _LONGEST_GAME:
                setup["at_least"] = _LONGEST_GAME
        for saved in change.get("rounds", ()):
            if saved.get("starter", 0) >= len(seats):
                saved["starter"] %= len(seats)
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
