"""What an import did, or would do, in sentences."""

from collections.abc import Iterator, Mapping

from companion.exchange.copies import Fate
from companion.exchange.importing import Outcome
from companion.rules.language import Text, _, all_of, ngettext
from companion.web.wording import day

FATES: dict[Fate, Text] = {
    "continued": _("It is here already, and gets its newer rounds."),
    "both-kept": _("It is here with other scores. Both are kept, and this one stays out of the standings."),
    "known": _("It is here already."),
    "deleted": _("It is in History, under Deleted games."),
}


def what_was_done(outcome: Outcome) -> Iterator[Text]:
    counts = outcome.counts
    if "added" in counts or not counts.keys() & {"continued", "both-kept"}:
        yield ngettext("{count} game was added.", "{count} games were added.", counts.get("added", 0))
    if count := counts.get("continued"):
        yield ngettext(
            "{count} game got its newer rounds and corrections.",
            "{count} games got their newer rounds and corrections.",
            count,
        )
    if count := counts.get("both-kept"):
        days = dict.fromkeys(day(game.date) for game in outcome.games if game.fate == "both-kept")
        yield ngettext(
            "{count} game differs here and in the file ({dates}). "
            "Both are kept, and the file’s copy stays out of the standings.",
            "{count} games differ here and in the file, among them those of {dates}. "
            "Both are kept, and the file’s copies stay out of the standings.",
            count,
            dates=all_of(list(days)[:5]),
        )
    yield from already_here(counts)


def already_here(counts: Mapping[Fate, int]) -> Iterator[Text]:
    if count := counts.get("known"):
        yield ngettext("{count} game is here already.", "{count} games are here already.", count)
    if count := counts.get("deleted"):
        yield ngettext(
            "{count} game is in History, under Deleted games. Restore it there.",
            "{count} games are in History, under Deleted games. Restore them there.",
            count,
        )
