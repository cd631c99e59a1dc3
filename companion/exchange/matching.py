"""Finds out what the scorebook already has of the games in a file, so that nothing counts twice.

There is one rule. A game in the file that shares a date and players with one that is here is the same game, or its
continuation, or else it differs and the person decides.
"""

import datetime
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, exists, select

from companion.exchange.proposal import reseated
from companion.games.at_table import fits_evening
from companion.games.changes import Change, Setup
from companion.games.checks import game_problems
from companion.games.game import GameRecord
from companion.games.settings import lengthened_for, with_starters
from companion.games.store import each_game
from companion.rules.names import name_key, same_names
from companion.rules.rounds import RoundEntry
from companion.rules.scoring import score_round
from companion.scorebook.players import current_names
from companion.storage.database import db, reading
from companion.storage.links import new_link
from companion.storage.models import Game, Player, StoredSeat, StoredTally

Status = Literal["added", "known", "deleted", "continued", "both-kept", "replaced"]


class Match(NamedTuple):
    status: Status
    game: GameRecord  # as it will be. It has an id if it is here already.
    stored: Sequence[GameRecord] = ()  # the game that it continues, or those that it differs from


class _Results(NamedTuple):
    """A game's scores by player, equal whatever the seating, and whether racks or only points are known."""

    carried: frozenset[object]
    rounds: list[frozenset[object]]

    def is_start_of(self, other: "_Results") -> bool:
        return self.carried == other.carried and self.rounds == other.rounds[: len(self.rounds)]


@dataclass(eq=False)
class _Outline:
    """What is compared of a game."""

    game: GameRecord
    players: set[str]
    days: set[datetime.date]
    now: _Results
    at_first: _Results  # a correction made here does not make the file new again
    is_dateless: bool  # its date is only that of its import


@dataclass
class Matcher:
    """Matches the games of one file, a batch at a time."""

    scorebook_id: int | None
    again: bool = False  # every game is added, even if it is here
    differing: str | None = None  # "replace", "skip" or "add". Otherwise both games are kept.
    file_has_dates: bool = True
    is_dateless: bool = False  # the person gave no date either
    file_uids: Collection[str] = ()  # of a scorebook file, whose games bring their histories

    def __post_init__(self) -> None:
        self._taken: set[int] = set()  # stored games that stand for a game in the file
        with reading():
            self._names = current_names(self.scorebook_id) if self.scorebook_id else {}

    def current_name(self, name: str) -> str:
        return self._names.get(name_key(name), name)

    def match(self, games: Sequence[GameRecord]) -> list[Match]:
        """Returns a match for each game, in their order."""
        games = list(map(self._renamed, games))
        if self.again:
            return [Match("added", replace(game, uid=new_link())) for game in games]
        if self.scorebook_id is None:
            return [Match("added", game) for game in games]
        with reading():
            uids = [game.uid for game in games]
            by_uid = {game.uid: game for game in each_game(Game.scorebook_id == self.scorebook_id, Game.uid.in_(uids))}
            matches = {game.uid: self._by_history(game, by_uid.get(game.uid)) for game in games}
            unmatched = [_outline(game, self.is_dateless) for game in games if not matches[game.uid]]
            stored = self._candidates(unmatched) if unmatched else []
        stored += [_outline(by_uid[new.game.uid], False) for new in unmatched if new.game.uid in by_uid]
        stored.sort(key=lambda old: old.game.deleted)
        # Known games go first, so that an evening's second game is not taken for a change to its first.
        for find in (self._same_or_longer, self._new_or_differing):
            for new in unmatched:
                related = [old for old in stored if old.game.id not in self._taken and _are_related(new, old)]
                matches[new.game.uid] = matches[new.game.uid] or find(new, related)
        results = []
        for match in filter(None, matches.values()):
            if not match.game.id and match.game.uid in by_uid:  # a second version cannot have the first one's uid
                match = match._replace(game=replace(match.game, uid=new_link(), series=new_link()))
            results.append(match)
        return results

    def _renamed(self, game: GameRecord) -> GameRecord:
        """Returns the game with today's names, unless that would seat one player twice."""
        renamed = replace(game, people=tuple(map(self.current_name, game.people)))
        return game if any(same_names(renamed.people)) else renamed

    def _by_history(self, game: GameRecord, stored: GameRecord | None) -> Match | None:
        """Histories only grow, so the newer copy of a game starts with the older one. None if the scores must tell."""
        if not self.file_uids:
            return None
        if stored is None:
            return Match("added", game) if game.deleted else None
        if game.deleted and stored.deleted:
            return Match("known", stored)
        ours = [step.change for step in stored.history.steps]
        theirs = [step.change for step in game.history.steps]
        theirs[0] = replace(theirs[0], at=ours[0].at)  # the first format did not note when a game began
        if stored.deleted or theirs == ours[: len(theirs)]:
            return _known(stored)
        people = (*stored.people, *game.people[len(stored.people) :])
        longer = replace(stored, people=people, history=game.history, taps=game.taps)
        # At a club's table two players can be swapped, which leaves no trace in the history.
        has_same_people = list(map(name_key, people)) == list(map(name_key, game.people))
        if stored.at_table and not (has_same_people and fits_evening(longer, stored.at_table)):
            return None
        if ours == theirs[: len(ours)] and not any(same_names(longer.names)):
            return Match("continued", longer, [stored])
        return None

    def _candidates(self, games: Sequence[_Outline]) -> list[_Outline]:
        """Returns the stored games of these games' days or, if the file has no dates, of their players."""
        wanted: ColumnElement[bool]
        if self.file_has_dates:
            days = {day for new in games for day in new.days}
            on_those_days = exists().where(StoredTally.game_id == Game.id, StoredTally.day.in_(days))
            wanted = Game.played_on.in_(days) | ((Game.played_on > min(days)) & on_those_days)
        else:
            players = Player.name_key.in_({name for new in games for name in new.players})
            wanted = exists().where(StoredSeat.game_id == Game.id, StoredSeat.player_id == Player.id, players)
        rows = db.session.execute(select(Game.id, Game.uid).where(Game.scorebook_id == self.scorebook_id, wanted))
        skipped = {new.game.uid for new in games}
        ids = [row.id for row in rows if row.uid not in self.file_uids and row.uid not in skipped]
        return [_outline(game, _is_dated_by_its_import(game)) for game in each_game(Game.id.in_(ids))]

    def _same_or_longer(self, new: _Outline, related: Sequence[_Outline]) -> Match | None:
        """Returns a match with the first stored game that the file's game repeats or continues."""
        for old in related:
            if not new.players <= old.players:
                continue
            # One day of a long game is no older copy of it, and a long game does not continue one day of several.
            is_one_day_of_it = len(new.days) == 1 < len(old.days)
            overlaps_others = any(other.days - old.days for other in related if not other.game.deleted)
            for results in (old.now, old.at_first):
                match = None
                if new.now.is_start_of(results) and not is_one_day_of_it:
                    match = _known(old.game)
                elif results.is_start_of(new.now) and not (overlaps_others and len(new.days) > 1):
                    match = _continued(old.game, new.game, len(results.rounds))
                if match:
                    self._taken.add(old.game.id)
                    return match
        return None

    def _new_or_differing(self, new: _Outline, related: Sequence[_Outline]) -> Match:
        others = [old.game for old in related if not old.game.deleted]
        if not others or self.differing == "add":
            return Match("added", new.game)
        if self.differing == "skip":
            return Match("known", others[0])
        if self.differing == "replace":
            self._taken.update(game.id for game in others)
            return Match("replaced", new.game, others)
        return Match("both-kept", new.game, others)


def _known(stored: GameRecord) -> Match:
    return Match("deleted" if stored.deleted else "known", stored)


def _continued(stored: GameRecord, game: GameRecord, known_rounds: int) -> Match | None:
    """Adds the game's further rounds to the stored one. Returns None if its rules cannot score them."""
    if stored.deleted:
        return _known(stored)
    players = list(map(name_key, game.names))
    seats = list(map(name_key, stored.names))
    rounds = []
    for position, played in enumerate(game.history.current_rounds[known_rounds:], stored.rounds_recorded):
        rounds.append(replace(played, id=new_link(), position=position, entry=reseated(played.entry, players, seats)))
    added = tuple(with_starters(rounds, stored.setup, stored.last_row))
    setup = lengthened_for(stored.setup, [*stored.history.current_rounds, *added])
    longer = stored.after(Change(rounds=added, setup=None if setup is stored.setup else setup))
    return None if any(game_problems(longer)) else Match("continued", longer, [stored])


def _are_related(new: _Outline, old: _Outline) -> bool:
    """Whether they have one uid, or share players and a date. Where a date is unknown, it may be any."""
    if new.game.uid == old.game.uid:
        return True
    if len(new.players & old.players) < 2 or new.game.score.has_begun != old.game.score.has_begun:
        return False
    if new.days & old.days or (new.is_dateless and old.is_dateless):
        return True
    return (new.is_dateless or old.is_dateless) and new.now in (old.now, old.at_first)


def _is_dated_by_its_import(game: GameRecord) -> bool:
    """Whether the game came whole, on the day that it is dated, in whichever time zone."""
    first = game.history.steps[0].change
    began = datetime.datetime.fromtimestamp(first.at, datetime.UTC).date()
    return bool(first.setup and first.setup.ended and abs(first.setup.date - began).days <= 1)


def _outline(game: GameRecord, is_dateless: bool) -> _Outline:
    standing = game.history.current_rounds
    first_entries = [each.revisions[0].entry for each in game.history.rounds.values()]
    return _Outline(
        game=game,
        players=set(map(name_key, game.names)),
        days=set(map(game.day_of, standing)) or {game.setup.date},
        now=_results(game, game.setup, [played.entry for played in standing]),
        at_first=_results(game, game.history.setup_after(1), list(filter(None, first_entries))),
        is_dateless=is_dateless,
    )


def _results(game: GameRecord, setup: Setup, entries: Sequence[RoundEntry]) -> _Results:
    names = list(map(name_key, game.names_in(setup)))
    carried = set()
    for name, seat in zip(names, setup.seats, strict=True):
        if seat.carried or seat.carried_wins:
            carried.add((name, seat.carried, seat.carried_wins))
    names += map(name_key, game.names[len(names) :])  # those who joined later
    rounds: list[frozenset[object]] = []
    for entry in entries:
        result = score_round(entry, setup.rules, max(len(names), entry.seats))
        present = [seat for seat in entry.present if seat < len(names)]
        rounds.append(frozenset((names[seat], result.points[seat], seat in result.winners) for seat in present))
    return _Results(frozenset(carried), rounds)
