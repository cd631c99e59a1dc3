"""Which language a request is answered in. A language is one .po file in the translations folder."""

import io
import re
from collections.abc import Sequence
from functools import cached_property
from gettext import GNUTranslations, NullTranslations
from pathlib import Path

from babel import Locale
from babel.lists import format_list
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from flask import Flask, Response, current_app, request

from companion.rules.language import ENGLISH, Language, reader
from companion.web.phone import cookie, remember

LANGUAGE_COOKIE = "companion-language"
_STARTS_IN_HEBREW = re.compile("\N{FIRST STRONG ISOLATE}*[\N{HEBREW LETTER ALEF}-\N{HEBREW LETTER TAV}]")


class Catalogue(Language):
    """One language and its translations. English has no file."""

    def __init__(self, code: str, file: Path | None = None) -> None:
        self.code = code
        self.file = file
        self.right_to_left = self.locale.text_direction == "rtl"

    @cached_property
    def locale(self) -> Locale:
        return Locale.parse(self.code if self.file else "en_GB")

    @cached_property
    def name(self) -> str:
        name = Locale.parse(self.code).display_name or self.code
        return name[0].upper() + name[1:]

    @cached_property
    def translations(self) -> NullTranslations:  # type: ignore[override]
        """Compiled in memory, so that a clone, a wheel and an edited file all work with no extra step."""
        if self.file is None:
            return NullTranslations()
        compiled = io.BytesIO()
        with self.file.open("rb") as file:
            write_mo(compiled, read_po(file, self.code))
        return GNUTranslations(io.BytesIO(compiled.getvalue()))

    def join(self, words: Sequence[str], either: bool) -> str:
        # Hebrew's "and" is a prefix. Before a digit or another alphabet it takes a hyphen, which Babel leaves out.
        if self.code == "he" and not either and len(words) > 1 and not _STARTS_IN_HEBREW.match(words[-1]):
            words = [*words[:-1], "\N{HEBREW PUNCTUATION MAQAF}" + words[-1]]
        return format_list(words, "or" if either else "standard", self.locale)


def install(app: Flask) -> None:
    languages = {"en": Catalogue("en")}
    for file in sorted(Path(app.config["TRANSLATIONS"]).glob("*.po")):
        languages[file.stem] = Catalogue(file.stem, file)
    app.extensions["languages"] = languages
    app.jinja_env.globals.update(LANGUAGES=languages, language=language)
    app.before_request(_choose)
    app.after_request(_name_language)
    app.teardown_request(_forget)


def language() -> Catalogue:
    """Returns the language of this request, or English outside one."""
    chosen = reader.get()
    if isinstance(chosen, Catalogue):
        return chosen
    return Catalogue("en")


def _choose() -> None:
    offered = current_app.extensions["languages"]
    asked = request.args.get("lang", "")
    wishes = [asked, cookie(LANGUAGE_COOKIE)]
    for tag, quality in request.accept_languages:
        if quality:
            wishes.append(re.split("[-_]", tag.lower())[0])
    code = next((wish for wish in wishes if wish in offered), "en")
    reader.set(offered[code])
    # A sheet printed in another language leaves the phone in its own.
    if asked in offered and not request.path.startswith("/api/") and "." not in request.path:
        remember(LANGUAGE_COOKIE, asked)


def _forget(_error: BaseException | None) -> None:
    reader.set(ENGLISH)


def _name_language(response: Response) -> Response:
    if request.endpoint != "asset":
        response.content_language = language().code
        response.vary.add("Accept-Language")
    return response
