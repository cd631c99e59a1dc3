"""How templates write numbers, dates, names and rules, in the reader's language."""

import unicodedata
from collections.abc import Iterable, Mapping
from datetime import date
from urllib.parse import urlencode

import segno
from babel.dates import format_date, format_time
from babel.numbers import format_decimal, format_percent
from flask import Flask, current_app, request
from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup

from companion.rules.checks import turn_kind
from companion.rules.editions import EDITIONS, Edition
from companion.rules.house_rules import HOUSE_RULES, house_statements
from companion.rules.language import Text, _, all_of, as_html, isolated, ngettext, one_of
from companion.rules.rounds import tile_costs
from companion.rules.statements import blocked_statement, statements, turn_penalty
from companion.rules.tiles import COLOURS
from companion.storage.links import BY_INVITATION
from companion.web.languages import language
from companion.web.phone import on_phone, today

_ORDINALS = {
    # Translators: a place, for each of the language's forms of ordinal: one, two, few and other. Most use only "th".
    "one": _("{place}st"),
    "two": _("{place}nd"),
    "few": _("{place}rd"),
    "other": _("{place}th"),
}


def install(app: Flask) -> None:
    app.jinja_env.trim_blocks = True
    app.jinja_env.lstrip_blocks = True
    for_figures = (signed, points, ordinal, day, moment, minutes, percent, decimal)
    for_texts = (bdi, isolated, direction, dotted, all_of, one_of, qr_code)
    app.jinja_env.filters.update({each.__name__: each for each in for_figures + for_texts})
    functions = (
        _,
        ngettext,
        zip,
        today,
        script_words,
        same_page,
        copies_remain,
        statements,
        house_statements,
        blocked_statement,
        turn_penalty,
        turn_kind,
        tile_costs,
    )
    app.jinja_env.globals.update({each.__name__: each for each in functions})
    app.jinja_env.globals.update(
        EDITIONS=EDITIONS, HOUSE_RULES=HOUSE_RULES, COLOURS=COLOURS, BY_INVITATION=BY_INVITATION
    )


def signed(number: int) -> str:
    """Returns the number with a plus or a true minus sign."""
    if number == 0:
        return "0"
    figure = f"{number:+}".replace("-", "−")
    if language().right_to_left:
        return f"\u200e{figure}"  # without the mark, the sign would move behind its number
    return figure


def points(number: int, rules: Edition) -> str:
    """Penalties are written as people write them, with no plus."""
    if rules.lowest_is_best and number >= 0:
        return str(number)
    return signed(number)


def ordinal(place: int) -> str:
    form = language().locale.ordinal_form(place)
    return _ORDINALS.get(form, _ORDINALS["other"]) % {"place": place}


def day(when: date) -> str:
    return format_date(when, "medium", language().locale)


def moment(seconds: float) -> Text:
    when = on_phone(seconds)
    return _("{day}, {time}", day=day(when.date()), time=format_time(when.time(), "short", locale=language().locale))


def minutes(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"


def percent(part: float) -> str:
    return format_percent(part, locale=language().locale)


def decimal(number: float) -> str:
    return format_decimal(number, "0.0", language().locale).replace("-", "−")


def bdi(name: object) -> Markup:
    """Returns a name that stands outside any message, in its own direction."""
    return Markup(f"<bdi>{as_html(name)}</bdi>")


def direction(text: object) -> str:
    """Returns the direction of the text's first letter. It stands in for dir="auto", which PDFs do not follow."""
    for kind in map(unicodedata.bidirectional, str(text)):
        if kind in ("L", "R", "AL"):
            return "ltr" if kind == "L" else "rtl"
    return language().locale.text_direction


def dotted(parts: Iterable[object]) -> Markup:
    """Returns one line of the parts that are not empty."""
    return Markup(" · ".join(as_html(part) for part in parts if part))


def copies_remain() -> Text:
    return ngettext(
        "The computer’s automatic backups still contain a copy, for up to {count} more day of use.",
        "The computer’s automatic backups still contain a copy, for up to {count} more days of use.",
        current_app.config["BACKUP_DAYS"],
    )


def script_words(words: Mapping[str, Text]) -> Markup:
    """Sentences for a script, which fills in their fields."""
    patterns = htmlsafe_json_dumps({key: text.pattern for key, text in words.items()}, ensure_ascii=False)
    return Markup('<script type="application/json" class="words">{}</script>').format(patterns)


def same_page(**query: object) -> str:
    return f"?{urlencode(request.args.to_dict() | query)}"


def qr_code(url: str) -> Markup:
    return Markup(segno.make_qr(url).svg_inline(omitsize=True, light="#fff", svgclass=None, lineclass=None))
