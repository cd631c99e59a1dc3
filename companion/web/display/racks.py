"""Racks and rounds in words."""

from collections.abc import Sequence

from markupsafe import Markup

from companion.rules.language import Text, _
from companion.rules.scoring.rack import Away, Held, NeverOpened, Rack, Total, WentOut
from companion.rules.scoring.round import Entry, PointsRound


def figures(text: str) -> Markup:
    """A sum, which runs left to right in every language."""
    return Markup('<bdi dir="ltr">{}</bdi>').format(text)


def rack_in_words(rack: Rack) -> Text | Markup:
    match rack:
        case Held(tiles):
            return figures(" + ".join(str(tile.number or "J") for tile in tiles))
        case Total(points):
            return _("total {points}", points=points)
        case WentOut():
            return _("went out")
        case Away():
            return _("sat out")
        case NeverOpened(could_have):
            return _("never opened, though able to") if could_have else _("never opened")
    return _("not counted")


def entry_in_words(entry: Entry, names: Sequence[str]) -> Markup:
    if isinstance(entry, PointsRound):
        held: list[object] = [
            _("sat out") if each is None else figures(f"{each:+}".replace("-", "−")) for each in entry.points
        ]
    else:
        held = [rack.points if isinstance(rack, Total) else rack_in_words(rack) for rack in entry.racks]
    parts: list[object] = [_("{name}: {rack}", name=name, rack=rack) for name, rack in zip(names, held, strict=False)]
    if not isinstance(entry, PointsRound) and entry.ending == "blocked":
        parts.insert(0, _("Blocked"))
    return Markup(" · ").join(parts)  # type: ignore[arg-type]
