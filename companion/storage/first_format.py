"""Turns a game of the first format into one of the second. The database and the scorebook file share this.

It works on plain JSON and asks the rules nothing, so that it gives the same result in every later release.
"""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from companion.storage.mending import told_apart

Json = dict[str, Any]


def series_of(games: Iterable[tuple[str, str | None]]) -> dict[str, str]:
    """For each uid, that of the first game in its line of rematches. `games` are uids with their rematch's."""
    series: dict[str, str] = {}
    for uid, rematch in games:
        series.setdefault(uid, uid)
        if rematch:
            series.setdefault(rematch, series[uid])
    return series


def upgraded(game: Json, edition: Json) -> Json:
    """The game's people, changes and taps. The name that its board showed is the player."""
    players, rules = len(game["seats"]), edition | game["house_rules"]
    lone = game["rounds"] == 1
    latest = {revision["id"]: revision["round"] for revision in game["revisions"]}
    kept, dealt = {}, 0
    for position, (round_id, entry) in enumerate(latest.items()):
        starter = (game["starter"] + dealt) % players
        kept[round_id] = {"id": round_id, "position": position, "starter": starter, "lone": lone}
        if entry and not (entry.get("ending") == "blocked" and rules["blocked"] == "family" and not lone):
            dealt += 1

    setup = {name: game[name] for name in ("house_rules", "starter", "ended", "date", "title", "note")}
    setup |= {"edition": _edition(edition), "seats": [{"person": seat} for seat in range(players)]}
    setup |= _length(game, dealt)
    openings = [each | {"needed": rules["opening_points"], "wrap": rules["wrap"]} for each in game["openings"]]
    noon = datetime.fromisoformat(game["date"]).replace(hour=12, tzinfo=UTC).timestamp()
    began = game["revisions"][0]["at"] if game["revisions"] else max(0, min(noon, datetime.now(UTC).timestamp()))
    changes = [{"at": began, "setup": setup, "openings": openings}]
    for revision in game["revisions"]:
        played = kept[revision["id"]]
        if revision["round"]:
            played["entry"] = revision["round"]
        changes.append({"at": revision["at"], "rounds": [played | {"removed": not revision["round"]}]})

    in_turn = [(game["starter"] + dealt + seat) % players for seat in range(players)]
    shown = [seat["alias"] or seat["player"] for seat in game["seats"]]
    own_names_first = sorted(range(players), key=lambda seat: bool(game["seats"][seat]["alias"]))
    return {
        "people": told_apart(shown, own_names_first),
        "changes": changes,
        "taps": [[tap["action"], tap["at"], in_turn if tap["action"] == "start" else []] for tap in game["taps"]],
    }


def _edition(old: Json) -> Json:
    dropped = ("name", "source", "box", "tiles", "one_tile_turns", "house")
    edition = {name: value for name, value in old.items() if name not in dropped}
    edition["box"] = [3, 4] if old["tiles"] == 160 else [2, 2]
    if old["one_tile_turns"]:
        edition |= {"turn": "runo", "has_opening": False, "unlock_rule": True}
    return edition


def _length(game: Json, dealt: int) -> Json:
    """After "One more round" the length is again what was announced, and a finished game stays finished."""
    announced, rounds = game["announced"], game["rounds"]
    if not announced or not rounds or (announced["target"] and dealt > rounds) or (announced["rounds"] or 0) > rounds:
        return {"rounds": rounds, "target": game["target"]}
    length = {"rounds": announced["rounds"], "target": announced["target"], "at_least": rounds}
    if announced["target"] and dealt == rounds:
        length["ended"] = True
    return length
