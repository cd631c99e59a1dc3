"""House rules that a scorebook saves under a name."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import select

from companion.rules.editions import EDITIONS, Edition
from companion.rules.house_rules import with_house_rules
from companion.rules.language import _
from companion.rules.names import name_key
from companion.rules.problems import NotFound, Problem, Refused
from companion.storage import values
from companion.storage.database import db, reading, writing
from companion.storage.models import SavedRules

MOST_SAVED_RULES = 5_000


@dataclass(frozen=True)
class NamedRules:
    name: values.Name
    edition: values.EditionKey
    house_rules: values.HouseRules

    @property
    def rules(self) -> Edition:
        return with_house_rules(EDITIONS[self.edition], self.house_rules)


def list_saved_rules(scorebook_id: int) -> list[NamedRules]:
    query = select(SavedRules).where(SavedRules.scorebook_id == scorebook_id).order_by(SavedRules.name_key)
    with reading():
        return [_named(row) for row in db.session.scalars(query)]


def save_rules(scorebook_id: int, new: NamedRules, replacing: str | None = None) -> None:
    """Saves the rules, in place of those named `replacing`. Raises Refused if other rules have their name."""
    with writing(scorebook_id):
        if replacing:
            _delete(scorebook_id, replacing)
        require_free_name(new, list_saved_rules(scorebook_id))
        add_saved_rules(scorebook_id, [new])


def require_free_name(new: NamedRules, saved: Iterable[NamedRules]) -> None:
    for taken in saved:
        if name_key(taken.name) == name_key(new.name) and taken.rules != new.rules:
            why = _("Other rules are already saved as {name}. Choose another name.", name=taken.name)
            raise Refused(Problem("name-taken", why, field="name"))


def forget_rules(scorebook_id: int, name: str) -> NamedRules:
    """Deletes the rules, and returns them. Raises NotFound if none have this name."""
    with writing(scorebook_id):
        return _delete(scorebook_id, name)


def add_saved_rules(scorebook_id: int, new: Iterable[NamedRules]) -> None:
    """Inside a write: rules already saved are not added again. Other rules under a name in use get a number."""
    known = {name_key(each.name): each.rules for each in list_saved_rules(scorebook_id)}
    for each in new:
        name = each.name
        number = 1
        while name_key(name) in known and known[name_key(name)] != each.rules:
            number += 1
            name = f"{each.name[:50]} ({number})"
        key = name_key(name)
        if key in known:
            continue
        if len(known) >= MOST_SAVED_RULES:
            why = _("A scorebook holds at most {most} saved house rules.", most=MOST_SAVED_RULES)
            raise Refused(Problem("scorebook-full", why))
        known[key] = each.rules
        row = SavedRules(
            scorebook_id=scorebook_id, name=name, name_key=key, edition_key=each.edition, house_rules=each.house_rules
        )
        db.session.add(row)


def _delete(scorebook_id: int, name: str) -> NamedRules:
    row = db.session.get(SavedRules, (scorebook_id, name_key(name)))
    if row is None:
        raise NotFound(Problem("no-such-rules", _("These house rules were deleted or renamed.")))
    db.session.delete(row)
    db.session.flush()
    return _named(row)


def _named(row: SavedRules) -> NamedRules:
    return NamedRules(row.name, row.edition_key, row.house_rules)
