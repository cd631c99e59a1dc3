"""Whether a game from a file is in the scorebook already, and which of the two went further."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from operator import eq
from typing import Literal, NamedTuple

from sqlalchemy import select

from companion.games.changes import Change, SavedRound
from companion.games.checks import game_problems
from companion.games.game import GameRecord
from companion.games.settings import lengthened_for, with_starters
from companion.games.store import each_game
from companion.rules.editions import Edition
from companion.rules.names import name_key
from companion.rules.rounds import RoundEntry
from companion.rules.scoring import score_round
from companion.storage.links import new_link
from companion.storage.models import Game
from companion.storage.values import adapter

Fate = Literal["added", "continued", "both-kept", "known", "deleted"]
_NEW = ("added", "both-kept")


class Arrival(NamedTuple):
    fate: Fate
    game: GameRecord  # as it will be. Only one that is here already has an id.


def uid_from(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


class ByHistory:
    """A game of a scorebook file has its uid. Histories only grow, so a newer copy starts with the older one."""

    def arrivals(self, scorebook_id: int | None, games: Sequence[GameRecord]) -> list[Arrival]:
        if scorebook_id is None:
            return [Arrival("added", game) for game in games]
        stored = _by_uid(scorebook_id, [game.uid for game in games])
        return [self._arrival(scorebook_id, game, stored.get(game.uid)) for game in games]

    def _arrival(self, scorebook_id: int, game: GameRecord, stored: GameRecord | None) -> Arrival:
        if stored is None:
            return Arrival("added", game)
        theirs, ours = self._steps(game, stored), self._steps(stored, stored)
        parting = next((at for at, pair in enumerate(zip(theirs, ours, strict=False)) if pair[0] != pair[1]), None)
        is_same_game = parting is None or self._are_alike(theirs, ours)
        if (stored.deleted and is_same_game) or (parting is None and len(theirs) <= len(ours)):
            return Arrival("known", stored) if game.deleted else _known(stored)
        if parting is None and (longer := self._continued(stored, game)):
            return Arrival("continued", longer)
        # The copy's uid follows from where the two parted, so that the next import finds it.
        uid = uid_from(game.uid, parting, theirs[len(ours) if parting is None else parting])
        arrival = self._arrival(scorebook_id, replace(game, uid=uid), _by_uid(scorebook_id, [uid]).get(uid))
        if arrival.fate == "added" and is_same_game:
            return Arrival("both-kept", replace(arrival.game, series=new_link(), in_statistics=False))
        return arrival

    def _are_alike(self, theirs: Sequence[object], ours: Sequence[object]) -> bool:
        return True

    def _steps(self, game: GameRecord, stored: GameRecord) -> Sequence[object]:
        first, *later = (step.change for step in game.history.steps)
        # The first format did not note when a game began.
        return [adapter(Change).dump_json(change) for change in (replace(first, at=0), *later)]

    def _continued(self, stored: GameRecord, game: GameRecord) -> GameRecord | None:
        people = (*stored.people, *game.people[len(stored.people) :])  # a name that was changed here stays so
        if len({name_key(people[seat.person]) for seat in game.setup.seats}) < len(game.setup.seats):
            return None
        return replace(stored, people=people, history=game.history, taps=game.taps)


class ByScores(ByHistory):
    """A spreadsheet's game gets its uid from its players and date. It may also have been scored here."""

    def __init__(self) -> None:
        self._taken: set[int] = set()

    def arrivals(self, scorebook_id: int | None, games: Sequence[GameRecord]) -> list[Arrival]:
        arrivals = super().arrivals(scorebook_id, games)
        self._taken.update(game.id for _fate, game in arrivals)
        days = {game.last_day for fate, game in arrivals if fate in _NEW}
        that_day = defaultdict(list)
        for stored in each_game(Game.scorebook_id == scorebook_id, Game.played_on.in_(days)):
            that_day[stored.last_day, _beginning(stored)].append(stored)
        for at, (fate, game) in enumerate(arrivals):
            twins = that_day[game.last_day, _beginning(game)] if fate in _NEW else []
            for stored in twins:
                if stored.id not in self._taken and _has_rounds_of(stored, game):
                    self._taken.add(stored.id)
                    arrivals[at] = _known(stored)
                    break
        return arrivals

    def _are_alike(self, theirs: Sequence[object], ours: Sequence[object]) -> bool:
        """The same people may have played another game. A corrected one has mostly the same rounds."""
        return 2 * sum(map(eq, theirs, ours)) >= max(min(len(theirs), len(ours)), 3)

    def _steps(self, game: GameRecord, stored: GameRecord) -> Sequence[object]:
        """The rounds as they were imported: a correction made here does not make the sheet new again."""
        first_versions = [each.revisions[0].entry for each in game.history.rounds.values()]
        setup = stored.history.setup_after(1)
        return [_points(entry, len(setup.seats), setup.rules) for entry in first_versions]

    def _continued(self, stored: GameRecord, game: GameRecord) -> GameRecord | None:
        if stored.setup.seats != stored.history.setup_after(1).seats:
            return None
        added: list[SavedRound] = list(
            with_starters(game.history.current_rounds[stored.rounds_recorded :], stored.setup, stored.last_row)
        )
        setup = lengthened_for(stored.setup, [*stored.history.current_rounds, *added])
        longer = stored.after(Change(rounds=tuple(added), setup=None if setup is stored.setup else setup))
        if any(game_problems(longer)):  # its rules were changed here, and cannot score the new rounds
            return None
        return replace(longer, version=stored.version)


def _known(stored: GameRecord) -> Arrival:
    return Arrival("deleted" if stored.deleted else "known", stored)


def _by_uid(scorebook_id: int, uids: Sequence[str]) -> dict[str, GameRecord]:
    ids = select(Game.id).where(Game.scorebook_id == scorebook_id, Game.uid.in_(uids))
    return {game.uid: game for game in each_game(Game.id.in_(ids))}


def _points(entry: RoundEntry | None, seats: int, rules: Edition) -> object:
    """The same for a round, whether its racks or only its points are known."""
    return entry and score_round(entry, rules, max(seats, entry.seats))[:2]


def _beginning(game: GameRecord) -> frozenset[object]:
    seats = zip(game.names, game.setup.seats, strict=True)
    return frozenset((name_key(name), seat.carried, seat.carried_wins) for name, seat in seats)


def _has_rounds_of(stored: GameRecord, game: GameRecord) -> bool:
    """Whether it has them all, in whatever order the players sit."""

    def rounds(of: GameRecord) -> list[object]:
        keys = [name_key(name) for name in of.names]
        return [
            (dict(zip(keys, row.result.points, strict=True)), {keys[seat] for seat in row.result.winners})
            for row in of.score.rows
        ]

    wanted = rounds(game)
    return rounds(stored)[: len(wanted) or None] == wanted
